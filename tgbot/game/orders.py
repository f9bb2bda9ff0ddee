"""The common shape of a GM's command: whom, how much, and why."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from domain.dice.notation import written
from domain.dice.play.amounts import RollAmount
from domain.dice.tree import Expression
from domain.game.turn import Command, Together
from domain.game.value import Value
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, keyboard, shortened
from tgbot.game.clauses import split_orders, take_track
from tgbot.game.russian import dotted, listed, number
from tgbot.game.stage import AnyStage
from tgbot.game.whom import addressees, everyone_written, references
from tgbot.parsing import strays
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.expressions.reading import take_amount
from tgbot.parsing.leftovers import CLAUSE_END, Stray, with_reason
from tgbot.parsing.numbers import SPELLED, Number, bounded
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.speech import counts_something, measures_something, word_after
from tgbot.parsing.targets import doubt_stranger, doubt_the_doer, name_with_terms
from tgbot.parsing.vocabulary import Keywords
from tgbot.parsing.words import Words

FULLY = (
    "полностью",
    "целиком",
    "до конца",
    "до полного",
    "до полного здоровья",
    "до здорового",
    "до максимума",
    "до фулла",
    "фулл",
)

_AMOUNT = "Величина"
_LATE_AMOUNTS = (
    replace(strays.SIGNED, meaning=_AMOUNT, sure=strays.is_set_off),
    strays.late(strays.UP_TO, _AMOUNT),
    strays.late(strays.DICE, _AMOUNT),
    Stray(re.compile(rf"(?<=[\s(])(?<!№ )(?:на |[xх])?[1-3]{CLAUSE_END}"), _AMOUNT, one_line=True),
)
_PLAIN_NUMBER = re.compile(rf"(?:на +)?(?:(?P<spelled>{SPELLED})|[0-9]++)")
_EXACTLY = re.compile(
    r"(?:(?P<up_to>до|ровно) *|= *(?=-))(?P<minus>-|минус)? *"
    r"(?:(?P<amount>[0-9]++)(?![\w:/]|[.,][0-9]|-[а-я])|нуля|ноля)"
)
_UNIT = re.compile(
    r"(?:кажд(?:ому|ой)|урона|ран[ыу]?|здоровья|ступен\w+|очк(?:о|а|ов)|единиц[ыу]?|авторитета)(?!\w)"
)
_BLOWS = re.compile(r" (?:раза|хп|удара|выстрела|пули)\b")
_LAST_WORD = re.compile(rf"(?<![^\s,])(?:до )?[а-я]{{4,}}{CLAUSE_END}")
_EACH = re.compile(r"(?:каждому +)?по(?= +[-+]?[0-9]+(?![\w-])| +(?:две|два|три)\b)")
_BEFORE_DICE = re.compile(r"(?:(?P<exactly>до|ровно)|на|по) +(?=[0-9(dдк])")
_DEEDS = Keywords(
    {
        "+": (
            "поднять",
            "повысить",
            "прибавить",
            "добавить",
            "накинуть",
            "вернуть",
            "восстановить",
        ),
        "-": ("понизить", "снизить", "отнять", "убавить", "снять", "списать", "теряет", "теряют"),
    }
)
SIGN_LABELS = {"-": "Отнять", "+": "Прибавить", "=": "Ровно"}


class Taken(NamedTuple):
    amount: Number | None = None
    greatest: int | None = None  # The 12 of «8/12».
    dice: Expression | None = None


class Scale(Value):
    """The amounts that a command takes. The bounds are for the absolute value."""

    low: int
    high: int
    fractions: bool = False  # «8/12» sets a value and its greatest at once.
    signed: bool = False  # It goes both ways, so «поднять на 1» and «отнять 2» give the sign.
    dice: bool = False  # It may be rolled. The command must then come from `Order.command`.

    def take(self, words: Words) -> Taken:
        """The amount that comes next."""
        if self.fractions and (fraction := words.take_fraction(self.high)):
            return Taken(Number(fraction[0], "="), fraction[1])
        if self.dice and (rolled := self._take_dice(words)):
            return rolled
        words.take_pattern(_EACH)
        trial = words.ahead(words.position)
        if dice := trial.take_pattern(strays.DICE.pattern):
            raise Invalid(f"Здесь нужно число, а не кубики: {quote(dice[0])}.")
        if (found := trial.take_pattern(_EXACTLY)) and not _is_prose(found):
            words.take_pattern(_EXACTLY)
            value = bounded(found["amount"] or "0", 0, self.high)
            return Taken(Number(-value if found["minus"] else value, "="))
        plain = words.ahead(words.position).take_pattern(_PLAIN_NUMBER)
        if plain and _opens_the_reason(plain):
            return Taken()
        return Taken(words.take_number(self.low, self.high))

    def _take_dice(self, words: Words) -> Taken | None:
        trial = words.ahead(words.position)
        trial.take_pattern(_BEFORE_DICE)
        if take_amount(trial) is None:
            return None
        lead, rolled = words.take_pattern(_BEFORE_DICE), take_amount(words)
        assert rolled
        sign = "=" if lead and lead["exactly"] else rolled.sign
        return Taken(Number(self.high, sign), dice=rolled.expression)


def _opens_the_reason(number: re.Match[str]) -> bool:
    """«2 ночи на плацу», «две ходки», «один на один»."""
    text, end = number.string, number.end()
    if not number["spelled"] or _UNIT.match(text, end + 1) or _BLOWS.match(text, end):
        return measures_something(text, end)
    return counts_something(text, end) or word_after(text, end) in ("на", "против")


def _is_prose(exactly: re.Match[str]) -> bool:
    """«до 3 часов ночи»."""
    return bool(exactly["up_to"]) and counts_something(exactly.string, exactly.end())


class Order(Value):
    call: AnyCall
    characters: tuple[int, ...]
    amount: Number | None  # None if none was typed. After «=» or «до» it may be negative.
    greatest: int | None
    reason: str
    everyone: bool = False  # They were called as «все», not by name.
    dice: Expression | None = None  # To roll for the amount, whose value is then the most allowed.

    @property
    def size(self) -> str:
        """The amount without its sign, for a line or a label."""
        return written(self.dice) if self.dice else str(self.amount.value if self.amount else 1)

    def command(
        self, make: Callable[[Number], Command], *, exact: bool = False, least: int = 0
    ) -> Command:
        """The command for the amount, typed or rolled. With none, that is 1.

        `exact` says that it is a new value and not a change; dice count as no less than `least`.
        """
        if self.dice is None or self.amount is None:
            return make(self.amount or Number(1))
        most, sign = self.amount
        return RollAmount(
            self.dice,
            lambda rolled: make(Number(rolled, sign)),
            self.characters,
            least,
            most,
            exact,
            self.line(sign + self.size),
        )

    def line(self, args: str, verb: str = "") -> str:
        """This order with other arguments, or for another verb. The names and the reason stay."""
        who = self.characters
        names = everyone_written(self.call, who) if self.everyone else references(who)
        head = f"{verb or self.call.verb} {names} {args}"
        return with_reason(head.strip(), self.reason)

    def refuse_amount_with(self, word: Slot[Any]) -> None:
        """For a keyword that stands for the amount: «полностью»."""
        if word.values and self.amount:
            raise Invalid("Величина указана дважды: и словом, и числом. Оставьте что-то одно.")

    def ask(self, question: str, lines: Mapping[str, str]) -> Ask:
        """`lines` are those of the buttons, by their labels."""
        names = listed(map(self.call.stage.name, self.characters))
        return Ask(
            f"{names}: {question}",
            keyboard(Button(shortened(a), line) for a, line in lines.items()),
        )

    def ask_which(self, question: str, *arguments: str) -> Ask:
        """For arguments that are their own labels."""
        return self.ask(question, {each: self.line(each) for each in arguments})

    def ask_sign(self, question: str, value: int | str, signs: str = "+=") -> Ask:
        """For a bare number, which may be a change or the new value."""
        lines = {f"{SIGN_LABELS[sign]} {value}": self.line(f"{sign}{value}") for sign in signs}
        return self.ask(question, lines)


def read_order(
    call: AnyCall,
    question: str,
    scale: Scale | None = None,
    *keywords: Slot[Any],
    done_to: bool = False,
    late: Iterable[Stray] = (),
) -> Order:
    """`question` asks whom. With no `scale` the command takes no amount.

    The command's own `keywords`, and then the amount, may stand before the names or after them.
    A line with several orders is read again, an order at a time, and becomes one action.
    `done_to` is for what one character does to another: «Кабан бьёт Лома» is then asked about.
    `late` is how a keyword of several words looks at the end of the reason.
    """
    words, cast = call.words(), call.cast(guesses=False)
    if keywords and not words.peek(cast):
        fill(words, *keywords)
    deeds = (Slot(_DEEDS),) if scale and scale.signed else ()
    fill(words, *deeds)
    amount, greatest, dice = _take_amount(call, words, scale)
    if done_to:
        doubt_the_doer(words, cast)
    characters, everyone = addressees(call, words, question)
    fill(words, *keywords)
    if amount is None:
        fill(words, *deeds)
        amount, greatest, dice = _take_amount(call, words, scale)
    if amount is None:
        doubt_stranger(words)
    if amount and deeds and (sign := deeds[0].value):
        if amount.sign not in ("", "=", sign):
            raise Invalid("Слово говорит одно, а знак — другое. Оставьте что-то одно.")
        amount = Number(amount.value, amount.sign or sign)
    if words:
        words.expect(*late)
        _expect_more(call, words, characters, scale, keywords, whole=amount is not None)
    return Order(call, characters, amount, greatest, words.rest(), everyone, dice)


def _take_amount(call: AnyCall, words: Words, scale: Scale | None) -> Taken:
    """With the words that only say what it counts: «урон 2», «2 ступени»."""
    if scale is None or not words:
        return Taken()
    trial = words.ahead(words.position)
    with suppress(Invalid):  # The «мороз» of «мороз 40 градусов» is a reason.
        if take_track(call, trial) == call.verb and scale.take(trial)[0]:
            take_track(call, words)
    taken = scale.take(words)
    if taken[0]:
        words.take_pattern(_UNIT)
    return taken


def _expect_more(
    call: AnyCall,
    words: Words,
    characters: tuple[int, ...],
    scale: Scale | None,
    keywords: tuple[Slot[Any], ...],
    *,
    whole: bool,
) -> None:
    def has_terms(ahead: Words) -> bool:
        return any(Slot(each.reader).read(ahead) for each in keywords)

    def is_a_keyword(found: re.Match[str]) -> bool:
        return any(_reads_all(each, found[0]) for each in keywords)

    if scale:
        split_orders(call, words, characters, lambda ahead: scale.take(ahead)[0], whole=whole)
        words.expect(*((strays.ANOTHER_NUMBER,) if whole else _LATE_AMOUNTS))
    if keywords:
        words.expect(name_with_terms(call.cast(guesses=False), has_terms, call.verb))
        words.expect(Stray(_LAST_WORD, "Часть команды", holds=is_a_keyword, sure=strays.is_set_off))


def _reads_all(keyword: Slot[Any], text: str) -> bool:
    words = Words(text)
    with suppress(Ambiguous):
        return not keyword.values and Slot(keyword.reader).read(words) and not words
    return False


def together(commands: Iterable[Command]) -> Command:
    """One action, for a rule that takes one character at a time."""
    each = tuple(commands)
    return each[0] if len(each) == 1 else Together(each)


def change_text(stage: AnyStage, who: int, what: str, before: int, after: int, why: str) -> str:
    return dotted(stage.title(who), f"{what}: {number(before)} → {number(after)}", why)
