"""What must not stay in the database: erased words, and half an import."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select

from eventstore.database import Database
from eventstore.orphans import sweep_orphans
from eventstore.schema import events
from eventstore.scrubber import Scrubber
from tests.transport.scenes import seat_lom

NAME, NOTE = "Евлампия", "подкоп под кухней"
# `sotka`, killed as an import is about to write its last row.
DYING_IMPORTER = """
import os, signal
from tgbot import cli
from tgbot.chronicle.importing.importer import Importer

Importer._open = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
cli.main()
"""


def files_with_her_words(table):
    file = Path(table.settings["database_url"].removeprefix("sqlite:///"))
    return [
        each.name
        for each in (file, file.with_name(f"{file.name}-wal"))
        if each.exists() and any(word.encode() in each.read_bytes() for word in (NAME, NOTE))
    ]


@pytest.fixture
async def leaver(table):
    await seat_lom(table)
    leaver = table.player(NAME)
    for line in ("/char Щегол, работяга", f"/note {NOTE}", "/roll сила", "/forgetme"):
        await leaver.say(line)
    assert files_with_her_words(table)
    return leaver


async def test_someone_forgotten_is_in_no_file(table, leaver):
    assert "стёрты" in await leaver.tap("Да, стереть")
    assert files_with_her_words(table) == []


async def test_a_reader_such_as_a_backup_only_delays_that(table, leaver):
    with closing(sqlite3.connect(table.bot.current_run.services.db.engine.url.database)) as reader:
        reader.executescript("BEGIN; SELECT * FROM members")
        assert "стёрты" in await leaver.tap("Да, стереть")
        assert files_with_her_words(table)
    await table.bot.current_run.services.db.scrubber.catch_up()
    assert files_with_her_words(table) == []


async def test_no_stray_copy_of_a_row_outlasts_the_scrub(tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "old.db")) as old:
        old.executescript(f"""
            PRAGMA secure_delete = OFF;
            CREATE TABLE notes AS SELECT '{NOTE}' AS text UNION ALL SELECT 'другая';
            DELETE FROM notes WHERE text = '{NOTE}';
        """)
    assert NOTE.encode() in file.read_bytes()
    await Scrubber(str(file)).scrub()
    assert NOTE.encode() not in file.read_bytes()


async def test_what_a_killed_import_left_is_swept_but_not_while_another_runs(
    durable_table, host, tmp_path
):
    table, url = durable_table, durable_table.settings["database_url"]
    await seat_lom(table)
    (log := tmp_path / "log").write_bytes(
        (await table.gm.say("/export json")).card.document.content
    )
    assert (await host.run("import", log, script=DYING_IMPORTER, DATABASE_URL=url)).code < 0

    async with Database(url) as db, Database(url) as importing:
        logs = select(events.c.game_id).distinct()
        async with importing.import_lock():
            await sweep_orphans(db)
        assert len(await db.rows(logs)) == 2
        await table.restart()
        assert len(await db.rows(logs)) == 1
    assert "Лом" in await table.anya.say("/sheet")
