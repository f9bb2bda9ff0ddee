"""Connections to Postgres, and the lock that lets one bot work with it.

A server can go silent and close nothing, at a failover or behind a proxy. So the lock is a lease:
its holder speaks every second and gives up when it gets no answer, and whoever wants the lock
ends the sessions of a holder that has been quiet for twice as long as that takes.
"""

import asyncio
import io
import logging
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from weakref import WeakSet

import asyncpg

from eventstore.errors import BadParameter, SharedSessions
from eventstore.postgres_url import Address

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 10.0

BOT_LOCK = 0x536F746B61
MIGRATION_LOCK = BOT_LOCK + 1
# Every connection of the working bot shares this one, so that its successor can find them.
_BOTS_MARK = BOT_LOCK + 2
IMPORT_LOCK = BOT_LOCK + 3

_STATEMENT_SECONDS = 60
# By default the server keeps the locks of a client that has gone silent for over two hours.
_KEEPALIVE = (
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 4;"
    "SET tcp_user_timeout = '30s';"
)
_END_HOLDERS = """
    SELECT count(pg_terminate_backend(pid)) FROM pg_locks JOIN pg_stat_activity USING (pid)
    WHERE locktype = 'advisory' AND granted AND (classid::bigint << 32 | objid::bigint) = $1
    AND datname = current_database() AND usename = session_user AND pid <> pg_backend_pid()
"""
_TAKE_LOCK = f"""SELECT pg_try_advisory_lock($1),
    ({_END_HOLDERS} AND state_change < now() - make_interval(secs => $2))
"""
_TRY_NEXT_HOST = (OSError, asyncpg.CannotConnectNowError, asyncpg.TargetServerAttributeNotMatched)
# SQLSTATEs: no such setting, a bad value, one that cannot be changed, and a pooler's refusal.
_BAD_SETTING = ("42704", "22023", "55P02", "08P01")


class Server:
    def __init__(self, address: Address) -> None:
        self.patience = PATIENCE_SECONDS  # For what a healthy server answers at once.
        self._address = address
        self._connections: WeakSet[asyncpg.Connection] = WeakSet()
        self._holds_lock = False

    async def connect(self) -> asyncpg.Connection:
        connection = await self._reach()
        self._connections.add(connection)
        try:
            mark = f"SELECT pg_advisory_lock_shared({_BOTS_MARK})" * self._holds_lock
            await connection.execute(_KEEPALIVE + mark, timeout=self.patience)
            if schema := self._address.schema:
                await self._enter(connection, schema)
        except BaseException:
            connection.terminate()
            raise
        return connection

    def hang_up(self) -> None:
        """Drop every connection. A polite close would wait for a silent server's reply."""
        for connection in list(self._connections):
            connection.terminate()

    @asynccontextmanager
    async def session(self) -> AsyncIterator[asyncpg.Connection]:
        """Outside the pool, so that its locks end with it."""
        connection = await self.connect()
        try:
            yield connection
        finally:
            connection.terminate()

    async def require_own_sessions(self) -> None:
        """A pooler in transaction mode moves a client among sessions, or lends one to several."""
        async with self.session() as one, self.session() as other:
            first, second = await self._sessions_of(one), await self._sessions_of(other)
        if len(first) > 1 or len(second) > 1 or first == second:
            raise SharedSessions

    @asynccontextmanager
    async def sole_bot(self, on_wait: Callable[[], None]) -> AsyncIterator[asyncio.Task[None]]:
        """Yields a task that fails when the lock is lost."""
        async with self.session() as connection:
            if not await self._take_lock(connection):
                on_wait()
                while not await self._take_lock(connection):
                    await asyncio.sleep(self.patience / 40)
            # The last holder's commit may still be on its way, and must not land after we read.
            while await connection.fetchval(_END_HOLDERS, _BOTS_MARK, timeout=self.patience):
                await asyncio.sleep(0.02)
            self._holds_lock = True
            lease = asyncio.create_task(self._renew(connection))
            try:
                yield lease
            finally:
                self._holds_lock = False
                if not lease.cancel() and not lease.cancelled():
                    lease.exception()  # Whoever was using a connection has been told already.

    async def _reach(self) -> asyncpg.Connection:
        *first, last = self._address.dsns
        for dsn in first:
            try:
                return await self._open(dsn)
            except _TRY_NEXT_HOST as error:
                log.debug("Trying the next Postgres host after %r", error)
        return await self._open(last)

    async def _open(self, dsn: str) -> asyncpg.Connection:
        address = self._address
        try:
            return await asyncpg.connect(
                dsn,
                ssl=address.tls,
                timeout=address.connect_seconds or self.patience,
                command_timeout=_STATEMENT_SECONDS,
            )
        except FileNotFoundError as error:
            raise ConnectionError(f"Connect call failed: {error.strerror}") from None
        except asyncpg.PostgresError as error:
            words = re.findall(r"[\w.]+", str(error).lower())
            blamed = [name for name in address.settings if name.lower() in words]
            blamed += [name for name in address.settings if name == "options"]
            if error.sqlstate in _BAD_SETTING and blamed:
                raise BadParameter(blamed[0]) from None
            raise

    async def _enter(self, connection: asyncpg.Connection, schema: str) -> None:
        path = "SELECT set_config('search_path', quote_ident($1), false)"
        await connection.execute(path, schema, timeout=self.patience)
        if not await connection.fetchval("SELECT current_schema()", timeout=self.patience):
            raise BadParameter("schema")

    async def _sessions_of(self, connection: asyncpg.Connection) -> set[bytes]:
        """By COPY, the one way to read without a prepared statement, which such a pooler loses."""
        pids = io.BytesIO()
        for _ in range(3):
            query = "SELECT pg_backend_pid()"
            await connection.copy_from_query(query, output=pids, timeout=self.patience)
        return set(pids.getvalue().split())

    async def _take_lock(self, connection: asyncpg.Connection) -> bool:
        lease_seconds = 2 * self.patience
        taken, ended = await connection.fetchrow(
            _TAKE_LOCK, BOT_LOCK, lease_seconds, timeout=self.patience
        )
        if ended:
            log.warning("Ended a session that held the bot's lock and had gone silent")
        return bool(taken)

    async def _renew(self, connection: asyncpg.Connection) -> None:
        try:
            while True:
                await connection.execute("SELECT true", timeout=self.patience)
                await asyncio.sleep(self.patience / 10)
        except Exception as error:
            if isinstance(error, TimeoutError):
                log.warning("Postgres has not answered for %.0f s", self.patience)
            self.hang_up()
            raise
