"""Group commit: whatever arrives while one transaction is being written shares the next."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from eventstore.database import Database
from eventstore.errors import StorageError
from eventstore.writes import Write, commit

# How long a write that nobody waits for may look for company.
_LINGER_SECONDS = 0.01

_Waiting = tuple[Write, asyncio.Future[None]]
_Commit = Callable[[Database, Iterable[Write]], Awaitable[None]]


class Committer:
    def __init__(
        self, db: Database, commit: _Commit = commit, linger_seconds: float = _LINGER_SECONDS
    ) -> None:
        self._db, self._store, self._linger_seconds = db, commit, linger_seconds
        self._waiting: list[_Waiting] = []
        self._wanted = asyncio.Event()
        self._linger: asyncio.TimerHandle | None = None

    def submit(self, write: Write, *, urgent: bool = True) -> asyncio.Future[None]:
        """Writes are committed in the order in which they are submitted."""
        loop = asyncio.get_running_loop()
        done: asyncio.Future[None] = loop.create_future()
        self._waiting.append((write, done))
        if urgent:
            self._wanted.set()
        elif self._linger is None:
            self._linger = loop.call_later(self._linger_seconds, self._wanted.set)
        return done

    async def run(self) -> None:
        """Until a `StorageError`, after which nobody knows whether the last batch landed."""
        while True:
            await self._wanted.wait()
            self._wanted.clear()
            if self._linger:
                self._linger.cancel()
                self._linger = None
            batch, self._waiting = self._waiting, []
            if batch:
                await self._commit(batch)

    async def _commit(self, batch: list[_Waiting]) -> None:
        try:
            await self._store(self._db, (write for write, _ in batch))
        except StorageError:
            raise
        except Exception as error:
            if len(batch) == 1:
                with suppress(asyncio.InvalidStateError):
                    batch[0][1].set_exception(error)
                return
            # One bad write must not take its neighbours down.
            await self._commit(batch[: len(batch) // 2])
            await self._commit(batch[len(batch) // 2 :])
        else:
            for _, done in batch:
                if not done.done():
                    done.set_result(None)
