"""How numbers are written: patterns over folded text, and their values."""

import re
from typing import NamedTuple

from tgbot.parsing.errors import Invalid, quote

MODIFIER_LIMIT = 1000
_MOST_DIGITS = 12

_SPELLED = {
    spelling: value
    for value, spellings in {
        0: "ноль нуль",
        1: "один одна одну одно одни",
        2: "два две двое пара пару дважды",
        3: "три трое трижды",
        4: "четыре",
        5: "пять",
        6: "шесть",
        7: "семь",
        8: "восемь",
        9: "девять",
        10: "десять",
        11: "одиннадцать",
        12: "двенадцать",
        13: "тринадцать",
        14: "четырнадцать",
        15: "пятнадцать",
        16: "шестнадцать",
        17: "семнадцать",
        18: "восемнадцать",
        19: "девятнадцать",
        20: "двадцать",
        30: "тридцать",
        40: "сорок",
        50: "пятьдесят",
        60: "шестьдесят",
        70: "семьдесят",
        80: "восемьдесят",
        90: "девяносто",
        100: "сто",
    }.items()
    for spelling in spellings.split()
}
_TENS = "|".join(word for word, value in _SPELLED.items() if 20 <= value < 100)
_ONES = "|".join(word for word, value in _SPELLED.items() if 0 < value < 10)

SPELLED = rf"(?:(?:{_TENS}) +(?:{_ONES})|{'|'.join(_SPELLED)})(?![\w-])"
DIGITS = r"[0-9]++(?>[.,][0-9]++|)"
# «2d6», «20м» and «3-й» begin with digits, but are not numbers.
_WHOLE = rf"{DIGITS}(?!\w|-[а-я]{{1,2}}\b|[:/][0-9])%?"
_BEFORE_A_WORD = rf"{DIGITS}(?=[а-я]{{3}})"
_COUNTER = r"(?:хп|hp|шт|раза?|[xх])(?!\w)"
_SIGN = rf"-(?! +{SPELLED} +[а-я])|\+|плюс|минус"  # «— три дня» is a reason.
_SIGNS = {None: "", "плюс": "+", "минус": "-"}
_DIFFICULTY = r"сложност[ьи]ю?|сложн|слож|сл|порог(?:ом|а)?|против|dc|vs|ck"
_BONUS = r"бонус(?:ом)?|модификатор(?:ом)?|мод|поправк(?:а|ой)|(?P<penalty>штраф(?:ом)?)"

NUMBER = re.compile(
    rf"(?:на +)?(?:(?P<sign>{_SIGN}|=) *|[xх×] ?(?=[0-9]))?"
    rf"(?P<amount>{_WHOLE}|{DIGITS}(?={_COUNTER})|{_BEFORE_A_WORD}|{SPELLED})(?: ?{_COUNTER})?"
)
FRACTION = re.compile(r"(?:= *)?([0-9]++) *(?:/|из) *([0-9]++)(?!\w)")
MODIFIER = re.compile(
    rf"(?:со? +)?(?:(?P<label>{_BONUS})[ .:=]*+|(?={_SIGN}))"
    rf"(?:(?P<sign>{_SIGN}) *)?(?P<amount>{_WHOLE}|{_BEFORE_A_WORD}|{SPELLED})"
)
THRESHOLD = re.compile(
    rf"(?:(?:на|со?|по|при) +)?"
    rf"(?:(?P<label>{_DIFFICULTY})[ .:=]*+(?:\+ *|- +|(?P<minus>(?<= )-)|-)?"
    r"|(?:>=?|≥|=) *|(?=[0-9]))"
    rf"(?P<amount>{_WHOLE}|{_BEFORE_A_WORD}|{SPELLED})(?P<plus>\+(?!\w)| \+(?= *$))?"
)
REFERENCE = re.compile(
    r"(?:(?:№|#|номер|no?\.?) *)?(?:(?P<secret>[сc])-?)?(?P<amount>[0-9]++)(?!\w|[.,][0-9])"
)


class Number(NamedTuple):
    """An absolute value, and the sign typed before it: "", "+", "-" or "="."""

    value: int
    sign: str = ""

    @property
    def signed(self) -> int:
        return -self.value if self.sign == "-" else self.value


def sign_of(typed: str | None) -> str:
    return _SIGNS.get(typed, typed or "")


def integer(typed: str) -> int:
    """The value of digits or number words. An absurdly long one is capped, not converted."""
    if not typed[0].isdigit():
        return sum(_SPELLED[word] for word in typed.split())
    digits = typed.removesuffix("%")
    if not digits.isdigit():
        raise Invalid(f"Нужно целое число, а не {quote(typed)}.")
    digits = digits.lstrip("0") or "0"
    return int(digits if len(digits) <= _MOST_DIGITS else "9" * _MOST_DIGITS)


def bounded(typed: str, low: int, high: int) -> int:
    value = integer(typed)
    if not low <= value <= high:
        raise Invalid(f"Нужно число от {low} до {high}, а не {quote(typed)}.")
    return value


def modifier(found: re.Match[str]) -> int:
    value = integer(found["amount"])
    if value > MODIFIER_LIMIT:
        raise Invalid(f"Модификатор может быть от −{MODIFIER_LIMIT} до +{MODIFIER_LIMIT}.")
    return -value if found["penalty"] or sign_of(found["sign"]) == "-" else value
