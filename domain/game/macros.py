"""Saved rolls: a person's own, or a GM's for everyone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game import limits
from domain.game.events import Event
from domain.game.refusals import Refusal, TooMany
from domain.game.saved import require_not_open, with_saved
from domain.game.state import Macro, World
from domain.game.turn import Command, Turn, require_length
from domain.game.value import without


class MacroEvent(Event, abstract=True):
    macro: Macro

    def changes(self) -> Iterable[str]:
        return (f"macro:{self.macro.key}",)


class MacroSaved(MacroEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, macros=with_saved(world.macros, self.macro))

    def revealed(self) -> Event:
        return MacroSaved(replace(self.macro, secret=False))


class MacroDeleted(MacroEvent):
    def apply(self, world: World[Any]) -> World[Any]:
        return replace(world, macros=without(world.macros, self.macro.key))


class NoSuchMacro(Refusal):
    name: str


class SaveMacro(Command):
    can_be_secret = True
    is_play = False

    name: str
    dice: str
    reason: str = ""
    for_everyone: bool = False

    def decide(self, turn: Turn[Any]) -> None:
        require_length("name", self.name, limits.NAME)
        if self.for_everyone:
            turn.require_gm()
        owner = None if self.for_everyone else turn.by.member
        macro = Macro(self.name, self.dice, self.reason, owner, turn.secret)
        if turn.secret:
            require_not_open(turn.world.macros, macro.key)
        macros = with_saved(turn.world.macros, macro).values()
        if sum(each.owner == owner for each in macros) > limits.MACROS:
            raise TooMany("macros", limits.MACROS)
        turn.emit(MacroSaved(macro))


class DeleteMacro(Command):
    """One's own; or else, for a GM, everyone's. A secret one goes in secret."""

    can_be_secret = True
    is_play = False

    name: str
    for_everyone: bool = False

    def decide(self, turn: Turn[Any]) -> None:
        owners = (None,) if self.for_everyone else (turn.by.member, None)
        keys = (Macro(self.name, "", owner=owner).key for owner in owners)
        macro = next(filter(None, map(turn.world.macros.get, keys)), None)
        if macro is None:
            raise NoSuchMacro(self.name)
        if macro.owner is None:
            turn.require_gm()
        if turn.secret:
            require_not_open(turn.world.macros, macro.key)
        turn.secret = macro.secret
        turn.emit(MacroDeleted(macro))


def bequeathed(world: World[Any], old_gm: int | None, new_gm: int) -> dict[str, Macro]:
    """The macros of a table whose people have changed: a player's wait with their character."""

    def passed_on(macro: Macro) -> Macro:
        if macro.owner is not None and macro.owner == old_gm:
            return replace(macro, owner=new_gm)
        character = world.played_by(macro.owner)
        return replace(macro, heirloom_of=character.id) if character else macro

    return {macro.key: macro for macro in map(passed_on, world.macros.values())}


def inherited(world: World[Any], character: int, member: int | None) -> World[Any]:
    """The world once a character has a new player, whose own macros outrank those left to them."""
    left = [macro for macro in world.macros.values() if macro.heirloom_of == character]
    if member is None or not left:
        return world
    taken = (replace(macro, owner=member, heirloom_of=None) for macro in left)
    kept = (macro for macro in world.macros.values() if macro.heirloom_of != character)
    return replace(world, macros={macro.key: macro for macro in (*taken, *kept)})
