"""A fixed set of things that people name in words: stats, stakes, castes, keywords."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, TypeVar

from tgbot.parsing.declension import any_endings
from tgbot.parsing.phrases import Match, PhraseBook
from tgbot.parsing.spelling import Tier
from tgbot.parsing.text import fold

T = TypeVar("T")

_SHORTEST_TYPO = 4


class Vocabulary(Generic[T]):
    """Values by their spellings, of which the first is the title.

        PACES = Vocabulary({Pace.LIVE: ("Вживую", "live"), Pace.POST: ("По переписке",)})

    List each word once: case, ё, endings, prefixes, hyphens, the wrong layout and typos are
    understood. Build a constant one once.
    """

    confirms_typos = False

    def __init__(
        self, spellings: Mapping[T, Sequence[str]], *, prefixes: bool = True, typos: bool = True
    ) -> None:
        self._spellings = spellings
        self._titles: Mapping[T, str] = {}
        self._guesses = {"prefixes": prefixes, "typos": typos}
        self._book = PhraseBook(
            ((value, fold(one).strip()) for value, all_ in spellings.items() for one in all_),
            forms=any_endings,
            prefixes=prefixes,
            shortest_typo=_SHORTEST_TYPO if typos else None,
        )

    def match(self, text: str) -> tuple[T, ...]:
        """What the whole text may mean: the candidates of the best tier."""
        folded = fold(text).strip()
        found = self.find(folded, 0)
        return found.values if found and not folded[found.end :].strip(" .,:;!?") else ()

    def title(self, value: T) -> str:
        return self._titles.get(value) or self._spellings[value][0]

    def renamed(self, names: Mapping[Any, Sequence[str]]) -> "Vocabulary[T]":
        """With more spellings, of which each first is a new title. `exact` keeps to the old."""
        spellings = {value: (*old, *names.get(value, ())) for value, old in self._spellings.items()}
        other = Vocabulary(spellings, **self._guesses)
        other._titles = {value: new[0] for value, new in names.items()}
        return other

    def exact(self, value: T) -> str:
        unique = (one for one in self._spellings[value] if self.match(one) == (value,))
        return next(unique, self.title(value))

    def find(self, folded: str, start: int) -> Match[T] | None:
        found = self._book.find(folded, start)
        if found and len(found.values) > 1 and found.tier is Tier.EXACT:
            # A title outranks another value's alias, or no answer could ever settle the doubt.
            for value in found.values:
                if fold(self.title(value)) == folded[start : found.end]:
                    return Match((value,), found.tier, found.end)
        return found


class Keywords(Vocabulary[T]):
    """For where a reason's first word could be taken for a spelling, as «лёг» for «легко».

    Prefixes and typos are not understood, so list «оч сложно» too.
    """

    def __init__(self, spellings: Mapping[T, Sequence[str]]) -> None:
        super().__init__(spellings, prefixes=False, typos=False)
