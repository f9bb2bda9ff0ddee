"""One piece of the bot's I/O at a time, in an order that follows from a seed.

The sockets and the database are real. But each call first waits here, and is made only when all
else stands still, so the machine's speed decides nothing.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(eq=False)
class Step:
    name: str  # "read", "commit", "write", "download", "shrink", "thread", or a Bot API method.
    work: Callable[[], Awaitable]
    ready: Callable[[], bool]
    outcome: asyncio.Future

    @property
    def uses_database(self):
        return self.name in ("read", "commit", "write")

    def hang(self):
        """Whoever waits for it is never answered."""
        self.ready = lambda: False


class Turnstile:
    def __init__(self, random):
        self._random = random
        self._waiting = []

    async def through(self, name, work, ready=lambda: True):
        step = Step(name, work, ready, asyncio.get_running_loop().create_future())
        self._waiting.append(step)
        try:
            return await step.outcome
        finally:
            self._waiting.remove(step)

    def __bool__(self):
        """Whether anything waits at it."""
        return bool(self._waiting)

    def next(self, held=()):
        """Any step that can be taken, or None. Ask only at a `standstill`."""
        steps = [step for step in self._waiting if step.ready() and step.name not in held]
        return self._random.choice(steps) if steps else None


async def standstill():
    # asyncio has no public way to ask. Two quiet turns, since a due timer shows only in the next.
    runnable, quiet = asyncio.get_running_loop()._ready, 0
    while quiet < 2:
        await asyncio.sleep(0)
        quiet = 0 if runnable else quiet + 1
