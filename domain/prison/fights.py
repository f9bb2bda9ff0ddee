"""Who is in a fight: its start, joining, leaving and its end."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from typing import Any

from domain.game.events import Event
from domain.game.refusals import Refusal, TooMany
from domain.game.state import World
from domain.game.turn import Command, Turn
from domain.game.value import put, without
from domain.prison.holds import InHold, break_holds
from domain.prison.rolling import require_conscious
from domain.prison.state import Fight, Prison, able_key, changed

FIGHTERS = 20


def fight_key(fight: int) -> str:
    return f"fight:{fight}"


class Exit(StrEnum):
    FLED = "fled"
    DOWN = "down"
    BY_GM = "by_gm"


class Ending(StrEnum):
    NO_TARGETS = "no_targets"
    HOLD = "hold"
    ALL_WAITED = "all_waited"
    BY_GM = "by_gm"


class FightEvent(Event, abstract=True):
    fight: int

    def changes(self) -> Iterable[str]:
        return (fight_key(self.fight),)

    def needs(self) -> Iterable[str]:
        return map(able_key, self.involves())

    def _changed(self, world: World[Prison], **fields: Any) -> World[Prison]:
        fight = replace(world.system.fights[self.fight], **fields)
        return changed(world, fights=put(world.system.fights, self.fight, fight))


class RosterEvent(FightEvent, abstract=True):
    fighters: tuple[int, ...]  # Those who come or go.

    def involves(self) -> Iterable[int]:
        return self.fighters

    def changes(self) -> Iterable[str]:
        return (fight_key(self.fight), *(f"fighter:{each}" for each in self.fighters))


class FightStarted(RosterEvent):
    scene: int

    def apply(self, world: World[Prison]) -> World[Prison]:
        fight = Fight(self.fight, self.scene, self.fighters)
        return changed(world, fights=put(world.system.fights, self.fight, fight))


class FightJoined(RosterEvent):
    def apply(self, world: World[Prison]) -> World[Prison]:
        fight = world.system.fights[self.fight]
        return self._changed(world, fighters=fight.fighters + self.fighters)


class FightLeft(RosterEvent):
    how: Exit

    def apply(self, world: World[Prison]) -> World[Prison]:
        fight = world.system.fights[self.fight]
        stay = tuple(each for each in fight.fighters if each not in self.fighters)
        picks = {each: pick for each, pick in fight.picks.items() if each in stay}
        return self._changed(world, fighters=stay, picks=picks)


class FightEnded(RosterEvent):
    why: Ending

    def apply(self, world: World[Prison]) -> World[Prison]:
        return changed(world, fights=without(world.system.fights, self.fight))


class FightIsOver(Refusal): ...


class NobodyToFight(Refusal): ...


class AlreadyFighting(Refusal):
    character: int


class NotFighting(Refusal):
    character: int


def _ending(state: Prison, fight: Fight) -> Ending | None:
    if len(fight.fighters) < 2:
        return Ending.NO_TARGETS
    return None if state.free_to_act(fight) else Ending.HOLD


def end_if_over(turn: Turn[Prison], id: int) -> None:
    fight = turn.state.fights.get(id)
    if fight and (why := _ending(turn.state, fight)):
        turn.emit(FightEnded(id, fight.fighters, why))


def retire_if_down(turn: Turn[Prison], *characters: int) -> None:
    """The helpless and the dead hold nobody and leave their fight, which may end it."""
    fights = []
    for character in characters:
        if turn.state.sheet(character).helpless or not turn.character(character).alive:
            break_holds(turn, character)
            if fight := turn.state.fight_of(character):
                turn.emit(FightLeft(fight.id, (character,), Exit.DOWN))
                fights.append(fight.id)
    for id in fights:
        end_if_over(turn, id)


def _require_can_enter(turn: Turn[Prison], newcomers: tuple[int, ...], present: int = 0) -> None:
    if present + len(newcomers) > FIGHTERS:
        raise TooMany("fighters", FIGHTERS)
    for character in newcomers:
        require_conscious(turn, character)
        if turn.state.fight_of(character):
            raise AlreadyFighting(character)


class StartFight(Command):
    """A player can start only a fight that their own character is in."""

    fighters: tuple[int, ...]

    def decide(self, turn: Turn[Prison]) -> None:
        fighters = tuple(dict.fromkeys(self.fighters))
        if len(fighters) < 2:
            raise NobodyToFight
        if not any(turn.character(each).owner == turn.by.member for each in fighters):
            turn.require_gm()
        _require_can_enter(turn, fighters)
        if all(map(turn.state.in_hold, fighters)):
            raise InHold(fighters[0])
        turn.emit(FightStarted(turn.number, fighters, turn.scene))


class FightCommand(Command):
    fight: int

    def find(self, turn: Turn[Prison]) -> Fight:
        if self.fight not in turn.state.fights:
            raise FightIsOver
        return turn.state.fights[self.fight]


class JoinFight(FightCommand):
    fighters: tuple[int, ...]

    def decide(self, turn: Turn[Prison]) -> None:
        fight = self.find(turn)
        newcomers = tuple(dict.fromkeys(turn.controlled(each).id for each in self.fighters))
        _require_can_enter(turn, newcomers, len(fight.fighters))
        turn.emit(FightJoined(fight.id, newcomers))


class RemoveFighter(FightCommand):
    gm_only = True

    character: int

    def decide(self, turn: Turn[Prison]) -> None:
        if self.character not in self.find(turn).fighters:
            raise NotFighting(self.character)
        turn.emit(FightLeft(self.fight, (self.character,), Exit.BY_GM))
        end_if_over(turn, self.fight)


class StopFight(FightCommand):
    gm_only = True

    def decide(self, turn: Turn[Prison]) -> None:
        turn.emit(FightEnded(self.fight, self.find(turn).fighters, Ending.BY_GM))
