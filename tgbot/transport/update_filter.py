"""Which updates are for us. The rest is dropped before it is stored or validated."""

import json
import logging
import re
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from tgbot.parsing.invocation import CommandNames
from tgbot.parsing.posts import Spot, spots_in
from tgbot.parsing.text import clean
from tgbot.transport.client import Json

log = logging.getLogger(__name__)

UPDATE_KINDS = ["message", "edited_message", "callback_query", "my_chat_member", "chat_member"]

_AMOUNT = re.compile(r"[-+=–—−] ?[dдк]?[0-9]")


class Input(NamedTuple):
    key: str
    kind: str
    chat: int  # Inputs of one chat are handled in order.
    scene: int
    update: Json
    payload: str
    upgrade: tuple[int, int] | None  # If it tells of one: the group's id and the supergroup's.


def read_input(update: Json) -> Input:
    kind = next(kind for kind in UPDATE_KINDS if kind in update)
    body = update[kind]
    place = body.get("message") or body
    chat = place["chat"]["id"] if "chat" in place else body["from"]["id"]
    # Update ids can start again from lower down, so an id alone does not tell a repeat.
    key = quote(f"{update['update_id']}:{body.get('id') or body.get('message_id', 0)}", safe=":")
    payload = json.dumps(update, separators=(",", ":"))
    return Input(key, kind, int(chat), _scene(place), update, payload, _upgrade(body, chat))


def _scene(message: Json) -> int:
    """A chain of replies has a thread id too, and so may a private chat: neither is a scene."""
    in_topic = message.get("is_topic_message") and message["chat"]["id"] < 0
    return int(message.get("message_thread_id", 0)) if in_topic else 0


def _upgrade(body: Json, chat: int) -> tuple[int, int] | None:
    old, new = body.get("migrate_from_chat_id", chat), body.get("migrate_to_chat_id", chat)
    return (int(old), int(new)) if old != new else None


@dataclass
class UpdateFilter:
    bot_id: int
    username: str
    commands: CommandNames
    allowed_chats: set[int]  # Empty: all.
    recorded_scenes: set[tuple[int, int]] = field(default_factory=set)

    def admit(self, update: Json) -> Input | None:
        try:
            return read_input(update) if self._wanted(update) else None
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            log.warning("Dropped an update of no known shape")
            return None

    def serves(self, chat: int | None) -> bool:
        return not self.allowed_chats or chat in self.allowed_chats

    def _wanted(self, update: Json) -> bool:
        kind = next((kind for kind in UPDATE_KINDS if kind in update), None)
        if kind is None:
            return False
        body = update[kind]
        chat = (body.get("message") or body).get("chat", {}).get("id", 1)
        if upgrade := _upgrade(body, chat):
            old, new = upgrade
            if old in self.allowed_chats:
                self.allowed_chats.add(new)
            if (old, 0) in self.recorded_scenes:
                self.recorded_scenes.add((new, 0))
            return self.serves(old)
        if chat < 0 and not self.serves(chat):
            return False
        if kind in ("callback_query", "my_chat_member", "chat_member"):
            return True
        if "new_chat_members" in body or "left_chat_member" in body:
            return True
        text = body.get("text") or body.get("caption")
        if text and (chat, _scene(body)) in self.recorded_scenes:
            return True
        if not (text or "photo" in body or "document" in body) or "forward_origin" in body:
            return False
        replied_to = body.get("reply_to_message", {}).get("from", {}).get("id")
        addressed = kind == "message" and (chat > 0 or replied_to == self.bot_id)
        return addressed or any(map(self._may_be_ours, spots_in(clean(text or ""), self.username)))

    def _may_be_ours(self, spot: Spot) -> bool:
        command = spot.command
        # One in Russian may be this game's own, and so may one with an amount: «/hp Рик -3».
        may_be_own = not command.name.isascii() or _AMOUNT.search(command.args)
        return bool(may_be_own or self.commands.line_for(command))
