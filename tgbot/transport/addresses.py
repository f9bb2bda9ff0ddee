"""Which message each card is in, and what else a merged message holds."""

from dataclasses import replace
from datetime import datetime

from eventstore import bundles, outbox
from eventstore.database import Database
from eventstore.writes import Write
from tgbot.transport.bundles import Parts, dump_parts, load_parts
from tgbot.transport.chat_queue import ChatQueue, Queued
from tgbot.transport.letters import Post, Removal
from tgbot.transport.parcels import Parcel


class Addresses:
    """Every roll's card has a key, so what is noted is known at once, without awaiting a commit."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._cards: dict[tuple[int, str], tuple[int, Write]] = {}
        self._parts: dict[tuple[int, int], tuple[Parts, Write]] = {}

    async def locate(self, item: Queued, queue: ChatQueue) -> None:
        await self._leave_merged_menu(item, queue)
        if not isinstance(post := item.letter, Post):
            item.address = 0
        elif not post.card:
            item.address = post.replaces if post.refresh else 0
        elif unstored := self._cards.get((post.chat, post.card)):
            item.address = unstored[0]
        else:
            item.address = await outbox.card_message(self._db, post.chat, post.card)

    async def parts_of(self, chat: int, message: int) -> Parts | None:
        """None if the message is one card. Empty if its cards can no longer be edited."""
        if unstored := self._parts.get((chat, message)):
            return unstored[0]
        stored = await bundles.parts_of(self._db, chat, message)
        return None if stored is None else load_parts(stored)

    def note(self, write: Write, parcel: Parcel, message: int, now: datetime) -> None:
        """Where the parcel's cards now are. Call `stored` once the write is committed."""
        chat, parts = parcel.letter.chat, parcel.parts
        for item in parcel.items:
            if item.card and (item.post.final or message != parcel.address):
                address = 0 if item.post.final else message
                outbox.address_card(write, chat, item.card, address)
                self._cards[chat, item.card] = address, write
        if parts is not None and (parcel.address or (message and any(p.name for p in parts))):
            message, game = parcel.address or message, parcel.items[0].post.game
            bundles.keep(write, chat, message, game, dump_parts(parts), now)
            self._parts[chat, message] = parts, write

    def stored(self, write: Write, parcel: Parcel, message: int) -> None:
        chat = parcel.letter.chat
        for item in parcel.items:
            if (noted := self._cards.get((chat, item.card))) and noted[1] is write:
                del self._cards[chat, item.card]
        if (kept := self._parts.get(key := (chat, parcel.address or message))) and kept[1] is write:
            del self._parts[key]

    async def _leave_merged_menu(self, item: Queued, queue: ChatQueue) -> None:
        """A menu among other cards cannot turn into its answer or be deleted: it is edited out."""
        match item.letter:
            case Removal(chat, message, part=menu):
                pass
            case Post(chat, replaces=message, part=menu, refresh=False) if message:
                pass
            case _:
                return
        if await self.parts_of(chat, message) is None:
            return
        erasure = Post(chat, "", refresh=True, replaces=message, part=menu)
        if isinstance(item.letter, Post):
            item.letter = replace(item.letter, replaces=0, part="")
            queue.put(Queued(erasure, [], item.since))
        else:
            item.letter = erasure
