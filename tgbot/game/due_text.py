"""How calendar deadlines are written."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from domain.game import dues as rules
from domain.game.alarms import DueExpired
from domain.game.quiet_hours import QuietHours
from domain.game.waits import POST, REQUEST, Wait
from tgbot.game.cards import Button
from tgbot.game.russian import action_number, day_and_month, duration, listed, plural
from tgbot.game.stage import AnyStage, Report
from tgbot.game.telling import explain_with, tell
from tgbot.parsing.zones import zone_name

NOT_A_DUE = "Это не срок"
_WEEKDAYS = ("пн", "вт", "ср", "чт", "пт", "сб", "вс")
_KINDS = {REQUEST: "проверка", POST: "пост"}


def day_and_hour(stage: AnyStage, moment: datetime) -> str:
    """«пт 6 марта, 21:00», and never «завтра»: a card is read long after it is written."""
    local = stage.local(moment)
    year = f" {local.year}" * (local.year != stage.local(stage.now).year)
    day = f"{_WEEKDAYS[local.weekday()]} {day_and_month(local)}{year}"
    return f"{day}, {local:%H:%M}"


def moment_text(stage: AnyStage, moment: datetime) -> str:
    """With its zone, since a forum's players live in many."""
    zone = stage.ledger.time_zone
    name = "мск" if zone == "Europe/Moscow" else f"({zone_name(zone)})"
    return f"{day_and_hour(stage, moment)} {name}"


def wait_title(wait: Wait) -> str:
    if wait.round:
        return f"раунд {wait.round} (бой {action_number(wait.id)})"
    return f"{_KINDS.get(wait.kind, 'ответ на')} {action_number(wait.id)}"


def due_text(stage: AnyStage, wait: Wait) -> str:
    """Empty if it has no deadline."""
    if not (due := stage.world.dues.get(wait.key)):
        return ""
    remark = ", прошёл" if due.reported else ", на паузе до /resume" * stage.ledger.clock.paused
    return moment_text(stage, due.at) + remark


def due_line(stage: AnyStage, wait: Wait) -> str:
    """For the card of what is awaited."""
    return (text := due_text(stage, wait)) and f"⏰ Дедлайн: {text}"


def due_buttons(stage: AnyStage, wait: Wait) -> list[Button]:
    due = stage.world.dues.get(wait.key)
    return [Button(NOT_A_DUE, f"notdue {wait.key}")] if due and due.words else []


def due_lines(stage: AnyStage, waits: Iterable[Wait]) -> list[str]:
    """The soonest first."""
    dues = filter(None, (stage.world.dues.get(wait.key) for wait in dict.fromkeys(waits)))
    return [
        f"⏰ {wait_title(due.wait).capitalize()}: {due_text(stage, due.wait)}"
        for due in sorted(dues, key=lambda due: due.at)
    ]


def dues_read_otherwise(report: Report[Any]) -> bool:
    """Whether a pause or another time zone has changed how the same deadlines are written."""
    was, now = report.before.ledger, report.after.ledger
    differs = (was.time_zone, was.clock.paused) != (now.time_zone, now.clock.paused)
    return differs and bool(report.after.world.dues)


def usual_text(span: timedelta | None) -> str:
    if span is None:
        return "нет"
    return duration(span) if span.seconds else plural(span.days, "день", "дня", "дней")


def quiet_text(hours: QuietHours) -> str:
    if not hours.length:
        return "выкл"
    start, end = (datetime.min + each for each in (hours.start, hours.end))
    return f"с {start:%H:%M} до {end:%H:%M}"


@tell.register
def _(event: rules.DueSet, stage: AnyStage) -> str:
    due = event.due
    if event.usual and due.wait.round:
        return ""  # The round's own card is right below.
    what = "" if due.number == due.wait.id else f", {wait_title(due.wait)}"
    was = f"{day_and_hour(stage, event.was)} → " if event.was else ""
    return f"⏰ Дедлайн{what}: {was}{moment_text(stage, due.at)}"


@tell.register
def _(event: rules.DueRemoved, stage: AnyStage) -> str:
    return f"⏰ Дедлайн снят: {wait_title(event.due.wait)}"


@tell.register
def _(event: rules.DueDisowned, stage: AnyStage) -> str:
    title = wait_title(event.due.wait).capitalize()
    # A round's reason is its fight's, and has a line of its own.
    reason = "" if event.due.wait.round else f" — «{event.reason}»"
    return f"✏️ {title}: это не срок, а пояснение{reason}"


@tell.register
def _(event: DueExpired, stage: AnyStage) -> str:
    names = listed(map(stage.name, event.characters))
    return f"⏰ Дедлайн прошёл ({names}): {wait_title(event.due.wait)}"


@tell.register
def _(event: rules.UsualDueChosen, stage: AnyStage) -> str:
    change = f"{usual_text(event.before)} → {usual_text(event.after)}"
    return f"⏰ Дедлайн для новых проверок, раундов и постов: {change}"


@tell.register
def _(event: rules.QuietHoursChosen, stage: AnyStage) -> str:
    return f"🌙 Тишина: {quiet_text(event.before)} → {quiet_text(event.after)}"


explain_with(
    {
        rules.NobodyOwes: "Здесь уже никого не ждём. Что осталось: /due",
        rules.NothingToTime: "Повторите эту команду без срока, а дедлайн поставьте через /due.",
        rules.NoDue: "Дедлайна здесь уже нет.",
        rules.DueOutOfReach: "Дедлайн должен быть в будущем, и не дальше чем через год.",
        rules.DueIsMeant: "Этот дедлайн уже меняли. Снять его: /due снять",
        rules.NoSecretDue: "У тайного дедлайна не бывает: о нём напоминают при всех.",
        rules.QuietTooLong: "Оставьте хотя бы час, в который можно напоминать.",
    }
)
