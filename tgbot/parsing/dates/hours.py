"""Which times of day a phrase may mean, each as so long after the day's start."""

from datetime import timedelta
from typing import NamedTuple

from tgbot.parsing.dates.phrase import HOURS, ORDINALS, Kind, Phrase, place_among
from tgbot.parsing.errors import Invalid

HOUR = timedelta(hours=1)
END_OF_DAY = timedelta(hours=23, minutes=59)
_EXACT = {"noon": 12 * HOUR, "midnight": END_OF_DAY, "end": END_OF_DAY}
_VAGUE = {
    "morning": (9, 10, 12),
    "lunch": (12, 13, 14),
    "afternoon": (12, 15, 17),
    "evening": (18, 19, 20, 21, 22),
    "night": (22, 23),
}
_WHICH_HOUR = "Во сколько?"


class Hours(NamedTuple):
    times: tuple[timedelta, ...]
    doubt: str = ""


def hours_of(phrase: Phrase) -> Hours:
    """Raises `Invalid` for a time that no clock shows."""
    part = (Kind.DAY_PART in phrase and phrase[Kind.DAY_PART].found.lastgroup) or ""
    if Kind.CLOCK not in phrase:
        if part in _VAGUE:
            late = (END_OF_DAY,) * (part == "night")
            return Hours((*(hour * HOUR for hour in _VAGUE[part]), *late), _WHICH_HOUR)
        return Hours((_EXACT.get(part, END_OF_DAY),))
    typed = phrase[Kind.CLOCK].found.groupdict()
    hour, minutes = _hour_and_minutes(typed)
    time = timedelta(hours=_on_the_dial(hour, part), minutes=minutes)
    if minutes > 59 or (hour, minutes) > (24, 0):
        raise Invalid("Такого времени на часах нет.")
    if time == 24 * HOUR or (not time and Kind.NEAR_DAY in phrase and _is_today(phrase)):
        return Hours((END_OF_DAY,))
    if not time and len(phrase) > 1 and Kind.ZONE not in phrase:
        return Hours((time, END_OF_DAY), "Полночь в начале этого дня или в конце?")
    is_digital = typed.get("minute") or typed.get("hour", "").startswith("0")
    if not part and not is_digital and 0 < hour < 12:
        return Hours((time, time + 12 * HOUR), "До полудня или после?")
    return Hours((time,))


def _hour_and_minutes(typed: dict[str, str]) -> tuple[int, int]:
    if ordinal := typed.get("ordinal"):  # «полдевятого»
        return ORDINALS[ordinal] - 1 or 12, 30
    hour = int(typed["hour"]) if typed["hour"].isdigit() else place_among(HOURS, typed["hour"])
    return hour, int(typed.get("minute") or 0)


def _is_today(phrase: Phrase) -> bool:
    return phrase[Kind.NEAR_DAY].found["day"].startswith("сег")


def _on_the_dial(hour: int, part: str) -> int:
    """«9 вечера» is 21, «2 дня» 14, «11 дня» 11, and «12 ночи» 24."""
    afternoon = {"evening": range(1, 13), "afternoon": range(1, 9), "night": range(9, 13)}
    afternoon["lunch"], afternoon["midnight"] = afternoon["afternoon"], afternoon["night"]
    return hour + 12 * (hour in afternoon.get(part, ()))
