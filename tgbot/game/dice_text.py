"""How free dice are written on a card."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from domain.dice import limits
from domain.dice.notation import written_step
from domain.dice.play.rolls import record_of
from domain.dice.record import CastDie, Result, Worked
from domain.dice.tree import (
    Bracketed,
    Chain,
    CountSuccesses,
    Extreme,
    Labelled,
    Name,
    Negated,
    Node,
    Number,
    Part,
    Pool,
    Twice,
)
from domain.game.roll import PICK, PLAIN, Outcome, Roll, Term, Verdict
from tgbot.game.russian import dotted, lines, number
from tgbot.markup import bold, plain, struck

Title = Callable[[str], str]  # How a name of the sheet is shown.

VERDICTS = {
    Verdict.CRITICAL: "💀 Критический провал",
    Verdict.FAILURE: "❌ Провал",
    Verdict.SUCCESS: "✅ Успех",
    Verdict.EXCEPTIONAL: "🌟 Исключительный успех",
}
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "/"}
_AGAINST = {">=": "против", "<=": "≤", ">": ">", "<": "<", "=": "против ровно"}
_EXTREMES = {True: "макс", False: "мин"}
_COMPARISONS = {">=": "≥", "<=": "≤"}
# A message holds only so many styles, and can be cut only between lines.
_RUNS_A_LINE = 20


def free_dice_text(roll: Roll, title: Title = str) -> str:
    """A roll that no system has judged. The die that picks is shown with what it picked."""
    if roll.purpose == PICK:
        return ""
    if roll.formula is None:
        return _sum_text(roll)
    outcomes = roll.formula.outcomes
    if not roll.formula.expression:
        verdicts = dotted(*(VERDICTS[each.verdict] for each in outcomes if each.verdict))
        return lines(dotted(roll.reason, faces_text(die.face for die in roll.dice)), verdicts)
    record = record_of(roll)
    formula = ", ".join(part_text(part, title) for part in record.expression.parts)
    join = lines if len(outcomes) == 1 else dotted
    results = lines(
        *(
            join(
                _result(result, outcome, title),
                VERDICTS[outcome.verdict] if outcome.verdict else "",
            )
            for result, outcome in zip(record.results, outcomes, strict=True)
        ),
        f"Дошли до предела в {limits.DICE_CAST} кубиков." * record.cut_short,
    )
    return f"{formula}: {results}" if roll.purpose else lines(dotted(formula, roll.reason), results)


def faces_text(faces: Iterable[int]) -> str:
    return " ".join(f"🎲 {face}" for face in faces)


def _sum_text(roll: Roll) -> str:
    runs = groupby(roll.dice, key=lambda die: ("−" if die.subtracted else "+", die.sides))
    formula = "".join(f"{sign}{len(list(dice))}к{sides}" for (sign, sides), dice in runs)
    formula += "".join(_term(term) for term in roll.terms if term.kind == PLAIN)
    faces = " ".join(f"{'−' if die.subtracted else '+'} 🎲 {die.face}" for die in roll.dice)
    working = " ".join([faces.removeprefix("+ "), *map(_term, roll.terms)])
    if len(roll.dice) > 1 or roll.terms:
        working += f" = {bold(number(roll.total or 0))}"
    return lines(dotted(formula.removeprefix("+"), roll.reason), working)


def _term(term: Term) -> str:
    label = "" if term.kind == PLAIN else f" {term.name or 'от мастера'}"
    return f"{term.value:+}".replace("-", "−") + label


def _result(result: Result, outcome: Outcome, title: Title) -> str:
    """«🎲 6 + 🎲 3 +2 = 11 против 8»."""
    working = " ".join([working_text(result.working, title), *map(_term, outcome.terms)])
    line = f"{working} = {bold(number(outcome.total or 0))}"
    if not result.part.target or not result.target:
        return line
    target = number(result.target.value)
    if not isinstance(result.target.node, Number):
        working = working_text(result.target, title)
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
        case Extreme(operands, highest):
            return f"{_EXTREMES[highest]}({', '.join(_formula(each, title) for each in operands)})"
        case Chain(first, rest):
            terms = (_SIGNS[sign] + _formula(term, title) for sign, term in rest)
            return _formula(first, title) + "".join(terms)


def working_text(worked: Worked, title: Title) -> str:
    match worked.node:
        case Number(value):
            return str(value)
        case Name(name):
            return f"{number(worked.value)} {title(name)}"
        case Pool():
            return _pool(worked, title)
        case Bracketed():
            return f"({working_text(worked.operands[0], title)})"
        case Negated():
            return f"−{_enclosed(worked.operands[0], title)}"
        case Labelled(_, label):
            return f"{_enclosed(worked.operands[0], title)} [{label}]"
        case Twice():
            halves = ((f"({working_text(half, title)})", half.dropped) for half in worked.operands)
            return " или ".join(struck(plain(text)) if out else text for text, out in halves)
        case Extreme(_, highest):
            each = ((working_text(operand, title), operand.dropped) for operand in worked.operands)
            listed = ", ".join(struck(plain(text)) if out else text for text, out in each)
            return f"{_EXTREMES[highest]}({listed})"
        case Chain():
            return " ".join(_chain(worked, worked.node, title))


def _chain(worked: Worked, chain: Chain, title: Title) -> Iterator[str]:
    first, *others = worked.operands
    adds = chain.rest[0][0] in "+-"
    yield working_text(first, title) if adds else _enclosed(first, title)
    for (sign, term), operand in zip(chain.rest, others, strict=True):
        text = working_text(operand, title) if sign == "+" else _enclosed(operand, title)
        glued = adds and isinstance(term, Number | Name) and operand.value >= 0
        yield f"{_SIGNS[sign]}{'' if glued else ' '}{text}"


def _enclosed(worked: Worked, title: Title) -> str:
    """In brackets, if a sign or a label beside it would seem to cover only a part."""
    text = working_text(worked, title)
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
    return f"{working_text(worked.operands[0], title)} шт.: {text or 0}"


def _die(die: CastDie) -> str:
    changed = f"→{number(die.value)}" if die.value != die.natural else ""
    return f"🎲 {number(die.natural)}{changed}{'💥' * die.exploded}{'✓' * die.success}"
