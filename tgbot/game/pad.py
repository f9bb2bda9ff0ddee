"""The pad: a card to pin, whose buttons roll for whoever taps."""

from dataclasses import replace
from typing import Any

from tgbot.game.cards import Card
from tgbot.game.stage import AnyStage, Report
from tgbot.markup import bold


def pad_card(stage: AnyStage) -> Card:
    text = f"{bold('Пульт')}\nКнопка бросает за того, кто нажал."
    return Card(text, stage.presenter.pad(stage), key="pad")


def pad_refresh(report: Report[Any]) -> list[Card]:
    """The latest pad follows the game's words and thresholds."""
    if report.before.presenter is report.after.presenter:
        return []
    card = pad_card(report.after)
    return [] if card == pad_card(report.before) else [replace(card, refresh=True)]
