"""Which lines of a description may have been meant for the sheet, so that the card can name them.

The reader takes only what it is sure of. This is the other half: it goes by looks alone, and a
false alarm costs one line of the card.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tgbot.parsing.forms.fields import BRIEF, NAME, Field, Fields, Holds, essence, is_usual
from tgbot.parsing.forms.form import Form
from tgbot.parsing.forms.layout import DASH
from tgbot.parsing.forms.lists import is_level, is_quotation
from tgbot.parsing.forms.outline import Row
from tgbot.parsing.forms.pieces import Piece
from tgbot.parsing.forms.values import amount_of, choice_of, numbered_label, says_nothing
from tgbot.parsing.speech import counts_something
from tgbot.parsing.text import fold_in_place

_WORD = re.compile(r"[^\W\d_]++")
_NUMBER = re.compile(r"(?<![0-9])[0-9]{1,3}+(?![0-9])")
_MODIFIER = re.compile(rf"(?<![\w.,])[+{DASH}][0-9]{{1,2}}+(?![\w:]| ?[0-9(])")
_OF_TRAITS = re.compile(
    r"плюсы|минусы|таланты?|черты|название|особенности|специал\w++|архетип|роль|профессия|уме(?:ет|ешь|ете|ю)"
    r"|(?:сильные|слабые) стороны"
)
_OF_AGE = re.compile(r"\b(?:лет|годков)\b")
_NEAR = 20  # Letters between a label and its number in a sentence.
_WORDS_IN_A_LABEL = 6
_WORDS_IN_AN_ITEM = 4


class Kept(NamedTuple):
    """What went to the description from one row."""

    text: str
    row: Row
    pieces: list[Piece]
    under: Piece | None  # The unknown label above it.
    follows: Holds | None  # What the row just above it filled.


def doubted(kept: list[Kept], form: Form, fields: Fields) -> Iterator[str]:
    filled = {fact.key for fact in form.facts}
    unfilled = [field for field in fields.all if field.labels and field.key not in filled]
    headings: list[Piece] = []
    for each in kept:
        is_under_one = any(each.under is heading for heading in headings)
        if is_under_one or any(_is_doubtful(p, each, fields, unfilled) for p in each.pieces):
            first = each.row.first
            if not (first.separator and first.value):
                headings.append(first)
            yield each.text


def _is_doubtful(piece: Piece, kept: Kept, fields: Fields, unfilled: list[Field]) -> bool:
    if piece.fields:
        return NAME not in piece.fields and not says_nothing(piece.value or "?")
    label, value = (piece.label, piece.value) if piece.label else ("", piece.text)
    if _has_a_stat(piece.text, fields):
        return True
    _, number = (not value[:1].isdigit() and numbered_label(value)) or ("", value)
    has_lists = any(field.holds is Holds.LIST for field in fields.all)
    is_a_number = is_level(number) and kept.follows is Holds.LIST
    if is_a_number or (has_lists and _OF_TRAITS.fullmatch(essence(label or piece.text))):
        return True
    if is_usual(label or piece.text) or BRIEF.match(essence(piece.text).partition(" ")[0]):
        return False
    if (label or piece is kept.row.first) and _has_a_label(label or piece.text, fields):
        return True
    if _MODIFIER.search(piece.text):
        return True
    if kept.under and is_usual(kept.under.label or kept.under.text):
        return False
    if has_lists and kept.row.line.mark and is_quotation(kept.row.line.text):
        return True
    if piece is not kept.pieces[0] and not label and is_usual(kept.pieces[0].label):
        return False
    if any(field.choices and _has_a_choice(value, field) for field in unfilled):
        return True
    asks = kept.under and not _OF_AGE.search(kept.under.text)
    may_be_a_stat = kept.follows is Holds.NUMBER or (asks and number == piece.text)
    if (has_lists and is_level(number)) or (may_be_a_stat and amount_of(number)):
        return True
    is_short = len(kept.text.split()) <= _WORDS_IN_AN_ITEM and not kept.text.endswith(".")
    is_an_item = not piece.label and piece is kept.pieces[0] and not kept.row.line.after_gap
    return kept.follows is Holds.LIST and is_short and is_an_item


def _named_in(text: str, fields: Fields) -> Iterator[tuple[Field, int, int]]:
    folded = fold_in_place(text)
    for word in _WORD.finditer(folded):
        if found := fields.exact.find(folded, word.start()):
            yield found.values[0], word.start(), found.end


def _has_a_label(label: str, fields: Fields) -> bool:
    """«Навыки боя», «Сила воли»."""
    is_short = len(label.split()) <= _WORDS_IN_A_LABEL and not label.endswith(".")
    named = _named_in(label, fields) if is_short else ()
    return any(f is not NAME and (f.holds is not Holds.NUMBER or not at) for f, at, _ in named)


def _has_a_stat(text: str, fields: Fields) -> bool:
    """«силы у него на 20», but not «сила пришла в 20 лет»."""
    if not _NUMBER.search(text):
        return False
    folded = fold_in_place(text)
    return any(
        not counts_something(folded, number.end()) or number.end() + 1 == start
        for field, start, end in _named_in(text, fields)
        if field.holds is Holds.NUMBER
        for number in _NUMBER.finditer(folded, max(0, start - _NEAR // 2), end + _NEAR)
    )


def _has_a_choice(text: str, field: Field) -> bool:
    words = _WORD.findall(text)
    return len(words) <= _WORDS_IN_A_LABEL and any(choice_of(field, word) for word in words)
