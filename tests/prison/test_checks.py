"""Rolls against a difficulty, and sheets."""

import pytest

from domain.game.characters import Kill, Role, SheetLocked
from domain.game.refusals import Dead, GmOnly, NotYours, OutOfRange
from domain.game.requests import AlreadyAnswered
from domain.game.roll import BY_GM, BY_PLAYER, Term, Verdict
from domain.game.rolls import rolls_of
from domain.prison.castes import CasteIsForNpcs
from domain.prison.checks import AnswerCheck, Check, RequestCheck
from domain.prison.cold import SetCold
from domain.prison.health import Wound
from domain.prison.house_rules import Rule
from domain.prison.offences import ChangeStrikes
from domain.prison.rolling import Attempt, Helpless, odds
from domain.prison.sheets import EditSheet, Entries, WriteSheet
from domain.prison.state import Caste, Offence, Sheet, Stat
from tests.prison.yard import LOM, PLAYER, SEDOY, Yard

CRITICAL, FAILURE, SUCCESS, EXCEPTIONAL = Verdict


def test_a_character_starts_as_a_worker_with_six_stats_at_zero(yard):
    assert yard.sheet(LOM) == Sheet(caste=Caste.WORKERS)
    assert [yard.sheet(LOM).stat(stat) for stat in Stat] == [0] * 6


@pytest.mark.parametrize("stat", Stat)
def test_each_stat_is_added_to_the_die(yard, stat):
    yard.write(LOM, **{stat: 17})
    assert yard.check(LOM, 33, stat=stat).total == 50
    assert yard.check(LOM, 33).total == 33


def test_the_standard_difficulty_is_50_with_criticals_at_both_ends(yard):
    verdicts = [yard.check(LOM, face).verdict for face in (10, 11, 49, 50, 89, 90)]
    assert verdicts == [CRITICAL, FAILURE, FAILURE, SUCCESS, SUCCESS, EXCEPTIONAL]


@pytest.mark.parametrize("difficulty", [30, 40, 50, 60, 70])
@pytest.mark.parametrize(
    ("health", "cold", "penalty"),
    [(0, 0, 0), (1, 0, 10), (0, 1, 10), (2, 0, 20), (1, 2, 30), (2, 2, 40), (3, 3, 40)],
)
def test_every_face_at_each_difficulty_and_penalty_gives_the_ruled_verdict(
    yard, difficulty, health, cold, penalty
):
    yard.attempt(Wound((LOM,), health))
    yard.attempt(SetCold((LOM,), -cold))
    lowest = min(difficulty + penalty, 90)
    ruled = [CRITICAL] * 10 + [FAILURE] * (lowest - 11) + [SUCCESS] * (90 - lowest)
    rolled = [yard.check(LOM, face, difficulty=difficulty).verdict for face in range(1, 101)]
    assert rolled == ruled + [EXCEPTIONAL] * 11


@pytest.mark.parametrize(
    ("face", "modifier", "difficulty", "on_die", "on_total"),
    [
        (10, 30, 30, CRITICAL, SUCCESS),
        (90, -40, 70, EXCEPTIONAL, FAILURE),
        (80, 20, 50, SUCCESS, EXCEPTIONAL),
        (25, -20, 50, FAILURE, CRITICAL),
    ],
)
def test_criticals_read_the_die_unless_the_house_reads_the_total(
    yard, face, modifier, difficulty, on_die, on_total
):
    terms = {"modifiers": (modifier,), "difficulty": difficulty}
    assert yard.check(LOM, face, **terms).verdict is on_die
    yard.house(Rule.CRITICALS_ON_TOTAL)
    assert yard.check(LOM, face, **terms).verdict is on_total


def test_a_critical_is_only_flagged_and_its_effect_left_to_the_gm(yard):
    for face in (1, 100):
        assert len(yard.do(Check(LOM), dice=[face]).events) == 1


def test_the_total_is_not_clamped(yard):
    assert yard.check(LOM, 100, modifiers=(50,)).total == 150
    assert yard.check(LOM, 1, modifiers=(-50,)).total == -49


def test_wound_and_cold_penalties_add_up_unless_the_house_takes_the_worse(yard):
    yard.do(Wound((LOM,)))
    yard.do(SetCold((LOM,), -2))
    assert yard.check(LOM, 80).total == 50
    yard.house(Rule.WORSE_PENALTY_ONLY)
    assert yard.check(LOM, 80).total == 60


@pytest.mark.parametrize(("stat", "chance"), [(0, 51), (20, 71), (60, 90), (-60, 11)])
def test_the_known_odds(yard, stat, chance):
    yard.write(LOM, strength=stat)
    assert odds(yard.world, LOM, Attempt(Stat.STRENGTH).terms(by_gm=False)) == chance


@pytest.mark.parametrize("on_total", [0, 1])
@pytest.mark.parametrize(("stat", "difficulty"), [(35, 30), (-25, 70), (5, 95), (0, 3)])
def test_odds_equal_an_enumeration_of_the_dice(yard, on_total, stat, difficulty):
    yard.house(Rule.CRITICALS_ON_TOTAL, on_total)
    yard.write(LOM, wits=stat)
    yard.do(Wound((LOM,)))
    rolls = [yard.check(LOM, face, stat=Stat.WITS, difficulty=difficulty) for face in range(1, 101)]
    terms = Attempt(Stat.WITS, difficulty).terms(by_gm=True)
    assert odds(yard.world, LOM, terms) == sum(roll.verdict.succeeded for roll in rolls)


@pytest.mark.parametrize("fall", [Wound((LOM,), 3), SetCold((LOM,), -3)])
def test_the_helpless_cannot_roll_but_the_gm_may_for_them_at_minus_20(yard, fall):
    yard.do(fall)
    assert yard.refused(Check(LOM), by=PLAYER[LOM]) == Helpless(LOM)
    assert yard.check(LOM, 70).total == 50


def test_nobody_rolls_for_the_dead_or_for_another_players_character(yard):
    assert yard.refused(Check(SEDOY), by=PLAYER[LOM]) == NotYours(SEDOY)
    yard.do(Kill(LOM))
    assert yard.refused(Check(LOM)) == Dead(LOM)


def test_terms_that_a_player_chose_are_marked_as_the_players(yard):
    check = Check(LOM, Attempt(difficulty=30, modifiers=(10,)))
    (own,), (gms,) = rolls_of(yard.do(check, by=PLAYER[LOM])), rolls_of(yard.do(check))
    assert (own.own_threshold, own.terms) == (True, (Term(BY_PLAYER, 10),))
    assert (gms.own_threshold, gms.terms) == (False, (Term(BY_GM, 10),))


@pytest.mark.parametrize("difficulty", [0, 101])
def test_a_difficulty_is_from_1_to_100(yard, difficulty):
    assert yard.refused(Check(LOM, Attempt(difficulty=difficulty))) == OutOfRange(1, 100)


def test_a_request_locks_its_terms_and_takes_one_answer_from_each(yard):
    yard.write(LOM, strength=20)
    request = yard.do(RequestCheck((LOM, SEDOY), Attempt(Stat.STRENGTH, 60, (-5,)))).number
    (roll,) = rolls_of(yard.do(AnswerCheck(request, LOM), by=PLAYER[LOM], dice=[45]))
    assert (roll.total, roll.threshold, roll.own_threshold) == (60, 60, False)
    assert yard.refused(AnswerCheck(request, LOM), by=PLAYER[LOM]) == AlreadyAnswered(LOM)
    yard.do(AnswerCheck(request, SEDOY))
    assert not yard.world.requests


def test_a_sheet_is_its_players_until_the_first_roll(yard):
    yard.do(EditSheet(LOM, Entries({Stat.WITS: 5})), by=PLAYER[LOM])
    yard.check(LOM, 50)
    stronger = WriteSheet(("Лом",), Entries({Stat.STRENGTH: 50}))
    assert yard.refused(stronger, by=PLAYER[LOM]) == SheetLocked(LOM)
    yard.do(stronger)
    assert yard.sheet(LOM).stats == {Stat.WITS: 5, Stat.STRENGTH: 50}


@pytest.mark.parametrize(
    ("entries", "refusal"),
    [
        (Entries({Stat.WITS: 101}), OutOfRange(-100, 100)),
        (Entries(caste=Caste.ADMINISTRATION), CasteIsForNpcs()),
        (Entries(authority=3), GmOnly()),
        (Entries(collaborator=True), GmOnly()),
    ],
)
def test_a_player_cannot_write_just_anything_on_a_sheet(yard, entries, refusal):
    assert yard.refused(EditSheet(LOM, entries), by=PLAYER[LOM]) == refusal


def test_a_new_sheet_is_no_way_out_of_a_zashkvar(yard):
    yard.do(ChangeStrikes((LOM,), Offence.ZAPADLO, 3))
    assert yard.refused(EditSheet(LOM, Entries(caste=Caste.BOSSES)), by=PLAYER[LOM]) == GmOnly()


def test_several_npcs_are_made_alike_in_one_action():
    yard = Yard()
    made = yard.do(WriteSheet(("А", "Б"), Entries({Stat.STRENGTH: 10}, Caste.GUARDS), Role.NPC))
    guard = Sheet({Stat.STRENGTH: 10}, Caste.GUARDS)
    assert [yard.sheet(each) for each in made.characters] == [guard, guard]
