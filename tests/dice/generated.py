"""Seeded expressions in the stored spelling, and dice to roll them with."""

from types import SimpleNamespace

from domain.dice.casting import cast
from domain.dice.grammar import read
from domain.dice.play.rolls import RollExpression
from domain.game.state import DiceSeries
from tgbot.game.dice_text import free_dice_text

SHEET = {"сила": 3, "сила воли": -2}


def card_of(expression, draw, sheet, reason=""):
    dice = SimpleNamespace(face=lambda commitment, index, sides: draw(sides))
    return free_dice_text(RollExpression(expression, reason).cast(dice, DiceSeries(), sheet))


def rolled(text, *faces):
    left = list(faces)
    record = cast(read(text), lambda sides: left.pop(0), SHEET)
    assert left == []
    return record


def steps(rng, sides, most=2):
    def when():
        return f"{rng.choice(['', '<', '>'])}{rng.randint(1, sides)}"

    kinds = [
        f"k{rng.choice('hl')}{rng.randint(1, 3)}",
        f"d{rng.choice('hl')}{rng.randint(1, 2)}",
        f"!{when()}",
        f"{rng.choice(['ro', 'rr'])}{when()}",
        f"min{rng.randint(1, sides)}",
        f"max{rng.randint(1, sides)}",
    ]
    return "".join(rng.sample(kinds, rng.randint(0, most)))


def shared_formula(rng, depth=2):
    """What Avrae has too."""
    if not depth or rng.random() < 0.3:
        sides = rng.choice([2, 4, 6, 10, 20, 100])
        dice = f"{rng.randint(1, 5)}d{sides}{steps(rng, sides, 3)}"
        term = rng.choice([dice, dice, str(rng.randint(0, 9))])
        return rng.choice(["", "", "-"]) + term + rng.choice(["", "", "[яд]"])
    left, right = shared_formula(rng, depth - 1), shared_formula(rng, depth - 1)
    return rng.choice(["{}", "{}", "({})"]).format(left + rng.choice("++--*/") + right)


def small_pool(rng):
    """Few enough throws to count them all."""
    sides = rng.choice([2, 3, 4])
    count = rng.choice(["1", "2", "3", "(1d3-1)"])
    counted = rng.choice(["", "", f"cs>={rng.randint(1, sides)}"])
    return f"{count}d{rng.choice([sides, sides, 'F'])}{steps(rng, sides)}{counted}"


def any_expression(rng):
    def formula():
        inner = rng.choice([shared_formula(rng), small_pool(rng)])
        return rng.choice(["{}", "{}", "hi({})", "lo({})", "{}+{{сила воли}}"]).format(inner)

    def part():
        target = rng.choice(["", f" {rng.choice(['>=', '<=', '>', '<', '='])} {formula()}"])
        return rng.choice(["", "", "2x"]) + formula() + target

    return ", ".join(part() for _ in range(rng.choice([1, 1, 2])))
