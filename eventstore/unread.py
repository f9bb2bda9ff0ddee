"""The actions that a member should have been told of in private, and could not be."""

from sqlalchemy import delete, select

from eventstore.database import Database
from eventstore.dialects import upsert
from eventstore.schema import unread
from eventstore.writes import Write

_MARK = upsert(unread)


def mark(write: Write, game_id: str, member: int, number: int) -> None:
    write.add(_MARK, game_id=game_id, member=member, number=number)


def clear(write: Write, game_id: str, member: int, numbers: list[int]) -> None:
    theirs = (unread.c.game_id == game_id, unread.c.member == member)
    write.add(delete(unread).where(*theirs, unread.c.number.in_(numbers)))


async def numbers(db: Database, game_id: str, member: int) -> list[int]:
    query = select(unread.c.number).where(unread.c.game_id == game_id, unread.c.member == member)
    return sorted((row.number for row in await db.rows(query)), key=abs)
