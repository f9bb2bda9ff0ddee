"""The inbox and the outbox. What they hold is opaque here."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, insert, select

from eventstore.database import Database
from eventstore.dialects import upsert
from eventstore.schema import cards, handled, inbox, outbox, questions, to_stamp
from eventstore.writes import Write

# Telegram keeps an update for a day, so none can come again after two.
_HANDLED_FOR = timedelta(days=2)
_QUESTIONS_FOR = timedelta(days=90)

_POST = insert(outbox)
_DELIVERED = delete(outbox).where(outbox.c.id == bindparam("letter_id"))
_ADDRESS = upsert(cards, "message")
_FIND_CARD = select(cards.c.message).where(
    cards.c.chat_id == bindparam("chat"), cards.c.key == bindparam("card")
)


def keep_input(write: Write, key: str, place: int, payload: str) -> None:
    write.kept[key] = {"key": key, "place": place, "payload": payload}


def claim_input(write: Write, key: str, now: datetime) -> None:
    write.claimed[key] = {"key": key, "at": to_stamp(now)}
    write.released.add(key)


async def waiting_inputs(db: Database) -> list[tuple[int, str]]:
    query = select(inbox.c.place, inbox.c.payload).order_by(inbox.c.place)
    return [(row.place, row.payload) for row in await db.rows(query)]


async def lately_handled(db: Database, limit: int) -> list[str]:
    query = select(handled.c.key).order_by(handled.c.at.desc()).limit(limit)
    return [row.key for row in reversed(await db.rows(query))]


async def was_handled(db: Database, key: str) -> bool:
    return await db.row(select(handled.c.key).where(handled.c.key == key)) is not None


def post_letter(write: Write, id: int, letter: str) -> None:
    write.add(_POST, id=id, letter=letter)


def mark_delivered(write: Write, id: int) -> None:
    write.add(_DELIVERED, letter_id=id)


async def waiting_letters(db: Database) -> list[tuple[int, str]]:
    return [(row.id, row.letter) for row in await db.rows(select(outbox).order_by(outbox.c.id))]


def address_card(write: Write, chat_id: int, key: str, message: int) -> None:
    write.add(_ADDRESS, chat_id=chat_id, key=key, message=message)


async def card_message(db: Database, chat_id: int, key: str) -> int:
    """0 if the card has not been posted."""
    row = await db.row(_FIND_CARD, {"chat": chat_id, "card": key})
    return int(row.message) if row else 0


def expire(write: Write, now: datetime) -> None:
    write.add(delete(handled).where(handled.c.at < to_stamp(now - _HANDLED_FOR)))
    write.add(delete(questions).where(questions.c.at < to_stamp(now - _QUESTIONS_FOR)))
