"""The cards of merged messages, kept so that one can be edited and its neighbours left as they are.

They hold names and texts, so they are blanked with age and when someone asks to be forgotten.
The row stays, to say that the message is not one card's to rewrite.
"""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, bindparam, select, text, update

from eventstore.database import Database
from eventstore.dialects import upsert
from eventstore.schema import bundles, to_stamp
from eventstore.writes import Write

_KEPT_FOR = timedelta(days=90)

# An edit that was under way must not bring back what has been blanked meanwhile.
_KEEP = text(f"{upsert(bundles, 'parts', 'at').text} WHERE bundles.parts != ''")
_FIND = select(bundles.c.parts).where(
    bundles.c.chat_id == bindparam("chat"), bundles.c.message == bindparam("merged")
)


def keep(write: Write, chat_id: int, message: int, game_id: str, parts: str, now: datetime) -> None:
    at = to_stamp(now)
    write.add(_KEEP, chat_id=chat_id, message=message, game_id=game_id, parts=parts, at=at)


def blank(write: Write, which: ColumnElement[bool]) -> None:
    write.add(update(bundles).where(which, bundles.c.parts != "").values(parts=""))


def expire(write: Write, now: datetime) -> None:
    blank(write, bundles.c.at < to_stamp(now - _KEPT_FOR))


async def parts_of(db: Database, chat_id: int, message: int) -> str | None:
    """None if the message was never merged."""
    row = await db.row(_FIND, {"chat": chat_id, "merged": message})
    return str(row.parts) if row else None
