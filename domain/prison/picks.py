"""Choosing moves in secret. The last pick plays the round."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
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
from domain.prison.state import SEVERE, Fight, LastTap, Move, Pick, Prison
from domain.prison.weapons import Unarmed, on_floor

ROUNDS_AT_ONCE = 20
# The next round's card slides in under the finger, so a doubled tap would land on it.
DOUBLE_TAP = timedelta(seconds=2)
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
    only: tuple[int, ...] = ()  # Empty: everyone's.

    def apply(self, world: World[Prison]) -> World[Prison]:
        fight = self._current(world)
        if fight is None:
            return world
        if not self.only:
            return self._changed(world, picks={}, until_wound=False, last_tap=None)
        kept = {who: pick for who, pick in fight.picks.items() if who not in self.only}
        return self._changed(world, picks=kept)


class UntilWoundOrdered(PickEvent):
    """It waits for those who have no move to repeat."""

    def apply(self, world: World[Prison]) -> World[Prison]:
        return self._changed(world, until_wound=True) if self._current(world) else world


class RoundIsOver(Refusal): ...


class TappedTwice(Refusal): ...


class AlreadyOrdered(Refusal): ...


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
    """An ally is a target only when named."""
    targets = fight.enemies(who)
    if move is Move.DISARM and len(fight.fighters) > 2:
        targets = tuple(filter(state.in_hand, targets))
        if not any(map(state.in_hand, fight.rivals(who))):
            raise NobodyIsArmed
    if len(targets) != 1:
        raise TargetNeeded(who)
    return targets[0]


def _play_if_ready(turn: Turn[Prison], id: int, tap: LastTap | None = None) -> None:
    fight = turn.state.fights[id]
    # A game imported from a player's log knows that a pick was made, but not what it was.
    if lost := tuple(who for who, pick in fight.picks.items() if pick is None):
        turn.emit(PicksReopened(id, fight.round, lost))
    elif not turn.state.yet_to_pick(fight):
        picks = {who: pick for who in turn.state.free_to_act(fight) if (pick := fight.picks[who])}
        if fight.until_wound:
            play_until_wound(turn, fight, picks, tap)
        else:
            play_round(turn, fight, picks, tap=tap)


def _repeatable(turn: Turn[Prison], fight: Fight, fighters: Iterable[int]) -> dict[int, Pick]:
    """The moves chosen in the last round that can be made again just as they were."""
    picks = {}
    for who in fighters:
        last = fight.last_picks.get(who)
        limps = turn.state.sheet(who).health <= SEVERE
        if last and not last.skipped and not (last.move is Move.FLEE and limps):
            with suppress(Refusal):
                picks[who] = _lawful(turn, fight, who, last)
    return picks


def play_until_wound(
    turn: Turn[Prison], fight: Fight, picks: Mapping[int, Pick], tap: LastTap | None = None
) -> None:
    """It stops early when someone's move cannot be repeated, so that they choose another."""
    for _ in range(ROUNDS_AT_ONCE):
        before = len(turn.events)
        play_round(turn, fight, picks, until_wound=True, tap=tap)
        turned = any(isinstance(event, _TURNING_POINTS) for event in turn.events[before:])
        if turned or fight.id not in turn.state.fights:
            return
        fight = turn.state.fights[fight.id]
        acting = turn.state.free_to_act(fight)
        picks = _repeatable(turn, fight, acting)
        if len(picks) < len(acting):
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
    tapped: bool = False

    def decide(self, turn: Turn[Prison]) -> None:
        fight, who = self.find(turn), self.character
        if turn.controlled(who).id not in fight.fighters:
            raise NotFighting(who)
        if turn.state.in_hold(who):
            raise InHold(who)
        wanted = self.pick or fight.last_picks.get(who)
        if wanted is None or wanted.skipped:
            raise NothingToRepeat
        pick = _lawful(turn, fight, who, wanted)
        if pick == fight.picks.get(who):
            raise AlreadyPicked
        tap = LastTap(turn.by.member, pick, turn.now) if self.tapped else None
        if tap and not fight.picks and _doubles(tap, fight.last_tap):
            raise TappedTwice
        turn.emit(MovePicked(fight.id, fight.round, who, pick))
        _play_if_ready(turn, fight.id, tap)


def _doubles(tap: LastTap, last: LastTap | None) -> bool:
    return last is not None and replace(tap, at=last.at) == last and tap.at - last.at < DOUBLE_TAP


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
            turn.emit(MovePicked(fight.id, fight.round, who, Pick(Move.WAIT, skipped=True)))
        _play_if_ready(turn, fight.id)


class FightUntilWound(RoundCommand):
    """Picks that are in stand; the rest repeat their last move, and whoever has none is asked."""

    gm_only = True

    def decide(self, turn: Turn[Prison]) -> None:
        fight = self.find(turn)
        if fight.until_wound:
            raise AlreadyOrdered
        turn.emit(UntilWoundOrdered(fight.id, fight.round))
        for who, pick in _repeatable(turn, fight, turn.state.yet_to_pick(fight)).items():
            turn.emit(MovePicked(fight.id, fight.round, who, pick))
        _play_if_ready(turn, fight.id)
