"""From actions to state. An undone action is skipped, so no event needs an inverse."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import Any, Generic

from domain.game.events import Action, LedgerEvent, Viewer
from domain.game.state import Game, Ledger, S, World
from domain.game.value import Value


class HistoryCorrected(LedgerEvent):
    undone: tuple[int, ...] = ()
    restored: tuple[int, ...] = ()
    doubtful: tuple[int, ...] = ()  # Later rolls that used a number which has now changed.
    reason: str = ""

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> "HistoryCorrected":
        if viewer.gm:
            return self
        undone, restored, doubtful = map(public_only, (self.undone, self.restored, self.doubtful))
        return replace(self, undone=undone, restored=restored, doubtful=doubtful)


def public_only(numbers: Iterable[int]) -> tuple[int, ...]:
    return tuple(number for number in numbers if number > 0)


def corrected_by(actions: Iterable[Action]) -> Iterator[int]:
    """The numbers that these actions undo or restore."""
    for action in actions:
        for correction in action.all(HistoryCorrected):
            yield from correction.undone + correction.restored


def undone_by(actions: Iterable[Action]) -> set[int]:
    undone: set[int] = set()
    for action in actions:
        for correction in action.all(HistoryCorrected):
            undone.update(correction.undone)
            undone.difference_update(correction.restored)
    return undone


def replaced_by(action: Action) -> int | None:
    """The number of the action whose place this one takes, if it is such an adjustment."""
    correction = action.first(HistoryCorrected)
    return correction.undone[0] if correction and correction.undone and action.undoable else None


def counted(ledger: Ledger, number: int) -> Ledger:
    if number < 0:
        return replace(ledger, secret_actions=-number)
    return replace(ledger, public_actions=number) if number else ledger


def evolve(game: Game[S], action: Action) -> Game[S]:
    """The game after one more action. One that corrects history needs `Past.fold` instead."""
    return Game(_recorded(game.ledger, action), _applied(game.world, action))


def _recorded(ledger: Ledger, action: Action) -> Ledger:
    for event in action.events:
        ledger = event.record(ledger, action.at)
    return counted(ledger, action.number)


def _applied(world: World[S], action: Action) -> World[S]:
    for event in action.events:
        world = event.apply(world)
    return world


class Past(Value, Generic[S]):
    """A stretch of the log with the state before it. No correction in it reaches further back."""

    base: Game[S]
    actions: tuple[Action, ...]

    def find(self, number: int) -> Action | None:
        return next((action for action in self.actions if action.number == number != 0), None)

    def standing(self) -> list[Action]:
        undone = undone_by(self.actions)
        return [action for action in self.actions if action.number not in undone]

    def world_without(self, undone: Container[int]) -> World[S]:
        world = self.base.world
        for action in self.actions:
            if action.number not in undone:
                world = _applied(world, action)
        return world

    def worlds_without(self, undone: Container[int]) -> Iterator[tuple[Action, World[S]]]:
        """Each action that is left, with the world just before it."""
        world = self.base.world
        for action in self.actions:
            if action.number not in undone:
                yield action, world
                world = _applied(world, action)

    def fold(self) -> Game[S]:
        ledger = self.base.ledger
        for action in self.actions:
            ledger = _recorded(ledger, action)
        return Game(ledger, self.world_without(undone_by(self.actions)))
