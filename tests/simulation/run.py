"""Play one seed and judge it."""

import logging
from contextlib import contextmanager
from dataclasses import dataclass

from tests.simulation.evening import Evening
from tests.simulation.invariants import breaches
from tests.simulation.rig import Rig


@dataclass
class Outcome:
    breaches: list[str]
    evening: Evening

    @property
    def trace(self):
        """Equal for two runs only if they went the same way, step for step."""
        rig = self.evening.rig
        return rig.steps, rig.journal.sights


async def simulate(seed, database_url, folder, moves=30):
    """Two seeds in three play under Telegram's flood limits."""
    with _errors_logged() as errors:
        async with Rig(database_url, folder, seed=seed, pacing=seed % 3 != 0) as rig:
            evening = Evening(rig, seed)
            await evening.play(moves)
            found = await breaches(evening)
    expected = tuple(f"Set aside update {id}:" for id in evening.invalid_updates)
    found += (f"error logged: {error}" for error in errors if not error.startswith(expected))
    return Outcome(found, evening)


def _last_frames(error):
    first, *rest = error.split("\n")
    return "\n".join([first, *rest[-10:]])


@contextmanager
def _errors_logged():
    errors, handler = [], logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(_last_frames(handler.format(record)))
    logging.getLogger().addHandler(handler)
    try:
        yield errors
    finally:
        logging.getLogger().removeHandler(handler)
