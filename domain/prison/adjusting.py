"""Ruling again on an action, with one more term in one of its rolls."""

from domain.game.adjust import rejudge, replace_action
from domain.game.events import Action
from domain.game.requests import RequestAnswered
from domain.game.roll import Term
from domain.game.rolls import rolls_of
from domain.game.turn import Turn
from domain.prison.attacks import Attack, AttackMade
from domain.prison.authority import Dispute, DisputeAuthority
from domain.prison.challenges import ChallengeAccepted
from domain.prison.checks import AnswerCheck
from domain.prison.contests import RollsCompared, oppose
from domain.prison.picks import play_until_wound
from domain.prison.rolling import Purpose, judge_for
from domain.prison.rounds import RoundPlayed, play_round
from domain.prison.state import Prison

_CONSEQUENCES = (RoundPlayed, AttackMade, RequestAnswered, RollsCompared)


def adjust(turn: Turn[Prison], action: Action, index: int, term: Term, along: int) -> None:
    roll = rolls_of(action)[index]
    if roll.purpose != Purpose.DISPUTE and not any(map(action.first, _CONSEQUENCES)):
        rejudge(turn, action, index, term, judge_for(turn.world, roll))
        return
    replace_action(turn, action, index, term, along)
    if played := action.first(RoundPlayed):
        play = play_until_wound if played.until_wound else play_round
        play(turn, turn.state.fights[played.fight], played.picks)
    elif attack := action.first(AttackMade):
        Attack(attack.character, attack.target, attack.reason).decide(turn)
    elif answer := action.first(RequestAnswered):
        AnswerCheck(answer.request, answer.character).decide(turn)
    elif action.first(RollsCompared):
        turn.emit(*action.all(ChallengeAccepted))
        oppose(turn, *turn.rolls_to_reuse[:2])
    else:
        assert roll.character is not None
        DisputeAuthority(roll.character, Dispute(roll.target), roll.reason).decide(turn)
