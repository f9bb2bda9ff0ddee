"""Which known words one typed word may be, and how surely."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tgbot.parsing.declension import cases, dictionary_forms
from tgbot.parsing.text import as_cyrillic, other_layout

FILLERS = frozenset(
    {"на", "по", "для", "у", "к", "ко", "с", "со", "в", "во", "за", "от", "и", "против", "vs"}
)
# Everyday words that begin a reason far more often than they abbreviate something.
_NEVER_GUESSED = FILLERS | {"не", "но", "ну", "он", "она", "мы", "ты", "вы", "да", "до", "из"}
_LONGEST_WORD = 64
_SHORTEST_PREFIX = 2
_SHORTEST_MISTYPED_PREFIX = 6


class Tier(IntEnum):
    """How a match was made. A lower tier is surer."""

    EXACT = 0
    ENDING = 1
    PART = 2  # an inflected part of a longer name
    PREFIX = 3
    LAYOUT = 4
    TYPO = 5


class Speller:
    """An index of folded words by their forms and prefixes."""

    def __init__(
        self, words: Iterable[str], forms: Callable[[str], Iterable[str]], *, prefixes: bool
    ) -> None:
        self._words = frozenset(words)
        self._allows_prefixes = prefixes
        self._latin = {as_cyrillic(word): word for word in self._words if word.isascii()}
        self._by_form: dict[str, list[str]] = defaultdict(list)
        self._by_prefix: dict[str, list[str]] = defaultdict(list)
        for word in self._words:
            for form in forms(word):
                self._by_form[form].append(word)
            if word.isalpha():
                for length in range(_SHORTEST_PREFIX, len(word) + 1):
                    self._by_prefix[word[:length]].append(word)

    def as_written(self, typed: str) -> dict[str, Tier]:
        """The words that `typed` is, is a form of, or begins."""
        found: dict[str, Tier] = {}
        if typed not in _NEVER_GUESSED:
            if self._allows_prefixes:
                found.update(dict.fromkeys(self._by_prefix.get(typed, ()), Tier.PREFIX))
            found.update(dict.fromkeys(self._by_form.get(typed, ()), Tier.ENDING))
        if typed in self._words:
            found[typed] = Tier.EXACT
        return found

    def irregular(self, typed: str) -> dict[str, Tier]:
        # An irregular form still begins like its word, so most prose never opens the dictionary.
        if not 4 <= len(typed) <= _LONGEST_WORD or typed[:3] not in self._by_prefix:
            return {}
        return dict.fromkeys(dictionary_forms(typed) & self._words, Tier.ENDING)

    def in_other_letters(self, keys: str) -> dict[str, Tier]:
        """The words meant by keys pressed in the wrong layout, or by look-alike letters."""
        if not keys.isascii() and not self._latin:
            return {}
        for typed in (as_cyrillic(keys), other_layout(keys), other_layout(keys.rstrip(",.:;"))):
            if found := self.as_written(typed):
                best = min(found.values())
                return {word: Tier.LAYOUT for word, tier in found.items() if tier == best}
        look_alike = self._latin.get(as_cyrillic(keys))
        return {look_alike: Tier.LAYOUT} if look_alike else {}

    def mistyped(self, typed: str, shortest: int) -> dict[str, Tier]:
        """The nearest words, if they are within a slip or two of the finger."""
        if not shortest <= len(typed) <= _LONGEST_WORD or typed in _NEVER_GUESSED:
            return {}
        slips = 1 if len(typed) < 8 else 2 if len(typed) < 13 else 3
        near = process.extract(
            typed, list(self._typo_targets), scorer=OSA.distance, score_cutoff=slips, limit=None
        )
        # With another first letter, a short word is simply another word: «дом» is not «Лом».
        near = [hit for hit in near if len(typed) > 3 or hit[0][0] == typed[0]]
        return {
            word: Tier.TYPO
            for target, distance, _ in near
            if distance == near[0][1]
            for word in self._typo_targets[target]
        }

    @cached_property
    def _typo_targets(self) -> dict[str, list[str]]:
        targets: dict[str, list[str]] = defaultdict(list)
        for word in filter(str.isalpha, self._words):
            for form in cases(word):
                targets[form].append(word)
        if self._allows_prefixes:
            for prefix, words in self._by_prefix.items():
                if len(prefix) >= _SHORTEST_MISTYPED_PREFIX:
                    targets[prefix].extend(words)
        return targets
