"""Sheets, conflicts and the chapter that they belong to."""

from dataclasses import field, replace
from enum import StrEnum
from typing import Self

from domain.game.events import Viewer
from domain.game.roll import Roll
from domain.game.state import World, name_key
from domain.game.value import Value, put

HIGHEST_LEVEL = 20
MOST_TRAITS = 50
DEFAULT_TRACK = 10
LARGEST_TRACK = 1000

Thresholds = tuple[int, int, int]  # In the order of `Stake`.
BOOK_THRESHOLDS = (40, 60, 80)


class Stake(StrEnum):
    SMALL = "small"
    BIG = "big"
    ALL_IN = "all_in"

    @property
    def threshold(self) -> int:
        """The book's. A game's own is `Campaign.threshold`."""
        return BOOK_THRESHOLDS[list(Stake).index(self)]


class Kind(StrEnum):
    """What a line of a sheet is. A perk's and a malus's are also the kinds of their terms."""

    CLASS = "class"
    SKILL = "skill"
    ABILITY = "ability"
    PERK = "perk"
    MALUS = "malus"

    @property
    def gives_rerolls(self) -> bool:
        return self not in (Kind.PERK, Kind.MALUS)


class Trait(Value):
    kind: Kind
    name: str = ""
    value: int = 0  # The level of what gives rerolls; a perk's or a malus's modifier.
    note: str = ""  # The kind of conflict that it suits.

    @property
    def key(self) -> str:
        return f"{self.kind}:{name_key(self.name)}"

    @property
    def number_key(self) -> str:
        """How a dice expression names its value. It keeps the name for cards, less any braces."""
        return f"{self.kind}:{self.name.replace('{', '(').replace('}', ')')}"


# One reroll a conflict. It has no name, so that a change of class does not refill the pool.
CLASS_REROLL = Trait(Kind.CLASS, value=1)


class Gauge(StrEnum):
    VITALITY = "vitality"
    SANITY = "sanity"


class Track(Value):
    current: int = DEFAULT_TRACK
    greatest: int = DEFAULT_TRACK


class Sheet(Value):
    class_name: str = ""
    level: int = 0
    traits: tuple[Trait, ...] = ()
    tracks: dict[Gauge, Track] = field(default_factory=dict)

    def track(self, gauge: Gauge) -> Track:
        return self.tracks.get(gauge, Track())

    def of_kind(self, *kinds: Kind) -> tuple[Trait, ...]:
        return tuple(trait for trait in self.traits if trait.kind in kinds)

    def find(self, key: str) -> Trait | None:
        return next((trait for trait in self.traits if trait.key == key), None)


class Attempt(Value):
    """One die of a conflict."""

    roll: Roll
    source: Trait | None = None  # None: the first die.
    void: bool = False
    vetoed: bool = False  # The GM ruled that its source does not fit.

    @property
    def number(self) -> int:
        return self.roll.number

    @property
    def succeeded(self) -> bool:
        return self.roll.verdict is not None and self.roll.verdict.succeeded


class Ending(StrEnum):
    WON = "won"
    EXHAUSTED = "exhausted"
    ACCEPTED = "accepted"
    CLOSED_BY_GM = "closed_by_gm"
    LAPSED = "lapsed"  # By a new stake, a new chapter or a death.


class Conflict(Value):
    """It copies its sources and house rules at the first die, so that later changes spare it."""

    id: int  # The number of the action that opened it.
    character: int
    scene: int
    attempts: tuple[Attempt, ...]
    sources: tuple[Trait, ...]
    all_combine: bool
    per_chapter: bool
    step: int  # The number of the action that changed it last.
    request: int = 0  # The GM's, if it answers one.
    confidant: int | None = None  # Who knows of a secret one, beside the GMs.
    ending: Ending | None = None

    @property
    def secret(self) -> bool:
        return self.id < 0

    @property
    def last(self) -> Attempt:
        """The die that stands."""
        return next(attempt for attempt in reversed(self.attempts) if not attempt.void)

    @property
    def stake(self) -> Stake:
        return Stake(self.last.roll.trait)

    @property
    def threshold(self) -> int:
        return self.last.roll.threshold or self.stake.threshold

    @property
    def used(self) -> list[Trait]:
        """The source of each reroll that stands."""
        return [each.source for each in self.attempts if each.source and not each.void]

    def known_to(self, viewer: Viewer) -> bool:
        return not self.secret or viewer.knows_secrets_of(self.confidant)

    def veiled(self) -> Self:
        """What may be shown of a hidden character's conflict: the dice and the verdicts."""
        attempts = tuple(
            replace(each, roll=each.roll.veiled(), source=each.source and Trait(each.source.kind))
            for each in self.attempts
        )
        return replace(self, attempts=attempts, sources=())


class Spend(Value):
    """A reroll that is gone until the next chapter."""

    number: int  # Of the action that cast it.
    character: int
    source: str  # A trait's key.
    chapter: int
    confidant: int | None = None

    def known_to(self, viewer: Viewer) -> bool:
        return self.number > 0 or viewer.knows_secrets_of(self.confidant)


class Campaign(Value):
    chapter: int = 1
    chapter_title: str = ""
    plot_started: bool = False
    sheets: dict[int, Sheet] = field(default_factory=dict)
    spends: tuple[Spend, ...] = ()
    # Each character's latest of this chapter, open or not: the only one that a GM can reopen.
    conflicts: dict[int, Conflict] = field(default_factory=dict)
    thresholds: Thresholds = BOOK_THRESHOLDS

    def threshold(self, stake: Stake) -> int:
        return self.thresholds[list(Stake).index(stake)]

    def sheet(self, character: int) -> Sheet:
        return self.sheets.get(character, Sheet())

    def spent(self, character: int, source: Trait) -> int:
        return sum(
            each.character == character and each.source == source.key for each in self.spends
        )

    def pool(self, character: int) -> int:
        return max(0, self.sheet(character).level - self.spent(character, CLASS_REROLL))

    def open_conflicts(self) -> list[Conflict]:
        return [conflict for conflict in self.conflicts.values() if conflict.ending is None]

    def less_secrets(self, viewer: Viewer) -> Self:
        return replace(
            self,
            spends=tuple(spend for spend in self.spends if spend.known_to(viewer)),
            conflicts={id: each for id, each in self.conflicts.items() if each.known_to(viewer)},
        )


def with_sheet(world: World[Campaign], character: int, sheet: Sheet) -> World[Campaign]:
    sheets = put(world.system.sheets, character, sheet)
    return replace(world, system=replace(world.system, sheets=sheets))
