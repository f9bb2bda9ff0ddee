"""Putting a character away, and bringing him back."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta
from typing import Any

from domain.game import limits
from domain.game.characters import seat_keys
from domain.game.deadlines import deadline_key, resume_deadline
from domain.game.events import CharacterEvent, character_key
from domain.game.refusals import Refusal, Retired
from domain.game.requests import drop_from_requests
from domain.game.state import World
from domain.game.turn import GmCommand, Turn, require_length


class CharacterRetired(CharacterEvent):
    owner: int | None
    reason: str = ""

    def apply(self, world: World[Any]) -> World[Any]:
        return world.with_character(replace(world.characters[self.character], retired=True))

    def changes(self) -> Iterable[str]:
        return [character_key(self.character), *seat_keys(self.owner)]


class CharacterReturned(CharacterEvent):
    owner: int | None  # None too if its player has made another since.

    def apply(self, world: World[Any]) -> World[Any]:
        back = replace(world.characters[self.character], retired=False, owner=self.owner)
        return world.with_character(back)

    def changes(self) -> Iterable[str]:
        return [character_key(self.character), *seat_keys(self.owner)]


class DeadlinesHalted(CharacterEvent):
    keys: tuple[str, ...]
    game_time: timedelta

    def apply(self, world: World[Any]) -> World[Any]:
        return world.halting(self.character, self.game_time)

    def changes(self) -> Iterable[str]:
        return map(deadline_key, self.keys)


class NotRetired(Refusal):
    character: int


def halt_deadlines(turn: Turn[Any], character: int) -> None:
    if keys := tuple(k for k, d in turn.world.deadlines.items() if d.character == character):
        turn.emit(DeadlinesHalted(character, keys, turn.game_time))


def resume_deadlines(turn: Turn[Any], character: int, *, anew: bool = False) -> None:
    """With `anew` they belong to this action and its scene, not to those that started them."""
    for halted in turn.world.halted.values():
        if (deadline := halted.deadline).character == character:
            if anew:
                deadline = replace(deadline, number=turn.number, scene=turn.scene)
            resume_deadline(turn, deadline, halted.at)


class Retire(GmCommand):
    is_play = False

    character: int
    reason: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        require_length("reason", self.reason, limits.REASON)
        character = turn.character(self.character)
        if character.retired:
            raise Retired(character.id)
        turn.emit(CharacterRetired(character.id, character.owner, self.reason))
        halt_deadlines(turn, character.id)
        drop_from_requests(turn, character.id)
        turn.system.on_retirement(turn, character.id)


class Return(GmCommand):
    is_play = False

    character: int

    def decide(self, turn: Turn[Any]) -> None:
        character = turn.character(self.character)
        if not character.retired:
            raise NotRetired(character.id)
        keeps_player = not character.alive or turn.world.has_seat_for(character.owner)
        turn.emit(CharacterReturned(character.id, character.owner if keeps_player else None))
        if character.alive:
            resume_deadlines(turn, character.id)
