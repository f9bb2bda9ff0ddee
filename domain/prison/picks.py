"""Choosing moves in secret. The last pick plays the round."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from domain.game.events import Event, Viewer
from domain.game.refusals import Refusal
from domain.game.state import Game, World
from domain.game.turn import Turn
from domain.game.value import put
from domain.prison.fights import FightCommand, FightEvent, FightLeft, NotFighting
from domain.prison.health import HealthLost
from domain.prison.holds import HoldTaken, InHold
from domain.prison.rolling import AimedAtSelf
from domain.prison.rounds import play_round
from domain.prison.state import SEVERE, Fight, Move, Pick, Prison
from domain.prison.weapons import Unarmed, on_floor

ROUNDS_AT_ONCE = 20
# After any of these the fighters should choose afresh.
_TURNING_POINTS = (HealthLost, HoldTaken, FightLeft)


class PickEvent(FightEvent, abstract=True):
    quiet = True

    round: int

    def changes(self) -> Iterable[str]:
        return ()

    def needs(self) -> Iterable[str]:
        return ()

    def _current(self, world: World[Prison]) -> Fight | None:
        fight = world.system.fights.get(self.fight)
        return fight if fight and fight.round == self.round else None


class MovePicked(PickEvent):
    character: int
    pick: Pick | None  # None for all but its player and the GMs.

    def involves(self) -> Iterable[int]:
        return (self.character,)

    def apply(self, world: World[Prison]) -> World[Prison]:
        fight = self._current(world)
        if fight is None or self.character not in fight.fighters:
            return world
        return self._changed(world, picks=put(fight.picks, self.character, self.pick))

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        known = viewer.knows_secrets_of(game.character(self.character).owner)
        return self if known else replace(self, pick=None)


class PicksReopened(PickEvent):
    def apply(self, world: World[Prison]) -> World[Prison]:
        return self._changed(world, picks={}) if self._current(world) else world


class RoundIsOver(Refusal): ...


class TargetNeeded(Refusal):
    character: int


class NobodyIsArmed(Refusal): ...


class GrappleBanned(Refusal):
    character: int


class TooHurtToFlee(Refusal):
    character: int


class NothingToRepeat(Refusal): ...


class AlreadyPicked(Refusal): ...


def _lawful(turn: Turn[Prison], fight: Fight, who: int, pick: Pick) -> Pick:
    """The pick with its target or weapon filled in, if it can be made."""
    if pick.move is Move.FLEE and turn.state.sheet(who).health <= SEVERE and not turn.by_gm:
        raise TooHurtToFlee(who)
    if pick.move is Move.GRAPPLE and who in fight.may_not_grapple:
        raise GrappleBanned(who)
    if pick.move is Move.PICK_UP:
        return Pick(pick.move, weapon=on_floor(turn.state, fight.scene, pick.weapon).name)
    if not pick.move.is_aimed:
        return Pick(pick.move)
    target = pick.target or _only_target(turn.state, fight, who, pick.move)
    if target == who:
        raise AimedAtSelf
    if target not in fight.fighters:
        raise NotFighting(target)
    if pick.move is Move.DISARM and not turn.state.in_hand(target):
        raise Unarmed(target)
    return Pick(pick.move, target)


def _only_target(state: Prison, fight: Fight, who: int, move: Move) -> int:
    target, *others = fight.rivals(who)
    if others and move is Move.DISARM and not any(map(state.in_hand, fight.rivals(who))):
        raise NobodyIsArmed
    if others:
        raise TargetNeeded(who)
    return target


def _made(state: Prison, fight: Fight) -> dict[int, Pick]:
    """A pick that a player's log did not keep counts as waiting."""
    picked = (who for who in state.free_to_act(fight) if who in fight.picks)
    return {who: fight.picks[who] or Pick(Move.WAIT) for who in picked}


def _play_if_ready(turn: Turn[Prison], id: int) -> None:
    fight = turn.state.fights[id]
    if not turn.state.yet_to_pick(fight):
        play_round(turn, fight, _made(turn.state, fight))


def _pressing_on(turn: Turn[Prison], fight: Fight, who: int) -> Pick:
    """The last move again if it was aimed and still can be made, and otherwise a blow."""
    last = fight.last_picks.get(who, Pick(Move.ATTACK))
    target = last.target if last.target in fight.fighters else None
    try:
        return _lawful(turn, fight, who, Pick(last.move if target else Move.ATTACK, target))
    except (GrappleBanned, Unarmed):
        return Pick(Move.ATTACK, target)


def play_until_wound(turn: Turn[Prison], fight: Fight, picks: Mapping[int, Pick]) -> None:
    for _ in range(ROUNDS_AT_ONCE):
        before = len(turn.events)
        play_round(turn, fight, picks, until_wound=True)
        turned = any(isinstance(event, _TURNING_POINTS) for event in turn.events[before:])
        if turned or fight.id not in turn.state.fights:
            return
        fight = turn.state.fights[fight.id]
        picks = {
            who: _pressing_on(turn, fight, who) if pick.move.is_aimed else Pick(Move.WAIT)
            for who, pick in picks.items()
        }
        if all(pick.move is Move.WAIT for pick in picks.values()):
            return


class RoundCommand(FightCommand):
    round: int

    def find(self, turn: Turn[Prison]) -> Fight:
        fight = super().find(turn)
        if fight.round != self.round:
            raise RoundIsOver
        return fight


class PickMove(RoundCommand):
    character: int
    pick: Pick | None = None  # None: the same as in the last round.

    def decide(self, turn: Turn[Prison]) -> None:
        fight, who = self.find(turn), self.character
        if turn.controlled(who).id not in fight.fighters:
            raise NotFighting(who)
        if turn.state.in_hold(who):
            raise InHold(who)
        wanted = self.pick or fight.last_picks.get(who)
        if wanted is None:
            raise NothingToRepeat
        pick = _lawful(turn, fight, who, wanted)
        if pick == fight.picks.get(who):
            raise AlreadyPicked
        turn.emit(MovePicked(fight.id, fight.round, who, pick))
        _play_if_ready(turn, fight.id)


class PlayRound(RoundCommand):
    """For when the last who had not picked has left the fight."""

    def decide(self, turn: Turn[Prison]) -> None:
        _play_if_ready(turn, self.find(turn).id)


class SkipPicks(RoundCommand):
    """Those who have not picked wait."""

    gm_only = True

    def decide(self, turn: Turn[Prison]) -> None:
        fight = self.find(turn)
        for who in turn.state.yet_to_pick(fight):
            turn.emit(MovePicked(fight.id, fight.round, who, Pick(Move.WAIT)))
        _play_if_ready(turn, fight.id)


class FightUntilWound(RoundCommand):
    """Picks that are in stand; the rest press on, round after round."""

    gm_only = True

    def decide(self, turn: Turn[Prison]) -> None:
        fight = self.find(turn)
        rest = {who: _pressing_on(turn, fight, who) for who in turn.state.yet_to_pick(fight)}
        play_until_wound(turn, fight, _made(turn.state, fight) | rest)
