"""One game's append-only log, and its state at any point of it."""

from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any, Generic, NamedTuple

from sqlalchemy import bindparam, insert, select

from domain.game.events import Action
from domain.game.fold import HistoryCorrected, Past, corrected_by, evolve
from domain.game.state import Game, S
from domain.game.system import System, Systems
from eventstore.codec import Stored, codec_for, dump_event
from eventstore.database import AnyRow, Database
from eventstore.errors import UnknownEvent
from eventstore.games import GameRecord
from eventstore.projections import SNAPSHOT_VERSION, project
from eventstore.schema import events, from_stamp, snapshots, to_stamp
from eventstore.writes import Write

END = 2**31 - 1
_PAGE = 250
_ACTIONS_REMEMBERED = 200

_APPEND = insert(events)
_EVENTS = (
    select(events)
    .where(events.c.game_id == bindparam("game"))
    .where(events.c.seq > bindparam("after"), events.c.seq <= bindparam("until"))
    .order_by(events.c.seq)
)
_LAST_ACTION = (
    _EVENTS.with_only_columns(events.c.action).order_by(None).order_by(events.c.seq.desc())
)
_EVENTS_LESS_SOME = _EVENTS.where(
    events.c.type.not_in(bindparam("skipped", expanding=True))
    | (events.c.action == _LAST_ACTION.limit(1).correlate(None).scalar_subquery())
)
_SNAPSHOT = (
    select(snapshots.c.seq, snapshots.c.state)
    .where(snapshots.c.game_id == bindparam("game"), snapshots.c.seq <= bindparam("until"))
    .where(snapshots.c.version == SNAPSHOT_VERSION)
    .where(snapshots.c.public_actions < bindparam("public"))
    .where(snapshots.c.secret_actions < bindparam("secret"))
    .order_by(snapshots.c.seq.desc())
    .limit(1)
)


class Entry(NamedTuple):
    """An action, with the seq of its first event."""

    seq: int
    action: Action

    @property
    def last_seq(self) -> int:
        return self.seq + len(self.action.events) - 1


class Head(NamedTuple, Generic[S]):
    """A game's state, and the seq of the last event in it."""

    seq: int
    game: Game[S]


class GameLog(Generic[S]):
    def __init__(self, db: Database, game_id: str, system: System[S]) -> None:
        self.db = db
        self.game_id = game_id
        self.system = system
        self.codec = codec_for(system)

    def append(self, write: Write, head: Head[S], action: Action, after: Game[S]) -> Head[S]:
        """Put an action into the write with its projections, and give the head that follows."""
        entry = Entry(head.seq + 1, action)
        self.append_events(write, entry)
        project(write, self.game_id, self.system, entry.seq, action, head.game, after)
        return Head(entry.last_seq, after)

    def append_events(self, write: Write, entry: Entry, stored: Sequence[Stored] = ()) -> None:
        """The events alone. An import gives them as its file had them, and then rebuilds."""
        action = entry.action
        for place, event in enumerate(action.events):
            kept = stored[place] if stored else None
            write.add(
                _APPEND,
                game_id=self.game_id,
                seq=entry.seq + place,
                type=type(event).__name__,
                version=kept.version if kept else event.version,
                data=kept.data if kept else dump_event(event),
                action=entry.seq,
                number=action.number,
                at=to_stamp(action.at),
                actor=action.by,
                scene=action.scene,
                confidant=action.confidant,
                message=action.message,
            )

    async def head(self, until: int = END) -> Head[S]:
        """The game as it stood after this event, honouring only the undos made by then."""
        seq, past = await self._stretch(until, (), self.codec.traceless)
        return Head(seq, past.fold())

    async def past(self, back_to: int) -> Past[S]:
        """The end of the log, from before the action with this number."""
        return (await self._stretch(END, (back_to,)))[1]

    async def past_until(self, until: int, reach: Sequence[int]) -> Past[S]:
        """The log up to this event, from before all the actions with these numbers."""
        return (await self._stretch(until, reach))[1]

    async def entries(self, after: int = 0, until: int = END) -> AsyncIterator[Entry]:
        async for rows in self._pages(after, until):
            for entry in self.decode(rows):
                yield entry

    async def as_stored(self, until: int = END) -> AsyncIterator[tuple[Entry, list[Stored]]]:
        """Every action, with its events as they were written."""
        async for rows in self._pages(0, until):
            stored = (Stored(row.type, row.version, row.data) for row in rows)
            for entry in self.decode(rows):
                yield entry, list(islice(stored, len(entry.action.events)))

    async def walk(
        self, until: int = END, start: Head[S] | None = None
    ) -> AsyncIterator[tuple[Entry, Game[S]]]:
        """Every action, or every one after `start`, with the game just after it."""
        after, game = start or (0, self.system.new_game())
        recent: deque[tuple[Game[S], Action]] = deque(maxlen=_ACTIONS_REMEMBERED)
        async for entry in self.entries(after, until):
            recent.append((game, entry.action))
            if entry.action.first(HistoryCorrected):
                game = _corrected_within(recent) or await self._corrected(entry)
            else:
                game = evolve(game, entry.action)
            yield entry, game

    def decode(self, rows: Iterable[AnyRow]) -> Iterator[Entry]:
        for seq, group in groupby(rows, key=lambda row: row.action):
            first, *_ = own = list(group)
            loaded = tuple(self.codec.load_event(row.type, row.version, row.data) for row in own)
            at = from_stamp(first.at)
            by, scene, confidant = first.actor, first.scene, first.confidant
            yield Entry(seq, Action(first.number, at, by, scene, loaded, confidant, first.message))

    async def _pages(self, after: int, until: int) -> AsyncIterator[list[AnyRow]]:
        """The rows of whole actions, with no connection held between pages."""
        rows: list[AnyRow] = []
        while True:
            # Seqs have no gaps. A range, unlike a LIMIT, leaves the planner no slow way to read it.
            page = await self._rows(after, min(after + _PAGE, until))
            rows += page
            # A full page may end in the middle of an action.
            unfinished = rows[-1].action if len(page) == _PAGE else None
            yield [row for row in rows if row.action != unfinished]
            if unfinished is None:
                return
            rows, after = [row for row in rows if row.action == unfinished], rows[-1].seq

    async def _corrected(self, entry: Entry) -> Game[S]:
        reach = tuple(corrected_by([entry.action]))
        return (await self._stretch(entry.last_seq, reach))[1].fold()

    async def _stretch(
        self, until: int, reach: Sequence[int], skipped: Sequence[str] = ()
    ) -> tuple[int, Past[S]]:
        """From the latest snapshot that precedes all that is reached for or corrected after it."""
        entries: list[Entry] = []
        numbers, unread, latest = list(reach), until, until
        while True:
            seq, base = await self._snapshot(latest, numbers)
            entries[:0] = self.decode(await self._rows(seq, unread, skipped))
            actions = tuple(entry.action for entry in entries)
            numbers = [*reach, *corrected_by(actions)]
            if seq == 0 or all(_follows(base, number) for number in numbers):
                return entries[-1].last_seq if entries else seq, Past(base, actions)
            unread, latest = seq, seq - 1

    async def _snapshot(self, until: int, before: Sequence[int]) -> Head[S]:
        public = min((number for number in before if number > 0), default=END)
        secret = min((-number for number in before if number < 0), default=END)
        bounds = {"game": self.game_id, "until": until, "public": public, "secret": secret}
        row = await self.db.row(_SNAPSHOT, bounds)
        if row is None:
            return Head(0, self.system.new_game())
        return Head(row.seq, self.codec.load_state(row.state))

    async def _rows(self, after: int, until: int, skipped: Sequence[str] = ()) -> Sequence[AnyRow]:
        """Less the events of the `skipped` types, but with the last action whole."""
        bounds = {"game": self.game_id, "after": after, "until": until}
        if skipped:
            return await self.db.rows(_EVENTS_LESS_SOME, {**bounds, "skipped": skipped})
        return await self.db.rows(_EVENTS, bounds)


def log_of(db: Database, record: GameRecord, systems: Systems) -> GameLog[Any]:
    if record.system not in systems:
        raise UnknownEvent(record.system)
    return GameLog(db, record.id, systems[record.system])


def _corrected_within(recent: Sequence[tuple[Game[S], Action]]) -> Game[S] | None:
    """From the latest actions, each with the game before it. None if they correct earlier ones."""
    actions: list[Action] = []
    numbers: list[int] = []
    for base, action in reversed(recent):
        actions.append(action)
        numbers += corrected_by([action])
        if all(_follows(base, number) for number in numbers):
            return Past(base, tuple(reversed(actions))).fold()
    return None


def _follows(game: Game[Any], number: int) -> bool:
    return number > game.ledger.public_actions or -number > game.ledger.secret_actions
