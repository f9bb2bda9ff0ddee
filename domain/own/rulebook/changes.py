"""What an outcome or a deadline does to a track."""

from typing import NamedTuple

from domain.dice import casting, grammar
from domain.dice.bounds import Range
from domain.dice.record import Record
from domain.own.rulebook.formulas import Numbers, names_of
from domain.own.rulebook.model import Change
from domain.own.rulebook.sheets import Sheet, clamped


class Moved(NamedTuple):
    record: Record  # Of the amount. It has no faces if the amount has no dice.
    before: int
    after: int


def moved(change: Change, sheet: Sheet, draw: casting.Draw, rolled: Numbers | None = None) -> Moved:
    """Cast the amount, if it has dice, and move the track within its bounds.

    `rolled` are the `numbers` of the ruling that it follows, and then it cannot be refused. After
    a deadline it can, before any die.
    """
    known = rolled or {}
    before = sheet.number(change.track)
    numbers = {n: known[n] if n in known else sheet.number(n) for n in names_of(change.amount)}
    record = casting.cast(grammar.read(change.amount), draw, numbers)
    after = level_after(change, record.results[0].total, before, sheet.bounds[change.track])
    return Moved(record, before, after)


def level_after(change: Change, amount: int, before: int, within: Range) -> int:
    """An amount below zero counts as none, so that a minus never heals."""
    if change.sign == "=":
        return clamped(amount, within)
    return clamped(before + max(amount, 0) * (-1 if change.sign == "-" else 1), within)
