"""The sections that describe a character: stats, tracks and states."""

import re
from collections.abc import Mapping
from datetime import timedelta
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from domain.own.rulebook import limits
from domain.own.rulebook.formulas import names_of, value_of
from domain.own.rulebook.model import Countdown, Formula, Stat, State, Track
from domain.own.rulebook.sheets import needs
from tgbot.own.reading.faults import Faults, nearest
from tgbot.own.reading.fields import (
    ALIASES,
    DESCRIPTION,
    VALUE,
    Fields,
    Namesakes,
    Naming,
    condition_in,
    fields_of,
    key_of,
    named_in,
    text_of,
)
from tgbot.own.reading.formulas import KEYWORDS
from tgbot.own.reading.outline import Item
from tgbot.own.reading.scope import ON_SHEET, Scope
from tgbot.own.rulebook_text import ROLL_WORDS
from tgbot.parsing.durations import DURATION, duration
from tgbot.parsing.errors import Invalid, quote

_NUMBER_KEYS = (VALUE, "от", "до", DESCRIPTION, ALIASES)
_STATE_KEYS = ("если", VALUE, "поправка", "срок", "потом", DESCRIPTION, ALIASES)
_LIKE_DICE = re.compile(r"[0-9]*+[кdд][0-9]++")
_DEATH = "смерть"


class Declared(NamedTuple):
    """A stat or a track whose formulas are yet to be read, as they may name later ones."""

    line: int
    naming: Naming
    fields: Fields


class SheetRules(NamedTuple):
    stats: tuple[Stat, ...]
    tracks: tuple[Track, ...]
    states: tuple[State, ...]
    scope: Scope


def read_sheet(sections: Fields, faults: Faults) -> SheetRules:
    namesakes = Namesakes(faults)
    stats, tracks = (
        [_declared(item, namesakes, faults) for item in named_in(*section, faults)]
        for section in (
            (sections.get("характеристики"), limits.STATS, "Сила: 50"),
            (sections.get("шкалы"), limits.TRACKS, "Здоровье: 10"),
        )
    )
    states = named_in(sections.get("состояния"), limits.STATES, "Ранен:", faults)
    scope = Scope(
        [each.naming for each in stats],
        [each.naming for each in tracks],
        (item.key or "" for item in states),
        faults,
    )
    state_names = Namesakes(faults)
    rules = SheetRules(
        tuple(_stat(each, scope) for each in stats),
        tuple(_track(each, scope) for each in tracks),
        tuple(_state(item, state_names, scope) for item in states),
        scope,
    )
    _check_circles(rules, {each.naming["name"]: each.line for each in stats + tracks}, faults)
    return rules


def _declared(item: Item, namesakes: Namesakes, faults: Faults) -> Declared:
    if not item.text and not item.items:
        faults.add(item.line, f"после {quote(f'{item.key}:')} нужно число или формула.")
    fields = fields_of(item, _NUMBER_KEYS, faults)
    naming = namesakes.naming(item, fields)
    for name in (naming["name"], *naming["aliases"]):
        key = key_of(name)
        if key in KEYWORDS or key in ROLL_WORDS.values() or _LIKE_DICE.fullmatch(key):
            faults.add(item.line, f"{quote(name)} в формулах значит другое; назовите иначе.")
        elif key and (re.search("[{}$]", name) or not re.search(r"[^\W\d_]", name)):
            faults.add(item.line, f"в имени {quote(name)} нужны буквы и не должно быть {{, }} и $.")
    return Declared(item.line, naming, fields)


def _stat(stat: Declared, scope: Scope) -> Stat:
    value, low, high = (scope.number(stat.fields.get(key)) for key in (VALUE, "от", "до"))
    _check_order(stat, scope.faults, low, value, high)
    return Stat(**stat.naming, value=value or "0", low=low, high=high)


def _track(track: Declared, scope: Scope) -> Track:
    """With «до», that is the greatest, and «значение» is where the track starts."""
    value, low, high = (scope.number(track.fields.get(key)) for key in (VALUE, "от", "до"))
    if track.fields and not track.fields.keys() & {VALUE, "до"}:
        scope.faults.add(track.line, "не сказано, сколько в шкале; добавьте «значение: 10».")
    _check_order(track, scope.faults, low or "0", value, high)
    greatest, start = (high, value) if high else (value or "0", None)
    return Track(**track.naming, greatest=greatest, low=low or "0", start=start)


def _check_order(declared: Declared, faults: Faults, *formulas: Formula | None) -> None:
    known = [value_of(each, {}) for each in formulas if each and not names_of(each)]
    if known != sorted(known):
        advice = "«значение» должно быть между «от» и «до», а «от» у шкалы без указания — 0"
        faults.add(declared.line, f"границы не сходятся: {advice}.")


def _state(item: Item, namesakes: Namesakes, scope: Scope) -> State:
    fields = fields_of(item, _STATE_KEYS, scope.faults)
    when = scope.test(condition_in(item, fields, ON_SHEET.example, scope.faults), ON_SHEET)
    return State(
        **namesakes.naming(item, fields),
        when=when or State.when,
        modifier=scope.number(fields.get("поправка")),
        countdown=_countdown(fields.get("срок"), fields.get("потом"), scope),
    )


def _countdown(length: Item | None, then: Item | None, scope: Scope) -> Countdown | None:
    span = timedelta()
    if length and (text := text_of(length, scope.faults)):
        with scope.faults.at(length.line):
            if not (found := DURATION.fullmatch(key_of(text).rstrip("."))):
                raise Invalid(
                    f"Не понимаю срок {quote(text)}; раунды и ночи переведите во время: "
                    "«18 секунд», «30 минут», «2 часа», «3 дня»."
                )
            span = duration(found)
    if not then:
        return Countdown(span) if length else None
    if not length:
        scope.faults.add(then.line, "«потом» наступает после срока; добавьте «срок: 30 минут».")
    if key_of(then.text) == _DEATH:
        return Countdown(span, kills=True)
    if then.text.replace(" ", "").isalpha():
        likely = (
            "может быть, «смерть»?" if nearest(then.text, [_DEATH]) else "уберите или поправьте."
        )
        scope.faults.add(
            then.line, f"потом бывает смерть или перемена, как «Здоровье -1»; {likely}"
        )
        return None
    return Countdown(span, changes=scope.changes(then, ON_SHEET))


def _check_circles(rules: SheetRules, lines: Mapping[str, int], faults: Faults) -> None:
    graph = {each.name: needs(each) for each in rules.stats + rules.tracks}
    while True:
        try:
            TopologicalSorter({name: sorted(needed) for name, needed in graph.items()}).prepare()
        except CycleError as error:
            circle = error.args[1][:0:-1]
            first = circle.index(min(circle, key=lines.__getitem__))
            circle = circle[first:] + circle[: first + 1]
            way = " → ".join(circle)
            advice = "замените одну из них числом"
            faults.add(lines[circle[0]], f"формулы ссылаются по кругу: {way}; {advice}.")
            graph = {name: needed for name, needed in graph.items() if name not in circle}
        else:
            return
