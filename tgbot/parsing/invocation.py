"""Finding the command in a message, and telling which of ours it is."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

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
    """The names that the bot answers to."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {fold(name): name for name in names}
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

    def suggest(self, name: str) -> str | None:
        """The known name nearest to an unknown one that was addressed to us."""
        typed = fold(name)[:_LONGEST_NAME]
        slips = 1 if len(typed) < 6 else 2
        near = process.extractOne(typed, list(self._names), scorer=OSA.distance, score_cutoff=slips)
        if near and len(typed) > 2:
            return self._names[near[0]]
        begun = (known for folded, known in self._names.items() if folded.startswith(typed))
        return next(begun, None) if len(typed) > 2 else None


def _key(name: str) -> str:
    return as_cyrillic(fold(name).translate(_UNSHIFTED))
