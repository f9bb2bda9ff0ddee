"""A character on its sheet, in the party's list, and under the GM's hand."""

from collections.abc import Iterable, Iterator

from domain.game.deadlines import running
from domain.game.state import name_key
from domain.own.state import OwnGame
from domain.own.tracks import counting_down, levels_of
from tgbot.game.cards import Button, Keyboard, keyboard, shortened
from tgbot.game.presenter import Track
from tgbot.game.russian import dotted, number
from tgbot.game.stage import Stage
from tgbot.markup import clip
from tgbot.own.characters import add_button
from tgbot.own.names import label, stats_of
from tgbot.own.pasted import STATES, UNKNOWN
from tgbot.own.tracks import level_text, state_text, verb_of

_TRACKS_AT_A_GLANCE = 4
_GLANCE_LENGTH = 160
_FAILED = "не сосчитать"


def sheet_lines(stage: Stage[OwnGame], character: int) -> list[str]:
    if stage.veiled(character):
        return []
    state, sheet = stage.state, stage.state.sheet(character)
    values = {name: number(value) for name, value in sheet.numbers.items()}
    values |= {name: level_text(level) for name, level in levels_of(state, sheet).items()}
    names = (*stats_of(state, (character,)), *(each.name for each in state.rules.tracks))
    text = [f"{label(stage.glossary, name)}: {values.get(name, _FAILED)}" for name in names]
    if sheet.states:
        text.append(f"{STATES}: {', '.join(state_text(s.name, n) for s, n in sheet.states)}")
    if kept := list(_unknown(state, character, names)):
        text.append(f"{UNKNOWN}: {', '.join(kept)}")
    return text


def _unknown(state: OwnGame, character: int, names: Iterable[str]) -> Iterator[str]:
    """What earlier rules had, and later ones may have again."""
    written, known = state.written(character), set(map(name_key, names))
    levels = {key.capitalize(): n for key, n in written.levels.items() if not written.spelling(key)}
    for name, value in (written.numbers | levels).items():
        if name_key(name) not in known:
            level = written.levels.get(name_key(name), value)
            yield f"{name} {number(level)}" + f"/{number(value)}" * (level != value)


def party_line(stage: Stage[OwnGame], character: int) -> str:
    if stage.veiled(character):
        return ""
    sheet = stage.state.sheet(character)
    levels = list(levels_of(stage.state, sheet).items())
    # Of many, those that are not full say the most.
    telling = sorted(levels, key=lambda each: each[1].current == each[1].greatest)
    shown = (each for each in levels if each in telling[:_TRACKS_AT_A_GLANCE])
    tracks = (f"{label(stage.glossary, name)} {level_text(level)}" for name, level in shown)
    return clip(dotted(*(each.state.name for each in sheet.states), *tracks), _GLANCE_LENGTH)


def gm_controls(stage: Stage[OwnGame], character: int) -> Keyboard:
    tracks = (each.name for each in stage.state.rules.tracks)
    controls = [(shortened(label(stage.glossary, name)), verb_of(name)) for name in tracks]
    controls += [("Бросок", "roll"), ("Проверка", "check"), ("Характеристики", "edit")]
    buttons = (Button(text, f"{verb} #{character}") for text, verb in controls)
    sheet = None if stage.veiled(character) else stage.state.sheet(character)
    restarts = (
        Button(shortened(f"Пустить срок: {state.name}"), f"countdown #{character} {kind}")
        for kind, state in (counting_down(sheet) if sheet else {}).items()
        if not running(stage.world, kind, character)
    )
    return keyboard(restarts, 1) + keyboard(buttons, 2)


def sheet_buttons(stage: Stage[OwnGame], character: int) -> Keyboard:
    rules, buttons = stage.state.rules, [Button("Бросок", f"roll #{character}", debounced=True)]
    if not stage.game.character(character).has_rolled:
        buttons += [Button("Изменить", f"edit #{character}")] * bool(
            rules.stats or rules.tracks or rules.free_stats
        )
        buttons += [add_button(character)] * rules.free_stats
    return keyboard(buttons)


def tracks(stage: Stage[OwnGame], character: int) -> Iterable[Track]:
    sheet = stage.state.sheet(character)
    for name, level in levels_of(stage.state, sheet).items():
        yield Track(label(stage.glossary, name), level.current, sheet.bounds[name])
