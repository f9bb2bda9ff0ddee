"""Reading a number or a choice, with the remark that may follow it."""

import re
from typing import Any, NamedTuple

from tgbot.parsing.forms.fields import Field, Fields, Holds, is_another_word
from tgbot.parsing.forms.layout import DASH
from tgbot.parsing.numbers import SPELLED, integer
from tgbot.parsing.spelling import Tier
from tgbot.parsing.text import DASHES, end_of, fold, fold_in_place

_REMARK = r"(?:[.!]*+|(?: ?(?=\()| - |[.!] )(?P<remark>.*))"
_AMOUNT = re.compile(
    rf"[(\[\"«]?(?:(?P<sign>[-+]|минус|плюс) ?)?(?P<amount>[0-9]++|{SPELLED})(?:[.,]0++)?"
    r"(?: ?(?:/|из|\((?:из|макс[а-я]*+)[.:]?) ?(?P<maximum>[0-9]++))?"
    r"(?:-?(?:й|ый|ой|ий)| ?(?:%|очк\w++|балл\w*+|ед|хп|hp|ур|уровень))?[)\]\"»]?" + _REMARK
)
_NUMBER_LAST = re.compile(rf"(?P<label>[^\W\d_][^\d(+{DASH}]*+)(?P<value>\(?+[+{DASH}]?+ ?[0-9].*)")
_NUMBER_FIRST = re.compile(
    rf"(?P<value>[+{DASH}]?[0-9]++)(?:-?(?:й|ый|го))? (?:к )?(?P<label>[^\W\d_][^\d]*+)"
)
_BEFORE_A_CHOICE = re.compile(
    r"(?>(?:(?:я|он|она|из|к|это|простой|обычный|каста|касты|по|касте|масти) |[«\"])*)"
)
_AFTER_A_CHOICE = re.compile(rf"[»\"]?{_REMARK}")
_NOTHING = re.compile(
    r"(?:пока )?(?:нет|нету|никаких|отсутству[ею]т|не имеет(?:ся)?"
    r"|не (?:выбра|придума|реши|определи)[лн]\w{0,3}|потом|позже|см\.? (?:ниже|выше)"
    r"|на усмотрение мастера)(?: пока)?|-*+"
)


class Amount(NamedTuple):
    number: int
    maximum: int | None
    signed: bool
    remark: str


def amount_of(value: str) -> Amount | None:
    """«+20», «8 из 12», «20 (качался)»; but not «1.5», «10-20» or «20 лет тренировок»."""
    found = _AMOUNT.fullmatch(fold_in_place(value))
    if not found:
        return None
    number = integer(found["amount"]) * (-1 if found["sign"] in ("-", "минус") else 1)
    maximum = integer(found["maximum"]) if found["maximum"] else None
    return Amount(number, maximum, bool(found["sign"]), _remark(found, value))


def numbered_label(text: str) -> tuple[str, str] | None:
    """The label and the value of «сил 20», «прон-10» and «+10 к силе»."""
    found = _NUMBER_LAST.fullmatch(text) or _NUMBER_FIRST.fullmatch(text)
    if not found:
        return None
    label, value = found["label"], found["value"]
    # A dash that is long, or stands apart from the number, only separates: «Силище—20».
    if value[0] in DASHES and value[0] != "−" and (value[1] == " " or value[0] == "—"):
        value = value[1:].strip() if value[1] == " " or label[-1] != " " else value
    return (label.strip(" ."), value) if amount_of(value) else None


def choice_of(field: Field, value: str, surest: Tier = Tier.TYPO) -> tuple[Any, str] | None:
    """The choice and the remark after it. `surest` is the loosest match that will do."""
    folded = fold_in_place(value)
    start = end_of(_BEFORE_A_CHOICE, folded)
    found = field.choices.find(folded, start) if field.choices else None
    if not found or len(found.values) > 1 or found.tier > surest:
        return None
    rest = _AFTER_A_CHOICE.fullmatch(folded, found.end)
    if not rest or is_another_word(folded[start : found.end], found.tier):
        return None
    return found.values[0], _remark(rest, value)


def chosen_field(fields: Fields, text: str, surest: Tier = Tier.ENDING) -> Field | None:
    """The field of which this is a choice, typed with no label."""
    choosing = (field for field in fields.all if field.holds is Holds.CHOICE)
    return next((field for field in choosing if choice_of(field, text, surest)), None)


def says_nothing(value: str) -> bool:
    return _NOTHING.fullmatch(fold(value).strip(" .")) is not None


def _remark(found: re.Match[str], value: str) -> str:
    return value[found.start("remark") :] if found["remark"] else ""
