"""A character is back among the living, but its player has made another: whom will they play?"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game.characters import OwnerChanged
from domain.game.events import CharacterEvent
from domain.game.refusals import NotYours, Refusal
from domain.game.state import World
from domain.game.turn import Command, Turn


class SuccessorKept(CharacterEvent):
    member: int

    def apply(self, world: World[Any]) -> World[Any]:
        return world.with_character(replace(world.characters[self.character], former_owner=None))

    def changes(self) -> Iterable[str]:
        return (f"owner:{self.character}",)


class ChoiceIsMade(Refusal): ...


class ChooseCharacter(Command):
    """Whichever of the two is not chosen waits for anyone to claim it."""

    is_play = False

    revived: int
    returns: bool

    def decide(self, turn: Turn[Any]) -> None:
        member = turn.living(self.revived).former_owner
        if member is None:
            raise ChoiceIsMade
        if member != turn.by.member and not turn.by_gm:
            raise NotYours(self.revived)
        if not self.returns:
            turn.emit(SuccessorKept(self.revived, member))
            return
        if successor := turn.world.played_by(member):
            turn.emit(OwnerChanged(successor.id, member, None))
        turn.emit(OwnerChanged(self.revived, None, member))
