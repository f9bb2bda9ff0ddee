"""A scene, a chapter or a session, for an export that is not of the whole game."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from eventstore import history
from eventstore.history import Search
from eventstore.log import GameLog
from tgbot.chronicle.history.selection import SCENE, Selection, periods_of, read_selection
from tgbot.game.stage import AnyStage
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.names import Cast

# In events. Over a longer gap, a snapshot is the shorter way to the next action.
_LONGEST_GAP = 200
NO_LOG_OF_A_PART = (
    "Журнал json бывает только целым: каждое событие в нём опирается на прежние, и часть нельзя "
    "ни проверить, ни импортировать. Для части есть html и bbcode."
)


class Passage(NamedTuple):
    """Events of the log, of whose actions only some may be wanted."""

    after: int
    until: int
    wanted: frozenset[int] | None = None  # By their seqs. None: all.


@dataclass(frozen=True)
class Part:
    title: str
    search: Search
    characters: set[int] = field(default_factory=set)  # Those met in it, once it has been told.

    async def passages(self, log: GameLog[Any], until: int) -> AsyncIterator[Passage]:
        async for page in history.pages(log, self.search):
            runs: list[list[history.Found]] = []
            for found in (each for each in page if each.seq <= until):
                if not runs or found.seq - runs[-1][-1].last_seq > _LONGEST_GAP:
                    runs.append([])
                runs[-1].append(found)
            for run in runs:
                yield Passage(run[0].seq - 1, run[-1].last_seq, frozenset(e.seq for e in run))


def read_part(text: str, stage: AnyStage) -> Selection:
    chosen = read_selection(text, stage, Cast(()))
    if chosen.kinds or chosen.words or chosen.number:
        periods = periods_of(stage.presenter)
        raise Invalid(
            f"Не понимаю {quote(text)}. За форматом (html, bbcode) можно назвать часть игры: "
            f"{', '.join((SCENE, *(each.names[0].lower() for each in periods)))}."
        )
    return chosen


def part_of(chosen: Selection, stage: AnyStage) -> Part | None:
    """None for the whole game."""
    if not chosen.line:
        return None
    return Part(chosen.title(stage), chosen.search(stage.presenter, stage.viewer))
