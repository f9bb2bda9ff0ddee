"""A table to roll on, as typed: its name, perhaps its dice, and an entry a line."""

import re

from domain.dice.bounds import check, range_of
from domain.dice.limits import MOST_SIDES
from domain.dice.notation import written
from domain.dice.refusals import DiceRefusal
from domain.dice.tree import Expression
from domain.game import limits
from domain.game.state import Entry, Table
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.expressions.causes import cause
from tgbot.parsing.expressions.reading import read_roll
from tgbot.parsing.text import DASHES

_NUMBERED = re.compile(
    rf"(?P<low>[0-9]{{1,4}})(?: ?(?:[{DASHES}…]|\.\.) ?(?P<high>[0-9]{{1,4}}))?"
    rf"(?:(?P<mark> ?[.):|](?![0-9])| [{DASHES}] )| ) *+(?P<text>.+)"
)
_BULLET = re.compile(rf"^(?:[{DASHES}*] +|[•·▪] *)")
_IN_TEXT = re.compile(r"\[\[(.*?)\]\](?!\])")
_DICE_OF_THE_TABLE = re.compile(r" +\(?([0-9]*[dдк][0-9%][-+0-9dдк]*)\)?$", re.IGNORECASE)


def table_name(typed: str) -> str:
    return " ".join(typed.split()).strip(' :.«»"')


def read_table(heading: str, rows: list[str]) -> Table:
    """`rows` are not blank. No refusal quotes the text of one, which may be a secret."""
    if len(rows) > limits.ENTRIES:
        raise Invalid(f"Не больше {limits.ENTRIES} строк в таблице.")
    name = table_name(heading)
    if typed := _DICE_OF_THE_TABLE.search(name):
        name = table_name(name[: typed.start()])
    if not name[:1].isalnum():
        raise Invalid("Название таблицы должно начинаться с буквы или цифры.")
    entries = _entries([row.strip() for row in rows])
    low, high = entries[0].low, entries[-1].high
    if typed:
        dice = _one_result(typed[1], "В заголовке")
        least, most = range_of(dice.parts[0].formula, {})
        if (least, most) != (low, high):
            raise Invalid(f"Кубики дают от {least} до {most}, а строки идут от {low} до {high}.")
        return Table(name, written(dice), entries)
    if low != 1:
        advice = "Начните с 1 или укажите кубики после названия: «встречи 2d6»."
        raise Invalid(f"Строки начинаются с {low}. {advice}")
    if high > MOST_SIDES:
        raise Invalid(f"Номера строк могут доходить до {MOST_SIDES}.")
    return Table(name, f"1d{high}" if high > 1 else "", entries)


def _entries(rows: list[str]) -> tuple[Entry, ...]:
    found = [_NUMBERED.fullmatch(row) for row in rows]
    if not all(found):
        # «3 крысы» among unnumbered lines is an entry, but «3. крысы» is a slip.
        if any(each and (each["high"] or each["mark"]) for each in found):
            place = found.index(None) + 1
            raise Invalid(f"У строки {place} нет номера. Пронумеруйте все строки или ни одной.")
        texts = enumerate((_BULLET.sub("", row) for row in rows), start=1)
        return tuple(Entry(place, place, _pieces(text, place)) for place, text in texts)
    numbered = (
        Entry(_number(each["low"]), _number(each["high"] or each["low"]), _pieces(each["text"], at))
        for at, each in enumerate(filter(None, found), start=1)
    )
    entries = sorted(numbered, key=lambda entry: entry.low)
    expected = entries[0].low
    for entry in entries:
        if entry.high < entry.low:
            raise Invalid(f"В {entry.low}–{entry.high} меньшее число должно идти первым.")
        if entry.low < expected:
            raise Invalid(f"На число {entry.low} приходится две строки.")
        if entry.low > expected:
            advice = "Если это не номера, начните каждую строку с тире."
            raise Invalid(f"На число {expected} нет строки. {advice}")
        expected = entry.high + 1
    return tuple(entries)


def _number(digits: str) -> int:
    return 100 if digits == "00" else int(digits)


def _pieces(text: str, place: int) -> tuple[str, ...]:
    pieces = _IN_TEXT.split(text)
    dice = [_one_result(each, f"В строке {place}") for each in pieces[1::2]]
    if dice:
        try:  # An entry is within the limits of one roll.
            check(Expression(tuple(each.parts[0] for each in dice)), {})
        except DiceRefusal as refusal:
            raise Invalid(f"В строке {place}: {cause(refusal)}") from None
    pieces[1::2] = map(written, dice)
    return tuple(pieces)


def _one_result(text: str, where: str) -> Expression:
    try:
        roll = read_roll(text.strip())
    except Invalid as error:
        raise Invalid(f"{where}: {error.reason}") from None
    except Ambiguous:
        roll = None
    if roll and not roll.reason:
        part, *others = roll.expression.parts
        if not (others or part.target or part.times > 1):
            return roll.expression
    raise Invalid(f"{where} вместо {quote(text)} нужны кубики с одним итогом, например 2d6.")
