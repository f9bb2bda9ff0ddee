"""Rounds, attacks and weapons."""

import pytest

from domain.game.characters import Kill
from domain.game.refusals import GmOnly, NotYours, OutOfRange, TooMany
from domain.game.rolls import rolls_of
from domain.prison.attacks import Attack
from domain.prison.fights import (
    AlreadyFighting,
    Ending,
    FightEnded,
    RemoveFighter,
    StartFight,
    StopFight,
)
from domain.prison.health import HealthLost, Wound
from domain.prison.house_rules import Rule
from domain.prison.picks import (
    AlreadyPicked,
    FightUntilWound,
    NothingToRepeat,
    PickMove,
    RoundIsOver,
    SkipPicks,
    TargetNeeded,
)
from domain.prison.rolling import Helpless
from domain.prison.rounds import MoveDropped, RoundPlayed
from domain.prison.state import Move, Pick, Stat, Weapon, WeaponKind
from domain.prison.weapons import GiveWeapon, HandOver, NothingOnFloor, TakeWeapon
from tests.prison.yard import KABAN, LOM, PLAYER, SEDOY, SHCHEGOL

ATTACK, WAIT = Move.ATTACK, Move.WAIT


def healths(yard, *who):
    return [yard.sheet(each).health for each in who]


@pytest.mark.parametrize(("dice", "health"), [([49], 0), ([50, 49], 0), ([50, 50], -1)])
def test_fists_roll_agility_to_hit_then_strength_and_wound_if_both_succeed(yard, dice, health):
    yard.brawl(LOM, KABAN)
    rolls = rolls_of(yard.round({LOM: ATTACK, KABAN: WAIT}, dice))
    assert [roll.trait for roll in rolls] == [Stat.AGILITY, Stat.STRENGTH][: len(dice)]
    assert healths(yard, KABAN) == [health]


def test_two_can_drop_each_other_since_wounds_land_together(yard):
    yard.do(Wound((LOM, KABAN), 2))
    yard.brawl(LOM, KABAN)
    yard.round({LOM: ATTACK, KABAN: ATTACK}, [75] * 4)
    assert healths(yard, LOM, KABAN) == [-3, -3]
    assert len(yard.world.deadlines) == 2 and not yard.state.fights


def test_penalties_are_those_at_the_start_of_the_round(yard):
    yard.brawl(LOM, KABAN)
    yard.round({LOM: ATTACK, KABAN: ATTACK}, [50] * 4)
    yard.round({LOM: ATTACK, KABAN: ATTACK}, [59, 59])
    assert healths(yard, LOM, KABAN) == [-1, -1]


def test_a_contact_weapon_rolls_like_fists_with_its_own_modifiers_and_damage(yard):
    yard.arm(LOM, damage=2, to_hit=10, to_damage=-5)
    assert [r.total for r in rolls_of(yard.do(Attack(LOM, KABAN), dice=[40, 55]))] == [50, 50]
    assert healths(yard, KABAN) == [-2]


def test_a_firearm_rolls_only_to_hit_and_can_finish_one_off_faster(yard):
    yard.arm(LOM, "пистолет", kind=WeaponKind.FIREARM, damage=2)
    assert len(rolls_of(yard.do(Attack(LOM, KABAN), dice=[50]))) == 1
    assert healths(yard, KABAN) == [-2] and yard.state.in_hand(LOM)


def test_a_thrown_weapon_lies_on_the_floor_and_picking_it_up_costs_the_round(yard):
    yard.arm(LOM, "кирпич", kind=WeaponKind.THROWN)
    yard.brawl(LOM, KABAN)
    assert yard.refused(yard.move(KABAN, Move.PICK_UP)) == NothingOnFloor()
    yard.round({LOM: ATTACK, KABAN: WAIT}, [50])
    assert healths(yard, KABAN) == [-1] and not yard.state.in_hand(LOM)
    both_reach = yard.round({LOM: Move.PICK_UP, KABAN: Move.PICK_UP})
    assert yard.state.in_hand(LOM).name == "кирпич" and not yard.state.floors
    assert both_reach.first(MoveDropped) == MoveDropped(KABAN, Move.PICK_UP)


def test_the_house_may_oppose_the_hit_by_agility_and_the_damage_by_toughness(yard):
    yard.house(Rule.OPPOSED_ATTACKS)
    yard.do(Attack(LOM, KABAN), dice=[80, 81])
    yard.do(Attack(LOM, KABAN), dice=[80, 20, 80, 81])
    assert healths(yard, KABAN) == [0]
    rolls = rolls_of(yard.do(Attack(LOM, KABAN), dice=[30, 20, 30, 20]))
    assert [roll.trait for roll in rolls[1::2]] == [Stat.AGILITY, Stat.TOUGHNESS]
    assert healths(yard, KABAN) == [-1]


def test_the_helpless_neither_resist_nor_attack_nor_enter_a_fight(yard):
    yard.house(Rule.OPPOSED_ATTACKS)
    yard.do(Wound((KABAN,), 3))
    assert {r.character for r in rolls_of(yard.do(Attack(LOM, KABAN), dice=[50, 50]))} == {LOM}
    assert yard.refused(Attack(KABAN, LOM)) == Helpless(KABAN)
    assert yard.refused(StartFight((LOM, KABAN))) == Helpless(KABAN)


def test_a_pick_is_quiet_and_can_be_changed_until_all_are_in(yard):
    yard.brawl(LOM, KABAN)
    first = yard.move(LOM, Move.FLEE)
    assert yard.do(first, by=PLAYER[LOM]).number == 0
    assert yard.refused(first, by=PLAYER[LOM]) == AlreadyPicked()
    played = yard.round({LOM: ATTACK, KABAN: WAIT}, [20]).first(RoundPlayed)
    assert played.picks == {LOM: Pick(ATTACK, KABAN), KABAN: Pick(WAIT)}
    assert yard.refused(first, by=PLAYER[LOM]) == RoundIsOver()


def test_a_brawl_needs_a_target_and_nobody_picks_for_another(yard):
    yard.brawl(LOM, SEDOY, KABAN)
    assert yard.refused(yard.move(KABAN, ATTACK)) == TargetNeeded(KABAN)
    assert yard.refused(yard.move(SEDOY, WAIT), by=PLAYER[LOM]) == NotYours(SEDOY)


def test_a_move_can_be_repeated(yard):
    fight = yard.brawl(LOM, SEDOY, KABAN)
    assert yard.refused(PickMove(fight, 1, LOM)) == NothingToRepeat()
    yard.round({LOM: (ATTACK, KABAN), SEDOY: WAIT, KABAN: WAIT}, [20])
    yard.do(PickMove(fight, 2, LOM), by=PLAYER[LOM])
    assert yard.fight.picks == {LOM: Pick(ATTACK, KABAN)}


def test_the_gm_can_skip_the_absent(yard):
    fight = yard.brawl(LOM, SEDOY, KABAN)
    yard.do(yard.move(LOM, ATTACK, SEDOY))
    yard.do(SkipPicks(fight, 1), dice=[60, 60])
    assert healths(yard, SEDOY) == [-1]


def test_rounds_can_be_played_until_the_first_wound(yard):
    fight = yard.brawl(LOM, KABAN)
    yard.round({LOM: ATTACK, KABAN: ATTACK}, [20, 20])
    action = yard.do(FightUntilWound(fight, 2), dice=[20, 20, 60, 20, 20, 20, 60, 60])
    assert [played.round for played in action.all(RoundPlayed)] == [2, 3, 4]
    assert list(action.all(HealthLost)) == [HealthLost(LOM, 0, -1)]


def test_playing_until_a_wound_stops_by_itself(yard):
    yard.do(FightUntilWound(yard.brawl(LOM, KABAN), 1))
    run = yard.round({LOM: ATTACK, KABAN: ATTACK}, [20] * 40)
    assert len(list(run.all(RoundPlayed))) == 20 and not yard.fight.until_wound


def test_a_fight_ends_when_all_wait_or_at_the_gms_word(yard):
    yard.brawl(LOM, KABAN)
    assert yard.round({LOM: WAIT, KABAN: WAIT}).first(FightEnded).why is Ending.ALL_WAITED
    fight = yard.brawl(LOM, KABAN)
    assert yard.refused(StopFight(fight), by=PLAYER[LOM]) == GmOnly()
    assert yard.do(StopFight(fight)).first(FightEnded).why is Ending.BY_GM


@pytest.mark.parametrize(
    "removal",
    [lambda _, who: Wound((who,), 3), lambda _, who: Kill(who), RemoveFighter],
)
def test_a_fight_ends_when_no_target_is_left(yard, removal):
    fight = yard.brawl(LOM, SEDOY, KABAN)
    yard.do(removal(fight, SEDOY))
    assert yard.fight.fighters == (LOM, KABAN)
    assert yard.do(removal(fight, KABAN)).first(FightEnded).why is Ending.NO_TARGETS


def test_a_blow_at_one_who_has_left_since_is_dropped(yard):
    yard.brawl(LOM, SEDOY, KABAN)
    yard.do(yard.move(LOM, ATTACK, SEDOY))
    yard.do(Kill(SEDOY))
    assert yard.round({KABAN: WAIT}).first(MoveDropped) == MoveDropped(LOM, ATTACK)


def test_two_fights_run_in_two_scenes_with_nobody_in_both(yard):
    yard.brawl(LOM, KABAN, scene=5)
    assert yard.refused(StartFight((SEDOY, LOM))) == AlreadyFighting(LOM)
    yard.brawl(SEDOY, SHCHEGOL, scene=6)
    owed = [(each.character, each.scene) for each in yard.system.owed(yard.world)]
    assert owed == [(LOM, 5), (KABAN, 5), (SEDOY, 6), (SHCHEGOL, 6)]


def test_a_player_starts_only_their_own_fights_and_none_has_over_20(yard):
    assert yard.refused(StartFight((SEDOY, KABAN)), by=PLAYER[LOM]) == GmOnly()
    assert yard.refused(StartFight(tuple(range(1, 22))), by=PLAYER[LOM]) == TooMany("fighters", 20)


def test_the_gm_gives_rewrites_hands_over_and_takes_away_weapons(yard):
    assert yard.refused(GiveWeapon(LOM, Weapon("лом", damage=4))) == OutOfRange(1, 3)
    yard.arm(LOM)
    yard.arm(LOM, "лом")
    yard.arm(LOM, "Заточка", damage=2)
    yard.do(HandOver(LOM, KABAN))
    assert yard.state.arms == {LOM: (Weapon("лом"),), KABAN: (Weapon("Заточка", damage=2),)}
    yard.do(TakeWeapon(LOM))
    assert not yard.state.in_hand(LOM)
