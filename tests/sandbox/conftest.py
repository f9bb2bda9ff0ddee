from datetime import UTC, datetime

import pytest
from aiogram import Bot
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer

from tgbot.sandbox.clock import ManualClock
from tgbot.sandbox.telegram import Telegram


@pytest.fixture
def clock():
    return ManualClock(datetime(2026, 3, 1, 18, tzinfo=UTC))


@pytest.fixture
async def telegram(clock):
    telegram = Telegram(clock)
    await telegram.start()
    yield telegram
    await telegram.stop()


@pytest.fixture
async def bot(telegram):
    """A plain aiogram client, so that every payload has to pass aiogram's own types."""
    session = AiohttpSession(api=TelegramAPIServer.from_base(telegram.url))
    async with Bot(telegram.token, session=session) as bot:
        yield bot


@pytest.fixture
def anya(telegram):
    return telegram.user("Аня", username="anya")


@pytest.fixture
def chat(telegram, anya):
    return telegram.group("Камера", owner=anya)
