"""Gaining and losing authority, at the GM's word or by a die."""

from collections.abc import Iterable
from enum import StrEnum

from domain.game.events import SheetEvent
from domain.game.roll import Roll
from domain.game.state import World
from domain.game.turn import GmCommand, Turn
from domain.prison.rolling import STANDARD, Purpose, cast, passed
from domain.prison.state import Prison, sheet_changed


class AuthorityChanged(SheetEvent):
    before: int
    after: int
    reason: str = ""

    def apply(self, world: World[Prison]) -> World[Prison]:
        return sheet_changed(world, self.character, authority=self.after)

    def changes(self) -> Iterable[str]:
        return (f"authority:{self.character}",)


class Dispute(StrEnum):
    RAISE_OR_NOT = "raise_or_not"
    LOWER_OR_NOT = "lower_or_not"
    RAISE_OR_LOWER = "raise_or_lower"


_WON_AND_LOST = {
    Dispute.RAISE_OR_NOT: (1, 0),
    Dispute.LOWER_OR_NOT: (0, -1),
    Dispute.RAISE_OR_LOWER: (1, -1),
}


def set_authority(turn: Turn[Prison], character: int, value: int, reason: str = "") -> None:
    before = turn.state.sheet(character).authority
    if value != before:
        turn.emit(AuthorityChanged(character, before, value, reason))


class ChangeAuthority(GmCommand):
    characters: tuple[int, ...]
    value: int
    relative: bool = True
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        for character in self.characters:
            before = turn.state.sheet(turn.living(character).id).authority
            after = before + self.value if self.relative else self.value
            set_authority(turn, character, after, self.reason)


class DisputeAuthority(GmCommand):
    character: int
    question: Dispute
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        turn.living(self.character)
        bare = Roll(
            self.character,
            purpose=Purpose.DISPUTE,
            threshold=STANDARD,
            target=self.question,
            reason=self.reason,
        )
        won, lost = _WON_AND_LOST[self.question]
        change = won if passed(cast(turn, bare)) else lost
        ChangeAuthority((self.character,), change).decide(turn)
