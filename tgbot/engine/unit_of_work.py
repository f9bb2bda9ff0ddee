"""All that one update changes and says, gathered to be committed at once."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from domain.game.events import Action
from domain.game.state import Game
from eventstore import games, people
from eventstore.games import GameRecord
from eventstore.log import GameLog
from eventstore.people import Person
from eventstore.tallies import TALLY_EVERY
from eventstore.writes import Write
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.origin import Place
from tgbot.engine.promise import Promise
from tgbot.engine.services import Services
from tgbot.game.call import Sender
from tgbot.game.cards import Result
from tgbot.transport.letters import Letter


class UnitOfWork:
    """Holds its game's lock until it is closed."""

    def __init__(self, services: Services, part: int = 0) -> None:
        self.services = services
        # Each command of a message is committed before the next, which may read the log.
        self.part, self.is_last_part = part, True
        self.rolled_in: str | None = None  # The message, if it held a roll.
        self.write = Write()
        self.letters: list[Letter] = []
        self.popup, self.popup_stays = "", False
        self.game: LoadedGame | None = None
        self.open_games: list[GameRecord] | None = None  # The sender's, once they are known.
        self.departed: list[tuple[str, int]] = []  # Games, each with a user found to have left.
        # For `background.py`, and from it: what a long job has come to.
        self.promises: list[Promise] = []
        self.to_tally: GameLog[Any] | None = None
        self.job_result: Result | None = None
        self._lock: asyncio.Lock | None = None
        self._may_change = False  # The game is locked, or else too new for anyone to hold.
        self._generation = services.cache.generation
        # What the write makes stale.
        self.changed_chats: set[int] = set()
        self.changed_recordings = False
        self.changed_anything = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._release()

    def _release(self) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None

    @property
    def loaded(self) -> LoadedGame:
        assert self.game is not None
        return self.game

    async def load(self, game_id: str | None) -> LoadedGame | None:
        """One game at a time, so that two updates never wait for each other's."""
        if game_id and not (self.game and self.game.record.id == game_id):
            if self.game:
                self.changed_anything |= bool(self.write.steps)
            self._release()
            lock = self.services.cache.lock(game_id)
            await lock.acquire()
            self._lock = lock
            self.game, self._may_change = await self.services.cache.load(game_id), True
        return self.game

    def unlock(self) -> None:
        """For a long job, unless something in the game has been changed."""
        if not self.write.steps:
            self._may_change = False
            self._release()

    async def relock(self) -> LoadedGame | None:
        """After a job that is to change the game, which has played on meanwhile."""
        if self.game and not self._may_change:
            game_id, self.game = self.game.record.id, None
            await self.load(game_id)
        return self.game

    def enrol(self, sender: Sender, line: str = "") -> int:
        """The person's member id. A stranger gets a new one, or 0 for a line of another game."""
        game = self.loaded
        known = game.person(sender.user_id)
        if known and (known.name, known.username) == (sender.name, sender.username):
            return known.member
        verb = self.services.catalogue.find(line.partition(" ")[0], None)
        if not known and verb and verb.of_another_game:
            return 0
        person = known or Person(max(game.people, default=0) + 1, sender.user_id)
        person = person._replace(name=sender.name, username=sender.username)
        people.enrol(self.write, game.record.id, person)
        self.game = replace(game, people={**game.people, person.member: person})
        return person.member

    def append(self, action: Action, after: Game[Any], seeds: Mapping[str, str]) -> None:
        assert self._may_change
        game = self.loaded
        if seeds != game.seeds:
            games.keep_seeds(self.write, game.record.id, seeds)
        head = game.log.append(self.write, game.head, action, after)
        if head.seq // TALLY_EVERY > game.head.seq // TALLY_EVERY:
            self.to_tally = game.log
        self.game = replace(game, head=head, seeds=seeds)

    def make_current(self, game: LoadedGame, chat: int) -> None:
        """A game that is new to the chat, so that nobody else can be holding it."""
        self.changed_anything |= self.game is not None  # It may have been changed on the way.
        self.bind(game.record, chat)
        self.game, self._may_change = game, True

    def bind(self, record: GameRecord, chat: int) -> None:
        """Make it the current game of its topic, or else of its group."""
        if record.topic:
            games.bind_topic(self.write, chat, record.topic, record.id)
        else:
            games.bind(self.write, chat, record.id)
        self.changed_chats.add(chat)
        self.changed_recordings = True

    def set_absent(self, chat: int, absent: bool) -> None:
        games.set_absent(self.write, chat, absent)
        self.changed_chats.add(chat)

    def overloaded(self, place: Place) -> bool:
        group = self.game.record.chat_id if self.game else None
        return self.services.overloaded(group or place.chat)

    async def update_caches(self) -> None:
        """Once the write is committed."""
        services = self.services
        if self.changed_anything:
            services.cache.clear()
        for chat in self.changed_chats:
            services.cache.drop_chat(chat)
        if self.game and self._may_change:
            services.cache.keep(self.game, self._generation)
        if self.changed_recordings or self.changed_anything:
            services.filter.recorded_scenes = await games.recorded_scenes(services.db)
