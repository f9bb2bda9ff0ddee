"""Finding actions in a game's history without reading its log."""

from collections.abc import AsyncIterator, Collection, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Table, and_, exists, func, or_, select

from domain.game.events import PUBLIC, Action, Viewer
from domain.game.fold import HistoryCorrected, undone_by
from domain.game.posts import PostEvent
from domain.game.standing import Standing, standing_of
from domain.game.state import Game, Stretch
from eventstore.database import AnyRow
from eventstore.log import END, GameLog
from eventstore.people import posts_by_id
from eventstore.projections import chapter_in, confidant_label
from eventstore.schema import corrections, events, from_stamp, history, posts, wordings

_PAGE = 100
# In events. An index by their authors would need no bound, but every roll would pay for it.
_FARTHEST_MOVE = 10_000
CORRECTED = "corrected"  # A label of every action that a later one has undone or amended.


@dataclass(frozen=True)
class Search:
    """All that is given must hold."""

    viewer: Viewer
    number: int | None = None
    session: int | None = None
    scene: int | None = None
    labels: tuple[tuple[str, ...], ...] = ()  # One of each group: `char:7`, `HealthLost`, a tag.
    words: tuple[str, ...] = ()  # Folded. Found in reasons, names, posts: see `wordings.py` too.
    numbered: bool = False  # Leave out recorded posts.
    secret: bool = False  # Secret actions alone.
    undoable: bool = False  # Only what stands, and can be undone.
    synonyms: tuple[tuple[str, str], ...] = ()  # A word, and what a wording may have in its place.
    stretches: tuple[Stretch, ...] = ()  # Within any of them: a named scene's.


class Found(NamedTuple):
    """`action` is whole: pass it through `view_action` before showing it."""

    seq: int
    last_seq: int
    session: int
    undone: bool
    action: Action  # As it was made.
    corrections: tuple[Action, ...] = ()

    @property
    def standing(self) -> Standing:
        return standing_of(self.action, self.corrections)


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
    query = query.where(history.c.game_id == log.game_id, *_conditions(log.game_id, search))
    if before is not None:
        query = query.where(history.c.seq < before)
    if after is not None:
        query = query.where(history.c.seq > after)
    if search.number is None:
        # Ordering a lookup by number would tempt the planner to scan the game by seq instead.
        query = query.order_by(history.c.seq.desc() if after is None else history.c.seq)
    # A query for each stretch, since each is one range of an index and their union is none.
    queries = [query.where(*_within(log.game_id, each)) for each in search.stretches] or [query]
    by_seq = {row.seq: row for each in queries for row in await log.db.rows(each.limit(limit))}
    rows = [by_seq[seq] for seq in sorted(by_seq)]
    rows = rows[-limit:] if after is None else rows[:limit]
    actions = await _actions(log, rows)
    later = await corrections_of(log, [action.number for action in actions.values()])
    return [
        Found(row.seq, row.last_seq, row.session, row.undone, action, later.get(action.number, ()))
        for row, action in zip(rows, actions.values(), strict=True)
    ]


def _within(game_id: str, stretch: Stretch) -> Iterator[ColumnElement[bool]]:
    def seq_of(number: int) -> ColumnElement[int]:
        other = history.alias().c
        return (
            select(other.seq)
            .where(other.game_id == game_id, other.number == number)
            .scalar_subquery()
        )

    yield history.c.scene == stretch.topic
    if stretch.first:
        yield history.c.seq >= seq_of(stretch.first)
    if stretch.end:
        yield history.c.seq < seq_of(stretch.end)


async def _actions(log: GameLog[Any], rows: Iterable[AnyRow]) -> dict[int, Action]:
    """Those of these history rows, by their seqs, in order."""
    if not (seqs := {seq for row in rows for seq in range(row.seq, row.last_seq + 1)}):
        return {}
    own = select(events).where(events.c.game_id == log.game_id, events.c.seq.in_(seqs))
    return dict(log.decode(await log.db.rows(own.order_by(events.c.seq))))


async def corrections_of(
    log: GameLog[Any], numbers: Collection[int], until: int = END
) -> dict[int, tuple[Action, ...]]:
    """For each of these actions that has any, what `standing_of` needs to know of it."""
    if not numbers:
        return {}
    row, link = history.c, corrections.c
    query = select(link.number, row.seq, row.last_seq, row.undone)
    query = query.where(link.game_id == log.game_id, link.number.in_(numbers))
    query = query.where(row.game_id == link.game_id, row.seq == link.seq)
    rows = sorted(await log.db.rows(query), key=lambda each: each.seq)
    actions = await _actions(log, rows)
    found: dict[int, tuple[Action, ...]] = {}
    for each in rows:
        # An undo is in the ledger, and so holds even if its own action is undone.
        if each.seq <= until and (not each.undone or actions[each.seq].first(HistoryCorrected)):
            found[each.number] = (*found.get(each.number, ()), actions[each.seq])
    return found


async def standing_game(log: GameLog[Any], until: int) -> Game[Any]:
    """The game after this event as it stands now: honouring the undos made since, too."""
    row, link = history.c, corrections.c
    query = select(row.number, row.undone).where(link.game_id == log.game_id, link.seq > until)
    query = query.where(
        row.game_id == link.game_id, row.number == link.number, row.seq + 0 <= until
    )
    since = {each.number: each.undone for each in await log.db.rows(query)}
    past = await log.past_until(until, tuple(since))
    undone = {number for number in (*undone_by(past.actions), *since) if since.get(number, True)}
    return Game(past.fold().ledger, past.world_without(undone))


async def by_number(log: GameLog[Any], viewer: Viewer, number: int) -> Found | None:
    return next(iter(await find(log, Search(viewer, number=number), 1)), None)


async def last_scene(log: GameLog[Any], characters: Iterable[int]) -> int:
    """Where the group last saw any of these characters, or with none given, anything at all."""
    labels = tuple(f"char:{who}" for who in characters)
    found = await find(log, Search(PUBLIC, labels=(labels,) if labels else ()), 1)
    return found[0].action.scene if found else 0


class Move(NamedTuple):
    last_seq: int
    number: int
    at: datetime


async def last_move(
    log: GameLog[Any], member: int, idle: Collection[str], *, secret_too: bool
) -> Move | None:
    """The member's latest action with no event of the `idle` types, if it is not too far back."""
    row, own = events.c, events.c.game_id == log.game_id
    end = select(func.max(row.seq)).where(own).scalar_subquery().correlate(None)
    query = select(row.seq, row.action, row.type, row.number, row.at)
    query = query.where(own, row.seq > end - _FARTHEST_MOVE, row.actor == member)
    if not secret_too:
        query = query.where(row.number >= 0)
    rows = await log.db.rows(query.order_by(row.seq.desc()).limit(_PAGE))
    skipped = {each.action for each in rows if each.type in idle}
    last = next((each for each in rows if each.action not in skipped), None)
    return Move(last.seq, last.number, from_stamp(last.at)) if last else None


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


def _conditions(game_id: str, search: Search) -> list[ColumnElement[bool]]:
    row = history.c
    post = exists().where(posts.c.game_id == row.game_id, posts.c.id == row.post_id)
    exact = ((row.number, search.number), (row.session, search.session), (row.scene, search.scene))
    conditions = [column == value for column, value in exact if value is not None]
    # `+ 0` keeps the planner off the index by number, which would read the whole game.
    if not search.viewer.gm:
        member = search.viewer.member or 0
        shared = row.terms.contains(f"[{confidant_label(member)}]")
        conditions.append(or_(row.number + 0 >= 0, row.confidant == member, shared))
    if search.secret:
        conditions.append(row.number < 0)
    if search.numbered:
        conditions.append(row.number != 0)
    else:
        # Nothing is left of a recorded post once its text has been erased.
        conditions.append(or_(row.number + 0 != 0, post))
    if search.undoable:
        conditions.append(and_(row.undoable, ~row.undone))
    corrected = select(corrections.c.number).where(corrections.c.game_id == game_id)
    for group in search.labels:
        if len(group) == 1 and (chapter := chapter_in(group)) is not None:
            conditions.append(row.chapter == chapter)
            continue
        labelled = [row.terms.contains(f"[{one}]", autoescape=True) for one in group]
        conditions.append(or_(*labelled, *[(row.number + 0).in_(corrected)] * (CORRECTED in group)))
    for word in search.words:
        in_post = and_(
            row.post_id.is_not(None), post.where(posts.c.folded.contains(word, autoescape=True))
        )
        escaped = word.replace("/", "//").replace("%", "/%").replace("_", "/_")
        typed = row.terms.like(f"%] %{escaped}%", escape="/")
        forms = (word, *(other for one, other in search.synonyms if one == word))
        # A corrected entry shows the words of its correction.
        reworded = (row.number + 0).in_(corrected.where(_may_show(corrections, forms)))
        conditions.append(or_(typed, in_post, _may_show(history, forms), reworded))
    return conditions


def _may_show(table: Table, forms: Iterable[str]) -> ColumnElement[bool]:
    """Whether the entry with this row's seq has any of these in its wording, or has no wording."""
    own = (wordings.c.game_id == table.c.game_id, wordings.c.seq == table.c.seq)
    lacks = (~wordings.c.words.contains(form, autoescape=True) for form in forms)
    return ~exists().where(*own, *lacks)


async def posts_of(log: GameLog[Any], *actions: Action) -> dict[str, str]:
    """The texts, by id, of the posts that these actions name and that have not been erased."""
    ids = [event.post for action in actions for event in action.all(PostEvent)]
    return {id: post.text for id, post in (await posts_by_id(log.db, log.game_id, ids)).items()}
