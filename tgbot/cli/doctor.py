"""Finds out why the bot will not work, and says what to mend."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from aiogram.exceptions import ClientDecodeError, TelegramNotFound, TelegramUnauthorizedError
from aiogram.types import User, WebhookInfo
from aiohttp import ClientError, ClientSession, ClientTimeout
from aiohttp_socks import ProxyConnectionError, ProxyError, ProxyTimeoutError
from yarl import URL

from eventstore import games
from eventstore.database import Database
from eventstore.errors import BadDatabaseUrl, NewerDatabase, SharedSessions, StorageError
from eventstore.migrate import revision_of
from tgbot.cli.common import is_free
from tgbot.cli.failures import explain
from tgbot.settings import NO_TOKEN, TELEGRAM_API, Settings
from tgbot.transport.client import CALL_FAILURES, TOKEN_REFUSED, connect

_PATIENCE_SECONDS = 15
_ROOM_BYTES = 100 * 2**20
_WEBHOOK_PORTS = (443, 80, 88, 8443)


class Verdict(Enum):
    FINE = "✓"
    CAUTION = "!"
    FAULT = "✗"


class Finding(NamedTuple):
    verdict: Verdict
    text: str


async def examine(settings: Settings) -> AsyncIterator[Finding]:
    yield await _database(settings)
    if finding := _disk(settings.data_dir):
        yield finding
    if address := settings.listens_on:
        yield await _port(*address)
    if not settings.pacing:
        yield Finding(Verdict.CAUTION, "SOTKA_PACING=off годится только для замеров: уберите его.")
    if not settings.bot_token:
        yield Finding(Verdict.FAULT, NO_TOKEN)
        return
    try:
        async with connect(settings).context() as bot, asyncio.timeout(_PATIENCE_SECONDS):
            me, webhook = await bot.get_me(), await bot.get_webhook_info()
    except CALL_FAILURES as error:
        yield Finding(Verdict.FAULT, _why_no_answer(settings, error))
        return
    route = "через прокси" if settings.telegram_proxy else "напрямую"
    yield Finding(Verdict.FINE, f"Telegram отвечает {route}, токен верный: @{me.username}.")
    yield _groups(me)
    if settings.webhook_url:
        yield _webhook(settings.webhook_url, settings.telegram_api_url, webhook)
    else:
        yield _polling(webhook)


async def _database(settings: Settings) -> Finding:
    try:
        async with Database(settings.database) as db:
            await db.require_own_sessions()
            async with db.writing() as connection:
                revision = await connection.run_sync(revision_of)
            await db.try_writing()
            count = len(await games.every_game(db)) if revision else 0
    except (BadDatabaseUrl, NewerDatabase, SharedSessions, StorageError) as error:
        return Finding(Verdict.FAULT, explain(error) or str(error))
    file = db.engine.url.database
    name = f"SQLite ({file})" if file else "Postgres"
    return Finding(Verdict.FINE, f"База {name} доступна. Игр: {count}.")


def _disk(folder: Path) -> Finding | None:
    """Exports and imports pass through the data folder, whatever the database."""
    free = shutil.disk_usage(next(each for each in (folder, *folder.parents) if each.exists())).free
    if free >= _ROOM_BYTES:
        return None
    text = f"На диске с папкой {folder} свободно всего {free // 2**20} МБ: освободите место."
    return Finding(Verdict.CAUTION, text)


async def _port(host: str, port: int) -> Finding:
    if is_free(host, port):
        return Finding(Verdict.FINE, f"Порт {port} свободен: бот сейчас не запущен.")
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = URL.build(scheme="http", host=host, port=port, path="/healthz")
    try:
        async with ClientSession(timeout=ClientTimeout(5)) as http, http.get(url) as answer:
            status, text = answer.status, " ".join((await answer.text(errors="replace")).split())
    except (ClientError, TimeoutError):
        status, text = 0, ""
    if (status, text) == (200, "ok"):
        return Finding(Verdict.FINE, f"Бот запущен и здоров: {url}")
    if status == 503:
        return Finding(Verdict.FAULT, f"Бот запущен, но нездоров ({text[:200]}): смотрите его лог.")
    return Finding(Verdict.FAULT, f"Адрес {host}:{port} занят или недоступен: смените SOTKA_HTTP.")


def _why_no_answer(settings: Settings, error: Exception) -> str:
    if isinstance(error, TelegramUnauthorizedError | TelegramNotFound):
        return TOKEN_REFUSED
    if isinstance(error, ProxyConnectionError | ProxyTimeoutError):
        return "Прокси не отвечает: проверьте адрес и порт в TELEGRAM_PROXY."
    if isinstance(error, ProxyError):
        return f"Прокси отказал ({error}): проверьте его вид, имя и пароль в TELEGRAM_PROXY."
    server = URL(settings.telegram_api_url).host
    if isinstance(error, ClientDecodeError):
        return f"На {server} отвечает не Bot API: проверьте TELEGRAM_API_URL и TELEGRAM_PROXY."
    advice = "проверьте TELEGRAM_PROXY" if settings.telegram_proxy else "задайте TELEGRAM_PROXY"
    return f"Нет связи с {server}: проверьте сеть и TELEGRAM_API_URL или {advice}."


def _groups(me: User) -> Finding:
    if not me.can_join_groups:
        return Finding(Verdict.FAULT, "Бота нельзя добавить в группу: @BotFather → /setjoingroups.")
    if me.can_read_all_group_messages:
        return Finding(Verdict.FINE, "Режим приватности выключен: бот слышит все сообщения групп.")
    return Finding(
        Verdict.CAUTION,
        "Включён режим приватности: бот слышит не все команды. Сделайте его админом группы или "
        "выключите режим (@BotFather → /setprivacy → Disable) и добавьте бота в группу заново.",
    )


def _polling(info: WebhookInfo) -> Finding:
    if not info.url:
        return Finding(Verdict.FINE, f"Вебхука нет, бот сам опрашивает Telegram. {_queue(info)}")
    return Finding(
        Verdict.CAUTION,
        f"У бота есть вебхук на {URL(info.url).host}, и запуск его снимет. "
        "Если он нужен, задайте WEBHOOK_URL.",
    )


def _webhook(wanted: str, api_url: str, info: WebhookInfo) -> Finding:
    url = URL(wanted)
    # A Bot API server of one's own accepts any address.
    if api_url == TELEGRAM_API and (url.scheme != "https" or url.port not in _WEBHOOK_PORTS):
        return Finding(Verdict.FAULT, "В WEBHOOK_URL нужен https и порт 443, 80, 88 или 8443.")
    if info.url != wanted:
        return Finding(Verdict.CAUTION, "Вебхук ещё не установлен: бот сделает это при запуске.")
    if info.last_error_message and info.pending_update_count:
        return Finding(
            Verdict.FAULT,
            f"Telegram не может достучаться до вебхука ({info.last_error_message}). "
            f"{_queue(info)} Проверьте, что бот запущен, а WEBHOOK_URL ведёт на SOTKA_HTTP.",
        )
    return Finding(Verdict.FINE, f"Вебхук установлен. {_queue(info)}")


def _queue(info: WebhookInfo) -> str:
    return f"Обновлений в очереди: {info.pending_update_count}."
