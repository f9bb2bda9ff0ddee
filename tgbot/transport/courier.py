"""Turning one letter into Bot API calls."""

from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path
from typing import Any

from aiogram import Bot
from aiogram.exceptions import ClientDecodeError, TelegramBadRequest
from aiogram.types import (
    BotCommand,
    BotCommandScopeChat,
    ForceReply,
    FSInputFile,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    Message,
    ReplyParameters,
)

from tgbot import markup
from tgbot.transport.client import CALL_FAILURES
from tgbot.transport.letters import Letter, Menu, Post, Removal

_CAPTION_LENGTH = 1024
_UPLOAD_SECONDS = 300
_TOPIC_GONE = ("thread not found", "TOPIC_CLOSED", "TOPIC_DELETED")
_FILE_LOST = "Файл пропал при перезапуске бота. Запросите его ещё раз."


class Courier:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    async def deliver(self, letter: Letter, address: int) -> int:
        """`address` is the card's message, if it has one. Gives its message now, or 0."""
        match letter:
            case Post():
                return await self._post(letter, address)
            case Removal() if letter.message:
                await self._remove(letter.chat, letter.message)
            case Menu():
                commands = [BotCommand(command=c, description=d) for c, d in letter.commands]
                await self._bot.set_my_commands(commands, BotCommandScopeChat(chat_id=letter.chat))
        return 0

    async def _post(self, post: Post, address: int) -> int:
        # An edit notifies nobody, so news for someone cannot take a menu's place.
        is_news = post.alarm or post.force_reply or post.file or markup.has_mention(post.text)
        target = address or (0 if is_news else post.replaces)
        if target and await self._edit(post, target):
            message = target
        elif post.refresh:
            return 0
        else:
            message = await self._send(post)
        # The card is out, and must not be sent again over a trifle.
        with suppress(*CALL_FAILURES):
            if post.replaces not in (0, message):
                await self._remove(post.chat, post.replaces)
            if post.pin:
                await self._bot.pin_chat_message(post.chat, message, disable_notification=True)
        return message

    async def _edit(self, post: Post, message: int) -> bool:
        edit = self._bot.edit_message_text(
            text=markup.telegram_html(post.text),
            chat_id=post.chat,
            message_id=message,
            parse_mode="HTML",
            reply_markup=_keyboard(post),
        )
        try:
            await _message_id(edit)
        except TelegramBadRequest as error:
            return "message is not modified" in error.message
        return True

    async def _send(self, post: Post) -> int:
        try:
            return await self._send_to(post, post.topic or None)
        except TelegramBadRequest as error:
            if post.topic and any(sign in error.message for sign in _TOPIC_GONE):
                return await self._send_to(post, None)
            raise

    async def _send_to(self, post: Post, topic: int | None) -> int:
        common: dict[str, Any] = {
            "message_thread_id": topic,
            "parse_mode": "HTML",
            "reply_markup": ForceReply(selective=True) if post.force_reply else _keyboard(post),
        }
        if post.reply_to:
            reply = ReplyParameters(message_id=post.reply_to, allow_sending_without_reply=True)
            common["reply_parameters"] = reply
        if post.file and _exists(post.file[1]):
            name, path = post.file
            sending = self._bot.send_document(
                post.chat,
                FSInputFile(path, name),
                caption=markup.telegram_html(markup.clip(post.text, _CAPTION_LENGTH)),
                request_timeout=_UPLOAD_SECONDS,
                **common,
            )
        else:
            text = _FILE_LOST if post.file else markup.telegram_html(post.text)
            sending = self._bot.send_message(post.chat, text, **common)
        return await _message_id(sending)

    async def _remove(self, chat: int, message: int) -> None:
        with suppress(TelegramBadRequest):
            await self._bot.delete_message(chat, message)


async def _message_id(call: Awaitable[Message | bool]) -> int:
    """Telegram runs ahead of aiogram. A message that aiogram cannot read is sent all the same."""
    try:
        sent = await call
    except ClientDecodeError as error:
        match error.data:
            case {"ok": True, "result": {"message_id": int(message)}}:
                return message
        raise
    return sent.message_id if isinstance(sent, Message) else 0


def _exists(path: str) -> bool:
    return Path(path).is_file()


def discard_file(letter: Letter) -> None:
    if isinstance(letter, Post) and letter.file:
        Path(letter.file[1]).unlink(missing_ok=True)


def _keyboard(post: Post) -> InlineKeyboardMarkup | None:
    rows = [
        [InlineKeyboardButton(text=k.label, callback_data=k.data, style=k.style) for k in row]
        for row in post.keys
    ]
    return InlineKeyboardMarkup(inline_keyboard=rows) if rows else None
