"""The grammar of dice. Every typed spelling is put into this one before it is read."""

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from itertools import accumulate
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

from domain.dice import limits, tree
from domain.dice.refusals import ExpressionTooLong, TooDeep, Unreadable

if TYPE_CHECKING:
    from lark import Lark

# A target's comparison stands between spaces, which tells `3d6! >= 5` from `3d6!>=5`.
GRAMMAR = r"""
expression: part (", " part)*
part: [TIMES] sum [target]
target: AGAINST sum

?sum: product (ADD product)*
?product: factor (MULTIPLY factor)*
?factor: term | "-" term -> negated
?term: value | value LABEL -> labelled
?value: atom | pool | TWICE sum ")" -> twice | EXTREME sum (";" sum)+ ")" -> extreme
?atom: NUMBER -> number | NAME -> name | "(" sum ")" -> bracketed

pool: atom SIDES step*
step: KEEP NUMBER -> keep
    | DROP NUMBER -> drop
    | "!" [condition] -> explode
    | REROLL condition -> reroll
    | "min" NUMBER -> floor
    | "max" NUMBER -> ceiling
    | "cs" condition -> count_successes
condition: NUMBER -> face | COMPARISON FACE

TIMES.2: /[0-9]+x/
AGAINST: / ([<>]=?|=) /
COMPARISON: /[<>]=?|=/
ADD: /[-+]/
MULTIPLY: /[*\/]/
TWICE: /(hi|lo)\(/
EXTREME: /(most|least)\(/
SIDES: /d([0-9]+|F)/
KEEP: /k[hl]/
DROP: /d[hl]/
REROLL: /r[or]/
NUMBER: /[0-9]+/
FACE: /-?[0-9]+/
NAME: /\{[^{}\n]+\}/
LABEL: /\[[^\[\]\n]+\]/
"""

_PLAIN_TERM = re.compile(r"([-+]?)([0-9]+)(?:d([0-9]+))?")
_PLAIN_SUM = re.compile(r"[0-9]++(?:d[0-9]+)?(?:[-+][0-9]++(?:d[0-9]+)?)*")
_BRACKET_OR_TEXT = re.compile(r"[()]|\[[^\[\]]*\]|\{[^{}]*\}")


def _chain(items: list[Any]) -> tree.Chain:
    return tree.Chain(items[0], tuple(zip(map(str, items[1::2]), items[2::2], strict=True)))


def _pool(items: list[Any]) -> tree.Pool:
    count, sides, *steps = items
    fate = sides == "dF"
    return tree.Pool(count, tree.FATE_SIDES if fate else int(sides[1:]), tuple(steps), fate)


# What each rule makes of its items.
_BUILDERS: Mapping[str, Callable[[list[Any]], object]] = {
    "expression": lambda items: tree.Expression(tuple(items)),
    "part": lambda items: tree.Part(items[1], items[2], int(items[0][:-1]) if items[0] else 1),
    "target": lambda items: tree.Target(items[0].strip(), items[1]),
    "sum": _chain,
    "product": _chain,
    "negated": lambda items: tree.Negated(items[0]),
    "labelled": lambda items: tree.Labelled(items[0], items[1][1:-1]),
    "twice": lambda items: tree.Twice(items[1], highest=items[0] == "hi("),
    "extreme": lambda items: tree.Extreme(tuple(items[1:]), highest=items[0] == "most("),
    "number": lambda items: tree.Number(int(items[0])),
    "name": lambda items: tree.Name(items[0][1:-1]),
    "bracketed": lambda items: tree.Bracketed(items[0]),
    "pool": _pool,
    "keep": lambda items: tree.Keep(items[0] == "kh", int(items[1])),
    "drop": lambda items: tree.Drop(items[0] == "dh", int(items[1])),
    "explode": lambda items: tree.Explode(items[0]),
    "reroll": lambda items: tree.Reroll(items[1], once=items[0] == "ro"),
    "floor": lambda items: tree.Floor(int(items[0])),
    "ceiling": lambda items: tree.Ceiling(int(items[0])),
    "count_successes": lambda items: tree.CountSuccesses(items[0]),
    "condition": lambda items: tree.Condition(str(items[0]), int(items[1])),
    "face": lambda items: tree.Condition("=", int(items[0])),
}


@lru_cache(maxsize=1024)
def read(text: str) -> tree.Expression:
    """The tree of what `notation.written` wrote. Any other text is refused, as a log may lie."""
    if len(text) > limits.STORED_LENGTH:
        raise ExpressionTooLong
    # Most rolls are plain sums, and those need not wait for lark to load.
    return _plain_sum(text) if _PLAIN_SUM.fullmatch(text) else parsed(text)


def parsed(text: str) -> tree.Expression:
    """`read`, with no cache and no short cut."""
    from lark import UnexpectedInput

    turns = ({"(": 1, ")": -1}.get(found, 0) for found in _BRACKET_OR_TEXT.findall(text))
    if max(accumulate(turns), default=0) > limits.BRACKETS + 1:  # One more, for `hi(` or `lo(`.
        raise TooDeep
    try:
        return cast(tree.Expression, _parser().parse(text))
    except UnexpectedInput:
        raise Unreadable from None


@cache
def _parser() -> "Lark":
    from lark import Lark

    builders = SimpleNamespace(**_BUILDERS)
    return Lark(GRAMMAR, start="expression", parser="lalr", transformer=builders)


def _plain_sum(text: str) -> tree.Expression:
    terms: list[tuple[str, tree.Node]] = []
    for sign, digits, sides in _PLAIN_TERM.findall(text):
        number = tree.Number(int(digits))
        terms.append((sign, tree.Pool(number, int(sides)) if sides else number))
    (_, first), *rest = terms
    return tree.Expression((tree.Part(tree.Chain(first, tuple(rest)) if rest else first),))
