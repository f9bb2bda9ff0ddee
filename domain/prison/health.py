"""Wounds, healing and the doctor."""

from domain.game.deadlines import stop_deadline
from domain.game.events import CharacterEvent
from domain.game.refusals import Refusal
from domain.game.turn import GmCommand, Turn
from domain.prison.body import Peril, StepCommand, TrackEvent, endanger, in_peril
from domain.prison.state import WORST, Prison


class HealthEvent(TrackEvent, abstract=True):
    track = "health"
    perils = (Peril.BLEEDING,)


class HealthLost(HealthEvent): ...


class HealthRestored(HealthEvent): ...


class Stabilised(CharacterEvent):
    reason: str = ""


class NotDying(Refusal):
    character: int


def hurt(turn: Turn[Prison], character: int, damage: int, reason: str = "") -> None:
    before = turn.state.sheet(character).health
    after = max(before - damage, WORST)
    turn.emit(HealthLost(character, before, after, reason))
    if after == WORST:
        endanger(turn, Peril.BLEEDING, character)


def heal(turn: Turn[Prison], character: int, steps: int, reason: str = "") -> None:
    if before := turn.state.sheet(character).health:
        turn.emit(HealthRestored(character, before, min(before + steps, 0), reason))
        stop_deadline(turn, Peril.BLEEDING, character)


class Wound(StepCommand):
    def move(self, turn: Turn[Prison], character: int) -> None:
        hurt(turn, character, self.steps, self.reason)


class Heal(StepCommand):
    def move(self, turn: Turn[Prison], character: int) -> None:
        heal(turn, character, self.steps, self.reason)


class CallDoctor(GmCommand):
    characters: tuple[int, ...]
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        dying = in_peril(turn, Peril.BLEEDING, self.characters)
        if not dying:
            raise NotDying(self.characters[0])
        for character in dying:
            turn.emit(Stabilised(character, self.reason))
            stop_deadline(turn, Peril.BLEEDING, character)
