"""Numbers that a GM keeps: an alarm that rises, a debt, the days left."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game import limits, nouns
from domain.game.events import Event, Viewer, veiled_if_hidden
from domain.game.refusals import OutOfRange, Refusal, TooMany
from domain.game.state import Counter, Game, World
from domain.game.turn import GmCommand, Turn, require_length
from domain.game.value import put, without


class CounterEvent(Event, abstract=True):
    counter: Counter

    def involves(self) -> Iterable[int]:
        return filter(None, (self.counter.character,))

    def changes(self) -> Iterable[str]:
        return (f"counter:{self.counter.key}",)

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        who = self.counter.character
        return veiled_if_hidden(self, who, viewer, game) if who else self


class CounterChanged(CounterEvent):
    before: Counter | None = None  # None: it is new.
    reason: str = ""
    excess: int = 0  # What did not fit between zero and the greatest value.

    @property
    def fills(self) -> bool:
        return self.counter.full and not (self.before and self.before.full)

    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, counters=put(world.counters, self.counter.key, self.counter))

    def revealed(self) -> Event | None:
        return CounterRevealed(replace(self.counter, secret=False)) if self.counter.secret else None


class CounterRevealed(CounterEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        others = without(world.counters, replace(self.counter, secret=True).key)
        return replace(world, counters=put(others, self.counter.key, self.counter))

    def changes(self) -> Iterable[str]:
        return (f"counter:{replace(self.counter, secret=each).key}" for each in (False, True))

    def fitted_to(self, world: World[Any]) -> Event:
        if shown := counter_named(world, self.counter.character, self.counter.name, secret=False):
            raise CounterIsOpen(shown.name)
        return self


class CounterDeleted(CounterEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, counters=without(world.counters, self.counter.key))


class NoSuchCounter(Refusal):
    name: str


class CounterIsOpen(Refusal):
    name: str


def counters_of(world: World[Any], character: int | None) -> list[Counter]:
    return [each for each in world.counters.values() if each.character == character]


def counter_named(
    world: World[Any], character: int | None, name: str, secret: bool
) -> Counter | None:
    """In any case. Secret ones are found apart, so that nothing done in the open betrays one."""
    own = {each.name: each for each in counters_of(world, character) if each.secret == secret}
    found = [each for each in own if each.casefold() == name.casefold()] or nouns.alike(name, own)
    return own[found[0]] if found else None


def counters_known_to(world: World[Any], viewer: Viewer) -> dict[str, Counter]:
    def is_known(counter: Counter) -> bool:
        if counter.secret or counter.character is None:
            return not counter.secret
        holder = world.characters.get(counter.character)
        return holder is not None and not holder.hidden

    return {key: each for key, each in world.counters.items() if viewer.gm or is_known(each)}


class CounterCommand(GmCommand):
    is_play = False

    name: str
    character: int | None = None

    def _found(self, turn: Turn[Any], secret: bool) -> Counter | None:
        if self.character is not None:
            turn.character(self.character)
        turn.confidant = None  # Not even the player on whose sheet it stands.
        return counter_named(turn.world, self.character, self.name, secret)


class ChangeCounter(CounterCommand):
    """It makes a counter that is not there yet."""

    can_be_secret = True

    by: int = 0
    to: int | None = None
    greatest: int | None = None  # None leaves it as it is, and 0 removes it.
    reason: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        require_length("reason", self.reason, limits.REASON)
        before = self._found(turn, turn.conceals)
        counter = before or self._new(turn)
        if self.greatest is not None:
            if not 0 <= self.greatest <= limits.COUNT:
                raise OutOfRange(1, limits.COUNT)
            counter = replace(counter, greatest=self.greatest or None)
        low, high = (0, counter.greatest) if counter.greatest else (-limits.COUNT, limits.COUNT)
        wanted = counter.value + self.by if self.to is None else self.to
        value = max(low, min(wanted, high))
        # A refusal would name the greatest value, which may be a secret.
        is_veiled = counter.secret or (self.character and turn.character(self.character).hidden)
        is_mistyped = self.to is not None and (self.greatest or not is_veiled)
        if value != wanted and (is_mistyped or not counter.greatest):
            raise OutOfRange(low, high)
        counter = replace(counter, value=value)
        if counter != before or wanted != value:
            turn.emit(CounterChanged(counter, before, self.reason, wanted - value))

    def _new(self, turn: Turn[Any]) -> Counter:
        require_length("name", self.name, limits.NAME)
        if turn.conceals and (shown := self._found(turn, secret=False)):
            raise CounterIsOpen(shown.name)
        own = counters_of(turn.world, self.character)
        if sum(each.secret == turn.conceals for each in own) >= limits.COUNTERS:
            raise TooMany("counters", limits.COUNTERS)
        return Counter(self.name, character=self.character, secret=turn.conceals)


class DeleteCounter(CounterCommand):
    can_be_secret = True

    def decide(self, turn: Turn[Any]) -> None:
        if (counter := self._found(turn, turn.conceals)) is None:
            raise NoSuchCounter(self.name)
        turn.emit(CounterDeleted(counter))


class RevealCounter(CounterCommand):
    def decide(self, turn: Turn[Any]) -> None:
        if shown := self._found(turn, secret=False):
            raise CounterIsOpen(shown.name)
        if (counter := self._found(turn, secret=True)) is None:
            raise NoSuchCounter(self.name)
        turn.emit(CounterRevealed(replace(counter, secret=False)))
