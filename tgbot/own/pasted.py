"""The fields of a rulebook's sheet, and what a form says of them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile

from domain.game.state import name_key
from domain.own.rulebook import limits
from domain.own.rulebook.model import Rulebook, named
from domain.own.sheets import Entries
from tgbot.game.glossary import Glossary
from tgbot.game.russian import number
from tgbot.game.sheets import Pasted
from tgbot.own.names import Lexicon, spellings_of
from tgbot.parsing.errors import Invalid
from tgbot.parsing.forms.fields import NAME, Field, Fields, Holds, is_usual
from tgbot.parsing.forms.naming import Naming
from tgbot.parsing.forms.reader import read_form
from tgbot.parsing.spelling import FILLERS, Tier
from tgbot.parsing.text import capitalized, fold, with_bars

STATES, UNKNOWN = "Состояние", "Вне правил"

_LETTERS = r"[^\W\d_]++"
_PAIR = re.compile(
    rf"(?P<label>{_LETTERS}(?>(?:[ -]{_LETTERS}){{0,3}})) ?[:=|—–]? ?"
    r"\(?[-+−–]? ?[0-9]++(?: ?/ ?[0-9]++)?%?\)?"
    r"(?: \([^()]*+\))?[ .!]*+"
)
_PAIRS = re.compile(rf"(?>(?:{_PAIR.pattern})+)")
_BULLET = re.compile(r"(?:[0-9]++[.)] )?[\W_]*+")
# «Навыки: взлом 2, стрельба 1».
_HEADING = re.compile(
    r"^[\W_]*+(?:навыки|умения|способности|характеристики|параметры|атрибуты|статы|подходы) ?: ?"
    rf"(?={_PAIR.pattern}(?:[,;]|$))",
    re.IGNORECASE | re.MULTILINE,
)
_COPIES = re.compile("(?i)(?:^| )[xх]$")
_MOST_WORDS = 3


@lru_cache(maxsize=256)
def _fields(
    rules: Rulebook, free: tuple[str, ...], parts: tuple[tuple[str, str], ...], glossary: Glossary
) -> Fields:
    declared = spellings_of((*rules.stats, *rules.tracks), glossary)
    spellings = declared | {name: (name,) for name in free}
    for name, part in parts:
        spellings[name] += (part,)
    fields = (Field(name, labels, Holds.NUMBER) for name, labels in spellings.items())
    return Fields(*fields, titles=rules.title.split(), printed=(STATES, UNKNOWN))


def read_sheet(
    rules: Rulebook, names: Lexicon, text: str, naming: Naming, by_gm: bool, glossary: Glossary
) -> Pasted[Entries]:
    text = _HEADING.sub("", text)
    free = tuple(_free_stats(names, text, naming)) if rules.free_stats else ()
    parts = () if rules.free_stats else tuple(_parts_of_names(names, text, naming))
    form = read_form(text, _fields(rules, free, parts, glossary), naming)
    numbers: dict[str, int | None] = {}
    levels: dict[str, int] = {}
    seen: dict[str, int] = {}
    for fact in form.facts:
        name, track = fact.key, named(rules.tracks, fact.key)
        if (earlier := seen.setdefault(name, fact.value)) != fact.value:
            raise Invalid(f"{name} встречается дважды: {number(earlier)} и {number(fact.value)}.")
        if track and fact.maximum is not None:
            levels[name], numbers[name] = fact.value, fact.maximum
        elif track and track.start:  # It does not start full, so a lone number is where it stands.
            levels[name] = fact.value
        else:
            numbers[name] = fact.value
    return Pasted.of(form, Entries(numbers, levels))


def _parts_of_names(names: Lexicon, text: str, naming: Naming) -> Iterator[tuple[str, str]]:
    """Each stat with the word of it that stands before a number: «морское 11»."""
    for label in dict.fromkeys(_labels(text, naming)):
        known = names.numbers.find(fold(label), 0)
        if known and known.tier is Tier.PART and known.end == len(label) and not is_usual(label):
            yield from ((name, label) for name in known.values)


def _free_stats(names: Lexicon, text: str, naming: Naming) -> Iterator[str]:
    """The words that stand before numbers, spelled as other sheets have them."""
    found: dict[str, str] = {}
    for label in _labels(text, naming):
        known = names.numbers.find(fold(label), 0)
        if not known or known.end < len(label) or known.tier in (Tier.PART, Tier.TYPO):
            found.setdefault(
                name_key(label), capitalized(label.lower() if label[3:].isupper() else label)
            )
        else:
            found |= {name_key(name): name for name in known.values if name in names.free}
    yield from list(found.values())[: limits.STATS]


def _labels(text: str, naming: Naming) -> Iterator[str]:
    pieces = filter(str.strip, re.split(r"[\n,;]", with_bars(text)))
    for place, piece in enumerate(pieces):
        piece = _BULLET.sub("", piece, 1).strip()
        if not _PAIRS.fullmatch(piece):
            continue
        for pair, found in enumerate(_PAIR.finditer(piece)):
            words = found["label"].split()
            if (place, pair, naming) == (0, 0, Naming.NEEDED):
                words = list(dropwhile(lambda word: word[0].isupper(), words[1:]))  # «Рик сила 2»
            label = " ".join(words)
            is_prose = not words or fold(words[-1]) in FILLERS or len(words) > _MOST_WORDS
            is_of_name = _COPIES.search(label) or fold(label) in NAME.labels
            if not (is_prose or is_of_name) and len(label) <= limits.NAME:
                yield label
