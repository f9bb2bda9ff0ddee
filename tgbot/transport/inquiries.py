"""What a command may ask Telegram while it is being handled. None of it sends anything."""

import asyncio
import logging
import shutil
from contextlib import suppress
from pathlib import Path

from aiogram import Bot
from pydantic import ValidationError

from tgbot.transport.client import CALL_FAILURES
from tgbot.transport.methods import GetAdministrators, GetMember
from tgbot.transport.shapes import Membership

log = logging.getLogger(__name__)

GONE = ("left", "kicked")
_ANSWER_SECONDS = 5
_DOWNLOAD_SECONDS = 120


async def chat_status(bot: Bot, chat: int, user_id: int) -> str | None:
    """None where Telegram will not say, or cannot be believed."""
    try:
        member = await bot(GetMember(chat_id=chat, user_id=user_id), _ANSWER_SECONDS)
        status = Membership.model_validate(member).standing
    except (*CALL_FAILURES, ValidationError):
        return None
    if status != "left" or user_id == bot.id:
        return status
    # It says «left» of an anonymous admin too, and of anyone at all to a bot that is no admin.
    with suppress(*CALL_FAILURES, ValidationError):
        admins = await bot(GetAdministrators(chat_id=chat), _ANSWER_SECONDS)
        for admin in map(Membership.model_validate, admins):
            if admin.user.id == user_id:
                return admin.status
    return status if await chat_status(bot, chat, bot.id) == "administrator" else None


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
        source = (await bot.get_file(file_id, _DOWNLOAD_SECONDS)).file_path or ""
        if not (Path(source).is_absolute() and await asyncio.to_thread(_copy, Path(source), to)):
            # A web server in front of a local one serves its files from the bot's folder down.
            await bot.download_file(source.rpartition(f"{bot.token}/")[2], to, _DOWNLOAD_SECONDS)
    except CALL_FAILURES as error:
        log.warning("A file could not be downloaded: %s", error)
        return False
    return True


def _copy(source: Path, to: Path) -> bool:
    """A Bot API server in its local mode serves no files, and names them on its own disk."""
    if not source.is_file():
        log.warning("The Bot API server's folder is not shared with the bot: no %s", source)
        return False
    shutil.copyfile(source, to)
    return True
