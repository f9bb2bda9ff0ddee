"""Games in memory. The database is the truth: this is only a cache, and the games' locks."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from domain.game.events import PUBLIC, Viewer
from domain.game.state import Game
from eventstore import games
from eventstore.database import Database
from eventstore.errors import UnknownEvent
from eventstore.games import ChatRecord, GameRecord
from eventstore.log import GameLog, Head
from eventstore.people import Person, people_of
from tgbot.game.catalogue import AnyPresenter, Catalogue
from tgbot.game.stage import AnyStage, Stages

_GAMES_KEPT = 2000
_CHATS_KEPT = 10_000


@dataclass(frozen=True)
class LoadedGame:
    record: GameRecord
    presenter: AnyPresenter
    log: GameLog[Any]
    head: Head[Any]
    people: Mapping[int, Person]
    seeds: Mapping[str, str]
    # Lasts from action to action, most of which leave the group's view as it was.
    public: Stages[Any]

    def stage(
        self, game: Game[Any], viewer: Viewer, now: datetime, posts: Mapping[str, str] | None = None
    ) -> AnyStage:
        stages = self.public if viewer == PUBLIC else Stages(self.presenter, viewer)
        return stages.among(self.people, game, now, posts or {})

    def person(self, user_id: int) -> Person | None:
        for each in self.people.values():
            if each.user_id == user_id:
                return each
        return None

    def is_gm(self, user_id: int) -> bool:
        return bool((person := self.person(user_id)) and self.viewer(person.member).gm)

    def viewer(self, member: int | None) -> Viewer:
        return Viewer(member, member in self.head.game.ledger.gms)


class GameCache:
    def __init__(self, db: Database, catalogue: Catalogue) -> None:
        self._db = db
        self._catalogue = catalogue
        self._games: LRUCache[str, LoadedGame] = LRUCache(_GAMES_KEPT)
        self._chats: LRUCache[int, ChatRecord] = LRUCache(_CHATS_KEPT)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        # What was read before the cache was last cleared must not be put back into it.
        self.generation = 0

    def lock(self, game_id: str) -> asyncio.Lock:
        return self._locks.setdefault(game_id, asyncio.Lock())

    async def chat(self, chat_id: int) -> ChatRecord:
        """A group's record, or that of the supergroup which it has become."""
        record = self._chats.get(chat_id)
        if record is None:
            generation = self.generation
            record = await games.chat(self._db, chat_id)
            if generation == self.generation:
                self._chats[chat_id] = record
        return await self.chat(record.upgraded_to) if record.upgraded_to else record

    async def load(self, game_id: str) -> LoadedGame | None:
        """Call with the game's lock held."""
        if game := self._games.get(game_id):
            return game
        stored = await games.load(self._db, game_id)
        if stored is None:
            return None
        record, seeds = stored
        presenter = self._catalogue.presenters.get(record.system)
        if presenter is None:
            raise UnknownEvent(f"GameStarted {record.system}")
        log = GameLog(self._db, game_id, presenter.system)
        people = await people_of(self._db, game_id)
        head = await log.head()
        return LoadedGame(record, presenter, log, head, people, seeds, Stages(presenter, PUBLIC))

    def keep(self, game: LoadedGame, generation: int) -> None:
        if generation == self.generation:
            self._games[game.record.id] = game
        else:
            self._games.pop(game.record.id, None)

    def drop_chat(self, chat_id: int) -> None:
        self._chats.pop(chat_id, None)

    def clear(self) -> None:
        self.generation += 1
        self._games.clear()
        self._chats.clear()
