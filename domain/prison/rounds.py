"""Playing out a round: flight, grapples, disarming, attacks, and then all wounds at once."""

from collections import Counter
from collections.abc import Iterable, Mapping

from domain.game.events import CharacterEvent
from domain.game.roll import Verdict
from domain.game.state import World
from domain.game.turn import Turn
from domain.prison.attacks import overcome, strike
from domain.prison.fights import (
    Ending,
    Exit,
    FightEnded,
    FightEvent,
    FightLeft,
    end_if_over,
    open_round,
    retire_if_down,
)
from domain.prison.health import hurt
from domain.prison.holds import HoldTaken
from domain.prison.house_rules import Rule
from domain.prison.rolling import Purpose
from domain.prison.state import Fight, LastTap, Move, Pick, Prison
from domain.prison.weapons import WeaponDropped, WeaponPassed, WeaponPickedUp, named


class RoundPlayed(FightEvent):
    """Lays the picks open. What came of them follows it."""

    round: int
    fighters: tuple[int, ...]
    picks: dict[int, Pick]
    until_wound: bool = False

    def involves(self) -> Iterable[int]:
        return self.fighters

    def apply(self, world: World[Prison]) -> World[Prison]:
        return self._changed(
            world,
            round=self.round + 1,
            picks={},
            last_picks=self.picks,
            may_not_grapple=(),
            until_wound=False,
            opening=None,
            last_tap=None,
        )


class MoveDropped(CharacterEvent):
    """It had become impossible by the time that its turn came."""

    move: Move


class FlightFailed(CharacterEvent): ...


class GrappleFailed(FightEvent):
    character: int
    target: int

    def involves(self) -> Iterable[int]:
        return (self.character, self.target)

    def apply(self, world: World[Prison]) -> World[Prison]:
        banned = world.system.fights[self.fight].may_not_grapple
        return self._changed(world, may_not_grapple=(*banned, self.character))


class DisarmAttempted(CharacterEvent):
    target: int
    worked: bool

    def involves(self) -> Iterable[int]:
        return (self.character, self.target)


def play_round(
    turn: Turn[Prison],
    fight: Fight,
    picks: Mapping[int, Pick],
    *,
    until_wound: bool = False,
    tap: LastTap | None = None,
) -> None:
    turn.scene = fight.scene
    in_order = {fighter: picks[fighter] for fighter in fight.fighters if fighter in picks}
    turn.emit(RoundPlayed(fight.id, fight.round, fight.fighters, in_order, until_wound))
    if all(pick.move is Move.WAIT for pick in picks.values()):
        turn.emit(FightEnded(fight.id, fight.fighters, Ending.ALL_WAITED))
        return
    round = _Round(turn, fight, in_order)
    round.flights()
    round.grapples()
    round.disarms()
    wounds = round.attacks()
    round.pick_ups()
    for target, damage in wounds.items():
        hurt(turn, target, damage)
    retire_if_down(turn, *wounds)
    end_if_over(turn, fight.id)
    open_round(turn, fight.id, tuple(wounds), tap)


class _Round:
    """The moves of one step are simultaneous: each is possible or not as the step begins."""

    def __init__(self, turn: Turn[Prison], fight: Fight, picks: Mapping[int, Pick]) -> None:
        self.turn = turn
        self.fight = fight
        self.picks = dict(picks)
        self.extra_attacks: list[tuple[int, int]] = []
        self.disarmed: set[int] = set()

    def flights(self) -> None:
        runners = [who for who, pick in self.picks.items() if pick.move is Move.FLEE]
        for runner in runners:
            chasers = self._chasers(runner)
            winners = [who for who in chasers if not overcome(self.turn, Purpose.FLEE, runner, who)]
            if winners:
                self.turn.emit(FlightFailed(runner))
            else:
                self.turn.emit(FightLeft(self.fight.id, (runner,), Exit.FLED))
            self.extra_attacks += [(winner, runner) for winner in winners]
            for chaser in chasers:
                if chaser not in winners:
                    self._drop(chaser, self.picks.pop(chaser).move)
                elif self.turn.house_rule(Rule.EXTRA_ATTACK_REPLACES):
                    del self.picks[chaser]

    def grapples(self) -> None:
        for who, target in self._aimed(Move.GRAPPLE):
            if overcome(self.turn, Purpose.GRAPPLE, who, target):
                self.turn.emit(HoldTaken(who, target))
            else:
                self.turn.emit(GrappleFailed(self.fight.id, who, target))

    def disarms(self) -> None:
        at_start = self.turn.state
        for who, target in self._aimed(Move.DISARM):
            weapon = at_start.in_hand(target)
            if weapon is None or target in self.disarmed:
                self._drop(who, Move.DISARM)
                continue
            won = overcome(self.turn, Purpose.DISARM, who, target)
            self.turn.emit(DisarmAttempted(who, target, worked=won is not None))
            if won is None:
                continue
            self.disarmed.add(target)
            if won.verdict is Verdict.EXCEPTIONAL:
                self.turn.emit(WeaponPassed(who, weapon, target))
            else:
                self.turn.emit(WeaponDropped(target, weapon, self.fight.scene))

    def attacks(self) -> Counter[int]:
        """The damage that each fighter is about to take."""
        declared = [(who, target, False) for who, target in self._aimed(Move.ATTACK)]
        earned = [(who, runner, True) for who, runner in self.extra_attacks if self._is_free(who)]
        wounds: Counter[int] = Counter()
        for who, target, extra in declared + earned:
            bare_handed = who in self.disarmed
            wounds[target] += strike(self.turn, who, target, bare_handed=bare_handed, extra=extra)
        return +wounds

    def pick_ups(self) -> None:
        for who, pick in self.picks.items():
            if pick.move is Move.PICK_UP:
                weapon = named(self.turn.state.floors.get(self.fight.scene, ()), pick.weapon)
                if weapon and self._is_free(who):
                    self.turn.emit(WeaponPickedUp(who, weapon, self.fight.scene))
                else:
                    self._drop(who, pick.move)

    def _chasers(self, runner: int) -> list[int]:
        duel = len(self.fight.fighters) == 2
        return [
            who
            for who, pick in self.picks.items()
            if pick.move is not Move.FLEE and (duel or pick.target == runner)
        ]

    def _aimed(self, move: Move) -> list[tuple[int, int]]:
        """Who makes this move and at whom, dropping it where it can no longer be made."""
        present = self.turn.state.fights[self.fight.id].fighters
        possible = []
        for who, pick in self.picks.items():
            if pick.move is not move:
                continue
            if pick.target is not None and pick.target in present and self._is_free(who):
                possible.append((who, pick.target))
            else:
                self._drop(who, move)
        return possible

    def _is_free(self, who: int) -> bool:
        return not self.turn.state.in_hold(who)

    def _drop(self, who: int, move: Move) -> None:
        if move is not Move.WAIT:
            self.turn.emit(MoveDropped(who, move))
