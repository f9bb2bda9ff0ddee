"""Adding a forgotten modifier to a roll: the same dice, a new total and verdict.

A system's `adjust` takes one of two ways. `rejudge` suits a roll that nothing followed from.
`replace_action` suits one with consequences: the action is undone, and the system rules on it
again while `roll_d100` hands back the dice that it had.
"""

from dataclasses import replace
from typing import Any

from domain.game.events import Action, Event
from domain.game.fold import HistoryCorrected
from domain.game.refusals import Refusal
from domain.game.roll import AMOUNT, Roll, Term
from domain.game.rolls import Judge, RollAdjusted, judged, rolls_of
from domain.game.turn import GmCommand, Turn, require_modifiers
from domain.game.undo import correct, last_ruling, used_other_numbers


class NoRollToAdjust(Refusal):
    number: int


class WhichRoll(Refusal):
    """Not a no: the action has several rolls, and the GM is asked."""

    rolls: tuple[Roll, ...]


class Adjust(GmCommand):
    is_play = False

    number: int
    term: Term
    index: int | None = None
    along: int = 0

    @property
    def looks_back_to(self) -> int:
        return self.number

    def decide(self, turn: Turn[Any]) -> None:
        require_modifiers(self.term.value)
        action = last_ruling(turn, self.number)
        if action.secret:
            turn.secret, turn.confidant = True, action.confidant
        self.rule(turn, action)
        turn.events = [_less_reinstated(turn, event) for event in turn.events]

    def rule(self, turn: Turn[Any], action: Action) -> None:
        rolls = rolls_of(action)
        if self.index is None and any(roll.purpose != AMOUNT for roll in rolls[1:]):
            raise WhichRoll(tuple(rolls))
        index = self.index or 0
        if not 0 <= index < len(rolls) or rolls[index].character is None:
            raise NoRollToAdjust(self.number)
        turn.system.adjust(turn, action, index, self.term, self.along)


def _less_reinstated(turn: Turn[Any], event: Event) -> Event:
    """A wound that the new ruling deals again leaves no doubt about the rolls that used it."""
    if not isinstance(event, HistoryCorrected):
        return event
    listed = (action for action in turn.past.actions if action.number in event.doubtful)
    doubtful = (each.number for each in listed if used_other_numbers(turn, each, turn.world))
    return replace(event, doubtful=tuple(doubtful))


def with_term(roll: Roll, term: Term) -> Roll:
    return replace(roll, terms=(*roll.terms, term))


def as_adjusted(turn: Turn[Any], action: Action, index: int) -> tuple[int, Roll]:
    """The number of the action that cast the roll, and the roll with its adjustments so far."""
    roll = rolls_of(action)[index]
    first = action.first(RollAdjusted)
    number = first.number if first else action.number
    for later in turn.past.standing():
        for earlier in later.all(RollAdjusted):
            if earlier.number == number and earlier.roll.dice == roll.dice:
                roll = earlier.roll
    return number, roll


def rejudge(turn: Turn[Any], action: Action, index: int, term: Term, judge: Judge) -> Roll:
    """Emit the roll with one more term, on top of any adjustments that it has had."""
    number, roll = as_adjusted(turn, action, index)
    adjusted = judged(with_term(roll, term), judge)
    turn.emit(RollAdjusted(adjusted, number, roll.verdict))
    return adjusted


def replace_action(turn: Turn[Any], action: Action, index: int, term: Term, along: int) -> None:
    """Undo the action, and keep its dice for the system to rule on again."""
    correct(turn, undo=(action.number,), restore=(), along=along)
    turn.scene = action.scene
    turn.rolls_to_reuse = rolls_of(action)
    turn.rolls_to_reuse[index] = with_term(turn.rolls_to_reuse[index], term)
