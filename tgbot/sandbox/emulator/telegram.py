"""Telegram on loopback: the bot talks to it over HTTP, and people act through these methods."""

import re
from dataclasses import replace
from itertools import count
from typing import Literal

from aiohttp import web

from tgbot.clock import Clock
from tgbot.sandbox.emulator.entities import tidy
from tgbot.sandbox.emulator.errors import Json
from tgbot.sandbox.emulator.faults import Fault
from tgbot.sandbox.emulator.model import (
    ANONYMOUS_ADMIN,
    Button,
    Chat,
    ChatKind,
    Document,
    Message,
    Photo,
    Press,
    Topic,
    User,
)
from tgbot.sandbox.emulator.server import BotApi, listen
from tgbot.sandbox.emulator.world import World

_COMMAND = re.compile(r"/([^\s@]+)(?:@(\w+))?")


class Telegram(World):
    def __init__(self, clock: Clock, privacy: bool = False, flood: bool = False) -> None:
        super().__init__(clock, privacy, flood)
        self.url = ""
        self._runner: web.AppRunner | None = None
        # Past 32 bits, as real ids are.
        self._ids = count(5_000_000_001)

    async def start(self) -> None:
        self._runner, port = await listen(BotApi(self).app())
        self.url = f"http://127.0.0.1:{port}"

    async def stop(self) -> None:
        await self.webhook.remove()
        self.updates.interrupt()
        if self._runner:
            await self._runner.cleanup()
            self._runner = None

    @property
    def unconfirmed(self) -> int:
        return len(self.updates.pending())

    def skip_ids(self, first: int) -> None:
        """New chats, presses and updates are numbered from here on."""
        self._ids = count(first)
        self.updates.skip_ids(first)

    # People and chats

    def user(self, name: str, username: str | None = None) -> User:
        user = User(next(self._ids), name, username)
        self.users[user.id] = user
        self.chats[user.id] = Chat(user.id, name, "private", user, {user.id: user})
        self.chats[user.id].bot_status = "left"
        return user

    def private(self, user: User) -> Chat:
        return self.chats[user.id]

    def group(self, title: str, kind: ChatKind = "supergroup", *, owner: User) -> Chat:
        chat_id = -next(self._ids) - (0 if kind == "group" else 10**12)
        self.chats[chat_id] = Chat(chat_id, title, kind, owner, {owner.id: owner})
        return self.chats[chat_id]

    def open_topic(self, chat: Chat, name: str) -> int:
        # The first id belongs to the General topic, which is never addressed by it.
        chat.last_message_id = max(chat.last_message_id, 1)
        opening = self.new_message(chat, chat.owner)
        opening.topic = opening.id
        opening.extra["forum_topic_created"] = {"name": name, "icon_color": 0x6FB9F0}
        chat.topics[opening.id] = Topic(opening)
        self._tell_bot(opening)
        return opening.id

    def close_topic(self, chat: Chat, topic: int) -> None:
        chat.topics[topic].closed = True
        self._service(chat, chat.owner, {"forum_topic_closed": {}}, topic)

    def reopen_topic(self, chat: Chat, topic: int) -> None:
        chat.topics[topic].closed = False
        self._service(chat, chat.owner, {"forum_topic_reopened": {}}, topic)

    def add_bot(self, chat: Chat, by: User) -> None:
        """In a private chat, unblocks it."""
        if chat.bot_status != "kicked":
            chat.bot_status = "left"
        self._set_bot_status(chat, by, "member")
        if chat.kind != "private":
            bot = self.bot.payload()
            self._service(chat, by, {"new_chat_member": bot, "new_chat_members": [bot]})

    def promote_bot(self, chat: Chat, by: User) -> None:
        self._set_bot_status(chat, by, "administrator")

    def kick_bot(self, chat: Chat, by: User) -> None:
        """In a private chat, blocks it."""
        self._set_bot_status(chat, by, "kicked")

    def replace_bot(self) -> None:
        """Another bot, with a token of its own, takes this one's place in every chat."""
        self.bot = replace(self.bot, id=self.bot.id + 1)
        self.users[self.bot.id] = self.bot

    def set_status(self, chat: Chat, user: User, status: str, announced: bool = True) -> None:
        """A person leaves or returns. A large group has no service message for it."""
        change = self._change(chat, chat.owner, user, chat.status_of(user), status)
        chat.admins.discard(user.id)
        chat.members[user.id], chat.gone[user.id] = user, status
        if chat.bot_status == "administrator":
            self.updates.put({"chat_member": change}, f"membership {chat.id}")
        if announced:
            who = user.payload()
            news = {"new_chat_members": [who]} if status == "member" else {"left_chat_member": who}
            self._service(chat, chat.owner, news)

    def upgrade(self, chat: Chat, new_first: bool = False) -> Chat:
        new = chat.upgraded_to = self.group(chat.title, "supergroup", owner=chat.owner)
        new.members, new.admins = dict(chat.members), set(chat.admins)
        new.bot_status = chat.bot_status
        joined = self._change(new, chat.owner, self.bot, "left", chat.bot_status)
        self.updates.put({"my_chat_member": joined}, f"membership {new.id}")
        news = [(chat, {"migrate_to_chat_id": new.id}), (new, {"migrate_from_chat_id": chat.id})]
        for where, fields in reversed(news) if new_first else news:
            self._service(where, chat.owner, fields)
        return new

    # Messages and buttons

    def say(
        self,
        chat: Chat,
        user: User,
        text: str,
        topic: int | None = None,
        reply_to: Message | None = None,
        anonymous: bool = False,
        forwarded: bool = False,
        document: tuple[str, bytes] | None = None,
        entities: list[Json] | None = None,
        photo: bytes | None = None,
    ) -> Message:
        chat.members[user.id] = user
        if chat.kind == "private" and chat.bot_status == "left":
            chat.bot_status = "member"
        sender = ANONYMOUS_ADMIN if anonymous else user
        message = self.new_message(chat, sender, topic or (reply_to.topic if reply_to else None))
        message.reply_to = reply_to
        self.write(message, *tidy(text, entities or [], self.users))
        if anonymous:
            message.extra["sender_chat"] = chat.payload()
        if forwarded:
            origin = {"type": "hidden_user", "sender_user_name": "Кто-то"}
            message.extra["forward_origin"] = origin | {"date": int(message.date.timestamp())}
        if document:
            self.attach(message, Document(*document))
        elif photo:
            self.attach(message, Photo("photo.jpg", photo))
        chat.live[message.id] = message
        if self._bot_hears(message):
            self._tell_bot(message)
        return message

    def say_rich(self, chat: Chat, user: User, blocks: list[Json]) -> None:
        self._service(chat, user, {"rich_message": {"blocks": blocks}})

    def edit(self, message: Message, text: str) -> None:
        self.write(message, *tidy(text, [], self.users))
        self.mark_edited(message)
        if self._bot_hears(message):
            self._tell_bot(message, "edited_message")

    def delete(self, message: Message) -> None:
        del message.chat.live[message.id]

    def press(self, message: Message, user: User, button: Button) -> Press:
        chat, query_id, press = message.chat, str(next(self._ids)), Press(self.clock.now())
        if button.data is None:
            raise ValueError(f"A tap on «{button.label}» sends the bot nothing")
        chat.members[user.id] = user
        self.presses[query_id] = press
        inaccessible = {"chat": chat.payload(), "message_id": message.id, "date": 0}
        query = {
            "id": query_id,
            "from": user.payload(),
            "message": inaccessible if message.deleted else message.payload(),
            "chat_instance": str(chat.id),
            "data": button.data,
        }
        self.updates.put({"callback_query": query}, f"user {user.id}")
        return press

    # Faults

    def fail(self, fault: Fault, method: str = "sendMessage", times: int = 1) -> None:
        """The next calls of this method meet the fault, after those already queued for it."""
        self.faults[method.lower()].extend([fault] * times)

    def push(self, update: Json) -> None:
        """Queues any payload, under the next update id."""
        self.updates.put(update)

    def push_invalid(self, chat: Chat, user: User) -> None:
        """A command whose payload holds a kind of forward that no library knows yet."""
        origin = {"type": "from_the_future"}
        self._service(chat, user, {"text": "/roll", "forward_origin": origin})

    def push_rich(self, chat: Chat, user: User, depth: int = 16) -> None:
        text: Json | str = "вглубь"
        for _ in range(depth):
            text = {"type": "bold", "text": text}
        self.say_rich(chat, user, [{"type": "paragraph", "text": text}])

    def redeliver(self) -> None:
        self.updates.redeliver()

    def restart_ids(self) -> None:
        self.updates.restart_ids()

    def _bot_hears(self, message: Message) -> bool:
        chat = message.chat
        if not self.privacy or chat.kind == "private" or chat.bot_status == "administrator":
            return True
        if message.reply_to and message.reply_to.from_bot:
            return True
        command = _COMMAND.match(message.text)
        if not command or not (command[1].isascii() or self.cyrillic_commands_delivered):
            return False
        if command[2]:
            return command[2].lower() == self.username.lower()
        return chat.bot_posted_last and not self.other_bot_posted_last

    def _tell_bot(self, message: Message, kind: str = "message") -> None:
        if message.chat.bot_status in ("member", "administrator"):
            self.updates.put({kind: message.payload()}, f"chat {message.chat.id}")

    def _service(self, chat: Chat, by: User, fields: Json, topic: int | None = None) -> None:
        message = self.new_message(chat, by, topic)
        message.extra = fields
        self._tell_bot(message)

    def _set_bot_status(
        self, chat: Chat, by: User, status: Literal["member", "administrator", "kicked"]
    ) -> None:
        change = self._change(chat, by, self.bot, chat.bot_status, status)
        chat.bot_status = status
        self.updates.put({"my_chat_member": change}, f"membership {chat.id}")

    def _change(self, chat: Chat, by: User, user: User, old: str, new: str) -> Json:
        return {
            "chat": chat.payload(),
            "from": by.payload(),
            "date": int(self.clock.now().timestamp()),
            "old_chat_member": self.member(user, old),
            "new_chat_member": self.member(user, new),
        }
