"""What is derived from each action: its history row, a snapshot now and then, the next alarm."""

from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from datetime import datetime
from enum import Enum
from typing import Any

from sqlalchemy import bindparam, delete, update

from domain.game.alarms import first_alarm
from domain.game.events import PUBLIC, Action, Event, NumbersVeiled
from domain.game.fold import HistoryCorrected, corrected_by
from domain.game.posts import PostEvent
from domain.game.rolls import rolls_of
from domain.game.standing import targets_of
from domain.game.state import Game, S, name_key
from domain.game.system import System
from domain.game.visibility import view_action
from eventstore.codec import codec_for
from eventstore.dialects import upsert
from eventstore.schema import alarms, corrections, history, snapshots, to_stamp
from eventstore.writes import Values, Write

# Raise it when the state's fields change their meaning: older snapshots are then ignored.
SNAPSHOT_VERSION = 3
SNAPSHOT_EVERY = 50
# Within so many events of the log's end every snapshot is kept, for undos of recent actions.
RECENT_EVENTS = 100
# Further back, one is kept if it takes no more than this for each event that it spares a reader.
# So a large game has them further apart, and they grow as the log does whatever the state's size.
SNAPSHOT_LETTERS_AN_EVENT = 128

_CHAPTER = "chapter:"

_HISTORY = upsert(history, *(c.name for c in history.columns if not c.primary_key))
_SNAPSHOT = upsert(snapshots, *(c.name for c in snapshots.columns if not c.primary_key))
_THIN = delete(snapshots).where(
    snapshots.c.game_id == bindparam("game"),
    snapshots.c.seq.between(bindparam("first"), bindparam("last")),
    ~snapshots.c.lasting,
)
_MARK = (
    update(history)
    .where(history.c.game_id == bindparam("game"), history.c.number == bindparam("target"))
    .values(undone=bindparam("now_undone"))
)
_CORRECTION = upsert(corrections)
_SET_ALARM = upsert(alarms, "at")


def project(
    write: Write,
    game_id: str,
    system: System[S],
    seq: int,
    action: Action,
    before: Game[S],
    after: Game[S],
) -> None:
    project_action(write, game_id, system, seq, action, after)
    if (alarm := first_alarm(system, after)) != first_alarm(system, before):
        set_alarm(write, game_id, alarm)


def project_action(
    write: Write, game_id: str, system: System[S], seq: int, action: Action, after: Game[S]
) -> None:
    project_history(write, game_id, system, seq, action, after)
    if row := snapshot_row(game_id, system, seq, action, after):
        keep_snapshot(write, row)
        # The snapshot before this one has seen to those further back.
        first, last = seq - SNAPSHOT_EVERY - RECENT_EVENTS, row["seq"] - RECENT_EVENTS
        write.add(_THIN, game=game_id, first=first, last=last)


def project_history(
    write: Write, game_id: str, system: System[S], seq: int, action: Action, after: Game[S]
) -> None:
    if row := history_row(game_id, system, seq, action, after):
        write.steps.append((_HISTORY, row))
    for correction in action.all(HistoryCorrected):
        for number in correction.undone + correction.restored:
            write.add(_MARK, game=game_id, target=number, now_undone=number in correction.undone)
    for number in targets_of(action):
        write.add(_CORRECTION, game_id=game_id, number=number, seq=seq)


def keep_snapshot(write: Write, row: Values) -> None:
    write.steps.append((_SNAPSHOT, row))


def set_alarm(write: Write, game_id: str, at: datetime | None) -> None:
    """One statement both sets and clears it, so that the last of several changes is what stays."""
    write.add(_SET_ALARM, game_id=game_id, at=to_stamp(at) if at else None)


def history_row(
    game_id: str, system: System[S], seq: int, action: Action, after: Game[S]
) -> Values | None:
    post = action.first(PostEvent)
    if post and not action.secret and post.seen_by(PUBLIC, after) is not post:
        post = None  # A search must not find the words of a hidden character's description.
    if not action.number and not post:
        return None
    return {
        "game_id": game_id,
        "seq": seq,
        "last_seq": seq + len(action.events) - 1,
        "number": action.number,
        "confidant": action.confidant,
        "scene": action.scene,
        "session": after.ledger.session.number,
        "undoable": action.undoable,
        "undone": False,
        "post_id": post and post.post,
        "terms": _terms(system, action, after),
        "chapter": chapter_in(system.tags(after.world)),
    }


def chapter_in(labels: Iterable[str]) -> int | None:
    """Of a system's tags, this one has a column and an index."""
    numbers = (each.removeprefix(_CHAPTER) for each in labels if each.startswith(_CHAPTER))
    return next(map(int, numbers), None)


def snapshot_row(
    game_id: str, system: System[S], seq: int, action: Action, after: Game[S]
) -> Values | None:
    """One follows each correction too, so that loading a game never has to look far back."""
    if not (spared := events_spared(seq, action, after)):
        return None
    state = codec_for(system).dump_state(after)
    return {
        "game_id": game_id,
        "seq": seq + len(action.events) - 1,
        "version": SNAPSHOT_VERSION,
        "public_actions": after.ledger.public_actions,
        "secret_actions": after.ledger.secret_actions,
        "state": state,
        "lasting": len(state) <= SNAPSHOT_LETTERS_AN_EVENT * spared,
    }


def events_spared(seq: int, action: Action, after: Game[Any]) -> int:
    """How much reading a snapshot after this action would save. 0 if none is due.

    As on a ruler, every 50th event has a mark, every 100th a longer one, then every 200th.
    """
    marks = (seq - 1) // SNAPSHOT_EVERY ^ (seq + len(action.events) - 1) // SNAPSHOT_EVERY
    spared = SNAPSHOT_EVERY << marks.bit_length() - 1 if marks else 0
    if action.first(HistoryCorrected):
        # A secret's number does not tell how far back it is.
        latest = after.ledger.public_actions
        reaches = (latest - number + 1 if number > 0 else seq for number in corrected_by([action]))
        return max(1, spared, *reaches)
    return spared


def _terms(system: System[S], action: Action, after: Game[S]) -> str:
    """`[HealthLost][char:7][chapter:2]`, then the words. Each as the action's audience sees it."""
    seen = action if action.secret else view_action(after, action, PUBLIC)
    events = seen.events if seen else ()
    labels = list(map(label_of, events))
    labels += (f"char:{who}" for event in events for who in event.involves())
    labels += (roll.verdict for roll in rolls_of(action) if roll.verdict)
    labels += system.tags(after.world)
    labels += map(confidant_label, sorted(action.confidants - {action.confidant}))
    typed = (word for event in events for word in typed_words(event, system.searched_fields))
    words = " ".join(dict.fromkeys(typed))
    tags = "".join(f"[{label}]" for label in dict.fromkeys(labels))
    return f"{tags} {name_key(words).replace('[', ' ')}"


def confidant_label(member: int) -> str:
    """For a secret's confidants but the first, who has a column."""
    return f"confidant:{member}"


def label_of(event: Event) -> str:
    return event.instead_of if isinstance(event, NumbersVeiled) else type(event).__name__


def typed_words(value: Any, searched: frozenset[str]) -> Iterator[str]:
    """What people typed into an event, at any depth."""
    for name, field in vars(value).items():
        if field is None or isinstance(field, int):
            continue
        for item in field if isinstance(field, tuple) else (field,):
            if isinstance(item, str):
                if name in searched and not isinstance(item, Enum):
                    yield item
            elif is_dataclass(item):
                yield from typed_words(item, searched)
