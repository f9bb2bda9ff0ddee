"""The benchmark's busy tables, cut short: just past the minute in which the budget runs out."""

import pytest

from tests.simulation.rig import Rig
from tests.transport import paced


@pytest.mark.parametrize(
    "scenario",
    [paced.fast_stakes, paced.stakes_at_once, paced.topics, paced.bystander, paced.fast_brawl],
)
async def test_a_busy_table_keeps_its_bounds(scenario, sqlite_url, tmp_path, no_errors_logged):
    async with Rig(sqlite_url, tmp_path, pacing=True) as rig:
        figures = await scenario(rig, 65)
    assert [figure for figure in figures if figure.value > figure.bound] == []
