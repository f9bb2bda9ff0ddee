from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from domain.dice import refusals
from domain.dice.casting import cast
from domain.dice.grammar import read
from domain.dice.odds import odds
from domain.dice.odds_cost import check_cost
from tests.dice.generated import SHEET, small_pool
from tgbot.game.odds_worker import OddsWorker


class OneMoreDie(Exception): ...


def counted(text, rarest=Fraction(0)):
    """The chance of each (total, verdict), by casting every throw that is not rarer than that."""
    chances, throws = Counter(), [((), Fraction(1))]
    while throws:
        faces, chance = throws.pop()
        left = list(faces)

        def draw(sides, left=left):
            if not left:
                raise OneMoreDie(sides)
            return left.pop(0)

        try:
            result = cast(read(text), draw, SHEET).results[0]
            chances[result.total, result.succeeded] += chance
        except OneMoreDie as wanted:
            (sides,) = wanted.args
            if chance / sides >= rarest:
                throws += [((*faces, face + 1), chance / sides) for face in range(sides)]
    return chances


def chances_of(text):
    (found,) = odds(read(text), SHEET)
    return {(total, None): Fraction(ways, found.all_ways) for total, ways in found.ways}


@pytest.mark.parametrize(
    "text",
    [
        "4d4kh3",
        "4d3dl1dh1",
        "3d4kl1cs<2",
        "4d3kh3cs>=2",
        "(1d3-2)d4",
        "(1d3)d3kh2",
        "(2d4-5)/2*1d3",
        "-1d4/1d3+{сила}",
        "lo(2d3+1)",
        "hi(1d3*1d3)",
        "4dF",
        "1d4!",
        "2d2!",
        "1d3min3!cs>2",
        "1d3!min2",
        "1d3ro1!",
    ],
)
def test_odds_equal_the_count_of_every_throw(text):
    assert chances_of(text) == counted(text)


def test_generated_odds_equal_the_count_of_every_throw():
    rng, exact = Random(3), 0
    for _ in range(90):
        text = small_pool(rng)
        try:
            found = chances_of(text)
        except refusals.DiceRefusal:
            continue
        # A chain has too many throws to count: all but the rarest must fit under the odds.
        chained = "!" in text or "rr" in text
        throws = counted(text, Fraction(1, 300) if chained else 0)
        assert all(found[total] >= chance for total, chance in throws.items()), text
        assert chained or found == throws, text
        exact += not chained
    assert exact > 40


@pytest.mark.parametrize("text", ["2d6+1 >= 8", "1d6 < 1d4", "2d4 = {сила}", "1d6 > 6"])
def test_the_chance_equals_the_count_of_successes(text):
    wanted = sum(chance for (_, succeeded), chance in counted(text).items() if succeeded)
    assert odds(read(text), SHEET)[0].chance == wanted


def test_rerolling_until_it_no_longer_holds_leaves_the_other_faces_even():
    assert chances_of("4d6rr<3") == chances_of("4d4+8")


def test_known_mean_and_range():
    (found,) = odds(read("4d6kh3"), {})
    assert (found.mean, found.low, found.high) == (Fraction(15869, 1296), 3, 18)


def test_the_better_of_the_largest_dice_is_counted():
    assert odds(read("2d1000kh1 = 1000"), {})[0].chance == Fraction(1999, 10**6)


@pytest.mark.parametrize(
    "text", ["100d1000", "50d100kh25", "1d1000*1d1000", "1d1000!", "4d1000kh3", "4d6!kh3"]
)
def test_costly_odds_are_refused_without_counting(text):
    with pytest.raises(refusals.OddsTooCostly):
        check_cost(read(text), {})


@pytest.mark.parametrize("text", ["10d100kh5", "30d100", "100d6", "10d6!", "20d10!cs>=8"])
def test_odds_that_people_ask_for_are_allowed(text):
    assert check_cost(read(text), {}) > 0


async def test_the_worker_answers_from_another_process_and_refuses_in_this_one():
    worker, expression = OddsWorker(), read("4d6kh3+{сила} >= 15, 1d6")
    assert await worker.odds(expression, SHEET) == odds(expression, SHEET)
    with pytest.raises(refusals.OddsTooCostly):
        await worker.odds(read("100d1000"), {})
