"""The results of a post's rolls, put where the post asked for them.

A post is recorded just before its rolls, by the same person and at the same moment. If they are
not as many as it asks for, say after an edit, it stays as it was written.
"""

from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import timedelta
from functools import lru_cache

from domain.game.posts import PostRecorded
from domain.game.rolls import RollMade
from tgbot import markup
from tgbot.chronicle.export.story import Beat
from tgbot.game.catalogue import AnyPresenter, Catalogue
from tgbot.game.commands.table import VERBS
from tgbot.game.posts import MOST_COMMANDS, PostReader, Typed
from tgbot.game.russian import dotted
from tgbot.parsing.posts import spots_in

_SAME_MOMENT = timedelta(seconds=2)


async def with_results_placed(beats: AsyncIterator[Beat]) -> AsyncIterator[Beat]:
    held: list[Beat] = []  # A post that asks for rolls, and what has come with it so far.
    async for beat in beats:
        if held and len(held) <= MOST_COMMANDS and _came_with(held[0], beat):
            held.append(beat)
            continue
        for each in _placed(held):
            yield each
        held = [beat] if _asked(beat) else []
        if not held:
            yield beat
    for each in _placed(held):
        yield each


def _came_with(post: Beat, later: Beat) -> bool:
    first, then = post.action, later.action
    return then.by == first.by and then.number != 0 and then.at - first.at < _SAME_MOMENT


def _asked(beat: Beat) -> list[Typed]:
    spots = spots_in(beat.text, "") if beat.action.first(PostRecorded) else []
    return (
        _reader(beat.stage.presenter).read(beat.text, spots, keeps_prose=True).rolls
        if spots
        else []
    )


@lru_cache(maxsize=16)
def _reader(presenter: AnyPresenter) -> PostReader:
    return PostReader(Catalogue(VERBS, ()), presenter)


def _placed(held: list[Beat]) -> list[Beat]:
    if not held:
        return []
    post, *others = held
    asked, rolled = _asked(post), [each for each in others if each.action.first(RollMade)]
    if len(asked) != len(rolled):
        return held
    text = post.text
    for command, roll in reversed(list(zip(asked, rolled, strict=True))):
        heading, *rest = markup.plain(roll.text).split("\n")
        style = markup.struck if roll.undone else markup.bold
        text = (
            f"{text[: command.end]} {style(f'({dotted(*rest) or heading})')}{text[command.end :]}"
        )
    return [replace(post, text=text), *others]
