"""The one check of what is left after a command's arguments: a reason never swallows one.

A `Stray` is a kind of thing that a command could have acted on. Found in the reason, it is moved
among the arguments if it can be nothing else, and asked about otherwise. After a free-standing
dash, and in quotes, all is reason.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tgbot.parsing.errors import Ambiguous, Reworded, quote
from tgbot.parsing.speech import counts_something

Test = Callable[[re.Match[str]], bool]

# For a stray's pattern: nothing more is said in this clause.
CLAUSE_END = r"(?= *(?:[,;.!?)\n]|$))"
AS_REASON = "Пояснение"
# Between the lines of one button. Typed text never holds it: `text.clean` sees to that.
AND_THEN = "\v"

_QUOTED = re.compile(r'«[^«»]*+»|"[^"]*+"|“[^“”]*+”|„[^„“]*+“')
_DASH = re.compile(r"(?<!\S)-++(?:\s++|$)(?:(?P<die>[dдк][0-9])|(?P<number>[-+]?[0-9]++))?")
_OPENS_WITH_A_WORD = re.compile(r"(?![dдк][0-9])[^\W\d_]", re.IGNORECASE)
_EMPTY_BRACKETS = re.compile(r"\( *\)")
_LAST_JOINT = re.compile(r"(?: [иа])?[\s,;(—–-]{0,4}$")
_SPACES = re.compile(r" {2,}")
_TRIMMED = " \n,;:-‐‑‒–—―−"
_MOST_DASHES = 20


@dataclass(frozen=True, slots=True)
class Stray:
    """`pattern` sees the folded leftover, and `holds` may still dismiss what it finds."""

    pattern: re.Pattern[str]
    meaning: str = ""  # Labels the button that makes it an argument. "": it cannot be one.
    hint: str = ""  # What to do instead, if the command has no place for it.
    holds: Test = lambda _: True
    sure: Test = lambda _: False  # Then it is an argument with no question asked.
    leads: bool = False  # Its place is before the other arguments, not after them.
    one_line: bool = False  # Not looked for in the prose on the lines below.
    starts: str = ""  # The verb whose arguments it may be the first of, as a command of its own.
    written: str = ""  # What to put among the arguments, if not the typed words.
    argument: int | str = 0  # The group that is moved. The rest of the match is dropped.


@dataclass(frozen=True, slots=True)
class Leftover:
    head: str  # The arguments that were understood.
    text: str  # The rest, as typed.
    exposed: str  # The same letter for letter, as `exposed` gives it.

    @property
    def as_reason(self) -> str:
        """The arguments, with all the rest put past doubt."""
        return with_reason(self.head, _tidy(self.text))

    def check(self, strays: Iterable[Stray]) -> None:
        for stray in strays:
            text = self.exposed.partition("\n")[0] if stray.one_line else self.exposed
            for found in stray.pattern.finditer(text):
                if stray.holds(found):
                    raise self._settled(stray, found)

    def _settled(self, stray: Stray, found: re.Match[str]) -> Ambiguous:
        typed = self.text[slice(*found.span(stray.argument))].strip(" ,")
        before, after = self.text[: found.start()], self.text[found.end() :]
        others = _tidy(_EMPTY_BRACKETS.sub("", f"{before.rstrip(' ,')} {after.lstrip(' ')}"))
        reason = (AS_REASON, self.as_reason)
        # One that stands in its place already has been passed over by the command.
        in_place = not _tidy(before).strip("(") and not (stray.leads and self.head)
        if stray.starts and not stray.meaning:
            first = f"{self.head} {_LAST_JOINT.sub('', before)}".strip()
            both = f"{first}{AND_THEN}{stray.starts} {self.text[found.start() :]}"
            question = f"{quote(typed)} — ещё одна команда или часть пояснения?"
            return Ambiguous(question, [("Выполнить обе", both), reason])
        if in_place or not stray.meaning:
            question = f"Не понимаю, что делать с {quote(typed)}. {stray.hint}".strip()
            return Ambiguous(f"{question}\nИли это пояснение?", [reason])
        if not _tidy(before):
            others = after.strip()  # With its dash, if it has one.
        written = stray.written or typed
        first, second = (written, self.head) if stray.leads else (self.head, written)
        moved = f"{first} {second} {others}".strip()
        if stray.sure(found):
            return Reworded(moved)
        question = f"{quote(typed)} — {stray.meaning.lower()} или часть пояснения?"
        return Ambiguous(question, [(stray.meaning, moved), reason])


def exposed(folded: str) -> str:
    """The text with what can only be reason blanked out, letter for letter."""
    folded = _QUOTED.sub(lambda quoted: '"' * len(quoted[0]), folded)
    for _, dash in zip(range(_MOST_DASHES), _DASH.finditer(folded), strict=False):
        # Before a die or a number a dash is a minus, unless that is the «2» of «— 2 двери».
        if not dash["die"] and (not dash["number"] or counts_something(folded, dash.end())):
            return folded[: dash.start()].ljust(len(folded))
    return folded


def with_reason(args: str, reason: str) -> str:
    """After a second dash, even a number is part of the reason."""
    if not reason:
        return args
    return f"{args} {'—' if _OPENS_WITH_A_WORD.match(reason) else '— —'} {reason}".strip()


def _tidy(text: str) -> str:
    """Without the punctuation that set it off, but with the minus of «-2»."""
    text = _SPACES.sub(" ", text).replace(" ,", ",").strip(" \n,;:")
    return text if text.strip(_TRIMMED) else ""
