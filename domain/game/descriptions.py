"""A character's description. Its text is a post, so the log holds only an id."""

from collections.abc import Iterable
from dataclasses import field, replace
from typing import Any

from domain.game.events import Event, SheetEvent, Viewer, veiled_if_hidden
from domain.game.posts import PostEvent
from domain.game.state import Game, World
from domain.game.turn import Command, Turn


class DescriptionWritten(PostEvent):
    character: int = field()  # Not its author's, and never missing.
    replaced: str = ""  # The post that it pushed out, rather than added to.

    def apply(self, world: World[Any]) -> World[Any]:
        described = replace(world.characters[self.character], description=self.post)
        return world.with_character(described)

    def changes(self) -> Iterable[str]:
        return (f"description:{self.character}",)

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        return veiled_if_hidden(self, self.character, viewer, game)


class DescriptionRemoved(SheetEvent):
    removed: str

    def apply(self, world: World[Any]) -> World[Any]:
        return world.with_character(replace(world.characters[self.character], description=""))

    def changes(self) -> Iterable[str]:
        return (f"description:{self.character}",)


class Describe(Command):
    """A description stays its player's after the first roll, and after death."""

    is_play = False

    character: int
    post: str  # Empty, to remove it.
    extends: bool = False  # The post holds the earlier text too.

    def decide(self, turn: Turn[Any]) -> None:
        character = turn.owned(self.character)
        if self.post:
            replaced = "" if self.extends else character.description
            turn.emit(DescriptionWritten(self.post, character.id, replaced))
        elif character.description:
            turn.emit(DescriptionRemoved(character.id, character.description))
