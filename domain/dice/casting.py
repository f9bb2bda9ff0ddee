"""Rolling an expression. The order in which dice are drawn is part of the stored format."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import count

from domain.dice import grammar, limits
from domain.dice.bounds import check
from domain.dice.record import CastDie, Record, Result, Worked
from domain.dice.refusals import WrongFaces
from domain.dice.tree import (
    ARITHMETIC,
    COMPARISONS,
    Bracketed,
    Ceiling,
    Chain,
    CountSuccesses,
    Drop,
    Explode,
    Expression,
    Extreme,
    Floor,
    Keep,
    Labelled,
    Name,
    Negated,
    Node,
    Number,
    Part,
    Pool,
    Reroll,
    Sheet,
    Step,
    Twice,
)

Draw = Callable[[int], int]  # The next face of a die with so many sides, from 1.


def cast(expression: Expression, draw: Draw, sheet: Sheet) -> Record:
    """Any refusal comes before the first draw."""
    return _cast(expression, _Hand(draw, sheet, spare=check(expression, sheet)))


def cast_written(text: str, draw: Draw, sheet: Sheet) -> Record:
    """As `cast`, for dice that are rolled over and over, and so are checked once."""
    return _cast(grammar.read(text), _Hand(draw, sheet, _spare(text, tuple(sheet.items()))))


@lru_cache(maxsize=1024)
def _spare(text: str, numbers: tuple[tuple[str, int], ...]) -> int:
    return check(grammar.read(text), dict(numbers))


def _cast(expression: Expression, hand: "_Hand") -> Record:
    results = tuple(hand.result(part) for part in expression.parts for _ in range(part.times))
    return Record(expression, tuple(hand.names.items()), tuple(hand.faces), results, hand.cut_short)


def recomputed(text: str, faces: Iterable[tuple[int, int]], names: Sheet) -> Record:
    """A stored roll, worked out again. Each (sides, face) must be asked for, in its turn."""
    left = iter(faces)

    def draw(wanted: int) -> int:
        sides, face = next(left, (0, 0))
        if sides != wanted or not 1 <= face <= sides:
            raise WrongFaces
        return face

    record = cast_written(text, draw, names)
    if next(left, None):
        raise WrongFaces
    return record


class _Hand:
    def __init__(self, draw: Draw, sheet: Sheet, spare: int) -> None:
        self._draw = draw
        self._sheet = sheet
        self._spare = spare
        self.names: dict[str, int] = {}
        self.faces: list[tuple[int, int]] = []
        self.cut_short = False

    def result(self, part: Part) -> Result:
        working = self._work(part.formula)
        if not part.target:
            return Result(part, working)
        target = self._work(part.target.formula)
        succeeded = COMPARISONS[part.target.comparison](working.value, target.value)
        return Result(part, working, target, succeeded)

    def _work(self, node: Node) -> Worked:
        match node:
            case Number(value):
                return Worked(node, value)
            case Name(name):
                self.names[name] = self._sheet[name]
                return Worked(node, self._sheet[name])
            case Pool():
                return self._pool(node)
            case Bracketed(inner) | Labelled(inner) | Negated(inner):
                operand = self._work(inner)
                sign = -1 if isinstance(node, Negated) else 1
                return Worked(node, sign * operand.value, (operand,))
            case Twice(inner, highest):
                one, other = self._work(inner), self._work(inner)
                value = (max if highest else min)(one.value, other.value)
                if value == one.value:
                    return Worked(node, value, (one, replace(other, dropped=True)))
                return Worked(node, value, (replace(one, dropped=True), other))
            case Extreme():
                return self._extreme(node)
            case Chain(first, rest):
                operands = [self._work(first)]
                value = operands[0].value
                for operation, term in rest:
                    operands.append(self._work(term))
                    value = ARITHMETIC[operation](value, operands[-1].value)
                return Worked(node, value, tuple(operands))

    def _extreme(self, node: Extreme) -> Worked:
        operands = [self._work(each) for each in node.operands]
        kept = (max if node.highest else min)(operands, key=lambda each: each.value)
        marked = (replace(each, dropped=each is not kept) for each in operands)
        return Worked(node, kept.value, tuple(marked))

    def _pool(self, pool: Pool) -> Worked:
        size = self._work(pool.count)
        dice = [self._die(pool) for _ in range(size.value)]
        for step in pool.steps:
            if isinstance(step, Explode | Reroll):
                self._cast_more(pool, step, dice)
            else:
                _apply(step, dice)
        if pool.steps and isinstance(pool.steps[-1], CountSuccesses):
            value = sum(die.success for die in dice)
        else:
            value = sum(die.value for die in dice if die.kept)
        return Worked(pool, value, (size,), tuple(dice))

    def _die(self, pool: Pool) -> CastDie:
        face = self._draw(pool.sides)
        self.faces.append((pool.sides, face))
        value = pool.values[face - 1]
        return CastDie(value, value)

    def _cast_more(self, pool: Pool, step: Explode | Reroll, dice: list[CastDie]) -> None:
        """In rounds, as at a table: the dice that call for another, then those of the new ones."""
        explodes = isinstance(step, Explode)
        rounds = range(limits.EXPLOSIONS) if isinstance(step, Explode) else _rerolls(step)
        trigger = pool.trigger(step)
        newest = range(len(dice))
        for _ in rounds:
            for place in newest:
                die = dice[place]
                if not (die.kept and trigger.holds(die.value)):
                    continue
                if not self._spare:
                    self.cut_short = True
                    return
                self._spare -= 1
                dice[place] = replace(die, exploded=die.exploded or explodes, rerolled=not explodes)
                dice.append(self._die(pool))
            if not (newest := range(newest.stop, len(dice))):
                return


def _rerolls(step: Reroll) -> Iterable[int]:
    return range(1) if step.once else count()


def _apply(step: Step, dice: list[CastDie]) -> None:
    kept = [place for place, die in enumerate(dice) if die.kept]
    if isinstance(step, Keep | Drop):
        kept.sort(key=lambda place: dice[place].value, reverse=step.highest)
        for place in kept[step.count :] if isinstance(step, Keep) else kept[: step.count]:
            dice[place] = replace(dice[place], dropped=True)
        return
    for place in kept:
        die = dice[place]
        match step:
            case Floor(value):
                dice[place] = replace(die, value=max(die.value, value))
            case Ceiling(value):
                dice[place] = replace(die, value=min(die.value, value))
            case CountSuccesses(when):
                dice[place] = replace(die, success=when.holds(die.value))
