"""A roll against a difficulty: of one's own accord, or at the GM's request."""

from dataclasses import replace

from domain.game.refusals import Refusal
from domain.game.requests import RequestAnswered, awaiting, request_rolls
from domain.game.roll import Verdict
from domain.game.turn import Command, GmCommand, Turn
from domain.prison.offences import count_offence
from domain.prison.rolling import (
    Attempt,
    Purpose,
    cast,
    declare,
    passed,
    require_can_roll,
    with_sheet,
)
from domain.prison.state import SEVERE, Offence, Prison


class CanResistCold(Refusal):
    character: int


class Check(Command):
    can_be_secret = True

    character: int
    attempt: Attempt = Attempt()

    def decide(self, turn: Turn[Prison]) -> None:
        require_can_roll(turn, turn.controlled(self.character).id)
        terms = declare(turn, self.attempt, self.character)
        cast(turn, with_sheet(turn.world, self.character, terms))


class RequestCheck(GmCommand):
    characters: tuple[int, ...]
    attempt: Attempt = Attempt()
    everyone: bool = False  # They were called as «все», not by name.

    def decide(self, turn: Turn[Prison]) -> None:
        terms = declare(turn, self.attempt, *self.characters)
        helpless = {who for who in self.characters if turn.state.sheet(who).helpless}
        request_rolls(turn, self.characters, terms, everyone=self.everyone, unable=helpless)


class AnswerCheck(Command):
    request: int
    character: int

    def decide(self, turn: Turn[Prison]) -> None:
        terms = awaiting(turn, self.request, self.character).roll
        require_can_roll(turn, self.character)
        roll = cast(turn, with_sheet(turn.world, self.character, terms))
        turn.emit(RequestAnswered(self.character, self.request, roll))
        if roll.purpose == Purpose.WRIGGLE and not passed(roll):
            count_offence(turn, self.character, Offence(roll.target), 1, roll.reason)


class FailWithoutRoll(GmCommand):
    """The badly wounded cannot stand up to the cold."""

    request: int
    character: int

    def decide(self, turn: Turn[Prison]) -> None:
        terms = awaiting(turn, self.request, self.character).roll
        if terms.purpose != Purpose.COLD or turn.state.sheet(self.character).health > SEVERE:
            raise CanResistCold(self.character)
        failure = replace(terms, character=self.character, verdict=Verdict.FAILURE)
        turn.emit(RequestAnswered(self.character, self.request, failure))
