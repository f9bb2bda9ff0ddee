"""What we read of an update, and nothing else.

aiogram's own models require every field that its version of the API does. A server of one's own
may be older and omit some, and Telegram's may be newer and send a kind of thing that aiogram lacks.
These have aiogram's names, ignore all the rest, and take a fifth of the time to build.
"""

from datetime import datetime

from pydantic import BaseModel, Field

from tgbot import utf16
from tgbot.transport.client import Json


class User(BaseModel):
    id: int
    is_bot: bool
    first_name: str
    last_name: str | None = None
    username: str | None = None

    @property
    def full_name(self) -> str:
        return f"{self.first_name} {self.last_name or ''}".strip()


class Chat(BaseModel):
    id: int
    type: str
    title: str | None = None


class Entity(BaseModel):
    """Its place is counted in UTF-16 units."""

    type: str
    offset: int
    length: int
    user: User | None = None

    def extract_from(self, text: str) -> str:
        return utf16.cut(text, self.offset, self.offset + self.length)


class File(BaseModel):
    file_id: str
    file_name: str | None = None
    file_size: int | None = None
    width: int = 0


class Topic(BaseModel):
    name: str


class InlineButton(BaseModel):
    callback_data: str | None = None


class Keyboard(BaseModel):
    inline_keyboard: list[list[InlineButton]]


class Message(BaseModel):
    """One that is too old for the bot to read has only its first three fields."""

    message_id: int
    date: datetime
    chat: Chat
    from_user: User | None = Field(None, alias="from")
    sender_chat: Chat | None = None
    forward_origin: Json | None = None
    is_automatic_forward: bool | None = None
    reply_to_message: "Message | None" = None
    text: str | None = None
    entities: list[Entity] | None = None
    caption: str | None = None
    caption_entities: list[Entity] | None = None
    photo: list[File] | None = None
    document: File | None = None
    video: File | None = None
    audio: File | None = None
    reply_markup: Keyboard | None = None
    forum_topic_created: Topic | None = None
    new_chat_members: list[User] | None = None
    left_chat_member: User | None = None
    migrate_to_chat_id: int | None = None
    migrate_from_chat_id: int | None = None


class CallbackQuery(BaseModel):
    from_user: User = Field(alias="from")
    message: Message | None = None
    data: str | None = None


class Membership(BaseModel):
    user: User
    status: str
    is_member: bool = True

    @property
    def standing(self) -> str:
        """One who is restricted stays so after leaving."""
        return self.status if self.is_member else "kicked"


class MemberChange(BaseModel):
    chat: Chat
    by: User = Field(alias="from")
    new_chat_member: Membership


Event = Message | CallbackQuery | MemberChange

_MODELS: dict[str, type[Event]] = {
    "message": Message,
    "edited_message": Message,
    "callback_query": CallbackQuery,
    "my_chat_member": MemberChange,
    "chat_member": MemberChange,
}


def event_of(kind: str, body: Json) -> Event:
    return _MODELS[kind].model_validate(body)
