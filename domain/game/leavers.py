"""What can become of a character whose player has gone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game.characters import OwnerChanged, seat_keys
from domain.game.events import CharacterEvent
from domain.game.refusals import Refusal
from domain.game.state import Character, World
from domain.game.turn import GmCommand, Turn


class CharacterMadeNpc(CharacterEvent):
    owner: int | None

    def apply(self, world: World[Any]) -> World[Any]:
        character = world.characters[self.character]
        return world.with_character(replace(character, npc=True, owner=None, former_owner=None))

    def changes(self) -> Iterable[str]:
        return [f"owner:{self.character}", *seat_keys(self.owner)]


class NpcAlready(Refusal):
    character: int


class NoSeatLeft(Refusal):
    character: int  # Whom the new player has already.


def _players_character(turn: Turn[Any], id: int) -> Character:
    if (character := turn.living(id)).npc:
        raise NpcAlready(id)
    return character


class Reassign(GmCommand):
    is_play = False

    character: int
    member: int

    def decide(self, turn: Turn[Any]) -> None:
        owner = _players_character(turn, self.character).owner
        if owner == self.member:
            return
        if (own := turn.world.played_by(self.member)) and not turn.world.has_seat_for(self.member):
            raise NoSeatLeft(own.id)
        turn.emit(OwnerChanged(self.character, owner, self.member))


class MakeNpc(GmCommand):
    is_play = False

    character: int

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(CharacterMadeNpc(self.character, _players_character(turn, self.character).owner))
