"""A roll of one's own accord, or at the GM's request."""

from domain.dice.refusals import DiceRefusal
from domain.game.requests import RequestAnswered, awaiting, request_rolls
from domain.game.roll import Roll
from domain.game.turn import Command, GmCommand, Turn
from domain.own.consequences import follow
from domain.own.rolling import Attempt, cast, declare, plan_for, with_plan
from domain.own.rulebook.refusals import RulebookRefusal
from domain.own.state import OwnGame


def _check(turn: Turn[OwnGame], character: int, terms: Roll) -> Roll:
    plan = plan_for(turn.state, character, terms)
    roll, ruling = cast(turn, with_plan(character, terms, plan), plan)
    follow(turn, character, ruling)
    return roll


class Check(Command):
    can_be_secret = True

    character: int
    attempt: Attempt

    def decide(self, turn: Turn[OwnGame]) -> None:
        _check(turn, turn.controlled(self.character).id, declare(turn, self.attempt))


class RequestCheck(GmCommand):
    characters: tuple[int, ...]
    attempt: Attempt
    everyone: bool = False  # They were called as «все», not by name.

    def decide(self, turn: Turn[OwnGame]) -> None:
        terms, refused = declare(turn, self.attempt), {}
        for who in self.characters:
            try:
                plan_for(turn.state, turn.living(who).id, terms)
            except (RulebookRefusal, DiceRefusal) as refusal:
                refused[who] = refusal
        if refused and (not self.everyone or len(refused) == len(self.characters)):
            raise next(iter(refused.values()))
        request_rolls(turn, self.characters, terms, everyone=self.everyone, unable=refused)


class AnswerCheck(Command):
    request: int
    character: int

    def decide(self, turn: Turn[OwnGame]) -> None:
        roll = _check(turn, self.character, awaiting(turn, self.request, self.character).roll)
        turn.emit(RequestAnswered(self.character, self.request, roll))
