"""The Bot API client, and which of its failures pass by themselves."""

import json
import re
from contextlib import suppress
from http import HTTPStatus
from typing import Any, NamedTuple

from aiogram import Bot
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.exceptions import AiogramError
from aiogram.methods import TelegramMethod
from aiohttp import BytesPayload, ClientError
from aiohttp_socks import ProxyConnectionError, ProxyError, ProxyTimeoutError
from yarl import URL

from tgbot.settings import NO_TOKEN, Settings, SetupError
from tgbot.transport.methods import RawMethod
from tgbot.transport.rich import flattened

Json = dict[str, Any]

# A dead proxy and a gateway's HTML page raise things that are not Telegram API errors.
CALL_FAILURES = (
    AiogramError,
    ClientError,
    ProxyConnectionError,
    ProxyError,
    ProxyTimeoutError,
    EOFError,
    OSError,
    UnicodeDecodeError,
)
TOKEN_REFUSED = "Telegram не принял токен: проверьте BOT_TOKEN или возьмите новый у @BotFather."

_FORM = "application/x-www-form-urlencoded"
_UPDATE_ID = re.compile(r'(?<!\\)"update_id":\s*(\d+)')


class _Success(NamedTuple):
    result: Any


class _Session(AiohttpSession):
    def build_form_data(self, bot: Bot, method: TelegramMethod[Any]) -> Any:
        """The same form, without aiogram's walk through models that ours do not have."""
        if not isinstance(method, RawMethod) or method.has_upload:
            return super().build_form_data(bot, method)
        fields = {
            name: value if type(value) in (str, int) else json.dumps(value)
            for name, value in vars(method).items()
            if value not in (None, "")
        }
        # yarl quotes in C, and every Russian letter needs quoting.
        return BytesPayload(URL.build(query=fields).raw_query_string.encode(), content_type=_FORM)

    def check_response(
        self, bot: Bot, method: TelegramMethod[Any], status_code: int, content: str
    ) -> Any:
        """A success of ours needs no model. Anything else is aiogram's to read again, and name."""
        if isinstance(method, RawMethod) and status_code == HTTPStatus.OK:
            with suppress(Exception):
                match _load_answer(content):
                    case {"ok": True, "result": result}:
                        return _Success(result)
        return super().check_response(bot, method, status_code, content)

    async def close(self) -> None:
        """Without aiogram's pause for TLS to shut down: aiohttp now waits for that itself."""
        if self._session:
            await self._session.close()


def connect(settings: Settings) -> Bot:
    if settings.bot_token is None:
        raise SetupError(NO_TOKEN)
    session = _Session(
        api=TelegramAPIServer.from_base(settings.telegram_api_url),
        proxy=settings.telegram_proxy,
        json_loads=_load_answer,
        timeout=30,
    )
    return Bot(settings.bot_token.get_secret_value(), session)


def load_json(text: str) -> Any:
    return json.loads(text, object_hook=flattened if '"rich_message"' in text else None)


def _load_answer(text: str) -> Any:
    try:
        return load_json(text)
    except RecursionError:
        # After a failure the poller asks for one update at a time, and can then step over it.
        (update_id,) = _UPDATE_ID.findall(text)
        return {"ok": True, "result": [{"update_id": int(update_id)}]}


def retry_delay(failures: int) -> float:
    return float(min(2 ** min(failures - 1, 5), 30))
