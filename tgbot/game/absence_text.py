"""How an absence is written."""

from collections.abc import Iterable

from domain.game import absences as rules
from tgbot.game.cards import Button
from tgbot.game.due_text import day_and_hour, moment_text
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain_with, offer, tell
from tgbot.markup import bold

AWAY = "в отпуске"


def away_mark(stage: AnyStage, member: int | None) -> str:
    """Empty for a player who is here."""
    if member is None or not rules.is_away(stage.world, member, stage.now):
        return ""
    until = stage.world.away[member]
    return f"🏖 {AWAY} до {day_and_hour(stage, until)}" if until else f"🏖 {AWAY}"


def _player(event: rules.AbsenceEvent, stage: AnyStage) -> str:
    characters = listed(map(stage.name, event.characters))
    if characters and event.member not in stage.people:
        return f"Игрок ({bold(characters)})"
    return bold(stage.member_name(event.member)) + f" ({characters})" * bool(characters)


@tell.register
def _(event: rules.AbsenceDeclared, stage: AnyStage) -> str:
    until = f" до {moment_text(stage, event.until)}" if event.until else ""
    return lines(
        dotted(f"🏖 {_player(event, stage)} {AWAY}{until}", event.reason),
        "Без напоминаний и проверок для «всех»" + " — до возвращения" * (not event.until),
    )


@offer.register
def _(event: rules.AbsenceDeclared, stage: AnyStage) -> Iterable[Button]:
    first = next(iter(event.characters), None)
    yield Button("Снова в игре", f"away игрок {event.member} вернулся", about=first)


@tell.register
def _(event: rules.AbsenceEnded, stage: AnyStage) -> str:
    return f"👋 {_player(event, stage)} снова в игре"


@offer.register
def _(event: rules.AbsenceEnded, stage: AnyStage) -> Iterable[Button]:
    yield Button("Что было без меня", "catchup", debounced=True)


explain_with(
    {
        rules.NotYourAbsence: "Чужой отпуск отмечает только мастер.",
        rules.NotAway: "Отпуска сейчас нет: игрок и так в игре.",
        rules.ReturnIsPast: "Этот день уже прошёл. Напишите, до какого числа отпуск.",
    }
)
