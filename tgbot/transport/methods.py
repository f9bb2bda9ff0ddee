"""The busiest Bot API methods, with their answers left as plain JSON.

Telegram runs ahead of aiogram, whose own methods validate every answer whole: one update that it
cannot read would stall all chats, and a sent message that it cannot read would be sent again.
Not validating is also cheaper.
"""

from typing import Any, ClassVar

from aiogram.methods import TelegramMethod
from aiogram.types import InputFile

# A link in someone's words would otherwise hang a page's picture under the card.
_NO_PREVIEW = '{"is_disabled":true}'


class RawMethod(TelegramMethod[Any]):
    __returning__ = object
    has_upload: ClassVar[bool] = False

    def model_post_init(self, _context: Any, /) -> None:
        """aiogram's mounts the method on a bot, and ours are always handed to one."""


class GetUpdates(RawMethod):
    __api_method__ = "getUpdates"

    offset: int | None
    limit: int
    timeout: int
    allowed_updates: list[str]


class GetMember(RawMethod):
    __api_method__ = "getChatMember"

    chat_id: int
    user_id: int


class GetAdministrators(RawMethod):
    __api_method__ = "getChatAdministrators"

    chat_id: int


class _Styled(RawMethod):
    chat_id: int
    parse_mode: str = "HTML"
    reply_markup: dict[str, Any] | None = None


class EditText(_Styled):
    __api_method__ = "editMessageText"

    message_id: int
    text: str
    link_preview_options: str = _NO_PREVIEW


class RemoveButtons(RawMethod):
    __api_method__ = "editMessageReplyMarkup"

    chat_id: int
    message_id: int


class _Sent(_Styled):
    message_thread_id: int | None = None
    reply_parameters: dict[str, Any] | None = None


class SendText(_Sent):
    __api_method__ = "sendMessage"

    text: str
    link_preview_options: str = _NO_PREVIEW


class SendPhoto(_Sent):
    __api_method__ = "sendPhoto"
    has_upload = True

    photo: InputFile
    caption: str


class SendFile(_Sent):
    __api_method__ = "sendDocument"
    has_upload = True

    document: InputFile
    caption: str
