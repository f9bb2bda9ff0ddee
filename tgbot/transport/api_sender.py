"""Turning one letter into Bot API calls."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from aiogram import Bot
from aiogram.exceptions import TelegramBadRequest
from aiogram.types import BotCommand, BotCommandScopeChat, FSInputFile

from eventstore.identity import LAST_BASIC_GROUP
from tgbot import markup
from tgbot.transport.client import CALL_FAILURES, Json
from tgbot.transport.inquiries import is_member
from tgbot.transport.letters import Key, Letter, Menu, Post, Removal
from tgbot.transport.methods import EditText, RemoveButtons, SendFile, SendPhoto, SendText

_UPLOAD_SECONDS = 300
_FILE_KEPT_SECONDS = 24 * 3600
_TOPIC_GONE = ("thread not found", "TOPIC_CLOSED", "TOPIC_DELETED")
_FILE_LOST = "Файл пропал при перезапуске бота. Запросите его ещё раз."
_PHOTO_LOST = "⚠️ Картинку отправить не удалось. Возможно, мне здесь нельзя посылать фото."


class Delivered(NamedTuple):
    message: int = 0  # The one that the card is in now.
    undeletable: int = 0  # One that was to be deleted, and still has its buttons.


class ApiSender:
    """A letter comes to at most one send or edit that succeeds: the one that the pacer allowed."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    async def deliver(self, letter: Letter, address: int, former: int = 0) -> Delivered:
        """`address` is the card's message, and `former` the one before it was posted anew."""
        if isinstance(letter, Post):
            if min(address, former) < 0:
                return await self._take_over(letter, -min(address, former))
            return await self._post(letter, address, former)
        # Tidying up is not worth a retry, which would hold up the chat's cards.
        with suppress(*CALL_FAILURES):
            if isinstance(letter, Menu):
                commands = [BotCommand(command=c, description=d) for c, d in letter.commands]
                await self._bot.set_my_commands(commands, BotCommandScopeChat(chat_id=letter.chat))
            elif letter.message:
                return Delivered(0, await self._remove(letter))
        return Delivered()

    async def _remove(self, removal: Removal) -> int:
        """Gives the message if it is too old: after 48 hours it can only be edited."""
        try:
            await self._bot.delete_message(removal.chat, removal.message)
        except TelegramBadRequest as error:
            if "can't be deleted" in error.message:
                return removal.message
        return 0

    async def _take_over(self, board: Post, message: int) -> Delivered:
        """From the bot that had this database before: see `eventstore.identity`."""
        former = message if board.chat < LAST_BASIC_GROUP else 0
        return await self._post(replace(board, refresh=False, pin=True), 0, former)

    async def _post(self, post: Post, address: int, former: int) -> Delivered:
        if post.member_of and await is_member(self._bot, post.member_of, post.chat) is False:
            return Delivered()
        # An edit notifies nobody, so news for someone cannot take a menu's place.
        is_news = post.alarm or post.force_reply or post.file or markup.has_mention(post.text)
        target = address or (0 if is_news else post.replaces)
        if target and await self._edit(post, target):
            message = target
        elif post.refresh:
            return Delivered()
        else:
            message, post = await self._send(post)
        # The card is out, and must not be sent again over a trifle.
        undeletable = 0
        if post.replaces not in (0, message):
            _, undeletable = await self.deliver(Removal(post.chat, post.replaces), 0)
        if post.pin:
            await self._move_pin(post.chat, former, message)
        return Delivered(message, undeletable)

    async def _move_pin(self, chat: int, former: int, message: int) -> None:
        with suppress(*CALL_FAILURES):
            await self._bot.pin_chat_message(chat, message, disable_notification=True)
        if former not in (0, message):
            with suppress(*CALL_FAILURES):
                await self._bot.unpin_chat_message(chat, message_id=former)

    async def _edit(self, post: Post, message: int) -> bool:
        where: Json = {"chat_id": post.chat, "message_id": message}
        try:
            if post.only_removes_buttons:
                await self._bot(RemoveButtons(**where))
            else:
                text = markup.telegram_html(post.text)
                await self._bot(EditText(text=text, reply_markup=_keyboard(post), **where))
        except TelegramBadRequest as error:
            return "message is not modified" in error.message
        return True

    async def _send(self, post: Post) -> tuple[int, Post]:
        """With the post as it went."""
        try:
            return await self._send_to(post, post.topic or None), post
        except TelegramBadRequest as error:
            if post.topic and any(sign in error.message for sign in _TOPIC_GONE):
                post = _displaced(post)
                return await self._send_to(post, None), post
            raise

    async def _send_to(self, post: Post, topic: int | None) -> int:
        keys = {"force_reply": True, "selective": True} if post.force_reply else _keyboard(post)
        common: Json = {"chat_id": post.chat, "message_thread_id": topic, "reply_markup": keys}
        if post.reply_to:
            reply = {"message_id": post.reply_to, "allow_sending_without_reply": True}
            common["reply_parameters"] = reply
        text = markup.telegram_html(post.text)
        if post.file and _exists(post.file[1]):
            try:
                sent = await self._bot(_upload(post, *post.file, common), _UPLOAD_SECONDS)
                return int(sent["message_id"])
            except TelegramBadRequest:
                # A group may forbid photos, and the words are worth having without one.
                if not post.is_photo:
                    raise
        if post.file:
            text = f"{text}\n\n{_PHOTO_LOST}" if post.is_photo else _FILE_LOST
        sent = await self._bot(SendText(text=text, **common))
        return int(sent["message_id"])


def _displaced(post: Post) -> Post:
    """For General. A reply would follow its message back into the topic that is gone."""
    if not post.signature:
        return replace(post, reply_to=0)
    signed = f"{post.signature}\n{post.text}"
    # What is pinned in General is another game's.
    return replace(post, text=signed if markup.fits(signed) else post.text, reply_to=0, pin=False)


def _upload(post: Post, name: str, path: str, common: Json) -> SendPhoto | SendFile:
    file = FSInputFile(path, name)
    caption = markup.telegram_html(markup.clip(post.text, markup.CAPTION_LENGTH))
    if post.is_photo:
        return SendPhoto(photo=file, caption=caption, **common)
    return SendFile(document=file, caption=caption, **common)


def _exists(path: str) -> bool:
    return Path(path).is_file()


def discard_file(letter: Letter) -> None:
    if isinstance(letter, Post) and letter.file:
        Path(letter.file[1]).unlink(missing_ok=True)


def discard_stale_files(spool: Path) -> None:
    """A crash can leave an export that no letter names, and it may hold secrets."""
    with suppress(OSError):
        for path in spool.iterdir():
            if time.time() - path.stat().st_mtime > _FILE_KEPT_SECONDS:
                path.unlink()


def _keyboard(post: Post) -> Json | None:
    rows = [list(map(_button, row)) for row in post.keys]
    return {"inline_keyboard": rows} if rows else None


def _button(key: Key) -> Json:
    target = {"url": key.url} if key.url else {"callback_data": key.data}
    return {"text": key.label, **({"style": key.style} if key.style else {}), **target}
