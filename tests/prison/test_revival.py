"""A return to life, by «Успели» or by the GM's word."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest

from domain.game.adjust import Adjust
from domain.game.characters import CharacterDied, ChoiceOffered, Claim, Kill, Revive
from domain.game.deadlines import DeadlineQuestioned, RescuedInTime, running
from domain.game.refusals import NotYours
from domain.game.roll import BY_GM, Term
from domain.game.rolls import rolls_of
from domain.game.successors import ChoiceIsMade, ChooseCharacter
from domain.game.timers import ApplyDeadline, ExtendDeadline, Rescue, SkipTime
from domain.game.undo import HasDependants, Undo
from domain.prison.attacks import Attack
from domain.prison.cold import Chill, Chilled, SetCold, Shelter, Sheltered, Warm, Warmed
from domain.prison.health import CallDoctor, Heal, HealthLost, Stabilised, Wound
from domain.prison.house_rules import Rule
from domain.prison.sheets import WriteSheet
from tests.prison.test_body import HIM, alive, minutes_left, ruling
from tests.prison.yard import KABAN, LOM, PLAYER, SEDOY, Yard


def rescue(yard, kind="bleeding"):
    return yard.do(ruling(Rescue, yard.world.passed[f"{kind}.{LOM}"]))


def revive(yard):
    return yard.do(Revive(LOM))


def skip(yard, minutes):
    yard.do(SkipTime(timedelta(minutes=minutes), confirmed=True))


def tracks(yard):
    return yard.sheet(LOM).health, yard.sheet(LOM).cold


def forget_times_of_death(yard):
    """As the first release wrote its logs."""

    def old(event):
        return replace(event, game_time=None) if isinstance(event, CharacterDied) else event

    yard.log = [replace(action, events=tuple(map(old, action.events))) for action in yard.log]
    yard.game = yard.past.fold()


@pytest.mark.parametrize("old_log", [False, True])
@pytest.mark.parametrize("time_passes", [skip, lambda yard, minutes: yard.wait(minutes=minutes)])
@pytest.mark.parametrize(("back", "health"), [(rescue, -3), (revive, -2)])
@pytest.mark.parametrize(("cold", "peril"), [(2, "freezing"), (3, "frozen")])
def test_the_cold_goes_on_from_where_death_stopped_it(
    yard, cold, peril, back, health, time_passes, old_log
):
    yard.do(Chill(HIM, cold))
    time_passes(yard, 10)
    yard.do(Wound(HIM, 3))
    time_passes(yard, 45)
    time_passes(yard, 500)
    if old_log:
        forget_times_of_death(yard)
    back(yard)
    assert (tracks(yard), minutes_left(yard)) == ((health, -cold), {peril: 20})


@pytest.mark.parametrize(
    ("old_log", "left"),
    [(False, {"bleeding": 20, "frozen": 50}), (True, {"bleeding": 30, "frozen": 60})],
)
def test_death_by_the_gms_word_stops_every_deadline_until_the_revival(yard, old_log, left):
    yard.do(Wound(HIM, 3))
    yard.do(Chill(HIM, 3))
    yard.wait(minutes=10)
    yard.do(Kill(LOM))
    assert not minutes_left(yard) and not yard.wait(days=1)
    if old_log:
        forget_times_of_death(yard)
    revive(yard)
    assert (tracks(yard), minutes_left(yard)) == ((-3, -3), left)


def test_one_who_was_out_of_danger_comes_back_out_of_danger(yard):
    for command in (Wound(HIM, 3), CallDoctor(HIM), Chill(HIM, 2), Shelter(HIM), Kill(LOM)):
        yard.do(command)
    revive(yard)
    assert (tracks(yard), minutes_left(yard)) == ((-2, -2), {})


def test_a_deadline_that_death_stopped_at_its_last_second_asks_the_gm(yard):
    yard.do(Chill(HIM, 3))
    yard.wait(minutes=30)
    yard.do(Wound(HIM, 3))
    yard.wait(minutes=30)
    assert rescue(yard, "frozen").first(DeadlineQuestioned).deadline.kind == "bleeding"
    assert not yard.wait(hours=1) and alive(yard)


@pytest.mark.parametrize("other_death", [Kill(LOM, "обвал"), Wound(HIM, 3)])
def test_a_rescue_from_the_cold_does_not_undo_another_death(yard, other_death):
    yard.do(Chill(HIM, 2))
    yard.wait(minutes=60)
    yard.do(other_death)
    yard.wait(minutes=30)
    assert rescue(yard, "freezing").first(RescuedInTime).stays_dead
    assert (alive(yard), yard.sheet(LOM).cold) == (False, -2)
    revive(yard)
    assert (yard.sheet(LOM).cold, minutes_left(yard)) == (-2, {})


def test_a_rescue_from_the_cold_undoes_the_death_that_the_cold_led_to(yard):
    yard.do(Chill(HIM, 2))
    yard.wait(hours=3)
    rescue(yard, "freezing")
    assert (alive(yard), tracks(yard), yard.world.passed) == (True, (0, -2), {})


def test_one_rescue_leaves_another_deadline_open_to_its_own(yard):
    yard.do(Chill(HIM, 2))
    yard.wait(minutes=60)
    yard.do(Wound(HIM, 3))
    yard.wait(minutes=30)
    rescue(yard)
    rescue(yard, "freezing")
    assert (tracks(yard), minutes_left(yard)) == ((-3, -2), {})


@pytest.fixture
def successor(yard):
    yard.do(Kill(LOM))
    yard.do(WriteSheet(("Шнырь",)), by=PLAYER[LOM])
    return revive(yard).first(ChoiceOffered).successor


@pytest.mark.parametrize("returns", [True, False])
def test_a_player_with_a_new_character_chooses_once_and_the_other_is_free(yard, successor, returns):
    assert yard.refused(ChooseCharacter(LOM, returns), by=PLAYER[SEDOY]) == NotYours(LOM)
    yard.do(ChooseCharacter(LOM, returns), by=PLAYER[LOM])
    played, left = (LOM, successor) if returns else (successor, LOM)
    assert yard.world.played_by(PLAYER[LOM]).id == played and yard.game.character(left).claimable
    assert yard.refused(ChooseCharacter(LOM, not returns), by=PLAYER[LOM]) == ChoiceIsMade()


def test_the_choice_does_not_take_a_character_from_whoever_has_claimed_it(yard, successor):
    yard.do(Claim(LOM), by=20)
    assert yard.refused(ChooseCharacter(LOM, True), by=PLAYER[LOM]) == ChoiceIsMade()


def random_commands(yard, chance, set_up):
    who, other = chance.sample((LOM, KABAN), 2)
    one, steps = (who,), chance.choice((1, 2, 3, 3))
    span = timedelta(minutes=chance.choice((10, 30, 45, 70)))
    yield from (Wound(one, steps), Chill(one, steps), SetCold(one, -2), Attack(who, other))
    yield chance.choice((Heal(one, steps), Warm(one, steps), CallDoctor(one), Shelter(one)))
    yield from (
        Kill(who),
        Revive(who),
        Revive(other),
        SkipTime(span, chance.choice(((), one)), True),
    )
    for each in yard.world.passed.values():
        yield from [ruling(Rescue, each)] * 3
    for each in yard.world.deadlines.values():
        yield ExtendDeadline(each.key, each.number, span)
        if each.awaits_gm:
            yield from (ruling(Rescue, each), ruling(ApplyDeadline, each))
    recent = [action for action in yard.log[-8:] if action.number > set_up]
    for action in chance.sample(recent, min(3, len(recent))):
        yield Undo(action.number)  # Of an undo, it is a restore.
        if rolls_of(action):
            yield Adjust(action.number, Term(BY_GM, chance.choice((-60, 60))), 0)


def assert_nobody_is_forgotten(yard):
    """Whoever lives at a deadly level has a deadline, or was helped after the last harm."""
    events = [event for action in yard.past.standing() for event in action.events]

    def helped(who, harm, *help):
        own = [e for e in events if isinstance(e, (harm, *help)) and e.character == who]
        return not isinstance(own[-1], harm)

    for character in yard.world.characters.values():
        who, sheet = character.id, yard.sheet(character.id)
        runs = {
            kind for kind in ("bleeding", "freezing", "frozen") if running(yard.world, kind, who)
        }
        due = set()
        if character.alive and sheet.health == -3 and not helped(who, HealthLost, Stabilised):
            due.add("bleeding")
        if character.alive and sheet.cold == -2 and not helped(who, Chilled, Sheltered, Warmed):
            due.add("freezing")
        if character.alive and sheet.cold == -3:
            due.add("frozen")
        assert runs == due


@pytest.mark.parametrize("seed", range(30))
def test_random_play_leaves_nobody_at_a_deadly_level_without_a_deadline_or_a_rescue(seed):
    yard, chance = Yard(seed=seed), random.Random(seed)
    yard.house(Rule.DEATH_WAITS_FOR_GM, seed % 5 == 0)
    set_up = yard.log[-1].number
    for _ in range(150):
        command = chance.choice(list(random_commands(yard, chance, set_up)))
        if isinstance(asked := yard.attempt(command), HasDependants):
            yard.attempt(replace(command, along=len(asked.dependants)))
        yard.wait(minutes=chance.choice((0, 0, 0, 5, 35)))
        if seed % 3 == 0 and chance.random() < 0.1:
            forget_times_of_death(yard)
        assert_nobody_is_forgotten(yard)
    assert yard.past.fold() == yard.game
