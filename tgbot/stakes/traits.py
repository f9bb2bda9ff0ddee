"""One item of a sheet's list into a trait: its name, its number and its note."""

import re

from domain.game import limits
from domain.stakes.state import HIGHEST_LEVEL, Kind, Trait
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.numbers import integer
from tgbot.parsing.sheets import Entry, read_entry
from tgbot.parsing.text import DASHES

_LEVEL_WORD = r"(?:уров(?:ень|ня|не)|ур|лвл|lvl?|level|ранга?)\b\.?(?: класса)?"
_LEVEL = re.compile(
    rf" ?\(?(?:\b{_LEVEL_WORD}[{DASHES} :=]*([0-9]+)"
    rf"|\b([0-9]+)(?:-?(?:й|ый|го|ого))? ?{_LEVEL_WORD})\)?",
    re.IGNORECASE,
)
_LEVEL_IN_WORDS = re.compile(
    rf"\b(?:(перв|втор|трет|четв[её]рт|пят)ь?(?:ый|ой|ий|ого|его)(?= {_LEVEL_WORD})"
    r"|(?-i:(?<= )(I{1,3}|IV|V)\b))",
    re.IGNORECASE,
)
_LEVELS = ("пер I", "вто II", "тре III", "чет IV", "пят V")
_LEVEL_THEN_REMARK = re.compile(rf"(.*?[ :(][0-9]{{1,2}}\)?)(?: [{DASHES}]|[:,.]) (.*[^\W\d_].*)")
_HYPHENATED = re.compile(r"(?<=[^\W\d_])[-–](?=[0-9]{1,2}$)")
_DESCRIPTION = re.compile(rf" [{DASHES}] |[:,] ")
_MODIFIER = re.compile(rf"(?<![\w.,])(?:(?P<plus>\+) ?|[{DASHES}])(?P<amount>[0-9]++)%?(?![.,]?\w)")
_INNER_NUMBER = re.compile(r" [0-9]{1,2} ")
_BRACKETED_NUMBER = re.compile(rf"[(\[][{DASHES}+]?[0-9]++[)\]]")
_NO_PART_OF_A_NAME = re.compile(r"[|{}=\[\]]|\.\.|^\w\) |^#")
_FRACTION = re.compile(r"[0-9][.,][0-9]+$")
_STOCK = re.compile(r" \(в главе осталось [0-9]+\)$")  # As the bot's own sheet adds it.
_WORDS_IN_A_SHORT_NAME = 3
_WORDS_IN_A_SKILL = 6


def read_trait(kind: Kind, item: str, typed: str) -> Trait | None:
    """The value is 0 if none is given. `typed` is the item with its label, for a refusal."""
    item = _STOCK.sub("", item).removesuffix(".").removeprefix("название: ")
    remark = ""
    if len(_BRACKETED_NUMBER.findall(item)) > 1:
        return None  # Two items that were not told apart.
    if kind.gives_rerolls:
        item = _HYPHENATED.sub(" ", _LEVEL_IN_WORDS.sub(_as_digit, item))
        found = _LEVEL_THEN_REMARK.fullmatch(item)
        if found and found[1].count("(") == found[1].count(")"):
            item, remark = found.groups()
    entry = read_entry(item, typed)
    trait = _learned(kind, entry, remark) if kind.gives_rerolls else _modifying(kind, entry)
    is_prose = (
        kind.gives_rerolls and not trait.value and len(entry.name.split()) > _WORDS_IN_A_SKILL
    )
    if kind.gives_rerolls and _INNER_NUMBER.search(trait.name):
        return None  # «взлом 2 с отмычкой»: its level, or a part of its name?
    if not any(map(str.isalpha, trait.name)) or entry.maximum or _FRACTION.search(trait.name):
        return None
    if _NO_PART_OF_A_NAME.search(trait.name) or len(_LEVEL.findall(item)) > 1:
        return None
    return None if is_prose and not _DESCRIPTION.search(entry.name) else trait


def _as_digit(found: re.Match[str]) -> str:
    typed = found[2] or found[1][:3].lower()
    return str(next(n for n, spellings in enumerate(_LEVELS, 1) if typed in spellings.split()))


def _learned(kind: Kind, entry: Entry, remark: str) -> Trait:
    name, level, note = entry.name, entry.number, entry.note
    if found := _LEVEL.search(entry.value):
        name, level = entry.value[: found.start()], integer(found[1] or found[2])
        note = entry.value[found.end() :].strip(f" (),.:{DASHES}")
    if level is not None:
        checked_level(entry.text, level, lowest=0 if kind is Kind.CLASS else 1)
    return _trait(kind, name, level or 0, ", ".join(filter(None, (note, remark))))


def _modifying(kind: Kind, entry: Entry) -> Trait:
    name, modifier, note = entry.name, entry.number or 0, entry.note
    if found := _MODIFIER.search(entry.value):
        modifier = integer(found["amount"]) * (1 if found["plus"] else -1)
        name = entry.value[: found.start()].rstrip(" ([")
        note = entry.value[found.end() :].strip(f" ,:{DASHES}")
        is_wrapped = note[:1] == "(" and note[-1:] == ")"
        note = note[1:-1] if is_wrapped else re.sub(r"^[)\]]|[()\[\]]$", "", note)
        note = note.strip(f" ,:{DASHES}")
        if name.endswith(")") and "(" in name:
            name, _, note = f"{name[:-1]} {note}".strip().partition("(")
        if not name and note[:1].isupper():  # «+10 Меткий»
            name, note = note, ""
        elif not name:  # «+5 к торгу»
            name, note = f"{'бонус' if modifier > 0 else 'штраф'} {note}", ""
    if abs(modifier) > limits.MODIFIER:
        raise Invalid(f"{quote(entry.text)}: модификатор может быть не больше {limits.MODIFIER}.")
    return _trait(kind, name, -abs(modifier) if kind is Kind.MALUS else modifier, note)


def _trait(kind: Kind, text: str, value: int, note: str) -> Trait:
    name, *description = _DESCRIPTION.split(text, maxsplit=1)
    if len(name) > limits.NAME and " " in name:  # A sentence: its first words name it.
        name, description = " ".join(name.split()[:_WORDS_IN_A_SHORT_NAME]), [text]
    name = name.strip(f' :=,«»"{DASHES}')
    return Trait(kind, name, value, ", ".join(filter(None, (*description, note))))


def checked_level(typed: str, level: int, lowest: int) -> int:
    if not lowest <= level <= HIGHEST_LEVEL:
        raise Invalid(f"{quote(typed)}: уровень может быть от {lowest} до {HIGHEST_LEVEL}.")
    return level
