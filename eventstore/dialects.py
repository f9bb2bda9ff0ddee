"""Everything in which Postgres and SQLite differ."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import sqlalchemy
from sqlalchemy import URL, Connection, Engine, Table, event, make_url, text
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.sql.elements import TextClause

from eventstore.errors import AlreadyRunning, BadDatabaseUrl
from eventstore.postgres import IMPORT_LOCK, MIGRATION_LOCK, Server
from eventstore.postgres_url import read_address

_PAGES_NOT_WORTH_A_VACUUM = 64
_SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON")
_SQLITE_OPTIONS: dict[str, Any] = {
    # Left to itself, the driver opens no transaction for reads or for DDL.
    "connect_args": {"isolation_level": None, "timeout": 30},
    "hide_parameters": True,
}

# Runs for as long as the lock is held, and raises when it is lost.
Watch = Callable[[], Coroutine[Any, Any, object]]


_SERVERS: WeakKeyDictionary[Engine, Server] = WeakKeyDictionary()


def create_engine(address: str) -> AsyncEngine:
    try:
        if address.lower().startswith("postgres"):
            return _postgres(Server(read_address(address)))
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise BadDatabaseUrl from None
    if url.drivername.lower().startswith("sqlite") and url.database not in (None, "", ":memory:"):
        return _sqlite(url)
    raise BadDatabaseUrl


def _postgres(server: Server) -> AsyncEngine:
    engine = create_async_engine(
        "postgresql+asyncpg://", async_creator=server.connect, hide_parameters=True
    )
    _SERVERS[engine.sync_engine] = server
    return engine


def server_of(engine: AsyncEngine) -> Server | None:
    """None for SQLite."""
    return _SERVERS.get(engine.sync_engine)


async def disconnect(engine: AsyncEngine) -> None:
    """Never waits for a server. The engine connects again when it is next used."""
    if server := server_of(engine):
        server.hang_up()
    await engine.dispose()


def _sqlite(url: URL) -> AsyncEngine:
    Path(str(url.database)).parent.mkdir(parents=True, exist_ok=True)
    engine = create_async_engine(url.set(drivername="sqlite+aiosqlite"), **_SQLITE_OPTIONS)
    event.listen(engine.sync_engine, "connect", _configure_sqlite)
    return engine


def blocking_sqlite(url: URL) -> Engine:
    engine = sqlalchemy.create_engine(url.set(drivername="sqlite"), **_SQLITE_OPTIONS)
    event.listen(engine, "connect", _configure_sqlite)
    return engine


def _configure_sqlite(connection: Any, _: object) -> None:
    with closing(connection.cursor()) as cursor:
        for pragma in _SQLITE_PRAGMAS:
            cursor.execute(f"PRAGMA {pragma}")


def is_sqlite(engine: AsyncEngine | Connection) -> bool:
    return engine.dialect.name == "sqlite"


def opening_statement(engine: AsyncEngine, *, writes: bool) -> str | None:
    """What begins a transaction that writes, or one that reads a single moment."""
    if is_sqlite(engine):
        return "BEGIN IMMEDIATE" if writes else "BEGIN"
    return None if writes else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"


def upsert(table: Table, *changed: str) -> TextClause:
    """An insert that updates these columns of an existing row. Both databases spell it alike."""
    columns = [column.name for column in table.columns]
    keys = ", ".join(f'"{column.name}"' for column in table.primary_key)
    updates = ", ".join(f'"{name}" = excluded."{name}"' for name in changed)
    names = ", ".join(f'"{name}"' for name in columns)
    values = ", ".join(f":{name}" for name in columns)
    outcome = f"UPDATE SET {updates}" if changed else "NOTHING"
    return text(
        f"INSERT INTO {table.name} ({names}) VALUES ({values}) ON CONFLICT ({keys}) DO {outcome}"
    )


async def give_back_room(engine: AsyncEngine) -> None:
    """Shrink a SQLite file that is largely empty. If the disk is too full for that, it stays."""
    if not is_sqlite(engine):
        return
    async with engine.connect() as connection:
        free, pages = [
            await connection.scalar(text(f"PRAGMA {each}_count")) for each in ("freelist", "page")
        ]
        if free > max(pages // 4, _PAGES_NOT_WORTH_A_VACUUM):
            with suppress(OperationalError):
                await connection.exec_driver_sql("VACUUM")
                await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def lock_for_migration(connection: Connection) -> None:
    if not is_sqlite(connection):
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")


@asynccontextmanager
async def sole_bot(engine: AsyncEngine, on_wait: Callable[[], None]) -> AsyncIterator[Watch]:
    """Hold the lock that lets only one bot run. On Postgres a second one waits for it."""
    if server := server_of(engine):
        await disconnect(engine)  # The lock's holder opens connections of another kind.
        try:
            async with server.sole_bot(on_wait) as lease:
                yield partial(asyncio.wait_for, lease, None)
        finally:
            await disconnect(engine)
        return
    with closing(_lock_file(engine, "lock")) as lock:
        if not _takes(lock, "BEGIN EXCLUSIVE"):
            raise AlreadyRunning
        yield asyncio.Event().wait


@asynccontextmanager
async def import_lock(engine: AsyncEngine, *, alone: bool) -> AsyncIterator[bool]:
    """Imports share it, and wait for it. Asked for `alone`, it yields whether it was free."""
    if server := server_of(engine):
        take = "pg_try_advisory_lock" if alone else "pg_advisory_lock_shared"
        async with server.session() as connection:
            yield await connection.fetchval(f"SELECT {take}({IMPORT_LOCK})") is not False
        return
    with closing(_lock_file(engine, "import")) as lock:
        if not alone:
            lock.execute("BEGIN")
            while not _takes(lock, "SELECT count(*) FROM sqlite_master"):
                await asyncio.sleep(0.05)
        yield not alone or _takes(lock, "BEGIN EXCLUSIVE")


def _lock_file(engine: AsyncEngine, ending: str) -> sqlite3.Connection:
    """SQLite's own locking works on every platform, and ends with the process."""
    return sqlite3.connect(f"{engine.url.database}.{ending}", timeout=0)


def _takes(lock: sqlite3.Connection, statement: str) -> bool:
    try:
        lock.execute(statement)
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
