import pytest

from tests.parsing import table
from tests.parsing.table import CAST, STAKES, STATS, read_roll
from tgbot.parsing.errors import Ambiguous
from tgbot.parsing.names import Cast, Named
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.words import Words

MIGHT = {"stat": "might"}


def answers(text):
    with pytest.raises(Ambiguous) as doubt:
        read_roll(text)
    return [read_roll(rewritten) for _, rewritten in doubt.value.options]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("сила 60 +10 ломаю", MIGHT | {"threshold": 60, "modifier": 10, "reason": "ломаю"}),
        ("+10 60 силу", MIGHT | {"threshold": 60, "modifier": 10}),
        ("сила 60+10", MIGHT | {"threshold": 60, "modifier": 10}),
        ("сила 60+ -10", MIGHT | {"threshold": 60, "modifier": -10}),
        ("сила60", MIGHT | {"threshold": 60}),
        ("60сила", MIGHT | {"threshold": 60}),
        ("на силище.", MIGHT),
        ("по силе, сл 55", MIGHT | {"threshold": 55}),
        ("сила сложность +70", MIGHT | {"threshold": 70}),
        ("сила сложность очень сложно", MIGHT | {"level": 70}),
        ("сила оч сложно", MIGHT | {"level": 70}),
        ("сил+10", MIGHT | {"modifier": 10}),
        ("сил-10", MIGHT | {"modifier": -10}),
        ("сил –10 темно", MIGHT | {"modifier": -10, "reason": "темно"}),
        ("сил - 10 темно", MIGHT | {"modifier": -10, "reason": "темно"}),
        ("сила — ломаю 2 двери", MIGHT | {"reason": "ломаю 2 двери"}),
        ("сила—ломаю", MIGHT | {"reason": "ломаю"}),
        ("сила - легко ломаю", MIGHT | {"reason": "легко ломаю"}),
        ("сила бью Кабана +10", MIGHT | {"reason": "бью Кабана +10"}),
        ("сила на спор", MIGHT | {"reason": "на спор"}),
        ("сила «Лом, держи»", MIGHT | {"reason": "«Лом, держи»"}),
        ("сила\n2 двери долой", MIGHT | {"reason": "2 двери долой"}),
        ("за Кабана на силу", MIGHT | {"who": table.KABAN}),
        ("Kjv ,firf 60", {"who": table.LOM, "stat": "wits", "threshold": 60}),
        ("cbkf, 60", MIGHT | {"threshold": 60}),
        ("yf cbke", MIGHT),
        ("", {}),
    ],
)
def test_arguments_come_in_any_order_and_the_rest_is_the_reason(text, read):
    assert read_roll(text) == read


def test_a_long_dash_before_a_number_and_words_asks():
    assert answers("сила — 2 двери") == [
        MIGHT | {"modifier": -2, "reason": "двери"},
        MIGHT | {"reason": "2 двери"},
    ]


def test_a_reason_that_looks_like_a_mistyped_name_can_stay_a_reason():
    assert answers("сила на кабаг") == [
        MIGHT | {"who": table.KABAN},
        MIGHT | {"reason": "на кабаг"},
    ]


def test_a_prefix_of_both_a_stat_and_a_name_asks():
    assert answers("ло") == [{"stat": "agility"}, {"who": table.LOM}]


def test_a_whole_name_beats_the_prefix_of_a_stat():
    who, stat = Slot(Cast([Named(1, "Прон")])), Slot(STATS)
    fill(Words("Прон прон"), stat, who)
    assert (who.value, stat.value) == (1, "agility")


def test_a_slot_can_hold_several_values_in_their_order():
    who, stats = Slot(CAST, most=2), Slot(STATS, most=2)
    fill(Words("Лом сила против Кабана прон"), who, stats)
    assert (who.values, stats.values) == ([table.LOM, table.KABAN], ["might", "agility"])


def test_a_spelling_may_begin_with_a_preposition():
    words, stake = Words("по-крупному, срезаю кошель"), Slot(STAKES)
    fill(words, stake)
    assert (stake.value, words.rest()) == ("big", "срезаю кошель")


def test_a_caller_asks_about_an_argument_with_the_rest_of_the_text_kept():
    words, bonus = Words("хитр+70 Лом вру"), Slot(Words.take_modifier)
    fill(words, Slot(STATS), Slot(CAST), bonus)
    doubt = words.ask("?", [("Бонус", "бонус +70"), ("Сложность", "сл 70")], at=bonus.span)
    assert [text for _, text in doubt.options] == ["хитр бонус +70 Лом вру", "хитр сл 70 Лом вру"]
