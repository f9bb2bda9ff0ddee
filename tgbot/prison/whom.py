"""Choosing whom a command is about, where the shared ways do not reach."""

from collections.abc import Container, Iterable

from domain.prison.state import Caste, Prison
from tgbot.game.call import MOST_NAMES, Call
from tgbot.game.cards import shortened
from tgbot.game.roll_terms import read_name_before
from tgbot.game.whom import others
from tgbot.parsing.slots import Slot
from tgbot.parsing.words import Words
from tgbot.prison.vocabulary import CASTES, STATS

# Leaves room on a button for the odds.
NAME_WIDTH = 23


def read_name_before_stat(
    call: Call[Prison], words: Words, names: Slot[int], *, or_alone: bool = False
) -> None:
    read_name_before(call.stage.glossary.of(STATS), words, names, or_alone=or_alone)


def most_names(call: Call[Prison], words: Words) -> int:
    """A GM may name who acts before the target. A player does so only with their own name."""
    first = words.peek(call.cast())
    return 2 if call.is_gm or (first and any(c.id in first.values for c in call.all_own)) else 1


def listener_options(
    call: Call[Prison], speakers: Container[int | None]
) -> Iterable[tuple[str, str, int | Caste]]:
    """Each one's label, how to write it, and who it is."""
    for each in others(call, speakers)[:MOST_NAMES]:
        yield shortened(each.name, NAME_WIDTH), f"#{each.id}", each.id
    for caste in Caste:
        yield call.stage.glossary.of(CASTES).title(caste).capitalize(), CASTES.title(caste), caste
