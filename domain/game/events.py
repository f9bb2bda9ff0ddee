"""What an event is, and the action that groups the events of one command."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from types import ModuleType
from typing import Any, ClassVar, TypeVar

from domain.game.state import Game, Ledger, World
from domain.game.value import Value

E = TypeVar("E", bound="Event")


class Viewer(Value):
    """Where something is about to be shown. The default is the group, where all is public."""

    member: int | None = None
    gm: bool = False

    def knows_secrets_of(self, owner: int | None) -> bool:
        return self.gm or (owner is not None and owner == self.member)


PUBLIC = Viewer()
GM = Viewer(gm=True)


class Event(Value):
    """A fact, stored under its class name: neither the name nor a field may ever change.

    An event holds outcomes, so applying it consults no rule. A class that only holds what
    others share is declared with `abstract=True`, and is never stored.
    """

    version: ClassVar[int] = 1
    # For each earlier version, what turns its stored fields into those of the next.
    upcasters: ClassVar[Mapping[int, Callable[[dict[str, Any]], dict[str, Any]]]] = {}
    is_abstract: ClassVar[bool] = True
    # An action of quiet events alone has no number and cannot be undone, so a quiet event
    # must do nothing in a world where what it refers to is gone.
    quiet: ClassVar[bool] = False

    def __init_subclass__(cls, abstract: bool = False) -> None:
        super().__init_subclass__()
        cls.is_abstract = abstract

    def apply(self, world: World[Any]) -> World[Any]:
        """The change to the world. Skipped when the action is undone."""
        return world

    def record(self, ledger: Ledger, at: datetime) -> Ledger:
        """The change to the ledger. Never skipped."""
        return ledger

    def involves(self) -> Iterable[int]:
        """The characters that it is about."""
        return ()

    def confided_to(self) -> Iterable[int]:
        """The members who know of its secret action, beside that action's own confidant."""
        return ()

    def changes(self) -> Iterable[str]:
        """Keys of what it writes, such as `health:7`. Undo finds dependants by them."""
        return ()

    def needs(self) -> Iterable[str]:
        """Keys of what had to be so for it to happen, beside the characters it involves."""
        return ()

    def amends(self) -> Iterable[int]:
        """The numbers of the earlier actions whose dice it rules on again."""
        return ()

    def amend(self, earlier: "Event") -> "Event | None":
        """An event of such an action, as it is to be told from now on. None: a void die."""
        return earlier

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> "Event | None":
        """As much of it as this viewer may know. It must still apply to a redacted world."""
        return self

    def revealed(self) -> "Event | None":
        """The public event that tells of this one, when a GM reveals its secret action."""
        return None

    def fitted_to(self, world: World[Any]) -> "Event":
        """Such a public event, with the outcomes that depend on how things stand by then."""
        return self


class LedgerEvent(Event, abstract=True):
    """Touches only the ledger, so there is nothing in it to undo."""


class CharacterEvent(Event, abstract=True):
    character: int

    def involves(self) -> Iterable[int]:
        return (self.character,)


class NumbersVeiled(CharacterEvent):
    """Stands in for an event that would show a hidden character's numbers."""

    instead_of: str


def is_veiled(character: int | None, viewer: Viewer, game: Game[Any]) -> bool:
    """Whether there is such a character, and his numbers are kept from this viewer."""
    return character is not None and not viewer.gm and game.character(character).hidden


def veiled_if_hidden(event: Event, character: int, viewer: Viewer, game: Game[Any]) -> Event:
    if is_veiled(character, viewer, game):
        return NumbersVeiled(character, type(event).__name__)
    return event


class SheetEvent(CharacterEvent, abstract=True):
    """Holds a character's numbers, so it is veiled when the character is hidden."""

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event | None:
        return veiled_if_hidden(self, self.character, viewer, game)


def events_in(*modules: ModuleType) -> tuple[type[Event], ...]:
    """The event types that these modules define."""
    return tuple(
        member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type)
        and issubclass(member, Event)
        and member.__module__ == module.__name__
    )


def character_key(character: int) -> str:
    """Changed by a character's making, death and revival; needed by all that involves it."""
    return f"char:{character}"


def confidants_of(first: int | None, events: Iterable[Event]) -> frozenset[int]:
    others = (member for event in events for member in event.confided_to())
    return frozenset(member for member in (first, *others) if member is not None)


def action_key(number: int) -> str:
    return f"action:{number}"


class Action(Value):
    number: int  # 12 is №12, -3 is the secret С3, and 0 is a quiet action.
    at: datetime
    by: int | None  # A member id. None: the clock, or the bot's operator.
    scene: int  # The forum topic, or 0.
    events: tuple[Event, ...]
    confidant: int | None = None  # The first of a secret action's `confidants`.
    message: int = 0  # The group's message that it came from, where that has a link.

    @property
    def secret(self) -> bool:
        return self.number < 0

    @property
    def confidants(self) -> frozenset[int]:
        """Who sees a secret action, beside the GMs."""
        return confidants_of(self.confidant, self.events) if self.secret else frozenset()

    def is_known_to(self, viewer: Viewer) -> bool:
        return not self.secret or viewer.gm or viewer.member in self.confidants

    @property
    def characters(self) -> set[int]:
        return {character for event in self.events for character in event.involves()}

    @property
    def changes(self) -> set[str]:
        return {key for event in self.events for key in event.changes()}

    @property
    def needs(self) -> set[str]:
        needed = {key for event in self.events for key in event.needs()}
        return needed | {character_key(character) for character in self.characters}

    @property
    def undoable(self) -> bool:
        return self.number != 0 and not all(
            isinstance(event, LedgerEvent) or event.quiet for event in self.events
        )

    def all(self, kind: type[E]) -> Iterator[E]:
        return (event for event in self.events if isinstance(event, kind))

    def first(self, kind: type[E]) -> E | None:
        # Asked twenty times of every action, where a generator would cost three times as much.
        for event in self.events:
            if isinstance(event, kind):
                return event
        return None
