"""The totals at which the three stakes win."""

from collections.abc import Iterable
from dataclasses import replace

from domain.game.events import Event
from domain.game.refusals import OutOfRange, Refusal
from domain.game.state import World
from domain.game.turn import GmCommand, Turn
from domain.stakes.state import Campaign, Thresholds

LOWEST, HIGHEST = 1, 100


class ThresholdsChanged(Event):
    """Open conflicts and requests are spared: their rolls hold their own thresholds."""

    before: Thresholds
    after: Thresholds

    def apply(self, world: World[Campaign]) -> World[Campaign]:
        return replace(world, system=replace(world.system, thresholds=self.after))

    def changes(self) -> Iterable[str]:
        return ("thresholds",)


class ThresholdsMustRise(Refusal): ...


class ChangeThresholds(GmCommand):
    is_play = False

    thresholds: Thresholds

    def decide(self, turn: Turn[Campaign]) -> None:
        small, big, all_in = self.thresholds
        if not all(LOWEST <= each <= HIGHEST for each in self.thresholds):
            raise OutOfRange(LOWEST, HIGHEST)
        if not small < big < all_in:
            raise ThresholdsMustRise
        if self.thresholds != turn.state.thresholds:
            turn.emit(ThresholdsChanged(turn.state.thresholds, self.thresholds))
