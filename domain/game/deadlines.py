"""Deadlines in game time: their events, and how they fall due."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from domain.game.events import Event
from domain.game.state import TIMER, Deadline, Game, World
from domain.game.turn import Command, Turn
from domain.game.value import put, without

WARNING = timedelta(minutes=5)
# Later than this the table may not have been able to reach the bot, so the GM is asked.
GRACE = timedelta(minutes=2)


def deadline_key(key: str) -> str:
    return f"deadline:{key}"


class DeadlineEvent(Event, abstract=True):
    deadline: Deadline

    def involves(self) -> Iterable[int]:
        return () if self.deadline.character is None else (self.deadline.character,)

    def changes(self) -> Iterable[str]:
        return () if self.quiet else (deadline_key(self.deadline.key),)

    def _set(
        self, world: World[Any], running: Deadline | None = None, passed: Deadline | None = None
    ) -> World[Any]:
        key = self.deadline.key
        return replace(
            world,
            deadlines=put(world.deadlines, key, running)
            if running
            else without(world.deadlines, key),
            passed=put(world.passed, key, passed) if passed else without(world.passed, key),
            halted=without(world.halted, key),
        )

    def _mark(self, world: World[Any], *, awaits_gm: bool) -> World[Any]:
        running = world.deadlines.get(self.deadline.key)
        if running is None or running.due != self.deadline.due:
            return world
        return self._set(world, replace(running, warned=True, awaits_gm=awaits_gm))


class DeadlineStarted(DeadlineEvent):
    left: timedelta

    def apply(self, world: World[Any]) -> World[Any]:
        return self._set(world, running=self.deadline)


class DeadlineResumed(DeadlineEvent):
    """Death had stopped it, and its character is back among the living."""

    left: timedelta

    def apply(self, world: World[Any]) -> World[Any]:
        return self._set(world, running=self.deadline)


class DeadlineExtended(DeadlineEvent):
    by: timedelta
    left: timedelta

    def apply(self, world: World[Any]) -> World[Any]:
        return self._set(world, running=self.deadline)


class DeadlineStopped(DeadlineEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return self._set(world)


class DeadlinePassed(DeadlineEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return self._set(world, passed=None if self.deadline.only_rings else self.deadline)


class RescuedInTime(DeadlineEvent):
    stays_dead: bool = False  # Of something else.

    def apply(self, world: World[Any]) -> World[Any]:
        return self._set(world)


class DeadlineNeared(DeadlineEvent):
    quiet = True

    left: timedelta

    def apply(self, world: World[Any]) -> World[Any]:
        return self._mark(world, awaits_gm=False)


class DeadlineQuestioned(DeadlineEvent):
    """It is due, but takes effect only at the GM's word."""

    quiet = True

    late_by: timedelta

    def apply(self, world: World[Any]) -> World[Any]:
        return self._mark(world, awaits_gm=True)


def running(world: World[Any], kind: str, character: int) -> Deadline | None:
    return world.deadlines.get(f"{kind}.{character}")


def with_time_left(deadline: Deadline, left: timedelta) -> Deadline:
    """Ticking again, with a warning to come if there is room and reason for one."""
    return replace(deadline, warned=deadline.only_rings or left <= WARNING, awaits_gm=False)


def start_deadline(
    turn: Turn[Any],
    kind: str,
    character: int,
    length: timedelta,
    since: timedelta | None = None,
    name: str = "",
) -> None:
    due = (turn.game_time if since is None else since) + length
    deadline = Deadline(kind, turn.number, due, turn.scene, character, name)
    turn.emit(DeadlineStarted(with_time_left(deadline, length), length))


def stop_deadline(turn: Turn[Any], kind: str, character: int) -> None:
    """For good: a return to life will not take it up."""
    halted = turn.world.halted.get(f"{kind}.{character}")
    if deadline := halted.deadline if halted else running(turn.world, kind, character):
        turn.emit(DeadlineStopped(deadline))


def resume_deadline(turn: Turn[Any], deadline: Deadline, stopped_at: timedelta | None) -> None:
    if stopped_at is None:
        left = turn.system.full_length(turn.world, deadline)
    else:
        left = max(deadline.due - stopped_at, timedelta())
    resumed = with_time_left(replace(deadline, due=turn.game_time + left), left)
    turn.emit(DeadlineResumed(resumed, left))
    if not left and not deadline.only_rings:
        # Or else the character would die again before anyone had read the card.
        turn.emit(DeadlineQuestioned(resumed, timedelta()))


def fall_due(turn: Turn[Any], deadline: Deadline) -> None:
    if not deadline.only_rings and turn.system.waits_for_gm(turn.world, deadline):
        turn.emit(DeadlineQuestioned(deadline, timedelta()))
    else:
        take_effect(turn, deadline, deadline.due)


def take_effect(turn: Turn[Any], deadline: Deadline, at: timedelta) -> None:
    turn.emit(DeadlinePassed(deadline))
    if deadline.kind != TIMER:
        # What it starts belongs to its own scene, wherever the GM happened to skip time.
        scene, turn.scene = turn.scene, deadline.scene
        turn.system.on_deadline(turn, deadline, at)
        turn.scene = scene


def _wakes_at(deadline: Deadline) -> timedelta:
    return deadline.due if deadline.warned else deadline.due - WARNING


def _next(world: World[Any]) -> Deadline | None:
    ticking = (deadline for deadline in world.deadlines.values() if not deadline.awaits_gm)
    return min(ticking, key=_wakes_at, default=None)


def next_alarm(game: Game[Any]) -> datetime | None:
    """The real moment at which this game next needs a `Tick`."""
    deadline = _next(game.world)
    return game.ledger.clock.when(_wakes_at(deadline)) if deadline else None


class Tick(Command):
    """Sound the earliest alarm, if it is due."""

    is_play = False

    def decide(self, turn: Turn[Any]) -> None:
        deadline = _next(turn.world)
        if not deadline or not turn.ledger.clock.running_since:
            return
        if _wakes_at(deadline) > turn.game_time:
            return
        turn.scene = deadline.scene
        late_by = turn.game_time - deadline.due
        if late_by < timedelta():
            turn.emit(DeadlineNeared(deadline, -late_by))
        elif late_by > GRACE and not deadline.only_rings:
            turn.emit(DeadlineQuestioned(deadline, late_by))
        else:
            fall_due(turn, deadline)
