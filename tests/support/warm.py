"""Real `sotka` processes, forked from a server that has spent the seconds on their imports."""

import gc
import multiprocessing
import os
import sys

from tests.support.waiting import until

AS_MODULE = "import runpy; runpy.run_module('tgbot', run_name='__main__')"

_SERVER = multiprocessing.get_context("forkserver")
_COMMANDS = [f"tgbot.cli.{each}" for each in ("program", "logbook", "replay", "serving", "upkeep")]
_SQLITE = ["aiosqlite", "sqlalchemy.dialects.sqlite"]  # The bot imports them only to connect.
_SERVER.set_forkserver_preload(
    ["tests.support.quick_aiogram", *_COMMANDS, *_SQLITE, "tgbot.app", __name__]
)


class Forked:
    """Runs like `python -c SCRIPT ARGUMENTS`, and is watched like an asyncio subprocess."""

    def __init__(self, script, arguments, out, err, cwd, env):
        self._process = _SERVER.Process(target=_run, args=(script, arguments, out, err, cwd, env))
        self._process.start()

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self._process.pid, number)

    async def wait(self):
        await until(lambda: self.returncode is not None)
        return self.returncode


def _run(script, arguments, out, err, cwd, env):
    gc.freeze()  # Or one collection, walking all that the server imported, outlasts the command.
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for path, stream in ((out, sys.stdout), (err, sys.stderr)):
        with path.open("w") as file:
            os.dup2(file.fileno(), stream.fileno())
    sys.argv = ["sotka", *map(os.fspath, arguments)]
    exec(script, {"__name__": "__main__"})
