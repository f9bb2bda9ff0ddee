"""Casting dice, with a character or without."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from domain.game.dice import Dice
from domain.game.events import Action, Event, Viewer, action_key, is_veiled
from domain.game.roll import AMOUNT, PLAIN, Die, Roll, Term, Verdict
from domain.game.state import DiceSeries, Game, Ledger, World
from domain.game.turn import Command, Turn

Judge = Callable[[int, int], Verdict | None]  # From the face and the total.


def roll_seen_by(roll: Roll, viewer: Viewer, game: Game[Any]) -> Roll:
    veiled = is_veiled(roll.whose, viewer, game) or (roll.blind and not viewer.gm)
    return roll.veiled() if veiled else roll


class RollEvent(Event, abstract=True):
    roll: Roll

    def involves(self) -> Iterable[int]:
        return () if self.roll.whose is None else (self.roll.whose,)

    def apply(self, world: World[Any]) -> World[Any]:
        character = world.characters.get(self.roll.character or 0)
        # A sheet that locked itself would tell the table of a secret roll.
        if character is None or character.has_rolled or self.roll.number < 0:
            return world
        return world.with_character(replace(character, has_rolled=True))

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        seen = roll_seen_by(self.roll, viewer, game)
        return self if seen is self.roll else replace(self, roll=seen)

    def revealed(self) -> Event:
        return RollRevealed(self.roll.unnumbered())


class RollMade(RollEvent):
    """The only event that spends dice."""

    secret: bool = False

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        if not self.roll.dice:  # A count from the sheet may come to none.
            return ledger
        series = DiceSeries(ledger.dice(self.secret).commitment, self.roll.dice[-1].index)
        if self.secret:
            return replace(ledger, secret_dice=series)
        return replace(ledger, public_dice=series)


class RollRepeated(RollEvent):
    """An earlier die, cited by an action that replaces the one which cast it."""


class RollRevealed(RollEvent): ...


class RollAdjusted(RollEvent):
    """An earlier action's die with a new total and verdict."""

    number: int
    was: Verdict | None

    def needs(self) -> Iterable[str]:
        return (action_key(self.number),)

    def changes(self) -> Iterable[str]:
        """Each adjustment adds to the total that the one before it left."""
        return (f"total:{self.number}",)

    def amends(self) -> Iterable[int]:
        return (self.number,)

    def amend(self, earlier: Event) -> Event:
        if isinstance(earlier, RollEvent) and earlier.roll.dice == self.roll.dice:
            return replace(earlier, roll=self.roll)
        return earlier


class AmountCounted(Event):
    """Follows an amount's roll that did not count as it fell, or changed nothing."""

    counted: int | None  # None: as it fell.
    changed: bool
    character: int | None = None  # A hidden one that it may tell of.

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event | None:
        return None if is_veiled(self.character, viewer, game) else self


def rolls_of(action: Action) -> list[Roll]:
    return [event.roll for event in action.all(RollEvent)]


def caster_of(roll: Roll) -> int | None:
    """The character whose luck it counts to. An amount is the GM's roll."""
    return None if roll.purpose == AMOUNT else roll.whose


def judged(roll: Roll, judge: Judge) -> Roll:
    total = roll.face + roll.bonus
    return replace(roll, total=total, verdict=judge(roll.face, total))


def roll_d100(turn: Turn[Any], terms: Roll, judge: Judge) -> Roll:
    """Cast a d100 on these terms, and emit the roll."""
    for earlier in turn.rolls_to_reuse:
        if _same_occasion(earlier, terms):
            turn.rolls_to_reuse.remove(earlier)
            roll = judged(replace(earlier, number=turn.number), judge)
            turn.emit(RollRepeated(roll))
            return roll
    series = turn.ledger.dice(turn.secret)
    index = series.cast + 1
    die = Die(index, 100, turn.dice.face(series.commitment, index, 100))
    total = die.face + terms.bonus
    verdict = judge(die.face, total)
    roll = replace(terms, number=turn.number, dice=(die,), total=total, verdict=verdict)
    turn.emit(RollMade(roll, turn.secret))
    return roll


def _same_occasion(one: Roll, other: Roll) -> bool:
    return all(
        getattr(one, name) == getattr(other, name)
        for name in ("character", "trait", "purpose", "target")
    )


class RollFreeDice(Command):
    can_be_secret = True
    is_play = False

    groups: tuple[tuple[int, int], ...]  # (count, sides); a negative count subtracts.
    modifiers: tuple[int, ...] = ()
    reason: str = ""

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(RollMade(self.cast(turn.dice, turn.ledger.dice(turn.secret)), turn.secret))

    def cast(self, dice: Dice, series: DiceSeries) -> Roll:
        wanted = [(sides, count < 0) for count, sides in self.groups for _ in range(abs(count))]
        cast = tuple(
            Die(index, sides, dice.face(series.commitment, index, sides), subtracted)
            for index, (sides, subtracted) in enumerate(wanted, start=series.cast + 1)
        )
        total = sum(-die.face if die.subtracted else die.face for die in cast) + sum(self.modifiers)
        terms = tuple(Term(PLAIN, modifier) for modifier in self.modifiers)
        return Roll(terms=terms, reason=self.reason, dice=cast, total=total)
