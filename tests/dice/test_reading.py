import re
from contextlib import suppress
from random import Random

import pytest

from domain.dice.grammar import read
from domain.dice.notation import written
from domain.dice.refusals import DiceRefusal
from domain.dice.tree import PlainSum, plain_sum
from tests.dice.generated import SHEET, card_of
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.expressions.line import Line
from tgbot.parsing.expressions.reading import read_roll, take_amount
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

NAMES = Vocabulary({name: (name.capitalize(),) for name in SHEET})


def spelled(text):
    roll = read_roll(text, NAMES)
    return written(roll.expression) + (f" | {roll.reason}" if roll.reason else "")


def rows(table):
    return [tuple(row.strip().split("  →  ")) for row in table.strip().split("\n")]


READINGS = """
    2d6+1  →  2d6+1
    к100  →  1d100
    d%  →  1d100
    1d20--6  →  1d20--6
    ( 2д6 + 6 ) × 5  →  (2d6+6)*5
    3d6/2  →  3d6/2
    (1d4)к6  →  (1d4)d6
    2k6+1  →  2d6+1
    2в6  →  2d6
    2d6 1d4  →  2d6+1d4
    4d6kh3  →  4d6kh3
    4d6k3  →  4d6kh3
    4к6к3  →  4d6kh3
    4к6 лучшие 3  →  4d6kh3
    4к6 три лучших на силу  →  4d6kh3 | на силу
    2d20 kl1  →  2d20kl1
    2d20kh+5  →  2d20kh1+5
    2к20 худший  →  2d20kl1
    2к20+5 худший против 12  →  2d20kl1+5 >= 12
    4d6dl1  →  4d6dl1
    4d6d1  →  4d6dl1
    4d6pl1  →  4d6dl1
    4d6-L  →  4d6dl1
    4к6 без худшего  →  4d6dl1
    4d6dh1  →  4d6dh1
    4d6-H  →  4d6dh1
    d20+5 с преимуществом  →  2d20kh1+5
    d20 с помехой +5 бью  →  2d20kl1+5 | бью
    d20+1d4 adv  →  2d20kh1+1d4
    2d20 dis  →  2d20kl1
    d100<=45 с преимуществом  →  2d100kl1 <= 45
    2d6+1 с помехой  →  lo(2d6+1)
    3d6!  →  3d6!
    3d6!!  →  3d6!
    3d6!-1  →  3d6!-1
    3d6e6  →  3d6!6
    3d6!>=5  →  3d6!>=5
    3d6! >=5  →  3d6! >= 5
    4d6ro1  →  4d6ro1
    4d6rr<3  →  4d6rr<3
    2d6min2  →  2d6min2
    2d6mi2ma5  →  2d6min2max5
    6d10cs>=8  →  6d10cs>=8
    6к10 успехи 8+  →  6d10cs>=8
    4dF+2  →  4dF+2
    4dFro=-1  →  4dFro=-1
    3d6[Огонь]+1d4 [яд]  →  3d6[Огонь]+1d4[яд]
    d100 против 60 ломаю дверь  →  1d100 >= 60 | ломаю дверь
    d100 против 60+  →  1d100 >= 60
    d20 dc15  →  1d20 >= 15
    2d6+1>=8  →  2d6+1 >= 8
    2d6>=8  →  2d6 >= 8
    2d6<=7  →  2d6 <= 7
    3d6 против 5  →  3d6 >= 5
    d100<=45  →  1d100 <= 45
    100d100>5000  →  100d100 > 5000
    1d20+4, 1d8+2  →  1d20+4, 1d8+2
    2d6,1d4  →  2d6, 1d4
    6x4d6kh3  →  6x4d6kh3
    6х4к6  →  6x4d6
    3#d20  →  3x1d20
    2d6+сила  →  2d6+{сила}
    2d6 + Силу бью  →  2d6+{сила} | бью
    2d6-сила воли  →  2d6-{сила воли}
    d100 в5 бараке  →  1d100 | в5 бараке
    d6 к 5 утра  →  1d6 | к 5 утра
    d6+1 к 5 утра  →  1d6+1 | к 5 утра
    d100 против ветра  →  1d100 | против ветра
    d100 (темно)  →  1d100 | (темно)
    d100, 2 двери  →  1d100 | 2 двери
    2d6 - сила  →  2d6 | сила
    d20 лучший друг  →  1d20 | лучший друг
    d20 *сила удара*  →  1d20 | *сила удара*
    d20 <b>жирно</b>  →  1d20 | <b>жирно</b>
    d20!!!  →  1d20
"""


@pytest.mark.parametrize(("text", "meant"), rows(READINGS))
def test_known_readings(text, meant):
    assert spelled(text) == meant


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("6d10>=8 бью", ["(6d10) >= 8 | бью", "6d10cs>=8 | бью"]),
        ("4d6 k3", ["4d6kh3", "4d6+1d3"]),
        ("2к20 худший день", ["2d20kl1 | день", "2d20 | худший день"]),
        ("4d6r1", ["4d6ro1", "4d6rr1"]),
        ("3d6 !", ["3d6!", "3d6"]),
        ("d20 — 2 двери", ["1d20-2 | двери", "1d20 | 2 двери"]),
        ("d20 помеха справа", ["2d20kl1 | справа", "1d20 | помеха справа"]),
        ("d20 против 2 воров", ["1d20 >= 2 | воров", "1d20 | против 2 воров"]),
        ("d100 против 60 +10", ["1d100+10 >= 60", "1d100 >= 60+10"]),
        ("d100 в5", ["1d100+1d5", "1d100 | в5"]),
        ("d6+1 к 4 дверям", ["1d6+1d4 | дверям", "1d6+1 | к 4 дверям"]),
    ],
)
def test_a_doubt_is_asked_and_each_answer_settles_it(text, answers):
    with pytest.raises(Ambiguous) as doubt:
        read_roll(text, NAMES)
    assert [spelled(line) for _, line in doubt.value.options] == answers


REFUSALS = """
    3d6!p  →  «!p»
    3d6!!kh1  →  «!!»
    4d6ra1  →  «ra1»
    4d6p1  →  «p1»
    4d6k>3  →  «k>3»
    6d10>8f1  →  «f1»
    6d10 t8  →  «t8»
    4d6sd  →  «sd»
    4d6 sd  →  «sd»
    2d20+5 kh1  →  «kh1»
    d6^2  →  «^2»
    d6 ** 2  →  «**»
    d6x2  →  «x2»
    d6+  →  «+»
    2d6d8  →  «d8»
    {1d6,1d8}kh1  →  «{1d6,1d8}kh1»
    floor(1d6/2)  →  «floor(1d6/2)»
    1d(1d6)  →  «1d(1d6)»
    3dC  →  «3dC»
    2d6+ветер  →  «ветер»
    d100 <= ум  →  «<=
    (2d6  →  скобка
    2d  →  граней
    d0  →  от 2 до 1000
    d-6  →  от 2 до 1000
    0d6  →  от 1 до 100
    1.5d6  →  целое
    50000000к100  →  100 кубиков
    21x1d6  →  до 20
    d6+1001  →  1000
    d6/0  →  ноль
    d6rr<7  →  никогда
    (((((((((((d6)))))))))))  →  10 уровней
"""


@pytest.mark.parametrize(
    ("text", "cause"),
    [*rows(REFUSALS), ("d6" + "+1" * 150, "300 знаков"), ("9" * 4000 + "d6", "100 кубиков")],
    ids=lambda text: text[:20],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(Invalid, match=re.escape(cause)):
        read_roll(text, NAMES)


@pytest.mark.parametrize(
    "text",
    ["", "сила", "60", "сила d6", "сила +10 к 5 утра", "в 5 утра", "60 — 2 двери к 5", "кофе 5"],
)
def test_other_text_is_not_a_roll(text):
    assert read_roll(text, NAMES) is None


@pytest.mark.parametrize(
    ("dice", "groups", "modifiers"),
    [
        *((each, [(1, 100)], []) for each in ("Д100", "1 d 100", "r100")),
        ("к 20", [(1, 20)], []),
        ("5+d6", [(1, 6)], [5]),
        ("-d6", [(-1, 6)], []),
        ("«2d6»", [(2, 6)], []),
    ],
)
def test_plain_sums_read_as_they_always_did(dice, groups, modifiers):
    tails = {
        **{"": ([], []), ".": ([], []), " + 15 - 20": ([], [15, -20]), "–к8": ([(-1, 8)], [])},
        **{"+2 d8": ([(2, 8)], []), " бонус 5": ([], [5]), ", штраф 2": ([], [-2])},
        **{" плюс пять": ([], [5]), " (+2)": ([], [2])},
    }
    for tail, (more_groups, more) in tails.items():
        for reason in ("", "ломаю 2d6 дверей"):
            roll = read_roll(dice + tail + f" — {reason}" * bool(reason))
            summed = PlainSum((*groups, *more_groups), (*modifiers, *more))
            assert (plain_sum(roll.expression), roll.reason) == (summed, reason)


@pytest.mark.parametrize(
    ("text", "sign", "dice", "rest"),
    [
        ("1d3 нож", "", "1d3", "нож"),
        (", -2d6+1", "-", "2d6+1", ""),
        ("– к6 копьё", "-", "1d6", "копьё"),
        ("=3d6*5", "=", "3d6*5", ""),
        ("+1+d4, Рик -1d4", "+", "1+1d4", "Рик -1d4"),
    ],
)
def test_an_amount_is_taken_with_its_sign_apart(text, sign, dice, rest):
    words = Words(f"ровно {text}")
    assert words.take_keyword("ровно")
    amount = take_amount(words)
    assert (amount.sign, written(amount.expression), words.rest()) == (sign, dice, rest)


@pytest.mark.parametrize("text", ["=8/12", "=8/12 к 5", "2 нож d6", "к 5 утра", "в5 бараке", ""])
def test_an_amount_without_a_die_is_left_alone(text):
    words = Words(text)
    assert (take_amount(words), words.rest()) == (None, text)


FRAGMENTS = (
    "d6|2d6|4к6|d20|3dF|d|к|в5|0|1|3|20|99999999999999|+|-|—|— |*|/|(|)|[|]|{|}|«|»|,|.|\n|"
    "!|!!|>=|<|=|"
    "x|#|%|k|kh|dl|ro|rr|r|e|cs|min|L|лучшие|худший|успехи|против|воров|помеха|с помехой|"
    "сила|сил|день|бонус|плюс|две|и|[яд]|İ|²|٣|🎲|\x00"
)


def settle(text, rng, questions_left=8):
    try:
        roll = read_roll(text, NAMES)
    except Invalid as refusal:
        assert 0 < len(refusal.reason) < 200
        assert "эту запись" not in refusal.reason, text  # The grammar reads all that is scanned.
    except Ambiguous as doubt:
        assert questions_left, text
        for _, rewritten in doubt.options:
            assert rewritten != text
            settle(rewritten, rng, questions_left - 1)
    else:
        if roll:
            assert read(written(roll.expression)) == roll.expression
            with suppress(DiceRefusal):
                assert card_of(roll.expression, lambda n: rng.randint(1, n), SHEET)


def fuzzed(rng):
    pieces = rng.choices(FRAGMENTS.split("|"), k=rng.randint(1, 7))
    start = rng.choice(["", "4d6", "d20", "(2d6"])
    return start + "".join(rng.choice(["", " "]) + piece for piece in pieces)


def test_any_text_gives_a_roll_a_refusal_or_questions_that_end():
    rng = Random(4)
    for _ in range(5000):
        text = fuzzed(rng)
        settle(text, rng)
        with suppress(Invalid, Ambiguous):
            take_amount(Words(text), NAMES)


@pytest.mark.parametrize(
    "piece", ["(", "+(", "+(1", " (d6)", "-", " ", "+1", "kh1", ",d6", " d6", "*(1-", " лучшие 1"]
)
def test_the_work_does_not_grow_with_the_text(piece, monkeypatch):
    looks = []
    for name in ("sees", "take"):
        look = getattr(Line, name)
        monkeypatch.setattr(Line, name, lambda *args, look=look: looks.append(1) or look(*args))
    with suppress(Invalid):
        read_roll("2d6" + piece * 4000, NAMES)
    assert len(looks) < 5000
