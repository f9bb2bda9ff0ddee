"""The paced tables, for ten minutes each. Their clock is simulated, so any machine agrees."""

from tests.simulation.rig import Rig
from tests.transport.paced import SCENARIOS

SECONDS = 600


async def busy_tables(rig, new_database):
    """Each figure is held against its bound."""
    for scenario in SCENARIOS:
        async with Rig(new_database(), rig.folder, pacing=True) as table:
            for what, value, bound, unit in await scenario(table, SECONDS):
                yield f"{scenario.__name__}: {what}", value, bound, unit
