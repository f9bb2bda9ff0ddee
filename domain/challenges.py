"""Asking another player for an opposed roll. For a system whose state has `challenges`, by id."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game.events import Event
from domain.game.refusals import Refusal
from domain.game.roll import Roll
from domain.game.secrecy import CannotBeSecret
from domain.game.state import World
from domain.game.system import Owed
from domain.game.turn import Command, Turn
from domain.game.value import Value, put, without

CHALLENGE = "challenge"  # The kind of move that the opponent owes.


class Challenge(Value):
    """An opposed roll that waits for the other player. Each side holds its declared terms."""

    id: int
    scene: int
    challenger: int
    opponent: int
    sides: tuple[Roll, Roll]


class ChallengeEvent(Event, abstract=True):
    challenge: Challenge

    def involves(self) -> Iterable[int]:
        return (self.challenge.challenger, self.challenge.opponent)

    def changes(self) -> Iterable[str]:
        return (f"challenge:{self.challenge.challenger}:{self.challenge.opponent}",)

    def apply(self, world: World[Any]) -> World[Any]:
        return _with(world, without(world.system.challenges, self.challenge.id))


class ChallengeMade(ChallengeEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        made = put(world.system.challenges, self.challenge.id, self.challenge)
        return _with(world, made)


class ChallengeAccepted(ChallengeEvent): ...


class ChallengeDropped(ChallengeEvent): ...


class ChallengeClosed(Refusal): ...


class AlreadyChallenged(Refusal):
    character: int


def _with(world: World[Any], challenges: dict[int, Challenge]) -> World[Any]:
    return replace(world, system=replace(world.system, challenges=challenges))


def needs_answer(turn: Turn[Any], challenge: Challenge) -> bool:
    """If it does, it is made now. A GM answers for anyone at once, and so does an NPC."""
    if turn.by_gm or turn.character(challenge.opponent).owner is None:
        return False
    if turn.secret:
        raise CannotBeSecret
    for other in turn.state.challenges.values():
        if (other.challenger, other.opponent) == (challenge.challenger, challenge.opponent):
            raise AlreadyChallenged(challenge.opponent)
    turn.emit(ChallengeMade(challenge))
    return True


def awaited_answers(challenges: Iterable[Challenge]) -> Iterable[Owed]:
    return (Owed(each.opponent, CHALLENGE, each.id, each.scene) for each in challenges)


def drop_challenges(turn: Turn[Any], character: int) -> None:
    for challenge in turn.state.challenges.values():
        if character in (challenge.challenger, challenge.opponent):
            turn.emit(ChallengeDropped(challenge))


class ChallengeCommand(Command):
    challenge: int

    def find(self, turn: Turn[Any]) -> Challenge:
        if self.challenge not in turn.state.challenges:
            raise ChallengeClosed
        found: Challenge = turn.state.challenges[self.challenge]
        return found


class DropChallenge(ChallengeCommand):
    """Either side may call it off."""

    def decide(self, turn: Turn[Any]) -> None:
        challenge = self.find(turn)
        if turn.character(challenge.challenger).owner != turn.by.member:
            turn.controlled(challenge.opponent)
        turn.emit(ChallengeDropped(challenge))
