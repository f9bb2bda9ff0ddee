"""Publishing the hash of the dice's secret, and later the secret itself."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from domain.game.events import Event, LedgerEvent, Viewer
from domain.game.state import DiceSeries, Game, Ledger
from domain.game.turn import GmCommand, Turn


class DiceCommitted(LedgerEvent):
    public: str
    secret: str

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        return replace(
            ledger, public_dice=DiceSeries(self.public), secret_dice=DiceSeries(self.secret)
        )


class DiceRevealed(LedgerEvent):
    commitment: str
    seed: str
    secret: bool

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event | None:
        return None if self.secret and not viewer.gm else self


def renew_dice(turn: Turn[Any]) -> None:
    for secret in (False, True):
        commitment = turn.ledger.dice(secret).commitment
        if seed := turn.dice.reveal(commitment):
            turn.emit(DiceRevealed(commitment, seed, secret))
    turn.emit(DiceCommitted(turn.dice.commit(), turn.dice.commit()))


class RevealDice(GmCommand):
    is_play = False

    def decide(self, turn: Turn[Any]) -> None:
        renew_dice(turn)
