"""Updates by webhook, acknowledged only once they are stored."""

import asyncio
import hmac
import logging
import re

from aiogram import Bot
from aiogram.exceptions import TelegramBadRequest, TelegramUnauthorizedError
from aiogram.types import WebhookInfo
from aiohttp import web

from tgbot.clock import Clock
from tgbot.settings import SetupError
from tgbot.transport.client import CALL_FAILURES, TOKEN_REFUSED, load_json, retry_delay
from tgbot.transport.polling import Accept
from tgbot.transport.update_filter import UPDATE_KINDS

log = logging.getLogger(__name__)

_SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
_STORE_SECONDS = 20
_CHECK_SECONDS = 10
# Telegram looks the address up and opens a socket to it before it agrees.
_PASSING_REFUSAL = re.compile(r"resolve host|can't connect|can't create|timed out", re.IGNORECASE)


class Webhook:
    def __init__(self, bot: Bot, accept: Accept, clock: Clock, url: str, secret: str) -> None:
        self._bot = bot
        self._accept = accept
        self._clock = clock
        self._url = url
        self._secret = secret
        self._was_accepted = False
        self.heard_at = clock.now()

    async def run(self) -> None:
        while True:
            failures = 0
            while not await self._register():
                failures += 1
                await self._clock.sleep(retry_delay(failures))
            self._was_accepted = True
            await self._until_lost()
            log.warning("The webhook was removed or changed from outside, and will be set again")

    async def catch_up(self) -> bool:
        """Whether Telegram holds nothing more for us."""
        return self._is_drained(await self._ask())

    async def _until_lost(self) -> None:
        """Silence tells nothing of a webhook, so its health is asked after."""
        while True:
            await self._clock.sleep(_CHECK_SECONDS)
            if (info := await self._ask()) and not self._is_drained(info):
                has_other_secret = "401" in (info.last_error_message or "")
                if info.url != self._url or has_other_secret:
                    return

    async def _ask(self) -> WebhookInfo | None:
        try:
            info = await self._bot.get_webhook_info()
        except CALL_FAILURES:
            return None
        if self._is_drained(info):
            self.heard_at = self._clock.now()
        return info

    def _is_drained(self, info: WebhookInfo | None) -> bool:
        return info is not None and info.url == self._url and not info.pending_update_count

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
            if not (self._was_accepted or _PASSING_REFUSAL.search(error.message)):
                raise SetupError(f"Telegram не принял WEBHOOK_URL: {error.message}") from None
            log.warning("Telegram refused WEBHOOK_URL, and will be asked again: %s", error.message)
            return False
        except CALL_FAILURES as error:
            log.warning("Telegram is not answering: %s", error)
            return False
