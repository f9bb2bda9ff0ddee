"""Adding a forgotten modifier to free dice, or to an amount that was rolled."""

from dataclasses import replace
from typing import Any

from domain.dice.play.amounts import RollAmount
from domain.dice.play.rolls import outcome_of, record_of, with_formula
from domain.game.adjust import Adjust, NoRollToAdjust, as_adjusted, with_term
from domain.game.events import Action
from domain.game.refusals import Refusal
from domain.game.roll import AMOUNT, Roll
from domain.game.rolls import RollAdjusted, RollRepeated, rolls_of
from domain.game.turn import Turn
from domain.game.undo import correct


class WhichResult(Refusal):
    """Not a no: the roll has several results, and the GM is asked."""

    roll: Roll


class AdjustAnyRoll(Adjust):
    """For free dice, `index` is that of a result."""

    amount: RollAmount | None = None  # The action's command, if its roll was an amount.

    def rule(self, turn: Turn[Any], action: Action) -> None:
        rolls = rolls_of(action)
        if not rolls or rolls[0].character is not None:
            super().rule(turn, action)
        elif len(rolls) == 1 and not rolls[0].purpose:
            self._add_to_free_dice(turn, action)
        elif len(rolls) == 1 and rolls[0].purpose == AMOUNT and self.amount:
            correct(turn, undo=(action.number,), restore=(), along=self.along)
            turn.scene = action.scene
            roll = self._with_term(rolls[0])
            counted = self.amount.carry_out(turn, roll, self.amount.safe_amount(turn))
            turn.emit(RollRepeated(roll), *counted)
        else:
            raise NoRollToAdjust(self.number)

    def _add_to_free_dice(self, turn: Turn[Any], action: Action) -> None:
        number, before = as_adjusted(turn, action, 0)
        was = None if before.formula and len(before.formula.outcomes) > 1 else before.verdict
        turn.emit(RollAdjusted(self._with_term(before), number, was))

    def _with_term(self, roll: Roll) -> Roll:
        if roll.formula is None:
            return replace(with_term(roll, self.term), total=(roll.total or 0) + self.term.value)
        outcomes, at = list(roll.formula.outcomes), self.index or 0
        if self.index is None and len(outcomes) > 1:
            raise WhichResult(roll)
        if at >= len(outcomes):
            raise NoRollToAdjust(self.number)
        outcomes[at] = outcome_of(record_of(roll).results[at], (*outcomes[at].terms, self.term))
        return with_formula(roll, replace(roll.formula, outcomes=tuple(outcomes)))
