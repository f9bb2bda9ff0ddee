"""Long polling that confirms an update to Telegram only once it is stored."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence

from aiogram import Bot
from aiogram.exceptions import TelegramRetryAfter, TelegramUnauthorizedError

from tgbot.clock import Clock
from tgbot.settings import SetupError
from tgbot.transport.client import CALL_FAILURES, TOKEN_REFUSED, Json, retry_delay
from tgbot.transport.methods import GetUpdates
from tgbot.transport.update_filter import UPDATE_KINDS

log = logging.getLogger(__name__)

_BATCH = 100
_WAIT_SECONDS = 25

# Returns once the updates are stored.
Accept = Callable[[Sequence[Json]], Awaitable[None]]


class Poller:
    def __init__(self, bot: Bot, accept: Accept, clock: Clock) -> None:
        self._bot = bot
        self._accept = accept
        self._clock = clock
        self._offset: int | None = None
        self._failures = 0
        self._catching_up: list[asyncio.Future[bool]] = []
        self._long_poll: asyncio.Timeout | None = None
        self.heard_at = clock.now()

    async def run(self) -> None:
        hooked = True
        while True:
            try:
                if hooked:
                    hooked = not await self._bot.delete_webhook()
                await self._poll()
            except TelegramUnauthorizedError:
                raise SetupError(TOKEN_REFUSED) from None
            except CALL_FAILURES as error:
                hooked = hooked or "webhook" in str(error)
                await self._back_off(error)

    async def catch_up(self) -> bool:
        """Take in all that Telegram holds for us now. False if it cannot be reached."""
        if self._failures:
            return False
        caught_up: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._catching_up.append(caught_up)
        # A silent long poll may be a dead connection, so it is cut short and asked afresh.
        if self._long_poll and not self._long_poll.expired():
            self._long_poll.reschedule(0)
        return await caught_up

    async def _poll(self) -> None:
        limit = 1 if self._failures else _BATCH
        # Whoever asks while this poll is under way may be waiting for something that it misses.
        askers = len(self._catching_up)
        wait = 0 if askers or self._failures else _WAIT_SECONDS
        request = GetUpdates(
            offset=self._offset, limit=limit, timeout=wait, allowed_updates=UPDATE_KINDS
        )
        try:
            async with asyncio.timeout(None) as interruption:
                self._long_poll = interruption if wait else None
                updates = await self._bot(request, request_timeout=wait + 15)
        except TimeoutError:
            return
        finally:
            self._long_poll = None
        self._failures, self.heard_at = 0, self._clock.now()
        if updates:
            await self._accept(updates)
            self._offset = updates[-1]["update_id"] + 1
        # Telegram cuts its answer to one update when an offset is repeated quickly.
        if len(updates) not in (1, limit):
            self._settle(askers, caught_up=True)

    async def _back_off(self, error: Exception) -> None:
        self._failures += 1
        self._settle(len(self._catching_up), caught_up=False)
        asked = error.retry_after if isinstance(error, TelegramRetryAfter) else 0
        # Short, since a button press lasts only 150 seconds in Telegram's queue.
        delay = asked or min(retry_delay(self._failures), 5)
        log.warning("Telegram is not answering, trying again in %.0f s: %s", delay, error)
        await self._clock.sleep(delay)

    def _settle(self, askers: int, *, caught_up: bool) -> None:
        waiting, self._catching_up = self._catching_up[:askers], self._catching_up[askers:]
        for future in waiting:
            if not future.done():
                future.set_result(caught_up)
