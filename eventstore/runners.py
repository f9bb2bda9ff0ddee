"""The two things that the bot does all the time, a short read and a commit, at the least cost."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Executable
from sqlalchemy.ext.asyncio import AsyncEngine
from sqlalchemy.sql.compiler import SQLCompiler

from eventstore import dialects

T = TypeVar("T")
Read = Callable[[Connection], T]
Batches = Mapping[Executable, Sequence[Mapping[str, Any]]]  # Each statement with its rows.


class _Sql(NamedTuple):
    text: str
    parameters: Callable[[Mapping[str, Any]], tuple[Any, ...]]  # A row's values, in their order.
    given: Mapping[str, Any]  # The values that the statement has in itself.


def _picker(names: Sequence[str]) -> Callable[[Mapping[str, Any]], tuple[Any, ...]]:
    """`itemgetter` is the quickest, but gives a tuple only of two names or more."""
    return itemgetter(*names) if len(names) > 1 else lambda row: tuple(row[name] for name in names)


class _Translator:
    """A commit in the driver's own terms. Our columns' values need no converting on the way."""

    def __init__(self, engine: AsyncEngine) -> None:
        self._dialect = engine.dialect
        self._known = WeakKeyDictionary[Executable, dict[tuple[str, ...], _Sql]]()

    def __call__(self, batches: Batches) -> Iterator[tuple[str, list[tuple[Any, ...]]]]:
        for statement, rows in batches.items():
            if rows:
                text, parameters, given = self._sql(statement, rows[0])
                filled = ({**given, **row} for row in rows) if given else rows
                yield text, list(map(parameters, filled))

    def _sql(self, statement: Any, row: Mapping[str, Any]) -> _Sql:
        """The row's keys say which columns an insert sets."""
        known, keys = self._known.setdefault(statement, {}), tuple(row)
        if keys not in known:
            compiled: SQLCompiler = statement.compile(dialect=self._dialect, column_keys=keys)
            # The length of an `IN` list is part of the text, so no row may bring its own.
            assert row.keys().isdisjoint(each.key for each in compiled.post_compile_params)
            whole = compiled.construct_expanded_state(row)
            given = {name: value for name, value in whole.parameters.items() if name not in row}
            known[keys] = _Sql(whole.statement, _picker(whole.positiontup or ()), given)
        return known[keys]


class PostgresRunner:
    def __init__(self, engine: AsyncEngine) -> None:
        self.engine, self._translated = engine.sync_engine, _Translator(engine)
        # BEGIN and ROLLBACK around one statement would make three round trips of one.
        self._without_transaction = engine.execution_options(isolation_level="AUTOCOMMIT")

    async def read(self, work: Read[T]) -> T:
        async with self._without_transaction.connect() as connection:
            return await connection.run_sync(work)

    async def write(self, batches: Batches) -> None:
        statements = list(self._translated(batches))
        async with self._without_transaction.connect() as connection:
            driver: Any = (await connection.get_raw_connection()).driver_connection
            try:
                await driver.execute("BEGIN")
                for sql, rows in statements:
                    await driver.executemany(sql, rows)
                await driver.execute("COMMIT")
            except BaseException:
                # Hanging up rolls it back, and does not wait for a server that may be silent.
                driver.terminate()
                await connection.invalidate()
                raise

    def disconnect(self) -> None:
        """Its connections are the engine's."""


class SqliteRunner:
    """One trip to a thread for the whole work: the async driver makes four for each statement."""

    def __init__(self, engine: AsyncEngine) -> None:
        self.engine, self._translated = dialects.blocking_sqlite(engine.url), _Translator(engine)

    async def read(self, work: Read[T]) -> T:
        def run() -> T:
            with self._connected() as connection:
                return work(connection)

        return await self.perform(run)

    async def write(self, batches: Batches) -> None:
        statements = list(self._translated(batches))

        def run() -> None:
            with self._connected() as connection:
                driver: Any = connection.connection.driver_connection
                with driver:  # Commits, or rolls back.
                    driver.execute("BEGIN IMMEDIATE")
                    for sql, rows in statements:
                        driver.executemany(sql, rows)

        await self.perform(run)

    async def perform(self, work: Callable[[], T]) -> T:
        running = asyncio.get_running_loop().run_in_executor(None, work)
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            # A thread cannot be stopped, and its commit must not land behind the next run's back.
            await asyncio.gather(running, return_exceptions=True)
            raise

    def disconnect(self) -> None:
        self.engine.dispose()

    def _connected(self) -> AbstractContextManager[Connection]:
        return self.engine.connect()


def runner_for(engine: AsyncEngine) -> PostgresRunner | SqliteRunner:
    return SqliteRunner(engine) if dialects.is_sqlite(engine) else PostgresRunner(engine)
