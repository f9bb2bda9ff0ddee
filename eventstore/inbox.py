"""Updates that wait to be handled, and the keys of those that were. Both are opaque here."""

from collections import Counter
from datetime import datetime, timedelta

from sqlalchemy import delete, select

from eventstore.database import Database
from eventstore.dialects import upsert
from eventstore.schema import from_stamp, handled, inbox, to_stamp
from eventstore.writes import Write

# Telegram keeps an update for a day, so none can come again after two.
_HANDLED_FOR = timedelta(days=2)

_NOTE = upsert(handled, "at")


def keep_input(write: Write, key: str, place: int, payload: str) -> None:
    write.kept[key] = {"key": key, "place": place, "payload": payload}


def claim_input(
    write: Write, key: str, now: datetime, rolled_in: str | None = None, spoke_in: int | None = None
) -> None:
    at = to_stamp(now)
    write.claimed[key] = {"key": key, "at": at, "rolled_in": rolled_in, "spoke_in": spoke_in}
    write.released.add(key)


def note_speaking(write: Write, group: int, now: datetime) -> None:
    """For a message that goes when no input is claimed."""
    write.add(_NOTE, key=f"spoke:{group}", at=to_stamp(now), rolled_in=None, spoke_in=group)


async def groups_spoken_in(db: Database, since: datetime) -> dict[int, datetime]:
    """With when the bot last did. Claims tell of most messages, and so need no write for it."""
    recent = handled.c.at > to_stamp(since), handled.c.spoke_in.is_not(None)
    rows = await db.rows(select(handled).where(*recent).order_by(handled.c.at))
    return {row.spoke_in: from_stamp(row.at) for row in rows}


def part_key(key: str, part: int) -> str:
    """To claim a part of an input that is not its last. The input stays in the inbox."""
    return f"{key}#{part}"


async def parts_done(db: Database) -> Counter[str]:
    rows = await db.rows(select(handled.c.key).where(handled.c.key.contains("#")))
    return Counter(row.key.partition("#")[0] for row in rows)


async def may_have_rolled(db: Database, message: str, sent: datetime, now: datetime) -> bool:
    """Of a message so old that its claim may have expired, this is taken to be so."""
    query = select(handled.c.key).where(handled.c.rolled_in == message).limit(1)
    return now - sent > _HANDLED_FOR or await db.row(query) is not None


async def waiting_inputs(db: Database) -> list[tuple[int, str]]:
    query = select(inbox.c.place, inbox.c.payload).order_by(inbox.c.place)
    return [(row.place, row.payload) for row in await db.rows(query)]


async def lately_handled(db: Database, limit: int) -> list[str]:
    query = select(handled.c.key).order_by(handled.c.at.desc()).limit(limit)
    return [row.key for row in reversed(await db.rows(query))]


async def was_handled(db: Database, key: str) -> bool:
    return await db.row(select(handled.c.key).where(handled.c.key == key)) is not None


def expire(write: Write, now: datetime) -> None:
    write.add(delete(handled).where(handled.c.at < to_stamp(now - _HANDLED_FOR)))
