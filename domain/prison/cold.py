"""Морозко: exposure, shelter and warming."""

from dataclasses import replace
from datetime import timedelta

from domain.game.deadlines import running, stop_deadline
from domain.game.events import CharacterEvent
from domain.game.refusals import OutOfRange, Refusal
from domain.game.state import World
from domain.game.turn import GmCommand, Turn
from domain.game.value import without
from domain.prison.body import Peril, StepCommand, TrackEvent, endanger, in_peril
from domain.prison.fights import retire_if_down
from domain.prison.state import SEVERE, WORST, Prison

_PERIL_AT = {SEVERE: Peril.FREEZING, WORST: Peril.FROZEN}


class ColdEvent(TrackEvent, abstract=True):
    track = "cold"
    perils = (Peril.FREEZING, Peril.FROZEN)


class Chilled(ColdEvent): ...


class Warmed(ColdEvent):
    def apply(self, world: World[Prison]) -> World[Prison]:
        # An old «Успели» must not lift some later КАРАЧУН.
        passed = without(world.passed, f"{Peril.FREEZING}.{self.character}")
        return replace(super().apply(world), passed=passed)


class Sheltered(CharacterEvent):
    reason: str = ""


class NotFreezing(Refusal):
    character: int


class ShelterIsNotEnough(Refusal):
    character: int


def chill(
    turn: Turn[Prison], character: int, level: int, reason: str = "", since: timedelta | None = None
) -> None:
    """Bring a character down to this level. At the same level, only expose a sheltered one."""
    before = turn.state.sheet(character).cold
    peril = _PERIL_AT.get(level)
    if level == before and (peril is None or running(turn.world, peril, character)):
        return
    turn.emit(Chilled(character, before, level, reason))
    if level == WORST:
        stop_deadline(turn, Peril.FREEZING, character)
    if peril:
        endanger(turn, peril, character, since)


def warm(turn: Turn[Prison], character: int, steps: int, reason: str = "") -> None:
    """It stops both deadlines: warming from −3 to −2 counts as shelter."""
    if before := turn.state.sheet(character).cold:
        turn.emit(Warmed(character, before, min(before + steps, 0), reason))
        for peril in _PERIL_AT.values():
            stop_deadline(turn, peril, character)


class Chill(StepCommand):
    def move(self, turn: Turn[Prison], character: int) -> None:
        level = max(turn.state.sheet(character).cold - self.steps, WORST)
        chill(turn, character, level, self.reason)


class SetCold(GmCommand):
    characters: tuple[int, ...]
    level: int
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        if not WORST <= self.level <= 0:
            raise OutOfRange(WORST, 0)
        for character in self.characters:
            before = turn.state.sheet(turn.living(character).id).cold
            if self.level > before:
                warm(turn, character, self.level - before, self.reason)
            else:
                chill(turn, character, self.level, self.reason)
        retire_if_down(turn, *self.characters)


class Warm(StepCommand):
    def move(self, turn: Turn[Prison], character: int) -> None:
        warm(turn, character, self.steps, self.reason)


class Shelter(GmCommand):
    characters: tuple[int, ...]
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        freezing = in_peril(turn, Peril.FREEZING, self.characters)
        if not freezing:
            frozen = in_peril(turn, Peril.FROZEN, self.characters)
            raise ShelterIsNotEnough(frozen[0]) if frozen else NotFreezing(self.characters[0])
        for character in freezing:
            turn.emit(Sheltered(character, self.reason))
            stop_deadline(turn, Peril.FREEZING, character)
