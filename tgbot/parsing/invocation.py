"""Finding the command in a message, and telling which of ours it is."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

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
_SHORTEST_IN_OTHER_LAYOUT = 3  # «/к100» is a die, not «/r 100»
_LONGEST_NAME = 32
_DICE = re.compile(r"[0-9]{1,3}[dдкk][0-9]")
_DOUBLED = re.compile(r"(.)\1+")
_SHORTEST_NEAR = 4


@dataclass(frozen=True, slots=True)
class Invocation:
    """`name` is as typed. `addressed` had our @username; `post` is the prose above the command."""

    name: str
    args: str = ""
    addressed: bool = False
    post: str = ""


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
    return Invocation(found["name"].rstrip(_PUNCTUATION), args, bool(bot), post.strip())


class CommandNames:
    """The names that the bot answers to.

    `synonyms` are other words for them. Each gives the start of a line, such as `roll сила`.
    """

    def __init__(self, names: Iterable[str], synonyms: Mapping[str, str] | None = None) -> None:
        self._names = {fold(name): name for name in names}
        self._synonyms = {_key(word): line for word, line in (synonyms or {}).items()}
        self._all = {**{fold(word): word for word in synonyms or ()}, **self._names}
        self._spellings = {
            _key(other_layout(folded)).rstrip(_PUNCTUATION): name
            for folded, name in self._names.items()
            if len(folded) >= _SHORTEST_IN_OTHER_LAYOUT
        }
        self._spellings.update({_key(name): name for name in self._names.values()})

    def resolve(self, invocation: Invocation) -> tuple[str, str] | None:
        """The known name and its arguments. A typo is not ours: it may be another bot's command."""
        typed = invocation.name
        if self._synonyms and (line := self._synonyms.get(_key(typed))):
            name, _, first = line.partition(" ")
            return name, f"{first} {invocation.args}".strip()
        if _DICE.match(typed) and "roll" in self._names:
            return "roll", f"{typed} {invocation.args}".strip()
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
        if known := self.resolve(invocation):
            return " ".join(known)
        if invocation.addressed or private or self.likely(invocation):
            return f"unknown {invocation.name} {invocation.args}"
        return ""

    def likely(self, invocation: Invocation) -> str | None:
        """The word of ours that a command surely tried to be, though it was addressed to nobody.

        «/обнял» and «/ранил» are role play, and most Latin words are some other bot's command.
        """
        typed = fold(invocation.name)[:_LONGEST_NAME]
        if typed.isascii():
            near = (known for known in self._names if _is_a_slip(typed, known))
            return self._names.get(next(near, "")) if invocation.args else None
        if len(typed) < _SHORTEST_NEAR or is_a(typed, "VERB", "past"):
            return None
        slips = 1 if len(typed) < 8 else 2
        hits = process.extract(typed, list(self._all), scorer=OSA.distance, score_cutoff=slips)
        alike = [known for known, _, _ in hits if known[0] == typed[0] or len(typed) > 5]
        alike += (known for known in self._all if _has_the_stem(typed, known))
        return self._all[alike[0]] if alike else None

    def suggest(self, name: str) -> str | None:
        """The known name nearest to an unknown one that was addressed to us."""
        typed = fold(name)[:_LONGEST_NAME]
        slips = 1 if len(typed) < 6 else 2
        near = process.extractOne(typed, list(self._names), scorer=OSA.distance, score_cutoff=slips)
        if near and len(typed) > 2:
            return self._names[near[0]]
        begun = (known for folded, known in self._names.items() if folded.startswith(typed))
        return next(begun, None) if len(typed) > 2 else None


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
