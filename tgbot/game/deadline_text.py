"""How deadlines are written, and the GM's buttons on their cards."""

from collections.abc import Iterable

from domain.game.deadlines import (
    GRACE,
    DeadlineExtended,
    DeadlineNeared,
    DeadlinePassed,
    DeadlineQuestioned,
    DeadlineResumed,
    DeadlineStarted,
    DeadlineStopped,
    RescuedInTime,
)
from domain.game.state import Deadline, Pace
from domain.game.timers import TimeSkipped
from tgbot.game.cards import LABEL_WIDTH, Button, shortened
from tgbot.game.russian import about, dotted, duration, lines, listed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import offer, tell

_SHORTEST_NAME = 10


def deadline_name(stage: AnyStage, deadline: Deadline, *, named: bool = True) -> str:
    """«Лом: смерть от ран», «таймер «обход»»."""
    if deadline.character is None:
        return f"таймер «{deadline.name}»" if deadline.name else "таймер"
    what = stage.presenter.deadline_title(deadline)
    return f"{stage.name(deadline.character)}: {what}" if named else what


def deadline_label(stage: AnyStage, deadline: Deadline) -> str:
    """For a button. A long name gives way, so that it still says what is counting down."""
    what = deadline_name(stage, deadline, named=False)
    if deadline.character is None:
        return shortened(what)
    room = LABEL_WIDTH[1] - len(": ")
    name = stage.name(deadline.character)
    if len(name + what) > room:
        what = deadline.name or what
    who = shortened(name, max(room - len(what), _SHORTEST_NAME))
    return f"{who}: {shortened(what, room - len(who))}"


def deadline_line(stage: AnyStage, deadline: Deadline, *, named: bool = True) -> str:
    """With the hour too, since a card is read long after it is written."""
    clock = stage.ledger.clock
    name = deadline_name(stage, deadline, named=named)
    if deadline.awaits_gm:
        return f"⏳ {name} — срок вышел, решает мастер"
    left = f"через {about(deadline.due - clock.read(stage.now))}"
    if moment := clock.when(deadline.due):
        same_day = stage.local(moment).date() == stage.local(stage.now).date()
        return f"⏳ {name} — {left}, {stage.local(moment):{'' if same_day else '%d.%m '}в %H:%M}"
    return f"⏳ {name} — {left} игрового времени"


def clock_line(stage: AnyStage) -> str:
    """Why the deadlines stand still, if they do."""
    clock = stage.ledger.clock
    if clock.pace is Pace.BY_POST:
        return "Игра идёт по переписке: время двигает мастер, /time"
    return "⏸ Часы стоят. Пустить их может мастер: /resume" if clock.paused else ""


def ruling(action: str, deadline: Deadline) -> str:
    return f"deadline {deadline.key} {deadline.number} {action}"


@tell.register
def _(event: DeadlineStarted, stage: AnyStage) -> str:
    return f"⏳ {deadline_name(stage, event.deadline)} — через {duration(event.left)}"


@tell.register
def _(event: DeadlineResumed, stage: AnyStage) -> str:
    name = deadline_name(stage, event.deadline)
    return f"⏳ Отсчёт идёт дальше. {name} — через {about(event.left)}" if event.left else ""


@tell.register
def _(event: DeadlineExtended, stage: AnyStage) -> str:
    name = deadline_name(stage, event.deadline)
    return f"⏳ {name} — ещё {duration(event.by)}, теперь через {about(event.left)}"


@tell.register
def _(event: DeadlineStopped, stage: AnyStage) -> str:
    return f"⏹ Отсчёт остановлен ({deadline_name(stage, event.deadline)})"


@tell.register
def _(event: DeadlinePassed, stage: AnyStage) -> str:
    return f"⏰ Срок вышел ({deadline_name(stage, event.deadline)})"


@tell.register
def _(event: RescuedInTime, stage: AnyStage) -> str:
    return lines(
        f"🛟 Успели: помощь пришла в срок ({deadline_name(stage, event.deadline)})",
        "Смерть наступила от другого и остаётся в силе. Вернуть к жизни: /revive"
        * event.stays_dead,
    )


@tell.register
def _(event: DeadlineNeared, stage: AnyStage) -> str:
    return f"⚠️ {deadline_name(stage, event.deadline)} — через {about(event.left)}"


@tell.register
def _(event: DeadlineQuestioned, stage: AnyStage) -> str:
    late = f" {about(event.late_by)} назад" if event.late_by > GRACE else ""
    return f"❓ Срок вышел{late} ({deadline_name(stage, event.deadline)}). Решает мастер."


@tell.register
def _(event: TimeSkipped, stage: AnyStage) -> str:
    whom = f" ({listed(map(stage.name, event.characters))})" if event.characters else ""
    return dotted(f"⏩ Игровое время: +{duration(event.duration)}{whom}", event.reason)


@offer.register
def _(event: DeadlinePassed, stage: AnyStage) -> Iterable[Button]:
    deadline = event.deadline
    if deadline.only_rings or deadline.character is None:
        return
    # A skip can pass several deadlines: the rescue is offered for each character's last.
    passed = [each for each in stage.world.passed.values() if each.character == deadline.character]
    if passed and passed[-1].key == deadline.key:
        yield Button("Успели", ruling("rescue", deadline), "success", about=deadline.character)


@offer.register
def _(event: DeadlineQuestioned, stage: AnyStage) -> Iterable[Button]:
    deadline, who = event.deadline, event.deadline.character
    yield Button("Применить", ruling("apply", deadline), "danger", about=who)
    yield Button("Успели", ruling("rescue", deadline), "success", about=who)
    yield Button("Ещё 10 минут", ruling("10", deadline), about=who)
