"""The tasks that carry letters, and how they end.

They are kept out of the run's task group, which cancels everything when the database fails.
Telegram may already have taken a call that is cut short, and its card would be sent again.
"""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager

from tgbot.clock import Clock

# The bot can play on only afterwards, and must not be quiet for as long as its lock's lease.
_LAST_CALLS_SECONDS = 10


class Carriers:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._tasks: set[asyncio.Task[None]] = set()
        self._run_ended: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._calls = 0
        self._all_answered = asyncio.Event()

    @property
    def are_dismissed(self) -> bool:
        """The run has ended, and no further letter may be begun."""
        return self._run_ended.done()

    def start(self, carry: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(carry)
        self._tasks.add(task)
        task.add_done_callback(self._ended)

    async def watch(self) -> None:
        """Stands for them in the run's task group: fails if one does. Its end dismisses them."""
        await self._run_ended

    @contextmanager
    def calling(self) -> Iterator[None]:
        """The call's receipt must be kept before the carrier next waits for anything."""
        self._calls += 1
        try:
            yield
        finally:
            self._calls -= 1
            if self.are_dismissed and not self._calls:
                self._all_answered.set()

    async def hear_out(self) -> None:
        """Once they are dismissed: give the calls in flight some time to be answered."""
        if self._calls:
            await wait_at_most(self._all_answered, _LAST_CALLS_SECONDS, self._clock)

    async def cancel(self) -> None:
        self._run_ended.cancel()
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            await asyncio.wait(self._tasks)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and (error := task.exception()) and not self.are_dismissed:
            self._run_ended.set_exception(error)


async def wait_at_most(event: asyncio.Event, seconds: float, clock: Clock) -> None:
    """The event is set when the time is up."""
    alarm = asyncio.ensure_future(clock.sleep(seconds))
    alarm.add_done_callback(lambda done: None if done.cancelled() else event.set())
    try:
        await event.wait()
    finally:
        alarm.cancel()
