"""A typed date as a moment, or as a doubt with the moments to choose from."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta, timezone
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tgbot.parsing.dates.days import DAY, after_span, days_of
from tgbot.parsing.dates.hours import WHICH_HALF, dial_time, hours_of
from tgbot.parsing.dates.phrase import (
    AT,
    BY,
    CITY_STEMS,
    DAYS,
    MONTHS,
    ON,
    UNTIL,
    WEEKDAYS,
    Kind,
    Phrase,
    parts_of,
)
from tgbot.parsing.durations import LONGEST
from tgbot.parsing.errors import Invalid
from tgbot.parsing.leftovers import exposed
from tgbot.parsing.speech import is_verb
from tgbot.parsing.text import fold, fold_in_place

_PAST = "Это время уже прошло."
STORY_OR_NOT = "Это срок или часть пояснения?"
# «В 20» typed at 21 is more likely a slip than a thought of tomorrow.
_JUST_MISSED = timedelta(hours=3)
_MOST_WORDS = 12
_MOST_LETTERS = 200
_WORD_START = re.compile(r"(?<![^\s,;])[^\s,;]")
_OPENS_A_DATE = re.compile(r"(?:до|ко?|через) ")
_WORD_END = re.compile(r"[^\s,;](?=[\s,;])")
_CLAUSE_END = re.compile(r"[,;.!?\n]")
_LABEL = re.compile(r"(?<![^\s,;(])\(?(?:(?:крайний )?срок|дедлайн|deadline)(?:ом)?[ :=-]*$")
# After these a day belongs to the story: «не спал с пятницы», «каждую среду».
_OF_THE_STORY = re.compile(
    r"\b(?:со?|от|после|об?|про|за|из|для|при|перед|около|без|как|кажд\w+|т[уоа]й?|тот) $"
)
_FIGURE_OF_SPEECH = re.compile(r"через (?:секунд|минут)\w+$|\b(?:год\w*|лет)$")
_PLAINLY_A_DATE = re.compile(rf"{'|'.join(MONTHS)}|числ|[0-9]{{2}}[.-][0-9]{{2}}")
# «До середины января» is meant as a date, though not one that can be read.
_UNREAD = re.compile(
    r"(?<!\S)до (?:[0-9]{1,2}\.[0-9]"
    rf"|(?:\w+ ){{1,2}}(?=\w{{4}})(?:{'|'.join((*WEEKDAYS, *MONTHS))}))\W*$"
)
_FROM_TO = re.compile(r"(?:со? |от )?(.+?)(?: ?- ?| до | по | (?=[0-9]))(.+)")
_SPAN_ALONE = re.compile(r"(?:на |еще |в течени[еи] |\+ ?)?")
_GENITIVES = {"двух": "2", "трех": "3", "четырех": "4", "пяти": "5", "пары": "2", "одного": "1"}


class Reading(NamedTuple):
    """One moment, or else a doubt and any number of them. All are in the future, in UTC."""

    moments: tuple[datetime, ...]
    doubt: str = ""


class Trailing(NamedTuple):
    rest: str
    words: str  # The date as it was typed.
    reading: Reading
    may_end_a_reason: bool = False  # If the rest has one: «подготовка к пятнице».


def read_moment(text: str, now: datetime) -> Reading | None:
    """For text that can be nothing but a date. `now` is in the zone that it is read in."""
    phrase = _surely_a_date(fold(text).strip()) if len(text) <= _MOST_LETTERS else None
    return _reading(phrase, now) if phrase else None


def trailing_moment(text: str, now: datetime, *, has_reason: bool = True) -> Trailing | None:
    """The date that ends clean text. Where a reason may end it too, «до утра» is none."""
    folded = fold_in_place(text)
    open_to = len(exposed(folded).rstrip()) if has_reason else len(folded)
    for start in _last_words(folded):
        label = _LABEL.search(folded[max(start - _MOST_LETTERS, 0) : start])
        before = start - len(label[0]) if label else start
        if before >= open_to or (open_to < len(folded.rstrip()) and not label):
            continue  # After a dash, all is reason.
        is_sure = bool(label) or not has_reason
        phrase = _surely_a_date(folded[start:]) if is_sure else parts_of(folded[start:])
        if not phrase:
            continue
        if not is_sure and (_is_story(phrase) or _OF_THE_STORY.search(folded[:start][-20:])):
            return None
        reading = _reading(phrase, now)
        clause = [] if is_sure else _clause_before(text[:start], phrase)
        is_doubtful = not is_sure and (_may_be_story(phrase) or _follows_a_verb(clause, phrase))
        if is_doubtful and reading.doubt in ("", WHICH_HALF):
            reading = reading._replace(doubt=STORY_OR_NOT)
        is_loose = bool(clause) and Kind.CLOCK not in phrase and text[start] != "("
        return _cut(text, before, reading)._replace(may_end_a_reason=is_loose)
    unread = _UNREAD.search(exposed(folded), max(len(folded) - _MOST_LETTERS, 0))
    return unread and _cut(text, unread.start(), Reading((), "Не понимаю, какой это день."))


def leading_moment(text: str, now: datetime) -> Trailing | None:
    """The date of «до пятницы Лом сила», with all that follows it as the rest."""
    if not _OPENS_A_DATE.match(fold_in_place(text)):
        return None
    ends = [word.end() for word in _WORD_END.finditer(text, 0, _MOST_LETTERS)]
    for end in reversed(ends[:_MOST_WORDS]):
        if (found := trailing_moment(text[:end], now)) and not found.rest:
            return found._replace(rest=text[end:].lstrip(" ,;"))
    return None


def span_of_hours(text: str) -> tuple[timedelta, timedelta] | None:
    """«0-8», «с 23:30 до 9 утра», each as so long after midnight. Raises `Invalid`."""
    found = _FROM_TO.fullmatch(fold(text).strip(" .:")) if len(text) <= _MOST_LETTERS else None
    ends = [parts_of(f"до {end}") for end in found.groups()] if found else []
    times = [dial_time(end) for end in ends if end and end.keys() <= {Kind.CLOCK, Kind.DAY_PART}]
    start, end = times if len(times) == 2 else (None, None)
    return None if start is None or end is None else (start, end)


def _cut(text: str, at: int, reading: Reading) -> Trailing:
    return Trailing(text[:at].rstrip(" ,;\n"), text[at:].strip(), reading)


def _last_words(folded: str) -> list[int]:
    starts = _WORD_START.finditer(folded, max(len(folded) - _MOST_LETTERS, 0))
    return [word.start() for word in starts][-_MOST_WORDS:]


def _surely_a_date(folded: str) -> Phrase | None:
    """Then a bare span is one too: «2 дня», «в течение недели»."""
    span = " ".join(_GENITIVES.get(word, word) for word in _SPAN_ALONE.sub("", folded, 1).split())
    if phrase := parts_of(folded) or parts_of(f"через {span}"):
        return phrase
    # «9 вечера» is one too, but the number of «12» or «12 завтра» may be an action's.
    hour = None if folded.strip().isdigit() else parts_of(f"до {folded}")
    return hour if hour and DAYS.isdisjoint(hour) else None


def _is_story(phrase: Phrase) -> bool:
    """«До утра», «враждебная среда», «через секунду», «считает до десяти»."""
    (kind, (lead, found)), *others = phrase.items()
    if others:
        return False
    match kind:
        case Kind.SPAN:
            return _FIGURE_OF_SPEECH.search(found[0]) is not None
        case Kind.DAY_PART:
            return not lead or found.lastgroup not in ("noon", "midnight", "end")
        case Kind.CLOCK:
            return found[0].isalpha() and not found[0].startswith("пол")
        case Kind.NEAR_DAY | Kind.DATE:
            return False
        case Kind.WEEKDAY:
            return not lead and found["day"].startswith("сред")
    return not lead


def _may_be_story(phrase: Phrase) -> bool:
    """«Планы на завтра», «считает до 20», «тащит 1.05», «пляшет до полуночи»."""
    (kind, (lead, found)), *others = phrase.items()
    if others:
        return False
    match kind:
        case Kind.CLOCK:
            return found[0].isdigit() or (lead == AT and "-" in found[0])
        case Kind.DAY_PART:
            return found.lastgroup != "end"
        case Kind.WEEKDAY if not lead:
            return len(found[0]) > len("пт")
        case Kind.DATE if lead not in (UNTIL, BY):
            return lead == ON or _PLAINLY_A_DATE.search(found[0]) is None
    return lead == ON


def _clause_before(before: str, phrase: Phrase) -> list[str]:
    """The words that the date may belong to. «До» and «через» are trusted after any."""
    kind, (lead, _) = next(iter(phrase.items()))
    if lead == UNTIL or kind is Kind.SPAN:
        return []
    return _CLAUSE_END.split(before[-_MOST_LETTERS:])[-1].split()


def _follows_a_verb(clause: list[str], phrase: Phrase) -> bool:
    """«Что было в пятницу», «привыкает к среде»."""
    lead = next(iter(phrase.values())).lead
    # An hour, or no preposition, seldom belongs to a verb that stands further off.
    near = clause[-1:] if Kind.CLOCK in phrase or not lead else clause
    return any(word.islower() and is_verb(fold(word)) for word in near)


def _reading(phrase: Phrase, now: datetime) -> Reading:
    try:
        now = _in_its_zone(phrase, now)
        moments, doubt = _moments(phrase, now)
    except Invalid as error:
        return Reading((), error.reason)
    coming = tuple(each for each in dict.fromkeys(moments) if each > now)
    if not coming:
        later = (each + DAY for each in moments)
        return Reading(tuple(each for each in later if each > now), _PAST)
    if coming[0] - now > LONGEST + DAY:
        return Reading((), "Это дальше, чем через год.")
    if doubt == WHICH_HALF and len(coming) == 1:
        doubt = "До полудня этот час уже прошёл."
    return Reading(coming, doubt or "Когда именно?" * (len(coming) > 1))


def _in_its_zone(phrase: Phrase, now: datetime) -> datetime:
    if Kind.ZONE not in phrase:
        return now
    found = phrase[Kind.ZONE].found
    if found["city"] or found["utc"]:
        now = now.astimezone(ZoneInfo(CITY_STEMS[found["city"]]) if found["city"] else UTC)
    if not found["offset"]:
        return now
    offset = (now.utcoffset() or timedelta()) + timedelta(hours=int(found["offset"]))
    if abs(offset) > timedelta(hours=14):
        raise Invalid("Такого часового пояса нет.")
    return now.astimezone(timezone(offset))


def _moments(phrase: Phrase, now: datetime) -> tuple[list[datetime], str]:
    """In UTC, past ones too."""
    if Kind.SPAN in phrase and not phrase.keys() - {Kind.SPAN, Kind.ZONE, Kind.REMARK}:
        ends = after_span(phrase[Kind.SPAN].found, now.replace(microsecond=0))
        return [each.astimezone(UTC) for each in ends], ""
    days, hours = days_of(phrase, now), hours_of(phrase)
    doubt, dates = days.doubt or hours.doubt, days.dates
    pairs = [(day, at) for day in dates for at in hours.times]
    if DAYS.isdisjoint(phrase):  # Each hour is today's, or else tomorrow's.
        gone = now.replace(tzinfo=None) - datetime.combine(now, time())
        pairs = sorted((dates[1] if at <= gone else dates[0], at) for at in hours.times)
        if timedelta() <= gone - hours.times[-1] < _JUST_MISSED:
            doubt = doubt or "Сегодня это время уже прошло."
    walls = [datetime.combine(day, time(), now.tzinfo) + at for day, at in pairs]
    moments = [moment for wall in walls for moment in _real_moments(wall)]
    if len(moments) > len(walls):
        doubt = doubt or "В эту ночь переводят часы."
    return moments, doubt


def _real_moments(wall: datetime) -> Iterator[datetime]:
    """Two, for an hour that a change of the clocks skips or repeats."""
    yield from sorted({wall.replace(fold=fold).astimezone(UTC) for fold in (0, 1)})
