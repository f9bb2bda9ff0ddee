"""`/due`: listing calendar deadlines and changing them, and the GM's buttons when one is over."""

import re
from collections.abc import Callable, Iterable

from domain.challenges import CHALLENGE
from domain.game import dues as rules
from domain.game.debts import open_waits
from domain.game.system import Owed
from domain.game.turn import Command, Together
from domain.game.waits import POST, REQUEST, Wait
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Card, Instead, Prompt, Result, keyboard, shortened
from tgbot.game.due_text import due_text, quiet_text, wait_title
from tgbot.game.party import owed_buttons, owed_text
from tgbot.game.russian import action_number, lines, listed
from tgbot.game.stage import AnyStage
from tgbot.game.timed import (
    ANOTHER,
    STAMP,
    UNTIL_WHEN,
    choices,
    doubt_text,
    moment_of,
    needed_moment,
)
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold
from tgbot.parsing.dates.reading import read_moment
from tgbot.parsing.durations import DURATION, duration
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.text import fold
from tgbot.parsing.vocabulary import Keywords

_REMOVE, _EXTEND, _TYPE = "снять", "продлить", "?"
_ORDERS = Keywords(
    {
        _REMOVE: (_REMOVE, "убрать", "отменить", "отмена", "удалить", "сброс", "выкл", "нет"),
        _EXTEND: (_EXTEND, "продли", "ещё"),
        "": ("перенести", "поставить", "изменить"),
    }
)
_READY_MADE = ("До завтра", "Через 2 дня", "Через 3 дня", "Через неделю")
_EXTENSIONS = ("+3 часа", "+1 день", "+2 дня", "+7 дней")
_SKIPS = {REQUEST: "skipanswer", POST: "skipposts", CHALLENGE: "backoff"}

Waits = dict[Wait, list[Owed]]


@verb(
    "due дедлайн дедлайны",
    summary="Дедлайны по календарю",
    help="Показывает, кого и до какого времени ждём. Мастер ставит, продлевает и снимает дедлайн; "
    "если ждут нескольких, называет номер или имя. Срок можно дописать и прямо к /check или "
    "/waiting. За три часа я напомню должникам, а в срок позову мастера.",
    examples=("/due до завтра", "/due продлить на 2 дня", "/due снять", "/due"),
    gm=True,
    open_to_all=lambda call: not call.args,
)
def due(call: AnyCall) -> Result:
    stage, words, waits = call.stage, call.words(), _open(call.stage)
    if not words:
        return _listing(call, waits)
    order = words.take(_ORDERS)
    number = character = None
    everyone = False
    if not read_moment(words.leftover().text, stage.local(call.now)):
        everyone = words.take_everyone()
        number = words.take_reference()
        character = words.take_name(call.cast(guesses=False))
    order = f"{order or words.take(_ORDERS) or ''} {words.verbatim()}".strip()
    if order not in ("", _REMOVE, _EXTEND):
        # Or the GM would answer a question, and only then be refused.
        needed_moment(call, order.removeprefix(_EXTEND))
    if number is not None:
        meant = [wait for wait in waits if wait.id == number]
        if not meant:
            raise Invalid(f"По {action_number(number)} никого не ждём. Список: /due")
    elif character is not None:
        if not (meant := _owed_by(character, waits)):
            return _nobody_owes(f"{stage.name(character)} ничего не задерживает.", character, order)
    elif not (meant := list(waits) if everyone else _at_hand(call, waits)):
        return _nobody_owes("Сейчас никого не ждём.", None, order)
    if order == _REMOVE:
        meant = [wait for wait in meant if wait.key in stage.world.dues] or meant[:1]
    if len(meant) == 1 or everyone:
        return Instead(_line(meant, order))
    buttons = [Button(_label(wait), _line([wait], order)) for wait in meant[:MOST_NAMES]]
    text = lines("Для чего?", *(_entry(stage, wait, waits[wait]) for wait in meant[:MOST_NAMES]))
    return Ask(text, keyboard([*buttons, Button("Для всего этого", _line(meant, order))]))


def _open(stage: AnyStage) -> Waits:
    return open_waits(stage.presenter.system, stage.world)


def _owed_by(character: int, waits: Waits) -> list[Wait]:
    return [wait for wait, owed in waits.items() if any(o.character == character for o in owed)]


def _at_hand(call: AnyCall, waits: Waits) -> list[Wait]:
    """Those of the card or the player replied to, or else of this topic, or else all."""
    on_the_card = re.findall(r"№([0-9]+)", call.reply.text)
    return (
        [wait for wait in waits if str(wait.id) in on_the_card]
        or (call.replied_character and _owed_by(call.replied_character.id, waits))
        or [
            wait for wait, owed in waits.items() if owed[0].scene == call.scene and not call.private
        ]
        or list(waits)
    )


def _nobody_owes(why: str, character: int | None, order: str) -> Ask:
    if order.startswith((_REMOVE, _EXTEND)):
        raise Invalid(why)
    whom = f"#{character}" if character else ""
    line = f"waiting {whom} срок {order}" if order else f"askpost {whom}"
    return Ask(f"{why} Попросить пост к сроку?", ((Button("Ждать пост", line),),))


def _line(waits: Iterable[Wait], order: str) -> str:
    return f"setdue {','.join(wait.key for wait in waits)} {order}".strip()


def _label(wait: Wait) -> str:
    return shortened(wait_title(wait).capitalize())


def _entry(stage: AnyStage, wait: Wait, owed: list[Owed]) -> str:
    names = listed(dict.fromkeys(stage.name(each.character) for each in owed))
    until = due_text(stage, wait)
    return lines(f"{_label(wait)}: {names}", f"⏰ {until}" if until else "Без дедлайна")


def _listing(call: AnyCall, waits: Waits) -> Result:
    stage, dues = call.stage, call.stage.world.dues
    timed = sorted((wait for wait in waits if wait.key in dues), key=lambda w: dues[w.key].at)
    shown = list(dict.fromkeys((*timed, *waits)))[:MOST_NAMES]
    quiet = stage.world.quiet_hours
    head = lines(
        bold("Дедлайны") if timed else "Дедлайнов сейчас нет.",
        f"🌙 Тишина {quiet_text(quiet)}" if timed and quiet.length else "",
    )
    text = "\n\n".join((head, *(_entry(stage, wait, waits[wait]) for wait in shown)))
    if not call.is_gm:
        return Card(text)
    buttons = [Button(_label(wait), _line([wait], "")) for wait in shown]
    buttons += Button("Ждать пост…", "askpost"), Button("По умолчанию…", "settings дедлайн")
    return Ask(text, keyboard(buttons), cancel=False)


@button_verb("askpost", gm=True)
def ask_post(call: AnyCall) -> Result:
    line = f"waiting {call.args}"
    buttons = [Button(each, f"{line} {each.lower()}") for each in _READY_MADE]
    return Ask(
        "До какого времени ждём пост?", keyboard([*buttons, Button(ANOTHER, f"retime {line}")])
    )


def _by_keys(stage: AnyStage, keys: str) -> Waits:
    waits = {wait: owed for wait, owed in _open(stage).items() if wait.key in keys.split(",")}
    if not waits:
        raise rules.NobodyOwes
    return waits


@button_verb("setdue", gm=True)
def set_due(call: AnyCall) -> Result:
    """`setdue KEY,KEY [ORDER]`: the order as it is typed after `/due`, or a stamp after «@»."""
    stage = call.stage
    keys, order = call.button_args(r"(\S+) ?(.*)")
    waits = _by_keys(stage, keys)
    if order in ("", _EXTEND):
        return _menu(stage, waits)
    if order == _TYPE:
        return Prompt(UNTIL_WHEN, _line(waits, ""))
    if order == _REMOVE:
        timed = [wait for wait in waits if wait.key in stage.world.dues]
        return _for_each(timed or waits, rules.RemoveDue)
    if re.fullmatch(f"@{STAMP}", order):
        return _for_each(waits, lambda wait: rules.SetDue(wait, moment_of(order[1:])))
    typed = order.removeprefix(_EXTEND).strip()
    if order.startswith((_EXTEND, "+")) and (span := DURATION.fullmatch(fold(typed))):
        by = duration(span)
        return _for_each(waits, lambda wait: rules.ExtendDue(wait, by))
    reading = needed_moment(call, typed)
    if reading.doubt:
        options = [(label, f"{keys} @{stamp}") for label, stamp in choices(stage, reading)]
        raise Ambiguous(doubt_text(typed, reading), [*options, (ANOTHER, f"{keys} {_TYPE}")])
    return _for_each(waits, lambda wait: rules.SetDue(wait, reading.moments[0]))


def _for_each(waits: Iterable[Wait], command: Callable[[Wait], Command]) -> Command:
    first, *others = map(command, waits)
    return Together((first, *others)) if others else first


def _menu(stage: AnyStage, waits: Waits) -> Ask:
    has_due = any(wait.key in stage.world.dues for wait in waits)
    orders = {each: each for each in (_EXTENSIONS if has_due else _READY_MADE)} | {ANOTHER: _TYPE}
    if has_due:
        orders["Снять дедлайн"] = _REMOVE
    entries = (_entry(stage, wait, owed) for wait, owed in list(waits.items())[:MOST_NAMES])
    buttons = (Button(label, _line(waits, order)) for label, order in orders.items())
    question = "На сколько продлить?" if has_due else "До какого времени ждём?"
    return Ask(lines(*entries, question), keyboard(buttons, 2))


def _one(call: AnyCall, key: str) -> tuple[Wait, list[Owed]]:
    return next(iter(_by_keys(call.stage, key).items()))


@button_verb("notdue", gm=True)
def not_a_due(call: AnyCall) -> Result:
    return rules.DisownDue(_one(call, call.args)[0])


@button_verb("actfor", gm=True)
def act_for(call: AnyCall) -> Result:
    """«Бросить за него»: the first thing that the absent player could have tapped."""
    stage = call.stage
    key, who = call.button_args(r"(\S+)(?: #([0-9]{1,18}))?")
    owed = [each for each in _one(call, key)[1] if who in ("", str(each.character))]
    if not owed:
        raise rules.NobodyOwes
    if len(owed) > 1:
        debtors = (stage.game.character(each.character) for each in owed)
        raise call.which_character("За кого бросить?", debtors, f"{key} {{}}")
    (debt,) = owed
    buttons = owed_buttons(stage, debt)
    if debt.kind == POST:
        return Instead(f"roll #{debt.character}")
    if buttons and (debt.kind == REQUEST or debt.round):
        return Instead(buttons[0].line)
    # A reroll, say, spends something, and is not made at the first tap.
    return Ask(f"{stage.name(debt.character)} — {owed_text(stage, debt)}", keyboard(buttons))


@button_verb("skipdue", gm=True)
def skip_due(call: AnyCall) -> Result:
    wait, (first, *_) = _one(call, call.args)
    if first.kind in _SKIPS:
        return Instead(f"{_SKIPS[first.kind]} {first.id}")
    line = call.stage.presenter.skip_line(call.stage, first)
    return Instead(line) if line else rules.RemoveDue(wait)
