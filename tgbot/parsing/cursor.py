"""A command's argument text, and which parts of it have been understood."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.spelling import FILLERS
from tgbot.parsing.text import clean, fold_in_place

REASON_LIMIT = 500

_BLANK = re.compile(r"\s*+")
_SEPARATORS = re.compile(r"[\s,;:.!?…]*+")
_BEFORE_REASON = re.compile(r"(?>(?:[\s,;:.!?…]|-++(?!\S)|(?<=\S)-++(?![0-9]))*)")
# «yf» and «gj» are «на» and «по» in the Latin layout.
_FILLER = re.compile(rf"(?:{'|'.join(sorted(FILLERS))}|yf|gj|сложност(?:ью|ь|и):?)\s++|[+&]\s*+")
_SENTENCE_BELOW = re.compile(r"[^\n\w]*+\n\s*+[0-9]++ +[^\W\d_]{3}")
_REASON_DASH = re.compile(r"(?<!\S)-++\s++(?![0-9])")
_WORD_START = re.compile(r"(?<![^\s,;])[^\s,;]")
_CLOSERS = {"«": "»", '"': '"', "“": "”", "„": "“", "(": ")", "[": "]", "'": "'"}
_FARTHEST_ARGUMENT = 300


class Span(NamedTuple):
    """Where an argument stood. It is `explicit` if it said what it is: «бонус +70», «сл 20»."""

    start: int
    end: int
    explicit: bool = False


class Cursor:
    """The bookkeeping under `Words`. `last` is the span taken most recently."""

    def __init__(self, text: str) -> None:
        self.text = clean(text).strip()
        self.last = Span(0, 0)
        self._folded = fold_in_place(self.text)
        self._head = 0
        self._holes: list[tuple[int, int]] = []

    def __bool__(self) -> bool:
        """Whether anything but punctuation is left."""
        return _end_of(_BEFORE_REASON, self._folded, self._head) < len(self._folded)

    @property
    def next_word(self) -> str:
        """The first word left, as typed, or "": for naming what was not understood."""
        words = self._left().split(maxsplit=1)
        return words[0].rstrip(",;:.!?") if words else ""

    def take_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Take whatever the pattern matches next. It sees folded text.

        The span is explicit if a group named `label` took part.
        """
        start = _end_of(_SEPARATORS, self._folded, self._head)
        if start == len(self._folded) or _SENTENCE_BELOW.match(self._folded, self._head):
            return None
        for inner in (start, start + 1) if self._folded[start] in _CLOSERS else (start,):
            found = pattern.match(self._folded, inner)
            if found and self._is_closed(inner, found.end()):
                self._take(inner, found.end(), explicit=bool(found.groupdict().get("label")))
                return found
        return None

    def ask(
        self, question: str, options: Iterable[tuple[str, str]], at: Span | None = None
    ) -> Ambiguous:
        """A doubt to raise about the argument just taken, or the one `at` a span.

        Each option is a button's label and what to write in the argument's place:

            raise words.ask("Установить или прибавить?", [("Ровно 2", "=2"), ("+2", "+2")])
        """
        start, end, _ = at or self.last
        before, after = self.text[:start], self.text[end:]
        if before[-1:].isalnum():
            before += " "
        if after[:1].isalnum() or after[:1] in ("+", "-"):
            after = " " + after
        return Ambiguous(
            question, ((label, (before + new + after).strip()) for label, new in options)
        )

    def rest(self, limit: int = REASON_LIMIT) -> str:
        """Take all that is left, as typed: the reason."""
        left = self._left()
        if len(left) > limit:
            raise Invalid(f"Слишком длинный текст: знаков в нём {len(left)}, а можно до {limit}.")
        self._head = len(self._folded)
        return left

    def finish(self) -> None:
        """Refuse whatever is left, for a command that takes no reason."""
        if self:
            raise Invalid(f"Не понимаю {quote(self._left())}.")

    def _left(self) -> str:
        position = _end_of(_BEFORE_REASON, self._folded, self._head)
        pieces = []
        for start, end in sorted(self._holes):
            if start >= position:
                pieces.append(self.text[position:start].strip())
                position = end
        return " ".join(filter(None, [*pieces, self.text[position:].strip()]))

    def _starts(self) -> Iterator[int]:
        """Where the next word may begin: past separators, then a filler or two, or a quote."""
        folded = self._folded
        bare = _end_of(_BLANK, folded, self._head)
        start = _end_of(_SEPARATORS, folded, bare)
        if bare < start and folded[start - 1] in ",.;:" and folded[start - 2 : start - 1] in " ":
            yield start - 1  # «,firf» is «башка» in the Latin layout
        for _ in range(3):
            if start == len(folded):
                return
            yield start
            if folded[start] in _CLOSERS:
                yield start + 1
            if not (filler := _FILLER.match(folded, start)):
                return
            start = filler.end()

    def _starts_anywhere(self) -> Iterator[int]:
        dash = _REASON_DASH.search(self._folded, self._head)
        end = min(dash.start() if dash else len(self._folded), self._head + _FARTHEST_ARGUMENT)
        return (word.start() for word in _WORD_START.finditer(self._folded, self._head, end))

    def _closer(self, start: int) -> str:
        return _CLOSERS.get(self._folded[start - 1], "") if start > self._head else ""

    def _is_closed(self, start: int, end: int) -> bool:
        """«(60)» is an argument, but «(2 двери)» is a reason."""
        return self._folded.startswith(self._closer(start), end)

    def _take(self, start: int, end: int, *, explicit: bool = False) -> None:
        self.last = Span(start, end, explicit)
        self._head = end + len(self._closer(start))

    def _cut_out(self, start: int, end: int) -> None:
        """Take an argument from the middle, leaving what stands before it."""
        self.last = Span(start, end)
        self._holes.append((start, end))
        self._folded = self._folded[:start] + " " * (end - start) + self._folded[end:]


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start
