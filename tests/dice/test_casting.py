import re
from random import Random

import d20
import pytest

from domain.dice import refusals
from domain.dice.bounds import range_of
from domain.dice.casting import cast, recomputed
from domain.dice.grammar import parsed, read
from domain.dice.notation import written
from tests.dice.generated import SHEET, any_expression, rolled, shared_formula


@pytest.mark.parametrize(
    ("text", "faces", "totals"),
    [
        ("2d6+1", [3, 5], [9]),
        ("1d20--6", [4], [10]),
        ("(2d6+6)*5", [1, 2], [45]),
        ("3d6/2", [1, 2, 4], [3]),
        ("(1d6-8)/2", [1], [-4]),
        ("(1d4)d6", [2, 6, 5], [11]),
        ("(1d4-3)d6", [1], [0]),
        ("4d6kh3", [1, 5, 3, 3], [11]),
        ("2d20kl1", [17, 4], [4]),
        ("4d6dl1dh1", [1, 5, 3, 2], [5]),
        ("hi(2d6+1)", [1, 2, 6, 1], [8]),
        ("lo(2d6+1)", [1, 2, 6, 1], [4]),
        ("3d6!", [6, 2, 1, 6, 3], [18]),
        ("3d6!>=5", [5, 2, 1, 4], [12]),
        ("1d6!", [6] * 21, [126]),
        ("2d6ro1", [1, 4, 1], [5]),
        ("2d6rr<3", [1, 4, 2, 3], [7]),
        ("2d6min2", [1, 4], [6]),
        ("3d10cs>=8", [8, 7, 10], [2]),
        ("4dF", [1, 2, 3, 3], [1]),
        ("2d6[огонь]+1d4[яд]", [1, 2, 3], [6]),
        ("1d20+4, 1d8+2", [10, 3], [14, 5]),
        ("2x2d6kh1", [1, 2, 4, 3], [2, 4]),
        ("2d6+{сила}", [1, 2], [6]),
    ],
)
def test_known_totals(text, faces, totals):
    assert [result.total for result in rolled(text, *faces).results] == totals


@pytest.mark.parametrize(
    ("text", "face", "succeeded"),
    [
        ("1d100 >= 60", 60, True),
        ("1d100 >= 60", 59, False),
        ("1d100 <= 45", 45, True),
        ("1d100 < 45", 45, False),
        ("1d6 = {сила}", 3, True),
        ("1d100", 1, None),
    ],
)
def test_a_target_gives_a_verdict(text, face, succeeded):
    assert rolled(text, face).results[0].succeeded is succeeded


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("6/0+1d6", refusals.MayDivideByZero),
        ("6/(1d2-1)", refusals.MayDivideByZero),
        ("1d6/({сила}-3)", refusals.MayDivideByZero),
        ("1d6rr<7", refusals.EndlessReroll),
        ("1d1000rr<1000", refusals.MayCastTooMany),
        ("100d6!>1", refusals.MayCastTooMany),
        ("(1d500)d6", refusals.MayCastTooMany),
        ("60d6+41d6", refusals.TooManyDice),
        ("20x6d6", refusals.TooManyDice),
        ("({сила}*34)d6", refusals.TooManyDice),
        ("20x1d6, 1d6", refusals.TooManyResults),
        ("0x1d6", refusals.TooManyResults),
        ("0d6", refusals.EmptyPool),
        ("1d1", refusals.NoSuchDie),
        ("1d6+1001", refusals.NumberTooLarge),
        ("1d6*1000*1000*1000", refusals.TotalTooLarge),
        ("4d6kh1kl1", refusals.ClashingSteps),
        ("4d6cs>3kh1", refusals.ClashingSteps),
        ("1d6+{ум}", refusals.UnknownName),
        ("(" * 12 + "1d6" + ")" * 12, refusals.TooDeep),
        ("1d6" + "+1" * 600, refusals.ExpressionTooLong),
        ("1d6+", refusals.Unreadable),
    ],
)
def test_a_refusal_comes_before_any_die(text, refusal):
    with pytest.raises(refusal):
        cast(read(text), lambda sides: pytest.fail("a die was cast"), SHEET)


@pytest.mark.parametrize("text", ["100d6!", "100d6rr1", "10d100rr<50"])
def test_the_unluckiest_roll_stops_at_the_limit_and_casts_its_other_dice(text):
    expression = read(text.replace("100d6", "99d6") + "+1d8")
    record = cast(expression, lambda sides: sides if "!" in text else 1, {})
    assert (len(record.faces), record.faces[-1][0], record.cut_short) == (500, 8, True)
    assert recomputed(written(expression), record.faces, {}) == record


@pytest.mark.parametrize(
    "faces", [[(6, 6)], [(6, 1), (6, 1)], [(8, 1)], [(6, 7)], [(6, 0)], [(6, 1), (0, 0)]]
)
def test_faces_that_do_not_fit_the_expression_are_noticed(faces):
    with pytest.raises(refusals.WrongFaces):
        recomputed("1d6!", faces, {})


def test_any_roll_reads_back_recomputes_and_keeps_to_its_range():
    rng, rolls = Random(1), 0
    for _ in range(600):
        text = any_expression(rng)
        expression = read(text)
        assert written(expression) == text
        try:
            record = cast(expression, lambda sides: rng.randint(1, sides), SHEET)
        except refusals.DiceRefusal:
            continue
        rolls += 1
        assert recomputed(text, record.faces, dict(record.names)) == record
        for result in record.results:
            low, high = range_of(result.part.formula, SHEET)
            assert low <= result.total <= high
    assert rolls > 300


@pytest.mark.parametrize("text", ["1d100", "2d6+1", "5-2d6+1d4-20", "7"])
def test_the_short_cut_for_plain_sums_agrees_with_the_grammar(text):
    assert read(text) == parsed(text)


def in_avrae(text):
    for ours, theirs in {"/": "//", "!": "e", "min": "mi", "max": "ma"}.items():
        text = text.replace(ours, theirs)
    return re.sub("d([hl])", r"p\1", text)


def test_totals_agree_with_avrae(monkeypatch):
    rng, compared = Random(2), 0
    for _ in range(1500):
        text = shared_formula(rng)
        try:
            record = cast(read(text), lambda sides: rng.randint(1, sides), {})
        except refusals.DiceRefusal:
            continue
        if max(map(chain_length, pools(record.results[0].working)), default=0) >= 20:
            continue  # Avrae's explosions go on past twenty.
        left = list(record.faces)

        def randrange(sides, left=left):
            assert left[0][0] == sides
            return left.pop(0)[1] - 1

        monkeypatch.setattr(d20.expression, "random", Random())
        monkeypatch.setattr(d20.expression.random, "randrange", randrange)
        assert (d20.roll(in_avrae(text)).total, left) == (record.results[0].total, []), text
        compared += 1
    assert compared > 1000


def pools(worked):
    yield worked
    for operand in worked.operands:
        yield from pools(operand)


def chain_length(pool):
    return sum(die.exploded for die in pool.dice)
