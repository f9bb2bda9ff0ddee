"""Where a list ends: «взлом: 1» may be its next item, and «Возраст: 19» is a new label."""

import re
from dataclasses import dataclass

from tgbot.parsing.forms.fields import BRIEF, Field, Fields, Holds, essence, is_usual
from tgbot.parsing.forms.layout import DASH, Line
from tgbot.parsing.forms.pieces import Piece
from tgbot.parsing.forms.values import amount_of, numbered_label

_MODIFIER = re.compile(rf"(?<![\w.,])[+{DASH}][0-9]")
_PLAIN_BULLET = re.compile(rf"[{DASH}•·*+▪◦‣]|[1а][.)]")
_QUOTATION = re.compile(r"[«\"“„](?P<words>[^«»\"“”„]++)[»\"”“]\.?(?: ?(?:\([сc]\)|©).*)?")
_IN_A_SENTENCE = re.compile(rf"[,.!?…]| [{DASH}] ")
_STOPS = (".", "!", "?", "…")
_HIGHEST_USUAL_LEVEL = 6
_WORDS_IN_A_SENTENCE = 7


@dataclass
class OpenList:
    field: Field
    line: Line
    head: Piece
    last: tuple[Line, Piece] | None = None  # The latest line below the label, and its first piece.

    def takes(self, piece: Piece) -> bool:
        """Whether a piece in the middle of a line is one more item."""
        if piece.fields:
            return self._only_sounds_like_a_label(piece) and not piece.separator
        label, value = _pair(piece)
        if BRIEF.match(essence(label)):
            return False
        if piece.gap == ". ":
            return is_level(value) or bool(_MODIFIER.search(value)) or " " not in piece.text
        if piece.separator != ":" or is_level(value) or _MODIFIER.search(value):
            return True
        return not is_usual(label) and not (piece.gap.strip() == "|" or label[:1].isupper())

    def wraps(self, line: Line, piece: Piece) -> bool:
        """Whether the line only finishes the bulleted item above it."""
        if not self.last or line.mark or line.after_gap or piece.label:
            return False
        goes_on = line.text[0].islower() or bool(_MODIFIER.match(line.text))
        return bool(self.last[0].mark) and self.last[1].text[0].isupper() and goes_on

    def is_interrupted(self, line: Line, below: Line | None) -> bool:
        """Whether the line is a sentence between two items that have numbers."""
        if not (self.last and below and self._is_a_sentence(line)) or ":" in line.text:
            return False
        return all(is_level(_pair(Piece(each.text))[1]) for each in (self.last[0], below))

    def gives_way(self, line: Line, below: Line) -> bool:
        """Whether, after items with levels, two lines with none are a heading and its text."""
        if not self.last or line.mark or below.after_gap or not line.text[0].isupper():
            return False
        has_numbers = re.search("[0-9]", line.text) or is_level(_pair(Piece(below.text))[1])
        return is_level(_pair(self.last[1])[1]) and not (has_numbers or is_usual(below.text))

    def _is_a_sentence(self, line: Line) -> bool:
        """It ends as one does, and the item above it did not."""
        above = self.last[0] if self.last else None
        if not above or line.mark or above.text.endswith((*_STOPS, ",", ";")):
            return False
        return line.text.endswith(_STOPS) and line.text[0].isupper() and " " in line.text

    def goes_on(self, line: Line, piece: Piece, above: Line, fields: Fields) -> bool:
        """Whether a line that begins with this piece is more of the list."""
        bulleted = bool(line.mark) and line.mark != self.line.mark
        if piece.fields and not self._only_sounds_like_a_label(piece):
            return False
        label, value = _pair(piece)
        if piece.is_heading or fields.is_title(line.text) or self._is_next_question(line, piece):
            return False
        if BRIEF.match(essence(label or value.split(" ")[0])):
            return False
        if above.text.endswith(",") and not piece.separator:
            return True
        counts = is_level(value) or _MODIFIER.search(piece.text)
        if bulleted and not (counts or _is_bullet(line) or self._has_mark(line.mark)):
            bulleted = not (self.last or self.head.value)  # Each line may have its own picture.
            if not bulleted:
                return False
        is_next = piece.text[0].islower() and not (piece.separator or line.after_gap)
        runs_on = counts and is_next and bool(re.search("[0-9]", above.text))
        if (self.head.value and not (bulleted or runs_on)) or self._breaks_off(line, piece):
            return False
        if piece.separator:
            return self._is_labelled_item(line, piece, bulleted)
        if bulleted or counts:
            return not piece.fields or bulleted or piece.text[0].islower()
        return not self._looks_like_a_heading(line, piece)

    def _only_sounds_like_a_label(self, piece: Piece) -> bool:
        """«психика 2» may be a skill, and «бонус к торгу +5» a perk."""
        if piece.fields[0].is_called(piece.label):
            return False
        if piece.holds is Holds.NUMBER:
            return is_level(piece.value)
        return bool(piece.value and self.head.separator) and not piece.separator

    def _is_next_question(self, line: Line, piece: Piece) -> bool:
        if not line.mark or line.mark != self.line.mark:
            return False
        if line.ordinal and self.line.ordinal:
            counts_items = self.last and self.last[0].ordinal == line.ordinal - 1
            follows = line.ordinal == self.line.ordinal + 1
            return follows and not (counts_items and self._is_like_the_last(piece))
        is_subordinate = piece.text[0].islower() and self.head.label[:1].isupper()
        counts = is_level(_pair(piece)[1]) or _MODIFIER.search(piece.text)
        if not self.head.value and (is_subordinate or (counts and not piece.separator)):
            return False
        return bool(piece.separator) or not _PLAIN_BULLET.fullmatch(line.mark)

    def _breaks_off(self, line: Line, piece: Piece) -> bool:
        if not self.last:
            return False
        mark = self.last[0].mark
        if mark and not line.mark:
            return True
        spaced_out = self.last[0].after_gap or (mark and mark == line.mark)
        return line.after_gap and not spaced_out

    def _is_labelled_item(self, line: Line, piece: Piece, bulleted: bool) -> bool:
        counts = is_level(piece.value) or bool(_MODIFIER.search(piece.value))
        if is_usual(piece.label) and not (counts and (bulleted or self._is_like_the_last(piece))):
            return False
        if bulleted and (counts or _is_bullet(line) or self._has_mark(line.mark)):
            return True
        subordinate = piece.label[:1].islower() and self.head.label[:1].isupper()
        if piece.fields or amount_of(piece.value.lstrip("xх×")):
            alike = subordinate or self._is_like_the_last(piece) or not (self.last or piece.fields)
            return counts and (alike or bool(_MODIFIER.match(piece.value)))
        stands_out = self.last and self.last[1].text[0].islower() and piece.label[:1].isupper()
        unlike_labels = piece.separator != (self.head.separator or ":") and not stands_out
        return counts or subordinate or unlike_labels or self._is_like_the_last(piece)

    def _looks_like_a_heading(self, line: Line, piece: Piece) -> bool:
        words = line.text.split()
        if line.text[0].isupper() and (is_usual(line.text) or is_usual(words[0])):
            return True
        if line.text.isupper() and self.head.label.isupper():
            return True
        is_sentence = len(words) >= _WORDS_IN_A_SENTENCE
        if not self.last:
            return False
        is_sentence = is_sentence or self._is_a_sentence(line)
        return is_sentence or (line.text[0].isupper() and self.last[1].text[0].islower())

    def _is_like_the_last(self, piece: Piece) -> bool:
        last = self.last and self.last[1]
        alike = last and last.text[0].isupper() == piece.text[0].isupper()
        return bool(last and alike and last.separator == piece.separator)

    def _has_mark(self, mark: str) -> bool:
        return self.last is not None and self.last[0].mark == mark


def _pair(piece: Piece) -> tuple[str, str]:
    return (
        (piece.label, piece.value)
        if piece.label
        else numbered_label(piece.text) or ("", piece.text)
    )


def is_level(value: str) -> bool:
    amount = amount_of(value.lstrip("xх×"))
    return bool(amount and not amount.maximum and 0 <= amount.number <= _HIGHEST_USUAL_LEVEL)


def is_quotation(text: str) -> bool:
    """A sentence in quotes, such as a motto. A few words in them may be an item's name."""
    if not (found := _QUOTATION.fullmatch(text)):
        return False
    words = found["words"]
    return bool(_IN_A_SENTENCE.search(words)) or len(words.split()) >= _WORDS_IN_A_SENTENCE


def _is_bullet(line: Line) -> bool:
    return _PLAIN_BULLET.fullmatch(line.mark.removesuffix("**")) is not None
