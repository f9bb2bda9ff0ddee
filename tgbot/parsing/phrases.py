"""Finding a known phrase of one or more words at a place in folded text.

Vocabularies and casts are both built on this; a command's parser never needs it directly.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, NamedTuple, Protocol, TypeVar

from tgbot.parsing.spelling import FILLERS, Speller, Tier
from tgbot.parsing.text import end_of

T = TypeVar("T")

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300\u0301])*|\d+")
# In the Latin layout, х ъ ж э б ю ё are punctuation.
_KEYS = re.compile(r"""[a-z\[\]{};:'"`~,.<>]+(?![^\W\d_])|[^\W\d_]+""")
_GAP = re.compile(r"""[-'_]|[.»"]? *[«"]?""")
_ORDINARY = re.compile(r"[^\W_]+(?:[- ][^\W_]+)*")
_SHORTEST_FRAGMENT = 3
# Indexing every form takes milliseconds, and commands such as /settings list their words anew.
_speller_of = lru_cache(maxsize=32)(Speller)


@dataclass(frozen=True, slots=True)
class Match(Generic[T]):
    """The equally good readings of the text up to `end`."""

    values: tuple[T, ...]
    tier: Tier
    end: int

    @property
    def rank(self) -> tuple[int, Tier]:
        """Lower is better: the reading that explains more words, then the surer one."""
        return -self.end, self.tier


class Source(Protocol[T]):
    """What `Words` can look things up in: a `Vocabulary` or a `Cast`."""

    @property
    def confirms_typos(self) -> bool: ...

    def find(self, folded: str, start: int) -> Match[T] | None: ...

    def title(self, value: T) -> str: ...

    def exact(self, value: T) -> str:
        """A spelling that can only mean this value."""


class Phrase(NamedTuple, Generic[T]):
    value: T
    words: tuple[str, ...]
    partial: bool = False


def split_words(folded: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(folded))


class PhraseBook(Generic[T]):
    """Values by their folded spellings, and by `parts` that only hint at a value."""

    def __init__(
        self,
        spellings: Iterable[tuple[T, str]],
        parts: Iterable[Phrase[T]] = (),
        *,
        forms: Callable[[str], Iterable[str]],
        prefixes: bool,
        shortest_typo: int | None,
    ) -> None:
        self._shortest_typo = shortest_typo
        self._literals: list[tuple[T, str]] = []
        phrases = list(parts)
        for value, spelling in spellings:
            words = split_words(spelling)
            if spelling and not _ORDINARY.fullmatch(spelling):
                self._literals.append((value, spelling))
            if words:
                phrases.append(Phrase(value, words))
        self._order = {value: place for place, (value, *_) in enumerate(self._literals + phrases)}
        self._by_first_word: dict[str, list[Phrase[T]]] = defaultdict(list)
        for phrase in phrases:
            self._by_first_word[phrase.words[0]].append(phrase)
        # «олл-ин» is also typed «оллин»; but a prefix or typo of that would be too wild a guess.
        self._run_together: dict[str, list[Phrase[T]]] = defaultdict(list)
        for phrase in phrases:
            if len(phrase.words) > 1 and not phrase.partial:
                self._run_together["".join(phrase.words)].append(phrase)
        known = frozenset(word for phrase in phrases for word in phrase.words)
        self._speller = _speller_of(known, forms, prefixes=prefixes)

    # A line is looked at many times over as it is read, and a table types the same lines again.
    @lru_cache(maxsize=1024)  # noqa: B019
    def find(self, folded: str, start: int) -> Match[T] | None:
        hits = [*self._literal_hits(folded, start), *self._word_hits(folded, start)]
        if len(hits) <= 1:
            return hits[0] if hits else None
        best = min(hits, key=lambda hit: hit.rank)
        values = {hit.values[0] for hit in hits if hit.rank == best.rank}
        return Match(tuple(sorted(values, key=self._order.__getitem__)), best.tier, best.end)

    def _literal_hits(self, folded: str, start: int) -> Iterator[Match[T]]:
        """Spellings with emoji or punctuation in them, typed just so."""
        for value, literal in self._literals:
            end = start + len(literal)
            if folded.startswith(literal, start) and not folded[end : end + 1].isalnum():
                yield Match((value,), Tier.EXACT, end)

    def _word_hits(self, folded: str, start: int) -> Iterator[Match[T]]:
        readings = [*self._readings(folded, start), *self._readings_of_split_word(folded, start)]
        for word, tier, end in readings:
            for phrase in self._by_first_word.get(word, ()):
                if hit := self._follow(phrase, tier, folded, end):
                    yield hit
        if self._run_together and (typed := _WORD.match(folded, start)):
            for phrase in self._run_together.get(typed[0], ()):
                # «Стражники» and «стражника» are forms of one word, not Стражник-И and -А.
                if self._speller.as_written(typed[0]).get(phrase.words[0], Tier.TYPO) > Tier.ENDING:
                    yield Match((phrase.value,), Tier.ENDING, typed.end())

    def _follow(self, phrase: Phrase[T], tier: Tier, folded: str, end: int) -> Match[T] | None:
        """Match the phrase's other words, its first having been read up to `end`."""
        for word in phrase.words[1:]:
            readings = self._readings(folded, end_of(_GAP, folded, end))
            reading = next((reading for reading in readings if reading[0] == word), None)
            if reading is None:
                return None
            tier, end = max(tier, reading[1]), reading[2]
        if phrase.partial and tier < Tier.PART:
            tier = Tier(tier + 1)
        return Match((phrase.value,), tier, end)

    def _readings(self, folded: str, start: int) -> list[tuple[str, Tier, int]]:
        """The known words that may stand at `start`, each with its tier and its end."""
        speller = self._speller
        word = _WORD.match(folded, start)
        typed = word[0].replace("\u0301", "").replace("\u0300", "") if word else ""
        end = word.end() if word else start
        found = speller.as_written(typed) or speller.irregular(typed)
        if not found and (keys := _KEYS.match(folded, start)) and keys[0] not in FILLERS:
            found = speller.in_other_letters(keys[0]) if keys[0].strip(",.:;\"'") else {}
            end = keys.end() if found else end
        if not found and self._shortest_typo:
            found = speller.mistyped(typed, self._shortest_typo)
        return [(known, tier, end) for known, tier in found.items()]

    def _readings_of_split_word(self, folded: str, start: int) -> list[tuple[str, Tier, int]]:
        """Autocorrect cuts a word that it does not know in two: «хитро жопость»."""
        first = _WORD.match(folded, start)
        second = first and _WORD.match(folded, end_of(_GAP, folded, first.end()))
        if not first or not second or not second[0].isalpha() or second[0] in FILLERS:
            return []
        joined = first[0] + second[0]
        found = self._speller.as_written(joined)
        if len(second[0]) < _SHORTEST_FRAGMENT:
            found = {word: tier for word, tier in found.items() if tier is Tier.EXACT}
        elif not found and self._shortest_typo and self._may_be_mistyped_halves(first[0], joined):
            # «Лом пронырливость» is a name and a word, not one word with three stray letters.
            close = self._speller.mistyped(joined, self._shortest_typo)
            found = {word: tier for word, tier in close.items() if _starts_alike(word, joined)}
        return [(word, tier, second.end()) for word, tier in found.items()]

    def _may_be_mistyped_halves(self, first: str, joined: str) -> bool:
        whole = self._speller.as_written(first).values()
        long_enough = len(first) >= _SHORTEST_FRAGMENT and len(joined) >= 10
        return long_enough and min(whole, default=Tier.TYPO) > Tier.ENDING


def _starts_alike(known: str, typed: str) -> bool:
    return known[0] == typed[0] and len(typed) - len(known) < _SHORTEST_FRAGMENT
