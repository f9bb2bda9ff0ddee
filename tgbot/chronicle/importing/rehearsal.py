"""Drawing an imported game's cards for nobody: what would fail later has to fail now."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from domain.game.events import GM, PUBLIC, Action
from domain.game.state import Game
from domain.game.visibility import view_action
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.party import party_text, sheet_text
from tgbot.game.stage import AnyStage, Stages
from tgbot.game.telling import sentences


class Rehearsal:
    def __init__(self, presenter: AnyPresenter) -> None:
        self._system = presenter.system
        self._views = [Stages(presenter, viewer) for viewer in (GM, PUBLIC)]

    def action(self, action: Action, before: Game[Any], game: Game[Any]) -> None:
        if not all(map(self._system.is_sound, action.events)):
            raise ValueError("an event that the system could not have made")
        for stages in self._views:
            stage = stages.at(game, action.at)
            stage.local(action.at)
            if seen := view_action(game, action, stage.viewer):
                sentences(seen, stage)
            if game.world is not before.world:
                _draw_sheets(stage, action.characters & stage.world.characters.keys())

    def table(self, game: Game[Any], now: datetime) -> None:
        for stages in self._views:
            stage = stages.at(game, now)
            stage.local(now)
            party_text(stage)
            list(stage.presenter.open_cards(stage))
            _draw_sheets(stage, stage.world.characters)


def _draw_sheets(stage: AnyStage, characters: Iterable[int]) -> None:
    for character in characters:
        sheet_text(stage, character)
        if not stage.veiled(character):
            list(stage.presenter.tracks(stage, character))
