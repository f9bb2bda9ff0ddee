"""`call.desk`, for systems written against release 1.0. Nothing of ours uses it.

What they did through it is collected as the effects that a parse function now returns.
"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from domain.game.events import PUBLIC
from domain.game.turn import Command
from eventstore import games
from eventstore.writes import Write
from tgbot.engine.effects import game_for
from tgbot.engine.interpreter import interpret
from tgbot.engine.lookup import BotLookup
from tgbot.engine.origin import Origin
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game import effects
from tgbot.game.call import AnyCall, Upload
from tgbot.game.cards import Ask, Card, Notice, Performance, Prompt, Result
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.stage import AnyStage
from tgbot.parsing.errors import Invalid
from tgbot.transport import inquiries


class Desk(BotLookup):
    def __init__(self, origin: Origin, work: UnitOfWork) -> None:
        super().__init__(origin, work)
        self.write, self.posts_shown = Write(), dict[str, str]()
        self._effects: list[effects.Effect] = []
        self._fields: dict[str, Any] = {}

    def completed(self, result: Result) -> Performance | Ask | Prompt | Notice:
        """A command or a card as a `Performance`, with whatever was asked of the desk."""
        if isinstance(result, Command | Card):
            result = (
                Performance(None, (result,)) if isinstance(result, Card) else Performance(result)
            )
        assert isinstance(result, Performance | Ask | Prompt | Notice)
        if self.write.steps:
            self._effects.append(effects.Store(lambda write: write.steps.extend(self.write.steps)))
        if isinstance(result, Performance) and (self._effects or self._fields or self.posts_shown):
            quotes, asked = {**result.quotes, **self.posts_shown}, (*result.effects, *self._effects)
            return replace(result, quotes=quotes, effects=asked, **self._fields)
        return result

    @property
    def spool(self) -> Path:
        self._work.services.spool.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._work.services.spool

    async def interpret(self, call: AnyCall, line: str) -> Result:
        return (await interpret(call, line))[1]

    async def let_go(self) -> None:
        self._work.unlock()

    async def call_at(self, game_id: str) -> AnyCall:
        await self._work.load(game_id)
        return self.call()

    async def download(self, upload: Upload, to: Path) -> None:
        if not await inquiries.download(self._bot, upload.file_id, to):
            raise Invalid("Не удалось скачать файл из Telegram. Попробуйте ещё раз.")

    def open_game(self, presenter: AnyPresenter, title: str) -> int:
        self._fields["game"] = effects.OpenGame(presenter.system.key, title)
        return effects.FIRST_MEMBER

    async def adopt_game(self, game_id: str) -> AnyStage | None:
        plan = Performance(None, game=effects.AdoptGame(game_id))
        try:
            game = await game_for(plan, self._origin, self._work)
        except effects.AlreadyAdopted:
            return None
        assert game is not None
        self._fields["game"], now = plan.game, self._work.services.clock.now()
        return game.stage(game.head.game, PUBLIC, now)

    def keep_post(self, author: int, text: str, message: int = 0) -> str:
        self._effects.append(post := effects.KeepPost(games.random_key(12), author, text, message))
        return post.id

    def announce_menu(self, presenter: AnyPresenter | None) -> None:
        self._effects.append(effects.SetMenu(presenter))

    def set_recording(self, on: bool) -> None:
        self._effects.append(effects.SetRecording(on))

    def forget_cached(self) -> None:
        self._work.changed_anything = True

    def claim_ownership(self) -> None:
        self._fields["owns_chat"] = True
