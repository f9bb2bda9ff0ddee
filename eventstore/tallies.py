"""How often each face has fallen, kept so that statistics need not read the log.

Not even an undo takes a die back, so the counts only ever go on from where they stopped. They
are stored now and then, apart from any command, and a reader adds the few dice cast since.
"""

import json
import re
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, func, or_, select

from domain.game.events import Viewer
from domain.game.roll import Roll
from domain.game.rolls import RollMade, caster_of
from eventstore import games, schema
from eventstore.database import AnyRow, Database
from eventstore.dialects import upsert
from eventstore.history import Search
from eventstore.log import GameLog
from eventstore.schema import events, history, tallies
from eventstore.writes import Write, commit

TALLY_EVERY = 500  # Events.

Caster = tuple[int | None, int]  # A character, or None for free dice; and the die's sides.
Faces = dict[Caster, Counter[int]]

_SECRET = "secret"
_PERIOD = re.compile(r"\[(?!char:|confidant:)[^]]+:[^]]*]")
_CONFIDANT = re.compile(r"\[confidant:(\d+)]")

_KEEP = upsert(tallies, "seq", "faces")
_ROLLS = (
    select(events.c.type, events.c.version, events.c.data)
    .add_columns(history.c.number, history.c.confidant, history.c.terms, history.c.session)
    .where(events.c.game_id == bindparam("game"), events.c.type == RollMade.__name__)
    .where(events.c.seq > bindparam("after"), events.c.seq <= bindparam("until"))
    .where(history.c.game_id == events.c.game_id, history.c.seq == events.c.action)
    .order_by(events.c.seq)
)


class _Key(NamedTuple):
    span: str = ""  # `[session:3][chapter:2]`, or empty for the whole game.
    audience: str = ""  # `secret[2][5]` with its confidants, or empty for everyone.

    def is_known_to(self, viewer: Viewer) -> bool:
        return not self.audience or viewer.gm or f"[{viewer.member}]" in self.audience


_Counts = dict[_Key, Faces]

# The row whose `seq` says how far the game has been counted.
_WHOLE = and_(tallies.c.span == "", tallies.c.audience == "")


async def faces_of(log: GameLog[Any], search: Search) -> Faces:
    """Those that its viewer may know of, in its session. Its labels name periods."""
    marks = [] if search.session is None else [f"[session:{search.session}]"]
    marks += (f"[{label}]" for (label,) in search.labels)
    within = [tallies.c.span.contains(mark, autoescape=True) for mark in marks]
    counted, counts = await _stored(log, or_(_WHOLE, and_(*within or [tallies.c.span == ""])))
    _add(counts, await _count(log, counted, await games.event_count(log.db, log.game_id)))
    found: Faces = defaultdict(Counter)
    for key, faces in counts.items():
        is_asked_for = all(mark in key.span for mark in marks) if marks else not key.span
        if is_asked_for and key.is_known_to(search.viewer):
            for caster, fallen in faces.items():
                found[caster].update(fallen)
    return found


async def catch_up(log: GameLog[Any]) -> None:
    """Store the counts up to the end of the log. One at a time for a game."""
    counted, _ = await _stored(log, _WHOLE)
    end = await games.event_count(log.db, log.game_id)
    if end <= counted:
        return
    new = await _count(log, counted, end)
    _, counts = await _stored(log, tallies.c.span.in_({key.span for key in new}))
    _add(counts, new)
    write = Write()
    for key in new:
        faces = json.dumps([(*caster, fallen) for caster, fallen in counts[key].items()])
        write.add(_KEEP, game_id=log.game_id, seq=end, faces=faces, **key._asdict())
    await commit(log.db, [write])


async def lagging(db: Database) -> set[str]:
    """The ids of the games whose counts are far behind their logs."""
    id = schema.games.c.id
    end = select(func.max(events.c.seq)).where(events.c.game_id == id).scalar_subquery()
    counted = select(tallies.c.seq).where(tallies.c.game_id == id, _WHOLE).scalar_subquery()
    query = select(id).where(end - func.coalesce(counted, 0) > TALLY_EVERY)
    return {row.id for row in await db.rows(query)}


async def are_right(log: GameLog[Any]) -> bool:
    """As far as they go: to be behind is no fault."""
    try:
        counted, counts = await _stored(log)
    except (TypeError, ValueError):
        return False
    is_within_log = counted <= await games.event_count(log.db, log.game_id)
    return is_within_log and {_Key(): {}} | counts == await _count(log, 0, counted)


async def _stored(log: GameLog[Any], *conditions: ColumnElement[bool]) -> tuple[int, _Counts]:
    rows = await log.db.rows(select(tallies).where(tallies.c.game_id == log.game_id, *conditions))
    counts = {_Key(row.span, row.audience): _loaded(row.faces) for row in rows}
    return next((row.seq for row in rows if not row.span and not row.audience), 0), counts


def _loaded(faces: str) -> Faces:
    return {
        (who, sides): Counter({int(face): times for face, times in dict(fallen).items()})
        for who, sides, fallen in json.loads(faces)
    }


async def _count(log: GameLog[Any], after: int, until: int) -> _Counts:
    """Only `RollMade` casts a die: an adjustment or a reveal cites one that is counted already."""
    by_span: _Counts = defaultdict(lambda: defaultdict(Counter))
    for start in range(after, until, TALLY_EVERY):
        bounds = {"game": log.game_id, "after": start, "until": min(start + TALLY_EVERY, until)}
        for row in await log.db.rows(_ROLLS, bounds):
            event = log.codec.load_event(*row[:3])
            assert isinstance(event, RollMade)
            faces, caster = by_span[_key_of(row, event.roll)], caster_of(event.roll)
            for die in event.roll.dice:
                faces[caster, die.sides][die.face] += 1
    counts: _Counts = {_Key(): {}, **by_span}
    for key, faces in by_span.items():
        _add(counts, {key._replace(span=""): faces})
    return counts


def _key_of(row: AnyRow, roll: Roll) -> _Key:
    *_, number, confidant, terms, session = row
    span = f"[session:{session}]{''.join(_PERIOD.findall(terms))}"
    if roll.blind:
        return _Key(span, _SECRET)
    if number >= 0:
        return _Key(span)
    confidants = (confidant, *_CONFIDANT.findall(terms))
    return _Key(span, _SECRET + "".join(f"[{each}]" for each in confidants if each is not None))


def _add(counts: _Counts, more: _Counts) -> None:
    for key, faces in more.items():
        own = counts.setdefault(key, {})
        for caster, fallen in faces.items():
            own.setdefault(caster, Counter()).update(fallen)
