"""What systems have in common in reading a roll: whose it is, its difficulty and its modifiers."""

import re
from typing import Any

from tgbot.parsing import strays
from tgbot.parsing.errors import quote
from tgbot.parsing.leftovers import AS_REASON, Stray
from tgbot.parsing.names import Cast
from tgbot.parsing.phrases import Source
from tgbot.parsing.slots import Slot
from tgbot.parsing.speech import counts_something, makes_a_phrase, measures_something, word_after
from tgbot.parsing.spelling import Tier
from tgbot.parsing.text import DASHES
from tgbot.parsing.words import Words

NO_STAT = "Без характеристики"
MOST_MODIFIERS = 10
_AGAINST = re.compile(r"против(?= )")
_BARE_NUMBER = re.compile(r"(?:(?:на|со?|по) +)?[0-9]++")
TERM = "Условие броска"
LATE_MODIFIER = strays.late(strays.SIGNED, TERM)
LATE_NUMBERS = (
    LATE_MODIFIER,
    strays.late(
        Stray(
            re.compile(
                r"(?<![^\s,(])(?:(?:со? )?(?:сл|сложн\w*|порог\w*|против|dc)[ :=]*[0-9]{2,3}"
                r"|[0-9]{2}\+)(?![\w+])"
            ),
            holds=lambda found: not counts_something(found.string, found.end()),
        ),
        TERM,
    ),
)


def take_no_stat(words: Words) -> bool:
    return words.take_keyword(NO_STAT, "без стата", "чистый", "чисто")


def take_difficulty(words: Words, signed: bool = False) -> int | None:
    """Not the 50 of «50 кг»."""
    number = words.ahead(words.position).take_pattern(_BARE_NUMBER)
    if number and measures_something(number.string, number.end()):
        return None
    return words.take_threshold(signed)


def doubt_level(words: Words, level: Slot[Any]) -> None:
    """«легко отделался» and «сложный разговор» are phrases; «сложно ломаю дверь» is not."""
    if level.value is None or level.span != words.last:
        return
    start, end, _ = level.span
    typed = words.text[start:end]
    if makes_a_phrase(words.exposed[start:end], word_after(words.exposed, end)):
        options = [(f"Сложность {level.value}", f"{typed},"), (AS_REASON, f"— {typed}")]
        raise words.ask(f"{quote(typed)} — сложность или часть пояснения?", options)


def read_name_before(
    stats: Source[Any], words: Words, names: Slot[int], *, or_alone: bool = False
) -> None:
    """In «Башка сила» the first word is a name, though elsewhere it would be a stat."""
    assert not callable(names.reader)
    found = words.peek(names.reader)
    if found and found.tier <= Tier.PART:
        ahead = Words(words.text[found.end :])
        if ahead.peek(stats) or (or_alone and not ahead):
            names.read(words)


def names_an_opponent(words: Words, cast: Cast) -> bool:
    """«сила против Кабана»."""
    ahead = Words(words.text[words.last.end :])
    return bool(ahead.take_pattern(_AGAINST) and ahead.peek(cast))


def refuse_stranger(words: Words) -> None:
    """In «Лом Вася сила» the second word is meant as a name, not as the reason."""
    if words.next_word.istitle() and not words.text[words.last.end :].lstrip().startswith(
        tuple(DASHES)
    ):
        raise words.unknown_name()
