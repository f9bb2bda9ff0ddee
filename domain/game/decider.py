"""The one way in: a command and the state give an action, or a refusal."""

from datetime import datetime
from typing import Generic

from domain.game.dice import Dice
from domain.game.events import Action
from domain.game.fold import Past, counted
from domain.game.refusals import GameOver, NothingChanges, Refusal
from domain.game.sessions import ensure_session
from domain.game.state import Game, S
from domain.game.system import System
from domain.game.turn import Actor, Command, Turn
from domain.game.value import Value


class Decision(Value, Generic[S]):
    action: Action
    game: Game[S]  # As it stands after the action.


def decide(
    system: System[S],
    game: Game[S],
    command: Command,
    by: Actor,
    dice: Dice,
    now: datetime,
    past: Past[S] | None = None,
) -> Decision[S] | Refusal:
    """`past` is needed when the command looks back."""
    turn = Turn(system, game, by, dice, now, past or Past(game, ()))
    try:
        if game.ledger.ended and not command.works_in_archive:
            raise GameOver
        if command.gm_only:
            turn.require_gm()
        if command.is_play:
            ensure_session(turn)
        opened = len(turn.events)
        command.decide(turn)
    except Refusal as refusal:
        return refusal
    if len(turn.events) == opened:
        return NothingChanges()
    number = 0 if all(event.quiet for event in turn.events) else turn.number
    confidant = turn.confidant if number < 0 else None
    action = Action(number, now, by.member, turn.scene, tuple(turn.events), confidant)
    return Decision(action, Game(counted(turn.ledger, number), turn.world))
