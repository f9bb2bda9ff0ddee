"""Free dice: «2d6+1», «к100», «1Д100 + 15 - 20 на удачу»."""

import re
from dataclasses import dataclass

from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.numbers import MODIFIER_LIMIT, bounded, integer
from tgbot.parsing.words import Words

MOST_DICE = 100
FEWEST_SIDES = 2
MOST_SIDES = 1000
MOST_MODIFIERS = 20

# After a count, в, l and r are d, д and к in the wrong layout.
_DICE = (
    r"(?:(?P<count>[0-9]++(?>[.,][0-9]++|))(?: ?[dдкk] ?|[вlr])|[dдкk] ?|[вlr](?=[0-9]))"
    r"(?P<sides>-?[0-9]++(?>[.,][0-9]++(?![dдкk])|)|%)"
)
_GROUP = re.compile(rf"(?:(?P<sign>[-+]) *)?{_DICE}")
_NEXT_GROUP = re.compile(rf"(?![кk] ){_GROUP.pattern}")  # not the «к 5 утра» of a reason
_NO_SIDES = re.compile(r"[0-9]++[dдкk](?!\w)")
_LEADING_NUMBER = re.compile(rf"(?P<minus>-)?\+?(?P<amount>[0-9]++)(?= *[-+] *{_DICE})")
_ANY_DICE = re.compile(r"[dдкkвlr] ?[-0-9%]|[0-9][dдкk]", re.IGNORECASE)
_UNKNOWN_NOTATION = re.compile(r"[\w^<>=*/×+]|![0-9<>]| *[-+*/×xх] *[0-9(]")


@dataclass(frozen=True, slots=True)
class FreeDice:
    """`groups` are (count, sides); a negative count subtracts those dice."""

    groups: tuple[tuple[int, int], ...]
    modifiers: tuple[int, ...] = ()
    reason: str = ""


def parse_dice(text: str) -> FreeDice | None:
    """The dice that the text begins with, or None if it is about something else."""
    if not _ANY_DICE.search(text):
        return None
    words = Words(text)
    groups: list[tuple[int, int]] = []
    modifiers: list[int] = []
    if leading := words.take_pattern(_LEADING_NUMBER):
        amount = bounded(leading["amount"], 0, MODIFIER_LIMIT)
        modifiers.append(-amount if leading["minus"] else amount)
    while True:
        if found := words.take_pattern(_NEXT_GROUP if groups else _GROUP):
            groups.append(_group(found))
        elif words.take_pattern(_NO_SIDES):
            raise Invalid("Не указано, сколько у кубика граней.")
        elif not groups:
            return None
        elif (modifier := words.take_modifier()) is not None:
            modifiers.append(modifier)
        else:
            break
        _check_limits(groups, modifiers)
    if _UNKNOWN_NOTATION.match(words.text, words.last.end):
        unknown = quote(words.text[words.last.end :])
        raise Invalid(f"Не понимаю {unknown}: кубики и числа можно только складывать и вычитать.")
    return FreeDice(tuple(groups), tuple(modifiers), words.rest())


def _group(found: re.Match[str]) -> tuple[int, int]:
    count = integer(found["count"] or "1")
    typed = found["sides"].replace("%", "100")
    if typed.startswith("-") or not FEWEST_SIDES <= integer(typed) <= MOST_SIDES:
        raise Invalid(f"У кубика может быть от {FEWEST_SIDES} до {MOST_SIDES} граней.")
    if count == 0:
        raise Invalid(f"Кубиков в броске может быть от 1 до {MOST_DICE}.")
    return -count if found["sign"] == "-" else count, integer(typed)


def _check_limits(groups: list[tuple[int, int]], modifiers: list[int]) -> None:
    if sum(abs(count) for count, _ in groups) > MOST_DICE:
        raise Invalid(f"За один бросок можно бросить не больше {MOST_DICE} кубиков.")
    if len(modifiers) > MOST_MODIFIERS:
        raise Invalid(f"В броске может быть не больше {MOST_MODIFIERS} модификаторов.")
