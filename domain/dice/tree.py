"""What a roll asks for. Brackets are kept, so a tree is written just as it was read."""

import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from domain.game.value import Value

ARITHMETIC: Mapping[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
COMPARISONS: Mapping[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}
FATE_SIDES = 3

Sheet = Mapping[str, int]


class Condition(Value):
    comparison: str
    number: int

    def holds(self, value: int) -> bool:
        return bool(COMPARISONS[self.comparison](value, self.number))


class Keep(Value):
    highest: bool
    count: int


class Drop(Value):
    highest: bool
    count: int


class Explode(Value):
    when: Condition | None = None  # None is the top face.


class Reroll(Value):
    when: Condition
    once: bool


class Floor(Value):
    value: int


class Ceiling(Value):
    value: int


class CountSuccesses(Value):
    when: Condition


Step = Keep | Drop | Explode | Reroll | Floor | Ceiling | CountSuccesses


class Number(Value):
    value: int


class Name(Value):
    """A number from the roller's sheet."""

    name: str


class Pool(Value):
    """Dice of one kind. Its steps act in order, each on the dice that are still kept."""

    count: "Node"
    sides: int
    steps: tuple[Step, ...] = ()
    fate: bool = False

    @property
    def values(self) -> range:
        """What each face is worth, from the first to the last."""
        return range(-1, 2) if self.fate else range(1, self.sides + 1)

    def trigger(self, step: Explode | Reroll) -> Condition:
        return step.when or Condition("=", self.values[-1])


class Bracketed(Value):
    inner: "Node"


class Negated(Value):
    inner: "Node"


class Labelled(Value):
    inner: "Node"
    label: str


class Twice(Value):
    """Rolled twice over, for the higher total or the lower."""

    inner: "Node"
    highest: bool


class Extreme(Value):
    """The highest or the lowest of several formulas. Of equal ones, the first."""

    operands: tuple["Node", ...]
    highest: bool


class Chain(Value):
    """A sum or a product, worked from the left. Flat, so that only brackets make a tree deep."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]


Node = Number | Name | Pool | Bracketed | Negated | Labelled | Twice | Extreme | Chain


class Target(Value):
    comparison: str
    formula: Node


class Part(Value):
    """What gives one result, or the same kind of result several times."""

    formula: Node
    target: Target | None = None
    times: int = 1


class Expression(Value):
    parts: tuple[Part, ...]


def operands_of(node: Node) -> tuple[Node, ...]:
    match node:
        case Pool(inner) | Bracketed(inner) | Negated(inner) | Labelled(inner) | Twice(inner):
            return (inner,)
        case Extreme(operands):
            return operands
        case Chain(first, rest):
            return (first, *(term for _, term in rest))
    return ()


def names_in(whole: Expression | Node) -> set[str]:
    match whole:
        case Expression(parts):
            formulas = (each.formula for part in parts for each in (part, part.target) if each)
            return set().union(*map(names_in, formulas))
        case Name(name):
            return {name}
    return set().union(*map(names_in, operands_of(whole)))


class PlainSum(Value):
    """`groups` are (count, sides); a negative count subtracts those dice."""

    groups: tuple[tuple[int, int], ...]
    modifiers: tuple[int, ...]


def plain_sum(expression: Expression) -> PlainSum | None:
    """The expression as dice and numbers that are only added and subtracted, if it is no more."""
    part, *others = expression.parts
    if others or part.target or part.times > 1:
        return None
    groups, modifiers = [], []
    for sign, node in _signed_terms(part.formula):
        match node:
            case Number(value) if sign:
                modifiers.append(sign * value)
            case Pool(Number(count), sides, (), False) if sign:
                groups.append((sign * count, sides))
            case _:
                return None
    return PlainSum(tuple(groups), tuple(modifiers))


def _signed_terms(node: Node) -> Iterator[tuple[int, Node]]:
    """A factor has the sign 0."""
    terms = (("+", node.first), *node.rest) if isinstance(node, Chain) else (("+", node),)
    for operation, term in terms:
        sign = {"+": 1, "-": -1}.get(operation, 0)
        yield (-sign, term.inner) if isinstance(term, Negated) else (sign, term)


def kept_places(pool: Pool, size: int) -> range:
    """Which of so many dice, sorted from the lowest, the pool's keeps and drops leave."""
    places = range(size)
    for step in pool.steps:
        if isinstance(step, Keep | Drop):
            left = step.count if isinstance(step, Keep) else max(len(places) - step.count, 0)
            from_the_top = step.highest == isinstance(step, Keep)
            places = places[max(len(places) - left, 0) :] if from_the_top else places[:left]
    return places
