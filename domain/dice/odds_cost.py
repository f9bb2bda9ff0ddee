"""What exact odds would cost, worked out from the tree alone.

A unit is one pair of outcomes combined by icepool, about an eighth of a microsecond. The weights
were fitted by timing it, and err on the costly side.
"""

from math import log2
from typing import NamedTuple

from domain.dice import limits
from domain.dice.bounds import Range, check, combined, range_of
from domain.dice.refusals import OddsTooCostly
from domain.dice.tree import (
    Bracketed,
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
    Pool,
    Reroll,
    Sheet,
    Twice,
    kept_places,
)

MOST_WORK = 8_000_000
_PER_OUTCOME = 15  # Building a distribution costs more for each outcome than a pair does.
_PER_DISTRIBUTION = 300
_MOST_SIDES_TO_SORT = 300  # icepool recurses once for each.


class _Size(NamedTuple):
    outcomes: int
    bits: float  # Of the number of ways: long numbers are slow to multiply.


def check_cost(expression: Expression, sheet: Sheet, most: int = MOST_WORK) -> int:
    """Refuse what cannot be rolled or is too costly to count; or give the cost."""
    check(expression, sheet)
    meter = _Meter(sheet, most)
    for part in expression.parts:
        totals = meter.size(part.formula)
        if part.target and not isinstance(part.target.formula, Number):
            meter.pair(totals, meter.size(part.target.formula), outcomes=2)
        meter.pair(totals, _Size(1, 0), totals.outcomes)
    return round(meter.work)


def is_best_or_worst(kept: range, size: int) -> bool:
    """Then icepool has a formula, and need not sort the pool."""
    return len(kept) == 1 and kept[0] in (0, size - 1)


class _Meter:
    def __init__(self, sheet: Sheet, most: int) -> None:
        self.sheet = sheet
        self.most = min(most, MOST_WORK)
        self.work = 0.0

    def spend(self, work: float) -> None:
        self.work += work
        if self.work > self.most:
            raise OddsTooCostly

    def pair(self, one: _Size, other: _Size, outcomes: int) -> _Size:
        pairs = one.outcomes * other.outcomes
        size = _Size(min(pairs, outcomes), one.bits + other.bits)
        slowness = 1 + size.bits / 2000 + one.bits * other.bits / 100_000
        self.spend((pairs + _PER_OUTCOME * size.outcomes) * slowness + _PER_DISTRIBUTION)
        return size

    def size(self, node: Node) -> _Size:
        match node:
            case Number() | Name():
                return _Size(1, 0)
            case Pool():
                return self._pool(node)
            case Bracketed(inner) | Labelled(inner):
                return self.size(inner)
            case Negated(inner) | Twice(inner):
                once = self.size(inner)
                again = _Size(3, once.bits * isinstance(node, Twice))
                return self.pair(once, again, once.outcomes)
            case Extreme(operands):
                size = _Size(1, 0)
                for each in map(self.size, operands):
                    size = self.pair(size, each, size.outcomes + each.outcomes)
                return size
            case Chain(first, rest):
                size, values = self.size(first), range_of(first, self.sheet)
                for operation, term in rest:
                    values = combined(values, operation, range_of(term, self.sheet))
                    size = self.pair(size, self.size(term), _width(values))
                return size

    def _pool(self, pool: Pool) -> _Size:
        sizes = self.size(pool.count)
        fewest, most = (max(count, 0) for count in range_of(pool.count, self.sheet))
        die = self._one_die(pool)
        if any(isinstance(step, Keep | Drop) for step in pool.steps):
            for count in range(fewest, most + 1):
                self._keep(pool, die, count)
        else:
            total = die
            for _ in range(most - 1):
                total = self.pair(total, die, total.outcomes + die.outcomes - 1)
        outcomes = min(_width(range_of(pool, self.sheet)), 1 + most * (die.outcomes + 1))
        size = _Size(outcomes, sizes.bits + most * die.bits)
        for _ in range(fewest, most + 1):
            self.pair(size, _Size(1, size.bits if fewest < most else 0), outcomes)
        return size

    def _one_die(self, pool: Pool) -> _Size:
        """Here `outcomes` is the width of the die's range, as its sums fill any gaps."""
        floors = [step.value for step in pool.steps if isinstance(step, Floor)]
        width = max([pool.sides, *floors]) + 1
        bits = log2(pool.sides) * (1 + sum(isinstance(step, Reroll) for step in pool.steps))
        counted = any(isinstance(step, CountSuccesses) for step in pool.steps)
        explosion = next((step for step in pool.steps if isinstance(step, Explode)), None)
        setup = (pool.sides * _PER_OUTCOME + _PER_DISTRIBUTION) * (1 + 3 * len(pool.steps))
        self.spend(setup)
        die = _Size(2 if counted else width, bits)
        if not explosion:
            return die
        exploding = sum(map(pool.trigger(explosion).holds, pool.values)) + 1
        rerolled_later = any(isinstance(step, Reroll) for step in pool.steps[1:])
        hit = _Size(die.outcomes if rerolled_later else min(exploding, die.outcomes), bits)
        chain = die
        for _ in range(limits.EXPLOSIONS):
            outcomes = chain.outcomes + die.outcomes - 1
            chain = _Size(outcomes, self.pair(chain, hit, outcomes).bits)
            self.spend(setup + 2 * outcomes * _PER_OUTCOME)
        return chain

    def _keep(self, pool: Pool, die: _Size, count: int) -> None:
        first = next(at for at, step in enumerate(pool.steps) if isinstance(step, Keep | Drop))
        exploded = any(isinstance(step, Explode) for step in pool.steps)
        if exploded or not all(
            isinstance(step, Keep | Drop | CountSuccesses) for step in pool.steps[first:]
        ):
            # Dice that are chosen and then changed, or chosen from a pool of no fixed size,
            # would have to be counted throw by throw.
            raise OddsTooCostly
        kept = kept_places(pool, count)
        if is_best_or_worst(kept, count):
            self.pair(_Size(pool.sides, count * die.bits), _Size(10, count * die.bits), pool.sides)
            return
        if pool.sides > _MOST_SIDES_TO_SORT:
            raise OddsTooCostly
        deepest = min(kept.stop, count - kept.start)
        totals = len(kept) * (1 if isinstance(pool.steps[-1], CountSuccesses) else pool.sides)
        states = pool.sides * (deepest + 1) * (count + 1)
        self.spend(states * (40 + totals / 2) * (1 + count * die.bits / 2000))


def _width(values: Range) -> int:
    return values.high - values.low + 1
