"""An operator's machine: `sotka` as real processes, pointed at the emulator."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, select

from eventstore.database import Database
from eventstore.schema import events
from tests.support.databases import quick_database
from tests.support.warm import AS_MODULE, Forked
from tgbot.app import Sotka
from tgbot.settings import EXPECTED, Settings

CHECKOUT = Path(__file__).parents[2]
DIE = r"🎲 \d"
SOTKA = (sys.executable, "-m", "tgbot")
# Only so that a failing test ends: a passing one waits for events, never for time.
PATIENCE_SECONDS = 180


async def until(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (result := condition()):
            await asyncio.sleep(0.005)
    return result


async def stored(url, event_type):
    async with Database(url) as db:
        return (await db.row(select(func.count()).where(events.c.type == event_type)))[0]


def settings_for(telegram, folder, **others):
    own = {"bot_token": telegram.token, "telegram_api_url": telegram.url, "data_dir": folder}
    return Settings(**own | {"pacing": False} | others)


@asynccontextmanager
async def playing(telegram, folder, database=quick_database, **others):
    """The bot inside this process, for what needs no process of its own."""
    bot = Sotka(settings_for(telegram, folder, **others), clock=telegram.clock, database=database)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(bot.run())
        await until(lambda: bot.idle)
        yield bot
        bot.stop()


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

    def __init__(self, telegram, folder):
        self.folder = folder
        self.processes = []
        inherited = {name: value for name, value in os.environ.items() if name not in EXPECTED}
        self.environment = inherited | {
            "BOT_TOKEN": telegram.token,
            "TELEGRAM_API_URL": telegram.url,
            "SOTKA_DATA_DIR": str(folder / "data"),
            "SOTKA_PACING": "off",
            "PYTHONPATH": str(CHECKOUT),
        }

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


class Group:
    """A forum in which Лом is about to play."""

    def __init__(self, telegram):
        self.telegram = telegram
        self.gm, self.player = telegram.user("Мастер"), telegram.user("Игрок")
        self.chat = telegram.group("Барак", "forum", owner=self.gm)

    def posts(self, pattern=""):
        return [m for m in self.chat.messages if m.from_bot and re.search(pattern, m.text)]

    @property
    def rolls(self):
        return self.posts(DIE)

    @property
    def rolls_shown(self):
        """By their numbers, since a card may come twice."""
        return {n for post in self.rolls for n in re.findall(r"№(\d+)", post.text)}

    async def command(self, user, text, answer, topic=None):
        before = len(self.posts(answer))
        self.telegram.say(self.chat, user, text, topic)
        return (await until(lambda: self.posts(answer)[before:]))[0]

    async def begin(self):
        await self.command(self.gm, "/newgame тюрячка Этап", "Этап")
        await self.command(self.player, "/char Лом, работяга, сил 20", "Лом")

    def roll(self, times=1):
        for _ in range(times):
            self.telegram.say(self.chat, self.player, "/roll сила")

    async def shows_rolls(self, count):
        await until(lambda: len(self.rolls_shown) >= count and not self.telegram.unconfirmed)
