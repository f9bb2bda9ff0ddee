"""Opposed rolls: who wins one, and with what odds."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from typing import Any

from domain.game.events import Event, Viewer, is_veiled
from domain.game.roll import Roll, Verdict
from domain.game.state import Game, World
from domain.game.turn import Turn
from domain.prison.influence import AUTHORITY
from domain.prison.rolling import FACES, STAT, cast, judge_for
from domain.prison.state import Prison

_BANDS = {Verdict.CRITICAL: -1, Verdict.EXCEPTIONAL: 1}


class Margin(StrEnum):
    """What settled an opposed roll."""

    BAND = "band"
    TOTAL = "total"
    STAT = "stat"
    FUMBLE = "fumble"  # A move in a fight fails on a critical, whatever the other side rolled.


class RollsCompared(Event):
    """Follows the two rolls of each attempt."""

    sides: tuple[int, int]
    winner: int | None  # None: a tie, and both roll again.
    margin: Margin | None

    def involves(self) -> Iterable[int]:
        return self.sides

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        veiled = any(is_veiled(side, viewer, game) for side in self.sides)
        return replace(self, margin=None) if veiled else self

    def revealed(self) -> Event:
        return self


def _rank(roll: Roll, other: Roll, verdict: Verdict | None, total: int) -> tuple[int, int, int]:
    stat = sum(term.value for term in roll.terms if term.kind in (STAT, AUTHORITY))
    return (
        _BANDS.get(verdict, 0) if verdict else 0,
        total,
        stat if roll.trait and other.trait else 0,
    )


def _compare(first: Roll, second: Roll, *, can_fumble: bool) -> RollsCompared:
    assert first.character and second.character
    sides = (first.character, second.character)
    ours = _rank(first, second, first.verdict, first.face + first.bonus)
    theirs = _rank(second, first, second.verdict, second.face + second.bonus)
    if can_fumble and first.verdict is Verdict.CRITICAL and ours >= theirs:
        return RollsCompared(sides, second.character, Margin.FUMBLE)
    for margin, one, other in zip(Margin, ours, theirs, strict=False):
        if one != other:
            return RollsCompared(sides, sides[one < other], margin)
    return RollsCompared(sides, None, None)


def oppose(
    turn: Turn[Prison], first: Roll, second: Roll, *, can_fumble: bool = False
) -> Roll | None:
    """Roll both sides until one wins. Gives the first side's last roll, if that side won."""
    while True:
        roll = cast(turn, first)
        compared = _compare(roll, cast(turn, second), can_fumble=can_fumble)
        turn.emit(compared)
        if compared.winner is not None:
            return roll if compared.winner == first.character else None


def opposed_odds(world: World[Prison], first: Roll, second: Roll) -> int:
    """The first side's chance to win in the end, to the nearest per cent."""

    def ranks(roll: Roll, other: Roll) -> list[tuple[int, int, int]]:
        judge, bonus = judge_for(world, roll), roll.bonus
        return sorted(_rank(roll, other, judge(face, face + bonus), face + bonus) for face in FACES)

    ours, theirs = ranks(first, second), ranks(second, first)
    wins = sum(bisect_left(theirs, rank) for rank in ours)
    losses = sum(len(theirs) - bisect_right(theirs, rank) for rank in ours)
    return round(100 * wins / (wins + losses))
