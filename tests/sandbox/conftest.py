from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
import pytest_asyncio
from aiogram import Bot
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer

from tests.sandbox.phone import Phone
from tests.support.databases import copy_schema
from tests.support.story import DiceCup
from tgbot.sandbox.clock import ManualClock, RunningClock
from tgbot.sandbox.emulator.telegram import Telegram
from tgbot.sandbox.practice.table import practice_table
from tgbot.settings import Settings

EVENING = datetime(2026, 3, 1, 18, tzinfo=UTC)


@pytest.fixture
def clock():
    return ManualClock(EVENING)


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
    yield Bot(telegram.token, session=session)
    await (await session.create_session()).close()  # aiogram's own `close` pauses for TLS.


@pytest.fixture
def anya(telegram):
    return telegram.user("Аня", username="anya")


@pytest.fixture
def chat(telegram, anya):
    return telegram.group("Камера", owner=anya)


@pytest_asyncio.fixture(loop_scope="session")
async def practice(tmp_path, no_errors_logged):
    """In the browser's loop, and on the same evening whenever the tests are run."""
    (folder := tmp_path / "practice").mkdir()
    copy_schema(Settings(data_dir=folder).database)
    cup, clock = DiceCup(), RunningClock()
    clock.advance((EVENING - clock.now()).total_seconds())
    async with practice_table(0, tmp_path, cup, clock) as (url, room):
        yield SimpleNamespace(url=url, room=room, cup=cup)


@pytest.fixture
def phone(practice, page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield Phone(page, practice.url)
    assert not errors
