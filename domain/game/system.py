"""All that shared code knows of a rule system."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Set
from datetime import timedelta
from typing import Any, ClassVar, Generic

from domain.game.events import Action, Event, Viewer
from domain.game.roll import Roll, Term
from domain.game.state import Deadline, Game, Ledger, S, World
from domain.game.turn import Command, Turn
from domain.game.value import Value
from domain.game.waits import REQUEST, Wait


class HouseRule(Value):
    """A per-game number. With the default bounds it is a switch."""

    default: int = 0
    low: int = 0
    high: int = 1


class Owed(Value):
    """A move that the table is waiting for."""

    character: int
    kind: str
    id: int  # Of the request, fight or conflict.
    scene: int
    round: int = 0  # Of a fight. Each has a deadline of its own.
    request: int = 0  # The request for rolls that it finishes, whose deadline it shares.

    @property
    def wait(self) -> Wait:
        return Wait(REQUEST, self.request) if self.request else Wait(self.kind, self.id, self.round)


class System(ABC, Generic[S]):
    key: ClassVar[str]  # Stored with every game: never change it.
    events: ClassVar[tuple[type[Event], ...]]
    house_rules: ClassVar[Mapping[str, HouseRule]] = {}
    # The fields of events, at any depth, that hold what people typed. History searches them.
    searched_fields: ClassVar = frozenset(
        {"name", "reason", "title", "note", "before", "after", "entry", "choices"}
    )
    state_type: type[S]  # A Value whose fields all have defaults.

    def new_game(self) -> Game[S]:
        return Game(Ledger(), World(self.state_type()))

    def house_rules_of(self, world: World[S]) -> Mapping[str, HouseRule]:
        """For a system whose games carry their own rules."""
        return self.house_rules

    def house_rule(self, world: World[S], key: str) -> int:
        return world.house_rules.get(key, self.house_rules_of(world)[key].default)

    @abstractmethod
    def redact(self, world: World[S], viewer: Viewer) -> S:
        """The system's state less what this viewer, who is no GM, may not know.

        It must keep no trace of a character who is `off_stage`. Each of those is `hidden` too.
        """

    @abstractmethod
    def adjust(self, turn: Turn[S], action: Action, index: int, term: Term, along: int) -> None:
        """Add a term to the action's roll number `index`; see `domain.game.adjust`."""

    def is_sound(self, event: Event) -> bool:
        """For an imported log: whether play can go on from this event, whoever wrote it."""
        return True

    def owed(self, world: World[S]) -> Iterable[Owed]:
        return ()

    def reason_for(self, world: World[S], wait: Wait) -> str:
        """What was written about a wait of the system's own."""
        return ""

    def with_reason(self, wait: Wait, reason: str) -> Iterable[Event]:
        """The events that make this its `reason_for`."""
        return ()

    def follow_up(self, world: World[S]) -> Command | None:
        """What is due now and waits for nobody. It is an action of its own, to be undone alone."""
        return None

    def roll_keys(self, character: int) -> Iterable[str]:
        """Keys of the numbers that go into this character's rolls."""
        return ()

    def bears_on_rolls(self, keys: Set[str], character: int) -> bool:
        """In place of `roll_keys`, for a system that cannot list them."""
        return not keys.isdisjoint(self.roll_keys(character))

    def fits_sheet(self, world: World[S], roll: Roll) -> bool:
        """Whether the roll would get the same numbers in this world, whatever keys changed."""
        return False

    def numbers(self, world: World[S], character: int) -> Mapping[str, int]:
        """What dice may take from a sheet, as in `2d6+сила`. The keys are stored in rolls."""
        return {}

    def tags(self, world: World[S]) -> Iterable[str]:
        """Labels such as `chapter:2`, by which history finds the actions that led to here."""
        return ()

    def on_death(self, turn: Turn[S], character: int) -> None:
        """Emit what follows from a death, however it came."""
        return

    def on_retirement(self, turn: Turn[S], character: int) -> None:
        """Emit what takes the character out of all that is open."""
        return

    def copied(self, world: World[S], model: int, copy: int) -> Iterable[Event]:
        """The events that make a blank sheet like the model's, as it would be unhurt."""
        return ()

    def restated(self, world: World[S], character: int) -> Iterable[Event]:
        """Events that leave this sheet as it is, and make a blank one the same as it.

        They give a log without secrets the sheet of someone who was prepared off stage.
        """
        return ()

    def on_entrance(self, turn: Turn[S], character: int) -> None:
        """He has come on stage, and his deadlines run again."""
        return

    def on_revival(self, turn: Turn[S], character: int) -> None:
        return

    def retold(self, turn: Turn[S], secret: Action) -> list[Event]:
        """The public events that reveal a secret action."""
        return [told for event in secret.events if (told := event.revealed())]

    def on_correction(self, turn: Turn[S], keys: set[str]) -> None:
        """Emit quiet events, if any, after an undo or a restore that touched these keys."""
        return

    def waits_for_gm(self, world: World[S], deadline: Deadline) -> bool:
        """Whether this deadline asks the GM rather than take effect."""
        return False

    def on_deadline(self, turn: Turn[S], deadline: Deadline, at: timedelta) -> None:
        """Emit the effect of a deadline. The next one, if any, counts from the game time `at`."""
        return

    def led_to_death(self, world: World[S], deadline: Deadline) -> bool:
        """Whether its character, who is dead, would have lived had this deadline not passed."""
        return True

    def full_length(self, world: World[S], deadline: Deadline) -> timedelta:
        """What a deadline is taken up with, if an old log does not say where death stopped it."""
        return timedelta()

    def on_rescue(self, turn: Turn[S], deadline: Deadline) -> None:
        """Emit what a rescue in time would have done. A death that it led to is undone by now."""
        return


Systems = Mapping[str, System[Any]]  # By their keys.
