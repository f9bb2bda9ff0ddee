"""A command whose amount is left to the dice.

Whatever can refuse it does so before the die. A result that the command would not take counts as
the nearest one that it would.
"""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

from domain.dice.bounds import range_of
from domain.dice.play.rolls import RollExpression
from domain.dice.tree import Expression
from domain.game.refusals import Refusal
from domain.game.roll import AMOUNT, Roll
from domain.game.rolls import AmountCounted, RollMade
from domain.game.turn import Command, GmCommand, Turn


class RollAmount(GmCommand):
    expression: Expression  # One result, with no target and no names.
    command: Callable[[int], Command]  # For an amount. It must cast no dice of its own.
    characters: tuple[int, ...]
    low: int
    high: int
    exact: bool = False  # The amount is a new value. If it is a change, 0 changes nothing.
    order: str = ""  # The command's line, by which an adjustment finds `command` again.
    up_to_the_most: bool = False  # Refused unless the command would take the greatest result.

    def decide(self, turn: Turn[Any]) -> None:
        safe = self.safe_amount(turn)
        hidden = next((who for who in self.characters if turn.character(who).hidden), None)
        roll = RollExpression(self.expression).cast(turn.dice, turn.ledger.dice(turn.secret))
        assert roll.formula
        formula = replace(roll.formula, character=hidden, order=self.order)
        roll = replace(roll, purpose=AMOUNT, formula=formula)
        counted = self.carry_out(turn, roll, safe)
        turn.emit(RollMade(roll, turn.secret), *counted)

    def safe_amount(self, turn: Turn[Any]) -> int:
        """One that the command takes. If it takes neither extreme, its refusal stands."""
        least, most = map(self._bounded, range_of(self.expression.parts[0].formula, {}))
        safe = most if self.up_to_the_most or self._takes(turn, most) else least
        self._rehearse(turn, safe if self.exact else max(safe, 1))
        return safe

    def carry_out(self, turn: Turn[Any], roll: Roll, safe: int) -> list[AmountCounted]:
        """Emit the command's events, and give what has to be said beside the roll."""
        before, amount = len(turn.events), self._nearest(turn, self._bounded(roll.total or 0), safe)
        self._apply(turn, amount)
        changed = len(turn.events) > before
        if changed and amount == roll.total:
            return []
        return [AmountCounted(None if amount == roll.total else amount, changed, roll.whose)]

    def _bounded(self, amount: int) -> int:
        return max(self.low, min(amount, self.high))

    def _nearest(self, turn: Turn[Any], wanted: int, safe: int) -> int:
        if self._takes(turn, wanted):
            return wanted
        while abs(wanted - safe) > 1:
            middle = (wanted + safe) // 2
            wanted, safe = (wanted, middle) if self._takes(turn, middle) else (middle, safe)
        return safe

    def _takes(self, turn: Turn[Any], amount: int) -> bool:
        with suppress(Refusal):
            self._rehearse(turn, amount)
            return True
        return False

    def _rehearse(self, turn: Turn[Any], amount: int) -> None:
        trial = copy(turn)
        trial.events = []
        self._apply(trial, amount)

    def _apply(self, turn: Turn[Any], amount: int) -> None:
        if amount or self.exact:
            self.command(amount).decide(turn)


class RollCount(RollAmount):
    """For a command that checks by itself who may give it, and that can be secret."""

    gm_only = False
    can_be_secret = True
