"""All that can be known of a roll before it is cast, and so all of its refusals.

The faces are fixed by a committed secret. A refusal that followed from one would tell the roller
what the next die is, and would let a bad die be thrown away. So whatever *might* go wrong is
refused here, and a roll that has passed always ends in a result.
"""

from collections.abc import Mapping
from math import ceil, sqrt
from typing import NamedTuple

from domain.dice import limits, refusals
from domain.dice.tree import (
    ARITHMETIC,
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
    Pool,
    Reroll,
    Sheet,
    Target,
    Twice,
    names_in,
)
from domain.game.limits import MODIFIER

# A chain of rerolls has no worst case, so room is kept for this many standard deviations.
_MARGIN = 12


class Range(NamedTuple):
    """No value falls outside it, though some within it may never come."""

    low: int
    high: int


def check(expression: Expression, sheet: Sheet) -> int:
    """Refuse the roll, or say how many dice it has to spare for explosions and rerolls."""
    return _check(expression, _Survey(sheet))


def check_unseen(expression: Expression) -> None:
    """For a hidden sheet. Whatever its numbers are, the refusal and the dice are the same."""
    _check(expression, _BlindSurvey({}))


def _check(expression: Expression, survey: "_Survey") -> int:
    results = [part.times for part in expression.parts]
    if min(results) < 1 or sum(results) > limits.RESULTS:
        raise refusals.TooManyResults
    for part in expression.parts:
        survey.range(part.formula, part.times)
        match part.target:
            case Target(_, Number(value)):  # No modifier, so it may be as large as a total.
                _within_limit(Range(value, value))
            case Target(_, formula):
                survey.range(formula, part.times)
    if survey.first_dice + survey.more_dice > limits.DICE_CAST:
        raise refusals.MayCastTooMany
    return limits.DICE_CAST - survey.first_dice


def range_of(node: Node, sheet: Sheet) -> Range:
    """For a command whose amount has bounds of its own, to refuse it before the dice."""
    return _Survey(sheet).range(node, times=1)


def range_within(node: Node, names: Mapping[str, Range]) -> Range:
    """Refuse it now if it might be refused later, when its names have settled within these."""
    survey = _LooseSurvey(names)
    values = survey.range(node, times=1)
    if survey.first_dice > limits.DICE_TYPED:
        raise refusals.TooManyDice
    if survey.first_dice + survey.more_dice > limits.DICE_CAST:
        raise refusals.MayCastTooMany
    return values


def combined(left: Range, operation: str, right: Range) -> Range:
    if operation == "/" and right.low <= 0 <= right.high:
        raise refusals.MayDivideByZero
    corners = [ARITHMETIC[operation](one, other) for one in left for other in right]
    return _within_limit(Range(min(corners), max(corners)))


def _within_limit(values: Range) -> Range:
    if max(-values.low, values.high) > limits.VALUE:
        raise refusals.TotalTooLarge
    return values


class _Survey:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.typed_dice = 0
        self.first_dice = 0  # At most, before any explosion or reroll.
        self.more_dice = 0

    def range(self, node: Node, times: int) -> Range:
        match node:
            case Number() | Name():
                value = self._constant(node)
                return _within_limit(Range(value, value))
            case Pool():
                return self._pool(node, times)
            case Bracketed(inner) | Labelled(inner):
                return self.range(inner, times)
            case Twice(inner):
                return self.range(inner, times * 2)
            case Negated(inner):
                low, high = self.range(inner, times)
                return Range(-high, -low)
            case Extreme(operands, highest):
                ends = zip(*(self.range(each, times) for each in operands), strict=True)
                return Range(*map(max if highest else min, ends))
            case Chain(first, rest):
                values = self.range(first, times)
                for operation, term in rest:
                    values = combined(values, operation, self.range(term, times))
                return values

    def _constant(self, node: Number | Name) -> int:
        if isinstance(node, Name):
            if node.name not in self.sheet:
                raise refusals.UnknownName(node.name)
            return self.sheet[node.name]
        if node.value > MODIFIER:
            raise refusals.NumberTooLarge
        return node.value

    def _pool(self, pool: Pool, times: int) -> Range:
        if not limits.FEWEST_SIDES <= pool.sides <= limits.MOST_SIDES:
            raise refusals.NoSuchDie
        _check_steps(pool)
        if isinstance(pool.count, Number):
            if not pool.count.value:
                raise refusals.EmptyPool
            fewest = most = pool.count.value
        else:
            fewest, most = (max(count, 0) for count in self.range(pool.count, times))
        if fewest == most:
            self.typed_dice += most * times
        if self.typed_dice > limits.DICE_TYPED:
            raise refusals.TooManyDice
        self.first_dice += most * times
        if pool.steps:
            self.more_dice += _more_dice(pool, most * times)
        return _pool_range(pool, fewest, most)


class _BlindSurvey(_Survey):
    def range(self, node: Node, times: int) -> Range:
        if isinstance(node, Pool) and names_in(node):
            raise refusals.BetraysNumbers
        return Range(-MODIFIER, MODIFIER) if isinstance(node, Name) else super().range(node, times)


class _LooseSurvey(_Survey):
    def __init__(self, names: Mapping[str, Range]) -> None:
        super().__init__({})
        self.names = names

    def range(self, node: Node, times: int) -> Range:
        if isinstance(node, Name) and node.name in self.names:
            return _within_limit(self.names[node.name])
        if isinstance(node, Number):
            return _within_limit(Range(node.value, node.value))
        return super().range(node, times)


def _check_steps(pool: Pool) -> None:
    kinds = {(type(step), isinstance(step, Drop) and step.highest) for step in pool.steps}
    counted_early = any(isinstance(step, CountSuccesses) for step in pool.steps[:-1])
    if len(kinds) < len(pool.steps) or counted_early:
        raise refusals.ClashingSteps


def _more_dice(pool: Pool, dice: int) -> int:
    """How many dice the steps add: the worst case, or what is all but never exceeded."""
    more = 0
    for step in pool.steps:
        if isinstance(step, Reroll) and step.once:
            more += dice
        elif isinstance(step, Reroll):
            if (added := _chains(pool, step, dice)) is None:
                raise refusals.EndlessReroll
            more += added
        elif isinstance(step, Explode):
            worst = dice * limits.EXPLOSIONS
            added = min(_chains(pool, step, dice) or worst, worst)
            more += added
            dice += added
    return more


def _chains(pool: Pool, step: Explode | Reroll, dice: int) -> int | None:
    """The dice cast if each of these is followed by others until one misses. None if none can."""
    again = sum(map(pool.trigger(step).holds, pool.values)) / pool.sides
    return None if again == 1 else ceil((dice + _MARGIN * sqrt(dice * again)) / (1 - again))


def _pool_range(pool: Pool, fewest: int, most: int) -> Range:
    low, high = pool.values[0], pool.values[-1]
    for step in pool.steps:
        match step:
            case Keep(_, count):
                fewest, most = min(fewest, count), min(most, count)
            case Drop(_, count):
                fewest, most = max(fewest - count, 0), max(most - count, 0)
            case Floor(value):
                low, high = max(low, value), max(high, value)
            case Ceiling(value):
                low, high = min(low, value), min(high, value)
            case CountSuccesses():
                low, high = 0, 1
            case Explode() | Reroll():
                low, high = min(low, pool.values[0]), max(high, pool.values[-1])
                most *= 1 + limits.EXPLOSIONS * isinstance(step, Explode)
    return combined(Range(fewest, most), "*", Range(low, high))
