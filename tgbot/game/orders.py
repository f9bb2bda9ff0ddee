"""The common shape of a GM's command: whom, how much, and why."""

import re
from collections.abc import Mapping
from typing import Any

from domain.game.value import Value
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, keyboard
from tgbot.game.russian import dotted, listed, number
from tgbot.game.stage import AnyStage
from tgbot.game.whom import everyone_written, references, whom
from tgbot.parsing.numbers import Number, bounded
from tgbot.parsing.reasons import doubt_trailing, with_reason
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.words import Words

_AMOUNT_AT_THE_END = re.compile(r"(?<=\s)(?:[-+=] ?[0-9]{1,3}|[1-3])(?=[.!)]*$)")
_EQUALS_NEGATIVE = re.compile(r"= *- *([0-9]+)(?!\w)")
_SIGNS = {"-": "Отнять", "+": "Прибавить", "=": "Ровно"}


class Scale(Value):
    """The amounts that a command takes. The bounds are for the absolute value."""

    low: int
    high: int
    fractions: bool = False  # «8/12» sets a value and its greatest at once.

    def take(self, words: Words) -> tuple[Number | None, int | None]:
        """The amount that comes next, and the greatest value if it is a fraction."""
        if self.fractions and (fraction := words.take_fraction(self.high)):
            return Number(fraction[0], "="), fraction[1]
        if found := words.take_pattern(_EQUALS_NEGATIVE):
            return Number(-bounded(found[1], self.low, self.high), "="), None
        return words.take_number(self.low, self.high), None


class Order(Value):
    call: AnyCall
    characters: tuple[int, ...]
    amount: Number | None  # None if none was typed. After «=» its value may be negative.
    greatest: int | None
    reason: str
    everyone: bool = False  # They were called as «все», not by name.

    def line(self, args: str, verb: str = "") -> str:
        """This order with other arguments, or for another verb. The names and the reason stay."""
        who = self.characters
        names = everyone_written(self.call, who) if self.everyone else references(who)
        head = f"{verb or self.call.verb} {names} {args}"
        return with_reason(head.strip(), self.reason)

    def ask(self, question: str, lines: Mapping[str, str]) -> Ask:
        """`lines` are those of the buttons, by their labels."""
        names = listed(map(self.call.stage.name, self.characters))
        return Ask(f"{names}: {question}", keyboard(Button(*each) for each in lines.items()))

    def ask_which(self, question: str, *arguments: str) -> Ask:
        """For arguments that are their own labels."""
        return self.ask(question, {each: self.line(each) for each in arguments})

    def ask_sign(self, question: str, value: int, signs: str = "+=") -> Ask:
        """For a bare number, which may be a change or the new value."""
        lines = {f"{_SIGNS[sign]} {value}": self.line(f"{sign}{value}") for sign in signs}
        return self.ask(question, lines)


def read_order(
    call: AnyCall, question: str, scale: Scale | None = None, *keywords: Slot[Any]
) -> Order:
    """`question` asks whom. With no `scale` the command takes no amount.

    The command's own `keywords`, and then the amount, may stand before the names or after them.
    """
    words = call.words()
    if keywords and not words.peek(call.cast(guesses=False)):
        fill(words, *keywords)
    amount, greatest = scale.take(words) if scale else (None, None)
    everyone = tuple(call.everyone(words))
    characters = everyone or whom(call, words, question)
    fill(words, *keywords)
    if scale and amount is None:
        amount, greatest = scale.take(words)
        if amount is None:
            doubt_trailing(words, _AMOUNT_AT_THE_END, "Величина")
    return Order(call, characters, amount, greatest, words.rest(), bool(everyone))


def change_text(stage: AnyStage, who: int, what: str, before: int, after: int, why: str) -> str:
    return dotted(stage.title(who), f"{what}: {number(before)} → {number(after)}", why)
