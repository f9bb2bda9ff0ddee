"""What goes into a d100 roll, how it is judged, and its odds."""

from dataclasses import replace
from enum import StrEnum

from domain.game import limits
from domain.game.refusals import AimedAtSelf as AimedAtSelf
from domain.game.refusals import OutOfRange, Refusal
from domain.game.roll import BY_GM, BY_PLAYER, Roll, Term, Verdict
from domain.game.rolls import Judge, roll_d100
from domain.game.state import World
from domain.game.turn import Turn, require_length, require_modifiers
from domain.game.value import Value
from domain.prison.house_rules import Rule, house_rule
from domain.prison.influence import AUTHORITY, influence, listener_of
from domain.prison.state import SEVERE, Caste, Prison, Stat

FACES = range(1, 101)
STANDARD = 50
CRITICAL_UP_TO = 10
EXCEPTIONAL_FROM = 90
PENALTY_PER_STEP = 10

# Kinds of terms.
STAT = "stat"
WOUND = "wound"
COLD = "cold"
WEAPON = "weapon"


class Purpose(StrEnum):
    CHECK = ""
    INFLUENCE = "influence"
    COLD = "cold"
    WRIGGLE = "wriggle"
    DISPUTE = "dispute"
    VERSUS = "versus"
    HIT = "hit"
    DODGE = "dodge"
    DAMAGE = "damage"
    SOAK = "soak"
    FLEE = "flee"
    CHASE = "chase"
    GRAPPLE = "grapple"
    SLIP = "slip"
    DISARM = "disarm"
    KEEP = "keep"


class Helpless(Refusal):
    character: int


class Attempt(Value):
    """A roll as somebody asks for it."""

    stat: Stat | None = None
    difficulty: int | None = None
    modifiers: tuple[int, ...] = ()
    reason: str = ""
    listener: int | Caste | None = None  # Makes it an influence roll, which picks its own stat.
    against_cold: bool = False

    def terms(self, *, by_gm: bool) -> Roll:
        roll = Roll(
            trait=self.stat or "",
            terms=tuple(Term(BY_GM if by_gm else BY_PLAYER, value) for value in self.modifiers),
            threshold=self.difficulty or STANDARD,
            own_threshold=self.difficulty not in (None, STANDARD) and not by_gm,
            reason=self.reason,
        )
        if self.listener is not None:
            return replace(roll, purpose=Purpose.INFLUENCE, target=str(self.listener))
        if self.against_cold:
            return replace(roll, purpose=Purpose.COLD, trait=Stat.TOUGHNESS)
        return roll


def declare(turn: Turn[Prison], attempt: Attempt, *rollers: int) -> Roll:
    """The attempt's terms, if they are lawful."""
    require_length("reason", attempt.reason, limits.REASON)
    if attempt.difficulty is not None and attempt.difficulty not in FACES:
        raise OutOfRange(FACES[0], FACES[-1])
    require_modifiers(*attempt.modifiers)
    if isinstance(attempt.listener, int) and turn.living(attempt.listener).id in rollers:
        raise AimedAtSelf
    return attempt.terms(by_gm=turn.by_gm)


def require_conscious(turn: Turn[Prison], character: int) -> None:
    turn.living(character)
    if turn.state.sheet(character).helpless:
        raise Helpless(character)


def require_can_roll(turn: Turn[Prison], character: int) -> None:
    """Only the GM may roll for the helpless."""
    turn.living(character)
    if not turn.by_gm:
        require_conscious(turn, character)


def penalties(world: World[Prison], character: int) -> list[Term]:
    sheet = world.system.sheet(character)
    tracks = ((WOUND, sheet.health), (COLD, sheet.cold))
    terms = [Term(kind, max(level, SEVERE) * PENALTY_PER_STEP) for kind, level in tracks if level]
    if terms and house_rule(world, Rule.WORSE_PENALTY_ONLY):
        return [min(terms, key=lambda term: term.value)]
    return terms


def with_sheet(world: World[Prison], character: int, roll: Roll) -> Roll:
    """The declared terms with this character's stat, authority and penalties."""
    sheet = world.system.sheet(character)
    own: list[Term] = []
    stat = Stat(roll.trait) if roll.trait else None
    if roll.purpose == Purpose.INFLUENCE:
        stat, authority = influence(sheet, listener_of(world.system, roll.target))
        own.append(authority)
    if stat:
        own.insert(0, Term(STAT, sheet.stat(stat)))
    terms = (*own, *roll.terms, *penalties(world, character))
    return replace(roll, character=character, trait=stat or "", terms=terms)


def fits_sheet(world: World[Prison], roll: Roll) -> bool:
    """Whether the roll took from its character's sheet what that would give it in this world."""
    if roll.character is None or roll.purpose == Purpose.DISPUTE:
        return True
    taken = sum(term.value for term in roll.terms if term.kind in (STAT, AUTHORITY, WOUND, COLD))
    return taken == with_sheet(world, roll.character, replace(roll, terms=())).bonus


def judge_for(world: World[Prison], roll: Roll) -> Judge:
    """An opposed roll has no threshold, and so no verdict unless it is a critical."""
    on_total = house_rule(world, Rule.CRITICALS_ON_TOTAL)

    def judge(face: int, total: int) -> Verdict | None:
        read = total if on_total else face
        if roll.purpose != Purpose.DISPUTE:
            if read <= CRITICAL_UP_TO:
                return Verdict.CRITICAL
            if read >= EXCEPTIONAL_FROM:
                return Verdict.EXCEPTIONAL
        if roll.threshold is None:
            return None
        return Verdict.SUCCESS if total >= roll.threshold else Verdict.FAILURE

    return judge


def cast(turn: Turn[Prison], roll: Roll) -> Roll:
    return roll_d100(turn, roll, judge_for(turn.world, roll))


def passed(roll: Roll) -> bool:
    return roll.verdict is not None and roll.verdict.succeeded


def odds(world: World[Prison], character: int, declared: Roll) -> int:
    """The chance of success, in per cent."""
    roll = with_sheet(world, character, declared)
    judge, bonus = judge_for(world, roll), roll.bonus
    verdicts = (judge(face, face + bonus) for face in FACES)
    return sum(verdict is not None and verdict.succeeded for verdict in verdicts)
