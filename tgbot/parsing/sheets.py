"""A pasted character sheet, or its one-line form, as a flat list of entries.

| Typed                          | label    | name           | number | other          |
|--------------------------------|----------|----------------|--------|----------------|
| Лом                            |          | Лом            |        |                |
| Силище: +20, сил=20, сил — 20  |          | Силище, сил    | 20     |                |
| Каста: работяга                | Каста    | работяга       |        |                |
| навыки: карманник 2,           | навыки   | карманник      | 2      |                |
| … взлом 1 (or a line below)    | навыки   | взлом          | 1      | inherited      |
| перки: Меткий +10 (стрельба)   | перки    | Меткий         | 10     | note, signed   |
| Жизненная сила: 6/10           |          | Жизненная сила | 6      | maximum 10     |

What a label or a name means is the system's business: it matches them with its vocabularies.
`forms.reader` does that matching too, and reads many more layouts.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from tgbot.parsing.numbers import integer
from tgbot.parsing.phrases import Source
from tgbot.parsing.spelling import Tier
from tgbot.parsing.text import DASHES, clean, end_of, fold, fold_in_place

_DASH = f"[{DASHES}]"
_EMOJI = "\u2190-\u21ff\u2300-\u23ff\u2500-\u2bff\U0001f000-\U0001faff\ufe0f\u200d\u20e3"
_BULLET = re.compile(
    rf"(?>(?:[ •·‣⁃{_EMOJI}]|[*#>=+_~]++(?= |$)|{_DASH}++(?![0-9])|[0-9]{{1,2}}[.)](?![0-9])"
    r"|[0-9]\ufe0f?\u20e3)*)"
)
_ORNAMENT = re.compile(rf"[{_EMOJI}]+|[{DASHES}*#=_~]{{2,}}")
_BEFORE_VALUE = re.compile(rf"(?<=[^\W\d_]) ?(?:[{_EMOJI}]++|[._]{{3,}}+|…++)(?= ?[:=+0-9])")
_EMPHASIS = re.compile(r"(\*\*|__)([^*_]+)\1")
_PIECE = re.compile(r"(?>(?:\([^()]*+\)|\[[^\[\]]*+\]|«[^«»]*+»|(?<=[0-9]),(?=[0-9])|[^,;|·])+)")
_LABELLED = re.compile(rf"(?P<label>[^:=(«]+?)(?:[:=]| {_DASH}(?= |$)) *(?P<value>.*)")
_NOTE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_NUMBER = (
    rf"(?P<sign>\+ ?|{_DASH} ?)?(?<![0-9])(?<![0-9][.,])(?P<amount>[0-9]++)"
    r"(?: ?(?:/|из) ?(?P<maximum>[0-9]++))?%?"
)
_LEVEL = r"(?:ур\.?|уров(?:ень|ня)|lvl)"
_LAST_NUMBER = re.compile(rf"{_NUMBER}(?: ?{_LEVEL})?$")
_FIRST_NUMBER = re.compile(rf"{_NUMBER} (?:к )?(?=[^\W\d_])")
_MIDDLE_NUMBER = re.compile(rf"(?=(?:\+|{_DASH})[0-9]){_NUMBER} (?:{_DASH} )?(?=[^\W\d_])")
_ONLY_NUMBER = re.compile(rf"{_NUMBER}(?: ?{_LEVEL})? *(?:[(\[].*)?")
_AFTER_NAME = re.compile(rf" (?:[xх]|{_LEVEL})$")
_NEXT_PAIR = re.compile(rf"(?<=[0-9]) +(?=[^\W\d_]{{3,}}[ :=+{DASHES[1:]}-]*+[0-9]++(?: |$))")
_COPIES = re.compile(r"(?: [xхXХ*]| ?×) ?([0-9]+)$| ([0-9]+) ?(?:[xхXХ×]|шт\.?|штуки?)$")
_TITLE_BEFORE_NAME = re.compile(r"^(?:лист|анкета|карточка) персонажа +(?=\w)", re.IGNORECASE)
_TITLE_WORDS = (
    "лист персонаж персонажа перс анкета карточка чарник чарлист досье мой моя новый герой героя "
    "игрока характеристики статы параметры character sheet для игры"
)


@dataclass(frozen=True, slots=True)
class Entry:
    """One fact of a sheet.

    `value` is all that follows the label, for when a number is part of a name («Зек 228»).
    An `inherited` label was written for an earlier entry, and may not be meant for this one:
    «Каста: работяга, сил 20». `text` (the entry) and `line` are as typed, for refusals.
    """

    line: str
    text: str
    label: str
    value: str
    name: str
    number: int | None = None
    maximum: int | None = None
    signed: bool = False
    note: str = ""
    inherited: bool = False


def parse_sheet(
    text: str, titles: Iterable[str] = (), labels: Source[Any] | None = None
) -> tuple[Entry, ...]:
    """The entries in their order.

    `titles` are more words that a title line may consist of, such as the system's name. The words
    of the vocabulary `labels` need no colon after them: «класс плут 2», or «Навыки» above a list.
    """
    title_words = {*_TITLE_WORDS.split(), *map(fold, titles)}
    lines = clean(text).strip().split("\n")
    entries: list[Entry] = []
    heading, listed, bulleted = "", False, False
    for line in map(str.strip, lines):
        bare, has_bullet = _undecorated(line)
        if listed and (not bare or (bulleted and not has_bullet)):
            heading = ""
        if not bare:
            continue
        bare = _TITLE_BEFORE_NAME.sub("", bare)
        label, value = _split_label(bare, labels)
        if _is_title(label or value, title_words) and (label or len(lines) > 1):
            heading, bare = "", "" if _is_title(value, title_words) else value
        elif label and not value:
            heading, listed = label, False
            continue
        found = list(_entries(line, bare, heading, labels))
        entries += found
        if found and found[-1].label and not found[0].inherited:
            heading = found[-1].label if bare.endswith(",") else ""
        listed, bulleted = True, has_bullet
    return tuple(entries)


def read_entry(value: str, text: str) -> Entry:
    """One item that is already cut out of its line, `text`: «Меткий +10 (стрельба)»."""
    return _entry(text, text, "", value, inherited=False)


def split_copies(name: str) -> tuple[str, int | None]:
    """«Вертухай x3» as the name and how many of them."""
    found = _COPIES.search(name)
    if not found:
        return name, None
    return name[: found.start()].strip(), integer(found[1] or found[2])


def _undecorated(line: str) -> tuple[str, bool]:
    line = _BEFORE_VALUE.sub("", _EMPHASIS.sub(r"\2", line))
    start = end_of(_BULLET, line)
    words = line[start:].split()
    while words and _ORNAMENT.fullmatch(words[-1]):
        words.pop()
    return " ".join(words), start > 0


def _is_title(text: str, title_words: set[str]) -> bool:
    return all(word in title_words for word in re.findall(r"\w+", fold(text)))


def _split_label(text: str, labels: Source[Any] | None) -> tuple[str, str]:
    if found := _LABELLED.fullmatch(text):
        return found["label"].strip(), found["value"]
    known = labels.find(fold_in_place(text), 0) if labels else None
    if known and known.tier <= Tier.ENDING and text[known.end : known.end + 1] in ("", " "):
        return text[: known.end], text[known.end :].strip()
    return "", text


def _entries(line: str, bare: str, heading: str, labels: Source[Any] | None) -> Iterator[Entry]:
    for piece in _PIECE.findall(bare):
        for pair in _NEXT_PAIR.split(piece):
            text = _undecorated(pair.strip())[0]
            text = text.removesuffix(".") if text.count(".") == 1 else text
            label, value = _split_label(text, labels)
            if not label or _ONLY_NUMBER.fullmatch(value):
                label, value = "", text
            if value and not (label and fold(value) in ("-", "нет")):
                yield _entry(line, text, label or heading, value, inherited=not label)
            heading = label or heading


def _entry(line: str, text: str, label: str, value: str, *, inherited: bool) -> Entry:
    name, found, note = _take_apart(value)
    entry = Entry(line, text, label, value, name, note=note, inherited=inherited and bool(label))
    if not found:
        return entry
    sign = "" if _only_separates(found["sign"] or "", name) else found["sign"]
    number = integer(found["amount"])
    return replace(
        entry,
        name=_AFTER_NAME.sub("", name.rstrip(f" :=×{DASHES}")).rstrip(f" :={DASHES}"),
        number=-number if sign and sign[0] != "+" else number,
        maximum=integer(found["maximum"]) if found["maximum"] else None,
        signed=bool(sign),
    )


def _take_apart(value: str) -> tuple[str, re.Match[str] | None, str]:
    """An entry's name, its number, and its note."""
    notes = [(round_ or square).strip() for round_, square in _NOTE.findall(value)]
    name = " ".join(_NOTE.sub(" ", value).split())
    if found := _LAST_NUMBER.search(name):
        name = name[: found.start()]
    elif notes and (found := _LAST_NUMBER.match(notes[0])):  # «взлом (2)»
        del notes[0]
    elif found := _FIRST_NUMBER.match(name):  # «+10 к силе»
        name = name[found.end() :]
    elif found := _MIDDLE_NUMBER.search(name):  # «Меткий +10 к стрельбе»
        name, notes = name[: found.start()], [name[found.end() :], *notes]
    return name, found, ", ".join(notes)


def _only_separates(sign: str, name: str) -> bool:
    """The dash of «Силище — 20» is no minus; that of «прон -10» or «прон: - 10» is."""
    if not sign:
        return True
    if sign[0] in "+−" or name.rstrip()[-1:] in f":={DASHES}":
        return False
    return sign.endswith(" ") or (sign == "—" and name[-1:].isalpha())
