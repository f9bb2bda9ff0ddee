"""Free dice that are only added and subtracted. `expressions` reads the whole language."""

import re
from dataclasses import dataclass

from domain.dice import limits
from domain.dice.notation import written
from domain.dice.tree import Expression, plain_sum
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.expressions.reading import read_roll

MOST_DICE = limits.DICE_TYPED
FEWEST_SIDES = limits.FEWEST_SIDES
MOST_SIDES = limits.MOST_SIDES
MOST_MODIFIERS = 20

_PLAIN_BEGINNING = re.compile(r"^(?:[-+]?[0-9]++(?:d[0-9]++)?)+")


@dataclass(frozen=True, slots=True)
class FreeDice:
    """`groups` are (count, sides); a negative count subtracts those dice."""

    groups: tuple[tuple[int, int], ...]
    modifiers: tuple[int, ...] = ()
    reason: str = ""


def parse_dice(text: str) -> FreeDice | None:
    """The dice that the text begins with, or None if it is about something else."""
    if (roll := read_roll(text)) is None:
        return None
    groups: tuple[tuple[int, int], ...] = ()
    modifiers: tuple[int, ...] = ()
    for part in (Expression((each,)) for each in roll.expression.parts):
        if (summed := plain_sum(part)) is None:
            unknown = quote(_PLAIN_BEGINNING.sub("", written(part)))
            raise Invalid(f"Не понимаю {unknown}: здесь можно только складывать и вычитать.")
        groups, modifiers = groups + summed.groups, modifiers + summed.modifiers
    if len(modifiers) > MOST_MODIFIERS:
        raise Invalid(f"В броске может быть не больше {MOST_MODIFIERS} модификаторов.")
    return FreeDice(groups, modifiers, roll.reason)
