"""An operator's machine, on which `sotka` runs as real processes."""

import asyncio
import os
import signal
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tests.support.waiting import PATIENCE_SECONDS, until
from tests.support.warm import AS_MODULE, Forked
from tgbot.settings import EXPECTED

CHECKOUT = Path(__file__).parents[2]


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Process:
    def __init__(self, process, out, err):
        self._process, self._out, self._err = process, out, err

    @property
    def out(self):
        return self._out.read_text()

    @property
    def log(self):
        return self._err.read_text()

    async def says(self, words):
        await until(lambda: words in self.out + self.log or self._process.returncode is not None)
        assert words in self.out + self.log

    def signal(self, number):
        with suppress(ProcessLookupError):
            self._process.send_signal(number)

    async def ended(self):
        async with asyncio.timeout(PATIENCE_SECONDS):
            return Outcome(await self._process.wait(), self.out, self.log)


class Host:
    """Keyword arguments of `start` and `run` are environment variables."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        inherited = {name: value for name, value in os.environ.items() if name not in EXPECTED}
        self.environment = inherited | {
            "SOTKA_DATA_DIR": str(folder / "data"),
            "SOTKA_PACING": "off",
            "PYTHONPATH": str(CHECKOUT),
        }

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for process in self.processes:
            process.signal(signal.SIGKILL)
            print((await process.ended()).err)

    async def start(self, *arguments, program=None, script=AS_MODULE, **variables):
        """`sotka`, or a `script` around it, with its imports done. A `program` starts cold."""
        out, err = (self.folder / f"{len(self.processes)}.{name}" for name in ("out", "err"))
        place = {"cwd": self.folder, "env": self.environment | variables}
        with out.open("w") as stdout, err.open("w") as stderr:
            if program:
                process = await asyncio.create_subprocess_exec(
                    *program, *arguments, stdout=stdout, stderr=stderr, **place
                )
            else:
                # The first takes seconds, in which a bot in this process would lose its lease.
                process = await asyncio.to_thread(Forked, script, arguments, out, err, **place)
        self.processes.append(Process(process, out, err))
        return self.processes[-1]

    async def run(self, *arguments, **options):
        return await (await self.start(*arguments, **options)).ended()
