"""Who is in a fight: its start, joining, leaving and its end."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum
from typing import Any

from domain.game import limits
from domain.game.events import Event
from domain.game.refusals import Refusal, TooMany
from domain.game.state import World
from domain.game.turn import Command, Turn, require_length
from domain.game.value import put, without
from domain.prison.holds import InHold, break_holds
from domain.prison.rolling import require_conscious
from domain.prison.sides import default_sides, joined, regrouped
from domain.prison.state import (
    SEVERE,
    Fight,
    LastTap,
    Opening,
    Prison,
    Sides,
    able_key,
    arranged,
    changed,
)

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

    def _regrouped(self, world: World[Prison], sides: Sides) -> World[Prison]:
        was = world.system.fights[self.fight]
        now = replace(was, alliances=sides)
        # A blow chosen for an enemy is not one to repeat on an ally.
        last_picks = {
            who: pick
            for who, pick in was.last_picks.items()
            if pick.target not in now.allies(who) or pick.target in was.allies(who)
        }
        return self._changed(world, alliances=sides, last_picks=last_picks)


class RosterEvent(FightEvent, abstract=True):
    fighters: tuple[int, ...]  # Those who come or go.

    def involves(self) -> Iterable[int]:
        return self.fighters

    def changes(self) -> Iterable[str]:
        return (fight_key(self.fight), *(f"fighter:{each}" for each in self.fighters))


class FightStarted(RosterEvent):
    scene: int
    sides: Sides = ()
    cast_of: str = ""
    reason: str = ""

    def apply(self, world: World[Prison]) -> World[Prison]:
        fight = Fight(self.fight, self.scene, self.fighters, alliances=self.sides)
        fight = replace(fight, cast_of=self.cast_of, reason=self.reason)
        return changed(world, fights=put(world.system.fights, self.fight, fight))


class FightDescribed(FightEvent):
    reason: str

    def apply(self, world: World[Prison]) -> World[Prison]:
        return self._changed(world, reason=self.reason)


class FightJoined(RosterEvent):
    sides: Sides = ()  # Of the whole fight, from now on.

    def apply(self, world: World[Prison]) -> World[Prison]:
        fight = world.system.fights[self.fight]
        world = self._regrouped(world, self.sides)
        return self._changed(world, fighters=fight.fighters + self.fighters, cast_of="")


class SidesChanged(FightEvent):
    before: Sides
    after: Sides

    def involves(self) -> Iterable[int]:
        return (who for side in self.after for who in side)

    def apply(self, world: World[Prison]) -> World[Prison]:
        return self._regrouped(world, self.after)


class RoundOpened(FightEvent):
    opening: Opening
    last_tap: LastTap | None = None

    def apply(self, world: World[Prison]) -> World[Prison]:
        return self._changed(world, opening=self.opening, last_tap=self.last_tap)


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


def as_it_stands(world: World[Prison], fight: Fight) -> Opening:
    state = world.system
    floor = dict.fromkeys(weapon.name for weapon in reversed(state.floors.get(fight.scene, ())))
    players = (who for who in fight.fighters if not world.characters[who].npc)
    return Opening(
        fight.sides,
        tuple(floor),
        armed=tuple(filter(state.in_hand, fight.fighters)),
        holds=tuple(pair for pair in state.holds.items() if pair[0] in fight.fighters),
        limping=tuple(who for who in players if state.sheet(who).health <= SEVERE),
    )


def open_round(
    turn: Turn[Prison], id: int, wounded: tuple[int, ...] | None = None, tap: LastTap | None = None
) -> None:
    if fight := turn.state.fights.get(id):
        turn.emit(RoundOpened(id, replace(as_it_stands(turn.world, fight), wounded=wounded), tap))


def _ending(state: Prison, fight: Fight) -> Ending | None:
    if len(fight.sides) < 2:
        return Ending.NO_TARGETS
    return None if state.free_to_act(fight) else Ending.HOLD


def end_if_over(turn: Turn[Prison], id: int) -> None:
    fight = turn.state.fights.get(id)
    if fight and (why := _ending(turn.state, fight)):
        turn.emit(FightEnded(id, fight.fighters, why))


def retire_if_down(turn: Turn[Prison], *characters: int) -> None:
    """The helpless, dead and retired hold nobody and leave their fight, which may end it."""
    fights = []
    for character in characters:
        if turn.state.sheet(character).helpless or not turn.character(character).in_play:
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


def _require_a_part(turn: Turn[Prison], fighters: tuple[int, ...]) -> None:
    if not any(turn.character(each).owner == turn.by.member for each in fighters):
        turn.require_gm()


class StartFight(Command):
    """A player can start only a fight that their own character is in."""

    fighters: tuple[int, ...]
    sides: Sides = ()  # Empty: the default ones.
    cast_of: str = ""
    reason: str = ""

    def decide(self, turn: Turn[Prison]) -> None:
        fighters = tuple(dict.fromkeys(self.fighters))
        if len(fighters) < 2:
            raise NobodyToFight
        _require_a_part(turn, fighters)
        require_length("reason", self.reason, limits.REASON)
        _require_can_enter(turn, fighters)
        if all(map(turn.state.in_hold, fighters)):
            raise InHold(fighters[0])
        sides = regrouped((), self.sides) if self.sides else default_sides(turn.world, fighters)
        sides = arranged(fighters, sides)
        turn.emit(FightStarted(turn.number, fighters, turn.scene, sides, self.cast_of, self.reason))
        open_round(turn, turn.number)


class FightCommand(Command):
    fight: int

    def find(self, turn: Turn[Prison]) -> Fight:
        if self.fight not in turn.state.fights:
            raise FightIsOver
        return turn.state.fights[self.fight]


class DescribeFight(FightCommand):
    reason: str

    def decide(self, turn: Turn[Prison]) -> None:
        _require_a_part(turn, self.find(turn).fighters)
        require_length("reason", self.reason, limits.REASON)
        turn.emit(FightDescribed(self.fight, self.reason))


class ChangeSides(FightCommand):
    gm_only = True

    groups: Sides  # Who stands together. Whoever is not named stays where they were.

    def decide(self, turn: Turn[Prison]) -> None:
        fight = self.find(turn)
        for who in (who for group in self.groups for who in group):
            if turn.character(who).id not in fight.fighters:
                raise NotFighting(who)
        after = arranged(fight.fighters, regrouped(fight.sides, self.groups))
        if after != fight.sides:
            turn.emit(SidesChanged(fight.id, fight.sides, after))


class JoinFight(FightCommand):
    fighters: tuple[int, ...]
    groups: Sides = ()  # As in `ChangeSides`, with the newcomers. Empty: they join their own kind.

    def decide(self, turn: Turn[Prison]) -> None:
        fight = self.find(turn)
        newcomers = tuple(dict.fromkeys(turn.controlled(each).id for each in self.fighters))
        _require_can_enter(turn, newcomers, len(fight.fighters))
        if self.groups:
            sides = regrouped(fight.sides, self.groups)
        else:
            sides = joined(turn.world, fight.sides, newcomers)
        if arranged(fight.fighters, sides) != fight.sides:
            turn.require_gm()
        turn.emit(FightJoined(fight.id, newcomers, arranged(fight.fighters + newcomers, sides)))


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
