"""A game's log as a story: what the chronicle and the forum text both tell."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from domain.game.events import Action, LedgerEvent
from domain.game.fairness import DiceCommitted, DiceRevealed
from domain.game.lifecycle import GameStarted
from domain.game.posts import ConsequenceNoted, PostEvent
from domain.game.rolls import RollEvent
from domain.game.sessions import SessionEnded, SessionStarted
from domain.game.state import Game, Session
from domain.game.visibility import view_action
from eventstore.history import undone_numbers
from eventstore.people import Post
from tgbot.chronicle.export.source import Source
from tgbot.game.russian import action_number, dotted
from tgbot.game.stage import AnyStage, stage_for
from tgbot.game.telling import sentences

# Headings stand for the sessions, and hashes are for the JSON log.
_UNTOLD = (SessionStarted, SessionEnded, DiceCommitted, DiceRevealed)
_MONTHS = (
    *("января", "февраля", "марта", "апреля", "мая", "июня"),
    *("июля", "августа", "сентября", "октября", "ноября", "декабря"),
)


class Kind(StrEnum):
    POST = "post"
    ROLL = "roll"
    CHANGE = "change"
    TABLE = "table"  # About the playing rather than the story: pauses, undos, GMs.


@dataclass(frozen=True)
class Beat:
    """One action as the viewer may know it, with the table just after it."""

    action: Action
    stage: AnyStage
    kind: Kind
    text: str  # Styled by `markup`. Empty if the action has no words for this viewer.
    author: str  # Of a post.
    undone: bool

    @property
    def at(self) -> datetime:
        return self.stage.local(self.action.at)

    @property
    def number(self) -> str:
        return action_number(self.action.number) if self.action.number else ""


async def beats(source: Source) -> AsyncIterator[Beat]:
    undone = await undone_numbers(source.log, source.head.seq)
    steps = source.log.walk(source.head.seq)
    async for (entry, game), posts in source.with_posts(steps, lambda step: step[0]):
        if action := view_action(game, entry.action, source.viewer):
            stage = _stage(source, game, action.at)
            yield Beat(action, stage, *_told(action, stage, posts), action.number in undone)


def last_stage(source: Source) -> AnyStage:
    return _stage(source, source.head.game, source.now)


def session_title(session: Session) -> str:
    return dotted(f"Сессия {session.number}", session.title)


def day(moment: datetime) -> str:
    return f"{moment.day} {_MONTHS[moment.month - 1]} {moment.year}"


def _stage(source: Source, game: Game[Any], now: datetime) -> AnyStage:
    # With no people: a file that is passed around cannot forget anyone.
    return stage_for(source.presenter, game, source.viewer, {}, now)


def _told(action: Action, stage: AnyStage, posts: Mapping[str, Post]) -> tuple[Kind, str, str]:
    events = tuple(event for event in action.events if not isinstance(event, _UNTOLD))
    if not events or isinstance(events[0], GameStarted):
        return Kind.TABLE, "", ""
    written = action.first(PostEvent)
    if written and (post := posts.get(written.post)):
        return Kind.POST, post.text, _author(written, post, stage)
    if action.first(RollEvent):
        kind = Kind.ROLL
    else:
        kind = Kind.TABLE if all(isinstance(e, LedgerEvent) for e in events) else Kind.CHANGE
    return kind, sentences(replace(action, events=events), stage), ""


def _author(event: PostEvent, post: Post, stage: AnyStage) -> str:
    if isinstance(event, ConsequenceNoted):
        return f"Последствие {action_number(event.number)}"
    if event.character:
        return stage.name(event.character)
    return "Мастер" if post.author in stage.ledger.gms else "Игрок"
