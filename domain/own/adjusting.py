"""Ruling again on an action, with one more modifier in one of its rolls.

The dice, the numbers and the rules are those that it had; only its consequences are new.
"""

from dataclasses import replace

from domain.challenges import ChallengeAccepted
from domain.game.adjust import NoRollToAdjust, replace_action, with_term
from domain.game.events import Action
from domain.game.requests import RequestAnswered
from domain.game.roll import Term
from domain.game.rolls import RollRepeated, rolls_of
from domain.game.turn import Turn
from domain.own.consequences import follow
from domain.own.contests import OutcomesCompared, conclude
from domain.own.rerolls import RollRetaken, judged_rolls, plan_of, rule_then
from domain.own.rolling import faces_of, judged
from domain.own.rulebook import rolls
from domain.own.state import OwnGame
from domain.own.tracks import Cause, shift_tracks, shifts_in


def adjust(turn: Turn[OwnGame], action: Action, index: int, term: Term, along: int) -> None:
    meant, earlier = rolls_of(action)[index], judged_rolls(action)
    if meant not in earlier:
        raise NoRollToAdjust(action.number)
    rule = rule_then(turn, action, meant)
    rulings = [
        rolls.adjusted(plan_of(rule, roll), faces_of(roll), term.value * (roll is meant))
        for roll in earlier
    ]
    replace_action(turn, action, index, term, along)
    turn.emit(*action.all(ChallengeAccepted))
    for roll, ruling in zip(earlier, rulings, strict=True):
        ruled = judged(turn, with_term(roll, term) if roll is meant else roll, ruling, roll.blind)
        turn.emit(RollRepeated(ruled))
    if compared := action.first(OutcomesCompared):
        conclude(turn, compared.sides, rulings)
        return
    character = meant.character
    assert character is not None
    if retaken := action.first(RollRetaken):
        turn.emit(replace(retaken, answer=retaken.answer and ruled))
        for cause in (Cause.TAKEN_BACK, Cause.REROLL):
            shift_tracks(turn, character, shifts_in(action.events, cause), cause)
    follow(turn, character, rulings[0])
    if answer := action.first(RequestAnswered):
        turn.emit(replace(answer, roll=ruled))
