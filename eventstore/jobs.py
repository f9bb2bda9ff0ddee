"""Long work that has been promised and is not done yet. What it is, is opaque here."""

from sqlalchemy import bindparam, delete, insert, select

from eventstore.database import Database
from eventstore.schema import jobs
from eventstore.writes import Write

_PROMISE = insert(jobs)
_FINISH = delete(jobs).where(jobs.c.id == bindparam("job"))


def promise(write: Write, id: str, body: str) -> None:
    write.add(_PROMISE, id=id, body=body)


def finish(write: Write, id: str) -> None:
    write.add(_FINISH, job=id)


async def waiting(db: Database) -> list[str]:
    return [row.body for row in await db.rows(select(jobs))]
