"""Things gained and lost: a character's, openly or in secret, and those of the party's stash."""

from collections.abc import Iterable
from dataclasses import field, replace
from typing import Any

from domain.game import limits
from domain.game.events import CharacterEvent, Event, Viewer
from domain.game.piles import (
    STASH,
    Lot,
    Recount,
    adding,
    meant,
    pile_of,
    taking,
    thing_key,
    uncovering,
    with_things,
)
from domain.game.piles import NoSuchThing as NoSuchThing
from domain.game.state import Game, Thing, World
from domain.game.turn import Command, GmCommand, Turn, require_length


class ThingEvent(CharacterEvent, abstract=True):
    """One with no `recount` is from release 1.0, where each entry was a single thing."""

    name: str
    secret: bool = False
    note: str = field(default="", kw_only=True)
    recount: Recount | None = field(default=None, kw_only=True)

    def changes(self) -> Iterable[str]:
        return self.recount.keys if self.recount else (thing_key(self.character, self.name),)

    def _swap(self, world: World[Any], old: Thing | None, new: Thing | None) -> World[Any]:
        if self.recount:
            return self.recount.apply(world)
        things = list(world.characters[self.character].things)
        alike = [each for each in things if replace(each, note="") == old]
        if alike:
            things.remove(alike[0])
        if new:
            things.append(new)
        return with_things(world, self.character, things)


class ThingGained(ThingEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return self._swap(world, None, Thing(self.name, self.secret, self.note))

    def revealed(self) -> Event | None:
        if not self.secret:  # Carried openly by someone off stage.
            return None
        count = self.recount.after - self.recount.before if self.recount else None
        return ThingRevealed(self.character, self.name, note=self.note, count=count)


class ThingLost(ThingEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return self._swap(world, Thing(self.name, self.secret), None)


class ThingRevealed(ThingEvent):
    count: int | None = field(default=None, kw_only=True)
    hidden: Recount | None = field(default=None, kw_only=True)  # That of the secret pile.

    def apply(self, world: World[Any]) -> World[Any]:
        world = self.hidden.apply(world) if self.hidden else world
        return self._swap(world, Thing(self.name, secret=True), Thing(self.name, note=self.note))

    def changes(self) -> Iterable[str]:
        return (*super().changes(), *(self.hidden.keys if self.hidden else ()))

    def fitted_to(self, world: World[Any]) -> Event:
        if self.count is None:
            return self
        hidden, shown = uncovering(world, self.character, self.name, self.count, self.note)
        return replace(self, hidden=hidden, recount=shown)

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        return self if viewer.gm else replace(self, hidden=None)


class StashChanged(Event):
    recount: Recount
    note: str = ""

    def apply(self, world: World[Any]) -> World[Any]:
        return self.recount.apply(world)

    def changes(self) -> Iterable[str]:
        return self.recount.keys


class ChangeThings(Command):
    can_be_secret = True

    character: int
    gained: tuple[Lot | str, ...] = ()
    lost: tuple[Lot | str, ...] = ()

    def decide(self, turn: Turn[Any]) -> None:
        who, secret = self.character, turn.conceals
        turn.confidant = turn.owned(who).owner
        for lot in map(_checked, self.lost):
            recount = taking(turn.world, who, lot, secret)
            turn.emit(ThingLost(who, recount.name, secret, note=lot.note, recount=recount))
        for lot in map(_checked, self.gained):
            recount = adding(turn.world, who, lot, secret)
            turn.emit(ThingGained(who, recount.name, secret, note=lot.note, recount=recount))


class SetCount(Command):
    """Gains or loses what it takes. Only the rules see a secret pile, so they do the sum."""

    can_be_secret = True

    character: int
    name: str
    count: int

    def decide(self, turn: Turn[Any]) -> None:
        who, secret = self.character, turn.conceals
        own = (each for each in turn.character(who).things if each.secret == secret)
        name = meant(Lot(self.name), own, taking=True)
        more = self.count - (pile_of(turn.world, who, name, secret).count if name else 0)
        lot = Lot(name or self.name, abs(more))
        ChangeThings(who, (lot,) * (more > 0), (lot,) * (more < 0)).decide(turn)


class ChangeStash(GmCommand):
    gained: tuple[Lot, ...] = ()
    lost: tuple[Lot, ...] = ()

    def decide(self, turn: Turn[Any]) -> None:
        for lots, change in ((self.lost, taking), (self.gained, adding)):
            for lot in map(_checked, lots):
                turn.emit(StashChanged(change(turn.world, STASH, lot, False), lot.note))


def _checked(wanted: Lot | str) -> Lot:
    lot = Lot.of(wanted) if isinstance(wanted, str) else wanted
    require_length("reason", lot.note, limits.REASON)
    return lot
