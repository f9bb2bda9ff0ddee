"""Which words of a form are the name: those under its label, or else those at the top."""

import re
from collections.abc import Iterable

from tgbot.parsing.errors import Ambiguous
from tgbot.parsing.forms.fields import (
    BRIEF,
    NAME,
    Field,
    Fields,
    is_of_hero,
    is_usual,
    opens_like_a_title,
)
from tgbot.parsing.forms.form import Form
from tgbot.parsing.forms.naming import (
    Naming,
    is_proper_name,
    may_be_a_title,
    may_follow_a_name,
    name_and_remark,
    quoted_in,
    split_off_name,
)
from tgbot.parsing.forms.outline import Outline, Row
from tgbot.parsing.forms.pieces import Piece
from tgbot.parsing.forms.values import chosen_field, numbered_label, says_nothing
from tgbot.parsing.spelling import Tier

_THEN_A_LEVEL = re.compile(r", (?:[0-9].{0,4})?ур", re.IGNORECASE)
_ON_A_BUTTON = 30
_NEAR_THE_NAME = 4


class NameFinder:
    def __init__(self, outline: Outline, fields: Fields, naming: Naming, form: Form) -> None:
        self.outline, self.fields, self.naming, self.form = outline, fields, naming, form
        self.labelled = None if form.name or naming is Naming.ABSENT else _labelled_name(outline)
        self.last_resort = ""  # A first word that is a choice: an NPC may be called «Охранник».
        self.remarks: list[tuple[Piece, Row]] = []  # What followed the name, and was not read.
        self._row: Row | None = None  # The name's, while nothing has been read since.

    @property
    def is_wanted(self) -> bool:
        return self.naming is not Naming.ABSENT and not (self.form.name or self.labelled)

    def finish(self) -> None:
        if self.naming is Naming.NEEDED and not self.form.name:
            self.form.name = self.last_resort

    def past_the_name(self, row: Row, below: Row | None) -> list[Piece]:
        """The row's pieces, less the name if it begins with that."""
        first, *rest = row.pieces
        if not self.is_wanted or self.form.facts:
            return row.pieces
        is_heading = opens_like_a_title(first.text) or (first.is_heading and first.separator)
        is_heading = is_heading or (
            row.line.text.endswith(("!", "?"))
            and " " in first.text
            and not is_proper_name(first.text)
        )
        choice = chosen_field(self.fields, first.text)
        is_choice = choice and choice.labels and choice not in self.outline.labelled
        if (below and is_heading) or is_choice:
            return row.pieces
        name, facts = split_off_name(first, self.fields, alone=len(self.outline.rows) == 1)
        if not name or not self._may_be_name(name, row):
            return row.pieces
        if below and not (rest or facts):
            self._require_one_name(row, below)
        name, remark = name_and_remark(name) if below or rest else (name, "")
        if below and may_be_a_title(name):
            raise self._which_name((row, each) for each in (*quoted_in(name), name))
        self._take(name, remark, row)
        return [*facts, *rest]

    def read_labelled(self, piece: Piece, row: Row) -> bool:
        if piece is self.labelled:
            self._take(*name_and_remark(piece.value), row)
        return piece is self.labelled

    def read_late(self, piece: Piece, row: Row) -> bool:
        """«сил 20, работяга, Маша»."""
        if not self.is_wanted or not self.form.facts or piece.label:
            return False
        is_needed = self.naming is Naming.NEEDED and len(self.outline.rows) == 1
        if is_proper_name(piece.text) or (is_needed and not re.search("[0-9]", piece.text)):
            self._take(piece.text, "", row)
        return not self.is_wanted

    def follower(self, piece: Piece, row: Row, above: Row | None) -> Field | None:
        """The field that this piece fills just by coming after the name."""
        field = next((each for each in self.fields.all if each.follows_name), None)
        is_near = self._row is not None and (self._row is row or self._row is above)
        after_name = self.form.name and (is_near or piece.text[0].islower())
        opens = self.naming is not Naming.NEEDED and not (self.form.name or above)
        if not field or self.form.facts or not (after_name or (opens and piece is row.first)):
            return None
        if self._has_a_likelier_rival(piece):
            return None
        # After a label, «Пётр Зуев, Лом» are two names.
        beside = self._row is row and not (self.labelled and piece.text[0].isupper())
        beside = beside or (is_near and bool(_THEN_A_LEVEL.search(row.line.text)))
        self._row = None
        follows = field not in self.outline.labelled and may_follow_a_name(piece, same_line=beside)
        return field if follows else None

    def _has_a_likelier_rival(self, piece: Piece) -> bool:
        """In «Рик, эльф, плут 2» the level tells which is the class."""
        near = (each for row in self.outline.rows[:2] for each in row.pieces[:_NEAR_THE_NAME])
        rivals = (each for each in near if not each.fields and each.text[-1:].isdigit())
        has_level = re.search("[0-9]", piece.text)
        return not has_level and any(may_follow_a_name(each, same_line=False) for each in rivals)

    def _take(self, name: str, remark: str, row: Row) -> None:
        self.form.name, self._row = name, row
        self.form.description += [remark] * bool(remark)
        self.remarks += [(Piece(remark, value=remark), row)] * bool(remark)

    def _may_be_name(self, text: str, row: Row) -> bool:
        label, _ = numbered_label(text) or ("", "")
        if len(self.outline.rows) > 1 and NAME in self.fields.exact.match(text.split(" ")[-1]):
            return False  # A table with its labels on the right.
        if self.fields.exact.match(text) and NAME in self.outline.rows[0].first.fields:
            return False  # A form that nobody has filled in.
        if self.naming is Naming.OPTIONAL and label.islower():
            return False  # «удача 10» renames nobody.
        is_measure = re.match(r"([^\W\d]++) [0-9]", text)  # «рост 170 см»
        label = is_measure[1] if is_measure else label
        return not BRIEF.match(label) and (row is self.outline.rows[0] or not is_usual(label))

    def _require_one_name(self, row: Row, below: Row) -> None:
        """Of two such lines, the first may be a title or the second a description."""
        first, second = row.first.text, below.first.text
        if below.first.label or second == first or chosen_field(self.fields, second, Tier.TYPO):
            return
        stands_out = len(below.pieces) == 1 or not is_proper_name(first)
        if stands_out and is_proper_name(second) and not re.search("[0-9]", second):
            raise self._which_name(((row, first), (below, second)))

    def _which_name(self, names: Iterable[tuple[Row, str]]) -> Ambiguous:
        def labelled(row: Row, name: str) -> str:
            if name == row.first.text:
                return self.outline.rewritten(row, name, f"Имя: {name}")
            return f"Имя: {name}\n{self.outline.text}"

        options = ((name[:_ON_A_BUTTON], labelled(row, name)) for row, name in names)
        return Ambiguous("Как зовут персонажа? Если иначе, добавьте строку «Имя: …».", options)


def _labelled_name(outline: Outline) -> Piece | None:
    """The first, unless another is said to be the character's: «Ваше имя» may be the player's."""
    names = [p for p in outline.pieces if NAME in p.fields and not says_nothing(p.value)]
    names = [piece for piece in names if piece.separator] or names
    return next((piece for piece in names if is_of_hero(piece.label)), names[0] if names else None)
