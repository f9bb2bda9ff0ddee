"""Everything in which Postgres and SQLite differ."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any

import sqlalchemy
from sqlalchemy import URL, Connection, Engine, Table, event, make_url, text
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine
from sqlalchemy.sql.elements import TextClause

from eventstore.errors import AlreadyRunning, BadDatabaseUrl

_BOT_LOCK = 0x536F746B61
_MIGRATION_LOCK = _BOT_LOCK + 1
_LOCK_CHECK_SECONDS = 1.0
# By default the server keeps the locks of a client that has gone silent for over two hours.
_POSTGRES_KEEPALIVE = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4;"
    "SET tcp_user_timeout = '30s'"
)
_PAGES_NOT_WORTH_A_VACUUM = 64
_SQLITE_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON")
_SQLITE_OPTIONS: dict[str, Any] = {
    # Left to itself, the driver opens no transaction for reads or for DDL.
    "connect_args": {"isolation_level": None, "timeout": 30},
    "hide_parameters": True,
}

# Runs for as long as the lock is held, and raises when it is lost.
Watch = Callable[[], Coroutine[Any, Any, object]]


def create_engine(address: str) -> AsyncEngine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise BadDatabaseUrl from None
    if url.drivername.lower().startswith("postgres"):
        return _postgres(url)
    if url.drivername.lower().startswith("sqlite") and url.database not in (None, "", ":memory:"):
        return _sqlite(url)
    raise BadDatabaseUrl


def _postgres(url: URL) -> AsyncEngine:
    # Hosts give libpq's spelling (`sslmode`), which asyncpg reads only in a whole address.
    dsn = url.set(drivername="postgresql").difference_update_query(["channel_binding"])
    dsn = dsn.set(query={"sslmode" if k == "ssl" else k: v for k, v in dsn.query.items()})
    engine = create_async_engine(
        "postgresql+asyncpg://",
        connect_args={
            "dsn": dsn.render_as_string(hide_password=False),
            "timeout": 10,
            "command_timeout": 60,
        },
        hide_parameters=True,
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.run_async(lambda driver: driver.execute(_POSTGRES_KEEPALIVE))

    return engine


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
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")


@asynccontextmanager
async def sole_bot(engine: AsyncEngine, on_wait: Callable[[], None]) -> AsyncIterator[Watch]:
    """Hold the lock that lets only one bot run. On Postgres a second one waits for it."""
    if is_sqlite(engine):
        # SQLite's own locking works on every platform, and ends with the process.
        with closing(sqlite3.connect(f"{engine.url.database}.lock", timeout=0)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                    raise AlreadyRunning from None
                raise
            yield asyncio.Event().wait
        return

    async with engine.connect() as connection:
        await connection.execution_options(isolation_level="AUTOCOMMIT")

        async def watch() -> None:
            while await connection.scalar(text("SELECT true")):
                await asyncio.sleep(_LOCK_CHECK_SECONDS)

        try:
            take = text(f"SELECT pg_try_advisory_lock({_BOT_LOCK})")
            if not await connection.scalar(take):
                on_wait()
                while not await connection.scalar(take):
                    await asyncio.sleep(_LOCK_CHECK_SECONDS / 4)
            yield watch
        finally:
            # Back in the pool, the connection would go on holding the lock.
            await connection.invalidate()
