"""Any text gives a value, a refusal or a question, and every answer brings the end nearer."""

import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.parsing.table import CAST, read_roll
from tgbot.parsing.dice import MOST_DICE, parse_dice
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.invocation import CommandNames, find_command
from tgbot.parsing.names import Cast, Named
from tgbot.parsing.sheets import parse_sheet
from tgbot.parsing.text import clean, fold, fold_in_place
from tgbot.parsing.words import Words

FRAGMENTS = (
    "сила|пр|ло|хитро|жопость|Лом|Се|Кабн|вертухаю|в|б|на|и|оч|сложно|сл|бонус|две|пол|час|м|d|к|"
    "0|1|20|70|99999999999999|1:30|+|-|—|— |=|,|.|:|(|)|«|»|#|№|@|/|%|\n|,firf|cbkf|İ|²|٣|🎲|\x00"
)
ANY_TEXT = st.text(st.characters(), max_size=30)
PIECES = st.tuples(st.sampled_from(FRAGMENTS.split("|")), st.sampled_from(["", " ", " "]))
TEXTS = ANY_TEXT | st.lists(PIECES.map("".join), max_size=8).map("".join)

seeded = settings(max_examples=250)


def read_everything(text):
    words = Words(text)
    words.take_names(CAST)
    words.take_duration()
    words.take_number(0, 100)
    words.take_reference()
    words.take_name(CAST, anywhere=True)
    return words.rest()


def settle(parse, text, questions_left=10):
    try:
        parse(text)
    except Invalid as refusal:
        assert 0 < len(refusal.reason) < 200
    except Ambiguous as doubt:
        assert questions_left
        assert doubt.options
        for _, rewritten in doubt.options:
            assert rewritten != text
            settle(parse, rewritten, questions_left - 1)


@seeded
@given(TEXTS, st.sampled_from([read_roll, read_everything, parse_dice]))
def test_every_chain_of_questions_ends(text, parse):
    settle(parse, text)


@seeded
@given(TEXTS)
def test_cleaning_and_folding_are_stable(text):
    stored = clean(text)
    assert clean(stored) == stored
    assert stored.encode().decode() == stored
    assert len(fold_in_place(stored)) == len(stored)
    assert fold(stored) == fold(text)


@seeded
@given(TEXTS)
def test_nothing_after_a_dash_is_lost_or_taken(text):
    reason = clean(f"ломаю {text}").strip()
    assert read_roll(f"сила — {reason}") == {"stat": "might", "reason": reason}


@seeded
@given(TEXTS)
def test_a_character_answers_to_its_own_name(text):
    name = clean(text).strip()
    if re.match(r"[^\W_]", name):
        assert Cast([Named(1, name)]).match(name) == (1,)


@seeded
@given(TEXTS)
def test_accepted_dice_are_within_the_limits(text):
    with suppress(Invalid, Ambiguous):
        groups = parse_dice(f"d6 {text}").groups
        assert sum(abs(count) for count, _ in groups) <= MOST_DICE
        assert all(count and 2 <= sides <= 1000 for count, sides in groups)


@seeded
@given(TEXTS)
def test_every_sheet_entry_comes_from_a_typed_line(text):
    lines = [line.strip() for line in clean(text).split("\n")]
    assert all(entry.line in lines and entry.value for entry in parse_sheet(text))


@seeded
@given(TEXTS)
def test_any_message_is_a_known_command_or_not_ours(text):
    invocation = find_command(f"/{text}", "ThisBot")
    known = invocation and CommandNames(["сила", "d"]).resolve(invocation)
    assert known is None or known[0] in ("сила", "d")
