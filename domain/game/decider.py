"""The one way in: a command and the state give an action, or a refusal."""

from datetime import datetime
from functools import partial
from typing import Generic

from domain.game.dice import Dice
from domain.game.dues import set_usual_dues
from domain.game.events import Action
from domain.game.fold import Past, counted
from domain.game.off_stage import keep_off_stage
from domain.game.refusals import GameOver, NothingChanges, Refusal, StillOffStage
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
    new_turn = partial(Turn, system, game, by, dice, now, past or Past(game, ()))
    try:
        try:
            return _decided(new_turn(), game, command)
        except StillOffStage:
            # What a GM does to someone off stage is secret by itself.
            turn = new_turn()
            turn.secret = turn.off_stage = True
            return _decided(turn, game, command)
    except Refusal as refusal:
        return refusal


def _decided(turn: Turn[S], game: Game[S], command: Command) -> Decision[S]:
    if game.ledger.ended and not command.works_in_archive:
        raise GameOver
    if command.gm_only:
        turn.require_gm()
    if command.is_play and not turn.secret:
        ensure_session(turn)
    opened = len(turn.events)
    command.decide(turn)
    if len(turn.events) == opened:
        raise NothingChanges
    keep_off_stage(turn, game)
    if turn.world.usual_due:
        set_usual_dues(turn, game.world)
    number = 0 if all(event.quiet for event in turn.events) else turn.number
    confidant = turn.confidant if number < 0 else None
    action = Action(number, turn.now, turn.by.member, turn.scene, tuple(turn.events), confidant)
    return Decision(action, Game(counted(turn.ledger, number), turn.world))
