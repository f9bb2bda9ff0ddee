"""Menus and prompts that wait for an answer. The commit that answers one deletes it."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from eventstore.database import Database
from eventstore.schema import questions, to_stamp
from eventstore.writes import Write

_KEPT_FOR = timedelta(days=90)

_ASK = insert(questions)
_CONSUME = delete(questions).where(questions.c.id == bindparam("question"))
_ALL = select(*(column for column in questions.c if column.name != "at"))
_BY_ID = _ALL.where(questions.c.id == bindparam("question"))
_PROMPTS = (
    _ALL.where(questions.c.chat_id == bindparam("chat"), questions.c.prompt.is_not(None))
    .where(questions.c.at > bindparam("since"))
    .order_by(questions.c.at.desc())
)


class Question(NamedTuple):
    id: str
    chat_id: int
    user_id: int | None  # None: for whoever wrote anonymously.
    game_id: str | None
    prompt: str | None  # The text that a typed answer replies to. None for a menu.
    body: str


def ask(write: Write, question: Question, now: datetime) -> None:
    write.add(_ASK, at=to_stamp(now), **question._asdict())


def consume(write: Write, question: Question) -> None:
    write.add(_CONSUME, question=question.id)


def move(write: Write, old_chat: int, new_chat: int) -> None:
    write.add(update(questions).where(questions.c.chat_id == old_chat).values(chat_id=new_chat))


def expire(write: Write, now: datetime) -> None:
    write.add(delete(questions).where(questions.c.at < to_stamp(now - _KEPT_FOR)))


async def by_id(db: Database, id: str) -> Question | None:
    row = await db.row(_BY_ID, {"question": id})
    return Question(*row) if row else None


async def prompts_in(db: Database, chat_id: int, since: datetime | None = None) -> list[Question]:
    """Newest first."""
    rows = await db.rows(_PROMPTS, {"chat": chat_id, "since": to_stamp(since) if since else 0})
    return [Question(*row) for row in rows]
