"""Emptying the outbox: in order within a chat, paced, and at least once."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import count

from aiogram.exceptions import (
    TelegramBadRequest,
    TelegramEntityTooLarge,
    TelegramForbiddenError,
    TelegramMigrateToChat,
    TelegramRetryAfter,
)
from prometheus_client import Counter

from eventstore import games, inbox, outbox, unread
from eventstore.committer import Committer
from eventstore.database import Database
from eventstore.schema import to_stamp
from eventstore.writes import Write
from tgbot.clock import Clock
from tgbot.transport import parcels
from tgbot.transport.addresses import Addresses
from tgbot.transport.api_sender import ApiSender, Delivered, discard_file
from tgbot.transport.carriers import Carriers, wait_at_most
from tgbot.transport.chat_queue import ChatQueue, Queued
from tgbot.transport.client import CALL_FAILURES, retry_delay
from tgbot.transport.letters import Letter, Post, dump_letter, load_letter, readdressed
from tgbot.transport.pacing import GROUP, Pacer
from tgbot.transport.parcels import Parcel
from tgbot.transport.upgrades import Upgrades

log = logging.getLogger(__name__)

_PERMANENT = (TelegramBadRequest, TelegramForbiddenError, TelegramEntityTooLarge)
_LONGEST_BACKLOG = 60 // GROUP.gap
# A letter that goes within this is dated well enough by the commit that posted it.
_PROMPTLY = timedelta(seconds=1)

Staged = list[tuple[int, Letter]]


@dataclass
class Route:
    """A chat with letters waiting, and the task that carries them."""

    queue: ChatQueue = field(default_factory=ChatQueue)
    sending: list[Queued] = field(default_factory=list)
    stirred: asyncio.Event = field(default_factory=asyncio.Event)
    rests_until: datetime | None = None
    failures: int = 0


@dataclass
class Delivery:
    db: Database
    committer: Committer
    sender: ApiSender
    clock: Clock
    carriers: Carriers
    attempts: Counter  # By their outcome.
    pacer: Pacer | None
    # Of letters that are sent but not yet crossed off. They outlive a database outage.
    receipts: dict[int, Write]
    on_upgrade: Callable[[int, int], None]

    def __post_init__(self) -> None:
        self._routes: dict[int, Route] = {}
        self._ids = count(1)
        self._addresses = Addresses(self.db)
        self.upgrades = Upgrades()

    async def resume(self) -> None:
        # One that the database will never take costs a repeated card, and must not cost more.
        written = map(self.committer.submit, self.receipts.values())
        await asyncio.gather(*written, return_exceptions=True)
        self.receipts.clear()
        waiting = await outbox.waiting_letters(self.db)
        # From the clock, so that an old receipt cannot name a letter that another bot has posted.
        self._ids = count(max(waiting[-1][0] + 1 if waiting else 1, to_stamp(self.clock.now())))
        staged = [(id, load_letter(letter)) for id, letter in waiting]
        chats = dict.fromkeys(letter.chat for _, letter in staged)
        for chat in chats:
            if supergroup := (await games.chat(self.db, chat)).upgraded_to:
                self.upgrades.note(chat, supergroup)
        if self.pacer:
            await self._recall_spending(self.pacer, [chat for chat in chats if chat < 0])
        self.send(staged)

    async def _recall_spending(self, pacer: Pacer, with_letters: list[int]) -> None:
        """Budgets are not stored, only when a group was last spoken in."""
        now = self.clock.now()
        spoken = await inbox.groups_spoken_in(self.db, now - timedelta(seconds=GROUP.seconds))
        for group, at in (*((group, now) for group in with_letters), *spoken.items()):
            pacer.distrust(self.upgrades.first_id(group), min(at + _PROMPTLY, now))

    def stage(self, write: Write, letters: Iterable[Letter]) -> Staged:
        """Put letters into a write. Pass the result to `send` once that is committed."""
        staged = [(next(self._ids), letter) for letter in letters]
        for id, letter in staged:
            outbox.post_letter(write, id, dump_letter(letter))
        return staged

    def send(self, staged: Staged) -> None:
        for id, letter in staged:
            self._enqueue(Queued(letter, [id], self.clock.now()))

    def overloaded(self, chat: int) -> bool:
        route = self._routes.get(chat := self.upgrades.first_id(chat))
        if not self.pacer or not route:
            return False
        at_once = self.pacer.in_hand(chat, self.clock.now())
        return route.queue.messages_waiting() - at_once > _LONGEST_BACKLOG

    def is_on_its_way(self, chat: int, card: str) -> bool:
        """Whether pacing has kept a new card from being seen so far."""
        route = self._routes.get(self.upgrades.first_id(chat))
        letters = (*route.sending, *route.queue.items) if route and self.pacer else ()
        return any(each.card == card and each.post.anew and not each.address for each in letters)

    @property
    def idle(self) -> bool:
        """Whether nothing can be sent until the clock moves."""
        now = self.clock.now()
        return all(r.rests_until and r.rests_until > now for r in self._routes.values())

    @property
    def waiting(self) -> list[Queued]:
        return [item for route in self._routes.values() for item in route.queue.items]

    def _enqueue(self, item: Queued) -> None:
        chat = self.upgrades.first_id(item.letter.chat)
        if chat not in self._routes:
            self._routes[chat] = Route()
            self.carriers.start(self._carry(chat, self._routes[chat]))
        route = self._routes[chat]
        route.queue.put(item)
        if not route.failures:
            route.rests_until = None
            route.stirred.set()

    async def _carry(self, chat: int, route: Route) -> None:
        queue = route.queue
        while queue.items and not self.carriers.are_dismissed:
            self._follow_upgrade(chat, queue)
            # To choose among letters is to know which are edits, and of what.
            wanted = queue.items if self.pacer else [queue.first()]
            if unready := [each for each in wanted if not each.is_ready]:
                await self._prepare(unready, queue)
                continue
            route.sending, wait = self._take(chat, queue)
            if route.sending:
                wait = await self._attempt(chat, route)
                route.sending = []
            if wait:
                await self._rest(route, wait)
        del self._routes[chat]

    def _follow_upgrade(self, chat: int, queue: ChatQueue) -> None:
        if (latest := self.upgrades.latest_id(chat)) != chat:
            for item in queue.items:
                if item.letter.chat != latest:
                    item.letter = readdressed(item.letter, latest)
                    item.forget_address()

    async def _prepare(self, items: list[Queued], queue: ChatQueue) -> None:
        """A refresh of a card that the chat does not have is dropped, and spends nothing."""
        for item in items:
            if item.address is None:
                await self._addresses.locate(item, queue)
            if not item.is_ready and item in queue.items:
                queue.items.remove(item)
                self._cross_off([item], Write())

    def _take(self, chat: int, queue: ChatQueue) -> tuple[list[Queued], float]:
        """What goes in the next call, or else how long to wait."""
        now = self.clock.now()
        if not self.pacer:
            return queue.take(queue.first(), now), 0
        wait = cache(partial(self.pacer.wait, chat, now))
        item, seconds = queue.next(now, wait)
        if not isinstance(item.letter, Post):
            return queue.take(item, now), 0
        if seconds := max(seconds, self.pacer.wait_overall(now)):
            return [], seconds
        taken = queue.take(item, now, wait)
        self.pacer.spend(chat, now)
        return taken, 0

    async def _rest(self, route: Route, seconds: float) -> None:
        """Until the time is up, or a new letter may have changed what goes next."""
        route.rests_until = self.clock.now() + timedelta(seconds=seconds)
        route.stirred.clear()
        await wait_at_most(route.stirred, seconds, self.clock)
        route.rests_until = None

    async def _attempt(self, chat: int, route: Route) -> float:
        """Gives how long to wait before the next attempt."""
        parcel = await self._packed(route.sending, route.queue)
        if not parcel.items or self.carriers.are_dismissed:
            return 0
        letter, delivered = parcel.letter, Delivered(parcel.address)
        try:
            with self.carriers.calling():
                delivered = await self.sender.deliver(letter, parcel.address, parcel.former)
            self.attempts.labels("sent").inc()
        except TelegramMigrateToChat as moved:
            self.upgrades.note(letter.chat, moved.migrate_to_chat_id)
            if not self.carriers.are_dismissed:
                self.on_upgrade(letter.chat, moved.migrate_to_chat_id)
            route.queue.put_back(parcel.items)
            return 0
        except _PERMANENT as error:
            self.attempts.labels("dropped").inc()
            log.warning("Dropped a message that Telegram will not take: %s", error.message)
            route.failures = 0
            await self._give_up(parcel)
            return 0
        except CALL_FAILURES as error:
            self.attempts.labels("retried").inc()
            log.warning("A message will be sent again: %s", str(error).partition("\n")[0])
            route.failures += 1
            route.queue.put_back(parcel.items)
            asked = error.retry_after if isinstance(error, TelegramRetryAfter) else 0
            return asked or retry_delay(route.failures)
        except Exception:
            # Left in the outbox, it would end the bot at every start.
            self.attempts.labels("dropped").inc()
            log.exception("Dropped a message that could not be sent")
        finally:
            if self.pacer and isinstance(letter, Post):
                self.pacer.answered(chat, self.clock.now())
        route.failures = 0
        await self._record(parcel, delivered, route.queue)
        return 0

    async def _packed(self, items: list[Queued], queue: ChatQueue) -> Parcel:
        """Those that it cannot hold after all go back into the queue."""
        first, message = items[0], items[0].edits
        if not message or any(each.edits != message for each in items):
            return parcels.merged(items) if len(items) > 1 else parcels.alone(first)
        parts = await self._addresses.parts_of(first.letter.chat, message)
        if parts is None or first.post.only_removes_buttons:
            parcel = parcels.alone(first)
        else:
            parcel = parcels.edit_of(message, parts, items)
        if left := [each for each in items if each not in parcel.items]:
            queue.put_back(left)
        return parcel

    async def _record(self, parcel: Parcel, delivered: Delivered, queue: ChatQueue) -> None:
        message = delivered.message
        if parcel.parts and parcel.address and not message:
            # The merged message is gone, so each of these cards is now without one.
            for item in parcel.items:
                item.address = 0
            queue.put_back(parcel.items)
            return
        write, now, chat = Write(), self.clock.now(), parcel.letter.chat
        self._addresses.note(write, parcel, message, now)
        if self.pacer and chat < 0 and all(now - each.since > _PROMPTLY for each in parcel.items):
            inbox.note_speaking(write, chat, now)
        for item in parcel.items:
            queue.moved(item.card)
        sequels = self._stage_once(write, parcels.sequels(parcel, *delivered))
        recorded = self._cross_off(parcel.items, write, urgent=bool(sequels))
        recorded.add_done_callback(lambda _: self._addresses.stored(write, parcel, message))
        if sequels:
            await recorded
            self.send(sequels)

    async def _give_up(self, parcel: Parcel) -> None:
        write, instead = Write(), Staged()
        if isinstance(post := parcel.letter, Post):
            instead = self._stage_once(write, post.otherwise)
            if post.unread:
                unread.mark(write, *post.unread)
        await self._cross_off(parcel.items, write, urgent=True)
        self.send(instead)

    def _stage_once(self, write: Write, letters: Iterable[Letter]) -> Staged:
        """Into a receipt, which is written again if the answer to its commit is lost."""
        staged = [(next(self._ids), letter) for letter in letters]
        for id, letter in staged:
            outbox.post_letter_once(write, id, dump_letter(letter))
        return staged

    def _cross_off(
        self, items: list[Queued], write: Write, *, urgent: bool = False
    ) -> asyncio.Future[None]:
        discard_file(items[0].letter)  # A file goes alone.
        for item in items:
            for letter_id in item.ids:
                outbox.mark_delivered(write, letter_id)
        recorded = self.committer.submit(write, urgent=urgent)
        self.receipts[id(write)] = write
        recorded.add_done_callback(partial(self._drop_receipt, write))
        return recorded

    def _drop_receipt(self, write: Write, recorded: asyncio.Future[None]) -> None:
        """Only once it is stored. Otherwise the next run tries it again."""
        if recorded.cancelled():
            return
        if error := recorded.exception():
            log.error("A sent message could not be crossed off", exc_info=error)
        else:
            del self.receipts[id(write)]
