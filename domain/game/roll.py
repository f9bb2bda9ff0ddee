"""The record of a roll: every face and term, and the verdict as it was ruled."""

from dataclasses import replace
from enum import StrEnum

from domain.game.value import Value


class Verdict(StrEnum):
    CRITICAL = "critical"
    FAILURE = "failure"
    SUCCESS = "success"
    EXCEPTIONAL = "exceptional"

    @property
    def succeeded(self) -> bool:
        return self in (Verdict.SUCCESS, Verdict.EXCEPTIONAL)


class Die(Value):
    index: int  # Its place under the current dice commitment.
    sides: int
    face: int
    subtracted: bool = False


class Term(Value):
    """Something added to the dice. Systems have their own kinds beside the three below."""

    kind: str
    value: int
    name: str = ""


PLAIN = "plain"
BY_PLAYER = "player"
BY_GM = "gm"

# Why dice with no character were cast. Those rolled for their own sake have no purpose.
AMOUNT = "amount"
PICK = "pick"  # Of a table's entry, or of a lot.
IN_TEXT = "in_text"  # Inside a table's entry.


class Outcome(Value):
    """One of a formula's results."""

    total: int | None  # None once veiled.
    verdict: Verdict | None = None
    terms: tuple[Term, ...] = ()  # Added later by a GM.


class Formula(Value):
    """What a roll in the dice language has beside its dice, which are in the order of casting."""

    expression: str  # As `domain.dice.notation` writes it. Empty once veiled.
    outcomes: tuple[Outcome, ...]
    character: int | None = None  # Whose numbers it may tell of.
    names: tuple[tuple[str, int], ...] = ()  # What was read from the sheet.
    order: str = ""  # For an amount, the line of its command.
    # The count of its dice would tell a hidden number, so they are secret ones, for the GMs alone.
    blind: bool = False

    def veiled(self) -> "Formula":
        verdicts = tuple(Outcome(None, each.verdict) for each in self.outcomes)
        return Formula("", verdicts, self.character, blind=self.blind)


class Judgement(Value):
    """For a system that names its rolls and their outcomes. Before the dice it has no outcome."""

    rule: str
    difficulty: str = ""  # If it was chosen by name.
    outcome: str = ""
    numbers: tuple[tuple[str, int], ...] = ()  # All that the rule read.
    # The comparisons that gave the outcome: a formula and its value, a sign, and another pair.
    decided: tuple[tuple[str, int, str, str, int], ...] = ()

    def veiled(self) -> "Judgement":
        return replace(self, numbers=(), decided=())


class Roll(Value):
    """Before the dice are cast this holds only the terms. Free dice have no character."""

    character: int | None = None
    trait: str = ""  # The system's key for what is rolled: a stat or a stake.
    purpose: str = ""  # The system's key for why: a hit, a grapple, a reroll.
    terms: tuple[Term, ...] = ()
    threshold: int | None = None
    own_threshold: bool = False  # The player chose it.
    target: str = ""  # The system's key for whom the roll is aimed at.
    reason: str = ""
    number: int = 0  # Of the action that cast it.
    dice: tuple[Die, ...] = ()
    total: int | None = None  # None once veiled.
    verdict: Verdict | None = None
    formula: Formula | None = None  # None for a d100 on its terms, and for a plain sum.
    judgement: Judgement | None = None

    @property
    def whose(self) -> int | None:
        """The character that it is about, if only by a number from the sheet."""
        return self.formula.character if self.formula else self.character

    @property
    def blind(self) -> bool:
        return self.formula is not None and self.formula.blind

    @property
    def face(self) -> int:
        return self.dice[0].face

    @property
    def bonus(self) -> int:
        return sum(term.value for term in self.terms)

    def unnumbered(self) -> "Roll":
        """A secret roll to reveal. Its numbers would tell how many secrets there are."""
        return replace(self, number=0, dice=tuple(replace(die, index=0) for die in self.dice))

    def veiled(self) -> "Roll":
        """What may be shown of a hidden character's roll: the die and the verdict."""
        return replace(
            self,
            terms=(),
            total=None,
            dice=() if self.blind else self.dice,
            formula=self.formula and self.formula.veiled(),
            judgement=self.judgement and self.judgement.veiled(),
        )
