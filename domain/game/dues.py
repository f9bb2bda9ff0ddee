"""Setting calendar deadlines. They only ever tell people: `alarms` says when."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from domain.game import limits
from domain.game.debts import open_waits, owed_in
from domain.game.events import Event, LedgerEvent, action_key
from domain.game.fold import HistoryCorrected
from domain.game.quiet_hours import DAY, LAST_CALL, QuietHours
from domain.game.refusals import Refusal
from domain.game.state import World
from domain.game.turn import Command, GmCommand, Together, Turn
from domain.game.value import put, without
from domain.game.waits import POST, REQUEST, Due, Wait

REMINDER = timedelta(hours=3)
_SETTLED_KEPT = 20  # So that an undone answer brings its deadline back.


class DueChange(Event, abstract=True):
    due: Due

    def changes(self) -> Iterable[str]:
        return (f"due:{self.due.wait.key}",)

    def needs(self) -> Iterable[str]:
        return (action_key(self.due.wait.id),)


class DueSet(DueChange):
    was: datetime | None = None
    usual: bool = False  # Nobody typed it: the game's settings gave it.
    forgotten: tuple[str, ...] = ()  # The keys of others, long settled.

    def apply(self, world: World[Any]) -> World[Any]:
        kept = {key: due for key, due in world.dues.items() if key not in self.forgotten}
        return replace(world, dues=put(kept, self.due.wait.key, self.due))


class DueRemoved(DueChange):
    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, dues=without(world.dues, self.due.wait.key))


class DueDisowned(DueRemoved):
    """Its words were story, and go back to the reason."""

    reason: str

    def apply(self, world: World[Any]) -> World[Any]:
        world, id = super().apply(world), self.due.wait.id
        if rolls := world.requests.get(id):
            rolls = replace(rolls, roll=replace(rolls.roll, reason=self.reason))
            return replace(world, requests=put(world.requests, id, rolls))
        if posts := world.post_requests.get(id):
            posts = replace(posts, reason=self.reason)
            return replace(world, post_requests=put(world.post_requests, id, posts))
        return world


class UsualDueChosen(Event):
    before: timedelta | None
    after: timedelta | None

    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, usual_due=self.after)

    def changes(self) -> Iterable[str]:
        return ("usual_due",)


class QuietHoursChosen(Event):
    before: QuietHours
    after: QuietHours

    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, quiet_hours=self.after)

    def changes(self) -> Iterable[str]:
        return ("quiet_hours",)


class NobodyOwes(Refusal): ...


class NothingToTime(Refusal): ...


class NoDue(Refusal): ...


class DueOutOfReach(Refusal): ...


class DueIsMeant(Refusal): ...


class DueOrReason(Refusal): ...


class NoSecretDue(Refusal): ...


class QuietTooLong(Refusal): ...


def _require_ahead(span: timedelta) -> None:
    if not timedelta() < span <= limits.DURATION + 2 * DAY:
        raise DueOutOfReach


def _later(turn: Turn[Any], start: datetime, span: timedelta) -> datetime:
    """Whole days keep the hour when the clocks change."""
    zone = UTC if span % DAY else ZoneInfo(turn.ledger.time_zone)
    return (start.astimezone(zone) + span).astimezone(UTC)


def _set(turn: Turn[Any], wait: Wait, at: datetime, words: str = "", usual: bool = False) -> None:
    waits = open_waits(turn.system, turn.world)
    if wait not in waits:
        raise NobodyOwes
    _require_ahead(at - turn.now)
    old = turn.world.dues.get(wait.key)
    if old and old.at == at:
        return
    settled = [key for key, due in turn.world.dues.items() if due.wait not in waits]
    # With less time than that, the card that sets it is reminder enough.
    is_soon = at - turn.now <= REMINDER
    due = Due(wait, waits[wait][0].scene, at, turn.number, turn.now, words, reminded=is_soon)
    turn.emit(DueSet(due, old.at if old else None, usual, tuple(settled[:-_SETTLED_KEPT])))


def _reason_for(turn: Turn[Any], world: World[Any], wait: Wait) -> str:
    if posts := world.post_requests.get(wait.id):
        return posts.reason
    rolls = world.requests.get(wait.id)
    return rolls.roll.reason if rolls else turn.system.reason_for(world, wait)


def set_usual_dues(turn: Turn[Any], before: World[Any]) -> None:
    """For the requests and rounds that a decided turn has opened, and given no deadline."""
    if turn.secret or all(each.quiet or isinstance(each, LedgerEvent) for each in turn.events):
        return
    old = set(open_waits(turn.system, before))
    if any(isinstance(event, HistoryCorrected) for event in turn.events):
        # An adjustment plays a round again, and has undone the next one's deadline with it.
        old -= {due.wait for due in before.dues.values()}
    for wait in open_waits(turn.system, turn.world):
        if wait not in old and (wait.round or wait.kind in (REQUEST, POST)):
            _set_usual(turn, wait)


def _set_usual(turn: Turn[Any], wait: Wait) -> None:
    if (span := turn.world.usual_due) and wait.key not in turn.world.dues:
        _set(turn, wait, _later(turn, turn.now, span), usual=True)


class WithDue(GmCommand):
    """A command that asks for rolls, posts or moves, with their deadline."""

    command: Command
    at: datetime
    words: str = ""
    may_end_a_reason: bool = False  # Then it is refused if the command gives one.

    def decide(self, turn: Turn[Any]) -> None:
        _require_ahead(self.at - turn.now)
        before = turn.world
        old = set(owed_in(turn.system, before))
        self.command.decide(turn)
        if turn.secret and not turn.off_stage:
            raise NoSecretDue
        waits = open_waits(turn.system, turn.world)
        asked = [wait for wait, owed in waits.items() if not old.issuperset(owed)]
        parts = self.command.commands if isinstance(self.command, Together) else (self.command,)
        asked = [part.wait for part in parts if isinstance(part, KeepWaiting)] or asked
        if not asked and not turn.off_stage:
            raise NothingToTime
        for wait in asked:
            is_new = _reason_for(turn, turn.world, wait) != _reason_for(turn, before, wait)
            if is_new and self.may_end_a_reason:
                raise DueOrReason
            _set(turn, wait, self.at, self.words)


class DueCommand(GmCommand):
    is_play = False

    wait: Wait

    def find(self, turn: Turn[Any]) -> Due | None:
        """The turn moves to the scene in which the wait is."""
        owed = open_waits(turn.system, turn.world).get(self.wait)
        if not owed:
            raise NobodyOwes
        turn.scene = owed[0].scene
        return turn.world.dues.get(self.wait.key)


class KeepWaiting(DueCommand):
    """Names what is awaited already, for `WithDue`."""

    def decide(self, turn: Turn[Any]) -> None:
        self.find(turn)


class SetDue(DueCommand):
    at: datetime

    def decide(self, turn: Turn[Any]) -> None:
        self.find(turn)
        _set(turn, self.wait, self.at)


class ExtendDue(DueCommand):
    """One that is over, or was never set, counts from now."""

    by: timedelta

    def decide(self, turn: Turn[Any]) -> None:
        due = self.find(turn)
        _set(turn, self.wait, _later(turn, max(due.at, turn.now) if due else turn.now, self.by))


class RemoveDue(DueCommand):
    def decide(self, turn: Turn[Any]) -> None:
        if not (due := self.find(turn)):
            raise NoDue
        turn.emit(DueRemoved(due))


class DisownDue(DueCommand):
    def decide(self, turn: Turn[Any]) -> None:
        due = self.find(turn)
        if due is None or not due.words:
            raise DueIsMeant if due else NoDue
        reason = f"{_reason_for(turn, turn.world, self.wait)} {due.words}".strip()
        turn.emit(DueDisowned(due, reason), *turn.system.with_reason(self.wait, reason))
        _set_usual(turn, self.wait)


class ChooseUsualDue(GmCommand):
    is_play = False

    span: timedelta | None

    def decide(self, turn: Turn[Any]) -> None:
        if self.span is not None:
            _require_ahead(self.span)
        if self.span != turn.world.usual_due:
            turn.emit(UsualDueChosen(turn.world.usual_due, self.span))


class ChooseQuietHours(GmCommand):
    is_play = False

    hours: QuietHours

    def decide(self, turn: Turn[Any]) -> None:
        if self.hours.length > DAY - LAST_CALL:
            raise QuietTooLong
        if self.hours != turn.world.quiet_hours:
            turn.emit(QuietHoursChosen(turn.world.quiet_hours, self.hours))
