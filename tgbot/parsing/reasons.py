"""Public names that systems written by others may use. The bot itself uses `leftovers`."""

import re

from tgbot.parsing.leftovers import Stray, with_reason
from tgbot.parsing.text import fold_in_place
from tgbot.parsing.words import Words

__all__ = ["dash_follows", "doubt_trailing", "with_reason"]

_DASH_AHEAD = re.compile(r"[\s,:]*-+\s")


def dash_follows(words: Words) -> bool:
    return bool(_DASH_AHEAD.match(fold_in_place(words.text), words.last.end))


def doubt_trailing(words: Words, argument: re.Pattern[str], meaning: str) -> None:
    """Ask now what `words.expect` would have `rest` ask: «сила ломаю дверь 60»."""

    def comes_late(found: re.Match[str]) -> bool:
        return bool(found.string[: found.start()].strip(" ,("))

    words.leftover().check([Stray(argument, meaning, holds=comes_late)])
