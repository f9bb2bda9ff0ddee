"""The section of rolls, with their outcomes, difficulties and consequences."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from domain.own.rulebook import limits
from domain.own.rulebook.model import DIFFICULTY, Difficulty, Formula, Outcome, RollRule
from domain.own.rulebook.rolls import reads
from tgbot.game.russian import lines
from tgbot.own.reading.faults import Faults, mend, nearest
from tgbot.own.reading.fields import (
    ALIASES,
    DESCRIPTION,
    VALUE,
    Fields,
    Namesakes,
    condition_in,
    fields_of,
    key_of,
    listed_in,
    named_in,
    words_of,
)
from tgbot.own.reading.outline import Item
from tgbot.own.reading.scope import AFTER_DICE, Scope
from tgbot.parsing.errors import quote

_ROLL_KEYS = (
    *("кубики", "исходы", "удачи", "характеристика", "сложность", "переброс", "последствия"),
    *(DESCRIPTION, ALIASES),
)
_PRINTED = re.compile(r"([0-9]{1,7}) ?(?:(\+|[-−–—])|[-−–—] ?([0-9]{1,7}))?")
_OUTCOME_KEYS = ("если", VALUE, DESCRIPTION, ALIASES)
_DEFAULT_KEYS = (VALUE, "по умолчанию")
_OTHERWISE = "иначе"


def read_rolls(section: Item, scope: Scope) -> tuple[RollRule, ...]:
    items = named_in(section, limits.ROLLS, "проверка:", scope.faults)
    if not section.items:
        scope.faults.add(section.line, "под «броски:» нужен хотя бы один бросок, с отступом.")
    namesakes = Namesakes(scope.faults)
    return tuple(_roll(item, namesakes, scope) for item in items)


def _roll(item: Item, namesakes: Namesakes, scope: Scope) -> RollRule:
    faults = scope.faults
    sound_until = len(faults.found)
    fields = fields_of(item, _ROLL_KEYS, faults)
    for key, example in (("кубики", "«кубики: 2к6 + значение»"), ("исходы", "«исходы:»")):
        if key not in fields:
            faults.add(
                item.line, f"броску {quote(item.key or '')} нужна строка {example}, с отступом."
            )
    rule = RollRule(
        **namesakes.naming(item, fields),
        dice=scope.dice(fields.get("кубики")) or RollRule.dice,
        outcomes=_outcomes(fields, scope),
        stat=scope.stat(fields.get("характеристика")),
        reroll=scope.price(fields.get("переброс")),
    )
    if difficulty := fields.get("сложность"):
        if len(faults.found) == sound_until and DIFFICULTY not in reads(rule):
            advice = "впишите её в исход, как «итог >= сложность», или уберите"
            faults.add(difficulty.line, f"сложность ни на что не влияет; {advice}.")
        rule = _with_difficulties(rule, difficulty, scope)
    return rule


def _outcomes(fields: Fields, scope: Scope) -> tuple[Outcome, ...]:
    faults, section = scope.faults, fields.get("исходы")
    items = named_in(section, limits.OUTCOMES, "Успех: итог >= 10", faults)
    if section and not section.items:
        faults.add(section.line, "под «исходы:» нужен хотя бы один, с отступом: «Готово: иначе».")
    namesakes = Namesakes(faults)
    outcomes = [_outcome(item, item is items[-1], namesakes, scope) for item in items]
    if not outcomes:
        return ()
    places = {
        key_of(name): place
        for place, outcome in enumerate(outcomes)
        for name in (*outcome.aliases, outcome.name)
    }
    successes = set(range(len(outcomes) - 1))
    if "удачи" in fields:
        successes = _successes(fields["удачи"], outcomes, places, faults)
    for each in named_in(fields.get("последствия"), limits.OUTCOMES, "Провал: Здоровье -1", faults):
        changes = scope.changes(each, AFTER_DICE)
        if (place := places.get(key_of(each.key or ""))) is None:
            faults.add(each.line, _no_outcome(each.key or "", outcomes))
        elif outcomes[place].changes:
            faults.add(each.line, "у этого исхода уже есть последствия; перечислите их вместе.")
        else:
            outcomes[place] = replace(outcomes[place], changes=changes)
    return tuple(replace(each, success=place in successes) for place, each in enumerate(outcomes))


def _outcome(item: Item, last: bool, namesakes: Namesakes, scope: Scope) -> Outcome:
    faults = scope.faults
    fields = fields_of(item, _OUTCOME_KEYS, faults)
    outcome = Outcome(**namesakes.naming(item, fields))
    example = _OTHERWISE if last else AFTER_DICE.example
    if not (condition := condition_in(item, fields, example, faults)):
        return outcome
    if key_of(condition.text) == _OTHERWISE:
        if not last:
            faults.add(
                condition.line, "после «иначе» исходы не проверяются; поставьте его последним."
            )
        return outcome
    if last:
        likely = quote(f"{item.key}: {_OTHERWISE}")
        faults.add(
            condition.line,
            f"последний исход должен быть «иначе»: напишите {likely} или добавьте такой ниже.",
        )
        if nearest(condition.text, [_OTHERWISE]):
            return outcome
    if meant := _as_comparison(condition.text):
        if not last:
            faults.add(condition.line, f"нужно сравнение; может быть, {quote(meant)}?")
        return outcome
    return replace(outcome, when=scope.test(condition, AFTER_DICE))


def _as_comparison(text: str) -> str:
    """Rulebooks print their outcomes as «10+», «7–9» and «6−»."""
    if not (found := _PRINTED.fullmatch(text)):
        return ""
    first, sign, last = found.groups()
    if last:
        return f"{first} <= итог <= {last}"
    return f"итог {'>=' if sign == '+' else '<=' if sign else '='} {first}"


def _successes(
    item: Item, outcomes: Sequence[Outcome], places: Mapping[str, int], faults: Faults
) -> set[int]:
    """A name may have a comma of its own, as «Да, но» does. The longest name wins."""
    if key_of(item.text) == "нет" and "нет" not in places:
        return set()
    pieces, found = listed_in(item, faults)[: 4 * limits.OUTCOMES], set()
    places = {_tight(name): place for name, place in places.items()}
    while pieces:
        for count in range(1 if item.items else len(pieces), 0, -1):
            name = _tight(key_of(",".join(piece.text for piece in pieces[:count])))
            if name in places:
                found.add(places[name])
                break
        else:
            faults.add(pieces[0].line, _no_outcome(pieces[0].text, outcomes))
        del pieces[:count]
    return found


def _tight(name: str) -> str:
    return name.replace(", ", ",")


def _no_outcome(typed: str, outcomes: Sequence[Outcome]) -> str:
    return f"нет исхода {quote(typed)}{mend(typed, (each.name for each in outcomes))}"


def _with_difficulties(rule: RollRule, section: Item, scope: Scope) -> RollRule:
    """A number; or named ones, among which «значение» is the default."""
    if not section.items:
        return replace(rule, difficulty=scope.number(section))
    namesakes, faults = Namesakes(scope.faults), scope.faults
    defaults, named = [], []
    for item in named_in(section, limits.DIFFICULTIES, "Трудно: 15", faults):
        if key_of(item.key or "") in _DEFAULT_KEYS:
            defaults.append(item)
        elif key_of(item.key or "") == DESCRIPTION:
            words = words_of(item, limits.DESCRIPTION, faults)
            rule = replace(rule, description=lines(rule.description, words))
        else:
            fields = fields_of(item, (VALUE, DESCRIPTION, ALIASES), faults)
            if VALUE not in fields:
                faults.add(item.line, f"у сложности {quote(item.key or '')} нет значения.")
            value = scope.number(fields.get(VALUE)) or "0"
            named.append(Difficulty(**namesakes.naming(item, fields), value=value))
    for extra in defaults[1:]:
        faults.add(extra.line, f"сложность по умолчанию уже есть в строке {defaults[0].line}.")
    default = _default(defaults[0], named, scope) if defaults else None
    return replace(rule, difficulty=default, difficulties=tuple(named))


def _default(item: Item, named: Sequence[Difficulty], scope: Scope) -> Formula | None:
    values = {key_of(name): each.value for each in named for name in (*each.aliases, each.name)}
    if key_of(item.text) in values:
        return values[key_of(item.text)]
    if likely := nearest(item.text, (each.name for each in named)):
        scope.faults.add(
            item.line, f"нет сложности {quote(item.text)}; может быть, {quote(likely)}?"
        )
        return None
    return scope.number(item)
