"""A character's portrait. The picture is kept outside the log, which holds only its id."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game.descriptions import Describe
from domain.game.events import SheetEvent
from domain.game.state import World
from domain.game.turn import Command, Turn


class PortraitChanged(SheetEvent):
    picture: str  # Empty: removed.
    replaced: str = ""

    def apply(self, world: World[Any]) -> World[Any]:
        portrayed = replace(world.characters[self.character], portrait=self.picture)
        return world.with_character(portrayed)

    def changes(self) -> Iterable[str]:
        return (f"portrait:{self.character}",)


class Portray(Command):
    """Like a description, it stays its player's after the first roll, and after death."""

    is_play = False

    character: int
    picture: str  # Empty, to remove it.
    description: str = ""  # A post that came with it.

    def decide(self, turn: Turn[Any]) -> None:
        character = turn.owned(self.character)
        if self.picture != character.portrait:
            turn.emit(PortraitChanged(character.id, self.picture, character.portrait))
        if self.description:
            Describe(character.id, self.description).decide(turn)
