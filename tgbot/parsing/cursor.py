"""A command's argument text, and which parts of it have been understood."""

import re
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import NamedTuple, Self

from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.leftovers import Leftover, Stray, exposed
from tgbot.parsing.spelling import FILLERS
from tgbot.parsing.text import clean, end_of, fold_in_place

REASON_LIMIT = 500

_BLANK = re.compile(r"\s*+")
_SEPARATORS = re.compile(r"[\s,;:.!?…]*+")
_BEFORE_REASON = re.compile(r"(?>(?:[\s,;:.!?…]|-++(?!\S)|(?<=\S)-++(?![0-9]))*)")
# «yf» and «gj» are «на» and «по» in the Latin layout.
_FILLER = re.compile(
    rf"(?:{'|'.join(sorted(FILLERS))}|yf|gj|сложност(?:ью|ь|и):?)\s++|(?:[+&>→]|->)\s*+"
)
_SENTENCE_BELOW = re.compile(r"[^\n\w]*+\n\s*+[0-9]++ +[^\W\d_]{3}")
_WORD_START = re.compile(r"(?<![^\s,;])[^\s,;]")
_CLOSERS = {"«": "»", '"': '"', "“": "”", "„": "“", "(": ")", "[": "]", "'": "'"}
_FARTHEST_ARGUMENT = 300


class Span(NamedTuple):
    """Where an argument stood. It is `explicit` if it said what it is: «бонус +70», «сл 20»."""

    start: int
    end: int
    explicit: bool = False


class Cursor:
    """The bookkeeping under `Words`. `last` is the span taken most recently.

    `strays` gives what `rest` must not let into a reason, and is called only if there is one.
    """

    def __init__(self, text: str, strays: Callable[[], Iterable[Stray]] = tuple) -> None:
        self.text = clean(text).strip()
        self.last = Span(0, 0)
        self._folded = fold_in_place(self.text)
        self._head = 0
        self._holes: list[tuple[int, int]] = []
        self._strays = strays
        self._expected: list[Stray] = []

    def __bool__(self) -> bool:
        """Whether anything but punctuation is left."""
        return end_of(_BEFORE_REASON, self._folded, self._head) < len(self._folded)

    @property
    def next_word(self) -> str:
        """The first word left, as typed, or "": for naming what was not understood."""
        words = self._left().split(maxsplit=1)
        return words[0].rstrip(",;:.!?") if words else ""

    @property
    def position(self) -> int:
        """Where reading goes on from."""
        return self._head

    @property
    def exposed(self) -> str:
        """The folded text, with what can only be reason blanked out."""
        head = self._head
        return self._folded[:head] + exposed(self._folded[head:])

    def ahead(self, position: int) -> Self:
        """A copy that reads on from there. Its questions still rewrite the whole text."""
        other = copy(self)
        other._head, other._holes, other._expected = position, [*self._holes], []
        return other

    def skip_to(self, end: int) -> None:
        """Take all up to there as one argument."""
        self.last, self._head = Span(end_of(_SEPARATORS, self._folded, self._head), end), end

    def expect(self, *strays: Stray) -> None:
        """Have `rest` look for these too: arguments of this command that may come late."""
        self._expected += strays

    def take_pattern(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Take whatever the pattern matches next. It sees folded text.

        The span is explicit if a group named `label` took part.
        """
        start = end_of(_SEPARATORS, self._folded, self._head)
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
        """Take all that is left as the reason, once sure that it holds no argument."""
        if self and len(self._left()) <= limit:
            self.leftover().check((*self._expected, *self._strays()))
        return self.verbatim(limit)

    def verbatim(self, limit: int = REASON_LIMIT) -> str:
        """Take all that is left, whatever it holds: a name or a title."""
        left = self._left()
        if len(left) > limit:
            raise Invalid(f"Слишком длинный текст: знаков в нём {len(left)}, а можно до {limit}.")
        self._head = len(self._folded)
        return left

    def finish(self) -> None:
        """Refuse whatever is left, for a command that takes no reason."""
        if self:
            raise Invalid(f"Не понимаю {quote(self._left())}.")

    def leftover(self) -> Leftover:
        head, text = self.text[: self._head], self.text
        for start, end in self._holes:
            if start >= self._head:
                head += f" {self.text[start:end]}"
                text = text[:start] + " " * (end - start) + text[end:]
        return Leftover(head.strip(), text[self._head :], self.exposed[self._head :])

    def cut_out(self, start: int, end: int) -> None:
        """Take an argument from the middle, leaving what stands before it."""
        self.last = Span(start, end)
        self._holes.append((start, end))
        self._folded = self._folded[:start] + " " * (end - start) + self._folded[end:]

    def _left(self) -> str:
        position = end_of(_BEFORE_REASON, self._folded, self._head)
        pieces = []
        for start, end in sorted(self._holes):
            if start >= position:
                pieces.append(self.text[position:start].strip())
                position = end
        return " ".join(filter(None, [*pieces, self.text[position:].strip()]))

    def _starts(self) -> Iterator[int]:
        """Where the next word may begin: past separators, then a filler or two, or a quote."""
        folded = self._folded
        bare = end_of(_BLANK, folded, self._head)
        start = end_of(_SEPARATORS, folded, bare)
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
        words = _WORD_START.finditer(self.exposed, self._head, self._head + _FARTHEST_ARGUMENT)
        return (word.start() for word in words)

    def _closer(self, start: int) -> str:
        return _CLOSERS.get(self._folded[start - 1], "") if start > self._head else ""

    def _is_closed(self, start: int, end: int) -> bool:
        """«(60)» is an argument, but «(2 двери)» is a reason."""
        return self._folded.startswith(self._closer(start), end)

    def _take(self, start: int, end: int, *, explicit: bool = False) -> None:
        self.last = Span(start, end, explicit)
        self._head = end + len(self._closer(start))
