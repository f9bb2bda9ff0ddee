"""Health, cold and their deadlines."""

from datetime import timedelta

import pytest

from domain.game.characters import CharacterDied
from domain.game.deadlines import DeadlinePassed
from domain.game.requests import RequestAnswered
from domain.game.roll import Verdict
from domain.game.rolls import rolls_of
from domain.game.state import Pace
from domain.game.timers import ApplyDeadline, DeadlineGone, Rescue, SkipTime
from domain.game.undo import Undo
from domain.prison.checks import AnswerCheck, CanResistCold, FailWithoutRoll, RequestCheck
from domain.prison.cold import Chill, NotFreezing, SetCold, Shelter, ShelterIsNotEnough, Warm
from domain.prison.health import CallDoctor, Heal, HealthLost, NotDying, Wound
from domain.prison.house_rules import Rule
from domain.prison.rolling import Attempt
from domain.prison.state import Stat
from tests.prison.yard import LOM, SEDOY, Yard

HIM = (LOM,)


def minutes_left(yard):
    now = yard.game.ledger.clock.read(yard.now)
    return {d.kind: (d.due - now) / timedelta(minutes=1) for d in yard.world.deadlines.values()}


def alive(yard, who=LOM):
    return yard.game.character(who).alive


def ruling(kind, deadline):
    return kind(deadline.key, deadline.number)


@pytest.mark.parametrize("harm", [Wound, Chill])
def test_the_first_step_costs_10_on_every_roll_and_the_second_20(yard, harm):
    for total in (60, 50):
        yard.do(harm(HIM))
        assert yard.check(LOM, 70).total == yard.check(LOM, 70, stat=Stat.WITS).total == total


def test_the_tracks_are_independent_and_stay_between_0_and_minus_3(yard):
    yard.do(Wound(HIM, 2))
    assert yard.do(Wound(HIM, 2, "выстрел")).first(HealthLost) == HealthLost(LOM, -2, -3, "выстрел")
    yard.do(Chill(HIM))
    yard.do(Heal(HIM, 2))
    yard.do(Heal(HIM, 3))
    assert (yard.sheet(LOM).health, yard.sheet(LOM).cold) == (0, -1)


def test_the_dying_die_once_after_half_an_hour(yard):
    yard.do(Wound(HIM, 3))
    yard.wait(minutes=29, seconds=59)
    assert alive(yard)
    fired = yard.wait(seconds=1) + yard.wait(days=1)
    assert [bool(action.first(CharacterDied)) for action in fired] == [True]


@pytest.mark.parametrize(("help", "health"), [(Heal(HIM), -2), (CallDoctor(HIM), -3)])
def test_healing_or_the_doctor_in_the_last_second_saves_the_dying(yard, help, health):
    yard.do(Wound(HIM, 3))
    yard.wait(minutes=29, seconds=59)
    yard.do(help)
    assert not yard.wait(days=1)
    assert (alive(yard), yard.sheet(LOM).health) == (True, health)


def test_the_doctor_has_nothing_to_do_for_one_who_is_not_dying(yard):
    assert yard.refused(CallDoctor(HIM)) == NotDying(LOM)


def test_more_damage_restarts_no_deadline_but_starts_one_for_the_stabilised(yard):
    yard.do(Wound(HIM, 3))
    yard.wait(minutes=10)
    yard.do(Wound(HIM))
    assert minutes_left(yard) == {"bleeding": 20}
    yard.do(CallDoctor(HIM))
    yard.do(Wound(HIM))
    assert minutes_left(yard) == {"bleeding": 30}


def test_by_post_no_real_time_passes():
    yard = Yard(Pace.BY_POST)
    yard.do(Wound(HIM, 3))
    yard.wait(hours=12)
    assert minutes_left(yard) == {"bleeding": 30}


def test_mild_hypothermia_has_no_deadline_and_ends_with_warming(yard):
    yard.do(Chill(HIM))
    assert not minutes_left(yard)
    yard.do(Warm(HIM))
    assert yard.check(LOM, 50).total == 50


def test_an_hour_of_zadubovich_brings_karachun_and_another_death(yard):
    yard.do(Chill(HIM, 2))
    skip = yard.do(SkipTime(timedelta(minutes=150), confirmed=True))
    passed = [event.deadline for event in skip.all(DeadlinePassed)]
    assert [(each.kind, each.due + timedelta(minutes=150)) for each in passed] == [
        ("freezing", timedelta(minutes=60)),
        ("frozen", timedelta(minutes=120)),
    ]
    assert (yard.sheet(LOM).cold, alive(yard)) == (-3, False)


def test_fierce_cold_brings_karachun_at_once(yard):
    yard.do(Chill(HIM, 2))
    yard.wait(minutes=20)
    yard.do(Chill(HIM))
    assert minutes_left(yard) == {"frozen": 60}


def test_shelter_holds_the_cold_at_minus_2_until_a_new_exposure_starts_a_fresh_hour(yard):
    assert yard.refused(Shelter(HIM)) == NotFreezing(LOM)
    yard.do(Chill(HIM, 2))
    yard.wait(minutes=50)
    yard.do(Shelter(HIM))
    assert not yard.wait(hours=5)
    yard.do(SetCold(HIM, -2))
    assert minutes_left(yard) == {"freezing": 60}


def test_only_warming_stops_karachun_and_it_counts_as_shelter(yard):
    yard.do(SetCold(HIM, -3))
    assert yard.refused(Shelter(HIM)) == ShelterIsNotEnough(LOM)
    yard.do(Warm(HIM))
    assert (yard.sheet(LOM).cold, minutes_left(yard)) == (-2, {})


def test_the_badly_wounded_may_fail_against_the_cold_without_a_roll(yard):
    yard.do(Wound(HIM, 2))
    request = yard.do(RequestCheck((LOM, SEDOY), Attempt(against_cold=True))).number
    failed = yard.do(FailWithoutRoll(request, LOM))
    assert not rolls_of(failed)
    assert failed.first(RequestAnswered).roll.verdict is Verdict.FAILURE
    assert yard.refused(FailWithoutRoll(request, SEDOY)) == CanResistCold(SEDOY)
    assert rolls_of(yard.do(AnswerCheck(request, SEDOY)))[0].trait == Stat.TOUGHNESS


@pytest.mark.parametrize(
    ("rule", "harm", "usual"),
    [
        (Rule.BLEEDING_MINUTES, lambda who: Wound(who, 3), 30),
        (Rule.FREEZING_MINUTES, lambda who: Chill(who, 2), 60),
        (Rule.FROZEN_MINUTES, lambda who: Chill(who, 3), 60),
    ],
)
def test_the_house_sets_the_length_of_later_deadlines(yard, rule, harm, usual):
    yard.do(harm(HIM))
    yard.house(rule, 7)
    yard.do(harm((SEDOY,)))
    dues = [deadline.due for deadline in yard.world.deadlines.values()]
    assert dues == [timedelta(minutes=usual), timedelta(minutes=7)]


def test_the_house_may_have_death_but_not_karachun_wait_for_the_gm(yard):
    yard.house(Rule.DEATH_WAITS_FOR_GM)
    yard.do(Chill(HIM, 2))
    yard.wait(days=1)
    assert (yard.sheet(LOM).cold, alive(yard)) == (-3, True)
    yard.do(ruling(ApplyDeadline, *yard.world.deadlines.values()))
    assert not alive(yard)


@pytest.mark.parametrize(
    ("harm", "minutes", "tracks"),
    [(Wound(HIM, 3), 30, (-3, 0)), (Chill(HIM, 2), 60, (0, -2)), (Chill(HIM, 3), 60, (0, -2))],
)
def test_a_rescue_in_time_can_be_recorded_after_the_deadline(yard, harm, minutes, tracks):
    yard.do(harm)
    yard.wait(minutes=minutes)
    yard.do(ruling(Rescue, *yard.world.passed.values()))
    assert (yard.sheet(LOM).health, yard.sheet(LOM).cold) == tracks
    assert alive(yard) and not minutes_left(yard)


def test_an_old_rescue_does_not_lift_a_later_karachun(yard):
    yard.do(Chill(HIM, 2))
    yard.wait(minutes=60)
    rescue = ruling(Rescue, *yard.world.passed.values())
    yard.do(Warm(HIM, 3))
    yard.do(Chill(HIM, 3))
    assert yard.refused(rescue) == DeadlineGone()


def test_undoing_a_wound_takes_its_deadline_and_only_lists_the_rolls_since(yard):
    wound = yard.do(Wound(HIM, 3)).number
    yard.check(LOM, 50)
    (correction,) = yard.do(Undo(wound)).events
    assert (correction.undone, correction.doubtful) == ((wound,), (wound + 1,))
    assert (yard.sheet(LOM).health, minutes_left(yard)) == (0, {})
