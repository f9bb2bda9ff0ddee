"""What a command may ask Telegram while it is being handled. None of it sends anything."""

from contextlib import suppress
from pathlib import Path

from aiogram import Bot
from aiogram.types import ChatMemberUnion

from tgbot.transport.client import CALL_FAILURES

GONE = ("left", "kicked")
_ANSWER_SECONDS = 5
_DOWNLOAD_SECONDS = 120


async def chat_status(bot: Bot, chat: int, user_id: int) -> str | None:
    """None where Telegram will not say, or cannot be believed."""
    try:
        status = status_of(await bot.get_chat_member(chat, user_id, _ANSWER_SECONDS))
    except CALL_FAILURES:
        return None
    if status != "left" or user_id == bot.id:
        return status
    # It says «left» of an anonymous admin too, and of anyone at all to a bot that is no admin.
    with suppress(*CALL_FAILURES):
        for admin in await bot.get_chat_administrators(chat, request_timeout=_ANSWER_SECONDS):
            if admin.user.id == user_id:
                return admin.status
    return status if await chat_status(bot, chat, bot.id) == "administrator" else None


def status_of(member: ChatMemberUnion) -> str:
    """One who is restricted stays so after leaving."""
    return member.status if getattr(member, "is_member", True) else "kicked"


async def is_member(bot: Bot, chat: int, user_id: int) -> bool | None:
    status = await chat_status(bot, chat, user_id)
    return None if status is None else status not in GONE


async def hears_everything(bot: Bot, chat: int) -> bool:
    try:
        if (await bot.get_me()).can_read_all_group_messages:
            return True
    except CALL_FAILURES:
        return False
    return await chat_status(bot, chat, bot.id) == "administrator"


async def download(bot: Bot, file_id: str, to: Path) -> bool:
    try:
        await bot.download(file_id, to, timeout=_DOWNLOAD_SECONDS)
    except CALL_FAILURES:
        return False
    return True
