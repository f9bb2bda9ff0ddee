"""What a command may ask Telegram while it is being handled. None of it sends anything."""

from pathlib import Path

from aiogram import Bot

from tgbot.transport.client import CALL_FAILURES

_DOWNLOAD_SECONDS = 120


async def chat_status(bot: Bot, chat: int, user_id: int) -> str | None:
    try:
        return (await bot.get_chat_member(chat, user_id)).status
    except CALL_FAILURES:
        return None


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
