"""Short cuts for tests in which the database is only where the game is kept."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar
from unittest.mock import patch

from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from eventstore.database import Database
from eventstore.dialects import is_sqlite
from eventstore.migrate import migrate
from eventstore.runners import SqliteRunner


def quick_database(url):
    """One that does not wait for the disk: only the bot crashes in a test, never the machine."""
    db = Database(url)
    if is_sqlite(db.engine):
        db.runner = _RunnerWithoutThread(db.engine)
        event.listen(db.engine.sync_engine, "connect", _set("synchronous=OFF"))
    return db


class _RunnerWithoutThread(SqliteRunner):
    """With no disk to wait for, a trip to a thread costs more than the work."""

    _compiled: ClassVar = {}
    _first = _connection = None

    def __init__(self, engine):
        super().__init__(engine)
        # Compiled statements are kept by dialect, so with one for all each is compiled once.
        first = type(self)._first = self._first or self
        self.engine.dialect, self._translated = first.engine.dialect, first._translated
        self.engine.update_execution_options(compiled_cache=self._compiled)
        # The lock's holder may need this loop to go on, so `perform` does the waiting.
        event.listen(self.engine, "connect", _set("synchronous=OFF", "busy_timeout=0"))

    async def perform(self, work):
        await asyncio.sleep(0)
        while True:
            try:
                return work()
            except (OperationalError, sqlite3.OperationalError) as error:
                if not getattr(error, "orig", error).sqlite_errorname.startswith("SQLITE_BUSY"):
                    raise
            await asyncio.sleep(0.001)

    def disconnect(self):
        if self._connection:
            self._connection.close()
            self._connection = None
        super().disconnect()

    def _connected(self):
        """One piece of work at a time needs one connection, and no pool."""
        self._connection = self._connection or self.engine.connect()
        return nullcontext(self._connection)


@contextmanager
def statements_on(db):
    """Collects the SQL of the reads and commits that are made inside."""
    statements = []

    def note(_connection, _cursor, sql, *_):
        statements.append(sql)

    async def noted_write(batches, write=db.runner.write):
        # A commit goes past SQLAlchemy's listeners.
        statements.extend(str(statement) for statement, rows in batches.items() if rows)
        await write(batches)

    event.listen(db.runner.engine, "before_cursor_execute", note)
    try:
        with patch.object(db.runner, "write", noted_write):
            yield statements
    finally:
        event.remove(db.runner.engine, "before_cursor_execute", note)


def copy_schema(url):
    """Make a SQLite file that is not there yet a copy of one that was migrated once."""
    if url.startswith("sqlite:///"):
        file = Path(url.removeprefix("sqlite:///"))
        if file.parent.is_dir() and not file.exists():
            file.write_bytes(_migrated_file())


def _set(*pragmas):
    def on_connect(connection, _):
        with closing(connection.cursor()) as cursor:
            for pragma in pragmas:
                cursor.execute(f"PRAGMA {pragma}")

    return on_connect


@cache
def _migrated_file():
    async def create(file):
        async with Database(f"sqlite:///{file}") as db:
            await migrate(db)

    with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
        file = Path(folder, "empty.db")
        thread.submit(asyncio.run, create(file)).result()
        return file.read_bytes()
