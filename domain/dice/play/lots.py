"""Letting a die pick: an entry of a table, or one of several choices."""

from dataclasses import replace
from typing import Any

from domain.dice.grammar import read
from domain.dice.play.rolls import RollExpression
from domain.game.dice import Dice
from domain.game.roll import IN_TEXT, PICK, Roll
from domain.game.rolls import RollFreeDice, RollMade
from domain.game.state import DiceSeries, Entry, Table
from domain.game.tables import LotDrawn, TableRolled, table_named
from domain.game.turn import Command, Turn


class RollOnTable(Command):
    """Whoever knows a secret table's name may roll on it, and learns only what comes up."""

    can_be_secret = True
    is_play = False

    name: str

    def decide(self, turn: Turn[Any]) -> None:
        table = table_named(turn.world, self.name)
        rolls: list[Roll] = []

        def total(expression: str, purpose: str) -> int:
            series = turn.ledger.dice(turn.secret)
            series = replace(series, cast=series.cast + sum(len(roll.dice) for roll in rolls))
            roll = RollExpression(read(expression)).cast(turn.dice, series)
            rolls.append(replace(roll, purpose=purpose))
            return roll.total or 0

        rolled = total(table.dice, PICK) if table.dice else None
        entry = _entry_for(table, rolled)
        text = "".join(
            str(total(piece, IN_TEXT)) if at % 2 else piece for at, piece in enumerate(entry.pieces)
        )
        faces = tuple(die.face for roll in rolls if roll.purpose == PICK for die in roll.dice)
        turn.emit(TableRolled(table.name, text, faces, rolled))
        turn.emit(*(RollMade(roll, turn.secret) for roll in rolls))


def _entry_for(table: Table, rolled: int | None) -> Entry:
    """What falls past either end of a table counts as that end."""
    reached = (entry for entry in table.entries if rolled is None or rolled <= entry.high)
    return next(reached, table.entries[-1])


class DrawLot(Command):
    can_be_secret = True
    is_play = False

    choices: tuple[str, ...]
    reason: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        lot, roll = self.cast(turn.dice, turn.ledger.dice(turn.secret))
        turn.emit(lot, RollMade(roll, turn.secret))

    def cast(self, dice: Dice, series: DiceSeries) -> tuple[LotDrawn, Roll]:
        roll = RollFreeDice(((1, len(self.choices)),)).cast(dice, series)
        return LotDrawn(self.choices, roll.face, self.reason), replace(roll, purpose=PICK)
