"""What a message brings beside its text: its sender, the one it answers, mentions, a file."""

import re
from contextlib import suppress

from eventstore.games import GameRecord
from eventstore.schema import to_stamp
from tgbot import utf16
from tgbot.engine.callbacks import Tap
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.call import Reply, Sender, Upload
from tgbot.parsing.posts import Stretch
from tgbot.parsing.text import clean
from tgbot.transport.shapes import Message, User

_ACTION_NUMBER = re.compile(r" · ([№С])(\d{1,9})$", re.MULTILINE)
_QUOTES = ("blockquote", "expandable_blockquote", "code", "pre")
# A message's date is in whole seconds, and by Telegram's clock.
_DATE_SLACK = 2 * 10**6


def sender_of(user: User) -> Sender:
    name = " ".join(clean(user.full_name).split()) or "Игрок"
    return Sender(user.id, name, user.username and clean(user.username))


def text_of(message: Message) -> str:
    return clean(message.text or message.caption or "")


def text_and_quotes(message: Message) -> tuple[str, list[Stretch]]:
    """With the stretches of the text that are marked as a quote or as code."""
    raw = message.text or message.caption or ""

    def place(offset: int) -> int:
        return len(clean(utf16.cut(raw, 0, offset)))

    quotes = (e for e in message.entities or message.caption_entities or () if e.type in _QUOTES)
    return text_of(message), [(place(e.offset), place(e.offset + e.length)) for e in quotes]


def replied_to(message: Message) -> Message | None:
    """In a topic, every message seems to answer the one that opened it."""
    replied = message.reply_to_message
    return None if replied is None or replied.forum_topic_created else replied


def topic_title_of(message: Message | None) -> str:
    opening = message.reply_to_message if message else None
    return (
        clean(opening.forum_topic_created.name) if opening and opening.forum_topic_created else ""
    )


def is_ours(message: Message, work: UnitOfWork) -> bool:
    return message.from_user is not None and message.from_user.id == work.services.bot.id


def game_key_on(card: Message | None) -> str | None:
    """The button key of the game that one of our cards is from, if it has a button."""
    rows = card.reply_markup.inline_keyboard if card and card.reply_markup else []
    for button in (button for row in reversed(rows) for button in row):
        with suppress(TypeError, ValueError):
            return Tap.unpack(button.callback_data or "").game
    return None


def numbers_on(card: Message, work: UnitOfWork) -> list[int]:
    """Those of the actions that it tells of, if it is our card."""
    return _numbers_in(text_of(card)) if is_ours(card, work) else []


def _numbers_in(text: str) -> list[int]:
    found = _ACTION_NUMBER.findall(text)
    return [int(number) if series == "№" else -int(number) for series, number in found]


def _is_of_other_game(card: Message, game: GameRecord) -> bool:
    is_older = to_stamp(card.date) + _DATE_SLACK < game.created_at
    return is_older or game_key_on(card) not in (None, game.button_key)


def reply_of(message: Message, work: UnitOfWork) -> Reply:
    replied = replied_to(message)
    if replied is None:
        return Reply()
    text, author = text_of(replied), replied.from_user
    member, numbers = None, []
    if work.game and author and not author.is_bot and not replied.sender_chat:
        member = work.enrol(sender_of(author))
    if work.game and not _is_of_other_game(replied, work.game.record):
        numbers = numbers_on(replied, work)
    cards = (number for card in text.split("\n\n") if numbers for number in _numbers_in(card)[:1])
    heads = tuple(dict.fromkeys(cards))
    return Reply(member, tuple(numbers), text, replied.message_id, upload_of(replied), heads)


def mentioned_in(message: Message, work: UnitOfWork) -> dict[str, int]:
    return {
        clean(entity.extract_from(message.text or "")): person.member
        for entity in message.entities or ()
        if entity.user and work.game and (person := work.game.person(entity.user.id))
    }


def upload_of(message: Message) -> Upload | None:
    if message.photo:
        largest = max(message.photo, key=lambda size: size.width)
        return Upload(largest.file_id, "photo.jpg", largest.file_size or 0)
    file = message.document or message.video or message.audio
    return Upload(file.file_id, clean(file.file_name or ""), file.file_size or 0) if file else None
