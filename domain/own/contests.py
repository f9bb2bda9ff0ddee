"""Opposed rolls: the better outcome wins, and equal ones are a tie."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from domain.challenges import Challenge, ChallengeAccepted, ChallengeCommand, needs_answer
from domain.game.events import Event
from domain.game.refusals import AimedAtSelf
from domain.game.turn import Command, Turn
from domain.own.consequences import follow
from domain.own.rolling import VERSUS, Attempt, cast, declare, plan_for, with_plan
from domain.own.rulebook.odds import odds
from domain.own.rulebook.rolls import Plan, Ruling
from domain.own.state import OwnGame


class OutcomesCompared(Event):
    sides: tuple[int, int]
    winner: int | None  # None: a tie.

    def involves(self) -> Iterable[int]:
        return self.sides

    def revealed(self) -> Event:
        return self


def plans_for(state: OwnGame, challenge: Challenge) -> tuple[Plan, Plan]:
    first, second = challenge.sides
    return plan_for(state, challenge.challenger, first), plan_for(state, challenge.opponent, second)


def chance_to_win(ours: Plan, theirs: Plan, buttons: int = 1) -> Fraction | None:
    one, other = odds(ours, 2 * buttons), odds(theirs, 2 * buttons)
    if one is None or other is None:
        return None
    return sum((chance * sum(other[place + 1 :]) for place, chance in enumerate(one)), Fraction())


def conclude(turn: Turn[OwnGame], sides: tuple[int, int], rulings: Sequence[Ruling]) -> None:
    first, second = (ruling.place for ruling in rulings)
    turn.emit(OutcomesCompared(sides, None if first == second else sides[second < first]))
    for character, ruling in zip(sides, rulings, strict=True):
        follow(turn, character, ruling)


def _oppose(turn: Turn[OwnGame], challenge: Challenge, plans: tuple[Plan, Plan]) -> None:
    both = (challenge.challenger, challenge.opponent)
    sides = zip(both, challenge.sides, plans, strict=True)
    conclude(
        turn, both, [cast(turn, with_plan(who, terms, plan), plan)[1] for who, terms, plan in sides]
    )


class Versus(Command):
    """Both make the same roll, or their outcomes could not be compared."""

    can_be_secret = True

    character: int
    attempt: Attempt
    opponent: int
    stat: str = ""  # The opponent's, and his modifiers.
    modifiers: tuple[int, ...] = ()

    @property
    def resistance(self) -> Attempt:
        return replace(self.attempt, stat=self.stat, modifiers=self.modifiers, reason="")

    def decide(self, turn: Turn[OwnGame]) -> None:
        if turn.controlled(self.character).id == turn.living(self.opponent).id:
            raise AimedAtSelf
        ours, theirs = (
            replace(declare(turn, each), purpose=VERSUS) for each in (self.attempt, self.resistance)
        )
        challenge = Challenge(
            turn.number, turn.scene, self.character, self.opponent, (ours, theirs)
        )
        plans = plans_for(turn.state, challenge)
        if not needs_answer(turn, challenge):
            _oppose(turn, challenge, plans)


class AcceptChallenge(ChallengeCommand):
    def decide(self, turn: Turn[OwnGame]) -> None:
        challenge = self.find(turn)
        turn.controlled(challenge.opponent)
        plans = plans_for(turn.state, challenge)
        turn.emit(ChallengeAccepted(challenge))
        _oppose(turn, challenge, plans)
