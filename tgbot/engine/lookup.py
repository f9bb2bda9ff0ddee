"""What a parse function is given to look at. `tgbot.game.call.Lookup` says what each part is."""

from typing import Any

from domain.game.dice import Dice
from domain.game.events import Viewer
from domain.game.state import Character, Macro
from domain.game.visibility import macros_known_to
from eventstore.games import GameRecord
from eventstore.log import GameLog
from tgbot.engine.access import open_games
from tgbot.engine.origin import CLOCK, Origin
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.call import AnyCall, Call
from tgbot.transport import inquiries


class BotLookup:
    def __init__(self, origin: Origin, work: UnitOfWork) -> None:
        services = work.services
        self._origin, self._work, self._bot = origin, work, services.bot
        self.db, self.catalogue = services.db, services.catalogue
        self.odds = services.odds
        self.username = services.filter.username

    def call(self, audience: Viewer | None = None, *, line: str = "") -> AnyCall:
        """With the game as the answer's audience may see it. It enrols the sender of `line`."""
        origin, work = self._origin, self._work
        now, stage, member = work.services.clock.now(), None, 0
        macros: tuple[Macro, ...] = ()
        off_stage: tuple[Character, ...] = ()
        if work.game:
            member = 0 if origin.sender is CLOCK else work.enrol(origin.sender, line)
            game = work.loaded
            viewer = game.viewer(member)
            audience = audience or origin.audience(viewer)
            stage = game.stage(game.head.game, audience, now)
            if game.head.game.world.macros:
                macros = tuple(macros_known_to(game.head.game.world, viewer).values())
            if viewer.gm:
                characters = game.head.game.world.characters.values()
                off_stage = tuple(each for each in characters if each.off_stage)
        return Call(
            self,
            origin.sender,
            *origin.place,
            now=now,
            game=stage,
            member=member,
            message=origin.message,
            pressed=origin.pressed,
            prompted=origin.prompted,
            reply=origin.reply,
            upload=origin.upload,
            mentioned=origin.mentioned,
            macros=macros,
            off_stage=off_stage,
        )

    @property
    def record(self) -> GameRecord:
        return self._work.loaded.record

    @property
    def log(self) -> GameLog[Any]:
        return self._work.loaded.log

    async def games_of(self, user_id: int) -> list[GameRecord]:
        return await open_games(self._work, user_id)

    def free_dice(self) -> Dice:
        return self._work.services.dice({})

    def is_recording(self) -> bool:
        return self._origin.place in self._work.services.filter.recorded_scenes

    def is_on_its_way(self, key: str) -> bool:
        record, is_on_its_way = self.record, self._work.services.is_on_its_way
        chats = (record.chat_id or 0, self._origin.sender.user_id)
        return any(is_on_its_way(chat, f"{record.id}:{key}") for chat in chats)

    async def chat_status(self, user_id: int) -> str | None:
        return await inquiries.chat_status(self._bot, self._origin.place.chat, user_id)

    async def hears_everything(self) -> bool:
        return await inquiries.hears_everything(self._bot, self._origin.place.chat)
