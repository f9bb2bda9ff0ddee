import pytest

from tests.own.station import Station, station_scene


@pytest.fixture
def station():
    return Station().with_cast()


@pytest.fixture
async def base(table):
    return await station_scene(table)
