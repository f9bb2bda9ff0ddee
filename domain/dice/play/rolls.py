"""An expression as a roll in the log, and such a roll as a record again."""

from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

from domain.dice.bounds import check_unseen
from domain.dice.casting import Draw, cast, recomputed
from domain.dice.notation import written
from domain.dice.record import Record, Result
from domain.dice.tree import COMPARISONS, Expression, Sheet
from domain.game.dice import Dice
from domain.game.roll import Die, Formula, Outcome, Roll, Term, Verdict
from domain.game.rolls import RollMade
from domain.game.state import DiceSeries
from domain.game.turn import Command, Turn


class RollExpression(Command):
    can_be_secret = True
    is_play = False

    expression: Expression
    reason: str = ""
    character: int | None = None  # Whose sheet gives the named numbers.

    def decide(self, turn: Turn[Any]) -> None:
        sheet: Sheet = {}
        if self.character is not None:
            sheet = turn.system.numbers(turn.world, turn.controlled(self.character).id)
            if turn.character(self.character).hidden:
                check_unseen(self.expression)
        roll = self.cast(turn.dice, turn.ledger.dice(turn.secret), sheet)
        turn.emit(RollMade(roll, turn.secret))

    def cast(self, dice: Dice, series: DiceSeries, sheet: Sheet | None = None) -> Roll:
        record = cast(self.expression, drawing(dice, series), sheet or {})
        outcomes = tuple(map(outcome_of, record.results))
        formula = Formula(written(self.expression), outcomes, self.character, record.names)
        return with_formula(Roll(reason=self.reason, dice=dice_of(record, series)), formula)


def drawing(dice: Dice, series: DiceSeries) -> Draw:
    indexes = count(series.cast + 1)
    return lambda sides: dice.face(series.commitment, next(indexes), sides)


def dice_of(record: Record, series: DiceSeries) -> tuple[Die, ...]:
    """Those that `drawing` gave it."""
    return tuple(Die(index, *face) for index, face in enumerate(record.faces, series.cast + 1))


def outcome_of(result: Result, terms: tuple[Term, ...] = ()) -> Outcome:
    total = result.total + sum(term.value for term in terms)
    if not result.part.target or not result.target:
        return Outcome(total, terms=terms)
    met = COMPARISONS[result.part.target.comparison](total, result.target.value)
    return Outcome(total, Verdict.SUCCESS if met else Verdict.FAILURE, terms)


def with_formula(roll: Roll, formula: Formula) -> Roll:
    """The roll's own total and verdict are those of its first result."""
    first = formula.outcomes[0]
    return replace(roll, formula=formula, total=first.total, verdict=first.verdict)


def record_of(roll: Roll) -> Record:
    """Every step of a roll that has a formula and is not veiled."""
    assert roll.formula
    faces = tuple((die.sides, die.face) for die in roll.dice)
    return _worked_out(roll.formula.expression, faces, roll.formula.names)


@lru_cache(maxsize=512)
def _worked_out(
    text: str, faces: tuple[tuple[int, int], ...], names: tuple[tuple[str, int], ...]
) -> Record:
    """A roll is told to several readers, and a game's usual dice can fall only so many ways."""
    return recomputed(text, faces, dict(names))


def follows_from_its_dice(roll: Roll) -> bool:
    """Whether every total and verdict is what the faces give. It refuses faces that cannot be.

    A system's own judgement stands as it was ruled.
    """
    assert roll.formula
    results, stored = record_of(roll).results, roll.formula.outcomes
    if len(results) != len(stored):
        return False
    outcomes = tuple(map(outcome_of, results, (each.terms for each in stored)))
    worked = with_formula(roll, replace(roll.formula, outcomes=outcomes))
    return roll == (replace(worked, verdict=roll.verdict) if roll.judgement else worked)
