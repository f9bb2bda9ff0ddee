"""What characters carry, openly or in secret."""

from collections.abc import Iterable, Mapping
from dataclasses import field, replace
from typing import Any

from domain.game import limits
from domain.game.events import CharacterEvent, Event
from domain.game.refusals import NotYours, Refusal, TooMany
from domain.game.state import Thing, World, name_key
from domain.game.turn import Command, Turn, require_length


class ThingEvent(CharacterEvent, abstract=True):
    name: str
    secret: bool = False
    note: str = field(default="", kw_only=True)

    def changes(self) -> Iterable[str]:
        return (f"thing:{self.character}:{name_key(self.name)}",)

    def _swap(self, world: World[Any], old: Thing | None, new: Thing | None) -> World[Any]:
        character = world.characters[self.character]
        things = list(character.things)
        alike = [each for each in things if replace(each, note="") == old]
        if alike:
            things.remove(alike[0])
        if new:
            things.append(new)
        return world.with_character(replace(character, things=tuple(things)))


class ThingGained(ThingEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return self._swap(world, None, Thing(self.name, self.secret, self.note))

    def revealed(self) -> Event:
        return ThingRevealed(self.character, self.name, note=self.note)


class ThingLost(ThingEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return self._swap(world, Thing(self.name, self.secret), None)


class ThingRevealed(ThingEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return self._swap(world, Thing(self.name, secret=True), Thing(self.name, note=self.note))


class NoSuchThing(Refusal):
    character: int
    name: str


class ChangeThings(Command):
    """Secret things and open ones are counted and found apart, so a refusal betrays none."""

    can_be_secret = True

    character: int
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    notes: Mapping[str, str] = field(default_factory=dict)  # By the things' names.

    def decide(self, turn: Turn[Any]) -> None:
        owner = turn.character(self.character).owner
        if owner != turn.by.member and not turn.by_gm:
            raise NotYours(self.character)
        turn.confidant = owner
        for name in self.lost:
            carried = {name_key(thing): thing for thing in self._carried(turn)}
            if name_key(name) not in carried:
                raise NoSuchThing(self.character, name)
            turn.emit(
                ThingLost(
                    self.character, carried[name_key(name)], turn.secret, note=self._note(name)
                )
            )
        for name in self.gained:
            require_length("name", name, limits.NAME)
            if len(self._carried(turn)) >= limits.THINGS:
                raise TooMany("things", limits.THINGS)
            turn.emit(ThingGained(self.character, name, turn.secret, note=self._note(name)))

    def _note(self, name: str) -> str:
        note = self.notes.get(name, "")
        require_length("reason", note, limits.REASON)
        return note

    def _carried(self, turn: Turn[Any]) -> list[str]:
        things = turn.character(self.character).things
        return [thing.name for thing in things if thing.secret == turn.secret]
