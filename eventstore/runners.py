"""Running a short read or a commit, written as blocking code, without blocking the event loop."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.ext.asyncio import AsyncEngine

from eventstore import dialects

T = TypeVar("T")
Work = Callable[[Connection], T]


class PostgresRunner:
    def __init__(self, engine: AsyncEngine) -> None:
        self.engine, self._engine = engine.sync_engine, engine
        # BEGIN and ROLLBACK around one statement would make three round trips of one.
        self._without_transaction = engine.execution_options(isolation_level="AUTOCOMMIT")

    async def read(self, work: Work[T]) -> T:
        async with self._without_transaction.connect() as connection:
            return await connection.run_sync(work)

    async def write(self, work: Work[None]) -> None:
        async with self._engine.begin() as connection:
            await connection.run_sync(work)

    def disconnect(self) -> None:
        """Its connections are the engine's."""


class SqliteRunner:
    """One trip to a thread for the whole work: the async driver makes four for each statement."""

    def __init__(self, engine: AsyncEngine) -> None:
        self.engine = dialects.blocking_sqlite(engine.url)

    async def read(self, work: Work[T]) -> T:
        def run() -> T:
            with self.engine.connect() as connection:
                return work(connection)

        return await _in_thread(run)

    async def write(self, work: Work[None]) -> None:
        def run() -> None:
            with self.engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                work(connection)

        await _in_thread(run)

    def disconnect(self) -> None:
        self.engine.dispose()


def runner_for(engine: AsyncEngine) -> PostgresRunner | SqliteRunner:
    return SqliteRunner(engine) if dialects.is_sqlite(engine) else PostgresRunner(engine)


async def _in_thread(run: Callable[[], T]) -> T:
    running = asyncio.get_running_loop().run_in_executor(None, run)
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        # A thread cannot be stopped, and its commit must not land behind the next run's back.
        await asyncio.gather(running, return_exceptions=True)
        raise
