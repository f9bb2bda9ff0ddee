"""An action as each viewer may know it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from domain.game.events import Action, Viewer
from domain.game.fold import corrected_by
from domain.game.state import Game
from domain.game.visibility import view_action
from tgbot.engine.deciding import Step
from tgbot.engine.game_cache import LoadedGame
from tgbot.game.cards import Card
from tgbot.game.hindsight import Hindsight
from tgbot.game.reports import cards_of
from tgbot.game.stage import AnyStage, Report


@dataclass(frozen=True)
class Views:
    game: LoadedGame
    step: Step
    quotes: Mapping[str, str]
    pressed: bool

    @cached_property
    def hindsight(self) -> Hindsight:
        return Hindsight(self.step.action, self.step.after, self.step.past)

    def stage(self, viewer: Viewer, game: Game[Any]) -> AnyStage:
        posts, now = {**self.step.quotes, **self.quotes}, self.step.action.at
        return self.game.stage(game, viewer, now, posts)

    def report(self, viewer: Viewer) -> Report[Any] | None:
        step = self.step
        return self._report(viewer, step.action, step.before, step.after, self.pressed)

    def cards(self, viewer: Viewer) -> list[Card]:
        own = self.report(viewer)
        return cards_of(own) if own else []

    def earlier_cards(self, viewer: Viewer) -> list[Card]:
        """Edits, less those that the action's own cards make."""
        if not (edits := self.hindsight.cards(partial(self._report, viewer))):
            return []
        settled = {card.key for card in self.cards(viewer)}
        return [card for card in edits if card.key not in settled]

    def _report(
        self,
        viewer: Viewer,
        whole: Action,
        before: Game[Any],
        after: Game[Any],
        pressed: bool = False,
    ) -> Report[Any] | None:
        latest, past = self.step.after, self.step.past.actions
        action = view_action(latest, whole, viewer)
        if action is None:
            return None
        stage_before = stage_after = self.stage(viewer, after)
        # Most actions are rolls, which leave the table as it was.
        was, now = before.ledger, after.ledger
        is_same_time = was.clock is now.clock and was.time_zone == now.time_zone
        if before.world is not after.world or not is_same_time:
            stage_before = self.stage(viewer, before)
        numbers = set(corrected_by([action])) if past else set()
        seen = (view_action(latest, each, viewer) for each in past if each.number in numbers)
        return Report(action, stage_before, stage_after, tuple(filter(None, seen)), pressed)
