"""Remaking a game's projections from its events, or checking that they need no remaking."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from sqlalchemy import Table, delete, select

from domain.game.alarms import first_alarm
from domain.game.fold import HistoryCorrected
from domain.game.standing import targets_of
from domain.game.state import Game
from eventstore import games, schema, tallies
from eventstore.database import Database
from eventstore.log import Entry, GameLog, Head
from eventstore.projections import (
    RECENT_EVENTS,
    SNAPSHOT_LETTERS_AN_EVENT,
    SNAPSHOT_VERSION,
    events_spared,
    history_row,
    keep_snapshot,
    project_history,
    set_alarm,
    snapshot_row,
)
from eventstore.schema import PROJECTIONS, alarms, corrections, history, snapshots, to_stamp
from eventstore.writes import Values, Write, commit

_BATCH = 500
_SNAPSHOTS_A_BATCH = 10

# Called with the seq of the last event read.
Progress = Callable[[int], None]
# Called with each action, and the game before and after it.
Examine = Callable[[Entry, Game[Any], Game[Any]], Awaitable[None]]


class _Snapshots:
    """Those that a log of this length keeps. A large state is not written out to be thrown away."""

    def __init__(self, log: GameLog[Any], end: int) -> None:
        self._log, self._recent = log, end - RECENT_EVENTS
        self._size = 0

    def after(self, entry: Entry, game: Game[Any]) -> Values | None:
        is_recent = entry.last_seq > self._recent
        if not is_recent and self._size > SNAPSHOT_LETTERS_AN_EVENT * events_spared(*entry, game):
            return None
        if row := snapshot_row(self._log.game_id, self._log.system, *entry, game):
            self._size = len(row["state"])
        return row if row and (is_recent or row["lasting"]) else None


async def _snapshots_of(log: GameLog[Any]) -> _Snapshots:
    return _Snapshots(log, await games.event_count(log.db, log.game_id))


async def rebuild(
    log: GameLog[Any], progress: Progress = lambda _: None, examine: Examine | None = None
) -> Head[Any]:
    """In short transactions. The game can be loaded at any moment of it, if more slowly."""
    write = Write()
    for table in PROJECTIONS:
        write.add(delete(table).where(table.c.game_id == log.game_id))
    await commit(log.db, [write])

    write, head = Write(), Head(0, log.system.new_game())
    due = await _snapshots_of(log)
    async for entry, game in log.walk():
        project_history(write, log.game_id, log.system, entry.seq, entry.action, game)
        if row := due.after(entry, game):
            keep_snapshot(write, row)
        if examine:
            await examine(entry, head.game, game)
        head = Head(entry.last_seq, game)
        # A correction's marks must follow the rows that they mark.
        if len(write.steps) >= _BATCH or entry.action.first(HistoryCorrected):
            await commit(log.db, [write])
            write = Write()
            progress(head.seq)
    set_alarm(write, log.game_id, first_alarm(log.system, head.game))
    await commit(log.db, [write])
    await tallies.catch_up(log)
    progress(head.seq)
    return head


async def with_old_snapshots(db: Database) -> set[str]:
    """The ids of the games that have snapshots which this release ignores."""
    query = select(snapshots.c.game_id).where(snapshots.c.version < SNAPSHOT_VERSION).distinct()
    return {row.game_id for row in await db.rows(query)}


async def renew_snapshots(log: GameLog[Any]) -> None:
    """The old ones go last, so that a game left half done is found again."""
    due, write = await _snapshots_of(log), Write()
    async for entry, game in log.walk():
        if row := due.after(entry, game):
            keep_snapshot(write, row)
        if len(write.steps) >= _SNAPSHOTS_A_BATCH:
            await commit(log.db, [write])
            write = Write()
    old = (snapshots.c.game_id == log.game_id, snapshots.c.version < SNAPSHOT_VERSION)
    write.add(delete(snapshots).where(*old))
    await commit(log.db, [write])


async def differences(log: GameLog[Any], progress: Progress = lambda _: None) -> list[str]:
    """The names of the projections that differ from what the events give. Writes nothing."""
    stored, audit = _stored(log, history, _BATCH), _SnapshotAudit(log, await _snapshots_of(log))
    differing: set[str] = set()
    undone: set[int] = set()
    marked: set[int] = set()
    targets: set[tuple[int, int]] = set()
    game = log.system.new_game()
    async for entry, game in log.walk():
        if expected := history_row(log.game_id, log.system, *entry, game):
            row: Values = await anext(stored, {})
            if row.get("undone"):
                marked.add(row["number"])
            if _comparable(row) != _comparable(expected):
                differing.add(history.name)
        await audit.take(entry, game)
        for correction in entry.action.all(HistoryCorrected):
            undone = undone.union(correction.undone).difference(correction.restored)
        targets.update((number, entry.seq) for number in targets_of(entry.action))
        progress(entry.last_seq)

    if marked != undone or await anext(stored, {}) != {}:
        differing.add(history.name)
    if not await audit.passed():
        differing.add(snapshots.name)
    if not await tallies.are_right(log):
        differing.add(schema.tallies.name)
    kept = await log.db.rows(select(corrections).where(corrections.c.game_id == log.game_id))
    if {(row.number, row.seq) for row in kept} != targets:
        differing.add(corrections.name)
    alarm = first_alarm(log.system, game)
    row_of_alarm = await log.db.row(select(alarms.c.at).where(alarms.c.game_id == log.game_id))
    if (row_of_alarm and row_of_alarm.at) != (alarm and to_stamp(alarm)):
        differing.add(alarms.name)
    return sorted(differing)


class _SnapshotAudit:
    """All that are due must be there. Play may have kept more, and those must be right too."""

    def __init__(self, log: GameLog[Any], due: _Snapshots) -> None:
        self._log, self._due = log, due
        self._stored = _stored(log, snapshots, _SNAPSHOTS_A_BATCH)
        self._next: Values | None = None  # Read, and not yet met. Empty after the last.
        self._sound = True

    async def take(self, entry: Entry, game: Game[Any]) -> None:
        log, expected = self._log, self._due.after(entry, game)
        if self._next is None:
            self._next = await anext(self._stored, {})
        if self._next.get("seq") == entry.last_seq:
            expected = expected or snapshot_row(log.game_id, log.system, *entry, game)
            self._sound &= _is_harmless(log, self._next, expected or {})
            self._next = None
        elif expected:
            self._sound = False

    async def passed(self) -> bool:
        return self._sound and not self._next and not await anext(self._stored, None)


def _comparable(row: Values) -> Values:
    """A field added to an event since is empty in old ones, and moves only a space in `terms`."""
    return {**row, "undone": False, "terms": row.get("terms", "").split()}


def _is_harmless(log: GameLog[Any], snapshot: Values, expected: Values) -> bool:
    """An earlier release's snapshot is either ignored, or read with defaults for newer fields."""
    try:
        snapshot = {**snapshot, "lasting": expected["lasting"]}
        if snapshot == expected or snapshot["version"] < expected["version"]:
            return True
        state = log.codec.dump_state(log.codec.load_state(snapshot["state"]))
        return expected == {**snapshot, "state": state}
    except (KeyError, ValueError):  # It is stray or damaged.
        return False


async def _stored(log: GameLog[Any], table: Table, batch: int) -> AsyncIterator[Values]:
    query = select(table).where(table.c.game_id == log.game_id).order_by(table.c.seq).limit(batch)
    after = 0
    while rows := await log.db.rows(query.where(table.c.seq > after)):
        for row in rows:
            yield row._asdict()
        after = rows[-1].seq
