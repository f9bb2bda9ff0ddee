"""The parts of a date, which come in almost any order: «в пятницу до 9 вечера по Москве»."""

import re
from enum import Enum, auto
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tgbot.parsing.declension import is_in_dictionary
from tgbot.parsing.durations import DURATION
from tgbot.parsing.numbers import SPELLED
from tgbot.parsing.text import other_layout
from tgbot.parsing.zones import CITIES


class Kind(Enum):
    SPAN = auto()  # через 2 дня
    WEEK = auto()  # на следующей неделе
    EDGE = auto()  # до конца недели
    NEAR_DAY = auto()  # завтра
    WEEKDAY = auto()
    DATE = auto()
    CLOCK = auto()
    DAY_PART = auto()  # вечером
    ZONE = auto()
    REMARK = auto()  # включительно


class Part(NamedTuple):
    lead: str  # The preposition, as one of `UNTIL`, `BY`, `AT` and `ON`, or "".
    found: re.Match[str]


Phrase = dict[Kind, Part]  # In the order typed.

UNTIL, BY, AT, ON = "until", "by", "at", "on"
DAYS = frozenset({Kind.SPAN, Kind.WEEK, Kind.EDGE, Kind.NEAR_DAY, Kind.WEEKDAY, Kind.DATE})

WEEKDAYS = (
    r"понедельник(?:а|у)?|пн|пнд|понед",
    r"вторник(?:а|у)?|вт|втр|втор",
    r"сред[аыеу]|ср",
    r"четверг(?:а|у)?|чт|чтв|четв",
    r"пятниц[аыеу]|пт|птн|пят|пятн",
    r"суббот[аыеу]|сб|суб|субб|сбт",
    r"воскресен[ьи][еяю]|вс|вск|воскр",
)
MONTHS = (
    *(r"январ[яьюе]|янв", r"феврал[яьюе]|февр?", r"март[ауе]?|мар", r"апрел[яьюе]|апр"),
    *(r"ма[яйюе]", r"июн[яьюе]?", r"июл[яьюе]?", r"август[ауе]?|авг", r"сентябр[яьюе]|сент?"),
    *(r"октябр[яьюе]|окт", r"ноябр[яьюе]|нояб?", r"декабр[яьюе]|дек"),
)
# In the cases that follow «до» and «к» too. The place of each is its value.
HOURS = (
    *(r"нол[ья]|нул[яю]", r"час[ау]?", r"дв(?:а|ух|ум)", r"тр(?:и|ех|ем)", r"четыре[хм]?"),
    *(r"пят[ьи]", r"шест[ьи]", r"сем[ьи]", r"вос(?:емь|ьми)", r"девят[ьи]", r"десят[ьи]"),
    *(r"одиннадцат[ьи]", r"двенадцат[ьи]"),
)
ORDINALS = {
    stem: value
    for value, stem in enumerate(
        (
            *("перв", "втор", "трет", "четверт", "пят", "шест", "седьм", "восьм", "девят", "десят"),
            *("одиннадцат", "двенадцат", "тринадцат", "четырнадцат", "пятнадцат", "шестнадцат"),
            *("семнадцат", "восемнадцат", "девятнадцат", "двадцат"),
        ),
        start=1,
    )
} | {"тридцат": 30}
DAY_PARTS = {
    "morning": r"утр(?:а|у|ом|о)",
    "noon": r"пол(?:день|удн[яю])",
    "lunch": r"обед[ау]?",
    "afternoon": r"дня|днем",
    "evening": r"вечер(?:а|у|ом|ком)?|веч",
    "midnight": r"полу?ноч[ьи]",
    "night": r"ноч(?:и|ью|ь)",
    "end": r"конц[ау] (?:дня|суток)",
}
CITY_STEMS = {
    name.lower().removesuffix("а"): zone for zone, names in CITIES.items() for name in names
} | {"msk": "Europe/Moscow", "московскому": "Europe/Moscow", "киевскому": "Europe/Kyiv"}

_END = r"(?![\w:/+-]|\.[0-9])"
_MONTH = "|".join(MONTHS)
_NEXT = r"(?P<next>след(?:ующ\w{2,3}|\.)?|будущ\w{2,3})"
_WHICH = rf"(?:(?:{_NEXT}|(?P<this>эт\w{{1,3}}|ближайш\w{{2,3}})|(?P<last>прошл\w{{2,3}})) )"
_ORDINAL = (
    rf"(?:(?P<tens>двадцать|тридцать) )?(?P<ordinal>{'|'.join(ORDINALS)})(?:о|ье)(?:го|му|е|)"
)
_DAY = rf"(?:(?P<day>[0-9]{{1,2}})(?P<suffix>-?(?:о?го|о?му|о?е))?|{_ORDINAL})"
_YEAR = r"(?: (?P<year>20[0-9]{2})(?: ?(?:года?|г))?)?"
_HOUR = rf"(?P<hour>[0-9]{{1,2}}|{'|'.join(HOURS)})"
_MINUTE = r"(?P<minute>[0-9]{2})"
_FEW = rf"нескольк[ои]|пару-тройку|[0-9]+ ?- ?[0-9]+|{SPELLED} или {SPELLED}"
_PATTERNS = (
    (Kind.SPAN, rf"(?:через|спустя) (?P<few>{_FEW}) (?P<unit>дн|день|сут|час|недел)\w*"),
    (Kind.SPAN, rf"(?:через|спустя) (?P<count>(?:{SPELLED} )?)(?P<small>недельк|денек|деньк)\w*"),
    (Kind.SPAN, rf"(?=через |спустя )(?:{DURATION.pattern})"),
    (Kind.WEEK, rf"{_WHICH}недел[еиюя]"),
    (Kind.EDGE, rf"(?:конц[ауе]|конец) {_WHICH}?(?P<period>недели|месяца|года|{_MONTH})"),
    (Kind.EDGE, rf"(?P<close>конц[ауе] )?{_WHICH}?(?P<period>выходны[хме])"),
    (Kind.EDGE, r"(?P<period>нов(?:ого|ому) год[ау]|нг)"),
    (
        Kind.NEAR_DAY,
        r"(?P<day>сегодня|сег|(?:после[ -]?){0,2}завтра|(?:поза)?вчера)(?:шн\w+(?: дн\w)?)?",
    ),
    (Kind.WEEKDAY, rf"{_WHICH}?(?P<day>{'|'.join(WEEKDAYS)})"),
    (Kind.DATE, rf"{_DAY} ?(?P<month>{_MONTH}){_YEAR}"),
    (Kind.DATE, rf"{_DAY}(?(suffix)(?: числ[ауо])?| числ[ауо])"),
    (Kind.DATE, r"(?P<year>20[0-9]{2})-(?P<month>[0-9]{2})-(?P<day>[0-9]{2})"),
    (
        Kind.DATE,
        r"(?P<day>[0-9]{1,2})(?P<mark>[./])(?P<month>0[1-9]|1[0-2]|[1-9](?=[./][0-9]))"
        r"(?:[./](?P<year>(?:20)?[0-9]{2})(?: ?г)?)?",
    ),
    (
        Kind.CLOCK,
        rf"(?P<hour>[0-9]{{1,2}})(?P<mark>[:.-]| (?=[0-5][05])){_MINUTE}(?: ?ч(?:ас\w*)?)?",
    ),
    (Kind.CLOCK, rf"{_HOUR} ?(?P<unit>час(?:ов|ам|а)?|ч) ?{_MINUTE}(?: ?м(?:ин(?:ут)?)?)?"),
    (Kind.CLOCK, rf"{_HOUR}(?:-?(?:ти|ми|х))?(?: ?(?P<unit>час(?:ов|ам|ах|а|у)?|ч))?"),
    (Kind.CLOCK, rf"пол(?:овин[аеуы] |[ -]?){_ORDINAL}"),
    (Kind.DAY_PART, "|".join(f"(?P<{name}>{spelled})" for name, spelled in DAY_PARTS.items())),
    (
        Kind.ZONE,
        rf"(?:по )?(?:(?P<city>{'|'.join(CITY_STEMS)})[аеу]?|(?P<utc>utc|gmt)|местному)"
        r"(?: ?(?P<offset>[-+][0-9]{1,2}))?(?: времени)?",
    ),
    (Kind.REMARK, r"включительно|крайний срок|максимум|пожалуйста|плиз|пж|ровно"),
)
_PARTS = [(kind, re.compile(rf"(?:{pattern}){_END}")) for kind, pattern in _PATTERNS]
_LEAD = re.compile(
    rf"(?:(?P<{UNTIL}>до|не поз(?:же|днее)(?:,? чем)?(?: во?)?|по(?= [0-9пвсчз]))"
    rf"|(?P<{BY}>ко?)|(?P<{AT}>во?)|(?P<{ON}>на))(?: |(?=[0-9]))"
)
_GAP = re.compile(r"""(?>(?:[^\w:/+«»"-]|- )*)""")
# Other ways to say what the patterns above read.
_REWORDINGS = (
    (re.compile(rf"конц[ау] (?=завтра|сегодня|(?:{'|'.join(WEEKDAYS)})\b)"), ""),
    (re.compile(r"(?<=[0-9])(?=мск|msk|утра|веч)|(?<=через)(?=[0-9])"), " "),
    (re.compile(r"^(дня|дней|часа|часов|недели) через (\w+)"), r"через \2 \1"),
    (re.compile(r"через (день|час|неделю)[- ](?:дв[ае]|друг\w+)"), r"через 1-2 \1"),
)
_WORD = re.compile(r"[а-я]{5,}")
_OFTEN_MISTYPED = (
    *("понедельника", "вторника", "среды", "четверга", "пятницы", "субботы", "воскресенья"),
    *("понедельник", "вторник", "четверг", "пятницу", "субботу", "воскресенье", "пятнице"),
    *("января", "февраля", "марта", "апреля", "августа", "сентября", "октября", "ноября"),
    *("декабря", "сегодня", "завтра", "послезавтра", "через", "вечера", "неделю", "следующей"),
)


def parts_of(folded: str) -> Phrase | None:
    """None unless all of the text is one date."""
    text = " ".join(folded.split())
    for pattern, plain in _REWORDINGS:
        text = pattern.sub(plain, text)
    if text.isascii() and (phrase := _parts(other_layout(text))):
        return phrase
    return _parts(text) or _parts(_WORD.sub(_mended, text))


def _parts(text: str) -> Phrase | None:
    phrase: Phrase = {}
    at = _after_gap(text, 0)
    while at < len(text):
        led = _LEAD.match(text, at)
        lead = (led and led.lastgroup) or ""
        for kind, pattern in _PARTS:
            found = pattern.match(text, led.end() if led else at)
            if found and kind not in phrase and _fits(kind, Part(lead, found), phrase):
                phrase[kind], at = Part(lead, found), _after_gap(text, found.end())
                break
        else:
            return None
    return phrase or None


def _after_gap(text: str, at: int) -> int:
    gap = _GAP.match(text, at)
    return gap.end() if gap else at


def _fits(kind: Kind, part: Part, before: Phrase) -> bool:
    lead, found = part
    days = DAYS.intersection(before)
    if kind in (Kind.ZONE, Kind.REMARK):
        return bool(before)
    if kind is Kind.SPAN:
        return not before
    if kind is Kind.CLOCK:
        # A number by itself is a difficulty, an amount or a part of the story.
        is_marked = found.groupdict().get("mark") == ":"
        return is_marked or bool(days) or lead in (UNTIL, BY, AT)
    if kind is Kind.DAY_PART:
        return True
    if before and lead in (UNTIL, BY) and (not days or next(iter(before.values())).lead == lead):
        return False  # In «до утра до пятницы» only the second is the deadline.
    if kind is Kind.DATE and found.groupdict().get("mark") == "." and not found["year"]:
        return not days - {Kind.WEEKDAY} and lead != AT  # «завтра в 10.10» is a time.
    return not days or Kind.WEEKDAY in {kind, *days}


def _mended(word: re.Match[str]) -> str:
    near = process.extractOne(word[0], _OFTEN_MISTYPED, scorer=OSA.distance, score_cutoff=1)
    return near[0] if near and not is_in_dictionary(word[0]) else word[0]


def place_among(patterns: tuple[str, ...], typed: str) -> int:
    return next(place for place, each in enumerate(patterns) if re.fullmatch(each, typed))
