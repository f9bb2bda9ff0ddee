"""Emptying the outbox: in order within a chat, paced, and at least once."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import count

from aiogram.exceptions import (
    TelegramBadRequest,
    TelegramEntityTooLarge,
    TelegramForbiddenError,
    TelegramMigrateToChat,
    TelegramRetryAfter,
)

from eventstore import games, mail
from eventstore.committer import Committer
from eventstore.database import Database
from eventstore.schema import to_stamp
from eventstore.writes import Write
from tgbot.clock import Clock
from tgbot.metrics import Metrics
from tgbot.transport.client import CALL_FAILURES, retry_delay
from tgbot.transport.courier import Courier, discard_file
from tgbot.transport.letters import Letter, Post, dump_letter, load_letter, readdressed
from tgbot.transport.mailbag import Mailbag, Parcel
from tgbot.transport.pacing import GROUP_SECONDS, Pacer
from tgbot.transport.upgrades import Upgrades

log = logging.getLogger(__name__)

_PERMANENT = (TelegramBadRequest, TelegramForbiddenError, TelegramEntityTooLarge)
_LONGEST_BACKLOG = 60 / GROUP_SECONDS

Staged = list[tuple[int, Letter]]


@dataclass
class Route:
    """A chat with letters waiting, and the task that carries them."""

    bag: Mailbag = field(default_factory=Mailbag)
    stirred: asyncio.Event = field(default_factory=asyncio.Event)
    rests_until: datetime | None = None
    failures: int = 0


@dataclass
class Delivery:
    db: Database
    committer: Committer
    courier: Courier
    clock: Clock
    tasks: asyncio.TaskGroup
    metrics: Metrics
    pacer: Pacer | None
    # Of letters that are sent but not yet crossed off. They outlive a database outage.
    receipts: dict[int, Write]
    on_upgrade: Callable[[int, int], None]

    def __post_init__(self) -> None:
        self._routes: dict[int, Route] = {}
        self._ids = count(1)
        self.upgrades = Upgrades()

    async def resume(self) -> None:
        await asyncio.gather(*map(self.committer.submit, self.receipts.values()))
        self.receipts.clear()
        waiting = await mail.waiting_letters(self.db)
        # From the clock, so that an old receipt cannot name a letter that another bot has posted.
        self._ids = count(max(waiting[-1][0] + 1 if waiting else 1, to_stamp(self.clock.now())))
        staged = [(id, load_letter(letter)) for id, letter in waiting]
        for chat in dict.fromkeys(letter.chat for _, letter in staged):
            if supergroup := (await games.chat(self.db, chat)).upgraded_to:
                self.upgrades.note(chat, supergroup)
        self.send(staged)

    def stage(self, write: Write, letters: Iterable[Letter]) -> Staged:
        """Put letters into a write. Pass the result to `send` once that is committed."""
        staged = [(next(self._ids), letter) for letter in letters]
        for id, letter in staged:
            mail.post_letter(write, id, dump_letter(letter))
        return staged

    def send(self, staged: Staged) -> None:
        for id, letter in staged:
            self._enqueue(Parcel(letter, [id], self.clock.now()))

    def overloaded(self, chat: int) -> bool:
        route = self._routes.get(self.upgrades.first_id(chat))
        return bool(self.pacer and route and route.bag.messages_waiting() > _LONGEST_BACKLOG)

    @property
    def idle(self) -> bool:
        """Whether nothing can be sent until the clock moves."""
        now = self.clock.now()
        return all(r.rests_until and r.rests_until > now for r in self._routes.values())

    @property
    def waiting(self) -> list[Parcel]:
        return [parcel for route in self._routes.values() for parcel in route.bag.parcels]

    def _enqueue(self, parcel: Parcel) -> None:
        chat = self.upgrades.first_id(parcel.letter.chat)
        if chat not in self._routes:
            self._routes[chat] = Route()
            self.tasks.create_task(self._carry(chat, self._routes[chat]))
        route = self._routes[chat]
        route.bag.put(parcel)
        if not route.failures:
            route.rests_until = None
            route.stirred.set()

    async def _carry(self, chat: int, route: Route) -> None:
        waited = False
        while route.bag.parcels:
            parcel = route.bag.next()
            if self.pacer and isinstance(parcel.letter, Post):
                if wait := self.pacer.wait(chat, self.clock.now(), parcel.tokens_needed):
                    await self._rest(route, wait)
                    waited = True
                    continue
                self.pacer.spend(chat)
                if waited or len(route.bag.parcels) > 2:
                    route.bag.merge_into(parcel)
            route.bag.parcels.remove(parcel)
            if wait := await self._attempt(route, parcel):
                route.bag.put_back(parcel)
                await self._rest(route, wait)
        del self._routes[chat]

    async def _rest(self, route: Route, seconds: float) -> None:
        """Until the time is up, or a new letter may have changed what goes next."""
        route.rests_until = self.clock.now() + timedelta(seconds=seconds)
        route.stirred.clear()
        alarm = asyncio.ensure_future(self.clock.sleep(seconds))
        alarm.add_done_callback(lambda done: None if done.cancelled() else route.stirred.set())
        try:
            await route.stirred.wait()
        finally:
            alarm.cancel()
            route.rests_until = None

    async def _attempt(self, route: Route, parcel: Parcel) -> float:
        """Gives how long to wait before trying this parcel again, or 0 if it is done with."""
        if (chat := self.upgrades.latest_id(parcel.letter.chat)) != parcel.letter.chat:
            parcel.letter = readdressed(parcel.letter, chat)
        letter, card = parcel.letter, parcel.card
        edits = isinstance(letter, Post) and card and not letter.anew
        address = message = await mail.card_message(self.db, letter.chat, card) if edits else 0
        try:
            message = await self.courier.deliver(letter, address)
            self.metrics.letters.labels("sent").inc()
        except TelegramMigrateToChat as moved:
            self.upgrades.note(chat, moved.migrate_to_chat_id)
            self.on_upgrade(chat, moved.migrate_to_chat_id)
            return await self._attempt(route, parcel)
        except _PERMANENT as error:
            self.metrics.letters.labels("dropped").inc()
            log.warning("Dropped a message that Telegram will not take: %s", error.message)
        except CALL_FAILURES as error:
            self.metrics.letters.labels("retried").inc()
            log.warning("A message will be sent again: %s", str(error).partition("\n")[0])
            route.failures += 1
            asked = error.retry_after if isinstance(error, TelegramRetryAfter) else 0
            return asked or retry_delay(route.failures)
        except Exception:
            # Left in the outbox, it would end the bot at every start.
            self.metrics.letters.labels("dropped").inc()
            log.exception("Dropped a message that could not be sent")
        route.failures = 0
        await self._cross_off(parcel, card if message != address else "", message)
        return 0

    async def _cross_off(self, parcel: Parcel, moved_card: str, message: int) -> None:
        discard_file(parcel.letter)
        write = Write()
        for id in parcel.ids:
            mail.mark_delivered(write, id)
        if moved_card:
            mail.address_card(write, parcel.letter.chat, moved_card, message)
        if not parcel.ids:
            return
        self.receipts[parcel.ids[0]] = write
        recorded = self.committer.submit(write, urgent=bool(moved_card))
        recorded.add_done_callback(
            lambda done: done.cancelled() or self.receipts.pop(parcel.ids[0])
        )
        if moved_card:
            # The next letter may edit this card.
            await recorded
