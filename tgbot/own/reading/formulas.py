"""A file's formulas: the dice language with comparisons, «и», «или», «не», «мин» and «макс».

A typed roll may trail off into a reason, or be asked about. A formula is read to its end, or is at
fault, so this scanner is the stricter one.
"""

import re
from collections.abc import Callable, Mapping
from typing import TypeVar

from domain.dice import limits as dice_limits
from domain.dice.refusals import TooDeep
from domain.own.rulebook import limits
from domain.own.rulebook.formulas import negation
from domain.own.rulebook.model import AllOf, AnyOf, Change, Compare, Formula, Test
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.expressions.line import Line
from tgbot.parsing.expressions.pools import (
    AMOUNT,
    COMPARISON,
    TypedPool,
    comparison,
    step_in_words,
    take_pool,
    take_pool_after,
)
from tgbot.parsing.expressions.reading import take_advantage, twice
from tgbot.parsing.expressions.scanner import Pieces, Scanner
from tgbot.parsing.numbers import integer
from tgbot.parsing.text import fold_in_place

T = TypeVar("T")

KEYWORDS = frozenset({"и", "или", "не", "мин", "макс", "min", "max", "иначе"})

# In «мин(1,5)» the comma is no decimal point. It is marked, so that no number takes it for one.
_TIGHT_COMMA, _MARK = re.compile(r"(?<=[0-9]),(?=[0-9])"), "\0"
_SPACE = re.compile(" *+")
_OPERATION = re.compile(r" *+(//|[-+*/×·÷])")
_OPERATIONS = {"×": "*", "·": "*", "÷": "/", "//": "/"}
_UNARY = re.compile(r"[-+][-+ ]*+")
_NUMBER = re.compile(AMOUNT)
_OPEN, _CLOSE = re.compile(r" *+\("), re.compile(r" *+\)")
_EXTREME = re.compile(r"(?:(?P<least>мин|min)|макс|max) *+\(")
_COMMA = re.compile(f" *+([,;{_MARK}])")
_SIGN = re.compile(rf" *+(?:(?P<unequal>!=|≠|<>)|(?P<sign>{COMPARISON}))")
_OR, _AND, _NOT = (re.compile(rf" *+{word}(?!\w)") for word in ("или", "и", "не"))
_CHANGE_SIGN = re.compile(r" *+([-+=])")
_NEXT_CHANGE = re.compile(rf" *+(?:[,;{_MARK}]|и(?!\w)) *+")
_PHRASE = re.compile(r"[^\W\d]\w*+(?>(?: (?!(?:и|или|[кdд][0-9]++)(?!\w))[^\W\d]\w*+)*)")
_DIE_AHEAD = re.compile(r" *+[0-9]*+[кdд][0-9f%]")
_VARIABLE_SIDES = re.compile(r" *+[кdд] *+\(")
_BRACKET_OR_SIGN = re.compile("[()<>=≤≥≠]")
_DICE_BESIDE = re.compile(r" [0-9]++[кdд][0-9]")  # «2d6 1d4» is a sum.
_SPAN = re.compile(r"(?:от |до )[0-9]|[0-9]++(?:\+$| ?(?:\.\.|…| и ))")
_WORD_AHEAD = re.compile(r" [^\W\d]")
_NO_FRACTIONS = "Дробей в формулах нет: вместо «* 1,5» пишите «* 3 / 2»."


class NoComparison(Exception):
    """The advice depends on what the condition is for."""


class Names:
    """Spellings, and the names that they stand for. The longest spelling wins."""

    def __init__(self, spellings: Mapping[str, str]) -> None:
        self._names = {fold_in_place(spelling): name for spelling, name in spellings.items()}
        longest_first = sorted(filter(None, self._names), key=len, reverse=True)
        self._any = re.compile(rf"(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def sees(self, line: Line) -> bool:
        return bool(line.sees(self._any))

    def take(self, line: Line) -> str | None:
        found = line.take(self._any)
        return self._names[found[0]] if found else None


class FormulaScanner(Scanner):
    """An unknown name does not stop it: those are collected, to be told all at once."""

    def __init__(self, text: str, names: Names) -> None:
        typed = " ".join(text.split())
        super().__init__(Line(typed, _TIGHT_COMMA.sub(_MARK, fold_in_place(typed)), 0), None)
        self._known = names
        self.unknown: list[str] = []

    def whole(self, read: Callable[["FormulaScanner"], T]) -> T:
        if len(self.line.typed) > dice_limits.LENGTH:
            raise Invalid(f"Формула может быть не длиннее {dice_limits.LENGTH} знаков.")
        result = read(self)
        if not self.line.ended:
            raise self._stuck()
        return result

    def sum(self) -> Formula:
        return self.formula(in_prose=False) or ""

    def dice(self) -> Formula:
        formula = self.sum()
        if (better := take_advantage(self.line)) is not None:
            return twice(formula + self.continuation(), highest=better)
        if self.line.sees(_SIGN) or self.line.folded[self.line.at :].startswith(" против"):
            raise Invalid(
                "В кубиках не сравнивают: это пишется в исходах, как «итог >= 8». "
                "А успехи считают так: «6к10 успехи 8+»."
            )
        return formula

    def test(self) -> Test:
        if self.line.sees(_SIGN) or self.line.sees(_SPAN):
            raise NoComparison
        options = self._joined(_OR, self._all_of)
        return AnyOf(options) if len(options) > 1 else options[0]

    def changes(self) -> tuple[Change, ...]:
        """«Рассудок -к6, Здоровье -1»."""
        return self._joined(_NEXT_CHANGE, self._change)

    def _joined(self, between: re.Pattern[str], read: Callable[[], T]) -> tuple[T, ...]:
        parts = [read()]
        while self.line.take(between):
            parts.append(read())
        return tuple(parts)

    def _change(self) -> Change:
        track = self._known.take(self.line) or self._phrase()
        sign = self.line.take(_CHANGE_SIGN)
        if fold_in_place(track) == "смерть" and not sign:
            raise Invalid(
                "Смерть бывает только в «потом», и одна; здесь обнулите шкалу: «Жизнь =0»."
            )
        if not track or not sign:
            raise Invalid("Нужны шкала, знак и число или кубики: например, «Здоровье -1».")
        return Change(track, sign[1], self.sum())

    def _phrase(self) -> str:
        start = self.line.at
        self.line.take(_PHRASE)
        return self.line.since(start)

    def _all_of(self) -> Test:
        parts = self._joined(_AND, self._simple_test)
        return AllOf(parts) if len(parts) > 1 else parts[0]

    def _simple_test(self) -> Test:
        line, negated = self.line, False
        while line.take(_SPACE) and not self._known.sees(line) and line.take(_NOT):
            negated = not negated
        test = self._enclosed(self.test) if self._sees_test_in_brackets() else self._comparisons()
        return negation(test) if negated else test

    def _sees_test_in_brackets(self) -> bool:
        depth = 0
        if self.line.sees(_OPEN):
            for found in _BRACKET_OR_SIGN.findall(self.line.folded, self.line.at):
                if found not in "()":
                    return True
                if not (depth := depth + (1 if found == "(" else -1)):
                    break
        return False

    def _comparisons(self) -> Test:
        """«7 <= итог <= 9» is two."""
        left = self.sum()
        found: list[Compare] = []
        while sign := self.line.take(_SIGN):
            right = self.sum()
            found.append(
                Compare(left, "!=" if sign["unequal"] else comparison(sign["sign"]), right)
            )
            left = right
        if found:
            return AllOf(tuple(found)) if len(found) > 1 else found[0]
        if self.line.ended or any(map(self.line.sees, (_AND, _OR, _CLOSE, _WORD_AHEAD))):
            raise NoComparison
        raise self._stuck()

    def _enclosed(self, read: Callable[[], T]) -> T:
        self.line.take(_OPEN)
        if self._depth == dice_limits.BRACKETS:
            raise TooDeep
        self._depth += 1
        inner = read()
        self._depth -= 1
        if not self.line.take(_CLOSE):
            raise Invalid("Не закрыта скобка.") if self.line.ended else self._stuck()
        return inner

    def _more(self, pools: list[TypedPool]) -> Pieces | None:
        line = self.line
        if found := line.take(_OPERATION):
            return [_OPERATIONS.get(found[1], found[1]), *self._term(in_prose=False)]
        if len(pools) == 1 and (step := step_in_words(line, pools[0])):
            pools[0].add(step)
            return []
        if pools and line.sees(_DICE_BESIDE):
            return ["+", *self._term(in_prose=False)]
        return None

    def _term(self, *, in_prose: bool, by_name: bool = True) -> Pieces:
        line = self.line
        line.take(_SPACE)
        signs = line.take(_UNARY)
        term = self._operand()
        if not isinstance(term[0], TypedPool):
            term.append(self._label())
        return ["-", *term] if signs and signs[0].count("-") % 2 else term

    def _operand(self) -> Pieces:
        line = self.line
        if found := line.sees(_EXTREME):
            line.at = found.end() - 1
            operands = ";".join(self._enclosed(self._operands))
            return self._maybe_dice(f"{'least' if found['least'] else 'most'}({operands})")
        if name := self._known.take(line):
            return [f"{{{name}}}"]
        if pool := take_pool(line, in_prose=False):
            return self._with_steps(pool)
        if found := line.take(_NUMBER):
            if (value := integer(found[0])) > limits.NUMBER:
                raise Invalid("Число в формуле может быть не больше миллиона.")
            return [str(value)]
        if line.sees(_OPEN):
            return self._maybe_dice(f"({self._enclosed(self.sum)})")
        if not line.sees(_VARIABLE_SIDES) and (word := self._phrase()):
            self.unknown.append(word)
            return ["{?}"]
        raise self._stuck()

    def _maybe_dice(self, count: str) -> Pieces:
        """«(значение)к6»."""
        start = self.line.at
        self.line.take(_SPACE)
        if pool := take_pool_after(count if count[0] == "(" else f"({count})", self.line):
            return self._with_steps(pool)
        self.line.at = start
        return [count]

    def _operands(self) -> list[Formula]:
        operands, commas = [self.sum()], set()
        while found := self.line.take(_COMMA):
            commas.add(found[1])
            operands.append(self.sum())
        if _MARK in commas and len(commas) > 1:
            raise Invalid(_NO_FRACTIONS)
        if not commas and self.line.sees(_CLOSE):
            raise Invalid("В «мин» и «макс» нужны хотя бы два числа через запятую.")
        return operands

    def _stuck(self) -> Invalid:
        line = self.line
        rest = line.typed[line.at :].strip()
        if not rest:
            return Invalid(f"Формула обрывается: {quote(line.typed[-30:])}; допишите её.")
        if line.folded[line.at] == _MARK:
            return Invalid(_NO_FRACTIONS)
        if line.sees(_VARIABLE_SIDES):
            return Invalid("Число граней пишется цифрами; для разных кубиков заведите по броску.")
        if line.sees(_DIE_AHEAD):
            return Invalid(
                f"Перед {quote(rest)} нужен знак. А если перед ним число кубиков, "
                "возьмите это число в скобки: «(значение)к6»."
            )
        if rest.startswith("успех"):
            return Invalid("Порог успеха на кубике пишется цифрами: «(значение)к10 успехи 8+».")
        if line.sees(_WORD_AHEAD):
            return Invalid(
                f"Перед {quote(rest)} не хватает знака или запятой. А если это часть имени, "
                "напишите его точно так, как оно объявлено."
            )
        return Invalid(
            f"Не понимаю {quote(rest)} в формуле; в ней бывают + - * /, скобки, мин и макс, "
            "а в условии ещё < <= = >= >, «и», «или», «не»."
        )
