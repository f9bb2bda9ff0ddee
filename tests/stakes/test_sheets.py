import pytest

from domain.game.characters import Kill, Role, SheetLocked
from domain.game.lifecycle import ChangeHouseRule
from domain.game.refusals import GmOnly, OutOfRange, TooLong, TooMany
from domain.stakes.chapters import PlotUnderWay, StartPlot
from domain.stakes.sheets import (
    AmendSheet,
    ChangeLevel,
    ClassLocked,
    Draft,
    EditSheet,
    WouldDropSkills,
    WriteSheets,
)
from domain.stakes.state import Gauge, Kind, Track, Trait
from domain.stakes.tracks import AboveGreatest, SetTrack, ShiftTrack
from tests.stakes.party import BERTA, BERTAS_PLAYER, CLASS, LOCKS, RICK, RICKS_PLAYER, TRAITS, Party


def test_a_class_without_a_number_is_level_1():
    party = Party()
    party.do(EditSheet(BERTA, Draft("Солдат")), by=BERTAS_PLAYER)
    assert party.state.pool(BERTA) == 1


def test_a_class_change_drops_the_old_skills_after_asking_and_refills_nothing():
    party = Party()
    party.reroll(party.bet(1), CLASS)
    asked = party.refused(EditSheet(RICK, Draft("Солдат")), by=RICKS_PLAYER)
    assert asked == WouldDropSkills(RICK)
    party.do(EditSheet(RICK, Draft("Солдат", may_drop_skills=True)), by=RICKS_PLAYER)
    assert party.sheet.traits == tuple(each for each in TRAITS if each.kind is not Kind.SKILL)
    assert (party.sheet.class_name, party.pool) == ("Солдат", 2)


def test_once_the_plot_starts_not_even_the_gm_changes_a_class():
    party = Party()
    party.do(StartPlot())
    assert party.refused(EditSheet(RICK, Draft("Солдат"))) == ClassLocked(RICK)
    assert party.refused(StartPlot()) == PlotUnderWay()


def test_a_newcomer_to_the_plot_still_picks_a_class():
    party = Party()
    party.do(StartPlot())
    party.do(Kill(RICK))
    party.do(WriteSheets(("Ян",), Draft("Лекарь", 2)), by=RICKS_PLAYER)
    assert party.state.sheet(3).class_name == "Лекарь"


@pytest.mark.parametrize(
    "draft",
    [
        Draft(level=9),
        Draft("Солдат", 9, may_drop_skills=True),
        Draft(traits=(Trait(Kind.SKILL, "Яды", 1),)),
        Draft(removed=(LOCKS.key,)),
        Draft(tracks={Gauge.SANITY: Track(20, 20)}),
    ],
)
def test_after_the_first_roll_all_but_the_class_is_the_gms(draft):
    party = Party()
    party.bet(99)
    assert party.refused(EditSheet(RICK, draft), by=RICKS_PLAYER) == SheetLocked(RICK)
    assert party.refused(WriteSheets(("Рик",), draft), by=RICKS_PLAYER) == SheetLocked(RICK)
    party.do(EditSheet(RICK, draft))


@pytest.mark.parametrize(
    "command",
    [
        ChangeLevel((RICK,), 4),
        AmendSheet(RICK, Draft(level=4)),
        ShiftTrack((RICK,), Gauge.SANITY, -1),
        WriteSheets(("Страж",), role=Role.NPC),
        StartPlot(),
    ],
)
def test_the_campaign_is_run_by_the_gm(command):
    assert Party().refused(command, by=RICKS_PLAYER) == GmOnly()


@pytest.mark.parametrize("gauge", Gauge)
def test_a_track_stays_between_zero_and_its_greatest_and_zero_stops_nobody(gauge):
    party = Party()
    party.do(ShiftTrack((RICK, BERTA), gauge, -25))
    assert party.sheet.track(gauge) == party.state.sheet(BERTA).track(gauge) == Track(0, 10)
    assert party.bet(60).last.succeeded
    party.do(ShiftTrack((RICK,), gauge, 25))
    assert party.sheet.track(gauge) == Track(10, 10)
    assert party.refused(SetTrack((RICK,), gauge, 12)) == AboveGreatest(RICK, gauge)
    party.do(SetTrack((RICK,), gauge, 8, 12))
    assert party.sheet.track(gauge) == Track(8, 12)


@pytest.mark.parametrize("gauge", Gauge)
def test_by_house_rule_only_new_characters_start_with_another_value(gauge):
    party = Party()
    party.do(ChangeHouseRule(gauge, 15))
    party.do(WriteSheets(("Страж",), role=Role.NPC))
    assert party.sheet.track(gauge) == Track(10, 10)
    assert party.state.sheet(3).track(gauge) == Track(15, 15)


@pytest.mark.parametrize(
    ("draft", "refusal"),
    [
        (Draft(level=21), OutOfRange(0, 20)),
        (Draft("х" * 65), TooLong("name", 64)),
        (Draft(traits=(Trait(Kind.SKILL, "Яды", 0),)), OutOfRange(1, 20)),
        (Draft(traits=(Trait(Kind.PERK, "Бог", 1001),)), OutOfRange(-1000, 1000)),
        (Draft(traits=tuple(Trait(Kind.PERK, f"П{n}") for n in range(51))), TooMany("traits", 50)),
    ],
)
def test_a_sheet_past_a_limit_is_refused_whole(draft, refusal):
    assert Party().refused(EditSheet(BERTA, draft)) == refusal
