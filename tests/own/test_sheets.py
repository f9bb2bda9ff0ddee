"""Sheets, tracks, states and their deadlines, on the pure rules."""

from dataclasses import replace
from datetime import timedelta

from domain.game.characters import Revive, Role, SheetLocked
from domain.game.copies import CopySheet
from domain.game.deadlines import DeadlinePassed
from domain.game.refusals import TooMany
from domain.game.timers import Rescue, SkipTime
from domain.game.undo import NotUndoable, Undo
from domain.game.writing import ChangedByGm
from domain.own.checks import Check
from domain.own.countdowns import CountDownAgain
from domain.own.editions import AdoptRules, RulesChangedSince, is_playable
from domain.own.rolling import Attempt
from domain.own.rulebook.model import Countdown
from domain.own.sheets import EditSheet, Entries, WriteSheet
from domain.own.tracks import CountdownWithheld, PastBounds, SetTrack, ShiftTrack, deadline_kind
from tests.own.station import BERTA, BERTAS_PLAYER, FILE, RICK, RICKS_PLAYER, Station
from tgbot.own.reading.book import read_rulebook


def write(station, who, by=1, **numbers):
    return station.do(EditSheet(who, Entries(numbers)), by)


def level(station, who, track):
    return station.number(who, track), station.state.sheet(who).bounds[track].high


def states(station, who):
    return [each.state.name for each in station.state.sheet(who).states]


def deadlines(station):
    return [each.name for each in station.world.deadlines.values()]


def rescue(station):
    *_, last = station.world.passed.values()
    return station.do(Rescue(last.key, last.number))


def adopt(station, file):
    return station.do(AdoptRules(read_rulebook(file), station.state.edition))


def test_a_track_is_clamped_and_never_refilled(station):
    assert level(station, RICK, "Нервы") == (12, 12)
    write(station, RICK, RICKS_PLAYER, Воля=30)
    assert level(station, RICK, "Нервы") == (6, 6)
    write(station, RICK, RICKS_PLAYER, Воля=90)
    assert level(station, RICK, "Нервы") == (6, 18)
    for by, expected in ((100, 18), (-100, 0)):
        station.do(ShiftTrack((RICK,), "Нервы", by))
        assert station.number(RICK, "Нервы") == expected
    assert station.refused(SetTrack((RICK,), "Нервы", 19)) == PastBounds(RICK, "Нервы", 0, 18)
    station.do(SetTrack((RICK,), "нервы", 19, 25))
    assert level(station, RICK, "Нервы") == (19, 25)


def test_a_blank_that_its_maker_fills_in_later_still_starts_the_track_full(station):
    write(station, BERTA, BERTAS_PLAYER, Воля=50)
    assert level(station, BERTA, "Нервы") == (10, 10)
    station.do(Undo(station.log[-1].number))
    write(station, BERTA, Воля=50)
    assert level(station, BERTA, "Нервы") == (8, 10)


def test_a_number_that_repeats_its_formula_goes_on_following_it(station):
    write(station, BERTA, Сила=60, Хватка=3, Нервы=8)
    write(station, BERTA, Сила=80, Воля=20)
    assert (station.number(BERTA, "Хватка"), level(station, BERTA, "Нервы")) == (4, (4, 4))
    write(station, BERTA, Хватка=1)
    write(station, BERTA, Сила=99)
    assert station.number(BERTA, "Хватка") == 1


def test_a_player_keeps_to_the_bounds_and_to_what_is_theirs(station):
    def refusal(numbers, levels=()):
        return station.refused(EditSheet(RICK, Entries(numbers, dict(levels))), RICKS_PLAYER)

    assert refusal({"Воля": 100}) == PastBounds(RICK, "Воля", 1, 99)
    station.do(ShiftTrack((RICK,), "Нервы", -2))
    assert isinstance(refusal({}, {"Нервы": 12}), ChangedByGm)
    write(station, RICK, RICKS_PLAYER, Воля=70)
    assert level(station, RICK, "Нервы") == (10, 14)
    station.do(Check(RICK, Attempt("драка")), RICKS_PLAYER)
    assert refusal({"Сила": 50}) == SheetLocked(RICK)


def test_a_copy_is_unhurt(station):
    station.do(ShiftTrack((RICK,), "Нервы", -5))
    station.do(CopySheet(("Двойник",), RICK))
    copy = station.world.named("Двойник").id
    write(station, copy, Воля=90)
    assert (station.number(copy, "Внимательность"), level(station, copy, "Нервы")) == (55, (12, 18))


def test_a_deadline_runs_while_its_state_holds(station):
    station.do(SetTrack((RICK,), "Здоровье", 2))
    assert (states(station, RICK), deadlines(station)) == (
        ["Ушиб", "Кровотечение"],
        ["Кровотечение"],
    )
    station.wait(minutes=9)
    station.do(ShiftTrack((RICK,), "Здоровье", -1))
    assert [each.due for each in station.world.deadlines.values()] == [timedelta(minutes=10)]
    station.do(ShiftTrack((RICK,), "Здоровье", 2))
    assert (states(station, RICK), deadlines(station)) == (["Ушиб"], [])


def test_one_deadline_leads_to_the_next_and_a_rescue_takes_the_last_back(station):
    station.do(SetTrack((RICK,), "Здоровье", 1))
    station.wait(minutes=29)
    assert station.world.characters[RICK].alive and deadlines(station) == ["Без сознания"]
    station.wait(minutes=1)
    assert not station.world.characters[RICK].alive
    rescue(station)
    assert station.world.characters[RICK].alive and deadlines(station) == []
    assert "Без сознания" in states(station, RICK)
    station.do(CountDownAgain(RICK, deadline_kind("Без сознания")))
    station.wait(minutes=20)
    station.do(Revive(RICK))
    assert station.world.characters[RICK].alive and deadlines(station) == []


def test_a_rescue_gives_back_what_a_deadline_took(station):
    station.do(SetTrack((RICK,), "Здоровье", 2))
    station.do(SkipTime(timedelta(minutes=10), confirmed=True), dice=[2])
    assert (station.number(RICK, "Здоровье"), deadlines(station)) == (0, ["Без сознания"])
    rescue(station)
    assert station.number(RICK, "Здоровье") == 2
    assert "Кровотечение" in states(station, RICK) and deadlines(station) == []


def test_a_deadline_with_nothing_after_it_only_rings(station):
    station.do(SetTrack((RICK,), "Нервы", 0))
    (rang,) = station.wait(hours=1)
    assert [type(event) for event in rang.events] == [DeadlinePassed]


def test_the_question_before_a_skip_does_not_show_its_dice(station):
    station.do(SetTrack((RICK,), "Здоровье", 2))
    asked = station.attempt(SkipTime(timedelta(hours=1)))
    assert [type(event) for event in asked.events] == [DeadlinePassed]


def test_states_that_lead_to_each_other_do_not_stall_a_skip(station):
    ring = "".join(
        f"  {name}:\n    если: Время = {now}\n    срок: 1 минута\n    потом: Время ={then}\n"
        for name, now, then in (("Тик", 4, 3), ("Так", 3, 4))
    )
    adopt(station, FILE.replace("состояния:\n", f"состояния:\n{ring}"))
    skipped = station.do(SkipTime(timedelta(days=365), confirmed=True))
    assert 20 < len(list(skipped.all(DeadlinePassed))) < 100
    assert len(deadlines(station)) == 3


def test_a_crowd_with_many_states_is_bounded(station):
    state = "  Беда {}:\n    если: Время < 4\n    срок: 1 час\n"
    many = "".join(state.format(one + other) for one in "абвгд" for other in "клмнопрст")
    adopt(station, FILE.replace("состояния:\n", f"состояния:\n{many}"))
    station.do(WriteSheet(tuple(f"Крыса {n}" for n in range(200)), role=Role.NPC))
    crowd = tuple(station.world.characters)
    assert station.refused(ShiftTrack(crowd, "Время", -1)) == TooMany("changes", 8000)
    action = station.do(ShiftTrack(crowd[:20], "Время", -1))
    assert len(deadlines(station)) == 500
    assert len(list(action.all(CountdownWithheld))) == 20 * 45 - 500


def test_new_rules_drop_no_number_and_can_be_undone(station):
    station.do(SetTrack((RICK,), "Нервы", 0))
    station.do(ShiftTrack((RICK,), "Здоровье", -3))
    before, first = station.world, station.state.edition
    other = FILE.replace("  Внимательность: 30\n", "").replace("Нервы", "Рассудок")
    change = adopt(station, other.replace("значение: 10", "значение: 2"))
    assert "Внимательность" not in station.state.sheet(RICK).numbers
    assert level(station, RICK, "Рассудок") == (12, 12)
    assert deadlines(station) == ["Кровотечение"] * 2
    assert station.refused(AdoptRules(read_rulebook(FILE), first)) == RulesChangedSince()
    station.do(Undo(change.number))
    assert station.world == before
    adopt(station, other)
    adopt(station, FILE)
    assert [station.number(RICK, name) for name in ("Внимательность", "Нервы")] == [55, 0]


def test_the_first_rules_cannot_be_undone():
    assert Station().refused(Undo(1)) == NotUndoable(1)


def test_rules_that_no_file_could_give_are_not_playable():
    rules = read_rulebook(FILE)
    state, roll = rules.states[1], rules.rolls[0]
    forged = (
        replace(rules, states=(replace(state, countdown=Countdown(timedelta(seconds=-1))),)),
        replace(rules, states=(replace(state, when=replace(rules.states[0].when, sign="~")),)),
        replace(rules, tracks=rules.tracks[1:]),
        replace(rules, rolls=(replace(roll, dice="1d"),)),
        replace(rules, rolls=(replace(roll, name=" "),)),
        replace(rules, rolls=(replace(roll, reroll="Сила"),)),
    )
    assert is_playable(rules) and not any(map(is_playable, forged))
