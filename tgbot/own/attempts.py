"""Reading a roll's terms from typed words, and writing them back for a button."""

from dataclasses import replace
from functools import partial
from typing import Any

from domain.game.limits import MODIFIER
from domain.game.roll import Roll
from domain.own.rolling import STATE, Attempt
from domain.own.rulebook.model import DIFFICULTY, VALUE, RollRule, named
from domain.own.rulebook.model import MODIFIER as MODIFIER_NAME
from domain.own.rulebook.refusals import TakesNoDifficulty, TakesNoModifier
from domain.own.rulebook.rolls import reads
from domain.own.state import OwnGame
from tgbot.game.call import Call
from tgbot.game.cards import Instead, Prompt, Result
from tgbot.game.roll_terms import (
    LATE_NUMBERS,
    MOST_MODIFIERS,
    NO_STAT,
    doubt_level,
    take_difficulty,
    take_no_stat,
)
from tgbot.game.verbs import button_verb
from tgbot.own.names import Kind, Names, has_tag, lexicon, refuse_stale_tag
from tgbot.own.rulebook_text import refusal_text
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.leftovers import with_reason
from tgbot.parsing.slots import Slot, fill_one
from tgbot.parsing.speech import word_after
from tgbot.parsing.spelling import Tier
from tgbot.parsing.text import DASHES
from tgbot.parsing.words import Words

_GAP = "\x1e"  # Where a prompt's answer goes in its line. Nobody can type it.


def needs_stat(rule: RollRule) -> bool:
    return rule.stat is None and VALUE in reads(rule)


def lacks_difficulty(rule: RollRule, attempt: Attempt) -> bool:
    return attempt.difficulty is None and rule.difficulty is None and DIFFICULTY in reads(rule)


class AttemptForm:
    """The slots of a roll's terms, which may come in any order among a command's other words."""

    def __init__(self, call: Call[OwnGame], stats: int = 1) -> None:
        self.words, self.names = call.words(), lexicon(call.stage)
        self._rules = call.stage.state.rules
        self._is_typed = bool(call.args) and not call.pressed
        self.roll = Slot(self.names.rolls)
        self.stat = Slot(self.names.numbers, most=stats)
        self.no_stat = Slot(take_no_stat)
        self.modifiers = Slot(Words.take_modifier, most=MOST_MODIFIERS)
        self._level = Slot(self.names.levels)
        self.number = Slot(partial(take_difficulty, signed=True), most=2)

    @property
    def rule(self) -> RollRule:
        chosen = self.roll.value and named(self._rules.rolls, self.roll.value)
        return chosen or self._rules.rolls[0]

    @property
    def is_chosen(self) -> bool:
        """Whether the words say what is rolled. Typed ones that name no roll mean the usual one."""
        if self.stat.value or self.no_stat.value:
            return True
        return bool(self.roll.value or self._is_typed) and not needs_stat(self.rule)

    @property
    def has_only_terms(self) -> bool:
        """«+1», «проверка 12»: there is no word in them that may be meant as a stat."""
        return self._is_typed and bool(
            self.roll.value or self.modifiers.values or self.number.values
        )

    def read_one(self, *others: Slot[Any]) -> bool:
        """Once it is known what is rolled, a word that a sentence goes on from is the reason."""
        if self.stat.value and not self.roll.value:
            self.roll.reader = lambda words: _take_alone(words, self.names.exact_rolls)
        if self.roll.value and not needs_stat(self.rule):
            self.stat.reader = lambda words: _take_alone(words, self.names.exact_numbers)
        own = (self.roll, self.stat, self.no_stat, self._level, self.number, self.modifiers)
        return fill_one(self.words, *own, *others)

    def read(self, *others: Slot[Any]) -> None:
        while self.read_one(*others):
            pass

    def attempt(self) -> Attempt:
        """Takes the rest as the reason."""
        words = self.words
        refuse_stale_tag(words)
        doubt_level(words, self._level)
        self._doubt_second_stat()
        if not self.is_chosen:
            self._look_further()
        words.expect(*LATE_NUMBERS)
        difficulties: set[int | str] = {*self._level.values, *self.number.values}
        if len(difficulties) > 1:
            raise Invalid("Сложность указана дважды. Поправка пишется со знаком: +2.")
        modifiers = tuple(filter(None, self.modifiers.values))
        difficulty = next(iter(difficulties), None)
        attempt = Attempt(
            self.rule.name, self.stat.value or "", modifiers, difficulty, words.rest()
        )
        if self.is_chosen or self.roll.value:
            self._require_fit(attempt)
        return attempt

    def doubt_retyped(self, value: int | None) -> None:
        """«ловкость 2» from one whose sheet says so is hardly a difficulty."""
        number = self.number
        if number.value is not None and number.value == value and not number.span.explicit:
            options = [("Это число с листа", ""), (f"Поправка +{value}", f"+{value}")]
            options += [(f"Сложность {value}", f"сл {value}")] * (DIFFICULTY in reads(self.rule))
            question = f"Что значит {value}? Число с листа я возьму сам."
            raise self.words.ask(question, options, at=number.span)

    def _look_further(self) -> None:
        """«ищу следы внимательность»."""
        if stat := self.words.take(self.names.exact_numbers, anywhere=True):
            self.stat.values.append(stat)
            self.stat.spans.append(self.words.last)

    def _doubt_second_stat(self) -> None:
        words, stats = self.words, self.names.exact_numbers
        found = words.peek(stats) if self.stat.value and words else None
        is_last = found and not word_after(words.exposed, found.end)
        if found and is_last and found.values[0] not in self.stat.values:
            start, end, _ = self.stat.span
            before = words.text[:start]
            after = words.text[end : words.position] + words.text[found.end :]
            both = (*self.stat.values[:1], *found.values)
            options = ((each, f"{before}{stats.exact(each)}{after}") for each in both)
            raise Ambiguous("В броске одна характеристика. Какая?", options)

    def _require_fit(self, attempt: Attempt) -> None:
        rule = self.rule
        if attempt.stat and VALUE not in reads(rule):
            raise Invalid(
                f"По правилам игры бросок {quote(rule.name)} не зависит от характеристики. "
                "Пояснение пишите после тире."
            )
        if attempt.modifiers and MODIFIER_NAME not in reads(rule):
            raise TakesNoModifier(rule.name)
        if attempt.difficulty is not None and DIFFICULTY not in reads(rule):
            refusal = refusal_text(TakesNoDifficulty(rule.name))
            raise Invalid(refusal + " Поправку пишут со знаком." * (MODIFIER_NAME in reads(rule)))
        if isinstance(level := attempt.difficulty, str) and not named(rule.difficulties, level):
            raise Invalid(f"У броска {quote(rule.name)} нет сложности {quote(level)}.")


def _take_alone(words: Words, names: Names) -> str | None:
    found = words.peek(names)
    if found is None or found.tier > Tier.ENDING:
        return None
    is_a_tag = has_tag(words.text[words.position : found.end])
    return words.take(names) if is_a_tag or not word_after(words.exposed, found.end) else None


def written(attempt: Attempt, *first: str, no_stat: bool = False) -> str:
    """Arguments that can only be read as this attempt, though a stat be called «Бонус»."""
    level = attempt.difficulty
    parts = (
        *first,
        Kind.ROLL.tag(attempt.rule) if attempt.rule else "",
        Kind.NUMBER.tag(attempt.stat) if attempt.stat else NO_STAT * no_stat,
        Kind.DIFFICULTY.tag(level) if isinstance(level, str) else "",
        f"сложность {level}" if isinstance(level, int) else "",
        *(f"{modifier:+}" for modifier in attempt.modifiers),
    )
    return with_reason(" ".join(filter(None, parts)), attempt.reason)


def attempt_of(roll: Roll) -> Attempt:
    assert roll.judgement
    modifiers = tuple(term.value for term in roll.terms if term.kind != STATE)
    return Attempt(
        roll.judgement.rule, roll.trait, modifiers, roll.judgement.difficulty or roll.threshold
    )


def asking_difficulty(verb: str, attempt: Attempt, *first: str, no_stat: bool) -> str:
    """The line of a button that has the difficulty typed."""
    terms = written(replace(attempt, difficulty=None, reason=""), *first, no_stat=no_stat)
    return f"difficulty {with_reason(f'{verb} {terms} {_GAP}', attempt.reason)}{_GAP}."


@button_verb("difficulty")
def difficulty(call: Call[OwnGame]) -> Result:
    before, after, typed = call.button_args(rf"(.*){_GAP}(.*){_GAP}\.(.*)")
    if not typed:
        return Prompt("Какая сложность? Напишите число.", call.line)
    bare = typed.strip()
    words = Words(f"сложность -{bare[1:].lstrip()}" if bare.startswith(tuple(DASHES)) else typed)
    if (number := words.take_threshold(signed=True)) is None:
        raise Invalid(f"Нужно число от −{MODIFIER} до {MODIFIER}.")
    words.finish()
    return Instead(f"{before}сложность {number}{after}")
