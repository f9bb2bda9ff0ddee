"""A command, and the turn in which it is decided."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from domain.game import limits
from domain.game.dice import Dice
from domain.game.events import Event
from domain.game.fold import Past
from domain.game.refusals import (
    Dead,
    GmOnly,
    NoSuchCharacter,
    NotYours,
    OutOfRange,
    Retired,
    StillOffStage,
    TooLong,
)
from domain.game.roll import Roll
from domain.game.state import Character, Game, S
from domain.game.value import Value

if TYPE_CHECKING:
    from domain.game.system import System


class Actor(Value):
    member: int | None  # None: the clock, or the bot's operator.
    scene: int = 0
    owns_chat: bool = False


class Command(Value):
    gm_only: ClassVar[bool] = False
    can_be_secret: ClassVar[bool] = False
    is_play: ClassVar[bool] = True  # Play opens a game session if none is open.
    works_in_archive: ClassVar[bool] = False

    @property
    def looks_back_to(self) -> int | None:
        """The number of the earliest action that `turn.past` must hold."""
        return None

    def decide(self, turn: "Turn[Any]") -> None:
        """Emit events, or raise a refusal. Every refusal comes before the first die."""
        raise TypeError(f"{type(self).__name__} decides nothing")


class GmCommand(Command):
    gm_only = True


class Together(Command):
    """Several commands as one action: all of them go through, or none."""

    commands: tuple[Command, ...]

    def decide(self, turn: "Turn[Any]") -> None:
        for command in self.commands:
            if command.gm_only:
                turn.require_gm()
            command.decide(turn)


class Turn(Generic[S]):
    """What a rule works with. Each emitted event is applied at once, so the next step sees it."""

    def __init__(
        self,
        system: "System[S]",
        game: Game[S],
        by: Actor,
        dice: Dice,
        now: datetime,
        past: Past[S],
    ) -> None:
        self.system = system
        self.ledger = game.ledger
        self.world = game.world
        self.by = by
        self.dice = dice
        self.now = now
        self.past = past
        self.scene = by.scene
        self.secret = False
        self.off_stage = False  # It is secret only for being about someone off stage.
        self.confidant = by.member
        self.events: list[Event] = []
        self.rolls_to_reuse: list[Roll] = []  # Filled while an action is being adjusted.

    @property
    def state(self) -> S:
        """The system's own part of the world."""
        return self.world.system

    @property
    def number(self) -> int:
        """This action's number. It also serves as the id of whatever the action opens."""
        if self.secret:
            return -self.ledger.secret_actions - 1
        return self.ledger.public_actions + 1

    @property
    def conceals(self) -> bool:
        """Whether what a character gets is hidden on him, rather than carried openly."""
        return self.secret and not self.off_stage

    @property
    def game_time(self) -> timedelta:
        return self.ledger.clock.read(self.now)

    @property
    def by_gm(self) -> bool:
        return self.by.member in self.ledger.gms

    def emit(self, *events: Event) -> None:
        for event in events:
            self.events.append(event)
            self.ledger = event.record(self.ledger, self.now)
            self.world = event.apply(self.world)

    def house_rule(self, key: str) -> int:
        return self.system.house_rule(self.world, key)

    def require_gm(self) -> None:
        if not self.by_gm:
            raise GmOnly

    def character(self, id: int) -> Character:
        character = self.world.characters.get(id)
        if character is None or (character.off_stage and not self.by_gm):
            raise NoSuchCharacter
        if character.off_stage and not self.secret:
            raise StillOffStage((id,))
        return character

    def living(self, id: int) -> Character:
        character = self.character(id)
        if not character.alive:
            raise Dead(id)
        if character.retired:
            raise Retired(id)
        return character

    def owned(self, id: int) -> Character:
        """The actor's own character, or any for a GM. It may be dead or retired."""
        character = self.character(id)
        if character.owner != self.by.member and not self.by_gm:
            raise NotYours(id)
        return character

    def controlled(self, id: int) -> Character:
        """A living character that the actor may act for."""
        return self.living(self.owned(id).id)


def require_length(what: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise TooLong(what, limit)


def require_modifiers(*modifiers: int) -> None:
    if any(abs(each) > limits.MODIFIER for each in modifiers):
        raise OutOfRange(-limits.MODIFIER, limits.MODIFIER)
