"""Moving a track, and what follows when a sheet's numbers change: states and their deadlines."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from enum import StrEnum
from typing import Any

from domain.game.deadlines import (
    RescuedInTime,
    deadline_key,
    running,
    start_deadline,
    stop_deadline,
)
from domain.game.events import CharacterEvent, Event, SheetEvent, Viewer, is_veiled
from domain.game.refusals import Refusal, TooMany
from domain.game.state import Game, World, name_key
from domain.game.turn import GmCommand, Turn
from domain.game.value import Value, put
from domain.own.rulebook.limits import NUMBER
from domain.own.rulebook.model import State, named
from domain.own.rulebook.sheets import Sheet, clamped, sheet_of
from domain.own.state import OwnGame, Shifts, sheet_key, tag_of, with_written

MOST_DEADLINES = 500
MOST_CHANGES = 8000  # In one action, which an import must be able to take.


class Level(Value):
    current: int
    greatest: int


class Cause(StrEnum):
    ORDER = "order"  # A GM's.
    SHEET = "sheet"  # Another number, or the rules, changed.
    OUTCOME = "outcome"
    REROLL = "reroll"  # Its price.
    DEADLINE = "deadline"
    TAKEN_BACK = "taken_back"  # By a reroll or a rescue.


class TrackMoved(SheetEvent):
    track: str
    before: Level | None  # None: it is new on this sheet.
    after: Level
    cause: Cause = Cause.SHEET
    reason: str = ""

    def apply(self, world: World[OwnGame]) -> World[OwnGame]:
        levels = world.system.written(self.character).levels
        moved = put(levels, name_key(self.track), self.after.current)
        return with_written(world, self.character, levels=moved)

    def changes(self) -> Iterable[str]:
        return (sheet_key(self.character, "level", self.track),)


class NumbersWritten(SheetEvent):
    before: dict[str, int]  # As the sheet showed them, for those that it had.
    after: dict[str, int | None]  # None: rubbed out.

    def apply(self, world: World[OwnGame]) -> World[OwnGame]:
        keys = set(map(name_key, self.after))
        old = world.system.written(self.character).numbers
        numbers = {
            name: n for name, n in old.items() if name in self.after or name_key(name) not in keys
        }
        kept = {name: n for name, n in (numbers | self.after).items() if n is not None}
        return with_written(world, self.character, numbers=kept)

    def changes(self) -> Iterable[str]:
        return (sheet_key(self.character, "number", name) for name in self.after)


class UnseenIfHidden(CharacterEvent, abstract=True):
    """Even that it happened would tell where a hidden character's numbers are."""

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event | None:
        return None if is_veiled(self.character, viewer, game) else self


class StateEvent(UnseenIfHidden, abstract=True):
    """Only news: a state holds while its condition does."""

    state: str

    def changes(self) -> Iterable[str]:
        return (sheet_key(self.character, "state", self.state),)

    def needs(self) -> Iterable[str]:
        return (deadline_key(f"{deadline_kind(self.state)}.{self.character}"),)


class StateEntered(StateEvent):
    modifier: int = 0


class StateLeft(StateEvent): ...


class CountdownWithheld(UnseenIfHidden):
    """No room for one more deadline. It is not a refusal, since dice or time may have caused it."""

    state: str


class GoneFromRules(Refusal):
    name: str


class PastBounds(Refusal):
    character: int
    name: str
    low: int
    high: int


def deadline_kind(state: str) -> str:
    return f"s{tag_of(state)}"


def counting_down(sheet: Sheet) -> dict[str, State]:
    """The states that hold and have a countdown, by their deadlines' kinds."""
    return {deadline_kind(state.name): state for state, _ in sheet.states if state.countdown}


def levels_of(state: OwnGame, sheet: Sheet) -> dict[str, Level]:
    names = (track.name for track in state.rules.tracks if track.name in sheet.numbers)
    return {name: Level(sheet.numbers[name], sheet.bounds[name].high) for name in names}


class Before(Value):
    """A sheet as it was, under the rules as they were. The default is that of a newcomer."""

    levels: tuple[tuple[str, Level], ...] = ()  # By `name_key`.
    states: tuple[State, ...] = ()

    @classmethod
    def of(cls, state: OwnGame, character: int) -> "Before":
        sheet = state.sheet(character)
        levels = ((name_key(name), level) for name, level in levels_of(state, sheet).items())
        return cls(tuple(levels), tuple(each.state for each in sheet.states))


def settle(
    turn: Turn[OwnGame],
    character: int,
    before: Before,
    moved: Mapping[str, int] | None = None,
    cause: Cause = Cause.SHEET,
    reason: str = "",
    since: timedelta | None = None,
) -> None:
    """Emit how the sheet now differs from `before`, with the `moved` tracks at these values.

    The others are clamped, and never refilled. A new deadline counts from the game time `since`.
    """
    written, was, moved = turn.state.written(character), dict(before.levels), moved or {}
    levels = written.levels | {key: level.current for key, level in was.items()}
    levels |= {name_key(name): value for name, value in moved.items()}
    sheet = sheet_of(turn.state.rules, written.numbers, levels)
    # «Nothing changes» would tell the table that a hidden track is full, or empty.
    tells_anyway = cause is not Cause.SHEET and turn.character(character).hidden
    for name, level in sorted(
        levels_of(turn.state, sheet).items(), key=lambda x: x[0] not in moved
    ):
        old = was.get(name_key(name))
        if name in moved and (level != old or tells_anyway):
            turn.emit(TrackMoved(character, name, old, level, cause, reason))
        elif level != old:
            turn.emit(TrackMoved(character, name, old, level))
    _follow_states(turn, character, before.states, sheet, since)


def _follow_states(
    turn: Turn[OwnGame],
    character: int,
    held: tuple[State, ...],
    sheet: Sheet,
    since: timedelta | None,
) -> None:
    was = {name_key(each.name): each for each in held}
    now = {name_key(each.state.name) for each in sheet.states}
    turn.emit(*(StateLeft(character, each.name) for key, each in was.items() if key not in now))
    world, wanted = turn.world, counting_down(sheet)
    for deadline in (*world.deadlines.values(), *(each.deadline for each in world.halted.values())):
        is_a_states = deadline.kind == deadline_kind(deadline.name)
        if deadline.character == character and is_a_states and deadline.kind not in wanted:
            stop_deadline(turn, deadline.kind, character)
    # Help that came in time ends a countdown, though it brings back the state that had it.
    rescued = {each.deadline.kind for each in turn.events if isinstance(each, RescuedInTime)}
    in_play = world.characters[character].in_play
    for state, modifier in sheet.states:
        earlier = was.get(name_key(state.name))
        if earlier is None:
            turn.emit(StateEntered(character, state.name, modifier))
        is_new = state.countdown and not (earlier and earlier.countdown)
        if is_new and in_play and deadline_kind(state.name) not in rescued:
            count_down(turn, character, state, since)


def catch_up(turn: Turn[OwnGame], character: int) -> None:
    """Fit his deadlines to his states: the rules may have changed while he was off stage."""
    sheet = turn.state.sheet(character)
    untimed = tuple(replace(each.state, countdown=None) for each in sheet.states)
    _follow_states(turn, character, untimed, sheet, None)


def count_down(
    turn: Turn[OwnGame], character: int, state: State, since: timedelta | None = None
) -> None:
    """Start the state's deadline, if it has one that is not running already."""
    kind = deadline_kind(state.name)
    if not state.countdown or running(turn.world, kind, character):
        return
    if len(turn.world.deadlines) < MOST_DEADLINES:
        start_deadline(turn, kind, character, state.countdown.length, since, state.name)
    else:
        turn.emit(CountdownWithheld(character, state.name))


def move(
    turn: Turn[OwnGame],
    character: int,
    track: str,
    to: int,
    cause: Cause,
    reason: str = "",
    since: timedelta | None = None,
) -> None:
    settle(turn, character, Before.of(turn.state, character), {track: to}, cause, reason, since)


def shifts_in(events: Iterable[Event], cause: Cause) -> Shifts:
    moves = (each for each in events if isinstance(each, TrackMoved) and each.cause is cause)
    return tuple((e.track, e.after.current - e.before.current) for e in moves if e.before)


def shift_tracks(turn: Turn[OwnGame], character: int, shifts: Shifts, cause: Cause) -> None:
    """Those that the rules still have."""
    for name, shift in shifts:
        track, numbers = named(turn.state.rules.tracks, name), turn.state.sheet(character).numbers
        if track and track.name in numbers:
            move(turn, character, track.name, numbers[track.name] + shift, cause)


def take_back(turn: Turn[OwnGame], character: int, shifts: Shifts) -> None:
    back = tuple((name, -shift) for name, shift in reversed(shifts))
    shift_tracks(turn, character, back, Cause.TAKEN_BACK)


class TrackCommand(GmCommand):
    characters: tuple[int, ...]
    track: str

    def decide(self, turn: Turn[OwnGame]) -> None:
        track = named(turn.state.rules.tracks, self.track)
        if track is None:
            raise GoneFromRules(self.track)
        for character in self.characters:
            self.change(turn, turn.living(character).id, track.name)
            require_few_changes(turn)

    def change(self, turn: Turn[OwnGame], character: int, track: str) -> None:
        raise NotImplementedError


class ShiftTrack(TrackCommand):
    """Stops at the track's bounds."""

    by: int
    reason: str = ""

    def change(self, turn: Turn[OwnGame], character: int, track: str) -> None:
        level = turn.state.sheet(character).number(track)
        move(turn, character, track, level + self.by, Cause.ORDER, self.reason)


class SetTrack(TrackCommand):
    to: int
    greatest: int | None = None
    reason: str = ""

    def change(self, turn: Turn[OwnGame], character: int, track: str) -> None:
        before, sheet = Before.of(turn.state, character), turn.state.sheet(character)
        sheet.number(track)  # Refuses a track that cannot be worked out.
        if self.greatest not in (None, high := sheet.bounds[track].high):
            require_within(character, track, self.greatest or 0, sheet.bounds[track].low, NUMBER)
            turn.emit(NumbersWritten(character, {track: high}, {track: self.greatest}))
        within = turn.state.sheet(character).bounds[track]
        if not turn.character(character).hidden:  # A refusal would tell his bounds.
            require_within(character, track, self.to, *within)
        settle(turn, character, before, {track: clamped(self.to, within)}, Cause.ORDER, self.reason)


def require_few_changes(turn: Turn[OwnGame]) -> None:
    """For a command about many characters, after each of them."""
    if len(turn.events) > MOST_CHANGES:
        raise TooMany("changes", MOST_CHANGES)


def require_within(character: int, name: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise PastBounds(character, name, low, high)
