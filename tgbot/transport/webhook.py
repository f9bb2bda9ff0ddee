"""Updates by webhook, acknowledged only once they are stored."""

import asyncio
import hmac
import logging

from aiogram import Bot
from aiogram.exceptions import TelegramBadRequest, TelegramUnauthorizedError
from aiohttp import web

from tgbot.clock import Clock
from tgbot.settings import SetupError
from tgbot.transport.client import CALL_FAILURES, TOKEN_REFUSED, load_json, retry_delay
from tgbot.transport.polling import Accept
from tgbot.transport.update_filter import UPDATE_KINDS

log = logging.getLogger(__name__)

_SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
_STORE_SECONDS = 20
_CHECK_SECONDS = 30


class Webhook:
    def __init__(self, bot: Bot, accept: Accept, clock: Clock, url: str, secret: str) -> None:
        self._bot = bot
        self._accept = accept
        self._clock = clock
        self._url = url
        self._secret = secret
        self.heard_at = clock.now()

    async def run(self) -> None:
        failures = 0
        while not await self._register():
            failures += 1
            await self._clock.sleep(retry_delay(failures))
        # Silence tells nothing of a webhook, so its health is asked after.
        while True:
            await self._clock.sleep(_CHECK_SECONDS)
            await self.catch_up()

    async def catch_up(self) -> bool:
        """Whether Telegram holds nothing more for us."""
        try:
            info = await self._bot.get_webhook_info()
        except CALL_FAILURES:
            return False
        caught_up = info.url == self._url and not info.pending_update_count
        if caught_up:
            self.heard_at = self._clock.now()
        return caught_up

    async def receive(self, request: web.Request) -> web.Response:
        given = request.headers.get(_SECRET_HEADER, "").encode(errors="replace")
        if not hmac.compare_digest(given, self._secret.encode()):
            raise web.HTTPUnauthorized
        try:
            update = load_json((await request.read()).decode())
        except RecursionError:
            # Any other answer would have Telegram repeat it, and hold up its chat.
            return web.Response()
        except ValueError:
            raise web.HTTPBadRequest from None
        try:
            async with asyncio.timeout(_STORE_SECONDS):
                await self._accept([update])
        except TimeoutError:
            raise web.HTTPServiceUnavailable from None
        self.heard_at = self._clock.now()
        return web.Response()

    async def _register(self) -> bool:
        try:
            return await self._bot.set_webhook(
                self._url, secret_token=self._secret, allowed_updates=UPDATE_KINDS
            )
        except TelegramUnauthorizedError:
            raise SetupError(TOKEN_REFUSED) from None
        except TelegramBadRequest as error:
            raise SetupError(f"Telegram не принял WEBHOOK_URL: {error.message}") from None
        except CALL_FAILURES as error:
            log.warning("Telegram is not answering: %s", error)
            return False
