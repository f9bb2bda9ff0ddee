import pytest

from tests.operations.play import Group, running_telegram


@pytest.fixture
async def telegram():
    async with running_telegram() as telegram:
        yield telegram


@pytest.fixture
def group(telegram):
    return Group(telegram)


@pytest.fixture
def host(host, telegram):
    host.environment |= {"BOT_TOKEN": telegram.token, "TELEGRAM_API_URL": telegram.url}
    return host
