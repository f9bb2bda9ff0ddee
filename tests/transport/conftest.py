import pytest

from tests.simulation.rig import Rig
from tests.transport.scenes import seat_lom


@pytest.fixture
async def rig(sqlite_url, tmp_path, no_errors_logged):
    """A plain group where Лом is in play, and whose bot can be held or struck at any step."""
    async with Rig(sqlite_url, tmp_path, kind="group") as rig:
        await seat_lom(rig)
        yield rig


@pytest.fixture
async def busy(sqlite_url, tmp_path, no_errors_logged):
    """The same, with pacing on and Telegram's flood limits enforced."""
    async with Rig(sqlite_url, tmp_path, kind="group", pacing=True) as rig:
        await seat_lom(rig)
        await rig.pass_time(60, hops=2)
        yield rig
        assert not [error for error in rig.telegram.errors if error[1] == 429]
