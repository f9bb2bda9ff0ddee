"""The queue of updates that wait for the bot, and long polling on it."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice

from tgbot.clock import Clock
from tgbot.sandbox.emulator.errors import ApiError, Json, conflict

FIRST_ID = 500_000_000
CAPACITY = 100_000
MAX_BATCH = 100
MAX_WAIT_SECONDS = 50
LIFETIME = timedelta(hours=24)
PRESS_LIFETIME = timedelta(seconds=150)
_OPT_IN = {"chat_member", "message_reaction", "message_reaction_count"}
_OTHER_POLL = (
    "terminated by other getUpdates request; make sure that only one bot instance is running"
)


@dataclass(eq=False)
class Pending:
    update: Json
    expires: datetime
    # A webhook has one request in flight a lane: a chat's messages, a person's presses.
    lane: str
    # A redelivered update outlives the offset that has already confirmed it.
    again: bool = False


class UpdateQueue:
    def __init__(self, clock: Clock) -> None:
        self.allowed: list[str] = []
        self.on_arrival: Callable[[Pending], None] | None = None
        self._clock = clock
        self._pending: deque[Pending] = deque()
        self._confirmed: list[Pending] = []
        self._next_id = FIRST_ID
        self._next_purge = clock.now()
        self._restart_due = False
        self._waiter: asyncio.Future[ApiError | None] | None = None
        self._last_poll: tuple[int, datetime] | None = None

    @property
    def polled(self) -> bool:
        """Whether a long poll is waiting now."""
        return self._waiter is not None and not self._waiter.done()

    def pending(self) -> deque[Pending]:
        now = self._clock.now()
        # Once a clock second at most, so that a long backlog is not walked at every poll.
        if now >= self._next_purge:
            self._pending = deque(entry for entry in self._pending if entry.expires > now)
            self._next_purge = now + timedelta(seconds=1)
        return self._pending

    def put(self, body: Json, lane: str = "") -> None:
        kind = next((key for key in body if key != "update_id"), "")
        wanted = kind in self.allowed if self.allowed else kind not in _OPT_IN
        if not wanted or len(self._pending) >= CAPACITY:
            return
        if self._restart_due and not self.pending():
            self._next_id, self._confirmed, self._restart_due = self._next_id // 2, [], False
        lifetime = PRESS_LIFETIME if kind == "callback_query" else LIFETIME
        entry = Pending(body | {"update_id": self._next_id}, self._clock.now() + lifetime, lane)
        self._next_id += 1
        self._pending.append(entry)
        self._announce(entry)

    def skip_ids(self, first: int) -> None:
        self._next_id = first

    def restart_ids(self) -> None:
        """Ids go on from a lower number, as after a quiet week, once the queue is empty."""
        self._restart_due = True

    def redeliver(self) -> None:
        """The updates confirmed last come once more, with the same ids."""
        again, self._confirmed = self._confirmed, []
        self._pending.extendleft(reversed(again))
        for entry in again:
            entry.again = True
            self._announce(entry)

    def confirm(self, entry: Pending) -> None:
        with suppress(ValueError):
            self._pending.remove(entry)
        self._confirmed = [entry]

    def clear(self) -> None:
        self._pending.clear()

    def interrupt(self, error: ApiError | None = None) -> None:
        if self._waiter and not self._waiter.done():
            self._waiter.set_result(error)

    async def poll(self, offset: int, limit: int, wait: int, *, throttled: bool) -> list[Json]:
        now = self._clock.now()
        if self._last_poll and self._last_poll[0] == offset:
            since = (now - self._last_poll[1]).total_seconds()
            limit = 1 if since < 0.5 else limit
            # These are real seconds, so only a test of the flood limits is made to wait them.
            wait = max(wait, 3) if throttled and since < 3 else wait
        self._last_poll = offset, now
        self._confirm_below(offset)
        if wait > 0 and not self.pending():
            await self._wait(min(wait, MAX_WAIT_SECONDS))
        batch = list(islice(self.pending(), min(max(limit, 1), MAX_BATCH)))
        for entry in batch:
            entry.again = False
        return [entry.update for entry in batch]

    def _announce(self, entry: Pending) -> None:
        self.interrupt()
        if self.on_arrival:
            self.on_arrival(entry)

    def _confirm_below(self, offset: int) -> None:
        if offset < 0:
            self._pending = deque(list(self._pending)[offset:])
        if offset > self._next_id + 10:
            return
        confirmed = []
        while self._pending and self._pending[0].update["update_id"] < offset:
            if self._pending[0].again:
                break
            confirmed.append(self._pending.popleft())
        self._confirmed = confirmed or self._confirmed

    async def _wait(self, seconds: int) -> None:
        self.interrupt(conflict(_OTHER_POLL))
        self._waiter = waiter = asyncio.get_running_loop().create_future()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                if error := await waiter:
                    raise error
