"""What one game calls its stats, castes and tracks.

A label asks the glossary. A button's line never does: it keeps the book's word, which is always
understood, and so outlives a renaming and its undo.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from domain.game.value import Value
from tgbot.parsing.agreement import case_of, in_case
from tgbot.parsing.declension import cases
from tgbot.parsing.text import fold
from tgbot.parsing.vocabulary import Keywords, Vocabulary

T = TypeVar("T")


class BookTerm(Value):
    """A word of the book that a group may replace with its own."""

    names: tuple[str, ...]  # The title, then other words that mean it.
    command: str = ""  # The line that its name runs when typed as a command: «roll Силище».
    short: str = ""  # What else the help and the rule pages call it.

    @property
    def title(self) -> str:
        return self.names[0]


def cased_like(model: str, name: str) -> str:
    """With a capital letter if the model has one. An abbreviation keeps its own."""
    if model[0].isupper():
        return name[0].upper() + name[1:]
    return name if name[1:2].isupper() else name[0].lower() + name[1:]


class Glossary:
    """`own` are the group's names by the terms' keys, the latest first."""

    def __init__(self, terms: Mapping[str, BookTerm], own: Mapping[str, tuple[str, ...]]) -> None:
        self._terms = terms
        self.own = {key: names for key, names in own.items() if key in terms}
        self._vocabularies: dict[Vocabulary[Any], Vocabulary[Any]] = {}

    def label(self, key: str, usual: str) -> str:
        """The group's name for the term, or else the `usual` one."""
        return cased_like(usual, self.own[key][0]) if key in self.own else usual

    def spellings(self, key: str, usual: Sequence[str] = ()) -> tuple[str, ...]:
        return (*self.own.get(key, ()), *usual)

    def of(self, vocabulary: Vocabulary[T]) -> Vocabulary[T]:
        """A constant vocabulary, whose values are terms' keys, with the group's names in it."""
        if not self.own:
            return vocabulary
        if vocabulary not in self._vocabularies:
            self._vocabularies[vocabulary] = vocabulary.renamed(self.own)
        return self._vocabularies[vocabulary]

    @cached_property
    def own_names(self) -> Vocabulary[str]:
        return Keywords(self.own)

    def named_in(self, names: Sequence[str]) -> tuple[str, ...]:
        """The group's names for those terms whose titles are among these words."""
        folded = set(map(fold, names))
        keys = (key for key in self.own if folded.intersection(self._written(key)))
        return tuple(name for key in keys for name in self.own[key])

    def reword(self, text: str) -> str:
        """A fixed text of ours in the group's words. Never for what holds anything typed."""
        return self._mentions.sub(self._in_place, text) if self.own else text

    def _written(self, key: str) -> list[str]:
        term = self._terms[key]
        return [fold(each) for each in (term.title, term.short) if each]

    @cached_property
    def _mentions(self) -> re.Pattern[str]:
        terms = (
            f"(?P<{key}>{'|'.join(map(_in_any_case, self._written(key)))})" for key in self.own
        )
        return re.compile(rf"(?<![\w/])(?:{'|'.join(terms)})(?!\w)", re.IGNORECASE)

    def _in_place(self, found: re.Match[str]) -> str:
        key = str(found.lastgroup)
        before = found.string[: found.start()].rstrip().rpartition(" ")[2]
        case = case_of(found[0], before, as_listed=fold(found[0]) in self._written(key))
        return in_case(self.label(key, found[0]), case)


def _in_any_case(folded: str) -> str:
    words = ("|".join(map(re.escape, sorted(_forms(word)))) for word in folded.split())
    return " ".join(f"(?:{forms})" for forms in words).replace("е", "[её]")


def _forms(word: str) -> frozenset[str]:
    """With the plural's bare genitive, which no name has: «работяг», «парий»."""
    return cases(word) | ({word[:-1], f"{word[:-1]}й"} if word.endswith("и") else set())


BOOK = Glossary({}, {})
