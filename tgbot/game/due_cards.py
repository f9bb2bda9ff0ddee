"""Reminders, the GM's card at a deadline, and the news of a change to one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from domain.game.absences import is_player_away
from domain.game.alarms import DueAlarm, DueExpired, DueReminded
from domain.game.debts import open_waits
from domain.game.dues import DueSet
from domain.game.post_requests import PostSettled, PostsRequested
from domain.game.waits import Wait
from tgbot.game.absence_text import AWAY
from tgbot.game.cards import Button, Card, keyboard
from tgbot.game.due_text import moment_text, wait_title
from tgbot.game.party import owed_buttons
from tgbot.game.request_cards import terms_line
from tgbot.game.russian import action_number, dotted, lines, listed
from tgbot.game.stage import AnyStage, Report
from tgbot.game.telling import action_card, named_keyboard

_MOST_RULED_ON = 10


def due_cards(report: Report[Any]) -> list[Card] | None:
    """None for an action that is about something else."""
    action, stage = report.action, report.after
    if action.first(DueAlarm):
        return [_alarm_card(stage, list(action.all(DueReminded)), list(action.all(DueExpired)))]
    if action.first(PostsRequested):
        return []  # Its card is one of the open ones.
    settled = action.first(PostSettled)
    if settled and settled.request not in stage.world.post_requests and not settled.skipped:
        called = stage.mention_gms()
    elif all(isinstance(event, DueSet) for event in action.events):
        waits = open_waits(stage.presenter.system, stage.world)
        owed = (each for event in action.all(DueSet) for each in waits.get(event.due.wait, ()))
        called = _names(stage, (each.character for each in owed), calling=True)
    else:
        return None
    card = action_card(action, stage)
    return [replace(card, text=lines(card.text, called and f"🔔 {called}"))]


def _names(stage: AnyStage, characters: Iterable[int], *, calling: bool) -> str:
    def name(who: int) -> str:
        if is_player_away(stage.world, who, stage.now):
            return f"{stage.name(who)} ({AWAY})"
        return stage.mention(who) if calling else stage.name(who)

    return listed(map(name, dict.fromkeys(characters)))


def _subject(stage: AnyStage, wait: Wait) -> str:
    if rolls := stage.world.requests.get(wait.id) or stage.world.answered.get(wait.id):
        return dotted(wait_title(wait), terms_line(stage, rolls))
    posts = stage.world.post_requests.get(wait.id)
    return dotted(wait_title(wait), posts.reason if posts else "")


def _alarm_card(stage: AnyStage, reminded: list[DueReminded], expired: list[DueExpired]) -> Card:
    """All that rang at once is one message, or an outage would leave a pile."""
    reminded = [each for each in reminded if each.characters]
    paragraphs = [
        lines(
            f"⏰ Дедлайн прошёл: {_subject(stage, each.due.wait)}",
            f"Срок: {moment_text(stage, each.due.at)}",
            # Those whom the reminder has missed get it now.
            f"Нет ответа: {_names(stage, each.characters, calling=not each.due.reminded)}",
        )
        for each in expired
    ]
    paragraphs += (
        lines(
            f"⏰ Напоминание: {_subject(stage, each.due.wait)}",
            f"Срок: {moment_text(stage, each.due.at)}",
            f"Ждём: {_names(stage, each.characters, calling=True)}",
        )
        for each in reminded
    )
    owners = (stage.game.character(who).owner for each in reminded for who in each.characters)
    called = f"🔔 {stage.mention_gms()}" if expired or None in owners else ""
    ruled_on = [each.due.wait for each in expired[:_MOST_RULED_ON]]
    rulings = (row for wait in ruled_on for row in keyboard(ruling_buttons(wait, len(expired) > 1)))
    answers = named_keyboard(_answers(stage, reminded), stage)
    return Card(lines("\n\n".join(paragraphs), called), (*rulings, *answers))


def ruling_buttons(wait: Wait, is_one_of_several: bool) -> list[Button]:
    number = f" {action_number(wait.id)}" * is_one_of_several
    return [
        Button(f"Бросить за него{number}", f"actfor {wait.key}", debounced=True),
        Button(f"Пропустить{number}", f"skipdue {wait.key}"),
        Button(f"Продлить{number}", f"setdue {wait.key} продлить", debounced=True),
    ]


def _answers(stage: AnyStage, reminded: list[DueReminded]) -> Iterator[Button]:
    waits = open_waits(stage.presenter.system, stage.world)
    for event in reminded:
        number = f" {action_number(event.due.wait.id)}" * (len(reminded) > 1)
        for owed in waits.get(event.due.wait, ()):
            for button in owed_buttons(stage, owed):
                if button.about in event.characters:
                    yield replace(button, label=button.label + number)
