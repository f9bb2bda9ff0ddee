"""A game as plain text for a terminal: its actions, then the table after the last of them."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from domain.game.events import GM, PUBLIC
from eventstore.log import GameLog
from eventstore.people import people_of
from tgbot.chronicle.history.finding import Finder
from tgbot.chronicle.history.replay import stage_after, table_lines
from tgbot.chronicle.history.retelling import paragraph, with_posts
from tgbot.chronicle.history.selection import Selection, read_selection
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.party import game_title
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import AnyStage, stage_for
from tgbot.markup import plain
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.names import Cast, Named
from tgbot.settings import SetupError


async def transcript(
    log: GameLog[Any], presenter: AnyPresenter, query: str, *, public: bool
) -> AsyncIterator[str]:
    game, people = (await log.head()).game, await people_of(log.db, log.game_id)
    stage = stage_for(presenter, game, PUBLIC if public else GM, people, datetime.now(UTC))
    chosen = _selection(query, stage)
    last = None
    async for page in Finder(log, stage, chosen).pages():
        if last is None:
            yield dotted(game_title(stage), chosen.title(stage))
        posted = await with_posts(log, stage, page)
        for found in page:
            yield plain(paragraph(found, last, posted, whole=True))
            last = found
    if last is None:
        raise SetupError(f"В истории этой игры такого нет: {query}.")
    yield plain(lines(*table_lines(await stage_after(log, stage, last), last)))


def _selection(query: str, stage: AnyStage) -> Selection:
    names = (Named(each.id, each.name) for each in stage.world.characters.values())
    with in_a_terminal():
        return read_selection(query, stage, Cast(names, guesses=False))


@contextmanager
def in_a_terminal() -> Iterator[None]:
    """Where there are no buttons, a doubt is an error too."""
    try:
        yield
    except Invalid as error:
        raise SetupError(error.reason) from None
    except Ambiguous as doubt:
        choices = ", ".join(label for label, _ in doubt.options)
        raise SetupError(f"{doubt.question} Напишите точнее: {choices}.") from None
