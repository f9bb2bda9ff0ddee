"""`/settings ставки`: the three thresholds."""

import re

from domain.game.refusals import GmOnly
from domain.stakes.state import BOOK_THRESHOLDS, Campaign, Stake, Thresholds
from domain.stakes.thresholds import (
    HIGHEST,
    LOWEST,
    ChangeThresholds,
    ThresholdsChanged,
    ThresholdsMustRise,
)
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Prompt, Result, keyboard
from tgbot.game.commands.own_words import RESET
from tgbot.game.presenter import Setting
from tgbot.game.russian import lines
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, tell
from tgbot.markup import bold
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.text import fold
from tgbot.parsing.words import Words
from tgbot.stakes.vocabulary import STAKES

_LINE = "settings ставки"
_OFFERED = ((30, 50, 70), BOOK_THRESHOLDS, (50, 70, 90))
_OTHERS = "другие"
_THREE = "Нужны три числа: для малой, большой и олл-ина, например 50 70 90."
# A dash between numbers only parts them: «50-70-90».
_ENTRY = re.compile(r"(?P<label>[^0-9]*?)(?P<number>(?:(?<![^\s,;/])-)?[0-9]++)")
_MARKS = " \n,;:/+=-%"
_LONGEST = 100
_IN_OUR_TEXT = re.compile(r"\b([468]0)\+")


def thresholds_text(campaign: Campaign) -> str:
    return ", ".join(f"{STAKES.title(s).lower()} — {campaign.threshold(s)}+" for s in Stake)


def with_thresholds(thresholds: Thresholds, text: str) -> str:
    """A fixed text of ours, which gives the book's thresholds as «60+»."""
    own = dict(zip(BOOK_THRESHOLDS, thresholds, strict=True))
    return _IN_OUR_TEXT.sub(lambda found: f"{own[int(found[1])]}+", text)


def _short(thresholds: Thresholds) -> str:
    return " / ".join(map(str, thresholds))


def _change(call: Call[Campaign], words: Words) -> Result:
    typed = words.verbatim()
    if not typed:
        return _menu(call.stage.state)
    if not call.is_gm:
        raise GmOnly
    if typed == _OTHERS:
        return Prompt(_THREE, f"{_LINE} —")
    return ChangeThresholds(
        BOOK_THRESHOLDS if RESET.match(typed) else _read(fold(typed).rstrip("."))
    )


def _read(typed: str) -> Thresholds:
    """In the order of the stakes, or each after its stake's name."""
    entries = list(_ENTRY.finditer(typed)) if len(typed) <= _LONGEST else []
    if len(entries) != len(Stake) or typed[entries[-1].end() :].strip(_MARKS):
        raise Invalid(_THREE)
    numbers = {}
    for in_turn, entry in zip(Stake, entries, strict=True):
        label = entry["label"].strip(_MARKS)
        named = (in_turn,) if label in ("", "и", "на") else STAKES.match(label)
        if len(named) != 1:
            raise Invalid(f"Не знаю ставки {quote(label)}. {_THREE}")
        numbers[named[0]] = int(entry["number"])
    if len(numbers) != len(Stake):
        raise Invalid(_THREE)
    if not all(LOWEST <= each <= HIGHEST for each in numbers.values()):
        raise Invalid(f"Порог ставки может быть от {LOWEST} до {HIGHEST}.")
    return numbers[Stake.SMALL], numbers[Stake.BIG], numbers[Stake.ALL_IN]


def _menu(campaign: Campaign) -> Ask:
    buttons = [
        Button(
            _short(each) + " (как в книге)" * (each == BOOK_THRESHOLDS), f"{_LINE} {_short(each)}"
        )
        for each in _OFFERED
        if each != campaign.thresholds
    ]
    buttons.append(Button("Другие числа", f"{_LINE} {_OTHERS}"))
    return Ask(lines(bold("Ставки"), f"Сейчас: {thresholds_text(campaign)}"), keyboard(buttons))


THRESHOLDS = Setting(
    ("Ставки", "пороги", "пороги ставок", "stakes"),
    lambda stage: thresholds_text(stage.state),
    _change,
)


@tell.register
def _(event: ThresholdsChanged, stage: Stage[Campaign]) -> str:
    return lines(
        f"🏠 Ставки: {_short(event.before)} → {_short(event.after)}",
        "Начатые конфликты и проверки идут на прежних условиях.",
    )


explain_with({ThresholdsMustRise: "Пороги должны расти: малая ниже большой, большая ниже олл-ина."})
