"""Which times of day a phrase may mean, each as so long after the day's start."""

import re
from datetime import timedelta
from typing import NamedTuple

from tgbot.parsing.dates.phrase import DAYS, HOURS, ORDINALS, Kind, Phrase, place_among
from tgbot.parsing.errors import Invalid

HOUR = timedelta(hours=1)
END_OF_DAY = timedelta(hours=23, minutes=59)
_EXACT = {"noon": 12 * HOUR, "midnight": 24 * HOUR}
_DIGITAL = re.compile(r"0|[0-9]+\D+[0-9]{2}")
_VAGUE = {
    "morning": (9, 10, 12),
    "lunch": (12, 13, 14),
    "afternoon": (12, 15, 17),
    "evening": (18, 19, 20, 21, 22),
    "night": (22, 23),
}
_WHICH_HOUR = "Во сколько?"
WHICH_HALF = "До полудня или после?"


class Hours(NamedTuple):
    times: tuple[timedelta, ...]
    doubt: str = ""


def hours_of(phrase: Phrase) -> Hours:
    """Raises `Invalid` for a time that no clock shows."""
    part, time = _day_part(phrase), dial_time(phrase)
    if time is None and part in _VAGUE:
        late = (END_OF_DAY,) * (part == "night")
        return Hours((*(hour * HOUR for hour in _VAGUE[part]), *late), _WHICH_HOUR)
    if time is None or time == 24 * HOUR or (not time and _is_today(phrase)):
        return Hours((END_OF_DAY,))
    if not time and not DAYS.isdisjoint(phrase):
        return Hours((time, END_OF_DAY), "Полночь в начале этого дня или в конце?")
    if not part and HOUR <= time < 12 * HOUR and not _DIGITAL.match(phrase[Kind.CLOCK].found[0]):
        return Hours((time, time + 12 * HOUR), WHICH_HALF)
    return Hours((time,))


def dial_time(phrase: Phrase) -> timedelta | None:
    """The time that is named, taken at its word: «9» is in the morning."""
    part = _day_part(phrase)
    if Kind.CLOCK not in phrase:
        return _EXACT.get(part)
    hour, minutes = _hour_and_minutes(phrase[Kind.CLOCK].found.groupdict())
    if minutes > 59 or (hour, minutes) > (24, 0):
        raise Invalid("Такого времени на часах нет.")
    return timedelta(hours=_on_the_dial(hour, part), minutes=minutes)


def _day_part(phrase: Phrase) -> str:
    return (Kind.DAY_PART in phrase and phrase[Kind.DAY_PART].found.lastgroup) or ""


def _hour_and_minutes(typed: dict[str, str]) -> tuple[int, int]:
    if ordinal := typed.get("ordinal"):  # «полдевятого»
        return ORDINALS[ordinal] - 1 or 12, 30
    hour = int(typed["hour"]) if typed["hour"].isdigit() else place_among(HOURS, typed["hour"])
    return hour, int(typed.get("minute") or 0)


def _is_today(phrase: Phrase) -> bool:
    return Kind.NEAR_DAY in phrase and phrase[Kind.NEAR_DAY].found["day"].startswith("сег")


def _on_the_dial(hour: int, part: str) -> int:
    """«9 вечера» is 21, «2 дня» 14, «11 дня» 11, and «12 ночи» 24."""
    afternoon = {"evening": range(1, 13), "afternoon": range(1, 9), "night": range(9, 13)}
    afternoon["lunch"], afternoon["midnight"] = afternoon["afternoon"], afternoon["night"]
    return hour + 12 * (hour in afternoon.get(part, ()))
