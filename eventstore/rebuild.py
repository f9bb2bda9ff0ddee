"""Remaking a game's projections from its events, or checking that they need no remaking."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from sqlalchemy import Table, delete, select

from domain.game.alarms import first_alarm
from domain.game.fold import HistoryCorrected
from domain.game.standing import targets_of
from domain.game.state import Game
from eventstore.log import Entry, GameLog, Head
from eventstore.projections import history_row, project_action, set_alarm, snapshot_row
from eventstore.schema import PROJECTIONS, alarms, corrections, history, snapshots, to_stamp
from eventstore.writes import Values, Write, commit

_BATCH = 500

# Called with the seq of the last event read.
Progress = Callable[[int], None]
# Called with each action, and the game before and after it.
Examine = Callable[[Entry, Game[Any], Game[Any]], Awaitable[None]]


async def rebuild(
    log: GameLog[Any], progress: Progress = lambda _: None, examine: Examine | None = None
) -> Head[Any]:
    """In short transactions. The game can be loaded at any moment of it, if more slowly."""
    write = Write()
    for table in PROJECTIONS:
        write.add(delete(table).where(table.c.game_id == log.game_id))
    await commit(log.db, [write])

    write, head = Write(), Head(0, log.system.new_game())
    async for entry, game in log.walk():
        project_action(write, log.game_id, log.system, entry.seq, entry.action, game)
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
    progress(head.seq)
    return head


async def differences(log: GameLog[Any], progress: Progress = lambda _: None) -> list[str]:
    """The names of the projections that differ from what the events give. Writes nothing."""
    stored = {table: _stored(log, table) for table in (history, snapshots)}
    differing: set[str] = set()
    undone: set[int] = set()
    marked: set[int] = set()
    targets: set[tuple[int, int]] = set()
    game = log.system.new_game()
    async for entry, game in log.walk():
        source = (log.game_id, log.system, entry.seq, entry.action, game)
        if expected := history_row(*source):
            row: Values = await anext(stored[history], {})
            if row.get("undone"):
                marked.add(row["number"])
            if _comparable(row) != _comparable(expected):
                differing.add(history.name)
        if expected := snapshot_row(*source):
            row = await anext(stored[snapshots], {})
            if row != expected and not _is_harmless(log, row, expected):
                differing.add(snapshots.name)
        for correction in entry.action.all(HistoryCorrected):
            undone = undone.union(correction.undone).difference(correction.restored)
        targets.update((number, entry.seq) for number in targets_of(entry.action))
        progress(entry.last_seq)

    differing.update([table.name for table, rows in stored.items() if await anext(rows, None)])
    if marked != undone:
        differing.add(history.name)
    kept = await log.db.rows(select(corrections).where(corrections.c.game_id == log.game_id))
    if {(row.number, row.seq) for row in kept} != targets:
        differing.add(corrections.name)
    alarm = first_alarm(log.system, game)
    row_of_alarm = await log.db.row(select(alarms.c.at).where(alarms.c.game_id == log.game_id))
    if (row_of_alarm and row_of_alarm.at) != (alarm and to_stamp(alarm)):
        differing.add(alarms.name)
    return sorted(differing)


def _comparable(row: Values) -> Values:
    """A field added to an event since is empty in old ones, and moves only a space in `terms`."""
    return {**row, "undone": False, "terms": row.get("terms", "").split()}


def _is_harmless(log: GameLog[Any], snapshot: Values, expected: Values) -> bool:
    """An earlier release's snapshot is either ignored, or read with defaults for newer fields."""
    try:
        return snapshot["version"] < expected["version"] or expected == {
            **snapshot,
            "state": log.codec.dump_state(log.codec.load_state(snapshot["state"])),
        }
    except (KeyError, ValueError):  # It is missing or damaged.
        return False


async def _stored(log: GameLog[Any], table: Table) -> AsyncIterator[Values]:
    query = select(table).where(table.c.game_id == log.game_id).order_by(table.c.seq).limit(_BATCH)
    after = 0
    while rows := await log.db.rows(query.where(table.c.seq > after)):
        for row in rows:
            yield row._asdict()
        after = rows[-1].seq
