"""What a message brings beside its text: the one it answers, the people it mentions, a file."""

import re

from aiogram.types import Message

from eventstore.schema import to_stamp
from tgbot.engine.seating import sender_of
from tgbot.engine.visit import Visit
from tgbot.game.call import Reply, Upload
from tgbot.parsing.text import clean

_ACTION_NUMBER = re.compile(r" · ([№С])(\d{1,9})$", re.MULTILINE)
# A message's date is in whole seconds, and by Telegram's clock.
_DATE_SLACK = 2 * 10**6


def text_of(message: Message) -> str:
    return clean(message.text or message.caption or "")


def replied_to(message: Message) -> Message | None:
    """In a topic, every message seems to answer the one that opened it."""
    replied = message.reply_to_message
    return None if replied is None or replied.forum_topic_created else replied


def is_ours(message: Message, visit: Visit) -> bool:
    return message.from_user is not None and message.from_user.id == visit.services.bot.id


def reply_of(message: Message, visit: Visit) -> Reply:
    replied = replied_to(message)
    if replied is None:
        return Reply()
    text, author = text_of(replied), replied.from_user
    member, numbers = None, []
    if visit.record and author and not author.is_bot and not replied.sender_chat:
        member = visit.enrol(sender_of(author))
    # A card from before this game began has the numbers of another.
    began = visit.record and visit.record.created_at <= to_stamp(replied.date) + _DATE_SLACK
    if began and is_ours(replied, visit):
        found = _ACTION_NUMBER.findall(text)
        numbers = [int(number) if series == "№" else -int(number) for series, number in found]
    return Reply(member, tuple(numbers), text, replied.message_id, upload_of(replied))


def mentioned_in(message: Message, visit: Visit) -> dict[str, int]:
    return {
        clean(entity.extract_from(message.text or "")): person.member
        for entity in message.entities or ()
        if entity.user and visit.table and (person := visit.table.person(entity.user.id))
    }


def upload_of(message: Message) -> Upload | None:
    file = message.document
    return Upload(file.file_id, clean(file.file_name or ""), file.file_size or 0) if file else None
