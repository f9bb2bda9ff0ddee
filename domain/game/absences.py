"""Players who are away: nobody waits for them until they are back."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from domain.game import limits
from domain.game.events import Event
from domain.game.refusals import Refusal
from domain.game.state import Game, World
from domain.game.turn import Command, Turn, require_length
from domain.game.value import put, without


def is_away(world: World[Any], member: int | None, moment: datetime) -> bool:
    """Past its date an absence no longer counts, whether or not it has been cleared away."""
    if member is None or member not in world.away:
        return False
    until = world.away[member]
    return until is None or moment < until


def is_player_away(world: World[Any], character: int, moment: datetime) -> bool:
    return is_away(world, world.characters[character].owner, moment)


class AbsenceEvent(Event, abstract=True):
    member: int
    characters: tuple[int, ...]  # Only to name the player by, where people have no names.

    def changes(self) -> Iterable[str]:
        return (f"away:{self.member}",)


class AbsenceDeclared(AbsenceEvent):
    until: datetime | None  # None: until they say that they are back.
    reason: str = ""

    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, away=put(world.away, self.member, self.until))


class AbsenceEnded(AbsenceEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, away=without(world.away, self.member))


class AbsenceLapsed(Event):
    """Its date has come. Nobody is told, but the cards that marked it are drawn again."""

    quiet = True

    member: int
    until: datetime

    def apply(self, world: World[Any]) -> World[Any]:
        if world.away.get(self.member) != self.until:
            return world
        return replace(world, away=without(world.away, self.member))


def lapses(game: Game[Any]) -> list[AbsenceLapsed]:
    """Those that are to come. In an archive nothing happens."""
    dated = ((member, until) for member, until in game.world.away.items() if until)
    return [] if game.ledger.ended else [AbsenceLapsed(*each) for each in dated]


class NotYourAbsence(Refusal): ...


class NotAway(Refusal): ...


class ReturnIsPast(Refusal): ...


def _characters_of(turn: Turn[Any], member: int) -> tuple[int, ...]:
    """Those of a player for whom the actor may speak."""
    if member != turn.by.member and not turn.by_gm:
        raise NotYourAbsence
    return tuple(each.id for each in turn.world.all_played_by(member))


class GoAway(Command):
    is_play = False

    member: int
    until: datetime | None = None
    reason: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        require_length("reason", self.reason, limits.REASON)
        characters = _characters_of(turn, self.member)
        if self.until and self.until <= turn.now:
            raise ReturnIsPast
        if (self.member, self.until) not in turn.world.away.items():
            turn.emit(AbsenceDeclared(self.member, characters, self.until, self.reason))


class ComeBack(Command):
    is_play = False

    member: int

    def decide(self, turn: Turn[Any]) -> None:
        characters = _characters_of(turn, self.member)
        if not is_away(turn.world, self.member, turn.now):
            raise NotAway
        turn.emit(AbsenceEnded(self.member, characters))
