"""Taking updates and alarms in turn, and committing what each came to.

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

from cachetools import FIFOCache
from prometheus_client import Counter, Histogram

from domain.game.alarms import first_alarm
from eventstore import games, inbox
from eventstore.committer import Committer
from eventstore.errors import Rejected, StorageError, UnknownEvent
from eventstore.people import people_of
from eventstore.projections import set_alarm
from eventstore.writes import Write
from tgbot.engine import routes
from tgbot.engine.background import Background, Task
from tgbot.engine.execute import execute
from tgbot.engine.lanes import Lanes
from tgbot.engine.origin import Origin, Place, refusal
from tgbot.engine.sending import send
from tgbot.engine.services import Services
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.transport.client import CALL_FAILURES, Json
from tgbot.transport.delivery import Delivery
from tgbot.transport.update_filter import Input, read_input

log = logging.getLogger(__name__)

# The database refuses any repeat. Remembering the latest only saves it the trouble.
_KEYS_REMEMBERED = 5000
_MOST_WAITING = 5000

_FAILED = "Не получилось обработать это сообщение. В игре ничего не изменилось."
_FAILED_MIDWAY = "Не получилось обработать это сообщение до конца. Сделано то, на что я ответил."
_UNREADABLE = (
    "Журнал этой игры записан более новой версией бота, и я не могу его прочесть ({}). "
    "Игра цела: попросите владельца бота обновить его."
)


class Engine:
    def __init__(
        self,
        services: Services,
        committer: Committer,
        delivery: Delivery,
        tasks: asyncio.TaskGroup,
        timer: Histogram,
        set_aside: Counter,
    ) -> None:
        self._services = services
        self._committer = committer
        self._delivery = delivery
        self._tasks = tasks
        self._timer, self._set_aside_count = timer, set_aside
        self._lanes = Lanes(tasks)
        self.background = Background(services, tasks, self._commit, self._in_lane)
        self._seen: FIFOCache[str, None] = FIFOCache(_KEYS_REMEMBERED)
        self._places = count(1)
        self._stored = committer.submit(Write())
        self._ticking: set[str] = set()
        self._popups = 0

    @property
    def idle(self) -> bool:
        return not self._lanes.jobs and not self._popups and self.background.idle

    async def resume(self) -> None:
        """Take up what was stored but not handled."""
        db, filter = self._services.db, self._services.filter
        filter.recorded_scenes = await games.recorded_scenes(db)
        filter.allowed_chats |= await games.upgrades_of(db, filter.allowed_chats)
        self._seen.update(dict.fromkeys(await inbox.lately_handled(db, _KEYS_REMEMBERED // 2)))
        await self.background.resume()
        waiting = await inbox.waiting_inputs(db)
        parts_done = await inbox.parts_done(db) if waiting else {}
        inputs = [read_input(json.loads(payload)) for _, payload in waiting]
        self._note_upgrades(inputs)
        for (place, _), input in zip(waiting, inputs, strict=True):
            self._places = count(place + 1)
            self._take(input, parts_done.get(input.key, 0))

    async def accept(self, updates: Sequence[Json]) -> None:
        """Start on these updates, and return once they are stored."""
        while self._lanes.jobs > _MOST_WAITING:
            await asyncio.sleep(0.05)
        write, inputs = Write(), list(filter(None, map(self._services.filter.admit, updates)))
        self._note_upgrades(inputs)
        for input in inputs:
            if input.key not in self._seen:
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
        self._in_lane(new, partial(self._commit, partial(routes.follow_upgrade, old=old, new=new)))

    def _note_upgrades(self, inputs: Sequence[Input]) -> None:
        """Ahead of time, since a supergroup's first update may come before the news of it."""
        for input in inputs:
            if input.upgrade:
                self._delivery.upgrades.note(*input.upgrade)

    def _take(self, input: Input, part: int = 0) -> None:
        self._seen[input.key] = None
        self._in_lane(input.chat, partial(self._handle, input, part))

    def _in_lane(self, chat: int, job: Callable[[], Awaitable[object]]) -> None:
        self._lanes.run(self._delivery.upgrades.first_id(chat), job)

    async def _handle(self, input: Input, part: int) -> None:
        try:
            with self._timer.time():
                while not await self._commit(partial(routes.route, input), input, part):
                    part += 1
        except StorageError:
            raise
        except Exception as error:
            await self._set_aside(input, part, error)

    async def _commit(self, task: Task, input: Input | None = None, part: int = 0) -> bool:
        """False if the input has another part."""
        services = self._services
        with UnitOfWork(services, part) as work:
            await task(work)
            now = services.clock.now()
            group = next((each.chat for each in work.letters if each.chat < 0), None)
            if input:
                key = input.key if work.is_last_part else inbox.part_key(input.key, part)
                inbox.claim_input(work.write, key, now, work.rolled_in, group)
            elif group:
                inbox.note_speaking(work.write, group, now)
            letters = self._delivery.stage(work.write, work.letters)
            try:
                await self._committer.submit(work.write)
            except Rejected:
                services.cache.clear()
                raise
            await work.update_caches()
            self._delivery.send(letters)
            self.background.follow(work)
        if input and (press := input.update.get("callback_query")):
            self._popups += 1
            self._tasks.create_task(self._pop_up(press.get("id"), work))
        return work.is_last_part

    async def _pop_up(self, press_id: str, work: UnitOfWork) -> None:
        # It has expired by the time a retry could help.
        with suppress(*CALL_FAILURES, ValueError):
            await self._services.bot.answer_callback_query(
                press_id, work.popup or None, work.popup_stays or None, request_timeout=10
            )
        self._popups -= 1

    async def _set_aside(self, input: Input, part: int, error: Exception) -> None:
        if await inbox.was_handled(self._services.db, input.key):
            await self._committer.submit(Write(released={input.key}))
            return
        self._set_aside_count.inc()
        log.error("Set aside update %s", input.key, exc_info=error)
        text = _UNREADABLE.format(error) if isinstance(error, UnknownEvent) else _FAILED
        if part:
            text = _FAILED_MIDWAY

        async def apologise(work: UnitOfWork) -> None:
            origin = Origin(Place(input.chat, input.scene), pressed=input.kind != "message")
            await send(refusal(origin, text), origin, work)

        await self._commit(apologise, input)

    async def _tick(self, game_id: str, chat: int) -> None:
        due, origin = True, Origin(Place(chat), game=game_id)

        async def judge(work: UnitOfWork) -> None:
            nonlocal due
            due = False
            # The bot's removal may have been among the waiting messages.
            if (await self._services.cache.chat(chat)).absent:
                return
            outcome = await execute(origin, "tick", work)
            alarm = first_alarm(work.game.log.system, work.game.head.game) if work.game else None
            if outcome.refused or not work.game:
                set_alarm(work.write, game_id, alarm)
            else:
                await send(outcome, origin, work)
                due = alarm is not None and alarm <= self._services.clock.now()

        try:
            await self._wait_for_private_chats(game_id)
            while due:
                await self._commit(judge)
        except StorageError:
            raise
        except Exception:
            # It stays in `_ticking`, so that it is not tried again every second.
            log.exception("The deadlines of game %s are stopped until a restart", game_id)
        else:
            self._ticking.remove(game_id)

    async def _wait_for_private_chats(self, game_id: str) -> None:
        """A GM's cure may be waiting in one."""
        if busy := self._lanes.private_chats.copy():
            members = await people_of(self._services.db, game_id)
            await self._lanes.drained(busy.intersection(each.user_id for each in members.values()))
