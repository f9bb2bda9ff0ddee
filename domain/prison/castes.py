"""Castes, and inmates who openly work for the administration."""

from collections.abc import Iterable

from domain.game.events import CharacterEvent
from domain.game.refusals import Refusal
from domain.game.state import World
from domain.game.turn import GmCommand, Turn
from domain.prison.state import Caste, Prison, sheet_changed


class CasteEvent(CharacterEvent, abstract=True):
    before: Caste
    after: Caste

    def apply(self, world: World[Prison]) -> World[Prison]:
        return sheet_changed(world, self.character, caste=self.after)

    def changes(self) -> Iterable[str]:
        return (f"caste:{self.character}",)


class CasteChanged(CasteEvent):
    reason: str = ""


class CollaborationMarked(CharacterEvent):
    collaborator: bool

    def apply(self, world: World[Prison]) -> World[Prison]:
        return sheet_changed(world, self.character, collaborator=self.collaborator)

    def changes(self) -> Iterable[str]:
        return (f"caste:{self.character}",)


class CasteIsForNpcs(Refusal): ...


class NotAnInmate(Refusal):
    character: int


def set_caste(turn: Turn[Prison], character: int, caste: Caste, reason: str = "") -> None:
    if caste is Caste.ADMINISTRATION and not turn.character(character).npc:
        raise CasteIsForNpcs
    before = turn.state.sheet(character).caste
    if caste is not before:
        turn.emit(CasteChanged(character, before, caste, reason))
    if caste.is_staff:
        mark_collaborator(turn, character, False)


def mark_collaborator(turn: Turn[Prison], character: int, collaborator: bool) -> None:
    sheet = turn.state.sheet(character)
    if collaborator and sheet.caste.is_staff:
        raise NotAnInmate(character)
    if collaborator != sheet.collaborator:
        turn.emit(CollaborationMarked(character, collaborator))


class ChangeCaste(GmCommand):
    character: int
    caste: Caste | None = None
    collaborator: bool | None = None
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        turn.living(self.character)
        if self.caste is not None:
            set_caste(turn, self.character, self.caste, self.reason)
        if self.collaborator is not None:
            mark_collaborator(turn, self.character, self.collaborator)
