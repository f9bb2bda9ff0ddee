"""Why an expression is not rolled. None of these depends on a face."""

from domain.game.refusals import Refusal


class DiceRefusal(Refusal): ...


class Unreadable(DiceRefusal): ...


class ExpressionTooLong(DiceRefusal): ...


class TooDeep(DiceRefusal): ...


class TooManyResults(DiceRefusal): ...


class EmptyPool(DiceRefusal): ...


class TooManyDice(DiceRefusal): ...


class MayCastTooMany(DiceRefusal): ...


class NoSuchDie(DiceRefusal): ...


class NumberTooLarge(DiceRefusal): ...


class TotalTooLarge(DiceRefusal): ...


class MayDivideByZero(DiceRefusal): ...


class EndlessReroll(DiceRefusal): ...


class ClashingSteps(DiceRefusal):
    """Two of a kind, as in `kh1kl1`, on which other dice bots disagree; or one after a count."""


class UnknownName(DiceRefusal):
    name: str


class BetraysNumbers(DiceRefusal):
    """The count of dice would give a hidden character's number away."""


class WrongFaces(DiceRefusal):
    """Stored faces that the stored expression could not have cast."""


class OddsTooCostly(DiceRefusal): ...
