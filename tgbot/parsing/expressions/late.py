"""Notation that comes after a roll's reason has begun: «d20 атака с преимуществом»."""

import re
from dataclasses import replace

from tgbot.parsing import strays
from tgbot.parsing.leftovers import Stray
from tgbot.parsing.speech import counts_something

_MEANING = "Условие броска"
_NOTATION = re.compile(
    r"(?<![^\s(,;])(?:со? (?:преимуществом|помехой)|(?:dis)?adv(?:antage)?|dis"
    r"|(?:k[hl]|d[hl]|r[or]|cs)[<>=]*[0-9]+|успехи [0-9]+\+?)(?!\w)"
)
_CHOICE = re.compile(r"(?<![^\s(,;])(?:лучши|худши)[ей] [0-9]+(?!\w)")
_TARGET = re.compile(r"(?:(?<![^\s(,;])(?:против|vs|dc|сл|сложность) ?|[<>]=? ?)[0-9]+(?![\w-])")


def _counts_nothing(found: re.Match[str]) -> bool:
    """Not «против 3 воров»."""
    return not counts_something(found.string, found.end())


LATE_NOTATION = (
    strays.COMMAND,
    strays.SECRET,
    Stray(_NOTATION, _MEANING),
    Stray(_CHOICE, _MEANING, holds=_counts_nothing),
    Stray(_TARGET, _MEANING, holds=_counts_nothing),
    replace(strays.DICE, hint="Несколько бросков пишут подряд, через запятую: d20, d8."),
    strays.late(strays.SIGNED, _MEANING),
)
