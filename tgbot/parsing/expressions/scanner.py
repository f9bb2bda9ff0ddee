"""Finds how far a typed formula goes, and spells it as the grammar wants it.

Each method takes what it understands and returns its spelling, or returns None and takes nothing.
"""

import re

from domain.dice import limits
from domain.dice.refusals import ExpressionTooLong, TooDeep
from domain.game.limits import NAME
from tgbot.parsing import numbers
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.expressions.line import Line
from tgbot.parsing.expressions.pools import (
    AMOUNT,
    TypedPool,
    step_in_words,
    take_pool,
    take_pool_after,
    take_steps,
)
from tgbot.parsing.phrases import Source
from tgbot.parsing.spelling import Tier

# A number above a sentence, as in «2 двери» on the next line, is no part of the roll.
_GAP = r"(?![^\n\w]*+\n\s*+[0-9]++ +[^\W\d_]{3})[\s,;:.!?…]*+"
_SKIP = re.compile(_GAP)
_SIGN = re.compile(rf"{_GAP}(?P<sign>[-+]|плюс |минус )(?P<space> *+)")
_TIMES = re.compile(r"(?P<before> *+)(?P<sign>//|[*/×·÷])(?P<after> *+)")
_UNARY = re.compile(r"[-+]++(?! )")
_NUMBER = re.compile(rf"(?P<amount>{AMOUNT})(?!-[а-я]{{1,2}}\b|:[0-9])(?:%(?![0-9]))?")
_OPEN = re.compile(r"\( *+")
_CLOSE = re.compile(r" *+\)")
_LABEL = re.compile(r" ?\[(?! *[-+]? *[0-9]++ *\])(?P<label> *+[^\[\]\n]++)\]")
_WRAPPED_MODIFIER = re.compile(rf"{_GAP}[(\[«\"](?P<sign>[-+]) *(?P<amount>[0-9]++)[)\]»\"]")
_BESIDE = re.compile(r"(?![^\w]*[,;])[\s:.!?…]++(?![кk] )|\s++(?=\()")
_WORD = re.compile(r"[^\W\d_]++")
_DICE_IN_BRACKETS = re.compile(r"\( *[0-9]*+[dдкk][0-9][-+*/0-9a-zдк! ]*+\)")
_STRAY_DIE = re.compile(r"в[0-9]++(?!\w)")


# A pool stays open until the formula ends, for the «худший» of «2к20+5 худший».
Pieces = list[str | TypedPool]


class Scanner:
    def __init__(self, line: Line, names: Source[str] | None) -> None:
        self.line = line
        self.pools: list[TypedPool] = []
        self.has_names = False
        self._names = names
        self._depth = 0

    def formula(self, *, in_prose: bool, by_name: bool = True) -> str | None:
        """Terms and the signs between them. `in_prose` is where a reason could begin instead."""
        earlier = len(self.pools)
        if (first := self._term(in_prose=in_prose, by_name=by_name)) is None:
            return None
        return self._continued(first, earlier)

    def continuation(self) -> str:
        """More terms for a formula that a word has broken off."""
        return self._continued([], len(self.pools))

    def _continued(self, pieces: Pieces, earlier: int) -> str:
        while not self.line.ended and (more := self._more(self.pools[earlier:])) is not None:
            pieces += more
        if self.line.too_long:
            raise ExpressionTooLong
        return "".join(map(str, pieces))

    def _more(self, pools: list[TypedPool]) -> Pieces | None:
        if self.line.too_long:
            raise ExpressionTooLong
        start, known = self.line.at, len(self.pools)
        for read in (self._factor, self._addend, self._modifier):
            if (more := read()) is not None:
                return more
            self.line.at = start
        if len(pools) == 1 and (step := step_in_words(self.line, pools[0])):
            pools[0].add(step)
            return []
        if pools and (more := self._dice_beside()) is not None:
            return more
        self.line.at = start
        del self.pools[known:]
        return None

    def _factor(self) -> Pieces | None:
        if not (found := self.line.take(_TIMES)):
            return None
        # «*бьёт*» and «/рана» after a space are not arithmetic, whatever the word.
        if found["before"] and not found["after"] and self.line.sees(_WORD):
            pool = take_pool(self.line, in_prose=True)
            term = None if pool is None else self._with_steps(pool)
        else:
            term = self._term(in_prose=False)
        return term and ["*" if found["sign"] in "*×·" else "/", *term]

    def _addend(self) -> Pieces | None:
        if not (found := self.line.take(_SIGN)):
            return None
        sign = "+" if found["sign"] in ("+", "плюс ") else "-"
        at_sign = found.start("sign")
        free = bool(found["space"]) or self.line.folded[at_sign - 1].isspace()
        dash = found["sign"] == "-" and not self._depth
        if dash and self.line.typed[at_sign : found.end()] == "— ":
            self._doubt_long_dash(at_sign)
        counted = self.line.folded[self.line.at :][:1].isdigit()  # «+5 к 5 утра»
        term = self._term(
            in_prose=(dash and free) or counted, by_name=not (dash and found["space"])
        )
        if term is None and found["sign"] == "+" and not self.line.sees(numbers.NUMBER):
            word = self.line.sees(_WORD)
            if word:
                raise Invalid(f"Не знаю, какое число прибавить за {quote(word[0])}.")
            self.line.at = at_sign
            raise self.line.unknown()
        return term and [sign, *term]

    def _doubt_long_dash(self, at_sign: int) -> None:
        """«— 2 двери» is as likely a reason as a minus."""
        line, start = self.line, self.line.at
        found = line.sees(numbers.NUMBER)
        if found and not found["sign"] and found[0] == found["amount"] and line.word_follows(found):
            if take_pool(line, in_prose=True):
                line.at = start
                return
            line.at = found.end()
            amount = line.since(start)
            minus = f"-{numbers.integer(found['amount'])}"
            options = [(f"Минус {amount[:20]}", minus), ("Пояснение", f"— — {amount}")]
            raise line.ask(at_sign, "это минус или начало пояснения?", options)

    def _modifier(self) -> Pieces | None:
        """«бонус 5», «плюс пять», «(+10)»."""
        if found := self.line.take(_WRAPPED_MODIFIER):
            return [f"{found['sign']}{numbers.integer(found['amount'])}"]
        if self.line.take(_SKIP) and (found := self.line.take(numbers.MODIFIER)):
            return [f"{numbers.modifier(found):+}"]
        return None

    def _dice_beside(self) -> Pieces | None:
        """«2d6 1d4» is a sum."""
        line, known = self.line, len(self.pools)
        if not line.take(_BESIDE):
            return None
        start = line.at
        if (stray := line.sees(_STRAY_DIE)) and not self.pools[-1].in_wrong_layout:
            if line.word_follows(stray):
                return None
            line.at = stray.end()
            options = [(f"Прибавить к{stray[0][1:9]}", f"+ d{stray[0][1:]}"), line.as_reason(start)]
            raise line.ask(start, "это кубик или пояснение?", options)
        if line.sees(_OPEN):
            term = self._brackets() if line.sees(_DICE_IN_BRACKETS) else None
        else:
            pool = take_pool(line, in_prose=True)
            term = None if pool is None else self._with_steps(pool)
        return ["+", *term] if term and len(self.pools) > known else None

    def _term(self, *, in_prose: bool, by_name: bool = True) -> Pieces | None:
        line, start = self.line, self.line.at
        signs = line.take(_UNARY)
        term: Pieces | None
        if pool := take_pool(line, in_prose=in_prose):
            term = self._with_steps(pool)
        elif found := line.take(_NUMBER):
            term = [str(numbers.integer(found["amount"]))]
        elif line.sees(_OPEN):
            term = self._brackets()
        else:
            term = self._name() if by_name else None
        if term is None:
            line.at = start
            return None
        if not isinstance(term[0], TypedPool):
            term.append(self._label())
        return ["-", *term] if signs and signs[0].count("-") % 2 else term

    def _with_steps(self, pool: TypedPool) -> Pieces:
        self.pools.append(pool)
        take_steps(self.line, pool)
        return [pool, self._label()]

    def _brackets(self) -> Pieces | None:
        known = len(self.pools)
        self.line.take(_OPEN)
        if self._depth == limits.BRACKETS:
            raise TooDeep
        self._depth += 1
        inner = self.formula(in_prose=False)
        self._depth -= 1
        if inner is None or not self.line.take(_CLOSE):
            if len(self.pools) == known:
                return None
            raise Invalid("Не закрыта скобка.") if self.line.ended else self.line.unknown()
        pool = take_pool_after(f"({inner})", self.line)
        return self._with_steps(pool) if pool else [f"({inner})"]

    def _name(self) -> Pieces | None:
        line, names, start = self.line, self._names, self.line.at
        found = names.find(line.folded, start) if names and line.sees(_WORD) else None
        if not names or not found or found.tier is Tier.TYPO:
            return None
        line.at = found.end
        if len(found.values) > 1:
            options = [(names.title(name), names.exact(name)) for name in found.values]
            raise line.ask(start, "это что с листа?", options)
        self.has_names = True
        return [f"{{{found.values[0]}}}"]

    def _label(self) -> str:
        if self.line.ended or not (found := self.line.take(_LABEL)):
            return ""
        label = " ".join(self.line.typed[found.start("label") : found.end("label")].split())
        if len(label) > NAME:
            raise Invalid(f"Пометка в квадратных скобках может быть не длиннее {NAME} знаков.")
        return f"[{label}]" if label else ""
