"""A rulebook as it was understood, with each roll's odds on a blank sheet, in plain text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from domain.dice.odds_cost import MOST_WORK
from domain.dice.refusals import DiceRefusal
from domain.own.rulebook.model import DIFFICULTY, VALUE, RollRule, Rulebook, State
from domain.own.rulebook.odds import odds_within
from domain.own.rulebook.refusals import NeedsDifficulty, RulebookRefusal
from domain.own.rulebook.rolls import prepare, reads
from domain.own.rulebook.sheets import Sheet, sheet_of
from tgbot.game.odds_text import percent
from tgbot.game.russian import dotted, duration, number
from tgbot.own.rulebook_text import (
    aftermath_text,
    change_text,
    condition_text,
    formula_text,
    refusal_text,
)
from tgbot.parsing.expressions.causes import cause

_MOST_VALUES = 6
_ALL_WORK = 4 * MOST_WORK


def review(book: Rulebook, value: int | None, difficulty: int | None) -> Iterator[str]:
    sheet = sheet_of(book, {}, {})
    yield f"{book.title or 'Правила'}: ошибок нет."
    if book.stats:
        yield "Характеристики: " + dotted(*(_number(each.name, sheet) for each in book.stats))
    if book.free_stats:
        yield "На листе могут быть любые свои характеристики."
    if book.tracks:
        tracks = (_number(each.name, sheet, track=True) for each in book.tracks)
        yield "Шкалы: " + dotted(*tracks)
    yield from map(_state, book.states)
    values = [_values(book, rule, sheet, value) for rule in book.rolls]
    work = _ALL_WORK // sum(map(len, values))
    for rule, tried in zip(book.rolls, values, strict=True):
        yield ""
        yield from _roll(rule)
        for title, each in tried.items():
            given = sheet._replace(numbers={**sheet.numbers, VALUE: each})
            yield f"  Шансы{title}: {_odds(rule, given, difficulty, work)}"


def _number(name: str, sheet: Sheet, *, track: bool = False) -> str:
    if name in sheet.failed:
        return f"{name} (на пустом листе не считается)"
    greatest = f"/{number(sheet.bounds[name].high)}" if track else ""
    return f"{name} {number(sheet.numbers[name])}{greatest}"


def _state(state: State) -> str:
    parts = [f"{state.name}: если {condition_text(state.when)}"]
    if state.modifier:
        parts.append(f"поправка {formula_text(state.modifier)}")
    if countdown := state.countdown:
        then = aftermath_text(countdown)
        parts += [f"срок {duration(countdown.length)}", then and f"потом {then}"]
    return dotted(*parts)


def _roll(rule: RollRule) -> Iterator[str]:
    yield dotted(
        f"Бросок «{rule.name}»: {formula_text(rule.dice)}",
        f"сложность {formula_text(rule.difficulty)}" if rule.difficulty else "",
        *(f"{each.name} {formula_text(each.value)}" for each in rule.difficulties),
        f"переброс: {rule.reroll} −1" if rule.reroll else "",
    )
    for outcome in rule.outcomes:
        mark = ("+ " if outcome.success else "− ") * rule.can_fail
        line = f"  {mark}{outcome.name}: {condition_text(outcome.when)}"
        yield dotted(line, *map(change_text, outcome.changes))


def _values(book: Rulebook, rule: RollRule, sheet: Sheet, asked: int | None) -> Mapping[str, int]:
    """What to try as the roll's stat, by how each is introduced."""
    if VALUE not in reads(rule):
        return {"": 0}
    if asked is not None:
        return {f" при значении {number(asked)}": asked}
    stats: dict[int, list[str]] = defaultdict(list)
    for name in [rule.stat] if rule.stat else [each.name for each in book.stats]:
        if name in sheet.numbers:
            stats[sheet.numbers[name]].append(name)
    tried = {
        f" при значении {number(value)} ({', '.join(names)})": value
        for value, names in list(stats.items())[:_MOST_VALUES]
    }
    return tried if 0 in stats or (tried and rule.stat) else {**tried, " при значении 0": 0}


def _odds(rule: RollRule, sheet: Sheet, difficulty: int | None, work: int) -> str:
    against = ""
    if rule.difficulty is None and rule.difficulties and difficulty is None:
        against = f"{rule.difficulties[0].name}: "
        rule = replace(rule, difficulty=rule.difficulties[0].value)
    try:
        plan = prepare(rule, sheet, VALUE, (), difficulty if DIFFICULTY in reads(rule) else None)
    except NeedsDifficulty:
        return "зависят от сложности; назовите её: --difficulty 10."
    except RulebookRefusal as refusal:
        return refusal_text(refusal)
    except DiceRefusal as refusal:
        return cause(refusal)
    if (chances := odds_within(plan, work)) is None:
        return "считать слишком долго; бросать можно, но на кнопках их не будет."
    each = zip(rule.outcomes, chances, strict=True)
    return against + dotted(*(f"{outcome.name} {percent(chance)}" for outcome, chance in each))
