"""When a game next needs the clock, and what a calendar deadline does then."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from domain.game.absences import is_player_away, lapses
from domain.game.deadlines import Tick, next_alarm
from domain.game.debts import open_waits
from domain.game.dues import REMINDER
from domain.game.events import Event
from domain.game.state import Game, S, World
from domain.game.system import Owed, System
from domain.game.turn import Command, Turn
from domain.game.value import put
from domain.game.waits import Due


class DueAlarm(Event, abstract=True):
    quiet = True

    due: Due

    def _marked(self, world: World[Any], **marks: Any) -> World[Any]:
        due = world.dues.get(self.due.wait.key)
        if due is None or due.number != self.due.number:
            return world
        return replace(world, dues=put(world.dues, due.wait.key, replace(due, **marks)))


class DueReminded(DueAlarm):
    characters: tuple[int, ...]  # Those who still owe, less any whose player is away.

    def apply(self, world: World[Any]) -> World[Any]:
        return self._marked(world, reminded=True)


class DueExpired(DueAlarm):
    """The GM is told. Nothing happens to anyone."""

    characters: tuple[int, ...]

    def apply(self, world: World[Any]) -> World[Any]:
        return self._marked(world, reported=True)


class DuePutOff(DueAlarm):
    """It was late to ring, after an outage or a pause, and by then the hours were quiet."""

    at: datetime

    def apply(self, world: World[Any]) -> World[Any]:
        return self._marked(world, since=self.at)


def _rings_at(game: Game[Any], due: Due) -> datetime:
    quiet, zone = game.world.quiet_hours, game.ledger.time_zone
    if not due.reminded:
        reminder = quiet.earlier(due.at - REMINDER, zone)
        if reminder <= due.since:
            reminder = quiet.later(max(due.at - REMINDER, due.since), zone)
        if reminder < due.at:
            return reminder
    return quiet.later(max(due.at, due.since), zone)


def _running(system: System[S], game: Game[S]) -> list[tuple[datetime, Due, list[Owed]]]:
    if not game.world.dues or game.ledger.clock.paused:
        return []
    return [
        (_rings_at(game, due), due, owed)
        for wait, owed in open_waits(system, game.world).items()
        if (due := game.world.dues.get(wait.key)) and not due.reported
    ]


def first_alarm(system: System[S], game: Game[S]) -> datetime | None:
    """The real moment at which this game next needs a `SoundAlarm`."""
    calendar = (at for at, _, _ in _running(system, game))
    returns = (each.until for each in lapses(game))
    return min(filter(None, (next_alarm(game), *calendar, *returns)), default=None)


class SoundAlarm(Command):
    """A deadline in game time, if one is due, or else absences, or one scene's dues."""

    is_play = False

    def decide(self, turn: Turn[Any]) -> None:
        Tick().decide(turn)
        game = Game(turn.ledger, turn.world)
        if not turn.events:
            turn.emit(*(each for each in lapses(game) if each.until <= turn.now))
        running = [] if turn.events else _running(turn.system, game)
        ringing = [(due, owed) for at, due, owed in running if at <= turn.now]
        if not ringing:
            return
        turn.scene = ringing[0][0].scene
        for due, owed in ringing:
            if due.scene == turn.scene:
                turn.emit(_alarm(turn, due, tuple(dict.fromkeys(each.character for each in owed))))


def _alarm(turn: Turn[Any], due: Due, characters: tuple[int, ...]) -> DueAlarm:
    if turn.world.quiet_hours.around(turn.now, turn.ledger.time_zone):
        return DuePutOff(due, turn.now)
    if due.at <= turn.now:
        return DueExpired(due, characters)
    present = (who for who in characters if not is_player_away(turn.world, who, turn.now))
    return DueReminded(due, tuple(present))
