"""Game sessions, and the clock that runs only while the table is playing."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from domain.game import limits
from domain.game.events import LedgerEvent
from domain.game.fairness import renew_dice
from domain.game.refusals import Refusal
from domain.game.state import Ledger, Pace, Session
from domain.game.turn import GmCommand, Turn, require_length


class SessionStarted(LedgerEvent):
    number: int
    title: str = ""

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, session=Session(self.number, self.title, open=True))


class SessionEnded(LedgerEvent):
    number: int

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, session=replace(ledger.session, open=False))


class ClocksStopped(LedgerEvent):
    reason: str = ""

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, clock=ledger.clock.switched(at, ledger.clock.pace, paused=True))


class ClocksStarted(LedgerEvent):
    reason: str = ""

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, clock=ledger.clock.switched(at, ledger.clock.pace, paused=False))


class PaceChosen(LedgerEvent):
    pace: Pace

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, clock=ledger.clock.switched(at, self.pace, ledger.clock.paused))


class NoOpenSession(Refusal): ...


class AlreadyPaused(Refusal): ...


class NotPaused(Refusal): ...


def ensure_session(turn: Turn[Any], title: str = "") -> None:
    if not turn.ledger.session.open:
        turn.emit(SessionStarted(turn.ledger.session.number + 1, title))


def stop_clocks(turn: Turn[Any]) -> None:
    if not turn.ledger.clock.paused:
        turn.emit(ClocksStopped())


def close_session(turn: Turn[Any]) -> None:
    if turn.ledger.session.open:
        turn.emit(SessionEnded(turn.ledger.session.number))
        renew_dice(turn)


class StartSession(GmCommand):
    is_play = False

    title: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        require_length("name", self.title, limits.NAME)
        close_session(turn)
        ensure_session(turn, self.title)
        if turn.ledger.clock.paused:
            turn.emit(ClocksStarted())


class EndSession(GmCommand):
    is_play = False

    def decide(self, turn: Turn[Any]) -> None:
        if not turn.ledger.session.open:
            raise NoOpenSession
        close_session(turn)
        stop_clocks(turn)


class Pause(GmCommand):
    is_play = False

    reason: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        if turn.ledger.clock.paused:
            raise AlreadyPaused
        turn.emit(ClocksStopped(self.reason))


class Resume(GmCommand):
    reason: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        if not turn.ledger.clock.paused:
            raise NotPaused
        turn.emit(ClocksStarted(self.reason))


class ChoosePace(GmCommand):
    is_play = False

    pace: Pace

    def decide(self, turn: Turn[Any]) -> None:
        if self.pace is not turn.ledger.clock.pace:
            turn.emit(PaceChosen(self.pace))
