"""Counting things: how many a holder has, and the record of a change to that.

A holder's open things and secret ones are counted apart, so that what is done in the open shows
nothing of the secret. Release 1.0 wrote «5 сигарет», or «пайка» twice. Such entries are counted
together, and become one pile with the first change to it.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game import limits, nouns
from domain.game.refusals import OutOfRange, Refusal, TooMany
from domain.game.state import Thing, World, name_key
from domain.game.turn import require_length
from domain.game.value import Value

STASH = 0  # A holder, as characters are by their ids.

NO_COUNT = r"(?! ?(?:мм|калибр)\b)"  # After the number of «9 мм патрон».
_BEFORE = re.compile(
    rf"[xх×]?(?P<count>[0-9]{{1,7}}){NO_COUNT}(?: ?(?:[xх×]|шт\.?))? (?P<name>[^\W\d_].*)"
)
_AFTER = re.compile(r"(?P<name>.+?) (?:[xх×] ?|(?=[0-9]+ ?шт))(?P<count>[0-9]{1,7})(?: ?шт\.?)?")
_PRINTED_NOTE = re.compile(r"(?P<thing>.+?) \((?P<note>.+)\)")


class Lot(Value):
    """Some of a thing, as it was asked for."""

    name: str  # In any case and number.
    count: int | None = None  # None: not said.
    note: str = ""
    whole: bool = False  # All that there is.

    @classmethod
    def of(cls, text: str) -> "Lot":
        """«5 сигарет», «сигареты ×5», or a name alone."""
        found = _BEFORE.fullmatch(text) or _AFTER.fullmatch(text)
        if found and 0 < int(found["count"]) <= limits.COUNT:
            return cls(found["name"], int(found["count"]))
        return cls(text)

    @classmethod
    def printed(cls, text: str) -> "Lot":
        """As a sheet shows it: «заточки ×2 (из ложки)»."""
        found = _PRINTED_NOTE.fullmatch(text)
        return replace(cls.of(found["thing"]), note=found["note"]) if found else cls.of(text)


class Recount(Value):
    """One pile, before a change and after it."""

    holder: int
    name: str
    secret: bool
    before: int
    after: int
    note: str = ""
    merged: tuple[str, ...] = ()  # The other names under which it stood.
    shown: int = 0  # For a secret pile that is or was below zero: how many are in the open one.

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(thing_key(self.holder, name) for name in (self.name, *self.merged))

    def apply(self, world: World[Any]) -> World[Any]:
        names = {name_key(name) for name in (self.name, *self.merged)}
        things: list[Thing] = []
        pile = [Thing(self.name, self.secret, self.note, self.after)]
        for thing in things_of(world, self.holder):
            if name_key(thing.name) not in names:
                things.append(thing)
            elif thing.secret == self.secret:
                things, pile = things + pile, []
            else:  # No more can be missing from the open pile than it holds.
                least = thing.count if self.secret else -self.after
                things.append(replace(thing, count=max(thing.count, least)))
        return with_things(world, self.holder, (each for each in things + pile if each.count))


class Pile(Value):
    """A holder's entries for one thing, the open or the secret ones."""

    holder: int
    name: str
    secret: bool
    entries: tuple[Thing, ...] = ()

    @property
    def count(self) -> int:
        return sum(each.count * (Lot.of(each.name).count or 1) for each in self.entries)

    @property
    def note(self) -> str:
        return _joined(each.note for each in self.entries)

    def changed(self, by: int, note: str = "") -> Recount:
        after = self.count + by
        merged = tuple(dict.fromkeys(e.name for e in self.entries if e.name != self.name))
        note = _joined((self.note, note)) if after > 0 else ""
        return Recount(self.holder, self.name, self.secret, self.count, after, note, merged)


class NoSuchThing(Refusal):
    character: int  # Or STASH.
    name: str


class NotEnough(Refusal):
    character: int
    name: str
    count: int


class WhichThing(Refusal):
    """Not a no: the name fits several, and the person is asked."""

    typed: str
    names: tuple[str, ...]


class HowMany(Refusal):
    """Not a no: «сигареты» may be one of them, or all."""

    typed: str
    name: str
    count: int


def thing_key(holder: int, name: str) -> str:
    return f"thing:{holder}:{name_key(name)}"


def things_of(world: World[Any], holder: int) -> tuple[Thing, ...]:
    return world.stash if holder == STASH else world.characters[holder].things


def with_things(world: World[Any], holder: int, things: Iterable[Thing]) -> World[Any]:
    if holder == STASH:
        return replace(world, stash=tuple(things))
    return world.with_character(replace(world.characters[holder], things=tuple(things)))


def name_of(thing: Thing) -> str:
    """Less the count that an old entry may have in it."""
    lot = Lot.of(thing.name)
    return nouns.nominative(lot.name, counted=lot.count > 1) if lot.count else thing.name


def pile_of(world: World[Any], holder: int, name: str, secret: bool) -> Pile:
    """That of a thing named in the nominative. It may be empty."""
    own = (each for each in things_of(world, holder) if each.secret == secret)
    entries = tuple(each for each in own if nouns.same(name_of(each), name))
    return Pile(holder, name_of(entries[0]) if entries else name, secret, entries)


def meant(lot: Lot, among: Iterable[Thing], *, taking: bool) -> str | None:
    """Which of these things the lot names. What is being taken must be there, so less will do."""
    names = [name_of(each) for each in among]
    found = nouns.alike(lot.name, names, any_case=taking or (lot.count or 1) > 1)
    if taking and not found:
        found = nouns.partly_named(lot.name, names)
    if not all(nouns.same(found[0], other) for other in found[1:]):
        raise WhichThing(lot.name, tuple(found))
    return found[0] if found else None


def amount(lot: Lot, name: str, there: int, holder: int) -> int:
    """How many of those that are there the lot takes."""
    if lot.whole:
        return there
    if lot.count is None and there > 1 and nouns.is_plural(lot.name):
        raise HowMany(lot.name, name, there)
    if (count := _count(lot)) > there:
        raise NotEnough(holder, name, there)
    return count


def taking(world: World[Any], holder: int, lot: Lot, secret: bool) -> Recount:
    own = (each for each in things_of(world, holder) if each.secret == secret and each.count > 0)
    if (name := meant(lot, own, taking=True)) is None:
        raise NoSuchThing(holder, lot.name)
    pile = pile_of(world, holder, name, secret)
    return pile.changed(-amount(lot, pile.name, pile.count, holder))


def adding(world: World[Any], holder: int, lot: Lot, secret: bool) -> Recount:
    require_length("name", lot.name, limits.NAME)
    own = (each for each in things_of(world, holder) if each.secret == secret)
    count = _count(lot)
    name = meant(lot, own, taking=False) or nouns.nominative(lot.name, counted=count > 1)
    return adding_to(world, pile_of(world, holder, name, secret), count, lot.note)


def adding_to(world: World[Any], pile: Pile, count: int, note: str) -> Recount:
    own = [each for each in things_of(world, pile.holder) if each.secret == pile.secret]
    if not pile.entries and len(own) >= limits.THINGS:
        raise TooMany("stash" if pile.holder == STASH else "things", limits.THINGS)
    if pile.count + count > limits.COUNT:
        raise TooMany("count", limits.COUNT)
    shown = pile_of(world, pile.holder, pile.name, secret=False).count if pile.count < 0 else 0
    return replace(pile.changed(count, note), shown=shown)


def uncovering(
    world: World[Any], holder: int, name: str, count: int, note: str = ""
) -> tuple[Recount, Recount]:
    """From the secret pile into the open one. Below zero, what was missing stops being shown."""
    hidden, shown = (pile_of(world, holder, name, secret) for secret in (True, False))
    return hidden.changed(-count), shown.changed(count, note)


def recounted(world: World[Any], recounts: Iterable[Recount]) -> World[Any]:
    for recount in recounts:
        world = recount.apply(world)
    return world


def _count(lot: Lot) -> int:
    if lot.count is not None and not 0 < lot.count <= limits.COUNT:
        raise OutOfRange(1, limits.COUNT)
    return lot.count or 1


def _joined(notes: Iterable[str]) -> str:
    """As many of the latest as fit. The history keeps them all."""
    parts = list(dict.fromkeys(part for note in notes for part in note.split("; ") if part))
    while len("; ".join(parts)) > limits.REASON:
        del parts[0]
    return "; ".join(parts)
