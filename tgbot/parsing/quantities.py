"""How many of a thing: «5 сигарет», «сигарета x3», «к6 сигарет», «все сигареты»."""

import re
from typing import NamedTuple

from domain.dice.tree import Expression
from domain.game.piles import NO_COUNT, Lot
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.expressions.reading import take_amount
from tgbot.parsing.numbers import SPELLED, integer
from tgbot.parsing.speech import is_a, measures_something, word_after
from tgbot.parsing.text import end_of, fold_in_place
from tgbot.parsing.words import Words

_DIGITS = r"[0-9]{1,3}(?: [0-9]{3})+(?![0-9])|[0-9]++"
_PIECES = r"шт(?:ук[иу]?|\.)?"
_DIE = r"\(?[0-9]*[dдк][0-9]"
_FILLER = re.compile(r"(?:(?:по|еще|свои|свою|свой) +)*")
_ALL = re.compile(r"(?:все|всю|весь) +(?=\S)")
# «пара сапог» is one thing, and «пару сигарет» two.
_BEFORE = re.compile(
    rf"[xх×]?(?P<count>{_DIGITS}|(?!пара ){SPELLED}){NO_COUNT}(?: ?(?:[xх×*]|{_PIECES}))?"
    r"(?: +(?=\S)|(?=[а-я]{4}))"
)
_AFTER = re.compile(
    rf"(?: [xх] ?| ?[×*] ?)(?P<count>-?(?:{_DIGITS})|все)$| \(?(?P<pieces>[0-9]++) ?{_PIECES}\)?$"
)
_DICE_BEFORE = re.compile(rf"{_DIE}\S* +\S")
_DICE_AFTER = re.compile(rf" [xх×*] ?(?={_DIE}\S*$)")
_EXACT = re.compile(r"= ?(?P<before>[0-9]++) (?P<name>[^=]+)|(?P<named>[^=]+)= ?(?P<after>[0-9]++)")
_INNER_NUMBER = re.compile(r" [0-9]++(?= [а-я]{3})")


class Quantity(NamedTuple):
    lot: Lot
    dice: Expression | None = None  # For its count.


def read_quantity(text: str, note: str = "") -> Quantity:
    text = text[end_of(_FILLER, fold_in_place(text)) :]
    if exact := read_exact_count(text):
        raise Invalid(f"Здесь число пишут без «=»: {quote(f'{exact[0]} x{exact[1]}')}.")
    name, count, dice = _split(text)
    if not name.strip("0123456789 .,-+") and (count or name.isdigit()):
        raise Invalid("После числа нужно название вещи.")
    if (count or dice) and (Lot.of(name).count or _has_another_count(fold_in_place(name))):
        raise Invalid(f"В {quote(text)} два числа. Разные вещи пишите через запятую.")
    if count in ("", "все"):
        return Quantity(Lot(name, None, note, whole=bool(count)), dice)
    sign, digits = (-1, count[1:]) if count[0] == "-" else (1, count)
    digits = digits if digits[0].isalpha() else digits.replace(" ", "")
    return Quantity(Lot(name, sign * integer(digits), note))


def read_exact_count(text: str) -> tuple[str, int] | None:
    """«сигареты =10» or «=10 сигарет»: the thing, and how many there are to be."""
    if not (found := _EXACT.fullmatch(text)):
        return None
    return (found["name"] or found["named"]).strip(), integer(found["before"] or found["after"])


def _split(text: str) -> tuple[str, str, Expression | None]:
    folded = fold_in_place(text)
    if _DICE_BEFORE.match(folded) and (rolled := take_amount(words := Words(text))):
        return words.verbatim(), "", rolled.expression
    if (found := _DICE_AFTER.search(folded)) and (
        rolled := take_amount(Words(text[found.end() :]))
    ):
        return text[: found.start()], "", rolled.expression
    if found := _ALL.match(folded):
        return text[found.end() :], "все", None
    found = _BEFORE.match(folded)
    is_a_title = found and text[0].isupper() and text[found.end()].isupper()  # «Три Мушкетёра»
    if found and not is_a_title:
        return text[found.end() :], found["count"], None
    if (found := _AFTER.search(folded)) and found.start():
        return text[: found.start()], found["count"] or found["pieces"], None
    return text, "", None


def _has_another_count(folded: str) -> bool:
    return any(
        is_a(word_after(folded, found.end()), "NOUN")
        and not measures_something(folded, found.end())
        for found in _INNER_NUMBER.finditer(folded)
    )
