"""What an outcome or a deadline does to a track, with the dice that it may take."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial

from domain.dice.casting import Draw
from domain.dice.notation import written
from domain.dice.play.rolls import dice_of, drawing
from domain.dice.record import Record
from domain.game.refusals import Refusal
from domain.game.roll import AMOUNT, Die, Roll
from domain.game.rolls import RollMade, RollRepeated
from domain.game.turn import Turn
from domain.own.rolling import faces_of, formula_of, is_blind
from domain.own.rulebook import changes
from domain.own.rulebook.changes import Moved
from domain.own.rulebook.formulas import Numbers
from domain.own.rulebook.model import Change
from domain.own.rulebook.rolls import Ruling
from domain.own.state import OwnGame
from domain.own.tracks import Cause, move


def follow(turn: Turn[OwnGame], character: int, ruling: Ruling) -> None:
    """A secret roll has no consequences, unless he is off stage: his sheet would tell of it."""
    roller = turn.character(character)
    if roller.in_play and (roller.off_stage or not turn.secret):
        for change in ruling.outcome.changes:
            suffer(turn, character, change, Cause.OUTCOME, ruling.outcome.name, ruling.numbers)


def suffer(
    turn: Turn[OwnGame],
    character: int,
    change: Change,
    cause: Cause,
    reason: str,
    rolled: Numbers | None = None,
    since: timedelta | None = None,
) -> None:
    """A change that cannot be worked out on this sheet is passed over, before its dice."""
    sheet = turn.state.sheet(character)
    with suppress(Refusal):
        moved = _as_before(turn, character, partial(changes.moved, change, sheet, rolled=rolled))
        if moved is None:
            blind = is_blind(turn, character, change.amount)
            series = turn.ledger.dice(turn.secret or blind)
            moved = changes.moved(change, sheet, drawing(turn.dice, series), rolled)
            if dice := dice_of(moved.record, series):
                roll = _amount(turn, character, moved.record, dice, blind)
                turn.emit(RollMade(roll, turn.secret or blind))
        move(turn, character, change.track, moved.after, cause, reason, since)


def _as_before(turn: Turn[OwnGame], character: int, cast: Callable[[Draw], Moved]) -> Moved | None:
    """An adjustment that comes to a consequence with the same dice keeps their faces."""
    for earlier in turn.rolls_to_reuse:
        if (earlier.purpose, earlier.target) == (AMOUNT, str(character)):
            moved = cast(_replaying(earlier))
            if list(moved.record.faces) == faces_of(earlier):
                turn.rolls_to_reuse.remove(earlier)
                roll = _amount(turn, character, moved.record, earlier.dice, earlier.blind)
                turn.emit(RollRepeated(roll))
                return moved
    return None


def _replaying(roll: Roll) -> Draw:
    """Any face will do for a die that the roll did not have: they will be found to differ."""
    faces = (die.face for die in roll.dice)
    return lambda sides: min(next(faces, sides), sides)


def _amount(
    turn: Turn[OwnGame], character: int, record: Record, dice: tuple[Die, ...], blind: bool
) -> Roll:
    whose = character if turn.character(character).hidden else None
    return Roll(
        purpose=AMOUNT,
        target=str(character),
        number=turn.number,
        dice=dice,
        total=record.results[0].total,
        formula=formula_of(written(record.expression), record, whose, blind),
    )
