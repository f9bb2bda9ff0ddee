"""What a rulebook makes of sheets and dice."""

import json
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from pydantic import TypeAdapter, ValidationError

from domain.dice import grammar
from domain.dice.odds import odds as dice_odds
from domain.dice.refusals import MayDivideByZero, TooManyDice, TotalTooLarge
from domain.game.roll import Verdict
from domain.own.rulebook import refusals, rolls
from domain.own.rulebook.changes import moved
from domain.own.rulebook.model import Rulebook
from domain.own.rulebook.odds import chance_of_success, odds
from domain.own.rulebook.sheets import sheet_of
from domain.own.sheets import WriteSheet
from domain.own.tracks import ShiftTrack
from domain.prison import rolling
from domain.prison.health import Heal, Wound
from domain.prison.state import Stat
from tests.own.rulebook.books import PRISON_FILE, SAMPLE, fall, one_roll, plan_of
from tests.own.station import Station
from tests.prison.yard import LOM, Yard
from tgbot.own.reading.book import read_rulebook
from tgbot.own.rulebook_text import decided_text

MINE = read_rulebook(SAMPLE)
CHECK = MINE.rolls[0]


@pytest.mark.parametrize("wounds", range(4))
def test_the_prison_as_a_file_gives_the_coded_verdicts_and_odds(wounds):
    verdicts = (Verdict.EXCEPTIONAL, Verdict.SUCCESS, Verdict.FAILURE, Verdict.CRITICAL)
    book, yard = read_rulebook(PRISON_FILE), Yard()
    if wounds:
        yard.do(Wound((LOM,), wounds))
    for strength, modifiers, difficulty in ((20, (), None), (-30, (15,), 70), (40, (-5, 30), 20)):
        yard.write(LOM, strength=strength)
        asked = {"stat": Stat.STRENGTH, "modifiers": modifiers, "difficulty": difficulty}
        sheet = sheet_of(book, {"Силище": strength}, {"Здоровье": -wounds})
        plan = rolls.prepare(book.rolls[0], sheet, "Силище", modifiers, difficulty)
        for face in range(1, 101):
            coded, ruling = yard.check(LOM, face, **asked), fall(plan, face)
            assert (verdicts[ruling.place], ruling.total) == (coded.verdict, coded.total)
        declared = rolling.Attempt(**asked).terms(by_gm=True)
        assert chance_of_success(plan) * 100 == rolling.odds(yard.world, LOM, declared)


@pytest.mark.parametrize(
    ("steps", "dies"),
    [
        (((-2, 90),), False),
        (((-3, 29), (0, 1)), True),
        (((-3, 20), (-1, 9), (0, 1)), True),  # Another wound does not start it again.
        (((-3, 29), (1, 90)), False),
        (((-3, 29), (1, 0), (-1, 29), (0, 1)), True),  # A new one after healing does.
    ],
)
def test_the_prison_as_a_file_has_the_coded_dying_deadline(steps, dies):
    coded, filed = Yard(), Station(PRISON_FILE)
    filed.do(WriteSheet(("Лом",)))

    def fate(story):
        due = [each.due for each in story.world.deadlines.values()]
        return story.world.characters[LOM].in_play, due

    for change, minutes in steps:
        if change:
            coded.do((Wound if change < 0 else Heal)((LOM,), abs(change)))
            filed.attempt(ShiftTrack((LOM,), "Здоровье", change))
        coded.wait(minutes=minutes)
        filed.wait(minutes=minutes)
        assert fate(filed) == fate(coded)
        assert filed.number(LOM, "Здоровье") == coded.sheet(LOM).health
    assert fate(filed) == (not dies, [])


@pytest.mark.parametrize(
    ("dice", "sides", "conditions"),
    [
        ("2к6 + значение", (6, 6), ("итог >= 12", "7 <= итог <= 9 или кубик = 2")),
        ("(значение)к6kh1", (6, 6, 6), ("итог = 6", "итог >= 4")),
        ("(значение)к6 успехи 5+", (6, 6, 6), ("кубик > 1", "итог != 0")),
        ("4dF + значение", (3, 3, 3, 3), ("кубик = 4", "не (итог < 2 и кубик > -3)")),
        ("макс(к8 + 1, к6 * 2, значение)", (8, 6), ("кубик = 0", "кубик > 5 и итог < 9")),
        ("мин(к4, к6) - к4", (4, 6, 4), ("итог > 0", "кубик >= 5")),
        ("2к4 + 1 с помехой", (4, 4, 4, 4), ("кубик > 5", "итог > 4")),
        ("4к4dl1 / 2", (4, 4, 4, 4), ("итог = 6", "кубик = 7")),
        ("значение - к20", (20,), ("кубик = 20", "итог / 2 < -3")),
    ],
)
def test_odds_are_those_of_every_way_that_the_dice_can_fall(dice, sides, conditions):
    plan = plan_of(one_roll(dice, *conditions), 3)
    throws = list(product(*(range(1, each + 1) for each in sides)))
    counted = Counter(fall(plan, *faces).place for faces in throws)
    assert len(counted) == 3
    assert odds(plan) == tuple(Fraction(counted[place], len(throws)) for place in range(3))


def test_the_dice_language_itself_counts_the_highest_and_the_lowest():
    (counted,) = dice_odds(grammar.read("most(1d4;least(1d6;3))"), {})
    throws = Counter(max(a, min(b, 3)) for a in range(1, 5) for b in range(1, 7))
    assert dict(counted.ways) == throws


def test_odds_that_cost_too_much_are_left_out_and_the_roll_is_still_made():
    plan = plan_of(one_roll("30к1000", "итог > 15000"))
    assert odds(plan) is None
    assert fall(plan, *[501] * 30).place == 0
    plan = plan_of(one_roll("к100 * 100 + к100", "итог > 5100"))
    assert odds(plan) == (Fraction(1, 2),) * 2
    assert odds(plan, buttons=100) is None


def test_a_sheet_derives_its_numbers_and_states():
    sheet = sheet_of(MINE, {"хватка": 77, "Чужое": 1}, {"Здоровье": 4, "Свет": 9})
    assert sheet.numbers == {"Хватка": 77, "Сила воли": 60, "Груз": 7, "Здоровье": 4, "Свет": 3}
    assert [(state.name, modifier) for state, modifier in sheet.states] == [("Ушиб", -10)]
    grown = sheet_of(MINE, {"Сила воли": 100, "Груз": 1, "Здоровье": 12}, {"Свет": 3})
    assert (grown.numbers["Свет"], grown.bounds["Свет"].high) == (3, 5)
    assert (grown.numbers["Груз"], grown.numbers["Здоровье"]) == (1, 12)


def test_a_formula_that_fails_on_a_sheet_refuses_only_the_rolls_that_need_it():
    more = "характеристики:\n  Вес: 0\n  Ход: 10 / Вес\n  Бег: Ход * 2\n"
    book = one_roll("к6 + значение", "итог > 3", more=more)
    sheet = sheet_of(book, {}, {})
    assert rolls.prepare(book.rolls[0], sheet, "Вес")
    with pytest.raises(refusals.Incalculable) as raised:
        rolls.prepare(book.rolls[0], sheet, "Бег")
    assert (raised.value.name, raised.value.by_zero) == ("Бег", True)


def test_a_long_chain_of_squares_neither_recurses_nor_grows():
    chain = "".join(f"  Ч{n}: ((((((((Ч{n + 1} * Ч{n + 1}))))))))\n" for n in range(99))
    book = one_roll("к6", more=f"характеристики:\n{chain}  Ч99: 2\n")
    sheet = sheet_of(book, {}, {})
    assert max(sheet.numbers.values()) == 2**16
    assert not sheet.failed["Ч0"].by_zero
    assert sheet_of(book, {"Ч99": 1}, {}).numbers["Ч0"] == 1


LOSS = "    последствия:\n      1: Силы -{}\nшкалы:\n  Силы: 5\n"


@pytest.mark.parametrize(
    ("book", "value", "asked", "refusal"),
    [
        (("к6", "итог > 3"), 0, {"modifiers": (1,)}, refusals.TakesNoModifier),
        (("к6", "итог > 3"), 0, {"difficulty": 4}, refusals.TakesNoDifficulty),
        (("к6", "итог > сложность"), 0, {}, refusals.NeedsDifficulty),
        (("(значение)к6", "итог > 3"), 101, {}, TooManyDice),
        (("к6 / значение", "итог > 3"), 0, {}, MayDivideByZero),
        (("к6", "итог > 6 / значение"), 0, {}, MayDivideByZero),
        (("к6", "итог > 5", "6 / (кубик - значение) > 1"), 3, {}, MayDivideByZero),
        (("к6", "итог * значение * значение * значение > 1"), 1000, {}, TotalTooLarge),
    ],
)
def test_whatever_might_go_wrong_is_refused_before_any_die(book, value, asked, refusal):
    with pytest.raises(refusal):
        plan_of(one_roll(*book), value, **asked)


def test_so_is_whatever_might_go_wrong_with_a_consequence():
    for amount, refusal in (("6 / значение", MayDivideByZero), ("(итог * 20)к6", TooManyDice)):
        with pytest.raises(refusal):
            plan_of(one_roll("к6", "итог > 3", more=LOSS.format(amount)))


def test_a_condition_may_guard_its_division_and_no_dice_come_to_nothing():
    assert fall(plan_of(one_roll("к6", "значение > 0 и итог / значение > 1")), 6).place == 1
    assert fall(plan_of(one_roll("(значение)к6kh1", "итог > 0"), -2)).total == 0


def test_a_ruling_tells_the_numbers_that_decided():
    plan = rolls.prepare(CHECK, sheet_of(MINE, {}, {"Здоровье": 1}), "Хватка", (20,))
    assert plan.states == (("Ушиб", -10),)
    assert [decided_text(fall(plan, face).decided) for face in (12, 50, 51, 98)] == [
        "итог 12 ≤ 12",
        "итог 50 ≤ 50, кубик 50 < 98",
        "итог 51 > 50, кубик 51 < 98",
        "кубик 98 ≥ 98",
    ]


def test_the_same_dice_are_judged_again_unless_there_would_have_been_others():
    plan = rolls.prepare(CHECK, sheet_of(MINE, {}, {}), "Хватка")
    assert rolls.ruled(plan, [(100, 45)]).outcome.name == "Провал"
    assert rolls.adjusted(plan, [(100, 45)], 5).outcome.name == "Успех"
    with pytest.raises(refusals.ChangesTheDice):
        rolls.adjusted(plan_of(one_roll("(значение + поправка)к6", "итог > 3"), 1), [(6, 2)], 1)


@pytest.mark.parametrize(
    ("amount", "faces", "after"),
    [("к2+1", [2], 2), ("(4 - итог)", [], 3), ("к2 - 5", [1], 5), ("100", [], 0)],
)
def test_a_consequence_takes_its_whole_amount_within_bounds(amount, faces, after):
    book = one_roll("к6", "итог > 3", more=LOSS.format(amount))
    ruling = fall(plan_of(book), 2)
    (change,) = ruling.outcome.changes
    result = moved(change, sheet_of(book, {}, {}), lambda _: faces[0], ruling.numbers)
    assert (result.before, result.after) == (5, after)


def test_a_rulebook_is_stored_whole_and_a_forged_one_is_refused():
    adapter = TypeAdapter(Rulebook)
    assert adapter.validate_json(adapter.dump_json(MINE)) == MINE
    stored = json.loads(adapter.dump_json(MINE))
    for forged in ({"rolls": []}, {"stats": stored["stats"] * 40}):
        with pytest.raises(ValidationError):
            adapter.validate_json(json.dumps(stored | forged))
