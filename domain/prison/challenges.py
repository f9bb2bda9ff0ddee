"""An opposed roll outside a fight. Another player's character has to answer it first."""

from collections.abc import Iterable
from dataclasses import replace

from domain.game.events import Event
from domain.game.refusals import Refusal
from domain.game.roll import Roll
from domain.game.secrecy import CannotBeSecret
from domain.game.state import World
from domain.game.turn import Command, Turn
from domain.game.value import put, without
from domain.prison.contests import oppose
from domain.prison.rolling import (
    AimedAtSelf,
    Attempt,
    Purpose,
    declare,
    require_can_roll,
    with_sheet,
)
from domain.prison.state import Challenge, Prison, changed


class ChallengeEvent(Event, abstract=True):
    challenge: Challenge

    def involves(self) -> Iterable[int]:
        return (self.challenge.challenger, self.challenge.opponent)

    def changes(self) -> Iterable[str]:
        return (f"challenge:{self.challenge.challenger}:{self.challenge.opponent}",)

    def apply(self, world: World[Prison]) -> World[Prison]:
        return changed(world, challenges=without(world.system.challenges, self.challenge.id))


class ChallengeMade(ChallengeEvent):
    def apply(self, world: World[Prison]) -> World[Prison]:
        made = put(world.system.challenges, self.challenge.id, self.challenge)
        return changed(world, challenges=made)


class ChallengeAccepted(ChallengeEvent): ...


class ChallengeDropped(ChallengeEvent): ...


class ChallengeClosed(Refusal): ...


class AlreadyChallenged(Refusal):
    character: int


def opposed(roll: Roll) -> Roll:
    purpose = roll.purpose or Purpose.VERSUS
    return replace(roll, purpose=purpose, threshold=None, own_threshold=False)


def sides_of(world: World[Prison], challenge: Challenge) -> tuple[Roll, Roll]:
    first, second = challenge.sides
    return (
        with_sheet(world, challenge.challenger, first),
        with_sheet(world, challenge.opponent, second),
    )


def drop_challenges(turn: Turn[Prison], character: int) -> None:
    for challenge in turn.state.challenges.values():
        if character in (challenge.challenger, challenge.opponent):
            turn.emit(ChallengeDropped(challenge))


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
        if turn.by_gm or turn.character(self.opponent).owner is None:
            oppose(turn, *sides_of(turn.world, challenge))
            return
        if turn.secret:
            raise CannotBeSecret
        for other in turn.state.challenges.values():
            if (other.challenger, other.opponent) == (self.character, self.opponent):
                raise AlreadyChallenged(self.opponent)
        turn.emit(ChallengeMade(challenge))


class ChallengeCommand(Command):
    challenge: int

    def find(self, turn: Turn[Prison]) -> Challenge:
        if self.challenge not in turn.state.challenges:
            raise ChallengeClosed
        return turn.state.challenges[self.challenge]


class AcceptChallenge(ChallengeCommand):
    def decide(self, turn: Turn[Prison]) -> None:
        challenge = self.find(turn)
        require_can_roll(turn, turn.controlled(challenge.opponent).id)
        require_can_roll(turn, challenge.challenger)
        turn.emit(ChallengeAccepted(challenge))
        oppose(turn, *sides_of(turn.world, challenge))


class DropChallenge(ChallengeCommand):
    """Either side may call it off."""

    def decide(self, turn: Turn[Prison]) -> None:
        challenge = self.find(turn)
        if turn.character(challenge.challenger).owner != turn.by.member:
            turn.controlled(challenge.opponent)
        turn.emit(ChallengeDropped(challenge))
