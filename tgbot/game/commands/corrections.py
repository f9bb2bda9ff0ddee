"""`/undo` and «Вернуть»."""

import re
from dataclasses import replace
from typing import Any

from domain.game import undo as rules
from domain.game.fold import HistoryCorrected
from domain.game.visibility import view_action
from eventstore import history, people
from eventstore.history import Search
from tgbot.game.call import AnyCall
from tgbot.game.cards import (
    Ask,
    Button,
    Card,
    Instead,
    Notice,
    Performance,
    Result,
)
from tgbot.game.effects import Store
from tgbot.game.reports import gist
from tgbot.game.russian import action_number, dotted, first_few, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain, explain_with, sentences, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold, brief
from tgbot.parsing.errors import Ambiguous
from tgbot.parsing.leftovers import with_reason
from tgbot.parsing.speech import counts_something, measures_something
from tgbot.parsing.text import fold_in_place
from tgbot.parsing.words import Words

_MOST_LISTED = 15
_LONGEST_SHOWN = 400
_NUMBER_NEXT = r"(?= *(?:[№#] *|[сc])?[0-9])"
_FROM = re.compile(r"(?:с|от)(?= +[№#сc]?[0-9]+ +(?:по|до) )")
_UP_TO = re.compile(rf"(?:-|по|до){_NUMBER_NEXT}")
_AND = re.compile(rf"и{_NUMBER_NEXT}")
_REASON = re.compile("причина:")


def _numbers(numbers: tuple[int, ...]) -> str:
    return first_few(map(action_number, numbers), _MOST_LISTED)


def about_replied_card(call: AnyCall) -> Result:
    """Run the command again with the number written out, which a later question then keeps."""
    numbers = [action_number(number) for number in dict.fromkeys(call.reply.numbers)]
    if len(numbers) > 1:
        options = ((number, f"{number} {call.args}") for number in numbers)
        raise Ambiguous("На этой карточке несколько действий. Какое?", options)
    return Instead(f"{call.verb} {numbers[0]} {call.args}")


async def last_here(call: AnyCall, *labels: tuple[str, ...]) -> tuple[str, str] | None:
    """The number and the words of this topic's last action that can be undone."""
    stage = call.stage
    scene = None if call.private else call.scene
    search = Search(stage.viewer, scene=scene, labels=labels, undoable=True)
    for found in await history.find(call.lookup.log, search, 1):
        if seen := view_action(stage.game, found.standing.action, stage.viewer):
            told = brief(sentences(seen, stage), _LONGEST_SHOWN)
            return action_number(seen.number), told
    return None


def _replies_to_post(call: AnyCall) -> bool:
    return call.reply.member is not None and call.words().take_reference() is None


@verb(
    "undo отмена отменить",
    summary="Отменить действие",
    help="По номеру, ответом на карточку или последнее в этой теме. Номеров может быть несколько, "
    "можно через дефис, а после них — причина. Вместе с действием уйдут его последствия; кнопка "
    "«Вернуть» всё возвратит. В ответ на записанный пост убирает его из истории: это может и "
    "автор поста.",
    examples=("/undo 3", "/undo 3-4 опечатка", "/undo"),
    gm=True,
    everyday=True,
    open_to_all=_replies_to_post,
)
async def undo(call: AnyCall) -> Result:
    if _replies_to_post(call):
        return await _withdraw_post(call)
    words = call.words()
    ranges = _ranges(words)
    if not ranges:
        words.take_keyword("последнее", "это")
    reason = " ".join(words.rest().split())
    if len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
        return rules.Undo(ranges[0][0], reason=reason)
    if ranges:
        return rules.UndoSeveral(ranges, reason=reason)
    # Right after a number, «до 5 часов» would make a range of it.
    why = reason and with_reason(_REASON.pattern, reason)
    if call.reply.numbers:
        return about_replied_card(replace(call, args=why))
    if last := await last_here(call):
        confirm = Button("Да, отменить", f"undo {last[0]} {why}", "danger")
        return Ask(lines(bold(f"Отменить последнее действие, {last[0]}?"), last[1]), ((confirm,),))
    return Notice("Здесь нечего отменять.")


def _ranges(words: Words) -> tuple[tuple[int, int], ...]:
    """«10», «10, 11 и 14», «10-12», «с 10 по 12». A lone number is a range from itself."""
    ranges: list[tuple[int, int]] = []
    is_from_to, start = words.take_pattern(_FROM), 0
    while (first := words.take_reference()) is not None:
        _doubt_number(words, start, is_lower=bool(ranges) and first < ranges[-1][0])
        start = words.position
        last = words.take_reference() if words.take_pattern(_UP_TO) else None
        if last and not is_from_to and " " in words.text[start : words.position]:
            _doubt_number(words, start, is_lower=last < first)
        if last and first < 0:
            last = -abs(last)
        low, high = sorted((first, last or first), key=abs)
        ranges.append((low, high))
        start = words.position
        words.take_pattern(_AND)
    words.take_pattern(_REASON)
    return tuple(ranges)


def _doubt_number(words: Words, start: int, *, is_lower: bool) -> None:
    """The one just read may open a reason, from `start` on: «10 — 2 раза ударил»."""
    typed = words.text[words.last.start : words.last.end]
    if not typed.isdigit() or not words.next_word[:1].isalpha():
        return
    # The first is a number even in «3 раны не было», but not in «5 минут назад».
    is_prose = counts_something if start else measures_something
    if is_lower or is_prose(fold_in_place(words.text), words.last.end):
        question = f"«{typed}» — {'тоже ' * bool(start)}номер действия?"
        doubt = words.ask(question, [("Отменить и его" if start else "Это номер", f"№{typed}")])
        as_reason = f"{words.text[:start]} {_REASON.pattern} {words.text[start:]}"
        raise Ambiguous(question, (*doubt.options, ("Это причина", as_reason)))


async def _withdraw_post(call: AnyCall) -> Result:
    author, game = call.reply.member or 0, call.lookup.record.id
    kept = await people.posts_in(call.lookup.db, game, call.reply.message, author)
    # The same message may also be a character's description, which stays on its sheet.
    ids = set(kept) - {each.description for each in call.stage.world.characters.values()}
    if call.private or not ids:
        hint = " Чтобы отменить действие, ответьте на его карточку или назовите номер."
        return Notice("Это сообщение не записано в историю." + hint * call.is_gm)
    if author != call.member and not call.is_gm:
        return Notice("Убрать пост из истории может только его автор или мастер.")
    done = Card("🗑 Пост убран из истории. Записать снова: ответьте на него командой /record")
    return Performance(None, (done,), (Store(lambda write: people.erase_posts(write, game, ids)),))


@button_verb("along", gm=True)
def along(call: AnyCall) -> Result:
    """`along N LINE` runs the line, with the GM's consent to undo N dependants."""
    count, line = call.button_args(r"([0-9]{1,9}) (.+)")

    def agreed(command: Any) -> Any:
        return replace(command, along=int(count)) if hasattr(command, "along") else command

    return Instead(line, amend=agreed)


@explain.register
def _(refusal: rules.HasDependants, call: AnyCall) -> Ask:
    stage = call.stage
    seen = (view_action(stage.game, action, stage.viewer) for action in refusal.dependants)
    shown = [gist(action, stage) for action in seen if action and action.number]
    more = f"…и ещё {len(shown) - _MOST_LISTED}" * (len(shown) > _MOST_LISTED)
    text = lines(bold("Заодно отменится всё, что на этом держится"), *shown[:_MOST_LISTED], more)
    confirm = Button("Да, отменить всё", f"along {len(refusal.dependants)} {call.line}", "danger")
    return Ask(text, ((confirm,),))


@explain.register
def _(refusal: rules.AlreadyUndone, call: AnyCall) -> Ask | str:
    text = f"{action_number(refusal.number)} уже отменено."
    if call.pressed or (refusal.by < 0 and not call.private):
        return text
    return Ask(text, ((Button("Вернуть", f"undo {action_number(refusal.by)}"),),))


@explain.register
def _(refusal: rules.NotUndoable, call: AnyCall) -> str:
    return (
        f"{action_number(refusal.number)} отменить нельзя: начало игры, сессии, паузы, темп и "
        "мастера меняются своими командами."
    )


@explain.register
def _(refusal: rules.RestsOnCorrected, call: AnyCall) -> str:
    earlier = action_number(refusal.earlier) if refusal.earlier > 0 or call.private else "другое"
    return f"Вернуть нельзя: это действие опиралось на {earlier}, а его с тех пор исправили."


@tell.register
def _(event: HistoryCorrected, stage: AnyStage) -> str:
    return lines(
        dotted(
            f"↩️ Отменено: {_numbers(event.undone)}" if event.undone else "",
            f"↪️ Возвращено: {_numbers(event.restored)}" if event.restored else "",
        ),
        f"Причина: {event.reason}" if event.reason and event.undone + event.restored else "",
        f"Эти броски шли с прежними числами: {_numbers(event.doubtful)}. Поправить: /adjust"
        if event.doubtful
        else "",
    )


explain_with(
    {
        rules.CorrectedSince: "Это уже сделано или исправлено позже: смотрите карточки ниже.",
        rules.MixedAudiences: "Тайны отменяйте по одной, отдельно от открытых действий.",
    }
)
