"""Passing things between characters and the stash. None is made or lost on the way.

What is handed over in secret comes from the giver's secret things first, then from the open ones.
Those stay on the sheet that the table sees, and the secret pile goes below zero instead.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game import limits
from domain.game.events import Event, Viewer
from domain.game.piles import (
    STASH,
    Lot,
    NoSuchThing,
    Recount,
    adding_to,
    amount,
    meant,
    pile_of,
    recounted,
    taking,
    thing_key,
    things_of,
    uncovering,
)
from domain.game.refusals import Refusal
from domain.game.state import Game, World
from domain.game.turn import Command, Turn, require_length


class ThingHandedOver(Event):
    giver: int  # A character, or STASH.
    receiver: int
    name: str
    count: int
    recounts: tuple[Recount, ...]
    reason: str = ""
    players: tuple[int | None, ...] = ()  # Of a secret one: the giver's and the receiver's.
    note: str = ""  # Of a secret one: the thing's own, which goes with it.
    from_open: int = 0  # How many of it came from the giver's open pile,
    drawn_on: tuple[str, ...] = ()  # and the names of that pile's entries.

    def apply(self, world: World[Any]) -> World[Any]:
        return recounted(world, self.recounts)

    def involves(self) -> Iterable[int]:
        return (who for who in (self.giver, self.receiver) if who != STASH)

    def confided_to(self) -> Iterable[int]:
        return filter(None, self.players)

    def changes(self) -> Iterable[str]:
        drawn_on = (thing_key(self.giver, name) for name in self.drawn_on)
        return (*drawn_on, *(key for each in self.recounts for key in each.keys))

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        """Neither side learns how many the other has hidden."""
        if viewer.gm:
            return self
        players = dict(zip((self.giver, self.receiver), self.players, strict=False))
        known = (
            each
            for each in self.recounts
            if not each.secret or viewer.knows_secrets_of(players.get(each.holder))
        )
        return replace(self, recounts=tuple(known), from_open=0, drawn_on=())

    def revealed(self) -> Event | None:
        return replace(self, recounts=(), players=(), drawn_on=()) if self.players else None

    def fitted_to(self, world: World[Any]) -> Event:
        given = uncovering(world, self.receiver, self.name, self.count, self.note)
        taken = uncovering(world, self.giver, self.name, -self.from_open) if self.from_open else ()
        return replace(self, recounts=(*taken, *given))


class SameHands(Refusal): ...


class StashIsOpen(Refusal): ...


class NotAllThere(Refusal):
    """The sheet shows enough, but some have been handed over in secret."""

    character: int


class HandOver(Command):
    can_be_secret = True

    giver: int
    receiver: int
    lots: tuple[Lot, ...]  # The note of each is the reason: a thing keeps the one that it has.

    def decide(self, turn: Turn[Any]) -> None:
        if self.giver == self.receiver:
            raise SameHands
        if turn.conceals and STASH in (self.giver, self.receiver):
            raise StashIsOpen
        if self.giver == STASH:
            turn.controlled(self.receiver)
        else:  # A GM may take from the dead.
            (turn.character if turn.by_gm else turn.controlled)(self.giver)
            if self.receiver != STASH:
                turn.living(self.receiver)
        for lot in self.lots:
            require_length("reason", lot.note, limits.REASON)
            turn.emit(
                self._in_secret(turn, lot) if turn.conceals else self._openly(turn.world, lot)
            )

    def _openly(self, world: World[Any], lot: Lot) -> ThingHandedOver:
        taken = taking(world, self.giver, lot, secret=False)
        if taken.after + pile_of(world, self.giver, taken.name, secret=True).count < 0:
            raise NotAllThere(self.giver)
        count, note = taken.before - taken.after, pile_of(world, self.giver, taken.name, False).note
        given = adding_to(world, pile_of(world, self.receiver, taken.name, False), count, note)
        recounts = (taken, given)
        return ThingHandedOver(self.giver, self.receiver, taken.name, count, recounts, lot.note)

    def _in_secret(self, turn: Turn[Any], lot: Lot) -> ThingHandedOver:
        world, giver, receiver = turn.world, self.giver, self.receiver
        name = meant(lot, things_of(world, giver), taking=True) or lot.name
        hidden, shown = (pile_of(world, giver, name, secret) for secret in (True, False))
        if hidden.count + shown.count <= 0:
            raise NoSuchThing(giver, lot.name)
        count = amount(lot, name, hidden.count + shown.count, giver)
        from_open = count - min(count, max(hidden.count, 0))
        note = shown.note if from_open == count else hidden.note
        taken = hidden.changed(-count)
        if from_open:
            taken = replace(hidden, name=shown.name).changed(-count)
            taken = replace(taken, shown=shown.count)
        given = adding_to(world, pile_of(world, receiver, name, secret=True), count, note)

        players = (turn.character(giver).owner, turn.character(receiver).owner)
        turn.confidant = players[0] or players[1]
        drawn_on = tuple(each.name for each in shown.entries if from_open)
        event = ThingHandedOver(giver, receiver, name, count, (taken, given), lot.note, players)
        return replace(event, note=note, from_open=from_open, drawn_on=drawn_on)
