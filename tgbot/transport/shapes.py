"""Reading what a Bot API server of another version sends.

aiogram requires every field that its own version of the API does. A server of one's own may be
older and omit some, and Telegram's may be newer and send a kind of thing that aiogram lacks.
"""

from aiogram.types import CallbackQuery, Chat, Message, TelegramObject, User
from pydantic import BaseModel, Field, ValidationError

from tgbot.transport.client import Json


class Membership(BaseModel):
    """A chat member, without the rights, whose list grows with every version."""

    user: User
    status: str
    is_member: bool = True

    @property
    def standing(self) -> str:
        """One who is restricted stays so after leaving."""
        return self.status if self.is_member else "kicked"


class MemberChange(TelegramObject):
    chat: Chat
    by: User = Field(alias="from")
    new_chat_member: Membership


_MODELS: dict[str, type[Message | CallbackQuery | MemberChange]] = {
    "message": Message,
    "edited_message": Message,
    "callback_query": CallbackQuery,
    "my_chat_member": MemberChange,
    "chat_member": MemberChange,
}
# The parts of a message that a command may only brush against, as when it answers a poll.
_UNREAD = (
    *("checklist", "external_reply", "game", "gift", "giveaway", "live_photo", "paid_media"),
    *("pinned_message", "poll", "sticker", "story", "unique_gift"),
)


def event_of(kind: str, body: Json) -> Message | CallbackQuery | MemberChange:
    try:
        return _MODELS[kind].model_validate(body)
    except ValidationError:
        return _MODELS[kind].model_validate(_pruned(body))


def _pruned(message: Json) -> Json:
    kept = {name: value for name, value in message.items() if name not in _UNREAD}
    if isinstance(replied := kept.get("reply_to_message"), dict):
        kept["reply_to_message"] = _pruned(replied) | {"forward_origin": None}
    return kept
