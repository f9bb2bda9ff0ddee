"""How spans of time are written: «+20м», «полчаса», «1,5ч», «2 часа 10 минут»."""

import re
from datetime import timedelta

from tgbot.parsing.errors import Invalid
from tgbot.parsing.numbers import DIGITS, SPELLED, integer

LONGEST = timedelta(days=365)

_UNITS = {
    365 * 86400: r"год(?:а|ов)?|лет",
    30 * 86400: r"месяц(?:а|ев)?|мес",
    7 * 86400: r"недел[яиюь]|нед|w",
    86400: r"сут(?:ки|ок)?|день|дн(?:я|ей|и)?|д|days?|d",
    3600: r"час(?:ик)?(?:а|ов|ы)?|ч|hours?|hrs?|h|x",
    60: r"минут(?:к[ауи]|ок|[ауы])?|мин|м|min(?:ute)?s?|m|v",
    1: r"секунд[ауы]?|сек|(?<! )с|с(?! +[а-я])|sec(?:ond)?s?|s|c",
}
_UNIT_PATTERNS = {seconds: re.compile(pattern) for seconds, pattern in _UNITS.items()}
_FRACTIONS = {"полтора": 1.5, "полторы": 1.5, "пол": 0.5, "четверть": 0.25}
_AMOUNT = rf"{DIGITS}|{SPELLED}|{'|'.join(_FRACTIONS)}"
_UNIT = rf"(?:{'|'.join(_UNITS.values())})(?![^\W\d])"
_HALF = r" +с половиной"
_LEAD = r"(?:(?:на|через|еще|спустя|прошло|прошел|прошли) +){0,2}(?:(?P<sign>[-+]|плюс|минус) *)?"
_PART = rf"(?:{_AMOUNT})(?:{_HALF})?[ -]*+{_UNIT}"
_PARTS = re.compile(rf"(?:({_AMOUNT})({_HALF})?[ -]*+)?({_UNIT})(?: ?([0-9]++)$)?")

DURATION = re.compile(
    rf"{_LEAD}(?P<parts>(?:{_PART}|(?=[а-я]{{3}})(?!лет){_UNIT})"
    rf"(?:\.?,? *+(?:и +|\+ *)?{_PART}){{0,4}}(?:[0-9]{{1,2}}| [0-9]{{1,2}}$)?)(?!\w)"
)
CLOCK = re.compile(rf"{_LEAD}(?P<large>[0-9]{{1,3}}):(?P<small>[0-5][0-9])(?![\w:])")
BARE_NUMBER = re.compile(rf"{_LEAD}(?P<amount>{DIGITS})(?![\w:])")


def refuse_negative(found: re.Match[str]) -> None:
    if found["sign"] in ("-", "минус"):
        raise Invalid("Время идёт только вперёд: укажите его без минуса.")


def duration(found: re.Match[str]) -> timedelta:
    refuse_negative(found)
    seconds = 0.0
    for amount, half, unit, remainder in _PARTS.findall(found["parts"]):
        size = next(size for size, pattern in _UNIT_PATTERNS.items() if pattern.fullmatch(unit))
        seconds += (_amount(amount) + (0.5 if half else 0)) * size
        if remainder:  # «1ч30» leaves the smaller unit unsaid
            seconds += int(remainder) * max((one for one in _UNITS if one < size), default=0)
    if seconds > LONGEST.total_seconds():
        raise Invalid(f"Слишком долго: можно не больше {LONGEST.days} дней.")
    if seconds < 1:
        raise Invalid("Слишком мало: нужна хотя бы секунда.")
    return timedelta(seconds=round(seconds))


def _amount(typed: str) -> float:
    if not typed:
        return 1
    if typed[0].isdigit():
        return float(typed.replace(",", "."))
    return _FRACTIONS.get(typed) or integer(typed)
