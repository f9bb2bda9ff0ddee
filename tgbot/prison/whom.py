"""Choosing whom a command is about, where the shared ways do not reach."""

from collections.abc import Container, Iterable

from domain.game.state import Character
from domain.prison.state import Caste, Prison
from tgbot.game.call import MOST_NAMES, Call
from tgbot.game.cards import shortened
from tgbot.parsing.slots import Slot
from tgbot.parsing.spelling import Tier
from tgbot.parsing.words import Words
from tgbot.prison.vocabulary import CASTES, STATS

# Leaves room on a button for the odds.
NAME_WIDTH = 23


def read_name_before_stat(
    call: Call[Prison], words: Words, names: Slot[int], *, or_alone: bool = False
) -> None:
    """In «Башка сила» the first word is a name, though elsewhere it would be a stat."""
    assert not callable(names.reader)
    found = words.peek(names.reader)
    if found and found.tier <= Tier.PART:
        ahead = Words(words.text[found.end :])
        if ahead.peek(call.stage.glossary.of(STATS)) or (or_alone and not ahead):
            names.read(words)


def most_names(call: Call[Prison], words: Words) -> int:
    """A GM may name who acts before the target. A player does so only with their own name."""
    first = words.peek(call.cast())
    return 2 if call.is_gm or (first and any(c.id in first.values for c in call.all_own)) else 1


def others(call: Call[Prison], but: Container[int | None]) -> list[Character]:
    return [each for each in call.stage.world.living() if each.id not in but]


def listener_options(
    call: Call[Prison], speakers: Container[int | None]
) -> Iterable[tuple[str, str, int | Caste]]:
    """Each one's label, how to write it, and who it is."""
    for each in others(call, speakers)[:MOST_NAMES]:
        yield shortened(each.name, NAME_WIDTH), f"#{each.id}", each.id
    for caste in Caste:
        yield call.stage.glossary.of(CASTES).title(caste).capitalize(), CASTES.title(caste), caste


def target_or_asked(call: Call[Prison], words: Words, question: str) -> int:
    """For a command that named nobody: the one replied to, or else a question."""
    if call.replied_character:
        return call.replied_character.id
    if words and not words.last.end:
        raise words.unknown_name()
    own = call.own.id if call.own and not call.is_gm else None
    raise call.which_character(question, others(call, {own}))


def who_acts(call: Call[Prison], target: int | None, args: str) -> int:
    """A player's own character. A GM is asked, and the answer goes at the `{}` of `args`."""
    if call.is_gm:
        raise call.which_character("Кто действует?", others(call, {target}), args)
    return call.actor()
