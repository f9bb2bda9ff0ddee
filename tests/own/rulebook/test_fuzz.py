"""Any file is read or told its faults, and any roll that is prepared ends in an outcome."""

import os
import random
import re
from contextlib import suppress

from hypothesis import event, given, settings
from hypothesis import strategies as st

from domain.game.refusals import Refusal
from domain.own.rulebook import rolls
from domain.own.rulebook.changes import moved
from domain.own.rulebook.odds import odds
from domain.own.rulebook.sheets import sheet_of
from tests.own.rulebook.books import PRISON_FILE, SAMPLE
from tests.support.scraps import SCRAPS
from tgbot.own.reading.book import read_rulebook
from tgbot.own.reading.faults import Faulty
from tgbot.own.rulebook_text import change_text, condition_text, decided_text, formula_text

seeded = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", "120")))

PIECES = [
    *"\n\t :-—#&*!|>%@`'\"«»[]{}(),.?=<+/\\\0\ufeff\u0301İ$0",
    *("\n  ", "\n    ", ": ", "- ", "---", "```", " и ", " или ", "не ", "мин(", "к6", "kh", "dF"),
    *("иначе", "значение", "описание: ", "другие имена: ", "от: ", "до: ", "смерть", "9" * 20),
]
edits = st.lists(
    st.tuples(st.integers(0, 400), st.integers(0, 3), st.sampled_from(PIECES) | SCRAPS),
    min_size=1,
    max_size=4,
)


def formulas(*atoms):
    def grown(inner):
        pairs = st.tuples(inner, inner)
        shapes = ("{} + {}", "{} - {}", "{} * {}", "{} / {}", "мин({}, {})", "-макс({};({}))")
        return st.builds(lambda shape, pair: shape.format(*pair), st.sampled_from(shapes), pairs)

    return st.recursive(st.sampled_from(("1", "7", "Хватка", "Свет", *atoms)), grown, max_leaves=4)


BEFORE = ("значение", "поправка")
POOLS = ("к6", "2к4!", "(значение)к6kh1", "(поправка)к8 успехи 5+", "4dF", "(к2)к4")


def play(file, value=3, seed=0):
    try:
        book = read_rulebook(file)
    except Faulty as faulty:
        event("faulty")
        assert faulty.faults and all(fault.text for fault in faulty.faults)
        return
    event("read")
    assert read_rulebook(book.source).rolls == book.rolls
    assert all(map(formula_text, filter(None, book.formulas())))
    sheet = sheet_of(book, {"Хватка": value}, {})
    dice = random.Random(seed)
    for rule in book.rolls:
        plan = None
        with suppress(Refusal):
            plan = rolls.prepare(rule, sheet, next(iter(sheet.numbers), None))
        if plan:
            ruling = rolls.cast(plan, lambda sides: dice.randint(1, sides))
            assert rolls.ruled(plan, ruling.record.faces) == ruling
            assert condition_text(ruling.outcome.when) + decided_text(ruling.decided)
            chances = odds(plan, buttons=30)
            assert chances is None or (sum(chances) == 1 and chances[ruling.place])
            for change in ruling.outcome.changes:
                assert change_text(change)
                moved(change, sheet, lambda sides: dice.randint(1, sides), ruling.numbers)


@seeded
@given(st.sampled_from((SAMPLE, PRISON_FILE)), edits)
def test_a_file_with_slips_in_it(file, slips):
    tokens = re.findall(r"\w+| +|.|\n", file)
    for place, length, piece in slips:
        at = place % len(tokens)
        tokens[at : at + length] = [piece]
    play("".join(tokens))


@seeded
@given(st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_anything_at_all(file):
    play(file)


@seeded
@given(
    st.tuples(st.sampled_from(POOLS), st.sampled_from("+-*/"), formulas(*BEFORE, *POOLS)),
    st.lists(formulas(*BEFORE, "кубик", "итог"), min_size=4, max_size=4),
    formulas("итог", "(кубик)к4", "к6"),
    st.integers(-3, 120),
    st.integers(0, 99),
)
def test_any_formulas(dice, sides, amount, value, seed):
    file = SAMPLE.replace("2к6 + значение / 20", " ".join(dice)).replace("-к2", f"-{amount}", 1)
    test = "{} < {} или не {} >= {} + сложность".format(*sides)
    file = file.replace("итог >= сложность", test).replace("ка: Сила воли", "ка: Хватка")
    play(file, value, seed)
