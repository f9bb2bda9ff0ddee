"""What one person sees in one chat, as the page's script wants it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from tgbot.sandbox.emulator.errors import Json
from tgbot.sandbox.emulator.model import Chat, Message, User
from tgbot.sandbox.practice.room import PRIVATE, Room
from tgbot.sandbox.practice.scenes import SCENES


def screen(room: Room, key: str, person: User, zone: ZoneInfo) -> Json:
    chat = room.chat(key, person)
    return {
        "version": room.version,
        "now": room.clock.now().timestamp(),
        "utc_offset": _utc_offset(room.clock.now(), zone),
        "kept": room.is_kept,
        "bot": room.telegram.username,
        "people": list(room.people),
        "chats": [_summary(room, other, person) for other in [*SCENES, PRIVATE]],
        "tips": [tip._asdict() for tip in SCENES[key].tips] if key in SCENES else [],
        "menu": room.telegram.menu(chat, person) if chat else [],
        "messages": [_message(message, person) for message in chat.messages] if chat else [],
        "prompt": _prompt(chat, person) if chat else None,
    }


def _utc_offset(now: datetime, zone: ZoneInfo) -> float:
    """In seconds. A browser may not know the zone by its name."""
    offset = now.astimezone(zone).utcoffset()
    return offset.total_seconds() if offset else 0


def _summary(room: Room, key: str, person: User) -> Json:
    chat, scene = room.chat(key, person), SCENES.get(key)
    return {
        "key": key,
        "id": chat.id if chat else None,
        "title": scene.title if scene else room.telegram.bot.name,
        "icon": scene.icon if scene else "🎲",
        "about": scene.about if scene else f"Личный чат: {person.name} и бот",
        "received": [message.id for message in chat.messages if message.from_bot] if chat else [],
    }


def _message(message: Message, person: User) -> Json:
    replied, document = message.reply_to, message.document
    return {
        "id": message.id,
        "sender": message.sender.name,
        "mine": message.sender == person,
        "date": message.date.timestamp(),
        "text": message.text,
        "entities": message.entities,
        "keyboard": message.markup.get("inline_keyboard", []),
        "reply": replied
        and {"id": replied.id, "sender": replied.sender.name, "text": replied.text},
        "file": document and {"name": document.name, "size": len(document.content)},
        "photo": message.extra.get("photo", [None])[0] if document else None,
        "pinned": message.pinned,
    }


def _prompt(chat: Chat, person: User) -> int | None:
    """The bot's question that opens this person's reply box, until they next write."""
    for message in reversed(chat.messages):
        if message.sender == person:
            break
        asked = person.id in message.mentions or (
            message.reply_to is not None and message.reply_to.sender == person
        )
        for_all = chat.kind == "private" or not message.markup.get("selective")
        if message.force_reply and (asked or for_all):
            return message.id
    return None
