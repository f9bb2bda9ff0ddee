"""Game time: `/timers`, `/time`, `/pause` and `/resume`."""

import re
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial

from domain.dice.play.amounts import RollAmount
from domain.game import limits, sessions
from domain.game import timers as rules
from domain.game.alarms import SoundAlarm
from domain.game.refusals import GmOnly
from domain.game.state import Deadline
from domain.game.turn import Command
from tgbot.game.call import CONFIRMED, STALE_BUTTON, AnyCall
from tgbot.game.cards import Ask, Button, Card, Result, keyboard
from tgbot.game.deadline_text import (
    clock_line,
    deadline_label,
    deadline_line,
    ruling,
)
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain, explain_with, offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.expressions.spans import RolledSpan, take_rolled_span
from tgbot.parsing.leftovers import Stray
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.strays import ONE_AT_A_TIME
from tgbot.parsing.targets import take_exceptions
from tgbot.parsing.vocabulary import Keywords, Vocabulary
from tgbot.parsing.words import Words

_RULINGS = {"apply": rules.ApplyDeadline, "rescue": rules.Rescue, "cancel": rules.CancelDeadline}
_CHANGES = Keywords(
    {"cancel": ("отменить", "отмена", "снять", "убрать", "стоп"), "extend": ("продлить",)}
)
_MINUTES = r"[0-9]{1,6}(?:\.[0-9]+)?"
_SPANS = ("5 мин", "10 мин", "15 мин", "30 мин", "1 ч", "2 ч", "8 ч", "24 ч")
_ANOTHER_SPAN = Stray(
    re.compile(r"(?<![^\s,;])[0-9]++(?:ч|м|мин)(?!\w)|(?<=[,;] )[0-9]++ (?:ч|мин)\w*+"),
    hint=ONE_AT_A_TIME,
)
_TIME_AFTER_NAME = re.compile(r"\s(?=через\s|\+?[0-9]|полчаса)", re.IGNORECASE)


@verb(
    "timers сроки таймер таймеры",
    summary="Идущие сроки и таймеры",
    help="Мастер может продлить или снять срок, а ещё завести свой таймер, который только звонит.",
    examples=("/timers 15м смена караула", "/timers"),
)
def timers(call: AnyCall) -> Result:
    stage, words = call.stage, call.words()
    running = sorted(stage.world.deadlines.values(), key=lambda deadline: deadline.due)
    if not words:
        return _listing(call, running)
    if not call.is_gm:
        raise GmOnly
    if words.take_keyword("свой", "новый") and not words:
        raise Ambiguous("Через сколько позвонить?", zip(_SPANS, _SPANS, strict=True))
    # «15м Лом идёт» sets a timer, and «Лом +15м» extends Лом's deadline.
    if span := _take_span(words):
        words.expect(_ANOTHER_SPAN)
        return for_span(span, partial(rules.SetTimer, name=" ".join(words.rest().split())))
    names = Vocabulary({each.key: (each.name,) for each in running if each.name})
    change, character, timer = Slot(_CHANGES), Slot(call.cast()), Slot(names)
    by = Slot(_take_span)
    fill(words, change, character, timer, by)
    if words and (change.value or by.value):
        raise Invalid(f"Не знаю срока {quote(words.next_word)}. Их список: /timers")
    if words:
        return _timer_named_first(words.text)
    found = [
        each
        for each in running
        if character.value in (None, each.character) and timer.value in (None, each.key)
    ]
    if not found:
        raise Invalid("Такого срока сейчас нет.")
    if isinstance(by.value, RolledSpan):
        raise Invalid("Срок продлевают на точное время, без кубиков.")
    minutes = f"{by.value.total_seconds() / 60:g}" if by.value else ""
    action = "cancel" if change.value == "cancel" else minutes
    if len(found) == 1:
        return _rule(call, found[0].key, found[0].number, action)
    return Ask("Какой срок?", keyboard(_deadline_buttons(stage, found, action)))


def _take_span(words: Words) -> RolledSpan | timedelta | None:
    return take_rolled_span(words) or words.take_duration()


def for_span(span: RolledSpan | timedelta, command: Callable[[timedelta], Command]) -> Command:
    if isinstance(span, timedelta):
        return command(span)
    expression, unit = span
    most = limits.DURATION // unit
    return RollAmount(expression, lambda n: command(n * unit), (), 0, most, up_to_the_most=True)


def _timer_named_first(text: str) -> Command:
    """«обход через 15 минут»."""
    name, *rest = _TIME_AFTER_NAME.split(text, maxsplit=1)
    words = Words("".join(rest))
    if span := _take_span(words):
        whole = Words(f"{name} {words.verbatim()}").verbatim()
        return for_span(span, partial(rules.SetTimer, name=" ".join(whole.split())))
    raise Invalid(f"Не вижу, через сколько звонить таймеру {quote(name)}.")


def _deadline_buttons(stage: AnyStage, among: list[Deadline], action: str) -> Iterable[Button]:
    for deadline in among:
        yield Button(deadline_label(stage, deadline), ruling(action, deadline))


def _listing(call: AnyCall, running: list[Deadline]) -> Result:
    stage = call.stage
    listing = (deadline_line(stage, deadline) for deadline in running)
    text = lines(bold("Сроки") if running else "Сроков сейчас нет.", *listing, clock_line(stage))
    if not call.is_gm:
        return Card(text)
    buttons = [*_deadline_buttons(stage, running, ""), Button("Свой таймер", "timers свой")]
    return Ask(text, keyboard(buttons), cancel=False)


@button_verb("deadline", gm=True)
def deadline_ruling(call: AnyCall) -> Result:
    rulings = "|".join(_RULINGS)
    key, number, action = call.button_args(rf"(\S+) ([0-9]{{1,9}}) ?({rulings}|{_MINUTES})?")
    return _rule(call, key, int(number), action)


def _rule(call: AnyCall, key: str, number: int, action: str) -> Result:
    if action in _RULINGS:
        return _RULINGS[action](key, number)
    if action:
        return rules.ExtendDeadline(key, number, timedelta(minutes=float(action)))
    deadline = call.stage.world.deadlines.get(key)
    if deadline is None or deadline.number != number:
        raise rules.DeadlineGone
    actions = {"+10 мин": "10", "+30 мин": "30", "+1 ч": "60", "Снять срок": "cancel"}
    if deadline.awaits_gm:
        actions |= {"Применить": "apply", "Успели": "rescue"}
    buttons = (Button(label, ruling(action, deadline)) for label, action in actions.items())
    return Ask(deadline_line(call.stage, deadline), keyboard(buttons))


@verb(
    "time время",
    summary="Промотать время",
    help="Для всех или для названных. Если за это время выйдет срок, я сначала покажу, что будет.",
    examples=("/time +20м", "/time +8ч Лом", "/time +1м30с"),
    gm=True,
)
def time(call: AnyCall) -> Result:
    words = call.words()
    confirmed = call.pressed and words.take_keyword(CONFIRMED)
    everyone = Slot(Words.take_everyone)
    span, who = Slot(_take_span), Slot(call.cast(), most=limits.CHARACTERS)
    fill(words, span, everyone, who)
    living = [each.id for each in call.stage.world.living()]
    left_out = [] if who.values else take_exceptions(words, call.cast(), living)
    fill(words, span)
    if words and span.value is None:
        raise Invalid(f"Не понимаю {quote(words.next_word)}: это не время и не имя.")
    if span.value is None:
        options = ((f"+{each}", f"{each} {call.args}") for each in _SPANS)
        raise Ambiguous("Сколько прошло?", options)
    replied = [call.replied_character.id] if call.replied_character else []
    named = [] if everyone.value else who.values or replied
    if left_out or everyone.value:
        here = [each.id for each in call.in_scene(call.stage.world.living())]
        is_for_some = left_out or call.narrowing.everyone
        if is_for_some and not (named := [id for id in here if id not in left_out]):
            raise Invalid("Не осталось никого, для кого мотать время.")
    if words and not named and not everyone.value:
        question = f"Персонажа {quote(words.next_word)} я не знаю. Промотать время для всех?"
        raise Ambiguous(question, [("Да, для всех", f"все {words.text}")])
    words.expect(_ANOTHER_SPAN)
    characters, reason = tuple(dict.fromkeys(named)), words.rest()
    return for_span(span.value, lambda by: rules.SkipTime(by, characters, confirmed, reason))


@explain.register
def _(refusal: rules.SkipCrossesDeadlines, call: AnyCall) -> Ask:
    stage = call.stage
    seen = (event.seen_by(stage.viewer, stage.game) for event in refusal.events)
    text = lines(
        bold("Если промотать время, случится вот что"), *(tell(e, stage) for e in seen if e)
    )
    return Ask(text, ((Button("Да, промотать", f"time {CONFIRMED} {call.args}", "danger"),),))


@verb("pause пауза", summary="Остановить часы", examples=("/pause", "/pause обед"), gm=True)
def pause(call: AnyCall) -> Result:
    return sessions.Pause(call.words().rest())


@verb("resume дальше продолжить", summary="Пустить часы", examples=("/resume",), gm=True)
def resume(call: AnyCall) -> Result:
    return sessions.Resume(call.words().rest())


def _pause_mark(stage: AnyStage) -> str:
    """Game time stands still in a pause, so it tells one pause from the next."""
    return str(stage.ledger.clock.elapsed // timedelta(microseconds=1))


def _unpause_button(stage: AnyStage) -> Button:
    return Button("Пустить часы", f"unpause {_pause_mark(stage)}")


@button_verb("unpause", gm=True)
def unpause(call: AnyCall) -> Result:
    if call.stage.ledger.clock.paused and call.args != _pause_mark(call.stage):
        raise Invalid("Эта кнопка от прежней паузы. Закончить нынешнюю: /resume")
    return sessions.Resume()


@button_verb("tick")
def tick(call: AnyCall) -> Result:
    """The clock's own line. It is no member of the game."""
    if call.member:
        raise Invalid(STALE_BUTTON)
    return SoundAlarm()


@tell.register
def _(event: sessions.ClocksStopped, stage: AnyStage) -> str:
    return dotted("⏸ Часы остановлены: сроки не идут", event.reason)


@offer.register
def _(event: sessions.ClocksStopped, stage: AnyStage) -> Iterable[Button]:
    if not stage.ledger.ended:
        yield _unpause_button(stage)


@tell.register
def _(event: sessions.ClocksStarted, stage: AnyStage) -> str:
    return dotted("▶️ Часы снова идут", event.reason)


@tell.register
def _(event: sessions.SessionStarted, stage: AnyStage) -> str:
    return dotted(f"Сессия {event.number} открыта", event.title)


@offer.register
def _(event: sessions.SessionStarted, stage: AnyStage) -> Iterable[Button]:
    if stage.ledger.clock.paused:
        yield _unpause_button(stage)


@tell.register
def _(event: sessions.SessionEnded, stage: AnyStage) -> str:
    return f"Сессия {event.number} окончена"


explain_with(
    {
        sessions.AlreadyPaused: "Часы уже стоят. Пустить их: /resume",
        sessions.NotPaused: "Паузы нет: игра и так идёт.",
        sessions.NoOpenSession: "Сессия уже закрыта. Открыть новую: /session начало",
        rules.DeadlineGone: "С этим сроком уже всё решено.",
        rules.BadDuration: "Время должно быть больше нуля и не больше года.",
    }
)
