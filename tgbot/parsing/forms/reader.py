"""A form's rows into a name, facts and a description.

Only a label of the system's, or a word that can be nothing else, makes a fact. All the rest is
description, so nothing is set by mistake and nothing is lost; what of it looks like a fact is also
`doubted`.
"""

import re
from dataclasses import replace
from itertools import zip_longest

from tgbot.parsing.declension import is_oblique
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.forms.doubts import Kept, doubted
from tgbot.parsing.forms.fields import NAME, Field, Fields, Holds
from tgbot.parsing.forms.form import Fact, Form
from tgbot.parsing.forms.layout import DASH
from tgbot.parsing.forms.lists import OpenList, is_quotation
from tgbot.parsing.forms.name_finder import NameFinder
from tgbot.parsing.forms.naming import Naming
from tgbot.parsing.forms.outline import Outline, Row, outline_of
from tgbot.parsing.forms.pieces import Piece, peeled, text_of
from tgbot.parsing.forms.stories import Stories
from tgbot.parsing.forms.values import (
    amount_of,
    choice_of,
    chosen_field,
    numbered_label,
    says_nothing,
)
from tgbot.parsing.sheets import split_copies
from tgbot.parsing.speech import has_verb
from tgbot.parsing.spelling import Tier
from tgbot.parsing.text import fold, with_bars

_GOES_ON = re.compile(r"(?:но|а|если|когда|особенно|потому|поэтому|что|котор\w+|из-за|так|даже) ")
_BARE_NUMBER = re.compile(rf"[+{DASH}][0-9]|[0-9]++\.?$")
_UNSIGNED = re.compile(rf"(?<![+{DASH}0-9])[0-9]{{1,4}}(?![0-9])")
# The reading takes time for each of these, so a text of thousands is refused unread.
_PART = re.compile(r"[^\W_](?:[^\n,;|\t0-9]*+[0-9]*+)")
_MOST_PARTS = 400
_MOST_IN_AN_ANSWER = 80


def read_form(text: str, fields: Fields, naming: Naming = Naming.NEEDED) -> Form:
    if len(_PART.findall(text)) > (_MOST_IN_AN_ANSWER if naming is Naming.ABSENT else _MOST_PARTS):
        raise Invalid(
            "В анкете слишком много строк и пунктов. Пришлите её частями, а описание — через /bio."
        )
    outline = outline_of(with_bars(text), fields)
    reader = _Reader(outline, fields, naming)
    for row, below in zip_longest(outline.rows, outline.rows[1:]):
        reader.read(row, below)
    return reader.finished()


class _Reader:
    def __init__(self, outline: Outline, fields: Fields, naming: Naming) -> None:
        self.outline, self.fields = outline, fields
        self.form = Form(outline.headline, printed=list(outline.printed))
        self.names = NameFinder(outline, fields, naming, self.form)
        self.stories = Stories(outline)
        self.list: OpenList | None = None
        self.above: Row | None = None
        self.fact_row: Row | None = None
        self.kept: list[Kept] = []

    def read(self, row: Row, below: Row | None) -> None:
        if row.first is self.names.labelled:
            self.stories.label = None
        if row.foreign:
            self._keep(row, row.pieces)
        elif not row.first.text:  # A title.
            self.list = self.stories.label = None
        elif self.list and self.form.facts and self.list.wraps(row.line, row.first):
            self._extend_last(f", {row.line.text}")
        elif self.list and self._interrupts(self.list, row, below):
            self._keep(row, row.pieces)
        elif self.list and self._list_goes_on(self.list, row, below):
            self._read_items(self.list, row)
        elif self.stories.takes(row, self.above, below):
            self.list = None
            self._keep(row, row.pieces)
        else:
            self.list = None
            self._read_pieces(row, self.names.past_the_name(row, below))
        self.above = row

    def finished(self) -> Form:
        form = self.form
        self.names.finish()
        remarks = (Kept(p.text, row, [p], None, None) for p, row in self.names.remarks)
        form.doubted = list(doubted([*remarks, *self.kept], form, self.fields))
        is_laid_out = len(self.outline.rows) > 2 or self.names.labelled or self.outline.headline
        form.whole = bool(form.name and is_laid_out and len({f.key for f in form.facts}) > 1)
        return form

    def _interrupts(self, list_: OpenList, row: Row, below: Row | None) -> bool:
        if self.names.naming is not Naming.ABSENT and is_quotation(row.line.text):
            return True
        return list_.is_interrupted(row.line, below.line if below else None)

    def _list_goes_on(self, list_: OpenList, row: Row, below: Row | None) -> bool:
        if self.names.naming is Naming.ABSENT and not (row.first.fields and row.first.separator):
            return True
        if below and not below.first.label and list_.gives_way(row.line, below.line):
            return False
        assert self.above
        return list_.goes_on(row.line, row.first, self.above.line, self.fields)

    def _read_items(self, list_: OpenList, row: Row) -> None:
        first = row.first
        list_.last = (row.line, first)
        has_note = len(row.pieces) == 2 and "|" in row.pieces[1].gap and not row.pieces[1].label
        if first.separator and (has_note or not amount_of(first.value)):  # «Силач — гнёт, ломает»
            self._add_item(list_.field, Piece(row.line.text.replace("|", "—")), row)
        else:
            self._add_item(list_.field, first, row)
            self._read_pieces(row, row.pieces[1:])

    def _add_item(self, field: Field, piece: Piece, row: Row, typed: str = "") -> None:
        facts, text = self.form.facts, piece.text
        for number in _UNSIGNED.findall(text) if field.signed else ():
            self.outline.doubt_arrow(row, int(number))
        has_its_number = facts and _BARE_NUMBER.match(str(facts[-1].value))  # «+10 Меткий»
        adds_to_last = _goes_on(text) or (_BARE_NUMBER.match(text) and not has_its_number)
        if adds_to_last and self.fact_row is row and not typed and not _ends_in_number(facts[-1]):
            self._extend_last(f", {text}")
        elif not says_nothing(text):
            self._add(Fact(field.key, text, typed or text), row)

    def _read_pieces(self, row: Row, pieces: list[Piece]) -> None:
        kept: list[Piece] = []
        unknown: Piece | None = None
        for piece in pieces:
            may_be_fact = not unknown or self.stories.breaks_out(unknown, piece, row)
            if may_be_fact and self._read_piece(piece, row):
                unknown = None
                continue
            if not unknown or (may_be_fact and piece.separator):
                unknown = piece
            self.list = None
            kept.append(piece)
        if kept:
            self._keep(row, kept)
        if unknown and (unknown is row.first or unknown.separator):
            self.stories.open(unknown, row, at_the_top=self.names.is_wanted and not self.form.facts)

    def _keep(self, row: Row, pieces: list[Piece]) -> None:
        text = row.line.prose if pieces == row.pieces else text_of(pieces)
        is_near = self.fact_row is row or self.fact_row is self.above
        last = self.form.facts[-1].key if is_near and self.form.facts else None
        follows = next((field.holds for field in self.fields.all if field.key == last), None)
        if follows is Holds.LIST and self.fact_row and self.fact_row.line.mark != row.line.mark:
            follows = None
        self.form.description.append(text)
        self.kept.append(Kept(text, row, pieces, self.stories.label, follows))

    def _read_piece(self, piece: Piece, row: Row) -> bool:
        if self.list and self.list.takes(piece):
            self._add_item(self.list.field, piece, row)
            return True
        if piece.fields and not (piece.is_heading and chosen_field(self.fields, piece.text)):
            return self._read_labelled(piece, row)
        pair = (piece.label, piece.value) if piece.label else numbered_label(piece.text)
        if pair and self.fields.printed.match(pair[0]) and pair[1] == "0":
            return True
        return self._read_loose(piece, row)

    def _read_labelled(self, piece: Piece, row: Row) -> bool:
        field = self._only_field(piece, row)
        if piece is row.first:
            self.stories.note_style(row)
        if field.holds is not Holds.NUMBER or piece.separator:
            self.list = OpenList(field, row.line, piece) if field.holds is Holds.LIST else None
        if piece.is_heading or says_nothing(piece.value):
            return bool(piece.separator or piece.value) or field.holds is not Holds.NUMBER
        if field is NAME:
            return self.names.read_labelled(piece, row)
        if field.holds in (Holds.LIST, Holds.TEXT):
            self._add_item(field, Piece(piece.value), row, piece.text)
        elif not self._read_value(field, piece, row):
            self.form.unread.append(piece.text)
        return True

    def _only_field(self, piece: Piece, row: Row) -> Field:
        if len(piece.fields) == 1 or (piece.is_heading and piece.holds is not Holds.LIST):
            return piece.fields[0]
        titles = (each.labels[0] for each in piece.fields)
        raise Ambiguous(
            f"Уточните: {quote(piece.label)} — это…",
            ((t, self.outline.rewritten(row, piece.text, f"{t}: {piece.value}")) for t in titles),
        )

    def _read_value(self, field: Field, piece: Piece, row: Row) -> bool:
        value, after = piece.value, list[Piece]()
        if field.holds is Holds.NUMBER:
            if not (amount := amount_of(value)) or self._may_have_lost_a_minus(piece, row):
                return False
            if not amount.signed:
                self.outline.doubt_arrow(row, amount.number)
            fact, remark = Fact(field.key, amount.number, piece.text, amount.maximum), amount.remark
        else:
            left, facts = peeled(value, self.fields)
            if not left and len(facts) > 1:  # «каста пария сил 20»
                value, after = facts[0].text, facts[1:]
            if not (chosen := choice_of(field, value)):
                return False
            fact, remark = Fact(field.key, chosen[0], piece.text), chosen[1]
        self._add(fact, row)
        is_a_sentence = f". {remark}" in piece.text
        self.form.description += [remark if is_a_sentence else piece.text] * bool(remark)
        return all(self._read_piece(each, row) for each in after)

    def _may_have_lost_a_minus(self, piece: Piece, row: Row) -> bool:
        """The dash of «- 5 прон» is a bullet only if other lines have it too."""
        mark = row.line.mark
        is_dashed = mark in ("-", "–") and piece is row.first and piece.text[0].isdigit()
        return is_dashed and sum(each.line.mark == mark for each in self.outline.rows) == 1

    def _read_loose(self, piece: Piece, row: Row) -> bool:
        """What has no label of the system's: a choice, a late name, or what follows the name."""
        form, is_first = self.form, not (self.form.name or self.form.facts)
        if field := chosen_field(self.fields, piece.text, Tier.ENDING if is_first else Tier.TYPO):
            if field in self.outline.labelled and len(self.outline.rows) > 1:
                return False
            if is_first:
                self.names.last_resort = piece.text
            return self._read_value(field, replace(piece, value=piece.text), row)
        left, facts = peeled(piece.text, self.fields)
        if not left:
            return all(
                self._read_piece(replace(each, text=each.text.strip("()")), row) for each in facts
            )
        if form.name and split_copies(f" {piece.text}")[0] == "":
            form.name += f" {piece.text}"  # «Вертухай, x3»
            return True
        if self.fact_row is row and piece.text.isdigit() and _is_text(form.facts[-1]):
            self._extend_last(f" {piece.text}")  # «Класс и уровень: плут, 2»
            return True
        if follower := self.names.follower(piece, row, self.above):
            self._add(Fact(follower.key, piece.text, piece.text), row)
        return bool(follower) or self.names.read_late(piece, row)

    def _extend_last(self, text: str) -> None:
        last = self.form.facts[-1]
        self.form.facts[-1] = replace(last, value=f"{last.value}{text}", text=last.text + text)

    def _add(self, fact: Fact, row: Row) -> None:
        self.form.facts.append(replace(fact, follows=self.fact_row is row))
        self.fact_row = row


def _goes_on(text: str) -> bool:
    """«но не всегда», or the «пауков» of «боится темноты, пауков»."""
    folded = fold(text)
    depends = text.islower() and is_oblique(folded.partition(" ")[0]) and not has_verb(folded)
    return bool(_GOES_ON.match(folded)) or (depends and not text[-1].isdigit())


def _is_text(fact: Fact) -> bool:
    return type(fact.value) is str  # A choice may be a `StrEnum`.


def _ends_in_number(fact: Fact) -> bool:
    return not _is_text(fact) or (
        fact.value[-1].isdigit() and fact.value[-3:-1].strip(" ").isalpha()
    )
