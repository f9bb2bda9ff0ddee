"""How a roll in the dice language is written on its card."""

from collections.abc import Callable, Iterator
from itertools import groupby

from domain.dice import limits
from domain.dice.notation import written_step
from domain.dice.record import CastDie, Record, Result, Worked
from domain.dice.refusals import DiceRefusal
from domain.dice.tree import (
    Bracketed,
    Chain,
    CountSuccesses,
    Labelled,
    Name,
    Negated,
    Node,
    Number,
    Part,
    PlainSum,
    Pool,
    Twice,
    plain_sum,
)
from domain.game.roll import PLAIN, Die, Roll, Term, Verdict
from tgbot.game.call import AnyCall
from tgbot.game.roll_text import VERDICTS, free_dice_text
from tgbot.game.russian import dotted, lines, number
from tgbot.game.telling import explain
from tgbot.markup import bold, plain, struck
from tgbot.parsing.expressions.causes import cause

Title = Callable[[str], str]  # How a name of the sheet is shown.

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "/"}
_AGAINST = {">=": "против", "<=": "≤", ">": ">", "<": "<", "=": "против ровно"}
_COMPARISONS = {">=": "≥", "<=": "≤"}
# A message holds only so many styles, and can be cut only between lines.
_RUNS_A_LINE = 20


def record_text(record: Record, reason: str = "", title: Title = str) -> str:
    """The formula with the reason, then a line for each result."""
    if summed := plain_sum(record.expression):
        return free_dice_text(_as_roll(record, summed, reason))
    formula = ", ".join(part_text(part, title) for part in record.expression.parts)
    join = lines if len(record.results) == 1 else dotted
    return lines(
        dotted(formula, reason),
        *(join(result_line(result, title), _verdict(result)) for result in record.results),
        f"Дошли до предела в {limits.DICE_CAST} кубиков." * record.cut_short,
    )


def result_line(result: Result, title: Title = str) -> str:
    """«🎲 6 + 🎲 3 +2 = 11 против 8». An amount's card needs no more than this."""
    line = f"{_working(result.working, title)} = {bold(number(result.total))}"
    if not result.part.target or not result.target:
        return line
    target = number(result.target.value)
    if not isinstance(result.target.node, Number):
        working = _working(result.target, title)
        target = working if isinstance(result.target.node, Name) else f"{working} = {target}"
    return f"{line} {_AGAINST[result.part.target.comparison]} {target}"


def part_text(part: Part, title: Title = str) -> str:
    """«6x4к6kh3», «1к20+Сила ≥ 15»."""
    text = (f"{part.times}x" if part.times > 1 else "") + _formula(part.formula, title)
    if not part.target:
        return text
    comparison = _COMPARISONS.get(part.target.comparison, part.target.comparison)
    return f"{text} {comparison} {_formula(part.target.formula, title)}"


def _formula(node: Node, title: Title) -> str:
    match node:
        case Number(value):
            return str(value)
        case Name(name):
            return title(name)
        case Pool(count, sides, steps, fate):
            dice = "dF" if fate else f"к{sides}"
            return _formula(count, title) + dice + "".join(map(written_step, steps))
        case Bracketed(inner):
            return f"({_formula(inner, title)})"
        case Negated(inner):
            return f"−{_formula(inner, title)}"
        case Labelled(inner, label):
            return f"{_formula(inner, title)}[{label}]"
        case Twice(inner, highest):
            return f"{_formula(inner, title)} ({'лучший' if highest else 'худший'} из двух)"
        case Chain(first, rest):
            terms = (_SIGNS[sign] + _formula(term, title) for sign, term in rest)
            return _formula(first, title) + "".join(terms)


def _working(worked: Worked, title: Title) -> str:
    match worked.node:
        case Number(value):
            return str(value)
        case Name(name):
            return f"{number(worked.value)} {title(name)}"
        case Pool():
            return _pool(worked, title)
        case Bracketed():
            return f"({_working(worked.operands[0], title)})"
        case Negated():
            return f"−{_enclosed(worked.operands[0], title)}"
        case Labelled(_, label):
            return f"{_enclosed(worked.operands[0], title)} [{label}]"
        case Twice():
            halves = ((f"({_working(half, title)})", half.dropped) for half in worked.operands)
            return " или ".join(struck(plain(text)) if out else text for text, out in halves)
        case Chain():
            return " ".join(_chain(worked, worked.node, title))


def _chain(worked: Worked, chain: Chain, title: Title) -> Iterator[str]:
    first, *others = worked.operands
    adds = chain.rest[0][0] in "+-"
    yield _working(first, title) if adds else _enclosed(first, title)
    for (sign, term), operand in zip(chain.rest, others, strict=True):
        text = _working(operand, title) if sign == "+" else _enclosed(operand, title)
        glued = adds and isinstance(term, Number | Name) and operand.value >= 0
        yield f"{_SIGNS[sign]}{'' if glued else ' '}{text}"


def _enclosed(worked: Worked, title: Title) -> str:
    """In brackets, if a sign or a label beside it would seem to cover only a part."""
    text = _working(worked, title)
    if isinstance(worked.node, Pool):
        loose = len(worked.dice) > 1 or not isinstance(worked.node.count, Number)
    else:
        loose = text.startswith("−")
    return f"({text})" if loose else text


def _pool(worked: Worked, title: Title) -> str:
    pool = worked.node
    assert isinstance(pool, Pool)
    counted = any(isinstance(step, CountSuccesses) for step in pool.steps)
    between = " " if counted else " + "
    text, any_kept = "", False
    for run, (kept, dice) in enumerate(groupby(worked.dice, key=lambda die: die.kept)):
        if run:
            text += " " if run % _RUNS_A_LINE else "\n"
        if kept:
            text += between.lstrip() * any_kept + between.join(map(_die, dice))
            any_kept = True
        else:
            text += struck(" ".join(map(_die, dice)))
    if isinstance(pool.count, Number):
        return text
    return f"{_working(worked.operands[0], title)} шт.: {text or 0}"


def _die(die: CastDie) -> str:
    changed = f"→{number(die.value)}" if die.value != die.natural else ""
    return f"🎲 {number(die.natural)}{changed}{'💥' * die.exploded}{'✓' * die.success}"


def _verdict(result: Result) -> str:
    if result.succeeded is None:
        return ""
    return VERDICTS[Verdict.SUCCESS if result.succeeded else Verdict.FAILURE]


def _as_roll(record: Record, summed: PlainSum, reason: str) -> Roll:
    subtracted = [count < 0 for count, _ in summed.groups for _ in range(abs(count))]
    faces = zip(record.faces, subtracted, strict=True)
    return Roll(
        terms=tuple(Term(PLAIN, modifier) for modifier in summed.modifiers),
        reason=reason,
        dice=tuple(Die(0, sides, face, minus) for (sides, face), minus in faces),
        total=record.results[0].total,
    )


@explain.register
def _(refusal: DiceRefusal, call: AnyCall) -> str:
    return cause(refusal)
