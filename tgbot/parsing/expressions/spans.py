"""A span of time that is left to the dice: «1к6 ч», «2d6+10 минут»."""

import re
from datetime import timedelta
from typing import NamedTuple

from domain.dice.tree import Expression
from tgbot.parsing import durations
from tgbot.parsing.errors import quote
from tgbot.parsing.expressions.reading import take_amount
from tgbot.parsing.words import Words

_SPAN = re.compile(
    r"(?:через +|на +)?\+? ?"
    r"(?P<dice>(?P<count>[0-9]*+)(?P<die>[dдк])(?P<rest>[0-9]++(?:[-+*][0-9]++)*))"
    r"(?P<gap> ?)(?P<unit>[^\W\d_]++)(?!\w)"
)


class RolledSpan(NamedTuple):
    expression: Expression
    unit: timedelta


def take_rolled_span(words: Words) -> RolledSpan | None:
    """Try it before `take_duration`, to which «1д6ч» is a day and six hours."""
    found = words.ahead(words.position).take_pattern(_SPAN)
    unit = found and durations.DURATION.fullmatch(f"1{found['unit']}")
    if not found or not unit:
        return None
    may_be_days = found["count"] and found["die"] != "к" and found["rest"].isdigit()
    if may_be_days and found["die"] == "д" and not found["gap"]:
        return None
    words.take_pattern(_SPAN)
    if may_be_days and (found["die"] == "д" or not found["gap"]):
        count, rest = found["count"][:9], f"{found['rest'][:9]} {found['unit']}"
        readings = (f"{count}к{rest}", f"{count} дн {rest}")
        question = f"{quote(found[0])} — это кубики или дни?"
        raise words.ask(question, zip(readings, readings, strict=True))
    amount = take_amount(Words(found["dice"]))
    return RolledSpan(amount.expression, durations.duration(unit)) if amount else None
