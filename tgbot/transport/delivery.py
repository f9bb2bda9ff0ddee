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
from prometheus_client import Counter

from eventstore import games, outbox, unread
from eventstore.committer import Committer
from eventstore.database import Database
from eventstore.schema import to_stamp
from eventstore.writes import Write
from tgbot.clock import Clock
from tgbot.transport.api_sender import ApiSender, discard_file
from tgbot.transport.chat_queue import ChatQueue, Queued
from tgbot.transport.client import CALL_FAILURES, retry_delay
from tgbot.transport.letters import Letter, Post, dump_letter, load_letter, readdressed
from tgbot.transport.pacing import GROUP_SECONDS, Pacer
from tgbot.transport.upgrades import Upgrades

log = logging.getLogger(__name__)

_PERMANENT = (TelegramBadRequest, TelegramForbiddenError, TelegramEntityTooLarge)
_LONGEST_BACKLOG = 60 / GROUP_SECONDS
_MOVED = "⤵️ Эта карточка устарела, свежая — ниже."

Staged = list[tuple[int, Letter]]


@dataclass
class Route:
    """A chat with letters waiting, and the task that carries them."""

    queue: ChatQueue = field(default_factory=ChatQueue)
    stirred: asyncio.Event = field(default_factory=asyncio.Event)
    rests_until: datetime | None = None
    failures: int = 0


@dataclass
class Delivery:
    db: Database
    committer: Committer
    sender: ApiSender
    clock: Clock
    tasks: asyncio.TaskGroup
    attempts: Counter  # By their outcome.
    pacer: Pacer | None
    # Of letters that are sent but not yet crossed off. They outlive a database outage.
    receipts: dict[int, Write]
    on_upgrade: Callable[[int, int], None]

    def __post_init__(self) -> None:
        self._routes: dict[int, Route] = {}
        self._ids = count(1)
        self._unrecorded: dict[tuple[int, str], int] = {}  # Cards' messages, until they are stored.
        self.upgrades = Upgrades()

    async def resume(self) -> None:
        await asyncio.gather(*map(self.committer.submit, self.receipts.values()))
        self.receipts.clear()
        waiting = await outbox.waiting_letters(self.db)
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
            outbox.post_letter(write, id, dump_letter(letter))
        return staged

    def send(self, staged: Staged) -> None:
        for id, letter in staged:
            self._enqueue(Queued(letter, [id], self.clock.now()))

    def overloaded(self, chat: int) -> bool:
        route = self._routes.get(self.upgrades.first_id(chat))
        return bool(self.pacer and route and route.queue.messages_waiting() > _LONGEST_BACKLOG)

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
            self.tasks.create_task(self._carry(chat, self._routes[chat]))
        route = self._routes[chat]
        route.queue.put(item)
        if not route.failures:
            route.rests_until = None
            route.stirred.set()

    async def _carry(self, chat: int, route: Route) -> None:
        waited = False
        while route.queue.items:
            item = route.queue.next()
            if self.pacer and isinstance(item.letter, Post):
                if wait := self.pacer.wait(chat, self.clock.now(), item.tokens_needed):
                    await self._rest(route, wait)
                    waited = True
                    continue
                self.pacer.spend(chat)
                if waited or len(route.queue.items) > 2:
                    route.queue.merge_into(item)
            route.queue.items.remove(item)
            if wait := await self._attempt(route, item):
                route.queue.put_back(item)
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

    async def _attempt(self, route: Route, item: Queued) -> float:
        """Gives how long to wait before trying this item again, or 0 if it is done with."""
        if (chat := self.upgrades.latest_id(item.letter.chat)) != item.letter.chat:
            item.letter = readdressed(item.letter, chat)
        letter, card = item.letter, item.card
        post = letter if isinstance(letter, Post) and card else None
        known = (
            await self._address(post) if post and (post.sole or post.pin or not post.anew) else 0
        )
        address = message = 0 if post and post.anew else known
        if post and post.refresh and not address:
            if self.pacer:
                self.pacer.refund(self.upgrades.first_id(chat))
            self._cross_off(item, Write())
            return 0
        try:
            message = await self.sender.deliver(letter, address, known)
            self.attempts.labels("sent").inc()
        except TelegramMigrateToChat as moved:
            self.upgrades.note(chat, moved.migrate_to_chat_id)
            self.on_upgrade(chat, moved.migrate_to_chat_id)
            return await self._attempt(route, item)
        except _PERMANENT as error:
            self.attempts.labels("dropped").inc()
            log.warning("Dropped a message that Telegram will not take: %s", error.message)
            route.failures = 0
            await self._give_up(item)
            return 0
        except CALL_FAILURES as error:
            self.attempts.labels("retried").inc()
            log.warning("A message will be sent again: %s", str(error).partition("\n")[0])
            route.failures += 1
            asked = error.retry_after if isinstance(error, TelegramRetryAfter) else 0
            return asked or retry_delay(route.failures)
        except Exception:
            # Left in the outbox, it would end the bot at every start.
            self.attempts.labels("dropped").inc()
            log.exception("Dropped a message that could not be sent")
        route.failures = 0
        if post and post.sole and message and known not in (0, message):
            pointer = Post(chat, _MOVED, refresh=True, replaces=known)
            self._enqueue(Queued(pointer, [], self.clock.now()))
        if post and (post.final or message != address):
            self._cross_off_moved(item, 0 if post.final else message)
        else:
            self._cross_off(item, Write())
        return 0

    async def _address(self, post: Post) -> int:
        if (post.chat, post.card) in self._unrecorded:
            return self._unrecorded[post.chat, post.card]
        return await outbox.card_message(self.db, post.chat, post.card)

    def _cross_off_moved(self, item: Queued, message: int) -> None:
        """Every roll's card has a key, so the chat's next letter does not wait for this commit."""
        card, write = (item.letter.chat, item.card), Write()
        outbox.address_card(write, *card, message)
        self._unrecorded[card] = message

        def forget(_: object) -> None:
            if self._unrecorded.get(card) == message:
                del self._unrecorded[card]

        self._cross_off(item, write).add_done_callback(forget)

    async def _give_up(self, item: Queued) -> None:
        write, instead = Write(), Staged()
        if isinstance(post := item.letter, Post):
            instead = [(next(self._ids), letter) for letter in post.otherwise]
            if post.unread:
                unread.mark(write, *post.unread)
        for id, letter in instead:
            outbox.post_letter_once(write, id, dump_letter(letter))
        await self._cross_off(item, write, urgent=True)
        self.send(instead)

    def _cross_off(
        self, item: Queued, write: Write, *, urgent: bool = False
    ) -> asyncio.Future[None]:
        discard_file(item.letter)
        for id in item.ids:
            outbox.mark_delivered(write, id)
        recorded = self.committer.submit(write, urgent=urgent)
        if item.ids:
            self.receipts[item.ids[0]] = write
            recorded.add_done_callback(
                lambda done: done.cancelled() or self.receipts.pop(item.ids[0])
            )
        return recorded
