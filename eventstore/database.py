"""Connections and transactions, with every driver's failures turned into two."""

import os
import sqlite3
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)
from typing import Any

import asyncpg
from sqlalchemy import (
    Column,
    Executable,
    LargeBinary,
    MetaData,
    Row,
    Table,
    exc,
    insert,
    select,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from eventstore import dialects
from eventstore.errors import Rejected, StorageError
from eventstore.runners import Batches, Read, T, runner_for
from eventstore.scrubber import Scrubber

AnyRow = Row[*tuple[Any, ...]]

_PROBE = Table("sotka_probe", MetaData(), Column("noise", LargeBinary))
_PROBE_BYTES = 2**18
# SQLSTATE classes: bad data, a broken constraint, a value past a limit.
_PERMANENT_STATES = ("22", "23", "54")
_BROKEN_CONSTRAINT = (exc.IntegrityError, sqlite3.IntegrityError)
_DRIVER_ERRORS = (
    exc.DBAPIError,
    exc.TimeoutError,
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    sqlite3.Error,
    OSError,
)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except _DRIVER_ERRORS as error:
        cause = getattr(error, "orig", error)
        reason = str(cause).partition("\n")[0] or type(cause).__name__
        state = getattr(cause, "sqlstate", None) or ""
        if isinstance(error, _BROKEN_CONSTRAINT) or state.startswith(_PERMANENT_STATES):
            raise Rejected(reason) from None
        raise StorageError(reason) from None


class Database:
    """`async with Database(url) as db`. Call `migrate` before the first use."""

    def __init__(self, url: str) -> None:
        with _translated():
            self.engine = dialects.create_engine(url)
        self.runner = runner_for(self.engine)
        self.scrubber = Scrubber(self.engine.url.database)

    async def __aenter__(self) -> "Database":
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.disconnect()

    async def disconnect(self) -> None:
        """The next use connects afresh."""
        self.runner.disconnect()
        await dialects.disconnect(self.engine)

    async def read(self, work: Read[T]) -> T:
        """For something short, with no transaction around it."""
        with _translated():
            return await self.runner.read(work)

    async def rows(
        self, query: Executable, values: Mapping[str, Any] | None = None
    ) -> Sequence[AnyRow]:
        return await self.read(lambda on: on.execute(query, values).all())

    async def row(
        self, query: Executable, values: Mapping[str, Any] | None = None
    ) -> AnyRow | None:
        return next(iter(await self.rows(query, values)), None)

    async def apply(self, batches: Batches) -> None:
        """All in one transaction."""
        with _translated():
            await self.runner.write(batches)

    async def ping(self) -> None:
        await self.rows(select(1))

    async def give_back_room(self) -> None:
        with _translated():
            await dialects.give_back_room(self.engine)

    async def require_own_sessions(self) -> None:
        """Raises `SharedSessions` behind a pooler through which the bot's lock cannot hold."""
        if server := dialects.server_of(self.engine):
            with _translated():
                await server.require_own_sessions()

    async def try_writing(self) -> None:
        """Commit enough to need new space on the disk, and leave nothing."""
        async with self.writing() as connection:
            await connection.run_sync(_PROBE.create)
            await connection.execute(insert(_PROBE).values(noise=os.urandom(_PROBE_BYTES)))
            await connection.run_sync(_PROBE.drop)

    def writing(self) -> AbstractAsyncContextManager[AsyncConnection]:
        return self._transaction(writes=True)

    def reading(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """A transaction that sees the whole database as of one moment."""
        return self._transaction(writes=False)

    @asynccontextmanager
    async def _transaction(self, *, writes: bool) -> AsyncIterator[AsyncConnection]:
        with _translated():
            async with self.engine.begin() as connection:
                if opening := dialects.opening_statement(self.engine, writes=writes):
                    await connection.exec_driver_sql(opening)
                yield connection

    @asynccontextmanager
    async def sole_bot(self, on_wait: Callable[[], None]) -> AsyncIterator[dialects.Watch]:
        with _translated():
            async with dialects.sole_bot(self.engine, on_wait) as watch:

                async def watched() -> None:
                    with _translated():
                        await watch()

                yield watched

    @asynccontextmanager
    async def import_lock(self, *, alone: bool = False) -> AsyncIterator[bool]:
        async with AsyncExitStack() as stack:
            with _translated():
                lock = dialects.import_lock(self.engine, alone=alone)
                is_held = await stack.enter_async_context(lock)
            yield is_held
