"""A visit as its sender's commands see it. `tgbot.game.call.Desk` says what each part is for."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from domain.game.dice import Dice
from domain.game.events import PUBLIC, Viewer
from eventstore import games, people
from eventstore.games import GameRecord
from eventstore.log import GameLog, Head
from eventstore.people import Person, Post
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.seating import games_of
from tgbot.engine.visit import Visit
from tgbot.game.call import AnyCall, Call, Sender, Upload
from tgbot.game.cards import Result
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.interpreter import interpret
from tgbot.game.stage import AnyStage, stage_for
from tgbot.parsing.errors import Invalid
from tgbot.transport import inquiries


class VisitDesk:
    def __init__(self, visit: Visit, sender: Sender, message: int, **circumstances: Any) -> None:
        """`circumstances` are further fields of the `Call`."""
        services, out = visit.services, visit.out
        self.visit = visit
        self.db, self.catalogue = services.db, services.catalogue
        self.username = services.sieve.username
        self.write, self.posts_shown = visit.write, visit.posts_shown
        self.owns_chat = False
        now, (stage, member) = services.clock.now(), self._seat(sender)
        # The last one interpreted: a refusal is worded for it.
        self.call: AnyCall = Call(
            self, sender, out.chat, out.scene, now, stage, member, message=message, **circumstances
        )

    def _seat(self, sender: Sender) -> tuple[AnyStage | None, int]:
        visit = self.visit
        if visit.table is None:
            return None, 0
        member, table = visit.enrol(sender), visit.seated
        game, now = table.head.game, visit.services.clock.now()
        viewer = Viewer(member, member in game.ledger.gms) if visit.out.chat > 0 else PUBLIC
        return stage_for(table.presenter, game, viewer, table.people, now), member

    def _reseat(self) -> AnyCall:
        stage, member = self._seat(self.call.sender)
        self.call = replace(self.call, game=stage, member=member)
        return self.call

    @property
    def log(self) -> GameLog[Any]:
        return self.visit.seated.log

    @property
    def spool(self) -> Path:
        self.visit.services.spool.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.visit.services.spool

    async def interpret(self, call: AnyCall, line: str) -> Result:
        name, _, args = line.partition(" ")
        self.call = replace(call, verb=name, args=args.strip())
        return await interpret(self.call)

    async def let_go(self) -> None:
        await self.visit.let_go()

    async def call_at(self, game_id: str) -> AnyCall:
        assert self.visit.table is None
        await self.visit.enter(game_id)
        return self._reseat()

    async def games_of(self, user_id: int) -> list[GameRecord]:
        return await games_of(self.visit, user_id)

    def free_dice(self) -> Dice:
        return self.visit.services.dice({})

    def forget_cached(self) -> None:
        self.visit.forget_cached()

    def open_game(self, presenter: AnyPresenter, title: str) -> int:
        visit, system = self.visit, presenter.system
        record = games.new_record(system.key, title, visit.out.chat, self.call.now)
        games.create(self.write, record)
        visit.recordings_changed = visit.table is not None
        log = GameLog(self.db, record.id, system)
        self._make_current(LoadedGame(record, presenter, log, Head(0, system.new_game()), {}, {}))
        return self._reseat().member

    async def adopt_game(self, game_id: str) -> AnyStage | None:
        visit, sender = self.visit, self.call.sender
        await visit.enter(game_id)
        table = visit.seated
        if table.record.chat_id is not None:
            return None
        record = replace(table.record, chat_id=visit.out.chat, button_key=games.random_key())
        games.change(self.write, game_id, chat_id=record.chat_id, button_key=record.button_key)
        gm = Person(table.head.game.ledger.gms[0], sender.user_id, sender.name, sender.username)
        people.enrol(self.write, game_id, gm)
        visit.recordings_changed = True
        self._make_current(replace(table, record=record, people={gm.member: gm}))
        return self._reseat().stage

    def _make_current(self, table: LoadedGame) -> None:
        games.bind(self.write, self.visit.out.chat, table.record.id)
        self.visit.table, self.visit.chat_changed = table, True
        self.announce_menu(table.presenter)

    def announce_menu(self, presenter: AnyPresenter | None) -> None:
        self.visit.announce_menu(presenter)

    def keep_post(self, author: int, text: str, message: int = 0) -> str:
        post = Post(games.random_key(12), author, 0 if self.call.private else message, text)
        people.keep_post(self.write, self.log.game_id, post)
        return post.id

    def set_recording(self, on: bool) -> None:
        games.set_recording(self.write, self.log.game_id, self.call.scene, on)
        self.visit.recordings_changed = True

    def is_recording(self) -> bool:
        return self.visit.is_recorded

    def claim_ownership(self) -> None:
        self.owns_chat = True

    async def chat_status(self, user_id: int) -> str | None:
        return await inquiries.chat_status(self.visit.services.bot, self.call.chat, user_id)

    async def hears_everything(self) -> bool:
        return await inquiries.hears_everything(self.visit.services.bot, self.call.chat)

    async def download(self, upload: Upload, to: Path) -> None:
        if not await inquiries.download(self.visit.services.bot, upload.file_id, to):
            raise Invalid("Не удалось скачать файл из Telegram. Попробуйте ещё раз.")
