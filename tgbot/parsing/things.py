"""A list of things given and taken: «+хлеб, 2 соли, -пайка — съел»."""

import re
from typing import NamedTuple

from tgbot.parsing.declension import dictionary_forms
from tgbot.parsing.speech import is_a, is_verb
from tgbot.parsing.spelling import FILLERS
from tgbot.parsing.text import fold_in_place

_ENCLOSED = re.compile(r'«[^«»]*+»|"[^"]*+"|\([^()]*+\)')
_COUNTED_WORD = r"[0-9]++(?:[dдк][0-9]++)? (?!против|урон)[^\W\d]{3}"
_SIGNED_WORD = rf"[-+](?:[^\W\d]|{_COUNTED_WORD})"
# A comma, a line break, or a sign that opens a word: «пила-ножовка» and «нож +1» stay whole.
_BETWEEN = re.compile(
    rf"(?P<hard>[;\n]|,? *+(?<=[ ,])(?={_SIGNED_WORD})|, *+(?=[-+]))|, ++| и (?=[-+0-9])"
)
_NOTE_DASH = re.compile(r"(?<=\S) -+ ")
_FIRST_WORD = re.compile(r"[а-я]+")
_SPACES = re.compile(" {2,}")


class Item(NamedTuple):
    gained: bool
    name: str
    note: str = ""


def read_items(text: str) -> list[Item]:
    """A sign holds until the next. After a free-standing dash comes a note, commas and all."""
    text = _SPACES.sub(" ", text)
    masked = _ENCLOSED.sub(lambda found: "_" * len(found[0]), fold_in_place(text))
    items: list[Item] = []
    gained, start = True, 0
    for end, following in _cuts(masked):
        start += len(masked[start:end]) - len(masked[start:end].lstrip())
        if masked[start:end][:1] in ("+", "-"):
            gained, start = masked[start] == "+", start + 1
        dash = _note_start(masked, start, end)
        name, note = (text[start : dash[0]], text[dash[1] : end]) if dash else (text[start:end], "")
        if name := name.strip(" ,."):
            items.append(Item(gained, name, note.strip(" ,")))
        start = following
    return items


def _cuts(masked: str) -> list[tuple[int, int]]:
    """Where each thing ends, and where the next begins."""
    cuts, start, in_note = [], 0, False
    for found in _BETWEEN.finditer(masked):
        in_note = in_note or _NOTE_DASH.search(masked, max(0, start - 1), found.end()) is not None
        in_note = in_note or (found[0].startswith(",") and _describes(masked, found.end()))
        start = found.end()
        if found["hard"] is not None or not in_note:
            cuts.append(found.span())
            in_note = False
    return [*cuts, (len(masked), len(masked))]


def _note_start(masked: str, start: int, end: int) -> tuple[int, int] | None:
    if dash := _NOTE_DASH.search(masked, start, end):
        return dash.span()
    comma = masked.find(", ", start, end)
    return (comma, comma + 2) if comma >= 0 else None


def _describes(masked: str, start: int) -> bool:
    """«спрятана в матрасе» or «из ложки» is said of the thing before, and is no thing itself."""
    found = _FIRST_WORD.match(masked, start)
    word = found[0] if found else ""
    return word in FILLERS or is_a(word, "PREP") or (is_verb(word) and not dictionary_forms(word))
