"""The practice table behind its page: four people, their chats, the real bot and a clock."""

import asyncio
from datetime import timedelta
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from domain.game.state import Ledger
from eventstore import games
from eventstore.writes import commit
from tgbot.app import Sotka
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.sandbox.clock import RunningClock
from tgbot.sandbox.emulator.model import Button, Chat, ChatKind, Message, Press, User
from tgbot.sandbox.emulator.telegram import Telegram
from tgbot.sandbox.practice.scenes import GM, SCENES, USERNAMES, GoTo, Line, Scene, Tap

PRIVATE = "private"
GENERAL = "Главная"
PATIENCE_SECONDS = 30


class Seat(BaseModel):
    """Who is looking, and at which chat."""

    chat: str
    person: str
    topic: str = ""  # Its name. A forum that has none such is shown at its first.


def topics_of(chat: Chat | None) -> dict[str, int | None]:
    """A forum's topics by their names, General last."""
    if not chat or not chat.topics:
        return {}
    return {**{topic.name: id for id, topic in chat.topics.items()}, GENERAL: None}


def topic_named(chat: Chat | None, name: str) -> int | None:
    topics = topics_of(chat)
    return topics.get(name, next(iter(topics.values()), None))


def _kind_of(scene: Scene) -> ChatKind:
    return "forum" if scene.topics else "supergroup"


class Room:
    def __init__(
        self, telegram: Telegram, clock: RunningClock, sotka: Sotka, is_kept: bool
    ) -> None:
        self.telegram = telegram
        self.clock = clock
        self.people = {name: telegram.user(name, handle) for name, handle in USERNAMES.items()}
        # The people keep their ids. No other may repeat one that the bot has from an earlier run.
        telegram.skip_ids(int(clock.now().timestamp() * 1000))
        self.is_kept = is_kept
        self.seat = Seat(chat="prison", person=GM)  # The last that was taken.
        self.groups: dict[str, Chat] = {}
        self.version = 0
        self._sotka = sotka
        self._changed = asyncio.Event()
        self._staging = asyncio.Lock()
        telegram.on_call = self.touch

    def touch(self) -> None:
        self.version += 1
        self._changed.set()
        self._changed = asyncio.Event()

    async def changed_since(self, version: int) -> None:
        if version == self.version:
            await self._changed.wait()

    def chat(self, key: str, person: User) -> Chat | None:
        return self.telegram.private(person) if key == PRIVATE else self.groups.get(key)

    async def time_zone(self, chat: Chat | None, topic: int | None = None) -> ZoneInfo:
        """That of the chat's game, so that the page's times agree with those on the cards."""
        game = None
        if chat and (run := self._sotka.current_run):
            picked = (await games.chat(run.services.db, chat.id)).game_in(topic or 0)
            theirs = (record.id for record, _ in await run.services.seats_of(chat.id))
            with UnitOfWork(run.services) as reading:
                game = await reading.load(picked or next(theirs, None))
        return ZoneInfo((game.head.game.ledger if game else Ledger()).time_zone)

    def reopen(self, key: str, id: int) -> Chat:
        """A scene's group from an earlier run, which the bot already knows."""
        members = {person.id: person for person in self.people.values()}
        chat = Chat(id, SCENES[key].title, _kind_of(SCENES[key]), self.people[GM], members)
        chat.bot_status = "administrator"
        self.groups[key] = self.telegram.chats[id] = chat
        return chat

    async def stage(self, key: str, *, afresh: bool = False) -> None:
        """Makes a scene's group, unless it is there, and has its people type its lines."""
        async with self._staging:
            if key in self.groups and not afresh:
                return
            scene, gm = SCENES[key], self.people[GM]
            if key in self.groups:
                await self._erase(self.groups[key])
            chat = self.groups[key] = self.telegram.group(scene.title, _kind_of(scene), owner=gm)
            chat.members = {person.id: person for person in self.people.values()}
            self.telegram.add_bot(chat, gm)
            # Only an admin can pin the party's card.
            self.telegram.promote_bot(chat, gm)
            for name in scene.topics:
                self.telegram.open_topic(chat, name)
            await self.settle()
            await self._act_out(scene, chat)

    async def _act_out(self, scene: Scene, chat: Chat) -> None:
        topic = None
        for step in scene.script:
            match step:
                case GoTo(name):
                    topic = topic_named(chat, name)
                case Line(speaker, text):
                    self.telegram.say(chat, self.people[speaker], text, topic)
                case Tap(speaker, label):
                    card = chat.messages[-1]
                    (button,) = (b for row in card.buttons for b in row if b.label == label)
                    self.telegram.press(card, self.people[speaker], button)
            await self.settle()

    async def _erase(self, chat: Chat) -> None:
        """Its games go too, or the private chats would go on offering them."""
        self.telegram.kick_bot(chat, chat.owner)
        await self.settle()
        assert self._sotka.current_run is not None
        services = self._sotka.current_run.services
        with UnitOfWork(services) as work:
            for record in await games.of_chat(services.db, chat.id):
                games.erase(work.write, record.id)
            await commit(services.db, [work.write])
            work.changed_anything = True
            await work.update_caches()

    async def press(self, message: Message, person: User, data: str) -> Press:
        press = self.telegram.press(message, person, Button("", data))
        await self.settle()
        return press

    async def skip(self, minutes: int) -> None:
        """From alarm to alarm, since the bot takes one that it finds overdue for an outage."""
        async with self._staging:
            await self.settle()
            assert self._sotka.current_run is not None
            db, swept = self._sotka.current_run.services.db, self.clock.now()
            left = timedelta(minutes=minutes)
            await self._sotka.sweep()
            await self.settle()
            while left:
                now = self.clock.now()
                swept = await games.first_alarm(db, swept, now + left) or now + left
                left -= (step := max(swept - now, timedelta()))
                self.clock.advance(step.total_seconds())
                await self._sotka.sweep()
                await self.settle()

    async def settle(self) -> None:
        """Waits until the bot has answered everything."""
        self.touch()
        async with asyncio.timeout(PATIENCE_SECONDS):
            while self.telegram.unconfirmed or not self._sotka.idle:
                await asyncio.sleep(0.005)
