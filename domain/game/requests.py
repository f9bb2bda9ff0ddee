"""A GM's call for rolls. Each system has its own commands to make one and to answer it."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from domain.game.absences import is_player_away
from domain.game.events import CharacterEvent, Event, Viewer
from domain.game.refusals import Refusal
from domain.game.roll import Roll, Term
from domain.game.rolls import roll_seen_by
from domain.game.state import Game, Request, S, World
from domain.game.turn import GmCommand, Turn
from domain.game.value import put, without

_ANSWERED_KEPT = 20  # So that their cards can follow a reroll or a ruling.
# Why a request to everyone leaves someone out.
UNCLAIMED, UNABLE, AWAY = "unclaimed", "unable", "away"


class RollRequested(Event):
    request: Request

    def involves(self) -> Iterable[int]:
        return self.request.characters

    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, requests=put(world.requests, self.request.id, self.request))

    def changes(self) -> Iterable[str]:
        return (f"request:{self.request.id}",)

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        return self if viewer.gm else RollRequested(replace(self.request, hidden_terms=()))


class RequestAnswered(CharacterEvent):
    request: int
    roll: Roll | None  # None: skipped.

    def apply(self, world: World[Any]) -> World[Any]:
        return _with_answer(world, world.requests[self.request], self.character, self.roll)

    def changes(self) -> Iterable[str]:
        return (f"answer:{self.request}:{self.character}",)

    def needs(self) -> Iterable[str]:
        return (f"request:{self.request}",)

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        return replace(self, roll=self.roll and roll_seen_by(self.roll, viewer, game))


class RequestClosed(Refusal): ...


class NobodyCanAnswer(Refusal):
    left_out: dict[int, str]


class NotRequested(Refusal):
    character: int


class AlreadyAnswered(Refusal):
    character: int


def with_revised_answer(world: World[S], id: int, character: int, roll: Roll) -> World[S]:
    """For a system in which an answer can be rerolled or overruled."""
    request = world.requests.get(id) or world.answered.get(id)
    if request is None or character not in request.answers:
        return world
    return _with_answer(world, request, character, roll)


def _with_answer(world: World[S], request: Request, character: int, roll: Roll | None) -> World[S]:
    request = replace(request, answers=put(request.answers, character, roll))
    if request.awaited:
        return replace(world, requests=put(world.requests, request.id, request))
    latest = list(put(world.answered, request.id, request).items())[-_ANSWERED_KEPT:]
    return replace(world, requests=without(world.requests, request.id), answered=dict(latest))


def unreachable(world: World[Any], characters: Iterable[int], now: datetime) -> dict[int, str]:
    """Those who have no player to answer for them just now, each with the reason's key."""
    return {
        who: UNCLAIMED if world.characters[who].claimable else AWAY
        for who in characters
        if world.characters[who].claimable or is_player_away(world, who, now)
    }


def request_rolls(
    turn: Turn[Any],
    characters: Sequence[int],
    terms: Roll,
    hidden_terms: tuple[Term, ...] = (),
    *,
    everyone: bool = False,
    unable: Container[int] = (),
) -> None:
    """A request to `everyone` passes over the `unreachable`, and those who are `unable`.

    One who is named is always asked, since the GM can roll for them.
    """
    named = dict.fromkeys(turn.living(who).id for who in characters)
    missing = unreachable(turn.world, named, turn.now)
    left_out = {
        who: missing.get(who, UNABLE)
        for who in named
        if everyone and (who in missing or who in unable)
    }
    if asked := tuple(who for who in named if who not in left_out):
        request = Request(
            turn.number, turn.scene, terms, asked, hidden_terms=hidden_terms, left_out=left_out
        )
        scene = turn.world.scene_in(turn.scene)
        if everyone and scene and named.keys() <= set(scene.cast):
            request = replace(request, cast_of=scene.name)
        turn.emit(RollRequested(request))
    elif left_out:
        raise NobodyCanAnswer(left_out)


def awaiting(turn: Turn[Any], request: int, character: int) -> Request:
    """The request that this character has yet to answer, if the actor may answer for it."""
    if request not in turn.world.requests:
        raise RequestClosed
    found = turn.world.requests[request]
    turn.controlled(character)
    if character not in found.characters:
        raise NotRequested(character)
    if character in found.answers:
        raise AlreadyAnswered(character)
    return found


def drop_from_requests(turn: Turn[Any], character: int) -> None:
    for request in turn.world.requests.values():
        if character in request.awaited:
            turn.emit(RequestAnswered(character, request.id, None))


class SkipAnswers(GmCommand):
    request: int
    character: int | None = None  # None: all who have not answered.

    def decide(self, turn: Turn[Any]) -> None:
        if self.request not in turn.world.requests:
            raise RequestClosed
        awaited = turn.world.requests[self.request].awaited
        for character in awaited if self.character is None else (self.character,):
            awaiting(turn, self.request, character)
            turn.emit(RequestAnswered(character, self.request, None))
