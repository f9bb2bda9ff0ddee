import pytest

from tests.operations.host import Group
from tgbot.sandbox.clock import RunningClock
from tgbot.sandbox.emulator.telegram import Telegram


@pytest.fixture
async def telegram():
    """On a running clock, since a process of its own keeps real time."""
    telegram = Telegram(RunningClock())
    await telegram.start()
    yield telegram
    await telegram.stop()


@pytest.fixture
def group(telegram):
    return Group(telegram)


@pytest.fixture
def host(host, telegram):
    host.environment |= {"BOT_TOKEN": telegram.token, "TELEGRAM_API_URL": telegram.url}
    return host
