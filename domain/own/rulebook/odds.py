"""The exact chance of each outcome. It is counted while a card is drawn, so it has little time.

Outcomes may ask about the kept dice and the total at once, so the two are counted together. Work
is in the units of `domain.dice.odds_cost`, and is paid for before it is done.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, partial

from domain.dice.odds import odds as dice_odds
from domain.dice.odds_cost import check_cost
from domain.dice.refusals import OddsTooCostly
from domain.dice.tree import (
    ARITHMETIC,
    Bracketed,
    Chain,
    Expression,
    Extreme,
    Labelled,
    Name,
    Negated,
    Node,
    Number,
    Part,
    Pool,
    Twice,
    names_in,
)
from domain.own.rulebook.formulas import Numbers, terms_in, tree_of
from domain.own.rulebook.model import DICE, TOTAL, RollRule, sides
from domain.own.rulebook.rolls import Plan, place_of

_CARD_WORK = 2_000_000  # About a quarter of a second.
_BUTTON_WORK = 1_000_000
_PER_PAIR = 6
_PER_TERM = 4

_Fall = tuple[int, int]  # The kept dice, and the total.
_Ways = Mapping[_Fall, int]


def odds(plan: Plan, buttons: int = 1) -> tuple[Fraction, ...] | None:
    """For each outcome in its order, or None if that costs too much.

    `buttons` is how many odds the card shows, which share its time.
    """
    return odds_within(plan, min(_BUTTON_WORK, _CARD_WORK // max(buttons, 1)))


def chance_of_success(plan: Plan, buttons: int = 1) -> Fraction | None:
    if not plan.rule.can_fail or (chances := odds(plan, buttons)) is None:
        return None
    outcomes = zip(plan.rule.outcomes, chances, strict=True)
    return sum((chance for outcome, chance in outcomes if outcome.success), Fraction())


def odds_within(plan: Plan, work: int) -> tuple[Fraction, ...] | None:
    return _odds(plan.rule, plan.names, work)


@lru_cache(maxsize=4096)
def _odds(
    rule: RollRule, names: tuple[tuple[str, int], ...], work: int
) -> tuple[Fraction, ...] | None:
    numbers = dict(names)
    tally = _Tally(numbers, work)
    terms = sum(terms_in(side) for outcome in rule.outcomes for side in sides(outcome.when))
    try:
        falls = tally.ways(tree_of(rule.dice))
        tally.spend(len(falls) * (terms + 1) * _PER_TERM)
    except OddsTooCostly:
        return None
    ways = [0] * len(rule.outcomes)
    for (dice, total), count in falls.items():
        numbers[DICE], numbers[TOTAL] = dice, total
        ways[place_of(rule, numbers)] += count
    return tuple(Fraction(count, sum(ways)) for count in ways)


class _Tally:
    def __init__(self, numbers: Numbers, work: int) -> None:
        self._numbers = numbers
        self._left = work

    def spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise OddsTooCostly

    def ways(self, node: Node) -> _Ways:
        match node:
            case Number(value):
                return {(0, value): 1}
            case Name(name):
                return {(0, self._numbers[name]): 1}
            case Pool():
                return self._pool(node)
            case Bracketed(inner) | Labelled(inner):
                return self.ways(inner)
            case Negated(inner):
                return self._paired({(0, 0): 1}, self.ways(inner), partial(_worked, "-"))
            case Twice(inner, highest):
                return self.ways(Extreme((inner, inner), highest))
            case Extreme((first, *others), highest):
                falls = self.ways(first)
                for other in others:
                    falls = self._paired(falls, self.ways(other), partial(_picked, highest))
                return falls
            case Chain(first, rest):
                falls = self.ways(first)
                for operation, term in rest:
                    falls = self._paired(falls, self.ways(term), partial(_worked, operation))
                return falls
        raise OddsTooCostly

    def _pool(self, pool: Pool) -> _Ways:
        if pool.count == Number(1) and not pool.steps:  # Most games never need icepool loaded.
            self.spend(pool.sides)
            return {(value, value): 1 for value in pool.values}
        expression = Expression((Part(pool),))
        names = tuple((name, self._numbers[name]) for name in sorted(names_in(pool)))
        self.spend(check_cost(expression, dict(names), self._left))
        return _pool_ways(expression, names)

    def _paired(self, one: _Ways, other: _Ways, join: Callable[[_Fall, _Fall], _Fall]) -> _Ways:
        bits = max(one.values()).bit_length() * max(other.values()).bit_length()
        self.spend(len(one) * len(other) * (_PER_PAIR + bits // 50_000))
        falls: Counter[_Fall] = Counter()
        for left, left_ways in one.items():
            for right, right_ways in other.items():
                falls[join(left, right)] += left_ways * right_ways
        return falls


@lru_cache(maxsize=128)
def _pool_ways(pool: Expression, names: tuple[tuple[str, int], ...]) -> _Ways:
    return {(total, total): ways for total, ways in dice_odds(pool, dict(names))[0].ways}


def _worked(operation: str, left: _Fall, right: _Fall) -> _Fall:
    return left[0] + right[0], ARITHMETIC[operation](left[1], right[1])


def _picked(highest: bool, left: _Fall, right: _Fall) -> _Fall:
    """Of two equal totals the first is kept, as in casting."""
    return right if (right[1] > left[1] if highest else right[1] < left[1]) else left
