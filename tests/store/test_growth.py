"""What a large game costs in the store, in rows and letters."""

import json
import tracemalloc
from collections import Counter, defaultdict
from dataclasses import replace

import pytest
from alembic.command import downgrade
from sqlalchemy import func, select, text, update

from domain.game.events import GM, PUBLIC, Viewer
from domain.game.posts import RecordPost
from domain.game.roll import Die, Formula, Roll
from domain.game.rolls import RollMade, caster_of
from domain.game.secrecy import Secretly
from domain.game.sessions import StartSession
from domain.game.things import ChangeThings
from domain.game.turn import Command
from domain.game.undo import Undo
from domain.game.visibility import view_action
from domain.prison.authority import ChangeAuthority
from domain.prison.checks import Check
from domain.prison.sheets import WriteSheet
from domain.prison.system import PRISON
from eventstore import backup_file, games, projections, schema, tallies
from eventstore.database import Database
from eventstore.history import Search
from eventstore.log import GameLog, Head
from eventstore.migrate import alembic_config, migrate
from eventstore.projections import SNAPSHOT_LETTERS_AN_EVENT, SNAPSHOT_VERSION
from eventstore.rebuild import differences, rebuild
from eventstore.schema import snapshots
from eventstore.writes import Write, commit
from tests.support.databases import copy_schema
from tests.support.story import START, Story


class Chronicle(Story):
    """A story that is stored as it is played."""

    def __init__(self, db):
        record = games.new_record(PRISON.key, "", -1, START)
        self.stored, self.heads = GameLog(db, record.id, PRISON), [Head(0, PRISON.new_game())]
        self.write = Write()
        games.create(self.write, record)
        super().__init__(PRISON)

    def do(self, *arguments, **options):
        action = super().do(*arguments, **options)
        self.heads.append(self.stored.append(self.write, self.heads[-1], action, self.game))
        return action

    async def save(self):
        await commit(self.stored.db, [self.write])
        self.write = Write()
        return self.stored


def with_a_large_state(db):
    """About 20,000 letters, so that every 200th event keeps a snapshot."""
    story = Chronicle(db)
    for who in range(1, 4):
        story.do(WriteSheet((f"Зэк {who}",)))
        story.do(ChangeThings(who, tuple(f"{'ж' * 50} №{n}" for n in range(50))))
    while story.heads[-1].seq < 870:
        for _ in range(20):
            story.do(Check(1))
        story.do(Undo(story.do(ChangeAuthority((2,), 1)).number))
    return story


async def kept(db):
    query = select(snapshots.c.seq, snapshots.c.lasting).order_by(snapshots.c.seq)
    return dict(await db.rows(query))


async def test_a_large_state_has_its_snapshots_further_apart(db):
    story = with_a_large_state(db)
    log, end = await story.save(), story.heads[-1].seq
    played = await kept(db)
    assert [seq for seq in played if seq < end - 150] == [seq for seq in played if played[seq]][:-1]
    assert [seq for seq in played if played[seq]][-4:] == [200, 400, 600, 800]
    (letters,) = await db.row(
        select(func.sum(func.length(snapshots.c.state))).where(snapshots.c.lasting)
    )
    assert letters < SNAPSHOT_LETTERS_AN_EVENT * end

    for head in story.heads[1::97]:
        assert await log.head(head.seq) == head
    latest = story.game.ledger.public_actions
    assert len((await log.past(latest - 5)).actions) < 30
    assert len((await log.past_until(590, ())).actions) < 200
    assert await differences(log) == []
    await rebuild(log)
    assert await kept(db) == played


async def test_the_snapshot_after_an_undo_from_afar_is_kept(db):
    story = with_a_large_state(db)
    old = story.do(ChangeAuthority((3,), 1))
    for command in (*[Check(1)] * 250, Undo(old.number), *[Check(1)] * 200):
        story.do(command)
    log, just_after = await story.save(), story.heads[-200]
    assert len((await log.past_until(just_after.seq, ())).actions) <= 1
    assert [game async for _, game in log.walk()] == [head.game for head in story.heads[1:]]


async def test_an_old_state_is_found_without_reading_the_posts_before_it(db, monkeypatch):
    story = Chronicle(db)
    for command in (
        WriteSheet(("Лом",)),
        *[RecordPost("a")] * 30,
        Check(1),
        *[RecordPost("b")] * 5,
    ):
        story.do(command)
    log, read = await story.save(), []
    load = log.codec.load_event
    monkeypatch.setattr(log.codec, "load_event", lambda *row: read.append(row[0]) or load(*row))
    assert await log.head() == story.heads[-1]
    assert await log.head(story.heads[20].seq) == story.heads[20]
    assert read.count("PostRecorded") == 2  # The last of each stretch, for its seq.


async def test_a_database_that_kept_every_snapshot_shrinks(db, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(projections, "SNAPSHOT_LETTERS_AN_EVENT", 10**6)
        log = await with_a_large_state(db).save()
    size = "SELECT pg_total_relation_size('snapshots')"
    size = text("PRAGMA page_count" if db.engine.dialect.name == "sqlite" else size)
    (before,) = await db.row(size)
    async with db.writing() as connection:
        await connection.run_sync(lambda sync: downgrade(alembic_config(sync), "6"))
    await migrate(db)
    assert (await db.row(size))[0] < before * 0.7
    migrated = await kept(db)
    await rebuild(log)
    assert migrated == await kept(db)


class RollBlind(Command):
    def decide(self, turn):
        turn.emit(RollMade(Roll(dice=(Die(1, 100, 7),), formula=Formula("", (), blind=True)), True))


def with_secret_rolls(db):
    story = Chronicle(db)
    for member in (2, 3):
        story.do(WriteSheet((f"Зэк {member}",)), by=member)
    story.do(RollBlind(), by=2)
    for turn in range(90):
        story.do(Check(1 + turn % 2))
        if turn % 7 == 0:
            story.do(Secretly(Check(1 + turn % 2)), by=2 + turn % 2)
        if turn % 40 == 39:
            story.do(StartSession())
    return story


def counted_from_the_log(story, search):
    faces = defaultdict(Counter)
    for action, (_, game) in zip(story.log, story.heads[1:], strict=True):
        is_within = search.session in (None, game.ledger.session.number)
        seen = view_action(story.game, action, search.viewer)
        if seen and is_within:
            for event in seen.all(RollMade):
                for die in event.roll.dice:
                    faces[caster_of(event.roll), die.sides][die.face] += 1
    return faces


async def test_stored_counts_and_the_dice_since_add_up_to_what_each_viewer_may_know(db):
    story = with_secret_rolls(db)
    log = await story.save()
    for _ in range(3):
        sizes = set()
        for whole in map(Search, (PUBLIC, GM, Viewer(2), Viewer(4))):
            for search in (whole, replace(whole, session=3), replace(whole, session=1)):
                assert await tallies.faces_of(log, search) == counted_from_the_log(story, search)
            sizes.add(sum(each.total() for each in counted_from_the_log(story, whole).values()))
        assert len(sizes) == 3
        await tallies.catch_up(log)
        for command in (Check(1), Secretly(Check(2))):
            story.do(command)
        await story.save()
    assert await differences(log) == []


@pytest.mark.parametrize("damage", [{"faces": "[]"}, {"faces": "{"}, {"seq": 9}, {"seq": 9999}])
async def test_damaged_counts_are_noticed_and_rebuilt(sqlite_url, damage):
    copy_schema(sqlite_url)
    async with Database(sqlite_url) as db:
        await tallies.catch_up(log := await with_secret_rolls(db).save())
        async with db.writing() as connection:
            await connection.execute(update(schema.tallies).values(damage))
        assert await differences(log) == ["tallies"]
        await rebuild(log)
        assert await differences(log) == []


def test_a_long_line_of_an_old_backup_is_read_in_parts(tmp_path, monkeypatch):
    monkeypatch.setattr(backup_file, "_PIECE", 4099)
    state = json.dumps({"name": 'Лом "}, {" ' * 600}, ensure_ascii=False)
    rows = [{"seq": seq, "version": SNAPSHOT_VERSION, "state": state} for seq in range(200)]
    written = [{"table": "snapshots", "rows": rows}, {"table": "games", "rows": [{"id": "a"}]}]
    with backup_file.creating(path := tmp_path / "backup") as write:
        for record in (backup_file.HEADER, *written):
            write(record)
    expected = ((record["table"], row) for record in written for row in record["rows"])
    tracemalloc.start()
    try:
        backup_file.checked_header(path)
        read = (
            (part["table"], row) for part, _ in backup_file.records(path) for row in part["rows"]
        )
        assert all(one == other for one, other in zip(read, expected, strict=True))
        assert tracemalloc.get_traced_memory()[1] < len(state) * len(rows) / 3
    finally:
        tracemalloc.stop()
