"""What is wrong with a rules file, each with its line."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tgbot.game.russian import lines, plural
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.text import fold

_ALIKE = 0.6
_MOST_LISTED = 12
_MOST_FAULTS = 200


class Fault(NamedTuple):
    line: int  # From 1, or 0 for the file as a whole.
    text: str

    def __str__(self) -> str:
        return f"строка {self.line}: {self.text}" if self.line else self.text


class Faulty(Exception):
    def __init__(self, *faults: Fault) -> None:
        self.faults = tuple(sorted(dict.fromkeys(faults), key=lambda fault: fault.line))
        super().__init__(self.report())

    def report(self, most: int | None = None) -> str:
        """A fault a line. A file may have hundreds, and a chat has room for the first few."""
        shown = self.faults[:most]
        left = len(self.faults) - len(shown)
        more = f"И ещё {plural(left, 'ошибка', 'ошибки', 'ошибок')}." if left else ""
        return lines(*map(str, shown), more)


class Faults:
    def __init__(self) -> None:
        self.found: list[Fault] = []
        self._settled: set[int] = set()

    def add(self, line: int, text: str) -> None:
        if line not in self._settled:
            self.found.append(Fault(line, text))
        if len(self.found) == _MOST_FAULTS:  # Guessing at a mend is slow, and no one reads on.
            raise Faulty(*self.found, Fault(0, "Ошибок так много, что проверен не весь файл."))

    def settle(self, line: int, text: str) -> None:
        """A fault that is the cause of whatever else may seem wrong on its line."""
        self.add(line, text)
        self._settled.add(line)

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Note an `Invalid` as this line's fault, and carry on."""
        try:
            yield
        except Invalid as invalid:
            self.add(line, invalid.reason[0].lower() + invalid.reason[1:])


def nearest(typed: str, known: Iterable[str]) -> str | None:
    by_fold = {fold(name): name for name in known}
    wanted = fold(typed)[:100]
    found = process.extractOne(
        wanted, list(by_fold), scorer=OSA.normalized_similarity, score_cutoff=_ALIKE
    )
    begun = (name for key, name in by_fold.items() if len(wanted) > 2 and key.startswith(wanted))
    return by_fold[found[0]] if found else next(begun, None)


def mend(typed: str, known: Iterable[str], otherwise: str = "") -> str:
    """The end of a sentence about a word that is not among the known ones."""
    names = list(known)
    if likely := nearest(typed, names):
        return f"; может быть, {quote(likely)}?"
    if names and len(names) <= _MOST_LISTED and not otherwise:
        return f"; есть только: {', '.join(names)}."
    return f"; {otherwise}." if otherwise else "."
