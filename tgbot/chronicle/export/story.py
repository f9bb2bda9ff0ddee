"""A game's log as a story: what the chronicle and the forum text both tell."""

from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from domain.game.descriptions import DescriptionWritten
from domain.game.events import Action, LedgerEvent
from domain.game.fairness import DiceCommitted, DiceRevealed
from domain.game.fold import HistoryCorrected, evolve
from domain.game.lifecycle import GameStarted
from domain.game.notebook import NoteChange, NoteRewritten
from domain.game.posts import ConsequenceNoted, PostEvent, Whispered
from domain.game.rolls import RollEvent
from domain.game.sessions import SessionEnded, SessionStarted
from domain.game.standing import Standing, standing_of
from domain.game.state import Game, Session
from domain.game.visibility import view_action
from eventstore.history import corrections_of, standing_game
from eventstore.people import Post, posts_by_id
from tgbot.chronicle.export.part import Passage
from tgbot.chronicle.export.source import Source
from tgbot.chronicle.history.retelling import casts_free_dice
from tgbot.game.commands.whispers import whisper_heading
from tgbot.game.remarks import UNDONE, remark_on
from tgbot.game.russian import action_number, day_and_month, dotted
from tgbot.game.stage import AnyStage, Stages
from tgbot.game.telling import sentences
from tgbot.markup import bold

# Headings stand for the sessions, and hashes are for the JSON log.
_UNTOLD = (SessionStarted, SessionEnded, DiceCommitted, DiceRevealed)


class Kind(StrEnum):
    POST = "post"
    ROLL = "roll"
    CHANGE = "change"
    TABLE = "table"  # About the playing rather than the story: pauses, undos, GMs.


@dataclass(frozen=True)
class Beat:
    """One action as the viewer may know it, as it stands now, with the table just after it."""

    action: Action
    stage: AnyStage
    kind: Kind
    text: str  # Styled by `markup`. Empty if the action has no words for this viewer.
    author: str  # Of a post.
    standing: Standing
    lasting: AnyStage  # The same table, without anything that was undone later.

    @property
    def undone(self) -> bool:
        return not self.standing.counts

    @property
    def remark(self) -> str:
        """How it has been corrected, unless all there is to say is that it is undone."""
        remark = remark_on(self.standing)
        return "" if remark == UNDONE else remark

    @property
    def at(self) -> datetime:
        return self.stage.local(self.action.at)

    @property
    def number(self) -> str:
        return action_number(self.action.number) if self.action.number else ""


async def beats(source: Source) -> AsyncIterator[Beat]:
    if source.part is None:
        async for beat in _beats(source, Passage(0, source.head.seq)):
            yield beat
        return
    async for passage in source.part.passages(source.log, source.head.seq):
        async for beat in _beats(source, passage):
            source.part.characters.update(beat.action.characters)
            yield beat


async def _beats(source: Source, passage: Passage) -> AsyncIterator[Beat]:
    start = await source.log.head(passage.after)
    before, stands = start.game, await standing_game(source.log, passage.after)
    stands = before if stands == before else stands
    stages, lasting_stages = _Stages(source), _Stages(source)
    steps = source.log.walk(passage.until, start)
    async for batch, posts in source.batches(steps, lambda step: step[0]):
        numbers = [entry.action.number for entry, _ in batch]
        corrections = await corrections_of(source.log, numbers, source.head.seq)
        rewritten = (each for own in corrections.values() for each in own)
        ids = [event.post for action in rewritten for event in action.all(NoteRewritten)]
        posts = {**posts, **await posts_by_id(source.log.db, source.log.game_id, ids)}
        for (seq, whole), game in batch:
            standing = standing_of(whole, corrections.get(whole.number, ()))
            stands, before = _standing_game(stands, standing, whole, before, game), game
            is_wanted = passage.wanted is None or seq in passage.wanted
            if is_wanted and (action := view_action(game, standing.action, source.viewer)):
                stage = stages.at(game, action.at)
                lasting = stage if stands is game else lasting_stages.at(stands, action.at)
                yield Beat(action, stage, *_told(action, stage, posts), standing, lasting)
            await source.pacer.give_way()


def _standing_game(
    stands: Game[Any], standing: Standing, action: Action, before: Game[Any], after: Game[Any]
) -> Game[Any]:
    """The game after the action, less all that was ever to be undone. Mostly that is `after`."""
    corrects = action.first(HistoryCorrected)
    if stands is before and not standing.undoer and not corrects:
        return after
    world = stands.world if standing.undoer else evolve(stands, action).world
    return after if corrects and world == after.world else Game(after.ledger, world)


def last_stage(source: Source) -> AnyStage:
    return _Stages(source).at(source.head.game, source.now)


def session_title(session: Session) -> str:
    return dotted(f"Сессия {session.number}", session.title)


def day(moment: datetime) -> str:
    return f"{day_and_month(moment)} {moment.year}"


class _Stages(Stages[Any]):
    """In today's words throughout, as the history is, so that a renamed track stays one plot."""

    def __init__(self, source: Source) -> None:
        super().__init__(source.presenter, source.viewer)
        self._as_it_was = self._reworded = self._today = source.head.game.world

    def at(self, game: Game[Any], now: datetime) -> AnyStage:
        if game.world.own_words == self._today.own_words:
            return super().at(game, now)
        if game.world is not self._as_it_was:
            self._as_it_was = game.world
            self._reworded = replace(game.world, own_words=self._today.own_words)
        return super().at(Game(game.ledger, self._reworded), now)


def _told(action: Action, stage: AnyStage, posts: Mapping[str, Post]) -> tuple[Kind, str, str]:
    events = tuple(event for event in action.events if not isinstance(event, _UNTOLD))
    if not events or isinstance(events[0], GameStarted):
        return Kind.TABLE, "", ""
    if action.first(NoteChange):  # The note itself is told as it now stands.
        return Kind.TABLE, sentences(action, stage), ""
    written = action.first(PostEvent)
    if isinstance(written, DescriptionWritten):  # It is told with the rest of its sheet.
        stage = replace(stage, posts={id: post.text for id, post in posts.items()})
    elif written and (post := posts.get(written.post)):
        return Kind.POST, post.text, _author(written, post, stage)
    if action.first(RollEvent):
        kind = Kind.ROLL
    else:
        kind = Kind.TABLE if all(isinstance(e, LedgerEvent) for e in events) else Kind.CHANGE
    text = sentences(replace(action, events=events), stage)
    if casts_free_dice(action):
        own = stage.world.played_by(action.by)
        text = dotted(bold(own.name if own else _role(action.by, stage)), text)
    return kind, text, ""


def _author(event: PostEvent, post: Post, stage: AnyStage) -> str:
    if isinstance(event, ConsequenceNoted):
        return f"Последствие {action_number(event.number)}"
    if isinstance(event, Whispered):
        return "Шёпот: {} → {}".format(*whisper_heading(event, stage))
    if event.character:
        return stage.name(event.character)
    return _role(post.author, stage)


def _role(member: int | None, stage: AnyStage) -> str:
    return "Мастер" if member in stage.ledger.gms else "Игрок"
