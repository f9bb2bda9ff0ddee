from dataclasses import replace

import pytest

from domain.game.characters import Kill
from domain.game.lifecycle import ChangeHouseRule
from domain.game.refusals import Dead, GmOnly, NotYours
from domain.game.requests import RequestClosed
from domain.game.roll import Verdict
from domain.stakes.betting import AnswerRequest, MakeStake, MalusIsTheGms, RequestStake
from domain.stakes.chapters import StartChapter
from domain.stakes.conflicts import AcceptFailure, CloseConflict, ConflictOver
from domain.stakes.odds import chance, most_rerolls
from domain.stakes.rerolls import ConflictMovedOn, Reroll, SourcesClash, SourceUsedUp
from domain.stakes.sheets import AmendSheet, ChangeLevel, Draft, NoSuchTrait
from domain.stakes.state import Ending, Gauge, Kind, Stake, Track
from domain.stakes.tracks import ShiftTrack
from tests.stakes.party import (
    BERTA,
    BERTAS_PLAYER,
    CHARMING,
    CLASS,
    DARK,
    LOCKS,
    LUCKY,
    MARKSMAN,
    PICKPOCKET,
    RICK,
    RICKS_PLAYER,
    RUNNING,
    SWIMMING,
    Party,
)


@pytest.mark.parametrize(
    ("stake", "lowest"), [(Stake.SMALL, 40), (Stake.BIG, 60), (Stake.ALL_IN, 80)]
)
def test_each_stake_wins_from_its_number_up_with_no_criticals(stake, lowest):
    party = Party()
    verdicts = [party.bet(face, stake).last.roll.verdict for face in range(1, 101)]
    assert verdicts == [Verdict.FAILURE] * (lowest - 1) + [Verdict.SUCCESS] * (101 - lowest)


def test_a_big_stake_wins_41_65_and_79_times_in_100_with_0_1_and_2_rerolls():
    assert [round(100 * chance(Stake.BIG, dice=dice)) for dice in (1, 2, 3)] == [41, 65, 79]


@pytest.mark.parametrize("bonus", [-100, -21, -20, 0, 15, 79, 100])
def test_the_odds_equal_a_count_of_the_winning_faces(bonus):
    party = Party()
    bet = MakeStake(RICK, Stake.ALL_IN, modifiers=(bonus,))
    wins = sum(party.step(bet, dice=[face]).last.succeeded for face in range(1, 101))
    assert chance(Stake.ALL_IN, bonus) * 100 == wins


def test_a_success_closes_the_conflict():
    party = Party()
    won = party.bet(60)
    assert won.ending is Ending.WON
    assert party.refused(Reroll(won.id, CLASS.key)) == ConflictOver()


def test_a_failure_with_nothing_to_reroll_closes_at_once_and_kills_nobody():
    party = Party()
    lost = party.step(MakeStake(BERTA, Stake.ALL_IN), by=BERTAS_PLAYER, dice=[1])
    assert lost.ending is Ending.EXHAUSTED
    assert party.world.characters[BERTA].alive


def test_a_failure_stays_open_for_any_time_and_the_last_die_stands():
    party = Party()
    conflict = party.bet(59)
    assert party.wait(days=300) == []
    party.reroll(conflict, CLASS, 2)
    accepted = party.step(AcceptFailure(conflict.id), by=RICKS_PLAYER)
    assert (accepted.ending, accepted.last.roll.face) == (Ending.ACCEPTED, 2)


@pytest.mark.parametrize(
    "closer",
    [
        lambda id: AcceptFailure(id),
        lambda id: CloseConflict(id),
        lambda id: MakeStake(RICK, Stake.SMALL),
        lambda id: StartChapter(),
        lambda id: Kill(RICK),
    ],
)
def test_a_closed_conflict_spends_nothing(closer):
    party = Party()
    conflict = party.bet(1)
    party.do(closer(conflict.id))
    assert party.refused(Reroll(conflict.id, CLASS.key)) == ConflictOver()
    assert party.pool == 3


def test_only_its_player_or_a_gm_acts_in_a_conflict_and_only_a_gm_closes_it():
    party = Party()
    id = party.bet(1).id
    for command in (Reroll(id, CLASS.key), AcceptFailure(id), MakeStake(RICK, Stake.BIG)):
        assert party.refused(command, by=BERTAS_PLAYER) == NotYours(RICK)
    assert party.refused(CloseConflict(id), by=RICKS_PLAYER) == GmOnly()


def test_the_dead_make_no_stakes():
    party = Party()
    party.do(Kill(RICK))
    assert party.refused(MakeStake(RICK, Stake.BIG)) == Dead(RICK)


def test_class_3_and_skill_2_give_three_rerolls_and_take_one_from_the_pool():
    party = Party(level=3)
    conflict = party.bet(1)
    assert most_rerolls(party.state, conflict) == 3
    party.reroll(conflict, CLASS)
    assert party.refused(Reroll(conflict.id, CLASS.key)) == SourceUsedUp(Kind.CLASS, False)
    party.reroll(conflict, PICKPOCKET)
    assert party.reroll(conflict, PICKPOCKET).ending is Ending.EXHAUSTED
    assert party.refused(Reroll(conflict.id, PICKPOCKET.key)) == ConflictOver()
    assert party.pool == 2


def test_a_skill_works_with_an_empty_pool_and_is_fresh_in_each_conflict():
    party = Party(level=1)
    party.reroll(party.bet(1), CLASS)
    for _ in range(2):
        conflict = party.bet(1)
        assert party.refused(Reroll(conflict.id, CLASS.key)) == SourceUsedUp(Kind.CLASS, True)
        party.reroll(conflict, PICKPOCKET)
        assert party.reroll(conflict, PICKPOCKET).ending is Ending.EXHAUSTED


def test_an_ability_gives_as_many_rerolls_as_its_level():
    party = Party()
    assert party.reroll(party.bet(1), SWIMMING).ending is Ending.EXHAUSTED
    conflict = party.reroll(party.bet(1), RUNNING)
    assert party.offers(conflict) == {RUNNING: 1}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (PICKPOCKET, LOCKS),
        (RUNNING, SWIMMING),
        (RUNNING, CLASS),
        (LOCKS, RUNNING),
        (CLASS, RUNNING),
    ],
)
def test_a_conflict_takes_one_skill_or_one_ability_and_an_ability_stands_alone(first, second):
    party = Party()
    conflict = party.reroll(party.bet(1), first)
    assert party.refused(Reroll(conflict.id, second.key)) == SourcesClash(second.kind, first.kind)


def test_by_house_rule_all_three_sources_combine():
    party = Party(all_combine=1)
    conflict = party.bet(1)
    assert most_rerolls(party.state, conflict) == 5
    conflict = party.reroll(conflict, SWIMMING)
    assert party.offers(conflict) == {CLASS: 1, PICKPOCKET: 2, LOCKS: 1}


def test_by_house_rule_skills_and_abilities_last_a_chapter():
    party = Party(per_chapter=1)
    party.reroll(party.bet(1), PICKPOCKET)
    party.reroll(party.bet(1), SWIMMING)
    assert party.offers(party.bet(1)) == {CLASS: 1, PICKPOCKET: 1, LOCKS: 1, RUNNING: 2}
    party.do(StartChapter())
    assert party.offers(party.bet(1))[PICKPOCKET] == 2


def test_a_conflict_keeps_its_terms_when_the_sheet_or_a_house_rule_changes():
    party = Party()
    conflict = party.bet(1, traits=[MARKSMAN])
    stronger = (replace(PICKPOCKET, value=9), replace(MARKSMAN, value=50))
    party.do(AmendSheet(RICK, Draft(traits=stronger)))
    party.do(ChangeHouseRule("all_combine", 1))
    conflict = party.reroll(conflict, PICKPOCKET, 20)
    assert conflict.last.roll.total == 30
    assert party.offers(conflict) == {CLASS: 1, PICKPOCKET: 1}


def test_a_second_tap_on_the_same_offer_rolls_nothing():
    party = Party()
    conflict = party.bet(1)
    tap = Reroll(conflict.id, PICKPOCKET.key, conflict.step)
    party.do(tap, dice=[2])
    assert party.refused(tap) == ConflictMovedOn()


def test_perks_stack_and_add_to_every_die():
    party = Party()
    conflict = party.bet(44, traits=[MARKSMAN, LUCKY, CHARMING, MARKSMAN])
    assert conflict.last.roll.total == 59
    assert party.reroll(conflict, CLASS, 45).ending is Ending.WON


def test_a_perk_gives_no_reroll_and_a_skill_no_bonus():
    party = Party()
    assert party.refused(Reroll(party.bet(1).id, MARKSMAN.key)) == NoSuchTrait(RICK)
    assert party.refused(MakeStake(RICK, Stake.BIG, (LOCKS.key,))) == NoSuchTrait(RICK)


def test_a_malus_is_invoked_by_the_gm():
    party = Party()
    in_the_dark = MakeStake(RICK, Stake.BIG, (DARK.key,))
    assert party.refused(in_the_dark, by=RICKS_PLAYER) == MalusIsTheGms()
    assert party.step(in_the_dark, dice=[69]).last.roll.verdict is Verdict.FAILURE


def test_a_gms_stake_is_locked_and_its_malus_falls_on_those_who_have_it():
    party = Party()
    request = party.do(RequestStake((RICK, BERTA), Stake.ALL_IN, (DARK.key,), (-1,))).number
    rick = party.step(AnswerRequest(request, RICK, (LUCKY.key,)), by=RICKS_PLAYER, dice=[80])
    berta = party.step(AnswerRequest(request, BERTA), by=BERTAS_PLAYER, dice=[81])
    assert (rick.stake, rick.last.roll.total, rick.ending) == (Stake.ALL_IN, 74, None)
    assert (berta.last.roll.total, berta.ending) == (80, Ending.WON)
    assert party.refused(AnswerRequest(request, RICK)) == RequestClosed()


def test_a_new_chapter_refills_the_pool_and_nothing_else():
    party = Party(level=3)
    for _ in range(2):
        party.reroll(party.bet(1), CLASS)
    party.do(ShiftTrack((RICK,), Gauge.VITALITY, -4))
    assert party.pool == 1
    for _ in range(2):
        party.do(StartChapter())
        assert (party.pool, party.sheet.track(Gauge.VITALITY)) == (3, Track(6, 10))
    assert list(party.system.tags(party.world)) == ["chapter:3"]


def test_a_title_given_before_any_roll_names_the_first_chapter():
    party = Party()
    party.do(StartChapter("Пролог"))
    assert (party.state.chapter, party.state.chapter_title) == (1, "Пролог")
    party.do(StartChapter("Переправа"))
    assert party.state.chapter == 2


def test_after_a_level_change_the_pool_is_the_level_less_what_was_spent():
    party = Party(level=3)
    for _ in range(2):
        party.reroll(party.bet(1), CLASS)
    for level, left in [(1, 0), (2, 0), (5, 3)]:
        party.do(ChangeLevel((RICK,), level))
        assert party.pool == left
