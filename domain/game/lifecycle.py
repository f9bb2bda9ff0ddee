"""Starting and archiving a game, its GMs, and its settings."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from domain.game import limits
from domain.game.events import Event, LedgerEvent
from domain.game.fairness import renew_dice
from domain.game.refusals import OutOfRange, Refusal
from domain.game.sessions import PaceChosen, close_session, ensure_session, stop_clocks
from domain.game.state import Ledger, Pace, World
from domain.game.turn import Command, GmCommand, Turn, require_length
from domain.game.value import put


class GameStarted(LedgerEvent):
    system: str
    title: str
    gm: int

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, title=self.title, gms=(self.gm,))


class GameRenamed(LedgerEvent):
    before: str
    after: str

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, title=self.after)


class GameEnded(LedgerEvent):
    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, ended=True)


class GameReopened(LedgerEvent):
    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, ended=False)


class GmsChanged(LedgerEvent):
    before: tuple[int, ...]
    after: tuple[int, ...]

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, gms=self.after)


class TimeZoneChosen(LedgerEvent):
    before: str
    after: str

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, time_zone=self.after)


class HouseRuleChanged(Event):
    rule: str
    before: int
    after: int

    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, house_rules=put(world.house_rules, self.rule, self.after))

    def changes(self) -> Iterable[str]:
        return (f"rule:{self.rule}",)


class LastGm(Refusal): ...


class ChatOwnerOnly(Refusal): ...


class StartGame(Command):
    is_play = False

    gm: int
    title: str = ""
    pace: Pace = Pace.LIVE
    set_up: Command | None = None  # What its system needs from the first, such as its rules.

    def decide(self, turn: Turn[Any]) -> None:
        require_length("name", self.title, limits.NAME)
        turn.emit(GameStarted(turn.system.key, self.title, self.gm), PaceChosen(self.pace))
        ensure_session(turn)
        renew_dice(turn)
        if self.set_up:
            self.set_up.decide(turn)


class EndGame(GmCommand):
    is_play = False

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(GameEnded())
        close_session(turn)
        stop_clocks(turn)


class ReopenGame(GmCommand):
    is_play = False
    works_in_archive = True

    def decide(self, turn: Turn[Any]) -> None:
        if turn.ledger.ended:
            turn.emit(GameReopened())


class ChangeGms(GmCommand):
    """Handing over adds one member and removes another."""

    is_play = False
    works_in_archive = True

    add: int | None = None
    remove: int | None = None

    def decide(self, turn: Turn[Any]) -> None:
        before = turn.ledger.gms
        after = tuple(gm for gm in before if gm != self.remove)
        if self.add is not None and self.add not in after:
            after += (self.add,)
        if not after:
            raise LastGm
        if set(after) != set(before):
            turn.emit(GmsChanged(before, after))


class TakeOver(Command):
    """The chat's owner becomes a GM, so that a game outlives a GM who has left."""

    is_play = False
    works_in_archive = True

    def decide(self, turn: Turn[Any]) -> None:
        if not turn.by.owns_chat:
            raise ChatOwnerOnly
        ChangeGms(add=turn.by.member).decide(turn)


class RenameGame(GmCommand):
    is_play = False

    title: str

    def decide(self, turn: Turn[Any]) -> None:
        require_length("name", self.title, limits.NAME)
        if self.title != turn.ledger.title:
            turn.emit(GameRenamed(turn.ledger.title, self.title))


class ChooseTimeZone(GmCommand):
    is_play = False

    zone: str

    def decide(self, turn: Turn[Any]) -> None:
        if self.zone != turn.ledger.time_zone:
            turn.emit(TimeZoneChosen(turn.ledger.time_zone, self.zone))


class ChangeHouseRule(GmCommand):
    is_play = False

    rule: str
    value: int

    def decide(self, turn: Turn[Any]) -> None:
        bounds = turn.system.house_rules_of(turn.world)[self.rule]
        if not bounds.low <= self.value <= bounds.high:
            raise OutOfRange(bounds.low, bounds.high)
        if self.value != turn.house_rule(self.rule):
            turn.emit(HouseRuleChanged(self.rule, turn.house_rule(self.rule), self.value))
