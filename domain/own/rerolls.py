"""Rolling a failure again, for a point of a track.

Nothing waits for that choice: a failure stays open until its character's next roll, and the log
tells which that is.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game.events import Action, CharacterEvent, Event, Viewer, action_key
from domain.game.fold import Past
from domain.game.refusals import Refusal
from domain.game.requests import RequestAnswered, with_revised_answer
from domain.game.roll import Roll
from domain.game.rolls import roll_seen_by
from domain.game.standing import Standing
from domain.game.state import Game, World
from domain.game.turn import Command, Turn
from domain.game.undo import last_ruling, lineage_of
from domain.own.consequences import follow
from domain.own.rolling import REROLL, VERSUS, cast, rule_of
from domain.own.rulebook.model import RollRule, named
from domain.own.rulebook.rolls import Plan
from domain.own.state import OwnGame
from domain.own.tracks import Cause, shift_tracks, shifts_in, take_back


class RollRetaken(CharacterEvent):
    number: int  # Of the action whose failure it was.
    request: int = 0  # The one that both answer, if any.
    answer: Roll | None = None

    def apply(self, world: World[OwnGame]) -> World[OwnGame]:
        if self.answer is None:
            return world
        return with_revised_answer(world, self.request, self.character, self.answer)

    def changes(self) -> Iterable[str]:
        yield f"reroll:{self.number}"
        if self.request:
            yield f"answer:{self.request}:{self.character}"

    def needs(self) -> Iterable[str]:
        return (action_key(self.number),)

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        return replace(self, answer=self.answer and roll_seen_by(self.answer, viewer, game))


class NothingToReroll(Refusal): ...


class RolledSince(Refusal):
    character: int


class RuleChanged(Refusal): ...


class CannotPay(Refusal):
    character: int
    track: str


def judged_rolls(action: Action) -> list[Roll]:
    """Those that it cast or ruled on again, but not one that it only revealed."""
    return [roll for roll in Standing(action).rolls if roll.judgement]


def price_of(state: OwnGame, roll: Roll) -> str | None:
    """The track that pays for rolling this again, if it is such a failure."""
    rule = roll.judgement and named(state.rules.rolls, roll.judgement.rule)
    failed = roll.verdict and not roll.verdict.succeeded
    return rule.reroll if rule and failed and roll.purpose != VERSUS else None


def plan_of(rule: RollRule, roll: Roll) -> Plan:
    """With the numbers that the roll had, whatever has become of the sheet."""
    assert roll.judgement
    return Plan(rule, roll.judgement.numbers, roll.trait or None)


def rule_then(turn: Turn[OwnGame], action: Action, roll: Roll) -> RollRule:
    """As it was when the action's dice were cast."""
    earlier = turn.past.actions[: turn.past.actions.index(_casting(turn, action))]
    return rule_of(Past(turn.past.base, earlier).fold().world.system, roll)


class Reroll(Command):
    number: int

    @property
    def looks_back_to(self) -> int:
        return self.number

    def decide(self, turn: Turn[OwnGame]) -> None:
        if self.number < 0:  # Any other refusal would tell whether there is such a secret.
            raise NothingToReroll
        action = last_ruling(turn, self.number)
        failure = next(iter(judged_rolls(action)), None)
        if not failure or failure.character is None:
            raise NothingToReroll
        character = turn.controlled(failure.character).id
        if not (track := price_of(turn.state, failure)):
            raise NothingToReroll
        if _has_rolled_since(turn, action, character):
            raise RolledSince(character)
        if (rule := rule_of(turn.state, failure)) != rule_then(turn, action, failure):
            raise RuleChanged
        sheet = turn.state.sheet(character)
        if sheet.number(track) <= sheet.bounds[track].low:
            raise CannotPay(character, track)
        roll, ruling = cast(turn, replace(failure, purpose=REROLL), plan_of(rule, failure))
        answered = action.first(RequestAnswered) or action.first(RollRetaken)
        request = answered.request if answered else 0
        turn.emit(RollRetaken(character, action.number, request, roll if request else None))
        take_back(turn, character, shifts_in(action.events, Cause.OUTCOME))
        shift_tracks(turn, character, ((track, -1),), Cause.REROLL)
        follow(turn, character, ruling)


def _has_rolled_since(turn: Turn[OwnGame], action: Action, character: int) -> bool:
    """A secret roll does not count, or the refusal would tell of it."""
    since = _casting(turn, action).number
    rolling = (
        a for a in turn.past.standing() if any(r.character == character for r in judged_rolls(a))
    )
    return any(_casting(turn, each).number > since for each in rolling)


def _casting(turn: Turn[OwnGame], action: Action) -> Action:
    """The action itself, or the first of those that adjustments have replaced with it."""
    return [*lineage_of(turn.past, action)][-1]
