"""A sheet, and the changes to it, in words."""

from collections.abc import Iterable
from dataclasses import replace

from domain.game.characters import CharacterCreated, OwnerChanged
from domain.game.descriptions import DescriptionWritten
from domain.game.events import Action
from domain.game.things import ThingGained
from domain.stakes.house_rules import PER_CHAPTER
from domain.stakes.sheets import ClassChosen, LevelChanged, TraitChanged
from domain.stakes.state import Campaign, Gauge, Trait
from tgbot.game.cards import Button, Card, Keyboard
from tgbot.game.orders import change_text
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import Stage
from tgbot.game.telling import action_card, offer, tell
from tgbot.stakes.vocabulary import GAUGES
from tgbot.stakes.wording import (
    LIST_TITLES,
    kind_word,
    pool_text,
    track_text,
    trait_text,
    trait_value,
)


def sheet_lines(stage: Stage[Campaign], character: int) -> list[str]:
    if stage.veiled(character):
        return ["Числа скрыты: их видит только мастер."]
    sheet = stage.state.sheet(character)
    level = f" {sheet.level}" if sheet.class_name else ""
    gauges = stage.glossary.of(GAUGES)
    return [
        f"Класс: {sheet.class_name or 'не выбран'}{level}",
        f"Пул: {pool_text(stage.state, character)}",
        *(f"{gauges.title(gauge)}: {track_text(sheet.track(gauge))}" for gauge in Gauge),
        *(
            f"{title}: {', '.join(_with_stock(stage, character, trait) for trait in traits)}"
            for kind, title in LIST_TITLES.items()
            if (traits := sheet.of_kind(kind))
        ),
    ]


def _with_stock(stage: Stage[Campaign], character: int, trait: Trait) -> str:
    spent = stage.state.spent(character, trait) if stage.house_rule(PER_CHAPTER) else 0
    return trait_text(trait) + (f" (в главе осталось {max(trait.value - spent, 0)})" * bool(spent))


def party_line(stage: Stage[Campaign], character: int) -> str:
    if stage.veiled(character):
        return "числа скрыты"
    sheet = stage.state.sheet(character)
    return dotted(
        sheet.class_name,
        f"пул {pool_text(stage.state, character)}" if sheet.level else "",
        *(
            f"{stage.glossary.label(gauge, short)} {track_text(sheet.track(gauge))}"
            for gauge, short in zip(Gauge, ("ЖС", "ПС"), strict=True)
        ),
    )


def edit_button(character: int) -> Button:
    return Button("Изменить лист", f"edit #{character}", about=character)


def sheet_buttons(stage: Stage[Campaign], character: int) -> Keyboard:
    return ((Button("Ставка", f"stake #{character}"), edit_button(character)),)


def creation_card(action: Action, stage: Stage[Campaign]) -> Card:
    """The whole sheet as it was understood, once however many were made from it."""
    made = tuple(action.all(CharacterCreated))
    told = (*made, *action.all(OwnerChanged), *action.all(ThingGained))
    card, first = action_card(replace(action, events=told), stage), made[0].character
    described = action.first(DescriptionWritten)
    text = lines(card.text, *sheet_lines(stage, first), tell(described, stage) if described else "")
    if len(made) > 1:
        return replace(card, text=text)
    if not stage.state.sheet(first).class_name and not stage.veiled(first):
        text = lines(text, "Класс и черты можно добавить кнопкой «Изменить лист».")
    return Card(text, (*card.buttons, *sheet_buttons(stage, first)))


@tell.register
def _(event: ClassChosen, stage: Stage[Campaign]) -> str:
    change = f"{event.before} → {event.after}" if event.before else event.after
    return dotted(stage.title(event.character), f"Класс: {change}")


@tell.register
def _(event: LevelChanged, stage: Stage[Campaign]) -> str:
    return change_text(stage, event.character, "Уровень", event.before, event.after, event.reason)


@tell.register
def _(event: TraitChanged, stage: Stage[Campaign]) -> str:
    kind, before, after = kind_word(event.trait.kind), event.before, event.after
    if before and after and before.note == after.note:
        change = f"{kind} {after.name}: {trait_value(before) or 0} → {trait_value(after) or 0}"
    elif before and after:
        change = f"{kind}: {trait_text(before)} → {trait_text(after)}"
    else:
        change = f"{'+' if after else '−'} {kind} {trait_text(event.trait)}"
    return dotted(stage.title(event.character), change)


@offer.register
def _(event: ClassChosen | TraitChanged, stage: Stage[Campaign]) -> Iterable[Button]:
    return (edit_button(event.character),)
