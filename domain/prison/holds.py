"""A won grapple. Neither side acts in a fight while it lasts."""

from collections.abc import Iterable

from domain.game.events import Event
from domain.game.refusals import Refusal
from domain.game.state import World
from domain.game.turn import Command, Turn
from domain.game.value import put, without
from domain.prison.state import Prison, able_key, changed


class HoldEvent(Event, abstract=True):
    holder: int
    held: int

    def involves(self) -> Iterable[int]:
        return (self.holder, self.held)

    def changes(self) -> Iterable[str]:
        return map(able_key, self.involves())


class HoldTaken(HoldEvent):
    def apply(self, world: World[Prison]) -> World[Prison]:
        return changed(world, holds=put(world.system.holds, self.holder, self.held))


class HoldEnded(HoldEvent):
    def apply(self, world: World[Prison]) -> World[Prison]:
        return changed(world, holds=without(world.system.holds, self.holder))


class InHold(Refusal):
    character: int


class HoldsNobody(Refusal):
    character: int


def break_holds(turn: Turn[Prison], character: int) -> None:
    for holder, held in turn.state.holds.items():
        if character in (holder, held):
            turn.emit(HoldEnded(holder, held))


class LetGo(Command):
    holder: int

    def decide(self, turn: Turn[Prison]) -> None:
        if turn.controlled(self.holder).id not in turn.state.holds:
            raise HoldsNobody(self.holder)
        turn.emit(HoldEnded(self.holder, turn.state.holds[self.holder]))
