"""Западло and Нарушение режима: wriggling out, the зашквар and the карцер."""

from collections.abc import Iterable
from datetime import timedelta

from domain.game.deadlines import start_deadline, stop_deadline
from domain.game.events import CharacterEvent, SheetEvent
from domain.game.refusals import OutOfRange, Refusal
from domain.game.requests import request_rolls
from domain.game.roll import Roll
from domain.game.state import TIMER, World
from domain.game.timers import require_duration
from domain.game.turn import GmCommand, Turn
from domain.prison.castes import CasteEvent
from domain.prison.rolling import Purpose
from domain.prison.state import LAST_STRIKE, Caste, Offence, Prison, Stat, sheet_changed

WRIGGLE_DIFFICULTY = 70
CELL_TERM = f"{TIMER}:cell"
_WRIGGLE_STATS = {Offence.ZAPADLO: Stat.CRED, Offence.REGIME: Stat.CUNNING}


class StrikeEvent(SheetEvent, abstract=True):
    offence: Offence
    before: int
    after: int
    reason: str = ""

    def apply(self, world: World[Prison]) -> World[Prison]:
        return sheet_changed(world, self.character, **{self.offence.value: self.after})

    def changes(self) -> Iterable[str]:
        return (f"{self.offence}:{self.character}",)


class OffenceCounted(StrikeEvent): ...


class OffenceForgiven(StrikeEvent): ...


class ZashkvarApplied(CasteEvent): ...


class CellEvent(CharacterEvent, abstract=True):
    reason: str = ""

    def changes(self) -> Iterable[str]:
        return (f"cell:{self.character}",)


class SentToCell(CellEvent):
    def apply(self, world: World[Prison]) -> World[Prison]:
        return sheet_changed(world, self.character, in_cell=True)


class ReleasedFromCell(CellEvent):
    def apply(self, world: World[Prison]) -> World[Prison]:
        return sheet_changed(world, self.character, in_cell=False)


class CellTermServed(CharacterEvent):
    """The door stays shut until the GM opens it."""


class PunishmentLeftToGm(CharacterEvent):
    """One of the staff has reached the last strike, and the book is silent on that."""

    offence: Offence


class ReasonNeeded(Refusal): ...


class NotInCell(Refusal):
    character: int


def count_offence(
    turn: Turn[Prison], character: int, offence: Offence, strikes: int, reason: str
) -> None:
    sheet = turn.state.sheet(character)
    before = sheet.strikes(offence)
    after = min(before + strikes, LAST_STRIKE)
    turn.emit(OffenceCounted(character, offence, before, after, reason))
    if after < LAST_STRIKE:
        return
    if sheet.caste.is_staff:
        turn.emit(PunishmentLeftToGm(character, offence))
    elif offence is Offence.REGIME:
        SendToCell(character).decide(turn)
    elif before < LAST_STRIKE or sheet.caste is not Caste.OUTCASTS:
        turn.emit(ZashkvarApplied(character, sheet.caste, Caste.OUTCASTS))


class Accuse(GmCommand):
    """An offence has become known, and its doer gets a roll to wriggle out."""

    characters: tuple[int, ...]
    offence: Offence
    reason: str = ""
    everyone: bool = False  # They were called as «все», not by name.

    def decide(self, turn: Turn[Prison]) -> None:
        terms = Roll(
            trait=_WRIGGLE_STATS[self.offence],
            purpose=Purpose.WRIGGLE,
            threshold=WRIGGLE_DIFFICULTY,
            target=self.offence,
            reason=self.reason,
        )
        helpless = {who for who in self.characters if turn.state.sheet(who).helpless}
        request_rolls(turn, self.characters, terms, everyone=self.everyone, unable=helpless)


class ChangeStrikes(GmCommand):
    characters: tuple[int, ...]
    offence: Offence
    value: int
    relative: bool = True
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        lowest = -LAST_STRIKE if self.relative else 0
        if not lowest <= self.value <= LAST_STRIKE:
            raise OutOfRange(lowest, LAST_STRIKE)
        for character in self.characters:
            before = turn.state.sheet(turn.living(character).id).strikes(self.offence)
            change = self.value if self.relative else self.value - before
            if change > 0:
                count_offence(turn, character, self.offence, change, self.reason)
            elif change < 0 < before:
                if not self.reason:
                    raise ReasonNeeded
                after = max(before + change, 0)
                turn.emit(OffenceForgiven(character, self.offence, before, after, self.reason))


class SendToCell(GmCommand):
    character: int
    reason: str = ""
    term: timedelta | None = None  # For one who is there already, it counts anew.

    def decide(self, turn: Turn[Prison]) -> None:
        if not turn.state.sheet(turn.living(self.character).id).in_cell:
            turn.emit(SentToCell(self.character, self.reason))
        if self.term is not None:
            require_duration(self.term)
            start_deadline(turn, CELL_TERM, self.character, self.term)


class ReleaseFromCell(GmCommand):
    character: int
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        if not turn.state.sheet(turn.living(self.character).id).in_cell:
            raise NotInCell(self.character)
        turn.emit(ReleasedFromCell(self.character, self.reason))
        stop_deadline(turn, CELL_TERM, self.character)
