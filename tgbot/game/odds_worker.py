"""Works out odds in a process of their own, so that no other chat waits for them.

A thread would not do, as it holds the interpreter's lock. The process ends with its answer, so
the bot neither keeps icepool in memory nor has a worker to look after.
"""

import asyncio
import pickle
import sys

from domain.dice.odds import Odds
from domain.dice.odds_cost import check_cost
from domain.dice.tree import Expression, Sheet

# It is given the bot's own import path, and yields the processor to the bot.
_PROGRAM = """
import os, pickle, sys
if hasattr(os, "nice"):
    os.nice(19)
sys.path[:] = pickle.load(sys.stdin.buffer)
from domain.dice.odds import odds
pickle.dump(odds(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
"""


class OddsWorker:
    """One for the bot: it runs one process at a time."""

    def __init__(self) -> None:
        self._busy = asyncio.Lock()

    async def odds(self, expression: Expression, sheet: Sheet) -> tuple[Odds, ...]:
        """A refusal comes at once, without waiting for a turn."""
        check_cost(expression, sheet)
        question = pickle.dumps(sys.path) + pickle.dumps((expression, dict(sheet)))
        async with self._busy:
            pipe = asyncio.subprocess.PIPE
            process = await asyncio.create_subprocess_exec(
                sys.executable, "-I", "-c", _PROGRAM, stdin=pipe, stdout=pipe
            )
            try:
                answer, _ = await process.communicate(question)
            finally:
                if process.returncode is None:
                    process.kill()
                    await process.wait()
        if process.returncode:
            raise RuntimeError(f"The odds process ended with code {process.returncode}")
        worked_out: tuple[Odds, ...] = pickle.loads(answer)
        return worked_out
