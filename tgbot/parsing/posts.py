"""Where commands stand in a message: at a line's start, after a sentence, or in `[[…]]`."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import islice
from typing import NamedTuple

from tgbot.parsing.invocation import Invocation, find_command

Stretch = tuple[int, int]

_MOST_SPOTS = 50
_SPOT = re.compile(
    r"^ *+(?P<line>/)"
    r"|(?<!\bт\.е)(?<!\bт\. е)(?<!\bнапр)(?<!\bсм)[.!?…][»\"”)]?+ *+(?P<sentence>/)(?! )"
    r"|\[\[(?P<brackets>[^\[\]\n]*+(?:\[[^\[\]\n]*+\][^\[\]\n]*+){0,20})\]\]",
    re.MULTILINE | re.IGNORECASE,
)
_QUOTED = re.compile(
    r"^ *+>.*+|```[^`]*+```|`[^`\n]*+`|«[^«»\n]*+»|[“„][^“„”\n]*+[”“]|\"[^\"\n]*+\""
    r"|\[(?:quote|code)[^\[\]]*+\][^\[]*+(?:\[\[[^\[]*+){0,50}\[/(?:quote|code)\]",
    re.MULTILINE | re.IGNORECASE,
)


class Where(Enum):
    OPENING = auto()  # Of the whole message.
    LINE = auto()
    SENTENCE = auto()
    BRACKETS = auto()


class Spot(NamedTuple):
    """A command may stand here. Its arguments run to `end`: that of its line, or its brackets."""

    start: int
    end: int
    where: Where
    command: Invocation


def spots_in(text: str, bot_username: str, quoted: Sequence[Stretch] = ()) -> list[Spot]:
    """In clean text, and outside its quotes and code. `quoted` are those that Telegram marks."""
    if "/" not in text and "[[" not in text:
        return []
    if text[0] == "/" and not (quoted or "/" in text[1:] or "\n" in text or "[[" in text):
        command = find_command(text, bot_username)  # Nearly every message is one such line.
        return [Spot(0, len(text), Where.OPENING, command)] if command else []
    return list(islice(_spots(text, bot_username, quoted), _MOST_SPOTS))


def _spots(text: str, bot_username: str, marked: Sequence[Stretch]) -> Iterator[Spot]:
    opening = len(text) - len(text.lstrip())
    quoted = [*marked, *(found.span() for found in _QUOTED.finditer(text))]
    for found in islice(_SPOT.finditer(text), _MOST_SPOTS * 10):
        inside = found["brackets"]
        start = found.start() if inside is not None else found.end() - 1
        if any(low <= start < high for low, high in quoted):
            continue
        if inside is not None:
            if command := _in_brackets(inside.strip(), bot_username):
                yield Spot(start, found.end(), Where.BRACKETS, command)
            continue
        end = len(text) if (end := text.find("\n", start)) < 0 else end
        if command := find_command(text[start:end], bot_username):
            where = Where.LINE if found["line"] else Where.SENTENCE
            yield Spot(start, end, Where.OPENING if start == opening else where, command)


def _in_brackets(text: str, bot_username: str) -> Invocation | None:
    if text.startswith("/"):
        return find_command(text, bot_username)
    return Invocation("roll", text) if text else None
