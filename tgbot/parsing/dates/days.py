"""Which days a phrase may mean."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from tgbot.parsing.dates.phrase import MONTHS, ORDINALS, WEEKDAYS, Kind, Phrase, place_among
from tgbot.parsing.durations import duration
from tgbot.parsing.errors import Invalid
from tgbot.parsing.numbers import integer

DAY, WEEK = timedelta(days=1), timedelta(weeks=1)
_FRIDAY, _SUNDAY = 4, 6
# A date with no year that is further off than these may be a slip for one that has passed.
_FARTHEST_THIS_YEAR = timedelta(days=305)
_FARTHEST_NEXT_YEAR = timedelta(days=123)
_FEW = {"час": timedelta(hours=1), "недел": WEEK}
_WHOLE_DAYS = re.compile(r"д(?:н|ень|\b)|нед")


class Days(NamedTuple):
    """Several are asked about, unless the clock rules out all but one."""

    dates: tuple[date, ...]
    doubt: str = ""  # Why to ask in any case.


def after_span(found: re.Match[str], now: datetime) -> list[datetime]:
    """Days are the calendar's, so that summer time does not move the hour. Hours are real ones."""
    groups = found.groupdict()
    if few := groups.get("few"):
        counts = [integer(each) for each in re.findall(r"[0-9]+", few)] or [2, 3]
        return [now + min(count, 999) * _FEW.get(found["unit"], DAY) for count in counts]
    if small := groups.get("small"):
        return [now + integer(found["count"].strip() or "1") * (WEEK if "нед" in small else DAY)]
    span = duration(found)
    if "мес" in found["parts"] and not span % (30 * DAY):
        day = _months_on(now.date(), span.days // 30, now.day)
        return [now.replace(day.year, day.month, day.day)]
    if _WHOLE_DAYS.search(found["parts"]):
        return [now + span]
    return [(now.astimezone(UTC) + span).astimezone(now.tzinfo)]


def days_of(phrase: Phrase, now: datetime) -> Days:
    """Raises `Invalid` for a date that the calendar lacks."""
    today, named = now.date(), _named(phrase, now)
    if Kind.WEEKDAY not in phrase:
        return named or Days((today, today + DAY))
    found = phrase[Kind.WEEKDAY].found
    weekday = place_among(WEEKDAYS, found["day"])
    if named is None:
        return _weekday(found, weekday, today)
    if Kind.WEEK in phrase or Kind.SPAN in phrase:
        return Days((_in_week_of(named.dates[0], weekday),))
    if named.dates[0].weekday() == weekday:
        return named
    both = {named.dates[0], _weekday(found, weekday, today).dates[0]}
    return Days(tuple(sorted(both)), "Число и день недели не сходятся.")


def _named(phrase: Phrase, now: datetime) -> Days | None:
    today = now.date()
    for kind, (_, found) in phrase.items():
        match kind:
            case Kind.SPAN:
                return Days(tuple(each.date() for each in after_span(found, now)))
            case Kind.NEAR_DAY:
                return Days((today + _days_off(found["day"]) * DAY,))
            case Kind.DATE:
                return _date(found, today)
            case Kind.EDGE:
                return _edge(found, today)
            case Kind.WEEK:
                then = today + _shift(found) * WEEK
                return Days(tuple(_in_week_of(then, day) for day in (0, _FRIDAY, _SUNDAY)))
    return None


def _days_off(word: str) -> int:
    if word.endswith("вчера"):
        return -1 - word.count("поза")
    return word.count("завтра") + word.count("после")


def _shift(found: re.Match[str]) -> int:
    """«Следующая» is 1, and «прошлая» −1."""
    groups = found.groupdict()
    return 1 if groups.get("next") else -1 if groups.get("last") else 0


def _in_week_of(day: date, weekday: int) -> date:
    return day + (weekday - day.weekday()) * DAY


def _weekday(found: re.Match[str], weekday: int, today: date) -> Days:
    if shift := _shift(found):
        return Days((_in_week_of(today + shift * WEEK, weekday),))
    nearest = today + (weekday - today.weekday()) % 7 * DAY
    return Days((today, today + WEEK) if nearest == today and not found["this"] else (nearest,))


def _months_on(today: date, months: int, day: int = 31) -> date:
    """That day of a later month, or its last."""
    year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
    return date(year, month + 1, min(day, monthrange(year, month + 1)[1]))


def _edge(found: re.Match[str], today: date) -> Days:
    period, shift = found["period"], _shift(found)
    sunday = _in_week_of(today + shift * WEEK, _SUNDAY)
    if period == "месяца":
        return Days((_months_on(today, shift),))
    if re.fullmatch("|".join(MONTHS), period):
        return Days((_months_on(today, (place_among(MONTHS, period) + 1 - today.month) % 12),))
    if period == "недели" or found.groupdict().get("close"):
        return Days((sunday,))
    if period.startswith("выходн"):
        return Days((sunday - 2 * DAY, sunday), "К началу выходных или к концу?")
    return Days((date(today.year + shift, 12, 31),))


def _date(found: re.Match[str], today: date) -> Days:
    groups = found.groupdict()
    if ordinal := groups.get("ordinal"):
        day = ORDINALS[ordinal] + integer(found["tens"] or "0")
    else:
        day = int(found["day"])
    if not (typed := groups.get("month")):
        months = (_months_on(today, ahead, day or 1) for ahead in range(3))
        return Days((_first([each for each in months if each.day == day and each >= today]),))
    month = int(typed) if typed.isdigit() else place_among(MONTHS, typed) + 1
    years = [2000 + int(found["year"]) % 100] if found["year"] else [today.year, today.year + 1]
    dates = [date(year, month, day) for year in years if 0 < day <= monthrange(year, month)[1]]
    coming = _first([each for each in dates if each >= today] or dates)
    farthest = _FARTHEST_THIS_YEAR if coming.year == today.year else _FARTHEST_NEXT_YEAR
    is_far = not found["year"] and coming - today > farthest
    return Days((coming,), f"Этот день уже прошёл. Имеется в виду {coming.year} год?" * is_far)


def _first(dates: list[date]) -> date:
    if not dates:
        raise Invalid("Такого дня в календаре нет.")
    return dates[0]
