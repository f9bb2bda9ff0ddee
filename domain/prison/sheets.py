"""Writing a character's sheet."""

from collections.abc import Iterable
from dataclasses import field

from domain.game.characters import Role, editable, open_sheet
from domain.game.events import SheetEvent
from domain.game.refusals import OutOfRange
from domain.game.state import World
from domain.game.turn import Command, Turn
from domain.game.value import Value
from domain.prison.authority import set_authority
from domain.prison.castes import mark_collaborator, set_caste
from domain.prison.state import LAST_STRIKE, Caste, Prison, Stat, sheet_changed

STAT_LIMIT = 100
USUAL_STAT_LIMIT = 50


class StatsChanged(SheetEvent):
    before: dict[Stat, int]
    after: dict[Stat, int]

    def apply(self, world: World[Prison]) -> World[Prison]:
        stats = world.system.sheet(self.character).stats | self.after
        return sheet_changed(world, self.character, stats=stats)

    def changes(self) -> Iterable[str]:
        return (f"{stat}:{self.character}" for stat in self.after)


class Entries(Value):
    """What is written on a sheet. Whatever is left out stays as it is."""

    stats: dict[Stat, int] = field(default_factory=dict)
    caste: Caste | None = None
    collaborator: bool | None = None
    authority: int | None = None

    def write(self, turn: Turn[Prison], character: int) -> None:
        sheet = turn.state.sheet(character)
        if any(abs(value) > STAT_LIMIT for value in self.stats.values()):
            raise OutOfRange(-STAT_LIMIT, STAT_LIMIT)
        if after := {stat: new for stat, new in self.stats.items() if new != sheet.stat(stat)}:
            turn.emit(StatsChanged(character, {stat: sheet.stat(stat) for stat in after}, after))
        if self.caste not in (None, sheet.caste) and sheet.zapadlo == LAST_STRIKE:
            turn.require_gm()  # A new sheet is no way out of a зашквар.
        if self.caste is not None:
            set_caste(turn, character, self.caste)
        if self.collaborator is not None and self.collaborator != sheet.collaborator:
            turn.require_gm()
            mark_collaborator(turn, character, self.collaborator)
        if self.authority is not None and self.authority != sheet.authority:
            turn.require_gm()
            set_authority(turn, character, self.authority)


class WriteSheet(Command):
    """Make or change the character of this name; several names make NPCs that are alike."""

    is_play = False

    names: tuple[str, ...]
    entries: Entries = Entries()
    role: Role = Role.PLAYER

    def decide(self, turn: Turn[Prison]) -> None:
        for name in self.names:
            self.entries.write(turn, open_sheet(turn, name, self.role).id)


class EditSheet(Command):
    is_play = False

    character: int
    entries: Entries

    def decide(self, turn: Turn[Prison]) -> None:
        self.entries.write(turn, editable(turn, self.character).id)
