"""Drawing an imported game's cards for nobody: what would fail later has to fail now."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from domain.game.events import GM, PUBLIC, Action
from domain.game.state import Game
from domain.game.visibility import view_action
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.party import party_text, sheet_text
from tgbot.game.stage import AnyStage, stage_for
from tgbot.game.telling import sentences


def rehearse_action(
    presenter: AnyPresenter, action: Action, before: Game[Any], game: Game[Any]
) -> None:
    if not all(map(presenter.system.is_sound, action.events)):
        raise ValueError("an event that the system could not have made")
    for viewer in (GM, PUBLIC):
        stage = stage_for(presenter, game, viewer, {}, action.at)
        stage.local(action.at)
        if seen := view_action(game, action, viewer):
            sentences(seen, stage)
        if game.world is not before.world:
            _draw_sheets(stage, action.characters.intersection(stage.world.characters))


def rehearse_table(presenter: AnyPresenter, game: Game[Any], now: datetime) -> None:
    for viewer in (GM, PUBLIC):
        stage = stage_for(presenter, game, viewer, {}, now)
        stage.local(now)
        party_text(stage)
        list(presenter.open_cards(stage))
        _draw_sheets(stage, stage.world.characters)


def _draw_sheets(stage: AnyStage, characters: Iterable[int]) -> None:
    for character in characters:
        sheet_text(stage, character)
        if not stage.veiled(character):
            list(stage.presenter.tracks(stage, character))
