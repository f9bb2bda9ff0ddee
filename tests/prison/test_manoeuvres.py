"""Flight, grappling and disarming."""

import pytest

from domain.game.refusals import NotYours
from domain.game.rolls import rolls_of
from domain.prison.attacks import AttackMade
from domain.prison.fights import Ending, FightEnded, JoinFight
from domain.prison.health import Wound
from domain.prison.holds import InHold, LetGo
from domain.prison.house_rules import Rule
from domain.prison.picks import GrappleBanned, NobodyIsArmed, TooHurtToFlee
from domain.prison.rolling import Purpose
from domain.prison.rounds import MoveDropped
from domain.prison.state import Move, Stat
from domain.prison.weapons import Unarmed
from tests.prison.yard import KABAN, LOM, PLAYER, SEDOY, SHCHEGOL

ATTACK, FLEE, GRAPPLE, DISARM, _, WAIT = Move


def attacks(action):
    return [(each.character, each.extra) for each in action.all(AttackMade)]


def test_a_won_flight_is_an_opposed_roll_of_wits_that_ignores_the_attack(yard):
    yard.brawl(LOM, KABAN)
    action = yard.round({LOM: FLEE, KABAN: ATTACK}, [40, 30])
    assert [roll.trait for roll in rolls_of(action)] == [Stat.WITS, Stat.WITS]
    assert not attacks(action) and not yard.state.fights


def test_a_failed_flight_gives_the_enemy_an_extra_attack_and_the_runner_none(yard):
    yard.brawl(LOM, KABAN)
    action = yard.round({LOM: FLEE, KABAN: ATTACK}, [30, 40, 50, 50, 50, 50])
    assert attacks(action) == [(KABAN, False), (KABAN, True)]
    assert yard.sheet(LOM).health == -2


def test_the_house_may_have_the_extra_attack_replace_the_declared_action(yard):
    yard.house(Rule.EXTRA_ATTACK_REPLACES)
    yard.brawl(LOM, KABAN)
    assert attacks(yard.round({LOM: FLEE, KABAN: GRAPPLE}, [30, 40, 20])) == [(KABAN, True)]


def test_in_a_duel_even_an_opponent_who_waits_gives_chase(yard):
    yard.brawl(LOM, KABAN)
    assert attacks(yard.round({LOM: FLEE, KABAN: WAIT}, [30, 40, 20])) == [(KABAN, True)]


def test_a_runner_must_beat_all_who_aimed_at_them_and_the_beaten_do_nothing(yard):
    yard.brawl(LOM, SEDOY, SHCHEGOL, KABAN)
    picks = {LOM: FLEE, SEDOY: (ATTACK, LOM), SHCHEGOL: WAIT, KABAN: (ATTACK, LOM)}
    assert attacks(yard.round(picks, [60, 30, 30, 60, 20, 20])) == [(KABAN, False), (KABAN, True)]
    yard.round(picks, [60, 30, 60, 30])
    assert yard.fight.fighters == (SEDOY, SHCHEGOL, KABAN)


def test_one_whom_nobody_aimed_at_leaves_a_brawl_without_a_roll(yard):
    yard.brawl(LOM, SEDOY, KABAN)
    yard.round({LOM: FLEE, SEDOY: WAIT, KABAN: WAIT})
    assert yard.fight.fighters == (SEDOY, KABAN)


def test_two_who_flee_from_each_other_part_without_a_roll(yard):
    yard.brawl(LOM, KABAN)
    assert yard.round({LOM: FLEE, KABAN: FLEE}).first(FightEnded)


def test_the_badly_wounded_can_fight_but_only_walk_so_flight_is_the_gms_to_pick(yard):
    yard.do(Wound((LOM,), 2))
    yard.brawl(LOM, KABAN)
    assert yard.refused(yard.move(LOM, FLEE), by=PLAYER[LOM]) == TooHurtToFlee(LOM)
    yard.do(yard.move(LOM, ATTACK), by=PLAYER[LOM])
    yard.do(yard.move(LOM, FLEE))


def test_a_won_grapple_of_strength_against_agility_immobilises_and_ends_a_duel(yard):
    yard.brawl(LOM, KABAN)
    action = yard.round({LOM: GRAPPLE, KABAN: ATTACK}, [40, 30])
    assert [roll.trait for roll in rolls_of(action)] == [Stat.STRENGTH, Stat.AGILITY]
    assert action.first(FightEnded).why is Ending.HOLD
    assert yard.state.holds == {LOM: KABAN} and not attacks(action)


def test_a_lost_grapple_lets_the_enemy_act_and_bars_grappling_for_one_round(yard):
    yard.brawl(LOM, KABAN)
    assert attacks(yard.round({LOM: GRAPPLE, KABAN: ATTACK}, [30, 40, 20])) == [(KABAN, False)]
    assert yard.refused(yard.move(LOM, GRAPPLE), by=PLAYER[LOM]) == GrappleBanned(LOM)
    yard.round({LOM: WAIT, KABAN: ATTACK}, [20])
    yard.do(yard.move(LOM, GRAPPLE), by=PLAYER[LOM])


def test_in_a_brawl_both_in_a_hold_stay_targets_and_act_again_once_it_is_let_go(yard):
    yard.brawl(LOM, SEDOY, KABAN)
    picks = {LOM: (GRAPPLE, KABAN), SEDOY: (ATTACK, LOM), KABAN: (ATTACK, SEDOY)}
    assert attacks(yard.round(picks, [60, 30, 50, 50])) == [(SEDOY, False)]
    for held in (LOM, KABAN):
        assert yard.refused(yard.move(held, WAIT)) == InHold(held)
    yard.round({SEDOY: (ATTACK, KABAN)}, [20])
    assert yard.refused(LetGo(LOM), by=PLAYER[SEDOY]) == NotYours(LOM)
    yard.do(LetGo(LOM), by=PLAYER[LOM])
    assert yard.state.yet_to_pick(yard.fight) == (LOM, SEDOY, KABAN)


def test_two_won_grapples_on_each_other_hold_both(yard):
    yard.brawl(LOM, KABAN)
    yard.round({LOM: GRAPPLE, KABAN: GRAPPLE}, [60, 30, 60, 30])
    assert yard.state.holds == {LOM: KABAN, KABAN: LOM}


def test_a_holder_who_falls_lets_go(yard):
    yard.brawl(LOM, KABAN)
    yard.round({LOM: GRAPPLE, KABAN: WAIT}, [60, 30])
    yard.do(Wound((LOM,), 3))
    assert not yard.state.holds


def test_only_the_armed_can_be_disarmed(yard):
    yard.brawl(LOM, KABAN)
    assert yard.refused(yard.move(LOM, DISARM)) == Unarmed(KABAN)
    yard.do(JoinFight(yard.fight.id, (SEDOY,)))
    assert yard.refused(yard.move(LOM, DISARM)) == NobodyIsArmed()


def test_a_won_disarm_of_agility_drops_the_weapon_and_its_owner_strikes_bare_handed(yard):
    yard.arm(KABAN, "лом", damage=2)
    yard.arm(KABAN, damage=3)
    yard.brawl(LOM, KABAN)
    action = yard.round({LOM: DISARM, KABAN: ATTACK}, [89, 30, 50, 50])
    assert [roll.trait for roll in rolls_of(action)[:2]] == [Stat.AGILITY, Stat.AGILITY]
    assert [weapon.name for weapon in yard.state.floors[0]] == ["заточка"]
    assert yard.sheet(LOM).health == -1


def test_an_exceptional_disarm_takes_the_weapon(yard):
    yard.arm(KABAN)
    yard.brawl(LOM, KABAN)
    assert not attacks(yard.round({LOM: DISARM, KABAN: WAIT}, [90, 30]))
    assert list(yard.state.arms) == [LOM] and not yard.state.floors


def test_a_lost_disarm_is_the_disarmers_whole_turn(yard):
    yard.arm(KABAN)
    yard.brawl(LOM, KABAN)
    action = yard.round({LOM: DISARM, KABAN: ATTACK}, [30, 40, 20])
    assert [(each.character, each.weapon) for each in action.all(AttackMade)] == [
        (KABAN, "заточка")
    ]


def test_a_weapon_is_knocked_out_only_once(yard):
    yard.arm(KABAN)
    yard.brawl(LOM, SEDOY, KABAN)
    action = yard.round({LOM: (DISARM, KABAN), SEDOY: (DISARM, KABAN), KABAN: WAIT}, [60, 30])
    assert action.first(MoveDropped) == MoveDropped(SEDOY, DISARM)


@pytest.mark.parametrize(("move", "more_dice"), [(FLEE, [20]), (GRAPPLE, []), (DISARM, [])])
def test_a_manoeuvre_on_a_die_of_10_or_less_never_works(yard, move, more_dice):
    yard.arm(KABAN)
    yard.brawl(LOM, KABAN)
    yard.round({LOM: move, KABAN: WAIT}, [10, 1, *more_dice])
    assert yard.state.free_to_act(yard.fight) == (LOM, KABAN) and yard.state.in_hand(KABAN)


def test_a_round_goes_flight_grapple_disarm_attacks(yard):
    yard.arm(LOM)
    yard.brawl(LOM, SEDOY, SHCHEGOL, KABAN)
    picks = {LOM: (ATTACK, KABAN), SEDOY: (DISARM, LOM), SHCHEGOL: (GRAPPLE, LOM), KABAN: FLEE}
    purposes = [roll.purpose for roll in rolls_of(yard.round(picks, [20, 30] * 3 + [20, 20]))]
    assert purposes[::2] == [Purpose.FLEE, Purpose.GRAPPLE, Purpose.DISARM, Purpose.HIT]
