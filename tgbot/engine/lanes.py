"""Jobs of one chat run in order. Chats do not wait for each other."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable

from tgbot.game.call import is_private


class Lanes:
    def __init__(self, tasks: asyncio.TaskGroup) -> None:
        self._tasks = tasks
        self._last: dict[int, asyncio.Task[None]] = {}
        self.jobs = 0
        # Those with jobs. Every alarm asks, and a thousand may ring at once.
        self.private_chats: set[int] = set()

    def run(self, chat: int, job: Callable[[], Awaitable[object]]) -> None:
        self.jobs += 1
        if is_private(chat):
            self.private_chats.add(chat)
        self._last[chat] = self._tasks.create_task(self._after(self._last.get(chat), chat, job))

    async def drained(self, chats: Iterable[int]) -> None:
        """Wait for the jobs that these chats have now."""
        if last := [self._last[chat] for chat in chats if chat in self._last]:
            await asyncio.wait(last)

    async def _after(
        self, previous: asyncio.Task[None] | None, chat: int, job: Callable[[], Awaitable[object]]
    ) -> None:
        if previous:
            await previous
        await job()
        self.jobs -= 1
        if self._last[chat] is asyncio.current_task():
            del self._last[chat]
            self.private_chats.discard(chat)
