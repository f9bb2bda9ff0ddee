"""A character on its sheet, in the party's list, and under the GM's hand."""

from collections.abc import Iterable, Iterator

from domain.game.deadlines import running
from domain.prison.body import Peril
from domain.prison.influence import AUTHORITY
from domain.prison.state import LAST_STRIKE, SEVERE, WORST, Offence, Prison, Stat
from tgbot.game.cards import Button, Keyboard, keyboard
from tgbot.game.presenter import Track
from tgbot.game.russian import dotted, number, signed
from tgbot.game.stage import Stage
from tgbot.prison.cold import COLD
from tgbot.prison.fight_text import let_go_button
from tgbot.prison.health import HEALTH
from tgbot.prison.offences import STRIKES
from tgbot.prison.relief import until_it_recurs
from tgbot.prison.vocabulary import CASTES, COLD_TRACK, HEALTH_TRACK, OFFENCES, STATS
from tgbot.prison.weapons import weapon_text


def _explained(label: str, value: int, meanings: dict[int, str]) -> str:
    return f"{label}: {number(value)}" + (f" ({meanings[value]})" if value in meanings else "")


def stat_lines(stage: Stage[Prison], who: int) -> list[str]:
    """The part of a sheet that its player writes."""
    sheet = stage.state.sheet(who)
    caste = f"Каста: {stage.glossary.of(CASTES).title(sheet.caste)}"
    if stage.veiled(who):
        return [caste]
    stats = stage.glossary.of(STATS)
    return [*(f"{stats.title(stat)}: {signed(sheet.stat(stat))}" for stat in Stat), caste]


def sheet_lines(stage: Stage[Prison], character: int) -> list[str]:
    state, sheet = stage.state, stage.state.sheet(character)
    text = stat_lines(stage, character)
    if not stage.veiled(character):
        label, offences = stage.glossary.label, stage.glossary.of(OFFENCES)
        text += [
            f"{label(AUTHORITY, 'Авторитет')}: {number(sheet.authority)}",
            _explained(label(HEALTH_TRACK, "Здоровье"), sheet.health, HEALTH),
            _explained(label(COLD_TRACK, "Морозко"), sheet.cold, COLD),
            *(_explained(offences.title(each), sheet.strikes(each), STRIKES) for each in Offence),
        ]
    if states := [*_states(stage, character), *_holds(stage, character)]:
        text.append(f"Состояние: {', '.join(states)}")
    if arms := state.arms.get(character):
        text.append(f"Оружие: {weapon_text(arms[-1])}")
        text += [f"В запасе: {weapon_text(spare)}" for spare in arms[:-1]]
    return text + [f"Спрятано: {weapon_text(each)}" for each in state.stashes.get(character, ())]


def _states(stage: Stage[Prison], who: int) -> Iterator[str]:
    sheet, alive = stage.state.sheet(who), stage.game.character(who).alive
    if sheet.collaborator:
        yield stage.glossary.reword("сотрудничает с администрацией")
    if sheet.in_cell:
        yield "в карцере"
    if alive and sheet.health == WORST and not running(stage.world, Peril.BLEEDING, who):
        yield "стабильно тяжёлое"
    if alive and sheet.cold == SEVERE and not running(stage.world, Peril.FREEZING, who):
        yield "в укрытии"
    if alive and _is_frozen_for_good(stage, who):
        yield "КАРАЧУН без срока (пустить отсчёт: «Мастеру» на листе)"
    if stage.state.fight_of(who):
        yield "в бою"


def _is_frozen_for_good(stage: Stage[Prison], who: int) -> bool:
    """A GM has cancelled the deadline, or release 1.0 lost it in a rescue."""
    return stage.state.sheet(who).cold == WORST and not running(stage.world, Peril.FROZEN, who)


def _holds(stage: Stage[Prison], who: int) -> Iterator[str]:
    holds = stage.state.holds
    if who in holds:
        yield f"держит: {stage.name(holds[who])}"
    if who in holds.values():
        yield "в захвате"


def condition(stage: Stage[Prison], who: int) -> Iterator[str]:
    """What matters in a fight."""
    sheet = stage.state.sheet(who)
    if sheet.health:
        yield f"{stage.glossary.label(HEALTH_TRACK, 'здоровье')} {number(sheet.health)}"
    if sheet.cold:
        yield f"{stage.glossary.label(COLD_TRACK, 'морозко')} {number(sheet.cold)}"
    if weapon := stage.state.in_hand(who):
        yield weapon.name
    yield from _holds(stage, who)


def party_line(stage: Stage[Prison], character: int) -> str:
    sheet = stage.state.sheet(character)
    numbers = (("авторитет", sheet.authority), ("западло", sheet.zapadlo), ("режим", sheet.regime))
    return dotted(
        stage.glossary.of(CASTES).title(sheet.caste),
        *(f"{stage.glossary.reword(label)} {number(value)}" for label, value in numbers if value),
        *condition(stage, character),
        *_states(stage, character),
    )


def gm_controls(stage: Stage[Prison], character: int) -> Keyboard:
    state = stage.state
    controls = [
        ("Рана", "wound"),
        ("Лечить", "heal"),
        *([("Врач", "doctor")] if running(stage.world, Peril.BLEEDING, character) else []),
        ("Холод", "cold"),
        ("Согреть", "warm"),
        *([("Укрыть", "shelter")] if running(stage.world, Peril.FREEZING, character) else []),
        ("Морозко…", "frost"),
        ("Бросок", "roll"),
        ("Проверка", "check"),
        ("Авторитет", "authority"),
        ("Косяк", "offence"),
        ("Западло", "zapadlo"),
        ("Режим", "regime"),
        ("Выпустить", "release") if state.sheet(character).in_cell else ("В карцер", "cell"),
        ("Каста", "caste"),
        ("Оружие", "weapon"),
        ("Характеристики", "edit"),
    ]
    buttons = (
        Button(stage.glossary.reword(label), f"{verb} #{character}") for label, verb in controls
    )
    holds = (let_go_button(stage, *pair) for pair in state.holds.items() if character in pair)
    restart = [Button("Пустить отсчёт КАРАЧУНа", f"cold #{character} =3")]
    mending = keyboard(restart * _is_frozen_for_good(stage, character))
    return (*mending, *keyboard(buttons), *keyboard(holds))


def sheet_buttons(stage: Stage[Prison], character: int) -> Keyboard:
    holds = stage.state.holds
    buttons = [Button("Бросок", f"roll #{character}")]
    if not stage.game.character(character).has_rolled:
        buttons.append(Button("Изменить", f"edit #{character}"))
    if character in holds:
        buttons.append(until_it_recurs(stage, let_go_button(stage, character, holds[character])))
    return keyboard(buttons)


def tracks(stage: Stage[Prison], character: int) -> Iterable[Track]:
    sheet = stage.state.sheet(character)
    label = stage.glossary.label
    yield Track(label(HEALTH_TRACK, "Здоровье"), sheet.health, (WORST, 0))
    yield Track(label(COLD_TRACK, "Морозко"), sheet.cold, (WORST, 0))
    yield Track(label(AUTHORITY, "Авторитет"), sheet.authority)
    for offence in Offence:
        yield Track(
            label(offence, OFFENCES.title(offence)), sheet.strikes(offence), (0, LAST_STRIKE)
        )
