"""Finding the command in a message, and telling which of ours it is."""

import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel, Prefix

from tgbot.parsing.declension import is_in_dictionary
from tgbot.parsing.speech import is_a
from tgbot.parsing.text import as_cyrillic, clean, fold, other_layout

_PUNCTUATION = ",.:;!?"
_COMMAND = re.compile(
    r"/ *+(?P<name>(?>(?:[^\s@/]|/(?=[0-9]))+))(?>@(?P<bot>[A-Za-z0-9_]++)|)(?![@/])[,.:;!?]*+"
)
_MENTION = re.compile(r"@(\w+)[,\s]*")
_UNSHIFTED = str.maketrans('{}:"<>~`', "[];',.tt")  # ё, on the last key, is folded like е
_HAS_LETTER = re.compile(r"[^\W\d_]")
_GLUED = re.compile(r"[dдкk]?[0-9]|[-+=№#(«–—−,:;]", re.IGNORECASE)
_EXPLODING_DIE = re.compile(r"[dдк][0-9]+!", re.IGNORECASE)
_SHORTEST_IN_OTHER_LAYOUT = 3  # «/к100» is a die, not «/r 100»
_LONGEST_NAME = 32
_DICE = re.compile(r"[0-9]{1,3}[dдкk][0-9]")
_DOUBLED = re.compile(r"(.)\1+")
_SHORTEST_NEAR = 4
_SHORTEST_SURE = 6


@dataclass(frozen=True, slots=True)
class Invocation:
    """`name` is as typed. `addressed` had our @username; `post` is the prose above the command."""

    name: str
    args: str = ""
    addressed: bool = False
    post: str = ""


@lru_cache(maxsize=256)  # A message is read when it is let in, and again in its turn.
def find_command(text: str, bot_username: str) -> Invocation | None:
    """The command that opens the message or is its last line, unless it is another bot's."""
    if "/" not in text:
        return None
    text = clean(text).strip()
    post = ""
    if not text.startswith("/"):
        post, _, text = text.rpartition("\n")
        text = text.lstrip()
    found = _COMMAND.match(text)
    if not found or not _HAS_LETTER.search(found["name"]):
        return None
    ours = bot_username.removeprefix("@").lower()
    bot, args = found["bot"], text[found.end() :].strip()
    if not bot and (mention := _MENTION.match(args)) and mention[1].lower() == ours:
        bot, args = ours, args[mention.end() :]
    if bot and bot.lower() != ours:
        return None
    name = found["name"]
    name = name if _EXPLODING_DIE.fullmatch(name) else name.rstrip(_PUNCTUATION)
    return Invocation(name, args, bool(bot), post.strip())


class _Synonym(NamedTuple):
    line: str
    sure: bool


class CommandNames:
    """The names that the bot answers to.

    `synonyms` maps the start of a line, such as `roll Силище`, to words or pairs of words that
    mean it, with commas between them. One that ends in «?» is only offered, never acted on.
    A synonym outranks the names of other systems' commands, but not the game's `own`.
    """

    def __init__(
        self,
        names: Iterable[str],
        synonyms: Iterable[Mapping[str, str]] = (),
        own: Container[str] = (),
    ) -> None:
        self._names = {fold(name): name for name in names}
        self._synonyms = {
            fold(word).removesuffix("?"): _Synonym(line, sure=not word.endswith("?"))
            for table in synonyms
            for line, words in table.items()
            for word in words.split(", ")
            if word.removesuffix("?") not in own
        }
        self._words = [*self._names, *(word for word in self._synonyms if " " not in word)]
        self._spellings = {
            _key(other_layout(folded)).rstrip(_PUNCTUATION): name
            for folded, name in self._names.items()
            if len(folded) >= _SHORTEST_IN_OTHER_LAYOUT
        }
        self._spellings.update({_key(name): name for name in self._names.values()})

    def resolve(self, invocation: Invocation) -> tuple[str, str] | None:
        """The known name and its arguments. A typo is not ours: it may be another bot's command."""
        typed = invocation.name
        if typed in self._names:
            return self._names[typed], invocation.args
        if known := self._spellings.get(_key(typed)):
            return known, invocation.args
        for length in range(min(len(typed) - 1, _LONGEST_NAME), 0, -1):
            if _GLUED.match(typed, length) and (known := self._spellings.get(_key(typed[:length]))):
                glued = typed[length:].lstrip(",:;")
                return known, f"{glued} {invocation.args}".strip()
        return None

    def line_for(self, invocation: Invocation, *, private: bool = False) -> str:
        """The command line that it amounts to. Empty for what may be another bot's command."""
        if synonym := self._synonym(invocation):
            return synonym.line if synonym.sure else _unknown(invocation)
        if known := self.resolve(invocation):
            return " ".join(known)
        typed = fold(invocation.name)[:_LONGEST_NAME]
        if _DICE.match(typed):
            return f"roll {invocation.name} {invocation.args}"
        near = self._near(typed, invocation.args)
        if invocation.args and len(near) == 1 and _can_only_be(typed, near[0]):
            return self.line_for(replace(invocation, name=near[0]))
        return _unknown(invocation) if near or invocation.addressed or private else ""

    def likely(self, invocation: Invocation) -> str | None:
        """The line to offer for a command that we do not know."""
        if synonym := self._synonym(invocation):
            return synonym.line
        typed = fold(invocation.name)[:_LONGEST_NAME]
        name = next(iter(self._near(typed, invocation.args)), None) or self.suggest(typed)
        if name is None:
            return None
        synonym = self._synonym(replace(invocation, name=name))
        return synonym.line if synonym else f"{self._names[fold(name)]} {invocation.args}".strip()

    def _synonym(self, invocation: Invocation) -> _Synonym | None:
        """With the arguments that follow it."""
        if invocation.name.isascii():
            return None
        typed, (second, _, others) = fold(invocation.name), invocation.args.partition(" ")
        for word, args in ((f"{typed} {fold(second)}", others), (typed, invocation.args)):
            if found := self._synonyms.get(word):
                return found._replace(line=f"{found.line} {args}".strip())
        return None

    def _near(self, typed: str, args: str) -> list[str]:
        """The words of ours that a command addressed to nobody surely tried to be.

        «/обнял» and «/ранил» are role play, and most Latin words are some other bot's command.
        """
        if typed.isascii():
            return [known for known in self._names if args and _is_a_slip(typed, known)]
        if len(typed) < _SHORTEST_NEAR or is_a(typed, "VERB", "past"):
            return []
        slips = 1 if len(typed) < 8 else 2
        hits = process.extract(typed, self._words, scorer=OSA.distance, score_cutoff=slips)
        nearest = [known for known, distance, _ in hits if distance == hits[0][1]]
        nearest.sort(key=lambda known: Indel.distance(typed, known))  # A lost letter is likeliest.
        if is_in_dictionary(typed):  # «/погода» is a word of its own, not a slip of the finger.
            nearest = [each for each in nearest if Prefix.similarity(typed, each) >= len(each) - 1]
        return nearest or [known for known in self._words if _has_the_stem(typed, known)]

    def suggest(self, name: str) -> str | None:
        """The known name nearest to an unknown one that was addressed to us."""
        typed = fold(name)[:_LONGEST_NAME]
        slips = 1 if len(typed) < 6 else 2
        near = process.extractOne(typed, list(self._names), scorer=OSA.distance, score_cutoff=slips)
        if near and len(typed) > 2:
            return self._names[near[0]]
        begun = (known for folded, known in self._names.items() if folded.startswith(typed))
        return next(begun, None) if len(typed) > 2 else None


def _unknown(invocation: Invocation) -> str:
    return f"unknown {invocation.name} {invocation.args}"


def _can_only_be(typed: str, known: str) -> bool:
    """«провекра» is no word, and long enough to be nobody else's command."""
    is_a_typo = len(typed) >= _SHORTEST_SURE and OSA.distance(typed, known) == 1
    return is_a_typo and not typed.isascii() and not is_in_dictionary(typed)


def _is_a_slip(typed: str, known: str) -> bool:
    """A letter doubled, lost from the middle, or out of turn. «poll» and «role» are none."""
    if len(known) < _SHORTEST_NEAR or typed[:1] != known[0] or OSA.distance(typed, known) > 1:
        return False
    lost = len(typed) < len(known) and len(typed) >= _SHORTEST_NEAR and typed[-1] == known[-1]
    doubled = _DOUBLED.sub(r"\1", typed) == _DOUBLED.sub(r"\1", known)
    return lost or doubled or sorted(typed) == sorted(known)


def _has_the_stem(typed: str, known: str) -> bool:
    """«перс» for «персонаж», «проверить» for «проверка»."""
    shared = Prefix.similarity(typed, known)
    return shared == len(typed) or (shared > _SHORTEST_NEAR and len(known) - shared <= 2)


def _key(name: str) -> str:
    return as_cyrillic(fold(name).translate(_UNSHIFTED))
