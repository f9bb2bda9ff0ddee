"""The free text that ends a command, and keeping it apart from the arguments."""

import re

from tgbot.parsing.errors import Ambiguous, quote
from tgbot.parsing.text import fold_in_place
from tgbot.parsing.words import Words

_DASH_AHEAD = re.compile(r"[\s,:]*-+\s")


def with_reason(args: str, reason: str) -> str:
    """After a second dash, even a number is part of the reason."""
    if not reason:
        return args
    return f"{args} {'—' if reason[0].isalpha() else '— —'} {reason}".strip()


def dash_follows(words: Words) -> bool:
    return bool(_DASH_AHEAD.match(fold_in_place(words.text), words.last.end))


def doubt_trailing(words: Words, argument: re.Pattern[str], meaning: str) -> None:
    """In «сила ломаю дверь 60» the number is probably not meant as part of the reason."""
    head, tail = words.text[: words.last.end], words.text[words.last.end :]
    found = argument.search(fold_in_place(tail))
    if not words or not found or dash_follows(words):
        return
    typed, reason = tail[found.start() : found.end()], tail[: found.start()].strip(" ,(")
    if reason:
        raise Ambiguous(
            f"{quote(typed)} в конце — {meaning.lower()} или часть пояснения?",
            [
                (meaning, f"{head} {typed} {reason}"),
                ("Пояснение", with_reason(head, tail.strip(" ,:"))),
            ],
        )
