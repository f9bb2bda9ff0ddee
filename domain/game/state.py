"""A game's state: a ledger that undo never touches, and a world that it does."""

from dataclasses import field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Generic, TypeVar

from domain.game.quiet_hours import QuietHours
from domain.game.roll import Roll, Term
from domain.game.value import Value, put
from domain.game.waits import Due, PostRequest

S = TypeVar("S")


def name_key(name: str) -> str:
    return name.casefold().replace("ё", "е")


class Thing(Value):
    name: str
    secret: bool = False
    note: str = ""
    # Below zero, a secret one tells how many of the open ones have been handed over in secret.
    count: int = 1


class Counter(Value):
    name: str
    value: int = 0
    greatest: int | None = None
    character: int | None = None  # None: it is the game's.
    secret: bool = False  # For the GMs alone, even on a player's sheet.

    @property
    def key(self) -> str:
        return f"{self.character or 0}:{int(self.secret)}:{name_key(self.name)}"

    @property
    def full(self) -> bool:
        return self.value == self.greatest


class Character(Value):
    id: int
    name: str
    owner: int | None = None  # A member id. None: an NPC, or one waiting to be claimed.
    npc: bool = False
    hidden: bool = False  # Only GMs see its numbers.
    alive: bool = True
    has_rolled: bool = False
    things: tuple[Thing, ...] = ()
    former_owner: int | None = None  # Has made another, and may yet choose to return to this one.
    description: str = ""  # The id of a post.
    portrait: str = ""  # The id of a picture.
    off_stage: bool = False  # Only GMs know that he exists.
    retired: bool = False

    @property
    def in_play(self) -> bool:
        return self.alive and not self.retired

    @property
    def claimable(self) -> bool:
        return self.in_play and not self.npc and self.owner is None


TIMER = "timer"


class Deadline(Value):
    kind: str  # TIMER for a GM's own, or a system's key: «timer:…» if it only rings, as those do.
    number: int  # Of the action that set it, so that an old button cannot rule on a new deadline.
    due: timedelta  # In game time.
    scene: int
    character: int | None = None
    name: str = ""
    warned: bool = False
    awaits_gm: bool = False

    @property
    def key(self) -> str:
        return f"{self.kind}.{self.character or self.number}"

    @property
    def only_rings(self) -> bool:
        """Nothing bad comes of it, so it needs no warning, no GM's word and no rescue."""
        return self.kind.partition(":")[0] == TIMER


class Halted(Value):
    """A deadline that stands still while its character is dead, retired or off stage."""

    deadline: Deadline
    at: timedelta | None  # In game time. None: the log is older than this record.


class Request(Value):
    """A GM's call for a roll, on locked terms."""

    id: int  # The number of the action that made it.
    scene: int
    roll: Roll
    characters: tuple[int, ...]
    answers: dict[int, Roll | None] = field(default_factory=dict)  # None: skipped.
    hidden_terms: tuple[Term, ...] = ()  # From hidden characters' sheets: only GMs see them.
    left_out: dict[int, str] = field(default_factory=dict)  # Of «все», each with the reason's key.
    cast_of: str = ""  # The name of the scene, if «все» meant its cast.

    @property
    def awaited(self) -> tuple[int, ...]:
        return tuple(who for who in self.characters if who not in self.answers)


class Macro(Value):
    """A saved roll."""

    name: str
    dice: str  # As typed, for more to be typed after it.
    reason: str = ""
    owner: int | None = None  # A member id. None: it is for everyone.
    secret: bool = False
    heirloom_of: int | None = None  # After an import: the character whose next player gets it.

    @property
    def key(self) -> str:
        return f"{self.owner or 0}:{name_key(self.name)}"


class Entry(Value):
    low: int
    high: int
    pieces: tuple[str, ...]  # Text and dice by turns, the dice as the log writes an expression.


class Table(Value):
    name: str
    dice: str  # What picks an entry. Empty if there is only one.
    entries: tuple[Entry, ...]  # From the lowest, with no gaps.
    secret: bool = False

    @property
    def key(self) -> str:
        return name_key(self.name)


class Stretch(Value):
    """The actions of one topic, from one number until another."""

    topic: int
    first: int  # 0: from the start of the game.
    end: int | None = None  # The first that is not in it. None: it goes on.


class Scene(Value):
    """A topic under a name, with a cast. Elsewhere a `scene` is the bare topic."""

    id: int  # The number of the action that first opened it.
    name: str
    cast: tuple[int, ...]  # Empty: anyone.
    stretches: tuple[Stretch, ...]

    @property
    def topic(self) -> int | None:
        """None while it is closed."""
        return self.stretches[-1].topic if self.stretches[-1].end is None else None

    def closed(self, number: int) -> "Scene":
        *earlier, latest = self.stretches
        return replace(self, stretches=(*earlier, replace(latest, end=latest.end or number)))


class World(Value, Generic[S]):
    system: S
    characters: dict[int, Character] = field(default_factory=dict)
    deadlines: dict[str, Deadline] = field(default_factory=dict)
    passed: dict[str, Deadline] = field(default_factory=dict)  # Those still open to a rescue.
    requests: dict[int, Request] = field(default_factory=dict)
    answered: dict[int, Request] = field(default_factory=dict)  # The latest with all rolls in.
    house_rules: dict[str, int] = field(default_factory=dict)  # Only those that were changed.
    halted: dict[str, Halted] = field(default_factory=dict)
    macros: dict[str, Macro] = field(default_factory=dict)  # By their keys.
    tables: dict[str, Table] = field(default_factory=dict)  # By their keys.
    # The group's names for the system's terms, the latest first.
    own_words: dict[str, tuple[str, ...]] = field(default_factory=dict)
    stash: tuple[Thing, ...] = ()  # The party's common things.
    counters: dict[str, Counter] = field(default_factory=dict)  # By their keys.
    seats: int = 1  # How many characters a player may have.
    acting: dict[int, int] = field(default_factory=dict)  # Whom a member last chose to act as.
    away: dict[int, datetime | None] = field(default_factory=dict)  # Till when, by member.
    scenes: dict[int, Scene] = field(default_factory=dict)
    post_requests: dict[int, PostRequest] = field(default_factory=dict)
    dues: dict[str, Due] = field(default_factory=dict)  # By the keys of their waits.
    usual_due: timedelta | None = None  # For each new request and round.
    quiet_hours: QuietHours = QuietHours()

    def with_character(self, character: Character) -> "World[S]":
        return replace(self, characters=put(self.characters, character.id, character))

    def living(self) -> list[Character]:
        return [character for character in self.characters.values() if character.in_play]

    def played_by(self, member: int | None) -> Character | None:
        """Of several, the one who acts unless another is named."""
        own = self.all_played_by(member)
        return own[0] if own else None

    def all_played_by(self, member: int | None) -> list[Character]:
        if member is None:
            return []
        own = (c for c in self.characters.values() if c.owner == member and c.in_play)
        return sorted(own, key=lambda each: each.id != self.acting.get(member))

    def has_seat_for(self, member: int | None) -> bool:
        return len(self.all_played_by(member)) < self.seats

    def scene_in(self, topic: int) -> Scene | None:
        return next((each for each in self.scenes.values() if each.topic == topic), None)

    def named(self, name: str, *, off_stage: bool = False) -> Character | None:
        """Names on stage and off it are apart, so that a taken one betrays nobody."""
        key, among = name_key(name), self.characters.values()
        return next(
            (c for c in among if c.off_stage == off_stage and name_key(c.name) == key), None
        )

    def halting(self, character: int, game_time: timedelta | None) -> "World[S]":
        running = {k: d for k, d in self.deadlines.items() if d.character != character}
        halted = {k: Halted(d, game_time) for k, d in self.deadlines.items() if k not in running}
        return replace(self, deadlines=running, halted=self.halted | halted)


class Pace(StrEnum):
    LIVE = "live"
    BY_POST = "by_post"


class GameClock(Value):
    pace: Pace = Pace.LIVE
    paused: bool = False
    elapsed: timedelta = timedelta()
    running_since: datetime | None = None

    def read(self, now: datetime) -> timedelta:
        if self.running_since is None:
            return self.elapsed
        return self.elapsed + max(now - self.running_since, timedelta())

    def switched(self, now: datetime, pace: Pace, paused: bool) -> "GameClock":
        runs = pace is Pace.LIVE and not paused
        return GameClock(pace, paused, self.read(now), now if runs else None)

    def when(self, game_time: timedelta) -> datetime | None:
        """The real moment at which this game time comes, if the clock is running."""
        return self.running_since + (game_time - self.elapsed) if self.running_since else None


class Session(Value):
    number: int = 0
    title: str = ""
    open: bool = False


class DiceSeries(Value):
    commitment: str = ""
    cast: int = 0


class Ledger(Value):
    title: str = ""
    ended: bool = False
    gms: tuple[int, ...] = ()
    time_zone: str = "Europe/Moscow"
    clock: GameClock = GameClock()
    session: Session = Session()
    public_actions: int = 0
    secret_actions: int = 0
    public_dice: DiceSeries = DiceSeries()
    secret_dice: DiceSeries = DiceSeries()
    # Everyone as first made: the history still names a character whose making was undone.
    cast: dict[int, Character] = field(default_factory=dict)
    imported_at: int = 0  # The topics of the actions before this number are another chat's.

    def dice(self, secret: bool) -> DiceSeries:
        return self.secret_dice if secret else self.public_dice


class Game(Value, Generic[S]):
    ledger: Ledger
    world: World[S]

    def character(self, id: int) -> Character:
        return self.world.characters.get(id) or self.ledger.cast[id]
