"""The pages of `/rules`, made from a rulebook."""

from collections.abc import Iterator, Sequence

from domain.own.rulebook.formulas import names_of
from domain.own.rulebook.model import Named, RollRule, Rulebook, Stat, State, Track
from tgbot.game.presenter import RulePage
from tgbot.game.russian import dotted, duration, lines
from tgbot.markup import bold, clip, code, italic
from tgbot.own.rulebook_text import (
    aftermath_text,
    change_text,
    condition_text,
    formula_text,
    outcome_text,
)
from tgbot.parsing.text import capitalized

Entry = Stat | Track | State | RollRule

_STATS = "Характеристики"
_IN_A_LIST = 150  # Letters of a description. Its own page has the whole.

HOW_TO_WRITE = RulePage(
    ("Свои правила", "сменить", "изменить"),
    "Мастер описывает систему в одном текстовом файле: характеристики, шкалы, состояния, броски "
    f"и их исходы. Проще всего начать с готового: {code('/newgame свободная')}, а потом "
    f"{code('/rules файл')}.\n\n"
    f"Новая игра по файлу: пришлите его с подписью {code('/newgame')}. Правила идущей игры "
    f"меняет подпись {code('/rules')}: я покажу разницу и спрошу. Вместо файла можно написать "
    "его текст со следующей строки.",
)


def _of_the_sheet(rules: Rulebook) -> dict[str, Sequence[Entry]]:
    return {_STATS: rules.stats, "Шкалы": rules.tracks, "Состояния": rules.states}


def sections(rules: Rulebook) -> dict[str, Sequence[Entry]]:
    return _of_the_sheet(rules) | {"Броски": rules.rolls}


def pages_of(rules: Rulebook) -> Iterator[RulePage]:
    if rules.description:
        yield RulePage(("Об игре", "описание"), rules.description)
    for rule in rules.rolls:
        usual = "Основной бросок: его делает /roll." * (rule is rules.rolls[0])
        yield RulePage(_names(rule), lines(rule.description, usual, *facts(rule)))
    for title, entries in _of_the_sheet(rules).items():
        is_open = rules.free_stats and title == _STATS
        free = "На лист можно вписать любое слово с числом: /char ловкость 2" * is_open
        if entries or free:
            yield RulePage((title,), lines(*map(_in_a_list, entries), free))
        for each in entries:
            yield RulePage(_names(each), lines(each.description, *facts(each)), listed=False)
    yield HOW_TO_WRITE


def _names(entry: Named) -> tuple[str, ...]:
    return (capitalized(entry.name), *entry.aliases)


def _in_a_list(entry: Entry) -> str:
    told = ", ".join(fact[0].lower() + fact[1:] for fact in facts(entry))
    return lines(f"{bold(entry.name)} — {told}", italic(clip(entry.description, _IN_A_LIST)))


def facts(entry: Entry) -> list[str]:
    """All that the file says of it, but for its description: a line for each thing."""
    match entry:
        case Stat():
            how = "По формуле" if names_of(entry.value) else "Если не вписано"
            told = _formulas({how: entry.value, "Не меньше": entry.low, "Не больше": entry.high})
        case Track():
            low = None if entry.low == "0" else entry.low
            told = _formulas({"Наибольшее": entry.greatest, "Вначале": entry.start, "Не ниже": low})
        case State():
            told = list(_of_state(entry))
        case RollRule():
            told = list(_of_roll(entry))
    return told + [f"Другие имена: {', '.join(entry.aliases)}"] * bool(entry.aliases)


def _formulas(labelled: dict[str, str | None]) -> list[str]:
    return [f"{label}: {formula_text(each)}" for label, each in labelled.items() if each]


def _of_state(state: State) -> Iterator[str]:
    yield f"Если: {condition_text(state.when)}"
    yield from _formulas({"Поправка": state.modifier})
    if countdown := state.countdown:
        yield f"Срок: {duration(countdown.length)}"
        yield f"Потом: {aftermath_text(countdown) or 'только напоминание'}"


def _of_roll(rule: RollRule) -> Iterator[str]:
    yield from _formulas({"Кубики": rule.dice, "Сложность": rule.difficulty})
    yield from _formulas({f"Сложность «{each.name}»": each.value for each in rule.difficulties})
    if rule.stat:
        yield f"Характеристика: {rule.stat}"
    for each in rule.outcomes:
        outcome = f"{outcome_text(rule, each)}: {condition_text(each.when)}"
        yield dotted(outcome, *map(change_text, each.changes), each.description)
    if rule.reroll:
        yield f"Неудачу можно перебросить: {rule.reroll} −1"
