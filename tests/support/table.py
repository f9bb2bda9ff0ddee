"""The real bot behind the emulator, driven the way people drive it."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from itertools import count

from eventstore import games
from eventstore.log import GameLog
from eventstore.rebuild import differences
from tests.support.databases import copy_schema, quick_database
from tests.support.story import START, DiceCup
from tgbot.app import Sotka
from tgbot.game.cards import LABEL_WIDTH
from tgbot.sandbox.clock import ManualClock
from tgbot.sandbox.emulator.telegram import Telegram
from tgbot.settings import Settings
from tgbot.systems import PRESENTERS

PATIENCE_SECONDS = 60
_TURNS_OF_AN_ANSWER = 100  # Of the loop. Whatever takes more is waiting for something else.


@dataclass
class Answer:
    """All that the bot sent or edited in return, in any chat, and the pop-up if there was one."""

    messages: list
    popup: str = ""

    @property
    def text(self):
        return "\n\n".join(message.text for message in self.messages)

    @property
    def card(self):
        return self.messages[0]

    @property
    def labels(self):
        return [label for message in self.messages for label in labels(message)]

    def __contains__(self, text):
        return text in self.text

    def __bool__(self):
        return bool(self.messages)


def labels(message):
    return [button.label for row in message.buttons for button in row]


class Player:
    """A person in one chat, and one topic of it."""

    def __init__(self, table, user, chat, topic=None):
        self.table, self.user, self.chat, self.topic = table, user, chat, topic

    @property
    def private(self):
        return Player(self.table, self.user, self.table.telegram.private(self.user))

    def at(self, chat=None, topic=None):
        return Player(self.table, self.user, chat or self.chat, topic)

    def post(self, text, **how):
        """Send a message without waiting for the bot."""
        return self.table.telegram.say(self.chat, self.user, text, self.topic, **how)

    async def say(self, text, dice=(), **how):
        async with self.table.answering(dice) as answer:
            self.post(text, **how)
        return answer

    async def tap(self, label, on=None, dice=()):
        """Press the newest button with this label, or else with it as a part of its label."""
        message, button = self.find(label, on)
        return await self.press(message, button, dice)

    async def press(self, message, button, dice=()):
        async with self.table.answering(dice) as answer:
            press = self.table.telegram.press(message, self.user, button)
        assert press.answered, f"the tap on «{button.label}» was left spinning"
        answer.popup = press.text
        return answer

    def find(self, label, on=None):
        among = on.messages if isinstance(on, Answer) else [on] if on else self.chat.messages
        for message in reversed(among):
            buttons = [button for row in message.buttons for button in row]
            exact = [button for button in buttons if button.label == label]
            if found := exact or [button for button in buttons if label in button.label]:
                return message, found[0]
        raise AssertionError(f"no button «{label}» in {among[-4:]}")

    async def answer(self, text, dice=()):
        """Reply to the newest prompt that is addressed to this person."""
        prompts = [m for m in self.chat.messages if m.force_reply and self.user.id in m.mentions]
        return await self.say(text, dice, reply_to=prompts[-1])


class Table:
    """A group with the bot, a GM who owns it, and three players. No game is started."""

    def __init__(
        self, database_url, data_dir, kind="supergroup", presenters=PRESENTERS, **settings
    ):
        self.clock = ManualClock(START)
        self.telegram = Telegram(self.clock)
        self.cup = DiceCup()
        self.presenters = presenters
        self.wiring = {"database": quick_database}
        self.settings = {
            "database_url": database_url,
            "data_dir": data_dir,
            "pacing": False,
            **settings,
        }
        owner = self.telegram.user("Мастер", username="master")
        self.chat = self.telegram.group("Стол", kind, owner=owner)
        self.gm = Player(self, owner, self.chat)
        self.anya, self.borya, self.vera = (
            self.player(name, username)
            for name, username in (("Аня", "anya"), ("Боря", "borya"), ("Вера", None))
        )
        self.bot = self._running = None

    def player(self, name, username=None):
        return Player(self, self.telegram.user(name, username=username), self.chat)

    async def __aenter__(self):
        copy_schema(self.settings["database_url"])
        await self.telegram.start()
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()
        await self.telegram.stop()

    async def start(self):
        settings = Settings(
            bot_token=self.telegram.token, telegram_api_url=self.telegram.url, **self.settings
        )
        self.bot = Sotka(
            settings, clock=self.clock, dice=self.cup, presenters=self.presenters, **self.wiring
        )
        self._running = asyncio.create_task(self.bot.run())
        await self.settle()

    async def stop(self):
        if not self._running.done():
            self.bot.stop()
            await self._running

    async def crash(self):
        """End the bot at once, wherever it is."""
        self._running.cancel()
        await asyncio.wait([self._running])

    async def restart(self):
        await self.stop()
        await self.start()

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE_SECONDS):
            for turn in count():
                if condition():
                    return
                if self._running.done():
                    raise AssertionError("the bot has stopped") from self._running.exception()
                await asyncio.sleep(0 if turn < _TURNS_OF_AN_ANSWER else 0.001)

    async def settle(self):
        """Until the bot has taken every update, and can do no more without the clock moving."""
        await self.until(lambda: not self.telegram.unconfirmed and self.bot.idle)

    @asynccontextmanager
    async def answering(self, dice=()):
        """Collects what the bot does about whatever happens inside."""
        answer, seen = Answer([]), len(self.telegram.changes)
        self.cup.faces = list(dice)
        yield answer
        await self.settle()
        answer.messages += dict.fromkeys(self.telegram.changes[seen:])
        assert not self.cup.faces, f"dice left over: {self.cup.faces} after {answer}"
        assert "Не получилось обработать" not in answer, "the handler failed"
        for message in answer.messages:
            for row in message.buttons:
                width = LABEL_WIDTH.get(len(row), 3)
                assert all(len(button.label) <= width for button in row), f"cut off: {row}"

    async def wait(self, minutes=0, seconds=0):
        """Let time pass with the bot up, a minute at a time, and give what it said."""
        left = minutes * 60 + seconds
        async with self.answering() as answer:
            while left > 0:
                self.clock.advance(step := min(left, 60))
                left -= step
                await self.bot.sweep()
                await self.settle()
        return answer

    async def skip(self, **duration):
        """Like `wait`, in one step."""
        async with self.answering() as answer:
            self.clock.advance(timedelta(**duration).total_seconds())
            await self.bot.sweep()
        return answer

    @asynccontextmanager
    async def logs(self):
        """Every game's log, oldest first, on a connection of the test's own."""
        systems = {presenter.system.key: presenter.system for presenter in self.presenters}
        async with quick_database(self.settings["database_url"]) as db:
            yield [
                GameLog(db, each.id, systems[each.system]) for each in await games.every_game(db)
            ]

    async def actions(self):
        async with self.logs() as logs:
            return [entry.action for log in logs async for entry in log.entries()]

    async def events(self, name):
        actions = await self.actions()
        return [e for action in actions for e in action.events if type(e).__name__ == name]

    async def assert_projections_match_the_log(self):
        async with self.logs() as logs:
            for log in logs:
                assert await differences(log) == []

    def transcript(self, chat=None):
        """The chat as it reads now, for a person to look over."""
        return "\n\n".join(
            f"[{m.sender.name}] {m.text}"
            + "".join("\n  " + " ".join(f"[{b.label}]" for b in row) for row in m.buttons)
            for m in (chat or self.chat).messages
        )
