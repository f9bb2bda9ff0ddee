import signal

import pytest

from tests.operations.host import Group, Host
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
async def host(telegram, tmp_path):
    host = Host(telegram, tmp_path)
    yield host
    for process in host.processes:
        process.signal(signal.SIGKILL)
        print((await process.ended()).err)
