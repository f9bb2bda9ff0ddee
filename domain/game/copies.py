"""NPCs made after the likeness of another character."""

from typing import Any

from domain.game.characters import NameTaken, Role, open_sheet
from domain.game.refusals import NoSuchCharacter
from domain.game.turn import Command, GmCommand, Turn


class CopySheet(GmCommand):
    """A copy is unhurt and carries nothing but weapons. Hidden numbers stay hidden in it."""

    is_play = False

    names: tuple[str, ...]
    model: int
    role: Role = Role.NPC
    changes: Command | None = None  # Writes what is to differ from the model.

    def decide(self, turn: Turn[Any]) -> None:
        # Not `turn.character`: a model who is off stage takes no part in the action.
        if (model := turn.world.characters.get(self.model)) is None:
            raise NoSuchCharacter
        for name in self.names:
            if namesake := turn.world.named(name, off_stage=turn.off_stage):
                raise NameTaken(namesake.id)
            copy = open_sheet(turn, name, Role.HIDDEN_NPC if model.hidden else self.role)
            turn.emit(*turn.system.copied(turn.world, model.id, copy.id))
        if self.changes:
            self.changes.decide(turn)
