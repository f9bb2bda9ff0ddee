"""Characters by their names, as people type them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from tgbot.parsing.declension import cases, plurals
from tgbot.parsing.phrases import Match, Phrase, PhraseBook, split_words
from tgbot.parsing.speech import is_a
from tgbot.parsing.spelling import FILLERS, Tier
from tgbot.parsing.text import fold

_BY_ID = re.compile(r"#([0-9]{1,18})(?!\w)")
_BY_USERNAME = re.compile(r"@(\w+)")
_SHORTEST_TYPO = 3
_LONGEST_PART = 3


class Named(NamedTuple):
    id: int
    name: str
    username: str | None = None
    mark: str = ""  # Follows the name on a button.
    dead: bool = False  # Left out of a group that still has the living.
    retired: bool = False  # Meant only by words that fit nobody else.


class Cast:
    """Those whom a command may name. Cheap to build: the index is made on first use, and shared.

    A name is understood in any case, by a part or a prefix, in the wrong layout, as its player's
    @username, or as «#7», the exact reference for buttons. A typo is asked about. Where a name
    is optional and a reason may stand in its place, `guesses=False` turns prefixes and typos off.
    """

    confirms_typos = True

    def __init__(self, members: Iterable[Named], *, guesses: bool = True) -> None:
        self._members = {member.id: member for member in members}
        self._guesses = guesses
        self._book: PhraseBook[int] | None = None

    def match(self, text: str) -> tuple[int, ...]:
        """Whom the whole text names. A typo names nobody, as there is no asking here."""
        folded = fold(text).strip()
        found = self.find(folded, 0)
        if not found or found.tier is Tier.TYPO or folded[found.end :].strip(" .,:;!?"):
            return ()
        return found.values

    def title(self, value: int) -> str:
        return self._members[value].name + self._members[value].mark

    def exact(self, value: int) -> str:
        return f"#{value}"

    def find(self, folded: str, start: int) -> Match[int] | None:
        if (by_id := _BY_ID.match(folded, start)) and int(by_id[1]) in self._members:
            return Match((int(by_id[1]),), Tier.EXACT, by_id.end())
        if (mention := _BY_USERNAME.match(folded, start)) and (ids := self._played_by(mention[1])):
            return Match(ids, Tier.EXACT, mention.end())
        if self._book is None:
            self._book = _index(tuple(self._members.values()), self._guesses)
        found = self._book.find(folded, start + 1 if mention else start)
        if found and len(found.values) > 1:
            present = tuple(id for id in found.values if not self._members[id].retired)
            return Match(present or found.values, found.tier, found.end)
        return found

    def is_plural(self, found: Match[int], typed: str) -> bool:
        """Whether the folded word that ends the match names all who fit: «вертухаям»."""
        if len(found.values) < 2 or found.tier > Tier.PART:
            return False
        name = split_words(fold(self._members[found.values[0]].name))
        return any(typed in plurals(word) for word in name) or is_a(typed, "NOUN", "plur")

    def living_among(self, group: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(id for id in group if not self._members[id].dead) or group

    def _played_by(self, username: str) -> tuple[int, ...]:
        return tuple(
            member.id
            for member in self._members.values()
            if member.username and member.username.lower().removeprefix("@") == username
        )


@lru_cache(maxsize=128)
def _index(members: tuple[Named, ...], guesses: bool) -> PhraseBook[int]:
    names = [(member.id, fold(member.name).strip()) for member in members]
    shared = Counter(word for _, name in names for word in set(split_words(name)))
    return PhraseBook(
        names,
        (part for id_, name in names for part in _parts(id_, split_words(name))),
        forms=lambda word: cases(word) | plurals(word) if shared[word] > 1 else cases(word),
        prefixes=guesses,
        shortest_typo=_SHORTEST_TYPO if guesses else None,
    )


def _parts(id_: int, words: tuple[str, ...]) -> Iterator[Phrase[int]]:
    """The runs of a name's words that can stand for it: not its «А», «2» or «из»."""
    for first, word in enumerate(words):
        if len(word) > 2 and word.isalpha() and word not in FILLERS:
            for last in range(first + 1, min(first + _LONGEST_PART, len(words)) + 1):
                if last - first < len(words):
                    yield Phrase(id_, words[first:last], partial=True)
    if len(words) > 1 and all(len(word) > 2 and word.isalpha() for word in words):
        yield Phrase(id_, (words[-1], words[0]), partial=True)
        yield Phrase(id_, (words[0], words[-1]), partial=True)
