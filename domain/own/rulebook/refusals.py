"""Why a roll of the rulebook is not made. The dice language's own refusals may come too."""

from domain.game.refusals import Refusal


class RulebookRefusal(Refusal): ...


class TakesNoModifier(RulebookRefusal):
    roll: str


class TakesNoDifficulty(RulebookRefusal):
    roll: str


class NeedsDifficulty(RulebookRefusal):
    """The roll has no default, and none was given."""

    roll: str


class Incalculable(RulebookRefusal):
    """A stat, a track or a state whose formula fails on this sheet."""

    name: str
    by_zero: bool  # Otherwise its numbers are too large.


class ChangesTheDice(RulebookRefusal):
    """With that modifier another number of dice would have been cast."""
