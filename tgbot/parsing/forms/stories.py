"""Where the text under an unknown label ends. Until then, nothing in it is a fact."""

from tgbot.parsing.forms.fields import BRIEF, Holds, essence, is_usual
from tgbot.parsing.forms.outline import Outline, Row
from tgbot.parsing.forms.pieces import Piece
from tgbot.parsing.forms.values import amount_of, choice_of, numbered_label


class Stories:
    def __init__(self, outline: Outline) -> None:
        self.label: Piece | None = None  # The unknown one that the lines now stand under.
        self._is_one_line = len(outline.rows) == 1
        self._values_below = any(row.joined for row in outline.rows)
        self._separators: set[str] = set()  # Those that the form puts after its labels.
        self._marks: set[str] = set()  # Those that it puts before them.

    def note_style(self, row: Row) -> None:
        """A known label shows how the unknown ones of this form look."""
        if row.first.value and row.first.holds is not Holds.NUMBER:
            self._separators.add(row.first.separator)
        if row.line.mark:
            self._marks.add(row.line.mark)

    def open(self, piece: Piece, row: Row, *, at_the_top: bool) -> None:
        """If this piece, which was not understood, may be the label of the lines below."""
        label = piece.label or piece.text
        may_be_title = at_the_top and not is_usual(label)
        if piece.separator:
            opens = piece.is_heading or not (may_be_title or BRIEF.match(essence(label)))
        else:
            is_styled = row.line.mark in self._marks or "" in self._separators or self._values_below
            opens = is_usual(label) or (is_styled and not may_be_title)
        self.label = piece if opens else None

    def takes(self, row: Row, above: Row | None, below: Row | None) -> bool:
        if self.label and self._is_ended(self.label, row, above, below):
            self.label = None
        elif self.label and row.first.separator and not row.first.fields:
            self.label = row.first
        return self.label is not None

    def breaks_out(self, unknown: Piece, piece: Piece, row: Row) -> bool:
        """Whether a piece may be a fact, though it comes after an unknown one on its line."""
        label = unknown.label or (numbered_label(unknown.text) or ("",))[0]
        leads = unknown is row.first
        is_its_value = leads and not unknown.separator and not piece.fields
        if ("|" in piece.gap and not is_its_value) or BRIEF.match(essence(label)):
            return True
        if piece.fields and piece.separator == ":":
            return piece.text[0].isupper() or not unknown.text[0].isupper()
        # «Лом, высокий, сил 20» lists things; «Отец: вор, сил 20» and a sentence do not.
        return not leads or (self._is_one_line and not unknown.separator)

    def _is_ended(self, label: Piece, row: Row, above: Row | None, below: Row | None) -> bool:
        first = row.first
        is_number = first.holds is Holds.NUMBER
        is_prose = is_number and first.value.count(" ") > 1 and not amount_of(first.value)
        if not first.fields or is_prose:  # «Сила: вот что он ценит.»
            return False
        is_its_value = above is not None and above.first is label and not label.value
        if first.separator == ":" or first.is_heading:
            subordinate = first.text[0].islower() and label.text[0].isupper()
            return not (is_its_value and subordinate and is_usual(label.label or label.text))
        if is_number:
            in_a_column = below is not None and below.first.holds is Holds.NUMBER
            return bool(amount_of(first.value)) and (in_a_column or not is_its_value)
        if first.separator:
            chooses = first.holds is Holds.CHOICE and choice_of(first.fields[0], first.value)
            is_styled = row.line.mark in self._marks
            return (
                bool(chooses)
                or is_styled
                or first.separator in {*self._separators, label.separator}
            )
        return "" in self._separators and not row.line.text.endswith(".")
