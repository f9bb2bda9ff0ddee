"""How a rulebook's names are typed, and how a button's line writes them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache

from domain.game.state import name_key
from domain.own.rulebook.model import Named, Rulebook
from domain.own.state import OwnGame, tag_of
from tgbot.game.glossary import BOOK, Glossary
from tgbot.game.stage import Stage
from tgbot.parsing.errors import Invalid
from tgbot.parsing.phrases import Match
from tgbot.parsing.speech import is_a, is_verb, word_after
from tgbot.parsing.spelling import Tier
from tgbot.parsing.text import fold
from tgbot.parsing.vocabulary import Keywords, Vocabulary
from tgbot.parsing.words import EVERYONE, Words

TAG = "§"
STALE = "Эта кнопка устарела: правила или лист с тех пор изменились. Наберите команду заново."

_SHORTEST_PART = 3
_TERM = re.compile(r"сл$|сложн|легк|трудн|против|бонус|штраф")
_TAGGED = re.compile(f"{TAG}[1-3][0-9]{{4,}}+")
_COMMAND = re.compile(r"[^\W\d_]\w++(?:[ -]\w++)?")


class Kind(IntEnum):
    """It opens a tag, since a roll may be called like a stat. Old buttons keep these numbers."""

    ROLL = 1
    NUMBER = 2
    DIFFICULTY = 3

    def tag(self, name: str) -> str:
        return f"{TAG}{self.value}{tag_of(name)}"


class Names(Vocabulary[str]):
    """Each is also found by its tag, which is short and can be read in only one way."""

    def __init__(self, kind: Kind, spellings: Mapping[str, Sequence[str]], guesses: bool) -> None:
        super().__init__(spellings, prefixes=guesses, typos=guesses)
        self._kind = kind
        self._tagged = {kind.tag(name): name for name in spellings}
        has_parts = guesses and kind is Kind.NUMBER
        self._parts = Keywords({name: _words_of(name) for name in spellings if has_parts})

    def exact(self, value: str) -> str:
        return self._kind.tag(value)

    def find(self, folded: str, start: int) -> Match[str] | None:
        if tag := _TAGGED.match(folded, start):
            name = self._tagged.get(tag[0])
            return Match((name,), Tier.EXACT, tag.end()) if name else None
        found = super().find(folded, start)
        if found and found.tier > Tier.EXACT and folded[start : found.end] in EVERYONE:
            return None  # «Все» is not a case of «Вес», nor short for «Всеведение».
        if found is None or found.tier is Tier.TYPO:
            return self._find_part(folded, start) or found
        return found

    def _find_part(self, folded: str, start: int) -> Match[str] | None:
        """«морское» is «Морское дело», but «первая попытка» is not «Первая помощь»."""
        found = self._parts.find(folded, start)
        if found is None or found.tier > Tier.ENDING:
            return None
        after = word_after(folded, found.end)
        goes_on = after and not is_verb(after) and not _TERM.match(after)
        return None if goes_on else replace(found, tier=Tier.PART)


def _words_of(name: str) -> list[str]:
    """Those that may stand for a name of several."""
    words = fold(name).split()
    return [word for word in words if len(words) > 1 and word.isalpha() and not _is_minor(word)]


def _is_minor(word: str) -> bool:
    return len(word) < _SHORTEST_PART or is_a(word, "PREP")


def has_tag(args: str) -> bool:
    return _TAGGED.search(args) is not None


def refuse_stale_tag(words: Words) -> None:
    """Call once all that has a tag is read."""
    if words.take_pattern(_TAGGED):
        raise Invalid(STALE)


def term_key(name: str) -> str:
    """A stat's or a track's key among the words that a group may rename."""
    return f"t{tag_of(name)}"


def label(glossary: Glossary, name: str) -> str:
    """A stat or a track as the group calls it."""
    return glossary.label(term_key(name), name) if glossary.own and name else name


def spellings_of(entries: Iterable[Named], glossary: Glossary = BOOK) -> dict[str, tuple[str, ...]]:
    return {e.name: glossary.spellings(term_key(e.name), (e.name, *e.aliases)) for e in entries}


class Lexicon:
    """The `exact_` ones take no prefix and no typo: they are for where a reason may begin."""

    def __init__(self, rules: Rulebook, free: tuple[str, ...], glossary: Glossary) -> None:
        rolls, tracks = spellings_of(rules.rolls), spellings_of(rules.tracks, glossary)
        numbers = spellings_of(rules.stats, glossary) | tracks | {name: (name,) for name in free}
        levels = spellings_of(level for roll in rules.rolls for level in roll.difficulties)
        self.free = free
        self.rolls, self.exact_rolls = (Names(Kind.ROLL, rolls, each) for each in (True, False))
        self.numbers, self.exact_numbers = (Names(Kind.NUMBER, numbers, g) for g in (True, False))
        self.tracks, self.exact_tracks = (Names(Kind.NUMBER, tracks, g) for g in (True, False))
        self.levels = Names(Kind.DIFFICULTY, levels, False)


_lexicon = lru_cache(maxsize=256)(Lexicon)


def lexicon(stage: Stage[OwnGame]) -> Lexicon:
    """With the free stats of every sheet in view."""
    state = stage.state
    return _lexicon(state.rules, free_stats(state, state.sheets), stage.glossary)


def free_stats(state: OwnGame, characters: Iterable[int]) -> tuple[str, ...]:
    if not state.rules.free_stats:
        return ()
    written = dict.fromkeys(name for who in characters for name in state.written(who).numbers)
    by_key = {name_key(name): name for name in reversed(written)}
    for each in (*state.rules.stats, *state.rules.tracks):
        by_key.pop(name_key(each.name), None)
    kept = set(by_key.values())
    return tuple(name for name in written if name in kept)


def stats_of(state: OwnGame, characters: Iterable[int]) -> list[str]:
    return [*(each.name for each in state.rules.stats), *free_stats(state, characters)]


def as_commands(entry: Named) -> list[str]:
    """Those of its names that can follow a slash."""
    return [name for name in map(fold, (entry.name, *entry.aliases)) if _COMMAND.fullmatch(name)]
