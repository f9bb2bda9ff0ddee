"""A formula in its place: what it may name there, and what is wrong with it on any sheet."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from domain.dice.bounds import range_of, range_within
from domain.dice.refusals import DiceRefusal, MayDivideByZero
from domain.dice.tree import Chain, Node, Number, Pool, names_in, operands_of
from domain.own.rulebook import limits
from domain.own.rulebook.formulas import names_of, terms_in, tree_of
from domain.own.rulebook.model import DICE, TOTAL, Change, Formula, Test, sides
from tgbot.own.reading.faults import Faults, mend, nearest
from tgbot.own.reading.fields import Naming, key_of, text_of
from tgbot.own.reading.formulas import FormulaScanner, Names, NoComparison
from tgbot.own.reading.outline import Item
from tgbot.own.rulebook_text import ROLL_WORDS
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.expressions.causes import cause

T = TypeVar("T")

_PERCENTAGE = re.compile(r"([-+−–—]?[0-9]++) ?%")
_WITH_AMOUNT = re.compile(r"(?P<track>.+?) ?(?P<sign>[-+−–—]) ?(?P<amount>[0-9]++)")


class Place(NamedTuple):
    words: frozenset[str]  # Which of a roll's own names mean something here.
    example: str = ""  # Of a condition.


ON_SHEET = Place(frozenset(), "Здоровье <= 3")
BEFORE_DICE = Place(frozenset(ROLL_WORDS) - {DICE, TOTAL})
AFTER_DICE = Place(frozenset(ROLL_WORDS), "итог >= 7")


class Scope:
    """Each method notes the item's faults, and gives nothing if it has any or is not there."""

    def __init__(
        self,
        stats: Sequence[Naming],
        tracks: Sequence[Naming],
        states: Iterable[str],
        faults: Faults,
    ) -> None:
        self.faults = faults
        self._stats = [each["name"] for each in stats]
        self._tracks = [each["name"] for each in tracks]
        self._states = set(map(key_of, states))
        spellings = {
            spelling: each["name"]
            for each in (*stats, *tracks)
            for spelling in (*each["aliases"], each["name"])
        }
        self._by_key = {key_of(spelling): name for spelling, name in spellings.items()}
        self._names = Names(spellings | {word: name for name, word in ROLL_WORDS.items()})
        self._terms = 0

    def number(self, item: Item | None) -> Formula | None:
        if item and (percentage := _PERCENTAGE.fullmatch(item.text)):
            item = item._replace(text=percentage[1])
        return self._read(item, FormulaScanner.sum, lambda one: [one], ON_SHEET, cast=False)

    def dice(self, item: Item | None) -> Formula | None:
        formula = self._read(item, FormulaScanner.dice, lambda one: [one], BEFORE_DICE, cast=True)
        if item and formula and not _has_dice(tree_of(formula)):
            self.faults.add(item.line, "здесь нет ни одного кубика; например, «2к6 + значение».")
        return formula

    def test(self, item: Item | None, place: Place) -> Test | None:
        return self._read(item, FormulaScanner.test, sides, place, cast=False)

    def changes(self, item: Item, place: Place) -> tuple[Change, ...]:
        """On one line with commas, or as a list, or as «Здоровье: -1» under the item."""
        changes: list[Change] = []
        for each in item.items or [item._replace(key=None, text=text_of(item, self.faults))]:
            if text := f"{each.key or ''} {each.text}".strip():
                line = Item(each.line, item.key, text)
                found = self._read(line, FormulaScanner.changes, _amounts, place, cast=True)
                for change in found or ():
                    self.track(line._replace(text=ROLL_WORDS.get(change.track, change.track)))
                    changes.append(change)
        if len(changes) > limits.CHANGES:
            self.faults.add(item.line, f"разом можно менять не больше {limits.CHANGES} шкал.")
        return tuple(changes)

    def track(self, item: Item | None) -> str | None:
        if not item or not text_of(item, self.faults):
            return None
        name = self._by_key.get(key_of(item.text))
        if name and name not in self._tracks:
            advice = "чтобы число менялось по ходу игры, перенесите его в «шкалы»"
            self.faults.add(item.line, f"{quote(item.text)} — характеристика; {advice}.")
        elif not name:
            ending = mend(item.text, self._tracks, "опишите её под «шкалы:»")
            self.faults.add(item.line, f"нет шкалы {quote(item.text)}{ending}")
        return name

    def price(self, item: Item | None) -> str | None:
        """A reroll's track. For «Стресс +1», a hint of «Стресс» would turn the meaning round."""
        if item and key_of(item.text) not in self._by_key:
            found = _WITH_AMOUNT.fullmatch(item.text)
            if found and (found["sign"] == "+" or found["amount"] != "1"):
                advice = "заведите для него шкалу, которая тратится, как «Удача: 3»"
                self.faults.add(item.line, f"переброс всегда отнимает ровно 1; {advice}.")
                return None
            item = item._replace(text=found["track"]) if found else item
        return self.track(item)

    def stat(self, item: Item | None) -> str | None:
        """A track may be rolled too."""
        if not item or not text_of(item, self.faults):
            return None
        if not (name := self._by_key.get(key_of(item.text))):
            self.faults.add(item.line, self._unknown(item.text, ON_SHEET))
        return name

    def _read(
        self,
        item: Item | None,
        read: Callable[[FormulaScanner], T],
        formulas_in: Callable[[T], list[Formula]],
        place: Place,
        *,
        cast: bool,
    ) -> T | None:
        if not item or not text_of(item, self.faults) or self._terms > limits.TERMS:
            return None
        scanner, result = FormulaScanner(item.text, self._names), None
        with self.faults.at(item.line):
            try:
                found = scanner.whole(read)
                for formula in formulas_in(found):
                    self._check(formula, place, cast=cast)
                result = found
            except NoComparison:
                if not any(key_of(word) in self._states for word in scanner.unknown):
                    advice = f"нужно сравнение со знаком <, <=, =, >= или >: «{place.example}»"
                    raise Invalid(f"В условии {advice}.") from None
            except Ambiguous as doubt:
                readings = " или ".join(f"«{text}»" for _, text in doubt.options)
                raise Invalid(f"{doubt.question} Напишите {readings}.") from None
            except DiceRefusal as refusal:
                raise Invalid(cause(refusal)) from None
        for word in scanner.unknown:
            self.faults.add(item.line, self._unknown(word, place))
        return None if scanner.unknown else result

    def _check(self, formula: Formula, place: Place, *, cast: bool) -> None:
        self._terms += terms_in(formula)
        if self._terms > limits.TERMS:
            raise Invalid(f"Во всех формулах вместе уже больше {limits.TERMS} чисел и имён.")
        for name in sorted(names_of(formula) & ROLL_WORDS.keys() - place.words):
            where = "исходах" if name in (DICE, TOTAL) else "кубиках, исходах"
            raise Invalid(f"Слово «{ROLL_WORDS[name]}» бывает только в {where} и последствиях.")
        if not cast and _has_dice(tree_of(formula)):
            advice = "выпавшее называется «кубик» и «итог»" if place.words else "нужно число"
            raise Invalid(
                f"Кубики бросают только в «кубики», «последствия» и «потом»; тут {advice}."
            )
        _check_constants(tree_of(formula), cast=cast)

    def _unknown(self, word: str, place: Place) -> str:
        if key_of(word) in self._states:
            return f"{quote(word)} — состояние, а не число; повторите здесь его условие."
        known = [*self._stats, *self._tracks, *(ROLL_WORDS[name] for name in sorted(place.words))]
        known += ["иначе"] * (place is AFTER_DICE)
        likely = nearest(word, known)
        what = "шкалы" if likely in self._tracks else "характеристики"
        if likely and likely not in self._tracks + self._stats:
            what = "слова"
        advice = "опишите её под «характеристики:» или «шкалы:»"
        return f"нет {what} {quote(word)}{mend(word, known, advice)}"


def _amounts(changes: tuple[Change, ...]) -> list[Formula]:
    return [change.amount for change in changes]


def _has_dice(node: Node) -> bool:
    return isinstance(node, Pool) or any(map(_has_dice, operands_of(node)))


def _check_constants(node: Node, *, cast: bool) -> None:
    """Refuse now what would be refused whatever the sheet."""
    values = range_of if cast else range_within
    if not names_in(node):
        values(node, {})
        return
    if isinstance(node, Pool):
        values(replace(node, count=Number(1)), {})
    for operation, term in node.rest if isinstance(node, Chain) else ():
        if operation == "/" and not names_in(term):
            low, high = values(term, {})
            if low <= 0 <= high:
                raise MayDivideByZero
    for operand in operands_of(node):
        _check_constants(operand, cast=cast)
