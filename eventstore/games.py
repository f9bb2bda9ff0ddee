"""Games, the chats and topics that they are bound to, and their live dice secrets."""

import json
import secrets
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from datetime import datetime

from sqlalchemy import ColumnElement, bindparam, delete, exists, func, insert, or_, select, update

from eventstore.database import Database
from eventstore.dialects import upsert
from eventstore.identity import LAST_BASIC_GROUP
from eventstore.schema import (
    alarms,
    cards,
    chats,
    dice_seeds,
    events,
    from_stamp,
    games,
    members,
    metadata,
    recordings,
    to_stamp,
    topics,
)
from eventstore.writes import Write

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"

_CREATE = insert(games)
_BIND = upsert(chats, "game_id")
_BIND_TOPIC = upsert(topics, "game_id")
_PRESENCE = upsert(chats, "absent")
_UPGRADE = upsert(chats, "upgraded_to")
_SEEDS = upsert(dice_seeds, "seeds")
_RECORD = upsert(recordings)
_CHAT = (
    select(chats, topics.c.topic, topics.c.game_id.label("topic_game"))
    .outerjoin(topics, topics.c.chat_id == chats.c.id)
    .where(chats.c.id == bindparam("id"))
)
_IS_CURRENT = or_(
    exists().where(chats.c.id == games.c.chat_id, chats.c.game_id == games.c.id),
    exists().where(topics.c.chat_id == games.c.chat_id, topics.c.game_id == games.c.id),
)
_RECORDED = (
    select(games.c.chat_id, recordings.c.scene)
    .join(recordings, recordings.c.game_id == games.c.id)
    .where(_IS_CURRENT)
)
_GAME = (
    select(games, dice_seeds.c.seeds)
    .outerjoin(dice_seeds, dice_seeds.c.game_id == games.c.id)
    .where(games.c.id == bindparam("id"))
)
_DUE = (
    select(games.c.id, games.c.chat_id)
    .join(alarms, alarms.c.game_id == games.c.id)
    .join(chats, chats.c.id == games.c.chat_id)
    .where(alarms.c.at <= bindparam("now"), ~chats.c.absent)
    .order_by(alarms.c.at, games.c.id)
)
_FIRST_ALARM = select(func.min(alarms.c.at)).where(
    alarms.c.at > bindparam("after"), alarms.c.at <= bindparam("until")
)


def random_key(length: int = 8) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


@dataclass(frozen=True)
class GameRecord:
    id: str
    button_key: str  # Carried by every button. A restore replaces it.
    system: str
    title: str
    chat_id: int | None
    has_board: bool
    created_at: int
    chat_title: str = ""
    topic: int = 0  # The one topic of a forum that it is played in. 0: the whole chat.
    topic_title: str = ""


def new_record(system: str, title: str, chat_id: int | None, now: datetime) -> GameRecord:
    return GameRecord(random_key(), random_key(), system, title, chat_id, False, to_stamp(now))


def create(write: Write, record: GameRecord) -> None:
    write.add(_CREATE, **asdict(record))


def change(write: Write, game_id: str, **columns: object) -> None:
    write.add(update(games).where(games.c.id == game_id).values(**columns))


def erase(write: Write, game_id: str, *, from_files: bool = False) -> None:
    write.erases |= from_files
    # Its events can be deleted only once the game's own row is gone.
    write.add(delete(games).where(games.c.id == game_id))
    write.add(delete(cards).where(cards.c.key.startswith(f"{game_id}:")))
    for table in metadata.sorted_tables:
        if table in (chats, topics):
            write.add(update(table).where(table.c.game_id == game_id).values(game_id=None))
        elif "game_id" in table.c:
            write.add(delete(table).where(table.c.game_id == game_id))


async def load(db: Database, game_id: str) -> tuple[GameRecord, dict[str, str]] | None:
    """A game's record and its dice secrets."""
    row = await db.row(_GAME, {"id": game_id})
    return row and (GameRecord(*row[:-1]), json.loads(row.seeds or "{}"))


async def _records(db: Database, *conditions: ColumnElement[bool]) -> list[GameRecord]:
    query = select(games).where(*conditions).order_by(games.c.created_at, games.c.id)
    return [GameRecord(*row) for row in await db.rows(query)]


async def every_game(db: Database) -> list[GameRecord]:
    return await _records(db)


async def of_chat(db: Database, chat_id: int) -> list[GameRecord]:
    return await _records(db, games.c.chat_id == chat_id)


async def current_in(db: Database, chat_id: int) -> list[GameRecord]:
    """The chat's current game, and those of its topics."""
    return await _records(db, games.c.chat_id == chat_id, _IS_CURRENT)


async def of_user(db: Database, user_id: int) -> list[GameRecord]:
    theirs = select(members.c.game_id).where(members.c.user_id == user_id)
    return await _records(db, games.c.id.in_(theirs))


async def plays_in_basic_group(db: Database, chat_title: str, user_id: int) -> bool:
    """Whether a group that can still be upgraded has a game, and this title or this person."""
    theirs = select(members.c.game_id).where(members.c.user_id == user_id)
    alike = (games.c.chat_title == chat_title) | games.c.id.in_(theirs)
    return bool(await _records(db, games.c.chat_id > LAST_BASIC_GROUP, alike))


async def awaiting_chat(db: Database, code: str) -> GameRecord | None:
    """An imported game's button key is its code, until it is given a chat and another key."""
    found = await _records(db, games.c.button_key == code, games.c.chat_id.is_(None))
    return next(iter(found), None)


async def event_count(db: Database, game_id: str) -> int:
    row = await db.row(select(func.max(events.c.seq)).where(events.c.game_id == game_id))
    return int(row[0] or 0) if row else 0


def keep_seeds(write: Write, game_id: str, seeds: Mapping[str, str]) -> None:
    write.add(_SEEDS, game_id=game_id, seeds=json.dumps(seeds))


def bind(write: Write, chat_id: int, game_id: str | None) -> None:
    """Make this the chat's current game."""
    write.add(_BIND, id=chat_id, game_id=game_id, absent=False, upgraded_to=None)


def bind_topic(write: Write, chat_id: int, topic: int, game_id: str | None) -> None:
    """Give the topic this game of its own, or with none, back to the chat's game."""
    write.add(_BIND_TOPIC, chat_id=chat_id, topic=topic, game_id=game_id)
    # The chat's games stop recording it, and do not start again unannounced.
    shared = select(games.c.id).where(games.c.chat_id == chat_id, games.c.topic == 0)
    write.add(
        delete(recordings).where(recordings.c.scene == topic, recordings.c.game_id.in_(shared))
    )


def set_absent(write: Write, chat_id: int, absent: bool) -> None:
    write.add(_PRESENCE, id=chat_id, game_id=None, absent=absent, upgraded_to=None)


def upgrade_chat(write: Write, old: int, new: int, game_id: str | None) -> None:
    write.add(_UPGRADE, id=old, game_id=None, absent=False, upgraded_to=new)
    write.add(update(games).where(games.c.chat_id == old).values(chat_id=new))
    bind(write, new, game_id)


@dataclass(frozen=True)
class ChatRecord:
    id: int
    game_id: str | None = None
    absent: bool = True
    upgraded_to: int | None = None
    # The games of its topics. None for a topic that has been given back.
    topics: Mapping[int, str | None] = field(default_factory=dict)

    def game_in(self, topic: int) -> str | None:
        return self.topics.get(topic) or self.game_id

    @property
    def current_games(self) -> set[str]:
        return set(filter(None, (self.game_id, *self.topics.values())))


async def chat(db: Database, chat_id: int) -> ChatRecord:
    if not (rows := await db.rows(_CHAT, {"id": chat_id})):
        return ChatRecord(chat_id)
    first, own = rows[0], {row.topic: row.topic_game for row in rows if row.topic}
    return ChatRecord(chat_id, first.game_id, first.absent, first.upgraded_to, own)


async def upgrades_of(db: Database, chat_ids: Collection[int]) -> set[int]:
    query = select(chats.c.upgraded_to).where(chats.c.id.in_(chat_ids))
    return {row.upgraded_to for row in await db.rows(query) if row.upgraded_to}


async def due(db: Database, now: datetime) -> list[tuple[str, int]]:
    """The games, with their chats, whose next alarm has come. None where the bot is absent."""
    return [(row.id, row.chat_id) for row in await db.rows(_DUE, {"now": to_stamp(now)})]


async def first_alarm(db: Database, after: datetime, until: datetime) -> datetime | None:
    row = await db.row(_FIRST_ALARM, {"after": to_stamp(after), "until": to_stamp(until)})
    return from_stamp(row[0]) if row and row[0] else None


def set_recording(write: Write, game_id: str, scene: int, on: bool) -> None:
    if on:
        write.add(_RECORD, game_id=game_id, scene=scene)
    else:
        scenes = recordings.c
        write.add(delete(recordings).where(scenes.game_id == game_id, scenes.scene == scene))


async def recorded_scenes(db: Database) -> set[tuple[int, int]]:
    """The chats and topics whose current game keeps every post."""
    return {(row.chat_id, row.scene) for row in await db.rows(_RECORDED)}
