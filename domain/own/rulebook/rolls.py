"""A rulebook's roll: `prepare` makes every refusal, and `cast` then always ends in a `Ruling`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from domain.dice import casting, grammar
from domain.dice.bounds import Range, check, range_of, range_within
from domain.dice.record import Record, Worked
from domain.dice.refusals import WrongFaces
from domain.dice.tree import Extreme, Node, Pool, operands_of
from domain.game.value import Value
from domain.own.rulebook.formulas import OPPOSITES, Numbers, holds, names_of, tree_of, value_of
from domain.own.rulebook.model import (
    DICE,
    DIFFICULTY,
    MODIFIER,
    TOTAL,
    VALUE,
    AllOf,
    AnyOf,
    Compare,
    Formula,
    Outcome,
    RollRule,
    Test,
    sides,
)
from domain.own.rulebook.refusals import (
    ChangesTheDice,
    Incalculable,
    NeedsDifficulty,
    TakesNoDifficulty,
    TakesNoModifier,
)
from domain.own.rulebook.sheets import Sheet

_FALLEN = frozenset({DICE, TOTAL})


class Plan(Value):
    """A roll that nothing can refuse any more. With the faces, it is all that a ruling needs."""

    rule: RollRule
    names: tuple[tuple[str, int], ...]  # Every number that its formulas read, `VALUE` and the rest.
    stat: str | None = None  # What `VALUE` is.
    states: tuple[tuple[str, int], ...] = ()  # Those whose modifiers are in `MODIFIER`.


class Compared(Value):
    """A comparison that decided, with its sign turned so that it is true."""

    left: Formula
    left_value: int
    sign: str
    right: Formula
    right_value: int


class Ruling(NamedTuple):
    plan: Plan
    record: Record  # Every die and every step of `rule.dice`.
    numbers: Numbers  # The plan's, with `DICE` and `TOTAL`.
    place: int  # Of the outcome, from 0 for the best. In an opposed roll the lower one wins.

    @property
    def total(self) -> int:
        return self.numbers[TOTAL]

    @property
    def outcome(self) -> Outcome:
        return self.plan.rule.outcomes[self.place]

    @property
    def decided(self) -> tuple[Compared, ...]:
        """Why it is this outcome and, unless it is a success by its own test, no better."""
        tests = [self.outcome.when]
        if self.place and not (self.outcome.success and self.outcome.when):
            tests.insert(0, self.plan.rule.outcomes[self.place - 1].when)
        return tuple(dict.fromkeys(why for test in tests for why in _why(test, self.numbers)))


@lru_cache(maxsize=1024)
def reads(rule: RollRule) -> frozenset[str]:
    """The names in its formulas: `MODIFIER in reads(rule)` tells whether it takes one."""
    tested = (side for outcome in rule.outcomes for side in sides(outcome.when))
    amounts = (change.amount for outcome in rule.outcomes for change in outcome.changes)
    return names_of(rule.dice, *tested, *amounts)


def prepare(
    rule: RollRule,
    sheet: Sheet,
    stat: str | None = None,
    modifiers: Sequence[int] = (),
    difficulty: int | None = None,
) -> Plan:
    """`stat` is a key of `sheet.numbers`. `modifiers` are the typed ones: states add their own.

    It raises a `RulebookRefusal` or a `DiceRefusal`.
    """
    wanted = reads(rule)
    if modifiers and MODIFIER not in wanted:
        raise TakesNoModifier(rule.name)
    if difficulty is not None and DIFFICULTY not in wanted:
        raise TakesNoDifficulty(rule.name)
    if difficulty is None and DIFFICULTY in wanted:
        if rule.difficulty is None:
            raise NeedsDifficulty(rule.name)
        difficulty = sheet.value_of(rule.difficulty)
    stat = stat or rule.stat
    states = _modifying_states(sheet) if MODIFIER in wanted else ()
    given = {
        VALUE: sheet.number(stat) if stat else 0,
        MODIFIER: sum(modifiers) + sum(value for _, value in states),
        DIFFICULTY: difficulty or 0,
    }
    names = tuple(
        (name, given[name] if name in given else sheet.number(name))
        for name in sorted(wanted - _FALLEN)
    )
    for outcome in rule.outcomes:
        for change in outcome.changes:
            sheet.number(change.track)  # Refuses a track that cannot be worked out.
    _check(rule, names)
    return Plan(rule, names, stat, states)


def cast(plan: Plan, draw: casting.Draw) -> Ruling:
    return _ruling(plan, casting.cast_written(plan.rule.dice, draw, dict(plan.names)))


def ruled(plan: Plan, faces: Iterable[tuple[int, int]]) -> Ruling:
    """A stored roll again, from `Plan(rule, names)` and each die's (sides, face)."""
    return _ruling(plan, casting.recomputed(plan.rule.dice, faces, dict(plan.names)))


def adjusted(plan: Plan, faces: Iterable[tuple[int, int]], more: int) -> Ruling:
    """The same dice, judged with so much more of a modifier. The ruling has the new plan."""
    if MODIFIER not in reads(plan.rule):
        raise TakesNoModifier(plan.rule.name)
    names = tuple((name, value + more * (name == MODIFIER)) for name, value in plan.names)
    _check(plan.rule, names)
    try:
        return ruled(Plan(plan.rule, names, plan.stat, plan.states), faces)
    except WrongFaces:
        raise ChangesTheDice from None


def place_of(rule: RollRule, numbers: Numbers) -> int:
    """The first outcome that holds."""
    for place, outcome in enumerate(rule.outcomes[:-1]):
        if holds(outcome.when, numbers):
            return place
    return len(rule.outcomes) - 1


def _modifying_states(sheet: Sheet) -> tuple[tuple[str, int], ...]:
    for state, failure in sheet.doubtful:
        if state.modifier:
            raise Incalculable(state.name, failure.by_zero)
    return tuple((state.name, modifier) for state, modifier in sheet.states if modifier)


def _ruling(plan: Plan, record: Record) -> Ruling:
    working = record.results[0].working
    numbers = {**dict(plan.names), DICE: _kept(working), TOTAL: working.value}
    return Ruling(plan, record, numbers, place_of(plan.rule, numbers))


def _kept(worked: Worked) -> int:
    if worked.dropped:
        return 0
    return worked.value if isinstance(worked.node, Pool) else sum(map(_kept, worked.operands))


def _why(test: Test | None, numbers: Numbers) -> Iterator[Compared]:
    match test:
        case Compare(left, sign, right):
            true = sign if holds(test, numbers) else OPPOSITES[sign]
            yield Compared(left, value_of(left, numbers), true, right, value_of(right, numbers))
        case AllOf(parts) | AnyOf(parts):
            settles = isinstance(test, AnyOf)
            first = next((part for part in parts if holds(part, numbers) == settles), None)
            for part in [first] if first else parts:
                yield from _why(part, numbers)


@lru_cache(maxsize=4096)
def _check(rule: RollRule, names: tuple[tuple[str, int], ...]) -> None:
    """Refuse whatever might go wrong, however the dice fall."""
    numbers, dice = dict(names), tree_of(rule.dice)
    check(grammar.read(rule.dice), numbers)
    ranges = {name: Range(value, value) for name, value in names}
    ranges |= {DICE: _kept_range(dice, numbers), TOTAL: range_of(dice, numbers)}
    for outcome in rule.outcomes:
        known = _foreseen(outcome.when, numbers, ranges)
        if known is not False:
            for change in outcome.changes:
                range_within(tree_of(change.amount), ranges)
        if known:
            return


def _kept_range(node: Node, numbers: Numbers, *, surely: bool = True) -> Range:
    if isinstance(node, Pool):
        low, high = range_of(node, numbers)
        return Range(low, high) if surely else Range(min(low, 0), max(high, 0))
    surely = surely and not isinstance(node, Extreme)
    inner = [_kept_range(each, numbers, surely=surely) for each in operands_of(node)]
    return Range(sum(each.low for each in inner), sum(each.high for each in inner))


def _foreseen(test: Test | None, numbers: Numbers, ranges: Mapping[str, Range]) -> bool | None:
    """Its answer, if the dice have no say. It checks all that `holds` may come to work out."""
    match test:
        case Compare(left, _, right) if names_of(left, right) & _FALLEN:
            range_within(tree_of(left), ranges)
            range_within(tree_of(right), ranges)
            return None
        case AllOf(parts) | AnyOf(parts):
            settles, sure = isinstance(test, AnyOf), True
            for part in parts:
                known = _foreseen(part, numbers, ranges)
                if known == settles:
                    return settles
                sure = sure and known is not None
            return not settles if sure else None
    return holds(test, numbers)
