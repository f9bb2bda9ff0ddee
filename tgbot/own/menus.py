"""The buttons that choose what is rolled, each with its odds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from domain.game.refusals import Refusal
from domain.game.roll import Roll
from domain.own.rolling import Attempt, plan_for
from domain.own.rulebook.model import DIFFICULTY, RollRule
from domain.own.rulebook.odds import chance_of_success
from domain.own.rulebook.rolls import reads
from domain.own.state import OwnGame
from tgbot.game.cards import LABEL_WIDTH, Button, Keyboard, keyboard, shortened
from tgbot.game.roll_terms import NO_STAT
from tgbot.game.russian import dotted, lines, listed, number, signed
from tgbot.game.stage import Stage
from tgbot.own.attempts import AttemptForm, asking_difficulty, lacks_difficulty, needs_stat, written
from tgbot.own.names import label, stats_of
from tgbot.own.roll_text import attempt_title
from tgbot.parsing.text import capitalized

MOST_STATS = 24

# An attempt's chance, given how many the card shows.
Odds = Callable[[Attempt, int], Fraction | None]


class _Choice(NamedTuple):
    label: str
    attempt: Attempt
    rule: RollRule
    no_stat: bool = False

    @property
    def rolls(self) -> bool:
        """Otherwise it leads to another menu."""
        has_stat = self.attempt.stat or self.no_stat or not needs_stat(self.rule)
        return bool(has_stat) and not lacks_difficulty(self.rule, self.attempt)


def whole_percent(chance: Fraction | None) -> int | None:
    """Rounding never makes a thing look certain or impossible."""
    if chance is None:
        return None
    rounded = int(chance * 100 + Fraction(1, 2))
    return rounded if chance in (0, 1) else min(max(rounded, 1), 99)


def with_odds(text: str, chance: Fraction | None, value: int | None = None) -> str:
    percent = whole_percent(chance)
    end = ("" if value is None else f" {number(value)}") + (
        "" if percent is None else f" · {percent}%"
    )
    return shortened(text, LABEL_WIDTH[1] - len(end)) + end


def chance_for(stage: Stage[OwnGame], who: int, terms: Roll, buttons: int = 1) -> Fraction | None:
    if not stage.veiled(who):
        with suppress(Refusal):
            return chance_of_success(plan_for(stage.state, who, terms), buttons)
    return None


def odds_for(stage: Stage[OwnGame], characters: Sequence[int]) -> Odds:
    if len(characters) > 1:
        return lambda *_: None
    return lambda attempt, n: chance_for(stage, characters[0], attempt.terms(by_gm=False), n)


def offered_stats(state: OwnGame, characters: Sequence[int]) -> list[str]:
    """Of too many for a screen, those that were written on the sheets."""
    stats = stats_of(state, characters)
    own = {name for who in characters for name in state.written(who).numbers}
    chosen = set(sorted(stats, key=lambda name: name not in own)[:MOST_STATS])
    return [name for name in stats if name in chosen]


class RollMenu(NamedTuple):
    """For `verb`, whose line has `whom` before the roll's terms."""

    stage: Stage[OwnGame]
    verb: str
    whom: str
    characters: Sequence[int]
    form: AttemptForm
    attempt: Attempt

    @property
    def is_needed(self) -> bool:
        if lacks_difficulty(self.form.rule, self.attempt):
            return True
        return not self.form.is_chosen and not self._has_nothing_to_choose()

    def _has_nothing_to_choose(self) -> bool:
        if self.attempt.reason or not self.form.has_only_terms:
            return False
        stage, who = self.stage, self.characters
        return not any(map(stage.veiled, who)) and not stats_of(stage.state, who)

    def text(self, question: str) -> str:
        stage, attempt, form = self.stage, self.attempt, self.form
        title = attempt_title(stage, attempt) if form.is_chosen or form.roll.value else ""
        level = "" if attempt.difficulty is None else f"сложность {attempt.difficulty}"
        names = listed(map(stage.name, self.characters))
        head = dotted(names, title, level, *map(signed, attempt.modifiers), attempt.reason)
        return lines(head, "Какая сложность?" if form.is_chosen else question, self._hint())

    def buttons(self, odds: Odds | None = None) -> Keyboard:
        odds = odds or odds_for(self.stage, self.characters)
        what, levels = [] if self.form.is_chosen else self._what(), self._levels()
        count = sum(each.rolls for each in (*what, *levels))

        def button(choice: _Choice) -> Button:
            chance = odds(choice.attempt, count) if choice.rolls else None
            args = written(choice.attempt, self.whom, no_stat=choice.no_stat)
            value = None if self.form.is_chosen else self._value(choice.attempt.stat)
            return Button(with_odds(choice.label, chance, value), f"{self.verb} {args}")

        return keyboard(map(button, what), 2) + keyboard([*map(button, levels), *self._typed()], 2)

    def _what(self) -> list[_Choice]:
        state, attempt, rule = self.stage.state, self.attempt, self.form.rule
        choices: list[_Choice] = []
        if needs_stat(rule):
            stats = offered_stats(state, self.characters)
            title = partial(label, self.stage.glossary)
            choices += (_Choice(title(name), replace(attempt, stat=name), rule) for name in stats)
            choices.append(_Choice(NO_STAT, attempt, rule, no_stat=True))
        for other in () if self.form.roll.value else state.rules.rolls:
            if other is not rule or not needs_stat(rule):
                choice = _Choice(capitalized(other.name), replace(attempt, rule=other.name), other)
                choices.append(choice._replace(label=choice.label + "…" * (not choice.rolls)))
        return choices

    def _levels(self) -> list[_Choice]:
        rule, no_stat = self.form.rule, bool(self.form.no_stat.value)
        names = (each.name for each in rule.difficulties if each.name != self.attempt.difficulty)
        return [_Choice(n, replace(self.attempt, difficulty=n), rule, no_stat) for n in names]

    def _typed(self) -> list[Button]:
        if DIFFICULTY not in reads(self.form.rule):
            return []
        no_stat = bool(self.form.no_stat.value)
        line = asking_difficulty(self.verb, self.attempt, self.whom, no_stat=no_stat)
        return [Button("Сложность…", line)]

    def _value(self, stat: str) -> int | None:
        who, *others = self.characters
        if not stat or others or self.stage.veiled(who):
            return None
        return self.stage.state.sheet(who).numbers.get(stat)

    def _hint(self) -> str:
        state = self.stage.state
        if self.form.is_chosen or not needs_stat(self.form.rule):
            return ""
        if state.rules.free_stats and any(map(self.stage.veiled, self.characters)):
            return "Свои характеристики скрытого НПС мастер найдёт в личном чате со мной."
        if not (stats := stats_of(state, self.characters)) and state.rules.free_stats:
            return "Характеристик на листе пока нет."
        return "Если нужной нет на кнопках, напишите её в команде." * (len(stats) > MOST_STATS)
