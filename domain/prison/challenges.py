"""An opposed roll outside a fight. Another player's character has to answer it first."""

from dataclasses import replace

from domain.challenges import (
    AlreadyChallenged,
    ChallengeAccepted,
    ChallengeClosed,
    ChallengeCommand,
    ChallengeDropped,
    ChallengeEvent,
    ChallengeMade,
    DropChallenge,
    drop_challenges,
    needs_answer,
)
from domain.game.roll import Roll
from domain.game.state import World
from domain.game.turn import Command, Turn
from domain.prison.contests import oppose
from domain.prison.rolling import (
    AimedAtSelf,
    Attempt,
    Purpose,
    declare,
    require_can_roll,
    with_sheet,
)
from domain.prison.state import Challenge, Prison

# Release 1.0 had the shared names here.
__all__ = [
    "AcceptChallenge",
    "AlreadyChallenged",
    "ChallengeAccepted",
    "ChallengeClosed",
    "ChallengeCommand",
    "ChallengeDropped",
    "ChallengeEvent",
    "ChallengeMade",
    "DropChallenge",
    "Versus",
    "drop_challenges",
    "opposed",
    "sides_of",
]


def opposed(roll: Roll) -> Roll:
    purpose = roll.purpose or Purpose.VERSUS
    return replace(roll, purpose=purpose, threshold=None, own_threshold=False)


def sides_of(world: World[Prison], challenge: Challenge) -> tuple[Roll, Roll]:
    first, second = challenge.sides
    return (
        with_sheet(world, challenge.challenger, first),
        with_sheet(world, challenge.opponent, second),
    )


class Versus(Command):
    can_be_secret = True

    character: int
    attempt: Attempt
    opponent: int
    resistance: Attempt

    def decide(self, turn: Turn[Prison]) -> None:
        require_can_roll(turn, turn.controlled(self.character).id)
        require_can_roll(turn, self.opponent)
        if self.opponent == self.character:
            raise AimedAtSelf
        sides = (
            opposed(declare(turn, self.attempt, self.character)),
            opposed(declare(turn, self.resistance, self.opponent)),
        )
        challenge = Challenge(turn.number, turn.scene, self.character, self.opponent, sides)
        if not needs_answer(turn, challenge):
            oppose(turn, *sides_of(turn.world, challenge))


class AcceptChallenge(ChallengeCommand):
    def decide(self, turn: Turn[Prison]) -> None:
        challenge = self.find(turn)
        require_can_roll(turn, turn.controlled(challenge.opponent).id)
        require_can_roll(turn, challenge.challenger)
        turn.emit(ChallengeAccepted(challenge))
        oppose(turn, *sides_of(turn.world, challenge))
