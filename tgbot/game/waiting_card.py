"""The list of those whom the table is waiting for. It keeps itself current until it is empty."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from domain.game.state import Deadline
from domain.game.system import Owed
from tgbot.game.absence_text import away_mark
from tgbot.game.call import MOST_NAMES
from tgbot.game.cards import Button, Card
from tgbot.game.deadline_text import deadline_name
from tgbot.game.due_text import dues_read_otherwise
from tgbot.game.party import awaited, owed_buttons, owed_text
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.scene_text import by_scene
from tgbot.game.stage import AnyStage, Report
from tgbot.game.telling import named_keyboard
from tgbot.markup import bold

_KEY = "waiting"


def waiting_card(stage: AnyStage) -> Card | None:
    owed, hanging = _pending(stage)
    if not owed and not hanging:
        return None
    text = lines(
        bold("Ждём"),
        *by_scene((stage.world.scene_in(each.scene), _owed_line(stage, each)) for each in owed),
        *(f"{stage.mention_gms()} — решение ({deadline_name(stage, d)}), /timers" for d in hanging),
    )
    return Card(text, named_keyboard(buttons_for(stage, owed), stage), _KEY)


def _owed_line(stage: AnyStage, owed: Owed) -> str:
    """The list is a nudge, which someone who is away does not get."""
    away = away_mark(stage, stage.game.character(owed.character).owner)
    who = stage.name(owed.character) if away else stage.mention(owed.character)
    return dotted(f"{who} — {owed_text(stage, owed)}", away)


def waiting_refresh(report: Report[Any]) -> list[Card]:
    before, after = report.before, report.after
    is_same = before.world is after.world or _listed(before) == _listed(after)
    if is_same and not dues_read_otherwise(report):
        return []
    over = Card("Из этого списка больше никого не ждём.", key=_KEY, final=True)
    return [replace(waiting_card(after) or over, refresh=True, pace="board")]


def _listed(stage: AnyStage) -> object:
    """All that the list is drawn from."""
    world = stage.world
    return _pending(stage), world.scenes, world.away, world.dues


def _pending(stage: AnyStage) -> tuple[list[Owed], list[Deadline]]:
    hanging = [each for each in stage.world.deadlines.values() if each.awaits_gm]
    return awaited(stage)[:MOST_NAMES], hanging


def buttons_for(stage: AnyStage, owed: list[Owed]) -> Iterator[Button]:
    """Buttons that would read alike get the numbers of what they answer."""
    ids = {button: each.id for each in owed for button in owed_buttons(stage, each)}
    alike = Counter((button.label, button.about) for button in ids)
    for button, id in ids.items():
        number = f" {action_number(id)}" * (alike[button.label, button.about] > 1)
        yield replace(button, label=button.label + number)
