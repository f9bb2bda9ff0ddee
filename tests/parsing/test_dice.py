import pytest

from tgbot.parsing.dice import FreeDice, parse_dice
from tgbot.parsing.errors import Invalid


@pytest.mark.parametrize(
    "text", ["d100", "1к100", "Д100", "k100", "к 100", "1 d 100", "d%", "1в100", "r100", "d100."]
)
def test_a_die_is_written_in_either_alphabet_and_layout(text):
    assert parse_dice(text) == FreeDice(((1, 100),))


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("1Д100 + 15 - 20", FreeDice(((1, 100),), (15, -20))),
        ("2d6+1 урон", FreeDice(((2, 6),), (1,), "урон")),
        ("2d6+1d4–к8", FreeDice(((2, 6), (1, 4), (-1, 8)))),
        ("d6+2 d8", FreeDice(((1, 6), (2, 8)))),
        ("2d6,1d4", FreeDice(((2, 6), (1, 4)))),
        ("5+d6", FreeDice(((1, 6),), (5,))),
        ("100d1000", FreeDice(((100, 1000),))),
        ("d20 — ломаю 2d6 дверей", FreeDice(((1, 20),), (), "ломаю 2d6 дверей")),
        ("d20 к 5 утра", FreeDice(((1, 20),), (), "к 5 утра")),
    ],
)
def test_dice_and_modifiers_add_up_before_the_reason(text, dice):
    assert parse_dice(text) == dice


@pytest.mark.parametrize("text", ["", "сила", "60", "креп 60", "сила d6", "в 5 утра", "+10"])
def test_other_text_is_not_dice(text):
    assert parse_dice(text) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("50000000к100", "100 кубиков"),
        ("60d6+41d6", "100 кубиков"),
        ("9" * 4000 + "d6", "100 кубиков"),
        ("0d6", "от 1 до 100"),
        ("d0", "от 2 до 1000"),
        ("d1", "от 2 до 1000"),
        ("d-6", "от 2 до 1000"),
        ("d1001", "от 2 до 1000"),
        ("1.5d6", "целое"),
        ("d6+1001", "1000"),
        ("d6" + "+1" * 21, "20 модификаторов"),
        ("d6*2", r"«\*2»"),
        ("4d6kh3", "«kh3»"),
        ("d6+", r"«\+»"),
        ("2d", "граней"),
    ],
)
def test_impossible_dice_are_refused_with_the_cause(text, cause):
    with pytest.raises(Invalid, match=cause):
        parse_dice(text)
