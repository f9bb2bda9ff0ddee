"""The common shape of a GM's command: whom, how much, and why."""

import re
from collections.abc import Iterable

from domain.game.value import Value
from domain.prison.state import Prison
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, keyboard
from tgbot.game.russian import dotted, listed, number
from tgbot.game.stage import Stage
from tgbot.parsing.numbers import Number, bounded
from tgbot.parsing.words import Words
from tgbot.prison.attempts import doubt_trailing_term, references, with_reason

_AMOUNT_AT_THE_END = re.compile(r"(?<=\s)(?:[-+=] ?[0-9]{1,3}|[1-3])(?=[.!)]*$)")
_EQUALS_NEGATIVE = re.compile(r"= *- *([0-9]+)(?!\w)")


class Order(Value):
    """`amount` is absent if none was typed; after «=» it may be negative."""

    stage: Stage[Prison]
    characters: tuple[int, ...]
    amount: Number | None
    reason: str

    def line(self, verb: str, args: str = "") -> str:
        return with_reason(f"{verb} {references(self.characters)} {args}".strip(), self.reason)

    def ask(self, question: str, options: Iterable[tuple[str, str, str]]) -> Ask:
        """Each option is a label, a verb and its amount. The names and the reason stay."""
        names = listed(map(self.stage.name, self.characters))
        buttons = (Button(label, self.line(verb, args)) for label, verb, args in options)
        return Ask(f"{names}: {question}", keyboard(buttons))


def take_amount(words: Words, low: int, high: int) -> Number | None:
    if found := words.take_pattern(_EQUALS_NEGATIVE):
        return Number(-bounded(found[1], low, high), "=")
    return words.take_number(low, high)


class OrderForm:
    """Reads the names, with the amount before or after them. Keywords may be taken meanwhile."""

    def __init__(
        self, call: Call[Prison], question: str, low: int, high: int, words: Words | None = None
    ) -> None:
        self.words = call.words() if words is None else words
        self._stage, self._bounds = call.stage, (low, high)
        self._amount = take_amount(self.words, low, high)
        self.characters = tuple(call.targets(self.words, question))

    def order(self) -> Order:
        amount = self._amount or take_amount(self.words, *self._bounds)
        if amount is None:
            doubt_trailing_term(self.words, _AMOUNT_AT_THE_END, "Величина")
        return Order(self._stage, self.characters, amount, self.words.rest())


def change_text(
    stage: Stage[Prison], who: int, what: str, before: int, after: int, why: str
) -> str:
    return dotted(stage.title(who), f"{what}: {number(before)} → {number(after)}", why)
