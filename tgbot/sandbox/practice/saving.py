"""What Telegram would remember over a restart: the chats. The games are in the bot's database."""

import asyncio
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from tgbot.sandbox.emulator.errors import Json
from tgbot.sandbox.emulator.model import Chat, Document, Message, Photo, Topic
from tgbot.sandbox.practice.room import Room, Seat
from tgbot.sandbox.practice.scenes import SCENES
from tgbot.settings import SetupError

_PAUSE_SECONDS = 0.1
# After a crash the bot may remember messages that were never saved, so their ids are not reused.
_SPARE_MESSAGE_IDS = 1000


class SavedMessage(BaseModel):
    id: int
    sender: int
    date: datetime
    text: str
    entities: list[Json]
    reply_to: int | None
    markup: Json
    pinned: bool
    extra: Json
    topic: int | None = None


class SavedChat(BaseModel):
    id: int
    is_started: bool  # False for a private chat whose person has not opened the bot.
    last_message_id: int
    messages: list[SavedMessage]
    topics: list[SavedMessage] = []  # The messages that opened them.


class SavedRoom(BaseModel):
    seat: Seat
    seconds_ahead: float
    groups: dict[str, SavedChat]  # By the scene's key.
    private_chats: dict[str, SavedChat]  # By the person's name.
    menus: list[tuple[tuple[str, int, int], list[Json]]]


class Saver:
    def __init__(self, room: Room, folder: Path) -> None:
        self._room = room
        self._path, self._files = folder / "chats.json", folder / "files"
        self._saved = ""

    def restore(self) -> None:
        if not self._path.exists():
            return
        room = self._room
        try:
            saved = SavedRoom.model_validate_json(self._path.read_bytes())
        except ValidationError:
            raise SetupError(
                f"Не удалось прочитать чаты учебного стола. Чтобы начать с чистого стола, "
                f"удалите папку {self._path.parent}."
            ) from None
        room.seat = saved.seat
        room.clock.advance(saved.seconds_ahead)
        room.telegram.commands.update(saved.menus)
        for key in saved.groups.keys() & SCENES.keys():
            self._fill(room.reopen(key, saved.groups[key].id), saved.groups[key])
        for name, chat in saved.private_chats.items():
            private = room.telegram.private(room.people[name])
            private.bot_status = "member" if chat.is_started else "left"
            self._fill(private, chat)

    async def keep_saving(self) -> None:
        """Until it is cancelled, and once more then."""
        try:
            while True:
                version = self._room.version
                self._save()
                await self._room.changed_since(version)
                await asyncio.sleep(_PAUSE_SECONDS)
        finally:
            self._save()

    def _save(self) -> None:
        room, telegram = self._room, self._room.telegram
        text = SavedRoom(
            seat=room.seat,
            seconds_ahead=room.clock.seconds_ahead,
            groups={key: self._saved_chat(chat) for key, chat in room.groups.items()},
            private_chats={
                name: self._saved_chat(telegram.private(person))
                for name, person in room.people.items()
            },
            menus=list(telegram.commands.items()),
        ).model_dump_json()
        if text != self._saved:
            _replace(self._path, text.encode())
            self._saved = text

    def _saved_chat(self, chat: Chat) -> SavedChat:
        for message in chat.messages:
            if message.document and not (path := self._file_of(message)).exists():
                _replace(path, message.document.content)
        return SavedChat(
            id=chat.id,
            is_started=chat.bot_status != "left",
            last_message_id=chat.last_message_id,
            messages=list(map(_saved_message, chat.messages)),
            topics=[_saved_message(topic.opening) for topic in chat.topics.values()],
        )

    def _fill(self, chat: Chat, saved: SavedChat) -> None:
        telegram = self._room.telegram
        chat.last_message_id = saved.last_message_id + _SPARE_MESSAGE_IDS
        for each in saved.topics + saved.messages:
            message = Message(
                each.id, chat, telegram.users[each.sender], each.date, topic=each.topic
            )
            telegram.write(message, each.text, each.entities)
            message.reply_to = chat.live.get(each.reply_to or 0)
            message.markup, message.pinned, message.extra = each.markup, each.pinned, each.extra
            if (file := each.extra.get("document")) and (path := self._file_of(message)).exists():
                telegram.attach(message, Document(file["file_name"], path.read_bytes()))
            elif "photo" in each.extra and (path := self._file_of(message)).exists():
                telegram.attach(message, Photo("photo.jpg", path.read_bytes()))
            if message.id == message.topic:
                chat.topics[message.id] = Topic(message)
            else:
                chat.live[message.id] = message

    def _file_of(self, message: Message) -> Path:
        return self._files / f"{abs(message.chat.id)}-{message.id}"


def _saved_message(message: Message) -> SavedMessage:
    return SavedMessage(
        id=message.id,
        sender=message.sender.id,
        date=message.date,
        text=message.text,
        entities=message.entities,
        reply_to=message.reply_to.id if message.reply_to else None,
        markup=message.markup,
        pinned=message.pinned,
        extra=message.extra,
        topic=message.topic,
    )


def _replace(path: Path, content: bytes) -> None:
    """All at once, so that a crash leaves the old file whole."""
    path.parent.mkdir(exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_bytes(content)
    draft.replace(path)
