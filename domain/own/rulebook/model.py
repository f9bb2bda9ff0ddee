"""A GM's rules as the log keeps them for ever: a field may be added, with a default, and no more.

A `Formula` is in the stored spelling of the dice language, such as `2d6+{$value}+{Might}`. It names
a stat or a track just as the rulebook does. Only a roll's `dice` and a change's `amount` hold dice.
"""

from collections.abc import Iterable, Iterator
from datetime import timedelta
from functools import cached_property
from hashlib import sha256
from typing import TypeVar

from domain.game.state import name_key
from domain.game.value import Value
from domain.own.rulebook import limits

Formula = str

# What a roll's formulas may name beside the sheet. No name of a GM's begins with a dollar.
VALUE = "$value"  # The stat being rolled.
MODIFIER = "$modifier"
DIFFICULTY = "$difficulty"
DICE = "$dice"  # The kept dice alone.
TOTAL = "$total"


class Compare(Value):
    left: Formula
    sign: str  # <, <=, =, !=, >= or >.
    right: Formula


class AllOf(Value):
    all_of: tuple["Test", ...]


class AnyOf(Value):
    any_of: tuple["Test", ...]


Test = Compare | AllOf | AnyOf  # A negation is written as the opposite comparisons.


class Named(Value):
    name: str
    aliases: tuple[str, ...] = ()
    description: str = ""


class Stat(Named):
    value: Formula = "0"  # For a sheet that has no number of its own.
    low: Formula | None = None
    high: Formula | None = None


class Track(Named):
    greatest: Formula = "0"
    low: Formula = "0"
    start: Formula | None = None  # None is full.


class Change(Value):
    track: str
    sign: str  # +, - or =. It covers the whole amount.
    amount: Formula


class Countdown(Value):
    """With no death and no changes, it only rings."""

    length: timedelta
    kills: bool = False
    changes: tuple[Change, ...] = ()


class State(Named):
    when: Test = AllOf(())
    modifier: Formula | None = None
    countdown: Countdown | None = None


class Outcome(Named):
    when: Test | None = None  # None is "otherwise": the last one, and only that.
    success: bool = False
    changes: tuple[Change, ...] = ()


class Difficulty(Named):
    value: Formula = "0"


class _CacheKey(Value):
    """Looked up several times a command, among the equal ones of other games: so, by a digest."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        del cls.__eq__, cls.__hash__  # A dataclass's own, which go through every field.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _CacheKey) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)

    @cached_property
    def _digest(self) -> bytes:
        return sha256(ascii(self).encode()).digest()


class RollRule(_CacheKey, Named):
    dice: Formula = "1d100"
    outcomes: tuple[Outcome, ...] = ()  # From the best to the worst.
    stat: str | None = None  # A stat or a track, rolled unless another is named.
    difficulty: Formula | None = None  # The default.
    difficulties: tuple[Difficulty, ...] = ()
    reroll: str | None = None  # The track that pays 1 to roll a failure again.

    @property
    def can_fail(self) -> bool:
        """A roll that is made for its number alone is neither a success nor a failure."""
        return len(self.outcomes) > 1 or self.reroll is not None


class Rulebook(_CacheKey):
    rolls: tuple[RollRule, ...]  # The first is what a bare roll makes.
    title: str = ""
    description: str = ""
    stats: tuple[Stat, ...] = ()
    tracks: tuple[Track, ...] = ()
    states: tuple[State, ...] = ()
    free_stats: bool = False  # Any word and number on a sheet is a stat.
    source: str = ""  # The file, as text.

    def __post_init__(self) -> None:
        """An imported log may hold a rulebook that no file could have given."""
        counts = (
            (self.stats, 0, limits.STATS),
            (self.tracks, 0, limits.TRACKS),
            (self.states, 0, limits.STATES),
            (self.rolls, 1, limits.ROLLS),
            *((roll.outcomes, 1, limits.OUTCOMES) for roll in self.rolls),
            *((each.changes, 0, limits.CHANGES) for roll in self.rolls for each in roll.outcomes),
        )
        within = all(fewest <= len(items) <= most for items, fewest, most in counts)
        if not within or sum(map(len, filter(None, self.formulas()))) > limits.SPELLED:
            raise ValueError("The rulebook is past its limits")

    def formulas(self) -> Iterator[Formula | None]:
        for stat in self.stats:
            yield from (stat.value, stat.low, stat.high)
        for track in self.tracks:
            yield from (track.greatest, track.low, track.start)
        for state in self.states:
            yield from (*sides(state.when), state.modifier)
            yield from (each.amount for each in state.countdown.changes) if state.countdown else ()
        for roll in self.rolls:
            yield from (roll.dice, roll.difficulty, *(each.value for each in roll.difficulties))
            for outcome in roll.outcomes:
                yield from (*sides(outcome.when), *(each.amount for each in outcome.changes))


N = TypeVar("N", bound=Named)


def named(among: Iterable[N], name: str) -> N | None:
    """A change of a name's case, from one file to the next, does not make it another name."""
    key = name_key(name)
    return next((each for each in among if name_key(each.name) == key), None)


def comparisons(test: Test | None) -> Iterator[Compare]:
    match test:
        case Compare():
            yield test
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                yield from comparisons(part)


def sides(test: Test | None) -> list[Formula]:
    return [side for each in comparisons(test) for side in (each.left, each.right)]
