"""A player with several characters: how many one may have, and which of them acts."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game import limits
from domain.game.characters import seat_keys
from domain.game.events import CharacterEvent, Event
from domain.game.refusals import NotYours, OutOfRange, Refusal
from domain.game.state import World
from domain.game.turn import Command, GmCommand, Turn
from domain.game.value import put


class SeatsChanged(Event):
    before: int
    after: int

    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, seats=self.after)

    def changes(self) -> Iterable[str]:
        return ("seats",)


class ActorChosen(CharacterEvent):
    member: int

    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, acting=put(world.acting, self.member, self.character))

    def needs(self) -> Iterable[str]:
        return seat_keys(self.member)


class ActsAlready(Refusal):
    character: int


class ChangeSeats(GmCommand):
    """Whoever has more characters than the new number keeps them."""

    is_play = False

    seats: int

    def decide(self, turn: Turn[Any]) -> None:
        if not 1 <= self.seats <= limits.SEATS:
            raise OutOfRange(1, limits.SEATS)
        if self.seats != turn.world.seats:
            turn.emit(SeatsChanged(turn.world.seats, self.seats))


class ActAs(Command):
    is_play = False

    character: int

    def decide(self, turn: Turn[Any]) -> None:
        character, member = turn.living(self.character), turn.by.member
        if member is None or character.owner != member:
            raise NotYours(character.id)
        if character is turn.world.played_by(member):
            raise ActsAlready(character.id)
        turn.emit(ActorChosen(character.id, member))
