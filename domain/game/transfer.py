"""A game that arrives from elsewhere: an imported log, or a backup."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from domain.game.events import LedgerEvent
from domain.game.fairness import renew_dice
from domain.game.lifecycle import GameReopened
from domain.game.macros import bequeathed
from domain.game.sessions import stop_clocks
from domain.game.state import Ledger, World
from domain.game.turn import Command, Turn


class GameImported(LedgerEvent):
    """The old table's people are not at the new one: their characters wait to be claimed.

    Nor are its topics, so the scenes that were in them are closed.
    """

    gm: int
    old_gm: int | None = None  # Whose macros go to the new one.
    number: int = 0  # Of this action.

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(ledger, gms=(self.gm,), imported_at=self.number)

    def apply(self, world: World[Any]) -> World[Any]:
        unclaimed = {
            id: replace(each, owner=None, former_owner=None)
            for id, each in world.characters.items()
        }
        macros = bequeathed(world, self.old_gm, self.gm)
        scenes = {id: s.closed(self.number) if s.topic else s for id, s in world.scenes.items()}
        return replace(world, characters=unclaimed, macros=macros, scenes=scenes, away={})


class GameRestored(LedgerEvent): ...


class Import(Command):
    """Decide it at the moment of the export, so that no deadline has run since."""

    is_play = False
    works_in_archive = True

    gm: int

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(GameImported(self.gm, next(iter(turn.ledger.gms), None), turn.number))
        if turn.ledger.ended:
            turn.emit(GameReopened())
        stop_clocks(turn)
        renew_dice(turn)


class Restore(Command):
    """Decide it at the moment of the backup. The old dice may have been revealed since."""

    is_play = False
    works_in_archive = True

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(GameRestored())
        stop_clocks(turn)
        renew_dice(turn)
