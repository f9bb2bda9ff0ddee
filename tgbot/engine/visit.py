"""One input's stay at a game: it loads, decides and renders, and gathers one write."""

from contextlib import AsyncExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from domain.game.decider import decide
from domain.game.dice import Dice
from domain.game.events import PUBLIC, Viewer
from domain.game.refusals import Refusal
from domain.game.turn import Actor, Command
from eventstore import games, people
from eventstore.database import Database
from eventstore.log import GameLog, Head
from eventstore.people import Person, Post
from eventstore.writes import Write
from tgbot.engine.news import News
from tgbot.engine.outgoing import Options, Outgoing, new_question
from tgbot.engine.services import Services
from tgbot.engine.tables import Table
from tgbot.game.call import AnyCall, Call, Reply, Sender, Upload
from tgbot.game.cards import Ask, Card, Notice, Performance, Prompt, Result
from tgbot.game.catalogue import AnyPresenter, Catalogue
from tgbot.game.interpreter import interpret, worded
from tgbot.game.stage import AnyStage, stage_for
from tgbot.parsing.errors import Invalid
from tgbot.transport.client import CALL_FAILURES
from tgbot.transport.letters import Menu

_DOWNLOAD_SECONDS = 120
# Only a supergroup's messages have links, and its id is below this.
_SUPERGROUPS_BELOW = -(10**12)


class Visit(AsyncExitStack):
    """Holds the game's lock until it is closed. It is also the `Desk` that commands see."""

    def __init__(self, services: Services) -> None:
        super().__init__()
        self.services = services
        self.generation = services.tables.generation
        self.write = Write()
        self.out = Outgoing()
        self.table: Table | None = None
        self.call: AnyCall | None = None  # The last one interpreted.
        self.posts_shown: dict[str, str] = {}
        self.chat_changed = False
        self.caches_stale = False
        self.recordings_changed = False
        self._owns_chat = False

    async def enter(self, game_id: str | None) -> None:
        if game_id:
            await self.enter_async_context(self.services.tables.lock(game_id))
            self.table = await self.services.tables.load(game_id)

    @property
    def seated(self) -> Table:
        assert self.table is not None
        return self.table

    def enrol(self, sender: Sender) -> int:
        """The person's member id, new if this game has not met them."""
        table = self.seated
        known = table.person(sender.user_id)
        member = known.member if known else max(table.people, default=0) + 1
        person = Person(member, sender.user_id, sender.name, sender.username)
        if person != known:
            people.enrol(self.write, table.record.id, person)
            self.table = replace(table, people={**table.people, member: person})
        return member

    def call_by(
        self,
        sender: Sender,
        message: int,
        *,
        pressed: bool = False,
        reply: Reply = Reply(),  # noqa: B008 - frozen
        upload: Upload | None = None,
    ) -> AnyCall:
        chat, now = self.out.chat, self.services.clock.now()
        member, stage = 0, None
        if self.table:
            member, table = self.enrol(sender), self.seated
            game = table.head.game
            viewer = Viewer(member, member in game.ledger.gms) if chat > 0 else PUBLIC
            stage = stage_for(table.presenter, game, viewer, table.people, now)
        return Call(
            self,
            sender,
            chat,
            self.out.scene,
            now,
            stage,
            member,
            message=message,
            pressed=pressed,
            reply=reply,
            upload=upload,
        )

    async def run(self, call: AnyCall, line: str) -> bool:
        """Carry out a command line. False if it was refused, and so changed nothing."""
        table, steps = self.table, len(self.write.steps)
        result = await self.interpret(call, line)
        call = self.call or call
        if isinstance(result, Command):
            result = Performance(result, ())
        if isinstance(result, Performance):
            refusal = await self.perform(result.command, call)
            if refusal is None:
                for card in result.then:
                    self.show(card, call)
                return True
            result = worded(refusal, call)
        if isinstance(result, Notice):
            self.table = table
            del self.write.steps[steps:]
        self.show(result, call)
        return not isinstance(result, Notice)

    async def perform(self, command: Command, call: AnyCall | None) -> Refusal | None:
        """Decide, append and announce. With no call, it is the clock that acts."""
        table = self.seated
        person = call and table.person(call.sender.user_id)
        by = Actor(person.member if person else None, self.out.scene, self._owns_chat)
        back_to = command.looks_back_to
        past = None if back_to is None else await table.log.past(back_to)
        before, dice = table.head.game, self.services.dice(table.seeds)
        now = self.services.clock.now()
        decision = decide(table.presenter.system, before, command, by, dice, now, past)
        if isinstance(decision, Refusal):
            return decision
        action = decision.action
        if call and call.chat < _SUPERGROUPS_BELOW and not action.secret:
            action = replace(action, message=call.message)
        head = table.log.append(self.write, table.head, action, decision.game)
        if dice.seeds != table.seeds:
            games.keep_seeds(self.write, table.record.id, dice.seeds)
        self.table = replace(table, head=head, seeds=dice.seeds)
        earlier, pressed = past.actions if past else (), bool(call and call.pressed)
        news = News(self.table, before, action, earlier, self.posts_shown, pressed)
        news.announce(self.out)
        if pressed:
            self.out.pop(news.popup())
        if due := table.presenter.system.follow_up(decision.game.world):
            await self.perform(due, call and replace(call, pressed=False))
        return None

    def show(self, result: Card | Ask | Prompt | Notice, call: AnyCall) -> None:
        record = self.table.record if self.table else None
        match result:
            case Notice() if call.pressed:
                self.out.pop(result.text, alert=True)
            case Notice():
                self.out.say(result.text, reply_to=call.message)
            case Ask():
                asked = new_question(call.chat, call.sender.user_id, record)
                options = Options(lines=[], replied_to=call.reply.member)
                self.out.ask(result, self.write, asked, options, call.now)
            case Prompt():
                asked = new_question(call.chat, call.sender.user_id, record)
                self.out.prompt(result, self.write, asked, call)
            case Card():
                if result.key and result.pin and record and not record.has_board:
                    games.change(self.write, record.id, has_board=True)
                    self.table = replace(self.seated, record=replace(record, has_board=True))
                if result.to_group and call.private and record and record.chat_id:
                    self.out.card(result, record, record.chat_id)
                self.out.card(result, record)

    # The desk

    @property
    def db(self) -> Database:
        return self.services.db

    @property
    def catalogue(self) -> Catalogue:
        return self.services.catalogue

    @property
    def log(self) -> GameLog[Any]:
        return self.seated.log

    @property
    def spool(self) -> Path:
        self.services.spool.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.services.spool

    @property
    def username(self) -> str:
        return self.services.sieve.username

    async def interpret(self, call: AnyCall, line: str) -> Result:
        name, _, args = line.partition(" ")
        self.call = replace(call, verb=name, args=args.strip())
        return await interpret(self.call)

    async def call_at(self, game_id: str) -> AnyCall:
        assert self.call is not None and self.table is None
        await self.enter(game_id)
        return self.call_by(self.call.sender, self.call.message, pressed=self.call.pressed)

    async def games_of(self, user_id: int) -> list[games.GameRecord]:
        theirs = await games.of_user(self.db, user_id)
        return [record for record in theirs if self.services.sieve.serves(record.chat_id)]

    def free_dice(self) -> Dice:
        return self.services.dice({})

    def forget_cached(self) -> None:
        self.caches_stale = self.recordings_changed = True

    def open_game(self, presenter: AnyPresenter, title: str) -> int:
        assert self.call is not None
        system, chat = presenter.system, self.out.chat
        record = games.new_record(system.key, title, chat, self.call.now)
        games.create(self.write, record)
        games.bind(self.write, chat, record.id)
        self.chat_changed, self.recordings_changed = True, self.table is not None
        log = GameLog(self.db, record.id, system)
        self.table = Table(record, presenter, log, Head(0, system.new_game()), {}, {})
        self.announce_menu(presenter)
        return self.enrol(self.call.sender)

    async def adopt_game(self, game_id: str) -> AnyStage | None:
        assert self.call is not None
        await self.enter(game_id)
        table, chat, sender = self.seated, self.out.chat, self.call.sender
        if table.record.chat_id is not None:
            return None
        record = replace(table.record, chat_id=chat, button_key=games.random_key())
        games.change(self.write, game_id, chat_id=chat, button_key=record.button_key)
        games.bind(self.write, chat, game_id)
        self.chat_changed = self.recordings_changed = True
        gm = Person(table.head.game.ledger.gms[0], sender.user_id, sender.name, sender.username)
        people.enrol(self.write, game_id, gm)
        self.table = replace(table, record=record, people={gm.member: gm})
        self.announce_menu(table.presenter)
        return self.call_by(sender, self.call.message).stage

    def announce_menu(self, presenter: AnyPresenter | None) -> None:
        commands = tuple((verb.name, verb.summary) for verb in self.catalogue.menu(presenter))
        self.out.letters.append(Menu(self.out.chat, commands))

    def keep_post(self, author: int, text: str, message: int = 0) -> str:
        post = Post(games.random_key(12), author, message if self.out.chat < 0 else 0, text)
        people.keep_post(self.write, self.seated.record.id, post)
        return post.id

    def set_recording(self, on: bool) -> None:
        games.set_recording(self.write, self.seated.record.id, self.out.scene, on)
        self.recordings_changed = True

    def is_recording(self) -> bool:
        return (self.out.chat, self.out.scene) in self.services.sieve.recorded_scenes

    def claim_ownership(self) -> None:
        self._owns_chat = True

    async def chat_status(self, user_id: int) -> str | None:
        try:
            return (await self.services.bot.get_chat_member(self.out.chat, user_id)).status
        except CALL_FAILURES:
            return None

    async def hears_everything(self) -> bool:
        bot = self.services.bot
        try:
            if (await bot.get_me()).can_read_all_group_messages:
                return True
        except CALL_FAILURES:
            return False
        return await self.chat_status(bot.id) == "administrator"

    async def download(self, upload: Upload, to: Path) -> None:
        try:
            await self.services.bot.download(upload.file_id, to, timeout=_DOWNLOAD_SECONDS)
        except CALL_FAILURES:
            raise Invalid("Не удалось скачать файл из Telegram. Попробуйте ещё раз.") from None
