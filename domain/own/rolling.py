"""A rulebook's roll in a game: its terms and its record in the log."""

from dataclasses import replace

from domain.dice.play.rolls import dice_of, drawing
from domain.dice.record import Record
from domain.dice.tree import Node, Pool, names_in, operands_of
from domain.game import limits
from domain.game.roll import (
    BY_GM,
    BY_PLAYER,
    Formula,
    Judgement,
    Outcome,
    Roll,
    Term,
    Verdict,
)
from domain.game.rolls import RollMade
from domain.game.state import name_key
from domain.game.turn import Turn, require_length, require_modifiers
from domain.game.value import Value
from domain.own.rulebook import rolls
from domain.own.rulebook.formulas import tree_of
from domain.own.rulebook.model import RollRule, named
from domain.own.rulebook.rolls import Plan, Ruling
from domain.own.rulebook.sheets import Sheet
from domain.own.state import OwnGame
from domain.own.tracks import GoneFromRules

STATE = "state"  # The kind of a state's term.
VERSUS, REROLL = "versus", "reroll"  # A plain roll has no purpose.

_OUTCOMES_WITH_CRITS = 4


class Attempt(Value):
    """A roll as someone asks for it."""

    rule: str
    stat: str = ""
    modifiers: tuple[int, ...] = ()
    difficulty: int | str | None = None  # A number, or the name of one of the rule's.
    reason: str = ""

    def terms(self, *, by_gm: bool) -> Roll:
        number = self.difficulty if isinstance(self.difficulty, int) else None
        level = self.difficulty if isinstance(self.difficulty, str) else ""
        return Roll(
            trait=self.stat,
            terms=tuple(Term(BY_GM if by_gm else BY_PLAYER, each) for each in self.modifiers),
            threshold=number,
            own_threshold=self.difficulty is not None and not by_gm,
            reason=self.reason,
            judgement=Judgement(self.rule, level),
        )


def declare(turn: Turn[OwnGame], attempt: Attempt) -> Roll:
    require_length("reason", attempt.reason, limits.REASON)
    require_modifiers(*attempt.modifiers)
    return attempt.terms(by_gm=turn.by_gm)


def rule_of(state: OwnGame, terms: Roll) -> RollRule:
    name = terms.judgement.rule if terms.judgement else ""
    if (rule := named(state.rules.rolls, name)) is None:
        raise GoneFromRules(name)
    return rule


def plan_for(state: OwnGame, character: int, terms: Roll) -> Plan:
    """It makes every refusal that the rules and the sheet can give."""
    rule, sheet, difficulty = rule_of(state, terms), state.sheet(character), terms.threshold
    if terms.judgement and (name := terms.judgement.difficulty):
        if (level := named(rule.difficulties, name)) is None:
            raise GoneFromRules(name)
        difficulty = sheet.value_of(level.value)
    stat = terms.trait and stat_on(sheet, terms.trait)
    if stat is None:
        if not state.rules.free_stats:
            raise GoneFromRules(terms.trait)
        stat = terms.trait  # What a free sheet does not mention is 0.
        sheet = sheet._replace(numbers={**sheet.numbers, stat: 0})
    modifiers = [term.value for term in terms.terms if term.kind != STATE]
    return rolls.prepare(rule, sheet, stat or None, modifiers, difficulty)


def stat_on(sheet: Sheet, name: str) -> str | None:
    if name in sheet.numbers:
        return name
    key = name_key(name)
    return next((each for each in (*sheet.numbers, *sheet.failed) if name_key(each) == key), None)


def with_plan(character: int, terms: Roll, plan: Plan) -> Roll:
    states = (Term(STATE, value, name) for name, value in plan.states)
    return replace(terms, character=character, trait=plan.stat or "", terms=(*terms.terms, *states))


def cast(turn: Turn[OwnGame], terms: Roll, plan: Plan) -> tuple[Roll, Ruling]:
    """Emit the roll. `terms` have the character and the states' modifiers by now."""
    assert terms.character is not None
    blind = is_blind(turn, terms.character, plan.rule.dice)
    series = turn.ledger.dice(turn.secret or blind)
    ruling = rolls.cast(plan, drawing(turn.dice, series))
    roll = judged(turn, replace(terms, dice=dice_of(ruling.record, series)), ruling, blind)
    turn.emit(RollMade(roll, turn.secret or blind))
    return roll, ruling


def judged(turn: Turn[OwnGame], roll: Roll, ruling: Ruling, blind: bool) -> Roll:
    rule, level = ruling.plan.rule, roll.judgement.difficulty if roll.judgement else ""
    decided = tuple((c.left, c.left_value, c.sign, c.right, c.right_value) for c in ruling.decided)
    return replace(
        roll,
        number=turn.number,
        total=ruling.total,
        verdict=_verdict(rule, ruling.place) if rule.can_fail else None,
        formula=formula_of(rule.dice, ruling.record, roll.character, blind),
        judgement=Judgement(rule.name, level, ruling.outcome.name, ruling.plan.names, decided),
    )


def formula_of(dice: str, record: Record, character: int | None, blind: bool) -> Formula:
    return Formula(dice, (Outcome(record.results[0].total),), character, record.names, blind=blind)


def _verdict(rule: RollRule, place: int) -> Verdict:
    """For the history's filters and the recap. With enough outcomes, the two ends are critical."""
    wins = [each.success for each in rule.outcomes]
    if len(wins) >= _OUTCOMES_WITH_CRITS and place == 0 and all(wins[:2]):
        return Verdict.EXCEPTIONAL
    if len(wins) >= _OUTCOMES_WITH_CRITS and place == len(wins) - 1 and not any(wins[-2:]):
        return Verdict.CRITICAL
    return Verdict.SUCCESS if wins[place] else Verdict.FAILURE


def is_blind(turn: Turn[OwnGame], character: int, dice: str) -> bool:
    return turn.character(character).hidden and not turn.secret and _counts_by_name(tree_of(dice))


def _counts_by_name(node: Node) -> bool:
    if isinstance(node, Pool):
        return bool(names_in(node))
    return any(map(_counts_by_name, operands_of(node)))


def faces_of(roll: Roll) -> list[tuple[int, int]]:
    return [(die.sides, die.face) for die in roll.dice]
