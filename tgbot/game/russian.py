"""Numbers and durations as Russian writes them."""

from collections.abc import Iterable
from datetime import date, timedelta

_MONTHS = (
    *("января", "февраля", "марта", "апреля", "мая", "июня"),
    *("июля", "августа", "сентября", "октября", "ноября", "декабря"),
)


def plural(count: int, one: str, few: str, many: str) -> str:
    """«1 рана», «2 раны», «5 ран»."""
    tens, ones = divmod(abs(count) % 100, 10)
    word = many if tens == 1 or ones == 0 or ones > 4 else one if ones == 1 else few
    return f"{number(count)} {word}"


def number(value: int) -> str:
    return str(value).replace("-", "−")


def signed(value: int) -> str:
    return f"+{value}" if value > 0 else number(value)


def duration(span: timedelta) -> str:
    """«1 ч 30 мин», «45 с»."""
    minutes, seconds = divmod(max(round(span.total_seconds()), 0), 60)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    parts = ((days, "дн"), (hours, "ч"), (minutes, "мин"), (seconds, "с"))
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount) or "0 с"


def about(span: timedelta) -> str:
    """A duration to the minute, for where the seconds would be stale by the time it is read."""
    minutes = round(span.total_seconds() / 60)
    return duration(timedelta(minutes=minutes) if minutes >= 2 else span)


def day_and_month(day: date) -> str:
    return f"{day.day} {_MONTHS[day.month - 1]}"


def action_number(value: int) -> str:
    return f"№{value}" if value > 0 else f"С{-value}"


def listed(items: Iterable[str]) -> str:
    """«Лом, Седой и Кабан»."""
    *rest, last = list(items) or [""]
    return f"{', '.join(rest)} и {last}" if rest else last


def first_few(items: Iterable[str], most: int) -> str:
    """«Лом, Седой и ещё 3»."""
    every = list(items)
    return ", ".join(every[:most]) + f" и ещё {len(every) - most}" * (len(every) > most)


def dotted(*parts: str) -> str:
    """The parts that are not empty, as a card's line joins them."""
    return " · ".join(filter(None, parts))


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))
