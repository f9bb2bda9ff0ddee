"""What writing a sheet has in common in every system. What a GM has changed stays the GM's."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY
from operator import methodcaller
from typing import Any

from domain.game.characters import CharacterCreated, GiveUp
from domain.game.descriptions import Describe
from domain.game.events import Event
from domain.game.piles import Lot
from domain.game.refusals import Refusal
from domain.game.state import Character, World
from domain.game.things import ChangeThings
from domain.game.turn import Command, Turn
from domain.game.value import Value


class SheetDraft(Value):
    _: KW_ONLY
    whole: bool = False  # What it does not mention goes.
    spares_gms: bool = False  # Skip what a GM has changed.


class SheetCommand(Command):
    """For a player's, `turn.past` holds the standing actions about its `subject`."""

    is_play = False

    def subject(self, world: World[Any], member: int | None) -> Character | None:
        return world.played_by(member)


class NamingCommand(SheetCommand):
    names: tuple[str, ...]

    def subject(self, world: World[Any], member: int | None) -> Character | None:
        return world.named(self.names[0]) or world.played_by(member)


class ChangedByGm(Refusal):
    character: int
    changes: tuple[Event, ...]
    has_more: bool  # The draft also changes what is still the player's.


def gms_keys(turn: Turn[Any], character: int) -> set[str]:
    """What the one who writes may not change. A sheet as a GM first made it is only an offer."""
    if turn.by_gm:
        return set()
    return {
        key
        for action in turn.past.actions
        if action.by in turn.ledger.gms and not action.first(CharacterCreated)
        for event in action.events
        if character in event.involves()
        for key in event.changes()
    }


def require_players_own(
    turn: Turn[Any],
    character: int,
    written: Sequence[Event],
    keys: Callable[[Any], Iterable[str]] = methodcaller("changes"),
) -> None:
    """`keys` gives the parts of the sheet that an event writes."""
    reserved = gms_keys(turn, character)
    if taken := tuple(event for event in written if reserved.intersection(keys(event))):
        has_more = any(key not in reserved for event in written for key in keys(event))
        raise ChangedByGm(character, taken, has_more)


class SubmitForm(NamingCommand):
    """A sheet with the rest of its form, for the characters who bear `names` once it is written."""

    sheet: Command
    posts: tuple[str, ...] = ()  # A description for each.
    extends: bool = False
    things: tuple[str, ...] = ()
    instead_of: int | None = None  # The character whom their player leaves for this one.

    def decide(self, turn: Turn[Any]) -> None:
        if self.instead_of is not None:
            GiveUp(self.instead_of).decide(turn)
        self.sheet.decide(turn)
        named = (turn.world.named(name, off_stage=turn.off_stage) for name in self.names)
        written = [each.id for each in named if each]
        for character in written if self.things else ():
            ChangeThings(character, tuple(map(Lot.printed, self.things))).decide(turn)
        for character, post in zip(written, self.posts, strict=False):
            Describe(character, post, self.extends).decide(turn)
