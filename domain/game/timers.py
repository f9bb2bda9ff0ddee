"""The GM's hand on time: timers, skips, extensions and rescues."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from itertools import takewhile
from typing import Any

from domain.game import limits
from domain.game.characters import bring_back, offer_choice
from domain.game.deadlines import (
    DeadlineExtended,
    DeadlineStarted,
    DeadlineStopped,
    RescuedInTime,
    deadline_key,
    fall_due,
    take_effect,
    with_time_left,
)
from domain.game.events import Event
from domain.game.refusals import Refusal, TooMany
from domain.game.rolls import RollMade
from domain.game.state import TIMER, Deadline, World
from domain.game.turn import GmCommand, Turn, require_length


class TimeSkipped(Event):
    duration: timedelta
    characters: tuple[int, ...]  # Empty: for everyone.
    deadlines: tuple[str, ...]
    reason: str = ""

    def involves(self) -> Iterable[int]:
        return self.characters

    def apply(self, world: World[Any]) -> World[Any]:
        nearer = {
            key: replace(deadline, due=deadline.due - self.duration)
            if key in self.deadlines
            else deadline
            for key, deadline in world.deadlines.items()
        }
        return replace(world, deadlines=nearer)

    def changes(self) -> Iterable[str]:
        return map(deadline_key, self.deadlines)


class DeadlineGone(Refusal): ...


class BadDuration(Refusal): ...


class SkipCrossesDeadlines(Refusal):
    """Not a no: the GM is shown what would happen, and asked."""

    events: tuple[Event, ...]


def require_duration(duration: timedelta) -> None:
    if not timedelta() < duration <= limits.DURATION:
        raise BadDuration


class SetTimer(GmCommand):
    duration: timedelta
    name: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        require_duration(self.duration)
        require_length("name", self.name, limits.NAME)
        if sum(d.kind == TIMER for d in turn.world.deadlines.values()) >= limits.TIMERS:
            raise TooMany("timers", limits.TIMERS)
        due = turn.game_time + self.duration
        timer = Deadline(TIMER, turn.number, due, turn.scene, name=self.name, warned=True)
        turn.emit(DeadlineStarted(timer, self.duration))


class SkipTime(GmCommand):
    duration: timedelta
    characters: tuple[int, ...] = ()
    confirmed: bool = False
    reason: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        require_duration(self.duration)
        for character in self.characters:
            turn.character(character)
        moved = tuple(deadline.key for deadline in self._affected(turn))
        turn.emit(TimeSkipped(self.duration, self.characters, moved, self.reason))
        skipped = len(turn.events)
        while overdue := [d for d in self._affected(turn) if d.due <= turn.game_time]:
            fall_due(turn, min(overdue, key=lambda deadline: deadline.due))
        if len(turn.events) > skipped and not self.confirmed:
            # The GM may yet say no, and must not have seen the next die by then.
            foreseen = takewhile(lambda e: not isinstance(e, RollMade), turn.events[skipped:])
            raise SkipCrossesDeadlines(tuple(foreseen))

    def _affected(self, turn: Turn[Any]) -> list[Deadline]:
        return [
            deadline
            for deadline in turn.world.deadlines.values()
            if not deadline.awaits_gm
            and (not self.characters or deadline.character in self.characters)
        ]


class DeadlineRuling(GmCommand):
    key: str
    number: int

    def find(self, among: Mapping[str, Deadline]) -> Deadline:
        deadline = among.get(self.key)
        if deadline is None or deadline.number != self.number:
            raise DeadlineGone
        return deadline


class ExtendDeadline(DeadlineRuling):
    by: timedelta

    def decide(self, turn: Turn[Any]) -> None:
        require_duration(self.by)
        deadline = self.find(turn.world.deadlines)
        due = max(deadline.due, turn.game_time) + self.by
        left = due - turn.game_time
        extended = with_time_left(replace(deadline, due=due), left)
        turn.emit(DeadlineExtended(extended, self.by, left))


class CancelDeadline(DeadlineRuling):
    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(DeadlineStopped(self.find(turn.world.deadlines)))


class ApplyDeadline(DeadlineRuling):
    def decide(self, turn: Turn[Any]) -> None:
        deadline = self.find(turn.world.deadlines)
        if not deadline.awaits_gm:
            raise DeadlineGone
        # The next deadline counts from now: nobody could act while this one hung.
        take_effect(turn, deadline, turn.game_time)


class Rescue(DeadlineRuling):
    """Help came in time, whether or not the deadline has since taken effect."""

    def decide(self, turn: Turn[Any]) -> None:
        deadline = self.find({**turn.world.passed, **turn.world.deadlines})
        if deadline.character is None or deadline.only_rings:
            raise DeadlineGone
        character = turn.character(deadline.character)
        dead = not character.alive
        returns = dead and turn.system.led_to_death(turn.world, deadline)
        turn.emit(RescuedInTime(deadline, stays_dead=dead and not returns))
        if returns:
            bring_back(turn, deadline.character, rescued_from=deadline)
        turn.system.on_rescue(turn, deadline)
        if returns:
            offer_choice(turn, character)
