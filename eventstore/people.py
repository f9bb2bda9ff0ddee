"""Who members are, and what they wrote: the part of a game that can be erased."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, delete, exists, insert, select, update

from domain.game.state import name_key
from eventstore.bundles import blank
from eventstore.database import Database
from eventstore.dialects import upsert
from eventstore.games import GameRecord
from eventstore.schema import bundles, cards, chats, games, members, pictures, posts, questions
from eventstore.writes import Write

_ENROL = upsert(members, "user_id", "name", "username")
_KEEP_POST = insert(posts)
_KEEP_PICTURE = insert(pictures)
_MEMBERS = select(*(column for column in members.c if column.name != "game_id")).where(
    members.c.game_id == bindparam("game")
)
_SEATS = (
    select(games, members.c.absent)
    .join(members, members.c.game_id == games.c.id)
    .where(members.c.user_id == bindparam("user"), ~members.c.barred)
    .order_by(games.c.created_at, games.c.id)
)


class Person(NamedTuple):
    member: int
    user_id: int | None = None
    name: str = ""
    username: str | None = None
    absent: bool = False
    barred: bool = False

    @property
    def takes_part(self) -> bool:
        """Not forgotten, gone from the group, or barred."""
        return bool(self.user_id) and not self.absent and not self.barred


class Post(NamedTuple):
    id: str
    author: int
    message: int
    text: str


def enrol(write: Write, game_id: str, person: Person) -> None:
    write.add(_ENROL, game_id=game_id, **person._asdict())


async def people_of(db: Database, game_id: str) -> dict[int, Person]:
    return {row.member: Person(*row) for row in await db.rows(_MEMBERS, {"game": game_id})}


async def seats_of(db: Database, user_id: int) -> list[tuple[GameRecord, bool]]:
    """The person's games, each with whether they have left its group. None that bars them."""
    return [(GameRecord(*row[:-1]), row.absent) for row in await db.rows(_SEATS, {"user": user_id})]


def set_absent(write: Write, game_id: str, user_id: int, absent: bool) -> None:
    theirs = update(members).where(members.c.game_id == game_id, members.c.user_id == user_id)
    write.add(theirs.values(absent=absent))


def set_barred(write: Write, game_id: str, member: int, barred: bool) -> None:
    theirs = update(members).where(members.c.game_id == game_id, members.c.member == member)
    write.add(theirs.values(barred=barred))


def keep_post(write: Write, game_id: str, post: Post) -> None:
    write.add(_KEEP_POST, game_id=game_id, folded=name_key(post.text), **post._asdict())


def edit_post(write: Write, game_id: str, message: int, text: str) -> None:
    edited = update(posts).where(posts.c.game_id == game_id, posts.c.message == message)
    write.add(edited.values(text=text, folded=name_key(text)))


def detach_posts(write: Write, *chat_ids: int) -> None:
    """For chats whose messages are numbered afresh, where an edit would rewrite another post."""
    played_there = select(games.c.id).where(games.c.chat_id.in_(chat_ids))
    write.add(update(posts).where(posts.c.game_id.in_(played_there)).values(message=0))


async def posts_in(db: Database, game_id: str, message: int, author: int) -> list[str]:
    """The ids under which this message of the group has been recorded."""
    own = (posts.c.game_id == game_id, posts.c.message == message, posts.c.author == author)
    return [row.id for row in await db.rows(select(posts.c.id).where(*own))]


def erase_posts(write: Write, game_id: str, ids: Collection[str]) -> None:
    write.erases = True
    write.add(delete(posts).where(posts.c.game_id == game_id, posts.c.id.in_(ids)))


async def posts_by_id(db: Database, game_id: str, ids: Collection[str]) -> dict[str, Post]:
    if not ids:
        return {}
    query = select(posts.c.id, posts.c.author, posts.c.message, posts.c.text)
    rows = await db.rows(query.where(posts.c.game_id == game_id, posts.c.id.in_(ids)))
    return {row.id: Post(*row) for row in rows}


def keep_picture(write: Write, game_id: str, id: str, author: int, content: bytes) -> None:
    write.add(_KEEP_PICTURE, game_id=game_id, id=id, author=author, content=content)


async def picture_by_id(db: Database, game_id: str, id: str) -> bytes | None:
    query = select(pictures.c.content).where(pictures.c.game_id == game_id, pictures.c.id == id)
    row = await db.row(query) if id else None
    return row.content if row else None


def forget(write: Write, user_id: int) -> None:
    """In every game. The member ids stay, since events name them."""
    write.erases = True
    for table in (posts, pictures):
        theirs = exists().where(
            members.c.user_id == user_id,
            members.c.game_id == table.c.game_id,
            members.c.member == table.c.author,
        )
        write.add(delete(table).where(theirs))
    their_games = select(members.c.game_id).where(members.c.user_id == user_id)
    blank(write, bundles.c.game_id.in_(their_games))
    write.add(delete(bundles).where(bundles.c.chat_id == user_id))
    nobody = {"user_id": None, "name": "", "username": None}
    write.add(update(members).where(members.c.user_id == user_id).values(nobody))
    write.add(delete(questions).where(questions.c.user_id == user_id))
    write.add(delete(cards).where(cards.c.chat_id == user_id))
    write.add(delete(chats).where(chats.c.id == user_id))
