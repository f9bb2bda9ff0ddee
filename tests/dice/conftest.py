import pytest

from tests.support.scenes import prison_scene


@pytest.fixture
async def yard(table):
    return await prison_scene(table)
