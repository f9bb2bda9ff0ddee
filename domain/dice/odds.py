"""Exact odds, by icepool. They take a chain of rerolls to run to its end, however long."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from domain.dice import limits
from domain.dice.odds_cost import check_cost, is_best_or_worst
from domain.dice.tree import (
    ARITHMETIC,
    COMPARISONS,
    Bracketed,
    Ceiling,
    Chain,
    CountSuccesses,
    Drop,
    Explode,
    Expression,
    Extreme,
    Floor,
    Keep,
    Labelled,
    Name,
    Negated,
    Node,
    Number,
    Part,
    Pool,
    Reroll,
    Sheet,
    Step,
    Twice,
    kept_places,
)
from domain.game.value import Value

Distribution = Any  # An `icepool.Die`; the library ships no types.


class Odds(Value):
    part: Part
    ways: tuple[tuple[int, int], ...]  # (total, in how many ways), from the lowest total.
    chance: Fraction | None  # Of meeting the target.

    @property
    def all_ways(self) -> int:
        return sum(ways for _, ways in self.ways)

    @property
    def mean(self) -> Fraction:
        return Fraction(sum(total * ways for total, ways in self.ways), self.all_ways)

    @property
    def low(self) -> int:
        return self.ways[0][0]

    @property
    def high(self) -> int:
        return self.ways[-1][0]


def odds(expression: Expression, sheet: Sheet) -> tuple[Odds, ...]:
    """One for each part. What passes `check_cost` may still take about a second."""
    check_cost(expression, sheet)
    return tuple(_odds(part, sheet) for part in expression.parts)


def _odds(part: Part, sheet: Sheet) -> Odds:
    totals = _distribution(part.formula, sheet)
    chance = None
    if part.target:
        target = _distribution(part.target.formula, sheet)
        met = totals.binary_operator(target, COMPARISONS[part.target.comparison])
        chance = Fraction(met.quantity(True), met.denominator())
    return Odds(part, tuple(totals.items()), chance)


def _evenly(values: Sequence[int]) -> Distribution:
    from icepool import Die

    return Die(values)


def _distribution(node: Node, sheet: Sheet) -> Distribution:
    match node:
        case Number(value):
            return _evenly([value])
        case Name(name):
            return _evenly([sheet[name]])
        case Pool(count):
            die = _one_die(node)
            sizes = _distribution(count, sheet).clip(0)
            return sizes.map(lambda size: _pool(node, die, size), star=False)
        case Bracketed(inner) | Labelled(inner):
            return _distribution(inner, sheet)
        case Negated(inner):
            return -_distribution(inner, sheet)
        case Twice(inner, highest):
            once = _distribution(inner, sheet)
            return once.highest(2) if highest else once.lowest(2)
        case Extreme(operands, highest):
            from icepool import highest as most
            from icepool import lowest as least

            return (most if highest else least)(*(_distribution(each, sheet) for each in operands))
        case Chain(first, rest):
            totals = _distribution(first, sheet)
            for operation, term in rest:
                totals = ARITHMETIC[operation](totals, _distribution(term, sheet))
            return totals


def _one_die(pool: Pool) -> Distribution:
    """A die after the steps that need no other dice, which come before any keeping."""
    steps = pool.steps
    alone = next((at for at, step in enumerate(steps) if isinstance(step, Keep | Drop)), None)
    return _after(_evenly(pool.values), pool, steps[:alone])


def _pool(pool: Pool, die: Distribution, size: int) -> Distribution:
    kept = kept_places(pool, size)
    if not kept:
        return _evenly([0])
    if not any(isinstance(step, Keep | Drop) for step in pool.steps):
        return size @ die
    last = pool.steps[-1]
    if is_best_or_worst(kept, size):
        one = die.highest(size) if kept.start else die.lowest(size)
        return _after(one, pool, [last])
    chosen = die.pool(size)[kept.start : kept.stop]
    if isinstance(last, CountSuccesses):
        return chosen.keep_outcomes(last.when.holds).size()
    return chosen.sum()


def _after(die: Distribution, pool: Pool, steps: Sequence[Step]) -> Distribution:
    for at, step in enumerate(steps):
        match step:
            case Floor(value):
                die = die.clip(min_outcome=value)
            case Ceiling(value):
                die = die.clip(max_outcome=value)
            case CountSuccesses(when):
                die = die.map(when.holds, star=False).map(int, star=False)
            case Reroll(when, once):
                again = _evenly([value for value in pool.values if once or not when.holds(value)])
                die = _mixed(die, when.holds, lambda _, again=again: again, lambda rest: rest)
            case Explode():
                return _exploded(die, pool, step, steps[at + 1 :])
    return die


def _exploded(die: Distribution, pool: Pool, step: Explode, later: Sequence[Step]) -> Distribution:
    """The worth of a die with all that it brings, each going through the later steps."""
    fresh = _evenly(pool.values)

    def worth(dice: Distribution) -> Distribution:
        return _after(dice, pool, later)

    chain = worth(fresh)
    for start in [fresh] * (limits.EXPLOSIONS - 1) + [die]:
        chain = _mixed(
            start, pool.trigger(step).holds, lambda hit, more=chain: worth(hit) + more, worth
        )
    return chain


def _mixed(die: Distribution, holds: Any, if_so: Any, if_not: Any) -> Distribution:
    """The die split by a condition, each half changed in its own way, and put together again."""
    from icepool import Die

    halves = zip(die.split(holds, star=False), (if_so, if_not), strict=True)
    weighed = [(change(half), half.denominator()) for half, change in halves if half.denominator()]
    return Die([half for half, _ in weighed], times=[weight for _, weight in weighed])
