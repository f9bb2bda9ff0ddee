"""A character's numbers and states, as a rulebook derives them from what the sheet stores."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from domain.dice import limits
from domain.dice.bounds import Range
from domain.dice.refusals import DiceRefusal, MayDivideByZero, UnknownName
from domain.game.state import name_key
from domain.own.rulebook.formulas import Numbers, holds, names_of, value_of
from domain.own.rulebook.model import Formula, Rulebook, Stat, State, Track
from domain.own.rulebook.refusals import Incalculable


class Holding(NamedTuple):
    state: State
    modifier: int


class Sheet(NamedTuple):
    """Names are spelled as in the rulebook, and a free stat's as on the sheet."""

    numbers: Numbers  # Stats, free ones too, and the tracks' current values.
    bounds: Mapping[str, Range]  # Of the rulebook's stats and tracks. A track's `high` is its full.
    states: tuple[Holding, ...]  # In the rulebook's order.
    failed: Mapping[str, Incalculable]  # Stats and tracks that are missing from `numbers`.
    doubtful: tuple[tuple[State, Incalculable], ...]  # States of which it cannot be told.

    def number(self, name: str) -> int:
        if name in self.numbers:
            return self.numbers[name]
        if name in self.failed:
            raise Incalculable(name, self.failed[name].by_zero)
        raise UnknownName(name)

    def value_of(self, formula: Formula) -> int:
        """Of a named difficulty, say."""
        return value_of(formula, {name: self.number(name) for name in names_of(formula)})


def sheet_of(book: Rulebook, own: Numbers, levels: Numbers) -> Sheet:
    """It never refuses: a formula that fails on this sheet refuses the rolls that need it.

    `own` are the numbers written on the sheet, which replace the rulebook's formulas. Under a
    track's name such a number is its greatest value. `levels` are the tracks' current values; a
    track with none is at its start. All are clamped to their bounds, and matched by `name_key`.
    What the rulebook does not know is left out, unless it has free stats.
    """
    written = {name_key(name): value for name, value in own.items()}
    current = {name_key(name): value for name, value in levels.items()}
    numbers: dict[str, int] = {}
    bounds: dict[str, Range] = {}
    failed: dict[str, Incalculable] = {}
    for key, each in _in_order(book.stats, book.tracks):
        mine = written.pop(key, None)
        try:
            if isinstance(each, Stat):
                value, within = _stat(each, mine, numbers)
            else:
                value, within = _track(each, mine, current.get(key), numbers)
        except DiceRefusal as refusal:
            failed[each.name] = _failure(each.name, refusal, failed)
        else:
            numbers[each.name], bounds[each.name] = clamped(value, within), within
    states, doubtful = [], []
    for state in book.states:
        try:
            if holds(state.when, numbers):
                states.append(Holding(state, value_of(state.modifier or "0", numbers)))
        except DiceRefusal as refusal:
            doubtful.append((state, _failure(state.name, refusal, failed)))
    if book.free_stats and written:
        numbers |= {name: value for name, value in own.items() if name_key(name) in written}
    return Sheet(numbers, bounds, tuple(states), failed, tuple(doubtful))


def clamped(value: int, within: Range) -> int:
    return max(within.low, min(value, within.high))


def needs(each: Stat | Track) -> frozenset[str]:
    if isinstance(each, Stat):
        return names_of(each.value, each.low, each.high)
    return names_of(each.greatest, each.low, each.start)


def _stat(stat: Stat, mine: int | None, numbers: Numbers) -> tuple[int, Range]:
    low = value_of(stat.low, numbers) if stat.low else -limits.VALUE
    high = value_of(stat.high, numbers) if stat.high else limits.VALUE
    return value_of(stat.value, numbers) if mine is None else mine, Range(low, max(low, high))


def _track(
    track: Track, mine: int | None, level: int | None, numbers: Numbers
) -> tuple[int, Range]:
    low = value_of(track.low, numbers)
    greatest = max(low, value_of(track.greatest, numbers) if mine is None else mine)
    if level is None:
        level = value_of(track.start, numbers) if track.start else greatest
    return level, Range(low, greatest)


def _failure(name: str, refusal: DiceRefusal, failed: Mapping[str, Incalculable]) -> Incalculable:
    if isinstance(refusal, UnknownName) and refusal.name in failed:
        return Incalculable(name, failed[refusal.name].by_zero)
    return Incalculable(name, isinstance(refusal, MayDivideByZero))


@lru_cache(maxsize=256)
def _in_order(
    stats: tuple[Stat, ...], tracks: tuple[Track, ...]
) -> Iterable[tuple[str, Stat | Track]]:
    """Each with its key, after all that it names, so that no chain of formulas recurses."""
    by_name: dict[str, Stat | Track] = {each.name: each for each in stats + tracks}
    order: Iterable[str] = by_name
    with suppress(CycleError):  # Only a forged log has a circle, and there its names fail.
        order = list(TopologicalSorter({n: needs(e) for n, e in by_name.items()}).static_order())
    return [(name_key(name), by_name[name]) for name in order if name in by_name]
