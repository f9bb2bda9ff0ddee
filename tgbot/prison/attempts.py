"""Reading a roll's terms from typed words, and writing them back for a menu's buttons."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from domain.prison.rolling import FACES, STANDARD, Attempt, odds
from domain.prison.state import Prison, Stat
from tgbot.game.glossary import Glossary
from tgbot.game.roll_terms import (
    LATE_NUMBERS,
    MOST_MODIFIERS,
    NO_STAT,
    TERM,
    doubt_level,
    take_difficulty,
    take_no_stat,
)
from tgbot.game.russian import dotted, signed
from tgbot.game.stage import Stage
from tgbot.parsing import strays
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.leftovers import CLAUSE_END, Stray, with_reason
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.speech import counts_something
from tgbot.parsing.spelling import Tier
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words
from tgbot.prison.vocabulary import DIFFICULTIES, EXACT_STATS, STATS

NAMED_DIFFICULTIES = (30, 40, 50, 60, 70)

Option = tuple[str, str]

_OR = re.compile(r"(?:и/)?или|либо|/")
LATE_TERMS = (
    *LATE_NUMBERS,
    Stray(
        re.compile(
            r"(?<=[\s,(])(?<!минус )(?:(?:на )?[2-9][05]|(?:оч(?:ень)? )?(?:сложно|легко|трудно))"
            + CLAUSE_END
        ),
        TERM,
        sure=strays.is_set_off,
        one_line=True,
    ),
)


@lru_cache(maxsize=256)
def _another_stat(stats: Vocabulary[Stat]) -> Stray:
    return Stray(
        re.compile(
            rf"(?:[,;]| и) *+(?:(?:потом|затем|еще) )?(?P<stat>[а-я]++)(?: [0-9]++)?{CLAUSE_END}"
        ),
        hint=strays.ONE_AT_A_TIME,
        holds=lambda found: (
            (stat := stats.find(found["stat"], 0)) is not None and stat.tier is Tier.EXACT
        ),
        argument="stat",
    )


class AttemptForm:
    """The slots of a roll's terms, which may come in any order among a command's other words."""

    def __init__(self, words: Words, glossary: Glossary) -> None:
        self.words = words
        self._exact_stats = glossary.of(EXACT_STATS)
        self.stat = Slot(glossary.of(STATS))
        self.no_stat = Slot(take_no_stat)
        self.die = Slot(Words.take_d100)
        self._level = Slot(DIFFICULTIES)
        self._number = Slot(take_difficulty, most=2)
        self._modifiers = Slot(Words.take_modifier, most=MOST_MODIFIERS)

    @property
    def slots(self) -> tuple[Slot[Any], ...]:
        return self.stat, self.no_stat, self.die, self._level, self._number, self._modifiers

    def read(self, *others: Slot[Any]) -> None:
        fill(self.words, *self.slots, *others)

    def attempt(self, own_stats: dict[Stat, int] | None = None, by_gm: bool = False) -> Attempt:
        """Takes the rest as the reason. `own_stats` are those that a player might retype."""
        difficulties = {*self._level.values, *self._number.values}
        if len(difficulties) > 1:
            raise Invalid("Сложность указана дважды. Бонус пишется со знаком: +10.")
        if any(each not in FACES for each in difficulties):
            raise Invalid(f"Сложность может быть от {FACES[0]} до {FACES[-1]}.")
        doubt_level(self.words, self._level)
        self._doubt_number({} if by_gm else own_stats or {})
        if self.die.value:
            self._doubt_retyped_bonus(own_stats or {})
        if not difficulties:
            self._doubt_bonus()
        self._doubt_second_stat()
        self.words.expect(
            *LATE_TERMS, *((_another_stat(self._exact_stats),) if self.stat.value else ())
        )
        stat = self.stat.value
        if stat is None and not self.no_stat.value:
            stat = self.words.take(self._exact_stats, anywhere=True)
        modifiers = tuple(filter(None, self._modifiers.values))
        return Attempt(stat, min(difficulties, default=None), modifiers, self.words.rest())

    def _doubt_number(self, own_stats: dict[Stat, int]) -> None:
        number = self._number.value
        if number is None or self._number.span.explicit:
            return
        retyped = self.stat.value is not None and own_stats.get(self.stat.value) == number
        if number >= NAMED_DIFFICULTIES[0] and not retyped:
            return
        options = [(f"Сложность {number}", f"сл {number}"), (f"Бонус +{number}", f"бонус {number}")]
        if self.stat.value:
            options.insert(0, ("Это число с листа", ""))
        if self.words:
            options.append(("Часть пояснения", f"— — {number}"))
        question = f"Что значит {number}? Характеристику с листа я прибавлю сам."
        raise self.words.ask(question, options, at=self._number.span)

    def _doubt_retyped_bonus(self, own_stats: dict[Stat, int]) -> None:
        """Whoever writes «d100+20 сила» may be adding the sheet's number by hand."""
        for bonus, span in zip(self._modifiers.values, self._modifiers.spans, strict=True):
            if (
                self.stat.value
                and bonus == own_stats.get(self.stat.value) != 0
                and not span.explicit
            ):
                options = [("Это число с листа", ""), (f"Ещё {signed(bonus)}", f"бонус {bonus:+}")]
                question = f"{signed(bonus)} с листа я прибавлю сам. Это то же число или ещё одно?"
                raise self.words.ask(question, options, at=span)

    def _doubt_second_stat(self) -> None:
        words, first = self.words, self.stat.value
        if not first or not words:
            return
        ahead = words.ahead(words.position)
        ahead.take_pattern(_OR)
        found = ahead.peek(self._exact_stats)
        if not found or counts_something(words.exposed, found.end):  # «сила воли»
            return
        is_the_last = not words.ahead(found.end)
        if found.values[0] is not first and (is_the_last or found.tier is Tier.EXACT):
            start, end, _ = self.stat.span
            before = words.text[:start]
            after, second = words.text[end : words.position] + words.text[found.end :], found.values
            options = [
                (self._exact_stats.title(stat), f"{before}{STATS.title(stat)}{after}")
                for stat in (first, *second)
            ]
            question = "В броске одна характеристика. Какая?"
            raise Ambiguous(question, options)

    def _doubt_bonus(self) -> None:
        # The book itself writes a difficulty as «+70».
        for bonus, span in zip(self._modifiers.values, self._modifiers.spans, strict=True):
            if STANDARD <= bonus <= FACES[-1] and not span.explicit:
                options = [
                    (f"Сложность {bonus}", f"сл {bonus}"),
                    (f"Бонус +{bonus}", f"бонус +{bonus}"),
                ]
                raise self.words.ask(f"+{bonus} — это сложность или бонус?", options, at=span)


def written(attempt: Attempt, *first: str) -> str:
    """Arguments that can only be read as this attempt."""
    parts = (
        *first,
        STATS.title(attempt.stat) if attempt.stat else "",
        f"сл {attempt.difficulty}" if attempt.difficulty else "",
        *(f"бонус {modifier:+}" for modifier in attempt.modifiers),
        with_reason("", attempt.reason),
    )
    return " ".join(filter(None, parts))


def chance(stage: Stage[Prison], character: int | None, attempt: Attempt) -> str:
    if character is None or stage.veiled(character):
        return ""
    return f"{odds(stage.world, character, attempt.terms(by_gm=False))}%"


def stat_label(stage: Stage[Prison], character: int | None, stat: Stat) -> str:
    title = stage.glossary.of(STATS).title(stat)
    if character is None or stage.veiled(character):
        return title
    return f"{title} {signed(stage.state.sheet(character).stat(stat))}"


def stat_options(
    stage: Stage[Prison], character: int | None, attempt: Attempt, who: str
) -> Iterable[Option]:
    for stat in Stat:
        chosen = replace(attempt, stat=stat)
        label = dotted(stat_label(stage, character, stat), chance(stage, character, chosen))
        yield label, written(chosen, who)
    yield dotted(NO_STAT, chance(stage, character, attempt)), written(attempt, who, NO_STAT)


def difficulty_options(attempt: Attempt, *first: str) -> Iterable[Option]:
    for difficulty in NAMED_DIFFICULTIES:
        if difficulty != (attempt.difficulty or STANDARD):
            label = f"{DIFFICULTIES.title(difficulty)}: {difficulty}"
            yield label, written(replace(attempt, difficulty=difficulty), *first)


def terms_text(attempt: Attempt) -> str:
    modifiers = map(signed, attempt.modifiers)
    return dotted(f"сложность {attempt.difficulty or STANDARD}", *modifiers, attempt.reason)


def stat_titles(stage: Stage[Prison]) -> list[Option]:
    """Each as this game calls it, for a label, and as the book does, for a line."""
    return [(stage.glossary.of(STATS).title(stat), STATS.title(stat)) for stat in Stat]
