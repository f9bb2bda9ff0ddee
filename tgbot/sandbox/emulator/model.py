"""People, chats and messages, and how the Bot API spells them."""

from __future__ import annotations

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from tgbot.sandbox.emulator.errors import Json

ChatKind = Literal["private", "group", "supergroup", "forum"]


@dataclass(frozen=True)
class User:
    id: int
    name: str
    username: str | None = None
    is_bot: bool = False

    def payload(self) -> Json:
        body = {"id": self.id, "is_bot": self.is_bot, "first_name": self.name}
        return body | {"username": self.username} if self.username else body


ANONYMOUS_ADMIN = User(1087968824, "Group", "GroupAnonymousBot", is_bot=True)


@dataclass(frozen=True)
class Button:
    label: str
    data: str | None = None
    url: str | None = None
    style: str | None = None
    disabled: bool = False


class Document(NamedTuple):
    name: str
    content: bytes


class Photo(Document):
    """Shown in the chat, where a document is offered for download."""


@dataclass
class Press:
    at: datetime
    answered: bool = False
    text: str = ""
    alert: bool = False
    url: str | None = None


@dataclass
class Topic:
    opening: Message
    closed: bool = False

    @property
    def name(self) -> str:
        return str(self.opening.extra["forum_topic_created"]["name"])


@dataclass(eq=False, repr=False)
class Chat:
    id: int
    title: str
    kind: ChatKind
    owner: User
    members: dict[int, User] = field(default_factory=dict)
    admins: set[int] = field(default_factory=set)
    gone: dict[int, str] = field(default_factory=dict)  # The statuses of those who have left.
    topics: dict[int, Topic] = field(default_factory=dict)
    live: dict[int, Message] = field(default_factory=dict)
    last_message_id: int = 0
    # In a private chat "left" is before the person first writes, and "kicked" is blocked.
    bot_status: Literal["member", "administrator", "left", "kicked"] = "member"
    bot_posted_last: bool = False
    upgraded_to: Chat | None = None

    @property
    def messages(self) -> list[Message]:
        return list(self.live.values())

    @property
    def type(self) -> str:
        return "supergroup" if self.kind == "forum" else self.kind

    def status_of(self, user: User) -> str:
        if user == self.owner and self.kind != "private":
            return "creator"
        if user.id in self.admins:
            return "administrator"
        return self.gone.get(user.id, "member" if user.id in self.members else "left")

    def next_message_id(self) -> int:
        self.last_message_id += 1
        return self.last_message_id

    def payload(self) -> Json:
        body: Json = {"id": self.id, "type": self.type}
        body["first_name" if self.kind == "private" else "title"] = self.title
        if self.kind == "private" and self.owner.username:
            body["username"] = self.owner.username
        if self.kind == "forum":
            body["is_forum"] = True
        return body

    def __repr__(self) -> str:
        return f"Chat({self.id}, {self.title!r}, {self.kind})"


@dataclass(eq=False, repr=False)
class Message:
    id: int
    chat: Chat
    sender: User
    date: datetime
    text: str = ""
    entities: list[Json] = field(default_factory=list)
    topic: int | None = None
    reply_to: Message | None = None
    markup: Json = field(default_factory=dict)
    document: Document | None = None
    mentions: list[int] = field(default_factory=list)
    notified: list[int] = field(default_factory=list)  # Of those, when it was sent.
    pinned: bool = False
    has_preview: bool = False
    edits: int = 0
    # Payload fields that few messages have: a forward's origin, a service message's news.
    extra: Json = field(default_factory=dict)

    @property
    def from_bot(self) -> bool:
        return self.sender.is_bot and self.sender is not ANONYMOUS_ADMIN

    @property
    def deleted(self) -> bool:
        return self.id not in self.chat.live

    @property
    def force_reply(self) -> bool:
        return bool(self.markup.get("force_reply"))

    @property
    def buttons(self) -> list[list[Button]]:
        return [[_button(key) for key in row] for row in self.markup.get("inline_keyboard", [])]

    def payload(self, *, quoted: bool = False) -> Json:
        body: Json = {
            "message_id": self.id,
            "from": self.sender.payload(),
            "chat": self.chat.payload(),
            "date": int(self.date.timestamp()),
            **self.extra,
        }
        if self.text:
            body["caption" if self.document else "text"] = self.text
        if self.entities:
            body["caption_entities" if self.document else "entities"] = self.entities
        if self.markup.get("inline_keyboard"):
            body["reply_markup"] = self.markup
        replied = self.reply_to if self.reply_to and not self.reply_to.deleted else None
        if self.topic:
            body |= {"message_thread_id": self.topic, "is_topic_message": True}
            replied = replied or self.chat.topics[self.topic].opening
        elif self.reply_to and self.chat.kind == "supergroup":
            body["message_thread_id"] = self._thread_root().id
        if replied and replied is not self and not quoted:
            body["reply_to_message"] = replied.payload(quoted=True)
        return body

    def _thread_root(self) -> Message:
        root = self
        while root.reply_to:
            root = root.reply_to
        return root

    def __repr__(self) -> str:
        labels = [[button.label for button in row] for row in self.buttons]
        return f"Message({self.id}, {self.sender.name}: {self.text!r}, {labels})"


def _button(key: Json) -> Button:
    return Button(
        key["text"], key.get("callback_data"), key.get("url"), key.get("style"), "disabled" in key
    )


_ADMIN_RIGHTS = (
    "can_manage_chat can_delete_messages can_manage_video_chats can_restrict_members "
    "can_promote_members can_change_info can_invite_users can_pin_messages can_post_stories "
    "can_edit_stories can_delete_stories can_send_welcome_messages"
)
_RIGHTS = (
    "can_send_messages can_send_audios can_send_documents can_send_photos can_send_videos "
    "can_send_video_notes can_send_voice_notes can_send_polls can_send_other_messages "
    "can_add_web_page_previews can_react_to_messages can_edit_tag can_change_info "
    "can_invite_users can_pin_messages can_manage_topics"
)
NEWER_RIGHTS = ("can_send_welcome_messages", "can_react_to_messages", "can_edit_tag")
_STATUS_FIELDS: dict[str, Json] = {
    "creator": {"is_anonymous": False},
    "administrator": {"is_anonymous": False, "can_be_edited": False}
    | dict.fromkeys(_ADMIN_RIGHTS.split(), True),
    "kicked": {"until_date": 0},
    "restricted": {"until_date": 0, "is_member": False} | dict.fromkeys(_RIGHTS.split(), False),
}


def member_payload(user: User, status: str) -> Json:
    return {"user": user.payload(), "status": status, **_STATUS_FIELDS.get(status, {})}
