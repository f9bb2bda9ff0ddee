"""Writing a character's sheet."""

from collections.abc import Iterable
from dataclasses import field, replace

from domain.game.characters import Role, editable, open_sheet
from domain.game.events import SheetEvent
from domain.game.refusals import OutOfRange
from domain.game.state import Character, World
from domain.game.turn import Turn
from domain.game.writing import (
    NamingCommand,
    SheetCommand,
    SheetDraft,
    gms_keys,
    require_players_own,
)
from domain.prison.authority import set_authority
from domain.prison.castes import mark_collaborator, set_caste
from domain.prison.state import LAST_STRIKE, Caste, Prison, Sheet, Stat, sheet_changed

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


class Entries(SheetDraft):
    """What is written on a sheet. Unless it is `whole`, whatever is left out stays as it is."""

    stats: dict[Stat, int] = field(default_factory=dict)
    caste: Caste | None = None
    collaborator: bool | None = None
    authority: int | None = None

    def write(self, turn: Turn[Prison], character: int) -> None:
        start = len(turn.events)
        self._completed(turn, character)._write(turn, character)
        if written := turn.events[start:]:
            editable(turn, character)
            require_players_own(turn, character, written)

    def _completed(self, turn: Turn[Prison], character: int) -> "Entries":
        reserved = gms_keys(turn, character)
        free = [stat for stat in Stat if f"{stat}:{character}" not in reserved]
        caste_is_free = f"caste:{character}" not in reserved
        stats, caste = self.stats, self.caste
        if self.spares_gms:
            stats = {stat: value for stat, value in stats.items() if stat in free}
            caste = caste if caste_is_free else None
        if self.whole:
            stats = dict.fromkeys(free, 0) | stats
            # A caste that was earned in play is not lost for want of a line.
            is_fresh = caste_is_free and not turn.character(character).has_rolled
            caste = caste or (Sheet().caste if is_fresh else None)
        return replace(self, stats=stats, caste=caste)

    def _write(self, turn: Turn[Prison], character: int) -> None:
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


class WriteSheet(NamingCommand):
    """Make or change the character of this name; several names make NPCs that are alike."""

    entries: Entries = Entries()
    role: Role = Role.PLAYER

    def decide(self, turn: Turn[Prison]) -> None:
        for name in self.names:
            self.entries.write(turn, open_sheet(turn, name, self.role, locks=False).id)


class EditSheet(SheetCommand):
    character: int
    entries: Entries

    def subject(self, world: World[Prison], member: int | None) -> Character | None:
        return world.characters.get(self.character)

    def decide(self, turn: Turn[Prison]) -> None:
        self.entries.write(turn, turn.controlled(self.character).id)
