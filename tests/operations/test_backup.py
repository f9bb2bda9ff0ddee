import asyncio
import gzip
import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
import pytest_asyncio
from sqlalchemy import select, update

from domain.systems import SYSTEMS
from eventstore import backup, backup_file, games, people, rebuild, schema
from eventstore.database import Database
from eventstore.errors import AlreadyRunning
from eventstore.log import log_of
from eventstore.writes import Write, commit
from tests.operations.play import DIE, Group, playing, running_telegram, stored, table_names
from tests.support.waiting import until


def unwatched(done, total):
    assert 0 < done <= total


async def back_up(url, path, now):
    async with Database(url) as db:
        return await backup.back_up(db, path, now, unwatched)


async def restore(url, path):
    async with Database(url) as db:
        return await backup.restore(db, path, lambda chat, decision: "notice", unwatched)


async def rows(url, table):
    async with Database(url) as db:
        return await db.rows(select(table).order_by(*table.primary_key))


async def play_an_evening(group):
    await group.begin()
    await group.command(group.gm, "/timers 15м обход", "обход")
    group.roll(3)
    await group.shows_rolls(3)


@pytest.fixture
def source(tmp_path):
    return f"sqlite:///{tmp_path}/source.db"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def evening(tmp_path_factory):
    """A folder with a database, and its backup made five minutes into a fifteen-minute timer."""
    folder = tmp_path_factory.mktemp("evening")
    source = f"sqlite:///{folder}/source.db"
    async with running_telegram() as telegram, playing(telegram, folder, database_url=source):
        await play_an_evening(Group(telegram))
    async with Database(source) as db:
        write, (record,) = Write(), await games.every_game(db)
        people.keep_picture(write, record.id, "face", 1, bytes(range(256)))
        await commit(db, [write])
    await back_up(source, folder / "backup", telegram.clock.now() + timedelta(minutes=5))
    return folder


@pytest.fixture
def file(evening, tmp_path):
    """The backup, with its database at `source`."""
    shutil.copytree(evening, tmp_path, dirs_exist_ok=True)
    return tmp_path / "backup"


async def test_a_game_moves_from_sqlite_to_postgres_and_back(
    telegram, file, source, postgres_url, sqlite_url
):
    await restore(postgres_url, file)
    await back_up(postgres_url, file.with_name("second"), telegram.clock.now())
    await restore(sqlite_url, file.with_name("second"))

    original = await rows(source, schema.events)
    for url in (postgres_url, sqlite_url):
        assert (await rows(url, schema.events))[: len(original)] == original
        for table in (schema.members, schema.chats, schema.handled, schema.cards, schema.pictures):
            assert await rows(url, table) == await rows(source, table)
        async with Database(url) as db:
            (record,) = await games.every_game(db)
            assert await rebuild.differences(log_of(db, record, SYSTEMS)) == []


async def test_a_restore_stops_the_clocks_as_of_the_backup_and_replaces_the_dice(
    file, source, empty_url
):
    assert (await restore(empty_url, file)).games == 1
    async with Database(empty_url) as db:
        (record,) = await games.every_game(db)
        clock = (await log_of(db, record, SYSTEMS).head()).game.ledger.clock
    assert (clock.paused, clock.elapsed // timedelta(minutes=1)) == (True, 5)
    assert [alarm.at for alarm in await rows(empty_url, schema.alarms)] == [None]

    (old,), (new,) = [await rows(url, schema.dice_seeds) for url in (source, empty_url)]
    log = "".join(event.data for event in await rows(empty_url, schema.events))
    assert [seed in log for seed in json.loads(old.seeds).values()] == [True, True]
    assert [seed in log for seed in json.loads(new.seeds).values()] == [False, False]


async def test_play_goes_on_after_a_restore_but_old_buttons_are_dead(
    host, telegram, group, tmp_path, postgres_url, source
):
    async with playing(telegram, tmp_path, database_url=postgres_url):
        await play_an_evening(group)
        await group.command(group.gm, "/check Лом сила 60 дверь", "дверь")
        while await rows(postgres_url, schema.outbox):  # Or the restored bot would send it again.
            await asyncio.sleep(0.01)
        assert (await host.run("backup", "копия", DATABASE_URL=postgres_url)).code == 0
    assert "игр: 1" in (await host.run("restore", "копия", DATABASE_URL=source)).out

    async with playing(telegram, tmp_path, database_url=source):
        await until(lambda: group.posts("восстановлена из копии"))
        (request,) = group.posts("дверь")
        press = telegram.press(request, group.player, request.buttons[0][0])
        await until(lambda: press.answered)
        assert await stored(source, "RollMade") == 3
        await group.command(group.player, "/roll башка", DIE)
    assert await stored(source, "RollMade") == 4


async def test_a_backup_sees_one_moment_while_the_database_changes(
    telegram, tmp_path, database_url
):
    async with Database(database_url) as db:
        async with db.writing() as connection:
            await connection.execute(schema.alarms.insert().values(game_id="first", at=1))
            await connection.execute(schema.handled.insert().values(key="first", at=1))

        async def change():
            async with Database(database_url) as other, other.writing() as connection:
                for table in (schema.alarms, schema.handled):
                    await connection.execute(update(table).values(at=table.c.at + 1))

        def meddle(done, total):
            with ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, change()).result()

        await backup.back_up(db, tmp_path / "backup", telegram.clock.now(), meddle)
    batches = backup_file.records(tmp_path / "backup")
    assert [row["at"] for batch, _ in batches for row in batch["rows"]] == [1, 1]
    assert await rows(database_url, schema.handled) == [("first", 3, None, None)]


async def test_a_cut_or_altered_backup_is_refused_whole(file, empty_url):
    packed = file.read_bytes()
    lines = gzip.decompress(packed).splitlines(keepends=True)
    middle = len(packed) // 2
    for content in (
        packed[:middle],
        packed[:-1],
        packed[:middle] + bytes([packed[middle] ^ 1]) + packed[middle + 1 :],
        gzip.compress(b"".join(lines[:-1])),
        gzip.compress(b"".join(lines[:2] + lines[3:])),
        gzip.compress(b"".join(lines).replace("Лом".encode(), "Лев".encode())),
        packed + packed,
    ):
        file.write_bytes(content)
        with pytest.raises(backup_file.Damaged):
            await restore(empty_url, file)
    assert await table_names(empty_url) == []


async def test_a_backup_that_a_browser_unpacked_still_restores(file, sqlite_url):
    file.write_bytes(gzip.decompress(file.read_bytes()))
    assert (await restore(sqlite_url, file)).games == 1


async def test_a_restore_that_fails_at_its_last_step_leaves_nothing(file, empty_url):
    def interrupt(chat, decision):
        raise RuntimeError

    async with Database(empty_url) as db:
        with pytest.raises(RuntimeError):
            await backup.restore(db, file, interrupt, unwatched)
    assert await table_names(empty_url) == []


@pytest.mark.parametrize("header", [{"version": 2, "revision": "1"}, {"revision": "later"}])
async def test_a_backup_from_a_later_release_is_refused(tmp_path, sqlite_url, header):
    with backup_file.creating(tmp_path / "backup") as write:
        write(backup_file.HEADER | header)
    with pytest.raises(backup_file.NewerBackup):
        await restore(sqlite_url, tmp_path / "backup")


async def test_one_unreadable_game_does_not_stop_a_restore(telegram, file, source, sqlite_url):
    with closing(sqlite3.connect(source.removeprefix("sqlite:///"))) as connection, connection:
        connection.execute(
            "INSERT INTO games (id, button_key, system, title, has_board, created_at) "
            "VALUES ('odd', 'key', 'chess', '', 0, 0)"
        )
    await back_up(source, file.with_name("second"), telegram.clock.now())
    restored = await restore(sqlite_url, file.with_name("second"))
    assert (restored.games, restored.unreadable) == (2, ["odd"])


async def test_a_restore_needs_a_database_with_no_games_and_no_bot(
    telegram, tmp_path, file, empty_url
):
    async with playing(telegram, tmp_path, database_url=empty_url):
        with pytest.raises(AlreadyRunning):
            await restore(empty_url, file)
    await restore(empty_url, file)
    before = await rows(empty_url, schema.events)
    with pytest.raises(backup.NotEmpty):
        await restore(empty_url, file)
    assert await rows(empty_url, schema.events) == before


async def test_a_backup_is_private_replaces_no_file_and_leaves_none_if_it_fails(
    telegram, file, source, sqlite_url
):
    content = file.read_bytes()
    with pytest.raises(FileExistsError):
        await back_up(source, file, telegram.clock.now())
    with pytest.raises(backup.NothingToBackUp):
        await back_up(sqlite_url, file.with_name("backup2"), telegram.clock.now())
    assert list(file.parent.glob("backup*")) == [file]
    assert (file.read_bytes(), file.stat().st_mode & 0o077) == (content, 0)
