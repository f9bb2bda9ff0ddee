"""Wounds, healing and the doctor."""

from domain.game.deadlines import stop_deadline
from domain.game.events import CharacterEvent
from domain.game.refusals import Refusal
from domain.game.turn import GmCommand, Turn
from domain.prison.body import Peril, TrackEvent, endanger, in_peril, require_steps
from domain.prison.fights import retire_if_down
from domain.prison.state import WORST, Prison


class HealthEvent(TrackEvent):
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


class Wound(GmCommand):
    characters: tuple[int, ...]
    steps: int = 1
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        require_steps(self.steps)
        for character in self.characters:
            hurt(turn, turn.living(character).id, self.steps, self.reason)
        retire_if_down(turn, *self.characters)


class Heal(GmCommand):
    characters: tuple[int, ...]
    steps: int = 1
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        require_steps(self.steps)
        for character in self.characters:
            heal(turn, turn.living(character).id, self.steps, self.reason)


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
