"""A roll as it went. All of it follows from the expression, the names and the faces."""

from domain.dice.tree import Expression, Node, Part
from domain.game.value import Value


class CastDie(Value):
    natural: int  # As it fell. A Fate die's faces 1, 2 and 3 are −1, 0 and 1.
    value: int  # After a floor or a ceiling.
    dropped: bool = False
    rerolled: bool = False
    exploded: bool = False
    success: bool = False

    @property
    def kept(self) -> bool:
        return not (self.dropped or self.rerolled)


class Worked(Value):
    """A node's value, with its operands' and, for a pool, its dice in the order of casting."""

    node: Node
    value: int
    operands: tuple["Worked", ...] = ()
    dice: tuple[CastDie, ...] = ()
    dropped: bool = False  # The worse half of an advantage.


class Result(Value):
    part: Part
    working: Worked
    target: Worked | None = None
    succeeded: bool | None = None

    @property
    def total(self) -> int:
        return self.working.value


class Record(Value):
    expression: Expression
    names: tuple[tuple[str, int], ...]  # What was read from the sheet.
    faces: tuple[tuple[int, int], ...]  # (sides, face), in the order of casting.
    results: tuple[Result, ...]
    cut_short: bool = False  # The limit of dice stopped an explosion or a reroll.
