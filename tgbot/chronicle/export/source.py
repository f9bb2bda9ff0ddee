"""What every format of export is made from."""

from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from domain.game.events import Viewer
from domain.game.posts import PostEvent
from domain.game.state import Character
from eventstore.log import Entry, GameLog, Head
from eventstore.people import Post, posts_by_id
from tgbot.chronicle.export.part import Part
from tgbot.chronicle.pacing import Pacer
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.party import seated
from tgbot.game.russian import dotted
from tgbot.game.stage import AnyStage

T = TypeVar("T")

CHUNK = 64 * 1024
_ACTIONS_A_QUERY = 100


@dataclass(frozen=True)
class Source:
    """A game up to `head`, for one viewer. Whatever is played meanwhile is left out."""

    log: GameLog[Any]
    presenter: AnyPresenter
    head: Head[Any]
    viewer: Viewer
    now: datetime
    chat: int | None
    scratch: Path | None = None  # For a body that has to wait for its heading.
    progress: Callable[[int], None] = lambda seq: None
    pacer: Pacer = field(default_factory=Pacer)
    part: Part | None = None  # None: the whole game.

    @property
    def title(self) -> str:
        game = self.head.game.ledger.title or self.presenter.title
        return dotted(game, self.part.title) if self.part else game

    def characters(self, stage: AnyStage) -> list[Character]:
        """Of a part, those who were in it: ask once its story is written."""
        return [each for each in seated(stage) if not self.part or each.id in self.part.characters]

    async def with_posts(
        self, items: AsyncIterator[T], entry_of: Callable[[T], Entry]
    ) -> AsyncIterator[tuple[T, Mapping[str, Post]]]:
        """Each item with the posts that its action names, among others."""
        async for batch, posts in self.batches(items, entry_of):
            for item in batch:
                yield item, posts
                await self.pacer.give_way()

    async def batches(
        self, items: AsyncIterator[T], entry_of: Callable[[T], Entry]
    ) -> AsyncIterator[tuple[list[T], Mapping[str, Post]]]:
        """A query's worth of items at a time, with the posts that their actions name."""
        async for batch in self._grouped(items):
            actions = (entry_of(item).action for item in batch)
            ids = {event.post for action in actions for event in action.all(PostEvent)}
            yield batch, await posts_by_id(self.log.db, self.log.game_id, ids)
            self.progress(entry_of(batch[-1]).last_seq)

    async def _grouped(self, items: AsyncIterator[T]) -> AsyncIterator[list[T]]:
        batch: list[T] = []
        async for item in items:
            batch.append(item)
            await self.pacer.give_way()
            if len(batch) == _ACTIONS_A_QUERY:
                yield batch
                batch = []
        if batch:
            yield batch
