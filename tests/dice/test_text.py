from fractions import Fraction

import pytest

from domain.dice.casting import cast
from domain.dice.grammar import read
from domain.dice.odds import odds
from tests.dice.generated import SHEET, card_of
from tgbot.game.odds_text import odds_text, percent
from tgbot.markup import STRUCK, plain, render, split


def shown(text):
    return render(text, {STRUCK: ("~", "~")}, str)


@pytest.mark.parametrize(
    ("text", "faces", "card"),
    [
        ("1d100", [47], "1к100\n🎲 47 = 47"),
        ("2d6-1d4+1", [3, 5, 2], "2к6−1к4+1\n🎲 3 + 🎲 5 − 🎲 2 +1 = 7"),
        ("(2d6+6)*5", [1, 2], "(2к6+6)×5\n(🎲 1 + 🎲 2 +6) × 5 = 45"),
        ("9-2d6kh2", [1, 2], "9−2к6kh2\n9 − (🎲 1 + 🎲 2) = 6"),
        ("3d6kh2", [4, 1, 3], "3к6kh2\n🎲 4 ~🎲 1~ + 🎲 3 = 7"),
        ("1d6!", [6, 2], "1к6!\n🎲 6💥 + 🎲 2 = 8"),
        ("1d6ro1min3", [1, 2], "1к6ro1min3\n~🎲 1~ 🎲 2→3 = 3"),
        ("2d10cs>=8", [9, 2], "2к10cs>=8\n🎲 9✓ 🎲 2 = 1"),
        ("2dF", [1, 2], "2dF\n🎲 −1 + 🎲 0 = −1"),
        ("(1d4)d6", [1, 5], "(1к4)к6\n(🎲 1) шт.: 🎲 5 = 5"),
        ("1d4[яд]+{сила}", [2], "1к4[яд]+сила\n🎲 2 [яд] +3 сила = 5"),
        ("lo(1d4*2)", [1, 3], "1к4×2 (худший из двух)\n(🎲 1 × 2) или ~(🎲 3 × 2)~ = 2"),
        ("1d100 >= 60", [60], "1к100 ≥ 60\n🎲 60 = 60 против 60\n✅ Успех"),
        ("2x1d6 <= 2", [2, 3], "2x1к6 ≤ 2\n🎲 2 = 2 ≤ 2 · ✅ Успех\n🎲 3 = 3 ≤ 2 · ❌ Провал"),
    ],
)
def test_a_card_shows_every_die_and_step(text, faces, card):
    left = list(faces)
    assert (shown(card_of(read(text), lambda sides: left.pop(0), SHEET)), left) == (card, [])


def test_the_largest_card_loses_no_die_and_no_stroke_when_split():
    faces = iter([1, 2] * 250)
    record = cast(read("(1d2+198)d2ro1"), lambda sides: next(faces), {})
    again = iter(face for _, face in record.faces)
    card = card_of(record.expression, lambda sides: next(again), {}, "почему")
    assert plain(card).count("🎲") == len(record.faces)
    assert sum(shown(message).count("~") for message in split(card)) == shown(card).count("~") > 190


def test_a_chance_is_shown_exactly():
    assert plain(odds_text(odds(read("4d6kh3 >= 15"), {}))) == (
        "4к6kh3 ≥ 15\nШанс: 23,15% (25 из 108)\nВ среднем 12,24 · от 3 до 18"
    )


def test_a_histogram_has_a_row_for_each_total():
    assert plain(odds_text(odds(read("2d2"), {}))).split("\n")[1:] == [
        "В среднем 3 · от 2 до 4",
        "2    25% ██████",
        "3    50% ████████████",
        "4    25% ██████",
    ]


@pytest.mark.parametrize(
    "text", ["3d6", "1d100", "3d6!", "40d6", "4dF-1000", "-1d100*1000*1000", "1d2/3"]
)
def test_a_histogram_is_small_and_leaves_nothing_out(text):
    rows = plain(odds_text(odds(read(text), {}))).split("\n")[2:]
    assert len(rows) <= 16
    assert max(map(len, rows)) <= 28
    shares = (row.split()[1].strip("<>%").replace(",", ".") for row in rows)
    assert sum(map(float, shares)) == pytest.approx(100, abs=0.9)


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0, "0%"), (1, "100%"), ("1/2", "50%"), ("1/100000", "<0,01%"), ("99999/100000", ">99,99%")],
)
def test_only_what_is_certain_looks_certain(chance, text):
    assert percent(Fraction(chance)) == text
