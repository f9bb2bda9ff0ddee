"""A bot that keeps real time, a group that plays with it, and looks into its database."""

import asyncio
import re
from contextlib import asynccontextmanager

from sqlalchemy import func, inspect, select

from eventstore.database import Database
from eventstore.schema import events
from tests.support.databases import copy_schema, quick_database
from tests.support.waiting import until
from tgbot.app import Sotka
from tgbot.sandbox.clock import RunningClock
from tgbot.sandbox.emulator.telegram import Telegram
from tgbot.settings import Settings

DIE = r"🎲 \d"


async def stored(url, event_type):
    async with Database(url) as db:
        return (await db.row(select(func.count()).where(events.c.type == event_type)))[0]


async def table_names(url):
    async with Database(url) as db, db.reading() as connection:
        return await connection.run_sync(lambda sync: inspect(sync).get_table_names())


@asynccontextmanager
async def running_telegram():
    """On a running clock, since a process of its own keeps real time."""
    telegram = Telegram(RunningClock())
    await telegram.start()
    try:
        yield telegram
    finally:
        await telegram.stop()


def settings_for(telegram, folder, **others):
    own = {"bot_token": telegram.token, "telegram_api_url": telegram.url, "data_dir": folder}
    return Settings(**own | {"pacing": False} | others)


@asynccontextmanager
async def playing(telegram, folder, database=quick_database, **others):
    """The bot inside this process, for what needs no process of its own."""
    copy_schema((settings := settings_for(telegram, folder, **others)).database)
    bot = Sotka(settings, clock=telegram.clock, database=database)
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(bot.run())
        await until(lambda: bot.idle)
        yield bot
        bot.stop()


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
        return set(re.findall(r"№(\d+)", "\n".join(post.text for post in self.rolls)))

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
        # Looked at seldom, since a look at a long chat takes the time of several rolls.
        await until(lambda: len(self.rolls_shown) >= count and not self.telegram.unconfirmed, 0.05)
