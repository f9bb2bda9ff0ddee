"""What health and cold have in common: a track from 0 to −3, and its deadlines."""

from collections.abc import Iterable
from datetime import timedelta
from enum import StrEnum
from typing import ClassVar

from domain.game.deadlines import deadline_key, running, start_deadline
from domain.game.events import SheetEvent
from domain.game.refusals import OutOfRange
from domain.game.state import World
from domain.game.turn import GmCommand, Turn
from domain.prison.fights import retire_if_down
from domain.prison.house_rules import Rule, house_rule
from domain.prison.state import WORST, Prison, able_key, sheet_changed


class Peril(StrEnum):
    """The kinds of deadline."""

    BLEEDING = "bleeding"  # At health −3; ends in death.
    FREEZING = "freezing"  # At cold −2; ends in cold −3.
    FROZEN = "frozen"  # At cold −3; ends in death.


_LENGTHS = {
    Peril.BLEEDING: Rule.BLEEDING_MINUTES,
    Peril.FREEZING: Rule.FREEZING_MINUTES,
    Peril.FROZEN: Rule.FROZEN_MINUTES,
}


class TrackEvent(SheetEvent, abstract=True):
    track: ClassVar[str]  # A field of `Sheet`.
    perils: ClassVar[tuple[Peril, ...]]

    before: int
    after: int
    reason: str = ""

    def apply(self, world: World[Prison]) -> World[Prison]:
        return sheet_changed(world, self.character, **{self.track: self.after})

    def changes(self) -> Iterable[str]:
        yield f"{self.track}:{self.character}"
        if (self.before == WORST) != (self.after == WORST):
            yield able_key(self.character)

    def needs(self) -> Iterable[str]:
        # Whether a deadline had to be started or stopped depended on whether one ran.
        return (deadline_key(f"{peril}.{self.character}") for peril in self.perils)


def peril_length(world: World[Prison], peril: Peril) -> timedelta:
    return timedelta(minutes=house_rule(world, _LENGTHS[peril]))


def endanger(
    turn: Turn[Prison], peril: Peril, character: int, since: timedelta | None = None
) -> None:
    """Start the deadline, unless it is running already."""
    if not running(turn.world, peril, character):
        start_deadline(turn, peril.value, character, peril_length(turn.world, peril), since)


def in_peril(turn: Turn[Prison], peril: Peril, characters: Iterable[int]) -> list[int]:
    return [each for each in characters if running(turn.world, peril, turn.living(each).id)]


class StepCommand(GmCommand):
    """Moves each of the characters along a track."""

    characters: tuple[int, ...]
    steps: int = 1
    reason: str = ""

    def move(self, turn: Turn[Prison], character: int) -> None:
        raise NotImplementedError

    def decide(self, turn: Turn[Prison]) -> None:
        if not 1 <= self.steps <= -WORST:
            raise OutOfRange(1, -WORST)
        for character in self.characters:
            self.move(turn, turn.living(character).id)
        retire_if_down(turn, *self.characters)
