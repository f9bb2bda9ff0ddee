"""Finding actions in a game's history without reading its log."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, exists, or_, select

from domain.game.events import PUBLIC, Action, Viewer
from domain.game.posts import PostEvent
from eventstore.log import GameLog
from eventstore.people import posts_by_id
from eventstore.schema import events, history, posts

_PAGE = 100


@dataclass(frozen=True)
class Search:
    """All that is given must hold."""

    viewer: Viewer
    number: int | None = None
    session: int | None = None
    scene: int | None = None
    labels: tuple[tuple[str, ...], ...] = ()  # One of each group: `char:7`, `HealthLost`, a tag.
    words: tuple[str, ...] = ()  # Folded by `name_key`. Found inside reasons, names and posts.
    numbered: bool = False  # Leave out recorded posts.
    secret: bool = False  # Secret actions alone.
    undoable: bool = False  # Only what stands, and can be undone.


class Found(NamedTuple):
    """`action` is whole: pass it through `view_action` before showing it."""

    seq: int
    last_seq: int
    session: int
    undone: bool
    action: Action


async def find(
    log: GameLog[Any],
    search: Search,
    limit: int,
    *,
    before: int | None = None,
    after: int | None = None,
) -> list[Found]:
    """The last matches before a seq (or of all), or the first after one. Oldest first."""
    query = select(history.c.seq, history.c.last_seq, history.c.session, history.c.undone)
    query = query.where(history.c.game_id == log.game_id, *_conditions(search))
    if before is not None:
        query = query.where(history.c.seq < before)
    if after is not None:
        query = query.where(history.c.seq > after)
    if search.number is None:
        # Ordering a lookup by number would tempt the planner to scan the game by seq instead.
        query = query.order_by(history.c.seq.desc() if after is None else history.c.seq)
    rows = sorted(await log.db.rows(query.limit(limit)), key=lambda row: row.seq)
    if not rows:
        return []
    seqs = [seq for row in rows for seq in range(row.seq, row.last_seq + 1)]
    own = select(events).where(events.c.game_id == log.game_id, events.c.seq.in_(seqs))
    entries = log.decode(await log.db.rows(own.order_by(events.c.seq)))
    return [
        Found(row.seq, row.last_seq, row.session, row.undone, entry.action)
        for row, entry in zip(rows, entries, strict=True)
    ]


async def by_number(log: GameLog[Any], viewer: Viewer, number: int) -> Found | None:
    return next(iter(await find(log, Search(viewer, number=number), 1)), None)


async def last_scene(log: GameLog[Any], characters: Iterable[int]) -> int:
    """Where the group last saw any of these characters, or with none given, anything at all."""
    labels = tuple(f"char:{who}" for who in characters)
    found = await find(log, Search(PUBLIC, labels=(labels,) if labels else ()), 1)
    return found[0].action.scene if found else 0


async def pages(log: GameLog[Any], search: Search, after: int = 0) -> AsyncIterator[list[Found]]:
    """Every match, oldest first. Other chats are served between any two pages."""
    while page := await find(log, search, _PAGE, after=after):
        yield page
        after = page[-1].seq


async def undone_numbers(log: GameLog[Any], until: int) -> set[int]:
    """Those of the actions up to this seq that are undone now."""
    row = history.c
    query = select(row.number).where(row.game_id == log.game_id, row.seq <= until, row.undone)
    return {found.number for found in await log.db.rows(query)}


def _conditions(search: Search) -> list[ColumnElement[bool]]:
    row = history.c
    post = exists().where(posts.c.game_id == row.game_id, posts.c.id == row.post_id)
    exact = ((row.number, search.number), (row.session, search.session), (row.scene, search.scene))
    conditions = [column == value for column, value in exact if value is not None]
    # `+ 0` keeps the planner off the index by number, which would read the whole game.
    if not search.viewer.gm:
        own = row.confidant == (search.viewer.member or 0)
        conditions.append(or_(row.number + 0 >= 0, own))
    if search.secret:
        conditions.append(row.number < 0)
    if search.numbered:
        conditions.append(row.number != 0)
    else:
        # Nothing is left of a recorded post once its text has been erased.
        conditions.append(or_(row.number + 0 != 0, post))
    if search.undoable:
        conditions.append(and_(row.undoable, ~row.undone))
    for group in search.labels:
        conditions.append(or_(*(row.terms.contains(f"[{one}]", autoescape=True) for one in group)))
    for word in search.words:
        in_post = and_(
            row.post_id.is_not(None), post.where(posts.c.folded.contains(word, autoescape=True))
        )
        escaped = word.replace("/", "//").replace("%", "/%").replace("_", "/_")
        conditions.append(or_(row.terms.like(f"%] %{escaped}%", escape="/"), in_post))
    return conditions


async def posts_of(log: GameLog[Any], *actions: Action) -> dict[str, str]:
    """The texts, by id, of the posts that these actions name and that have not been erased."""
    ids = [event.post for action in actions for event in action.all(PostEvent)]
    return {id: post.text for id, post in (await posts_by_id(log.db, log.game_id, ids)).items()}
