"""What one person sees in one chat, as the page's script wants it."""

from datetime import datetime
from zoneinfo import ZoneInfo

from tgbot.sandbox.emulator.errors import Json
from tgbot.sandbox.emulator.model import Chat, Message, User
from tgbot.sandbox.practice.room import GENERAL, PRIVATE, Room, topics_of
from tgbot.sandbox.practice.scenes import SCENES


def screen(room: Room, key: str, person: User, zone: ZoneInfo, topic: int | None = None) -> Json:
    chat = room.chat(key, person)
    messages = [each for each in chat.messages if each.topic == topic] if chat else []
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
        "messages": [_message(message, person) for message in messages],
        "prompt": _prompt(messages, person),
        "topic": chat.topics[topic].name if chat and topic else GENERAL,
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
        # A chat that is no forum is one nameless topic.
        "topics": [
            {"name": name, "id": id, "received": _received(chat, id)}
            for name, id in (topics_of(chat) or {"": None}).items()
        ],
    }


def _received(chat: Chat | None, topic: int | None) -> list[int]:
    return [m.id for m in chat.messages if m.from_bot and m.topic == topic] if chat else []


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


def _prompt(messages: list[Message], person: User) -> int | None:
    """The bot's question that opens this person's reply box, until they next write."""
    for message in reversed(messages):
        if message.sender == person:
            break
        asked = person.id in message.mentions or (
            message.reply_to is not None and message.reply_to.sender == person
        )
        for_all = message.chat.kind == "private" or not message.markup.get("selective")
        if message.force_reply and (asked or for_all):
            return message.id
    return None
