"""A roll or an amount in the dice language, and the reason after it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import lru_cache

from domain.dice import grammar
from domain.dice.bounds import check
from domain.dice.refusals import DiceRefusal, ExpressionTooLong
from domain.dice.tree import Condition, Expression
from tgbot.parsing import numbers
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.expressions.causes import cause
from tgbot.parsing.expressions.line import Line
from tgbot.parsing.expressions.pools import COMPARISON, comparison
from tgbot.parsing.expressions.scanner import Scanner
from tgbot.parsing.leftovers import Stray
from tgbot.parsing.phrases import Source
from tgbot.parsing.words import Words

_ANY_DICE = re.compile(r"[dдкkвlr] ?[-0-9%]|[0-9][dдкk]|\b[dдк][fф]|\)[dдк]", re.IGNORECASE)
# Most rolls are like «2d6+1», which is all but the stored spelling and needs no scanning.
_EVERYDAY = re.compile(r"(?P<count>[0-9]{0,3})[dдк](?P<rest>[0-9]{1,4}(?:[-+][0-9]{1,4})?)")
_HERE = re.compile("")
# A first word that is dice of some notation: «{1d6,1d8}», «floor(1d6/2)», «2^d6», «3dC».
_FOREIGN = re.compile(
    r"(?:[a-zа-я]++(?=\()|(?![^\W\d]))(?:\S{0,400}?(?<![^\W\d])[dдк][0-9%(\[{]|[0-9]++d[a-z]\b)"
)
_NAME_FIRST = re.compile(r"[^\W\d_]++[-+*/×]\S")
_QUOTED = re.compile(r"[«\"“„'\[][^«»\"“”„'\[\]]*+[»\"”“'\]]")
_LEADING_SIGN = re.compile(r"(?P<sign>[-+=]|плюс |минус ) *+")
_LOOSE_SIGN = re.compile(r"[-+] ")
_REPEAT = re.compile(r"(?P<times>[0-9]++) ?[xх#] ?")
_NEXT_PART = re.compile(r" *+[,;]\s*+| +и +")
_ADVANTAGE = re.compile(
    r",? *(?:(?P<plainly>со? +)?(?:(?P<better>преим(?:уществ(?:ом|о))?)|помех(?:ой|а))"
    r"|(?P<latin>(?P<adv>adv)(?:antage)?|dis(?:adv(?:antage)?)?))(?!\w)"
)
_FIRST_DIE_ALONE = re.compile(r"[12]d20(?=[-+\[]|$)|1d[0-9]++(?=(?:[-+\[][^d]*)?$)")
_AGAINST = re.compile(
    rf" *+(?P<comparison>{COMPARISON}) *+"
    r"|,? *(?:против|vs\.?|dc|сл|сложность)[ :]*+(?=-?[0-9(]|[dдк][0-9])"
)
_AND_ABOVE = re.compile(r" +(?P<number>[0-9]++)\+(?![\w(])")
_FEW_OPPONENTS = re.compile(r"[2-9](?= +[а-я]+(?:ов|ев|ей|их|ых)\b)")
_BARE_DICE = re.compile(r"(?P<count>[0-9]+)d(?P<sides>[0-9]+)")
_AT_LEAST = re.compile(r"([0-9]++)\+(?![\w(])")
_LATE_MODIFIER = re.compile(r"(?P<target>[0-9]++) +(?P<sign>[-+])(?P<amount>[0-9]++)(?!\w)")
_UNKNOWN_NOTATION = re.compile(
    r"(?!(?<=[)\]])[а-я]{2})[\w^<>=*/×+%{}|&~\\@$≥≤]|!++[0-9<>=]|[(\[][-+]?[0-9d]|\[[^\]]*+$"
    r"| *+(?:[-+*/×xх^%·÷]|\*\*|//|[<>]=?|[≥≤]) *[0-9(](?![^\W\d]{3})"
    r"| *+(?:[<>]=|[≥≤]|[<>] |\{[0-9d])"
    r"| ++(?:!!|!p|(?:k[hl]?|d[hl]|p[hl]?|r[aor]?|i[er]|c[sf]|m[ia]|[eftbx]|xo)[<>=]*+[0-9]"
    r"|(?:sd|sa|cs|cf|kh|kl|dh|dl|ro|rr)(?!\w))"
)


@dataclass(frozen=True, slots=True)
class TypedRoll:
    expression: Expression
    reason: str = ""


@dataclass(frozen=True, slots=True)
class DiceAmount:
    """One result with no target. The sign, "", "+", "-" or "=", covers the whole of it."""

    expression: Expression
    sign: str = ""


def may_hold_dice(text: str) -> bool:
    """A quick test that most other text fails."""
    return _ANY_DICE.search(text) is not None


def read_roll(
    text: str, names: Source[str] | None = None, strays: Iterable[Stray] = ()
) -> TypedRoll | None:
    """The roll that the text begins with, or None if it is about something else.

    `names` finds the numbers of a sheet, by keys that hold no braces. `strays` are what the reason
    must not swallow.
    """
    if not may_hold_dice(text):
        return None
    if everyday := _EVERYDAY.fullmatch(text):
        with suppress(DiceRefusal):  # The long way words it.
            return TypedRoll(_checked(f"{everyday['count'] or 1}d{everyday['rest']}"))
    words = Words(text, lambda: strays)
    found = _take(words, names, as_amount=False)
    return TypedRoll(found.expression, words.rest()) if found else None


def take_amount(words: Words, names: Source[str] | None = None) -> DiceAmount | None:
    """«1d3», «-2d6+1». Takes nothing unless it holds a die, so try it before `take_number`."""
    if not may_hold_dice(words.text) or copy(words).take_pattern(numbers.FRACTION):
        return None
    return _take(words, names, as_amount=True)


def _take(words: Words, names: Source[str] | None, *, as_amount: bool) -> DiceAmount | None:
    if not (here := copy(words).take_pattern(_HERE)):
        return None
    line = Line(words.text, here.string, here.start())
    scanner = Scanner(line, names)
    if quoted := not as_amount and line.sees(_QUOTED):
        line.step_inside(quoted)
    try:
        sign = line.take(_LEADING_SIGN) if as_amount else None
        spelled = _formula(scanner, in_prose=True) if as_amount else _roll(scanner)
        if spelled is None or not scanner.pools:
            line.at = line.start
            raise line.unknown()
        if line.sees(_UNKNOWN_NOTATION):
            raise line.unknown()
        expression = grammar.read(spelled) if scanner.has_names else _checked(spelled)
    except (Invalid, Ambiguous, DiceRefusal) as fault:
        if not scanner.pools and not line.met_dice and not _FOREIGN.match(line.folded, line.start):
            return None
        if isinstance(fault, DiceRefusal):
            raise Invalid(cause(fault)) from None
        raise
    end = quoted.end() if quoted and line.at == quoted.end() - 1 else line.at
    words.take_pattern(_any_text(end - line.start))
    return DiceAmount(expression, numbers.sign_of(sign["sign"].strip()) if sign else "")


@lru_cache(maxsize=1024)
def _checked(spelled: str) -> Expression:
    """With no names, all that casting could refuse is known now."""
    expression = grammar.read(spelled)
    check(expression, {})
    return expression


@lru_cache(maxsize=512)
def _any_text(length: int) -> re.Pattern[str]:
    return re.compile(f".{{{length}}}", re.DOTALL)


def _roll(scanner: Scanner) -> str | None:
    line = scanner.line
    if (first := _part(scanner, in_prose=False)) is None:
        return None
    parts = [first]
    while not line.ended and (comma := line.take(_NEXT_PART)):
        if (part := _later_part(scanner)) is None:
            line.at = comma.start()
            break
        parts.append(part)
    if line.too_long:
        raise ExpressionTooLong
    return ", ".join(parts)


def _later_part(scanner: Scanner) -> str | None:
    """What follows a comma is a reason, however it is written, unless it has dice."""
    scanner.line.met_dice = False
    try:
        return _part(scanner, in_prose=True)
    except (Invalid, Ambiguous, DiceRefusal):
        if scanner.line.met_dice:
            raise
        return None


def _formula(scanner: Scanner, *, in_prose: bool) -> str | None:
    """One that holds a die. «сила+d6» is such; «сила +10» begins a check."""
    line, known = scanner.line, len(scanner.pools)
    formula = scanner.formula(in_prose=in_prose, by_name=bool(line.sees(_NAME_FIRST)))
    return formula if len(scanner.pools) > known else None


def _part(scanner: Scanner, *, in_prose: bool) -> str | None:
    line = scanner.line
    repeat = line.take(_REPEAT)
    start = line.at
    sign = line.take(_LEADING_SIGN) if line.sees(_LOOSE_SIGN) else None
    if (formula := _formula(scanner, in_prose=in_prose)) is None:
        return None
    if sign and sign["sign"] == "-":
        formula = formula[1:] if formula.startswith("-") else f"-{formula}"
    times = f"{numbers.integer(repeat['times'])}x" if repeat else ""
    if line.ended:
        return times + formula
    better = take_advantage(line)
    if better is not None:  # «d20 с преимуществом +5»
        formula += scanner.continuation()
    against, target = _target(scanner, formula if better is None else "", start)
    if better is None:
        better = take_advantage(line)
    if better is not None:
        formula = twice(formula, highest=better != against.startswith("<"))
    return times + formula + (f" {against} {target}" if target else "")


def take_advantage(line: Line) -> bool | None:
    if not (found := line.take(_ADVANTAGE)):
        return None
    better = bool(found["better"] or found["adv"])
    if line.word_follows(found) and not (found["plainly"] or found["latin"] or line.sees(_AGAINST)):
        meant = "с преимуществом" if better else "с помехой"
        options = [(meant.capitalize(), f" {meant}"), line.as_reason(found.start())]
        raise line.ask(found.start(), "это про кубики или начало пояснения?", options)
    return better


def twice(formula: str, *, highest: bool) -> str:
    """A d20, or the only die, is doubled by itself; anything else is rolled twice whole.

    Whoever types «2d20» here has doubled it already.
    """
    if die := _FIRST_DIE_ALONE.match(formula):
        return f"2{die[0][1:]}k{'h' if highest else 'l'}1{formula[die.end() :]}"
    return f"{'hi' if highest else 'lo'}({formula})"


def _target(scanner: Scanner, formula: str, start: int) -> tuple[str, str]:
    """The comparison and the target, or two empty strings."""
    line, end = scanner.line, scanner.line.at
    if found := line.take(_AND_ABOVE):
        against, target, signed = ">=", str(numbers.integer(found["number"])), True
    elif found := line.take(_AGAINST):
        signed = bool(found["comparison"])
        against = comparison(found["comparison"] or ">=")
        _doubt_target(line, end, in_words=not signed)
        number = line.take(_AT_LEAST) if against == ">=" else None
        target = (
            str(numbers.integer(number[1])) if number else scanner.formula(in_prose=False) or ""
        )
    if not found or not target:
        line.at = end
        return "", ""
    if signed and _one_die_can_meet(formula, against, target) and not line.sees(_UNKNOWN_NOTATION):
        dice, rest = line.typed[start:end].strip(), f"{against}{target}"
        options = [("Сумма", f"({dice}){rest}"), ("Число успехов", f"{dice}cs{rest}")]
        raise line.ask(start, "сравнить сумму или посчитать успехи?", options)
    return against, target


def _doubt_target(line: Line, start: int, *, in_words: bool) -> None:
    lead = line.typed[start : line.at]
    if in_words and (found := line.take(_FEW_OPPONENTS)):
        options = [("Это сложность", f"{lead}{found[0]} —"), line.as_reason(start)]
        raise line.ask(start, "это сложность или пояснение?", options)
    if found := line.take(_LATE_MODIFIER):
        target, modifier = found["target"], found["sign"] + found["amount"]
        options = [
            ("К броску", f"{modifier}{lead}{target}"),
            ("К сложности", lead + target + modifier),
        ]
        raise line.ask(start, "к чему относится поправка?", options)


def _one_die_can_meet(formula: str, against: str, target: str) -> bool:
    dice = _BARE_DICE.fullmatch(formula)
    if not dice or int(dice["count"]) < 2 or not target.isdigit():
        return False
    sides, when = int(dice["sides"]), Condition(against, int(target))
    return when.number <= sides and any(map(when.holds, (1, when.number, sides)))
