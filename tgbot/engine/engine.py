"""The one path that a typed command, a button and a deadline all take.

An input is handled in its chat's lane, under its game's lock, with no transaction open. All that
it did is then committed at once, with the claim on the input itself. Only after that is the cache
updated, the outbox stirred and the pop-up answered.
"""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from typing import Any

from cachetools import FIFOCache

from domain.game.deadlines import Tick, next_alarm
from domain.game.turn import Actor
from eventstore import games, inbox
from eventstore.committer import Committer
from eventstore.errors import Rejected, StorageError, UnknownEvent
from eventstore.people import people_of
from eventstore.projections import set_alarm
from eventstore.writes import Write
from tgbot.engine import routes
from tgbot.engine.lanes import Lanes
from tgbot.engine.services import Services
from tgbot.engine.visit import Visit
from tgbot.runtime.metrics import Metrics
from tgbot.transport.client import CALL_FAILURES, Json
from tgbot.transport.delivery import Delivery
from tgbot.transport.update_filter import Input, read_input

log = logging.getLogger(__name__)

# The database refuses any repeat. Remembering the latest only saves it the trouble.
_KEYS_REMEMBERED = 5000
_MOST_WAITING = 5000

_FAILED = "Не получилось обработать это сообщение. В игре ничего не изменилось."
_UNREADABLE = (
    "Журнал этой игры записан более новой версией бота, и я не могу его прочесть ({}). "
    "Игра цела: попросите владельца бота обновить его."
)

Work = Callable[[Visit], Awaitable[Any]]


class Engine:
    def __init__(
        self,
        services: Services,
        committer: Committer,
        delivery: Delivery,
        tasks: asyncio.TaskGroup,
        metrics: Metrics,
    ) -> None:
        self._services = services
        self._committer = committer
        self._delivery = delivery
        self._tasks = tasks
        self._metrics = metrics
        self._lanes = Lanes(tasks)
        self._seen: FIFOCache[str, None] = FIFOCache(_KEYS_REMEMBERED)
        self._places = count(1)
        self._stored = committer.submit(Write())
        self._ticking: set[str] = set()
        self._popups = 0

    @property
    def idle(self) -> bool:
        return not self._lanes.jobs and not self._popups

    async def resume(self) -> None:
        """Take up what was stored but not handled."""
        db, sieve = self._services.db, self._services.sieve
        sieve.recorded_scenes = await games.recorded_scenes(db)
        sieve.allowed_chats |= await games.upgrades_of(db, sieve.allowed_chats)
        self._seen.update(dict.fromkeys(await inbox.lately_handled(db, _KEYS_REMEMBERED // 2)))
        for place, payload in await inbox.waiting_inputs(db):
            self._places = count(place + 1)
            self._take(read_input(json.loads(payload)))

    async def accept(self, updates: Sequence[Json]) -> None:
        """Start on these updates, and return once they are stored."""
        while self._lanes.jobs > _MOST_WAITING:
            await asyncio.sleep(0.05)
        write = Write()
        for update in updates:
            input = self._services.sieve.admit(update)
            if input and input.key not in self._seen:
                self._take(input)
                inbox.keep_input(write, input.key, next(self._places), input.payload)
        if write.kept:
            self._stored = self._committer.submit(write)
        await asyncio.shield(self._stored)

    async def due(self) -> list[tuple[str, int]]:
        """The games, with their chats, whose alarm has come and is not being seen to."""
        due = await games.due(self._services.db, self._services.clock.now())
        return [(game_id, chat) for game_id, chat in due if game_id not in self._ticking]

    def tick(self, game_id: str, chat: int) -> None:
        """Judge a game's due deadlines, after the messages that already wait."""
        if game_id not in self._ticking:
            self._ticking.add(game_id)
            self._in_lane(chat, partial(self._tick, game_id, chat))

    def follow_upgrade(self, old: int, new: int) -> None:
        self._in_lane(new, partial(self._visit, partial(routes.follow_upgrade, old=old, new=new)))

    def _take(self, input: Input) -> None:
        self._seen[input.key] = None
        if input.upgrade:
            self._delivery.upgrades.note(*input.upgrade)
        self._in_lane(input.chat, partial(self._handle, input))

    def _in_lane(self, chat: int, job: Callable[[], Awaitable[None]]) -> None:
        self._lanes.run(self._delivery.upgrades.first_id(chat), job)

    async def _handle(self, input: Input) -> None:
        try:
            with self._metrics.inputs.time():
                await self._visit(partial(routes.route, input), input)
        except StorageError:
            raise
        except Exception as error:
            await self._set_aside(input, error)

    async def _visit(self, work: Work, input: Input | None = None) -> None:
        services = self._services
        async with Visit(services) as visit:
            await work(visit)
            if input:
                inbox.claim_input(visit.write, input.key, services.clock.now())
            letters = self._delivery.stage(visit.write, visit.out.letters)
            try:
                await self._committer.submit(visit.write)
            except Rejected:
                services.tables.clear()
                raise
            await self._update_caches(visit)
            self._delivery.send(letters)
        if input and (press := input.update.get("callback_query")):
            self._popups += 1
            self._tasks.create_task(self._answer(press.get("id"), visit))

    async def _update_caches(self, visit: Visit) -> None:
        tables = self._services.tables
        if visit.caches_stale:
            tables.clear()
        if visit.chat_changed:
            tables.drop_chat(visit.out.chat)
        if visit.table and visit.holds_table:
            tables.keep(visit.table, visit.generation)
        if visit.recordings_changed:
            self._services.sieve.recorded_scenes = await games.recorded_scenes(self._services.db)

    async def _answer(self, press_id: str, visit: Visit) -> None:
        # It has expired by the time a retry could help.
        with suppress(*CALL_FAILURES, ValueError):
            await self._services.bot.answer_callback_query(
                press_id, visit.out.popup or None, visit.out.alert or None, request_timeout=10
            )
        self._popups -= 1

    async def _set_aside(self, input: Input, error: Exception) -> None:
        if await inbox.was_handled(self._services.db, input.key):
            await self._committer.submit(Write(released={input.key}))
            return
        self._metrics.set_aside.inc()
        log.error("Set aside update %s", input.key, exc_info=error)
        text = _UNREADABLE.format(error) if isinstance(error, UnknownEvent) else _FAILED

        async def apologise(visit: Visit) -> None:
            visit.out.pop(text, alert=True)
            if input.kind == "message":
                visit.out.chat, visit.out.scene = input.chat, input.scene
                visit.out.say(text)

        await self._visit(apologise, input)

    async def _tick(self, game_id: str, chat: int) -> None:
        due = True

        async def judge(visit: Visit) -> None:
            nonlocal due
            visit.out.chat = chat
            await visit.enter(game_id)
            if (await self._services.tables.chat(chat)).absent:
                # The bot's removal was among the waiting messages.
                due = False
                return
            refused = not visit.table or await visit.perform(Tick(), Actor(None))
            alarm = next_alarm(visit.table.head.game) if visit.table else None
            if refused:
                set_alarm(visit.write, game_id, alarm)
            due = not refused and alarm is not None and alarm <= self._services.clock.now()

        try:
            await self._wait_for_private_chats(game_id)
            while due:
                await self._visit(judge)
        except StorageError:
            raise
        except Exception:
            # It stays in `_ticking`, so that it is not tried again every second.
            log.exception("The deadlines of game %s are stopped until a restart", game_id)
        else:
            self._ticking.remove(game_id)

    async def _wait_for_private_chats(self, game_id: str) -> None:
        """A GM's cure may be waiting in one."""
        if busy := {chat for chat in self._lanes.chats if chat > 0}:
            members = await people_of(self._services.db, game_id)
            await self._lanes.drained(busy.intersection(each.user_id for each in members.values()))
