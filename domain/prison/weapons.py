"""Weapons, and the places where one can be: carried, hidden on someone, or on the floor."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from domain.game import limits
from domain.game.events import CharacterEvent, Event, Viewer, is_veiled
from domain.game.refusals import OutOfRange, Refusal, TooMany
from domain.game.state import Game, World, name_key
from domain.game.turn import GmCommand, Turn, require_length, require_modifiers
from domain.game.value import put, without
from domain.prison.rolling import AimedAtSelf
from domain.prison.state import WORST, Prison, Weapon, WeaponKind, changed

# A field of `Prison`, and the character or scene under it.
Place = tuple[str, int]
ARMS, STASHES, FLOORS = "arms", "stashes", "floors"


def usual_damage(kind: WeaponKind) -> int:
    return 2 if kind is WeaponKind.FIREARM else 1


def lying(state: Prison, place: Place) -> tuple[Weapon, ...]:
    shelves: Mapping[int, tuple[Weapon, ...]] = getattr(state, place[0])
    return shelves.get(place[1], ())


def named(weapons: Sequence[Weapon], name: str) -> Weapon | None:
    return next((each for each in reversed(weapons) if name_key(each.name) == name_key(name)), None)


def _stocked(world: World[Prison], place: Place, weapons: Sequence[Weapon]) -> World[Prison]:
    field, key = place
    shelves = getattr(world.system, field)
    shelves = put(shelves, key, tuple(weapons)) if weapons else without(shelves, key)
    return changed(world, **{field: shelves})


class WeaponEvent(CharacterEvent, abstract=True):
    """A weapon goes from one place to another. None is outside the game."""

    weapon: Weapon

    def route(self) -> tuple[Place | None, Place | None]:
        raise NotImplementedError

    def apply(self, world: World[Prison]) -> World[Prison]:
        source, destination = self.route()
        if source:
            left = list(lying(world.system, source))
            # A redacted log knows a weapon only by its name, and a hidden one not at all.
            if found := self.weapon if self.weapon in left else named(left, self.weapon.name):
                left.remove(found)
            world = _stocked(world, source, left)
        if destination:
            world = _stocked(world, destination, (*lying(world.system, destination), self.weapon))
        return world

    def changes(self) -> Iterable[str]:
        return (f"{place[0]}:{place[1]}" for place in self.route() if place)

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        if is_veiled(self.character, viewer, game):
            return replace(self, weapon=self.weapon.veiled())
        return self


class WeaponGiven(WeaponEvent):
    secret: bool = False

    def route(self) -> tuple[Place | None, Place | None]:
        return None, (STASHES if self.secret else ARMS, self.character)

    def revealed(self) -> Event | None:
        return WeaponDrawn(self.character, self.weapon) if self.secret else None


class WeaponTaken(WeaponEvent):
    secret: bool = False

    def route(self) -> tuple[Place | None, Place | None]:
        return (STASHES if self.secret else ARMS, self.character), None


class WeaponDrawn(WeaponEvent):
    def route(self) -> tuple[Place | None, Place | None]:
        return (STASHES, self.character), (ARMS, self.character)


class WeaponPassed(WeaponEvent):
    """The character is the one who gets it."""

    loser: int

    def involves(self) -> Iterable[int]:
        return (self.character, self.loser)

    def route(self) -> tuple[Place | None, Place | None]:
        return (ARMS, self.loser), (ARMS, self.character)


class WeaponDropped(WeaponEvent):
    scene: int

    def route(self) -> tuple[Place | None, Place | None]:
        return (ARMS, self.character), (FLOORS, self.scene)


class WeaponPickedUp(WeaponEvent):
    scene: int

    def route(self) -> tuple[Place | None, Place | None]:
        return (FLOORS, self.scene), (ARMS, self.character)


class Unarmed(Refusal):
    character: int


class NoSuchWeapon(Refusal):
    name: str


class NothingOnFloor(Refusal): ...


def on_floor(state: Prison, scene: int, name: str = "") -> Weapon:
    """The weapon of this name, or the last one dropped."""
    floor = lying(state, (FLOORS, scene))
    if not floor:
        raise NothingOnFloor
    return _chosen(floor, name)


def _chosen(weapons: Sequence[Weapon], name: str) -> Weapon:
    weapon = named(weapons, name) if name else weapons[-1]
    if weapon is None:
        raise NoSuchWeapon(name)
    return weapon


class WeaponCommand(GmCommand):
    """Hidden weapons and open ones are found apart, so a refusal betrays none."""

    character: int

    def carried(self, turn: Turn[Prison]) -> tuple[Weapon, ...]:
        turn.confidant = turn.character(self.character).owner
        return lying(turn.state, (STASHES if turn.conceals else ARMS, self.character))

    def find(self, turn: Turn[Prison], name: str) -> Weapon:
        if not (carried := self.carried(turn)):
            raise Unarmed(self.character)
        return _chosen(carried, name)


class GiveWeapon(WeaponCommand):
    """It takes the place of a namesake, and is now the one in hand."""

    can_be_secret = True

    weapon: Weapon

    def decide(self, turn: Turn[Prison]) -> None:
        turn.living(self.character)
        require_length("name", self.weapon.name, limits.NAME)
        require_length("reason", self.weapon.note, limits.REASON)
        if not 1 <= (self.weapon.damage or 0) <= -WORST:
            raise OutOfRange(1, -WORST)
        require_modifiers(self.weapon.to_hit, self.weapon.to_damage)
        carried = self.carried(turn)
        if carried[-1:] == (self.weapon,):
            return
        if namesake := named(carried, self.weapon.name):
            turn.emit(WeaponTaken(self.character, namesake, turn.conceals))
        elif len(carried) >= limits.THINGS:
            raise TooMany("things", limits.THINGS)
        turn.emit(WeaponGiven(self.character, self.weapon, turn.conceals))


class TakeWeapon(WeaponCommand):
    can_be_secret = True

    name: str = ""  # By default, the one in hand.

    def decide(self, turn: Turn[Prison]) -> None:
        turn.emit(WeaponTaken(self.character, self.find(turn, self.name), turn.conceals))


class HandOver(WeaponCommand):
    receiver: int
    name: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        if turn.living(self.receiver).id == self.character:
            raise AimedAtSelf
        turn.emit(WeaponPassed(self.receiver, self.find(turn, self.name), self.character))


class DropWeapon(WeaponCommand):
    name: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        turn.emit(WeaponDropped(self.character, self.find(turn, self.name), turn.scene))


class PickUpWeapon(WeaponCommand):
    """At the GM's word, where it costs no round."""

    name: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        weapon = on_floor(turn.state, turn.scene, self.name)
        turn.emit(WeaponPickedUp(turn.living(self.character).id, weapon, turn.scene))
