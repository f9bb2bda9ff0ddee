"""Letters that wait to be sent, and the messages that cards have become."""

from sqlalchemy import bindparam, delete, insert, select

from eventstore.database import Database
from eventstore.dialects import upsert
from eventstore.schema import cards, outbox
from eventstore.writes import Write

_POST = insert(outbox)
_POST_ONCE = upsert(outbox)
_DELIVERED = delete(outbox).where(outbox.c.id == bindparam("letter_id"))
_ADDRESS = upsert(cards, "message")
_FIND_CARD = select(cards.c.message).where(
    cards.c.chat_id == bindparam("chat"), cards.c.key == bindparam("card")
)


def post_letter(write: Write, id: int, letter: str) -> None:
    write.add(_POST, id=id, letter=letter)


def post_letter_once(write: Write, id: int, letter: str) -> None:
    """For a write that may be made again, if the answer to its commit is lost."""
    write.add(_POST_ONCE, id=id, letter=letter)


def mark_delivered(write: Write, id: int) -> None:
    write.add(_DELIVERED, letter_id=id)


async def waiting_letters(db: Database) -> list[tuple[int, str]]:
    return [(row.id, row.letter) for row in await db.rows(select(outbox).order_by(outbox.c.id))]


def address_card(write: Write, chat_id: int, key: str, message: int) -> None:
    write.add(_ADDRESS, chat_id=chat_id, key=key, message=message)


async def card_owner(db: Database, chat_id: int, message: int) -> str | None:
    """The game, or else the word `chat`, that this message's key begins with."""
    query = select(cards.c.key).where(cards.c.chat_id == chat_id, cards.c.message == message)
    row = await db.row(query)
    return str(row.key).partition(":")[0] if row else None


async def card_message(db: Database, chat_id: int, key: str) -> int:
    """0 if the card has not been posted."""
    row = await db.row(_FIND_CARD, {"chat": chat_id, "card": key})
    return int(row.message) if row else 0
