"""Working out a formula or a test that has no dice.

Odds judge a roll once for each way that it may fall, so a formula is read once, into closures.
"""

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache

from domain.dice import grammar, limits
from domain.dice.refusals import MayDivideByZero, TotalTooLarge, UnknownName, Unreadable
from domain.dice.tree import (
    ARITHMETIC,
    COMPARISONS,
    Bracketed,
    Chain,
    Extreme,
    Labelled,
    Name,
    Negated,
    Node,
    Number,
    Sheet,
    names_in,
    operands_of,
)
from domain.own.rulebook.model import AllOf, AnyOf, Compare, Formula, Test

SIGNS = {**COMPARISONS, "!=": operator.ne}
OPPOSITES = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}

Numbers = Mapping[str, int]
_Worker = Callable[[Sheet], int]
_CACHED = 8192


@lru_cache(maxsize=_CACHED)
def tree_of(formula: Formula) -> Node:
    part, *others = grammar.read(formula).parts
    if others or part.target or part.times != 1:
        raise Unreadable
    return part.formula


@lru_cache(maxsize=_CACHED)
def _names(formula: Formula) -> frozenset[str]:
    return frozenset(names_in(tree_of(formula)))


def names_of(*formulas: Formula | None) -> frozenset[str]:
    return frozenset().union(*(_names(formula) for formula in formulas if formula))


@lru_cache(maxsize=_CACHED)
def terms_in(formula: Formula) -> int:
    """Its size, by which the cost of working it out is bounded."""
    return _size(tree_of(formula))


def _size(node: Node) -> int:
    return 1 + sum(map(_size, operands_of(node)))


def value_of(formula: Formula, numbers: Numbers) -> int:
    try:
        value = _worker_of(formula)(numbers)
    except ZeroDivisionError:
        raise MayDivideByZero from None
    except KeyError as missing:
        raise UnknownName(missing.args[0]) from None
    if abs(value) > limits.VALUE:
        raise TotalTooLarge
    return value


def holds(test: Test | None, numbers: Numbers) -> bool:
    """From the left, and no further than it has to, so that a test may guard a division."""
    match test:
        case Compare(left, sign, right):
            return bool(SIGNS[sign](value_of(left, numbers), value_of(right, numbers)))
        case AllOf(parts):
            return all(holds(part, numbers) for part in parts)
        case AnyOf(parts):
            return any(holds(part, numbers) for part in parts)
    return True


def negation(test: Test) -> Test:
    match test:
        case Compare(left, sign, right):
            return Compare(left, OPPOSITES[sign], right)
        case AllOf(parts):
            return AnyOf(tuple(map(negation, parts)))
        case AnyOf(parts):
            return AllOf(tuple(map(negation, parts)))


@lru_cache(maxsize=_CACHED)
def _worker_of(formula: Formula) -> _Worker:
    return _worker(tree_of(formula))


def _worker(node: Node) -> _Worker:
    match node:
        case Number(value):
            return lambda _: value
        case Name(name):
            return operator.itemgetter(name)
        case Bracketed(inner) | Labelled(inner):
            return _worker(inner)
        case Negated(inner):
            positive = _worker(inner)
            return lambda numbers: -positive(numbers)
        case Extreme(operands, highest):
            pick, workers = max if highest else min, list(map(_worker, operands))
            return lambda numbers: pick([work(numbers) for work in workers])
        case Chain():
            return _chain(node)
    raise Unreadable


def _chain(chain: Chain) -> _Worker:
    first = _worker(chain.first)
    rest = [(ARITHMETIC[operation], _worker(term)) for operation, term in chain.rest]

    def work(numbers: Sheet) -> int:
        value = first(numbers)
        for operation, term in rest:
            value = operation(value, term(numbers))
        return value

    return work
