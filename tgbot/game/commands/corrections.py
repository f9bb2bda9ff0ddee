"""`/undo`, «Вернуть» and `/adjust`."""

import re
from contextlib import suppress
from dataclasses import replace
from inspect import iscoroutinefunction
from typing import Any

from domain.dice.play.adjusting import AdjustAnyRoll, WhichResult
from domain.dice.play.amounts import RollAmount
from domain.game import undo as rules
from domain.game.adjust import NoRollToAdjust, WhichRoll
from domain.game.fold import HistoryCorrected
from domain.game.roll import BY_GM, Roll, Term
from domain.game.rolls import roll_seen_by, rolls_of
from domain.game.visibility import view_action
from eventstore import history, people
from eventstore.history import Search
from tgbot.game import russian
from tgbot.game.call import AnyCall
from tgbot.game.cards import (
    LABEL_WIDTH,
    Ask,
    Button,
    Card,
    Instead,
    Notice,
    Performance,
    Result,
    keyboard,
    shortened,
)
from tgbot.game.effects import Store
from tgbot.game.reports import gist
from tgbot.game.russian import action_number, dotted, lines, signed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain, explain_with, sentences, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold, brief
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

_MOST_LISTED = 15
_LONGEST_SHOWN = 400
_USUAL_ADJUSTMENTS = (-20, -10, -5, 5, 10, 20)
_WHICH_DIE = "кубик"
_NUMBER_NEXT = r"(?= *(?:[№#] *|[сc])?[0-9])"
_FROM = re.compile(r"(?:с|от)(?= +[№#сc]?[0-9]+ +(?:по|до) )")
_UP_TO = re.compile(rf"(?:-|по|до){_NUMBER_NEXT}")
_AND = re.compile(rf"и{_NUMBER_NEXT}")
_REASON = re.compile("причина:")


def _numbers(numbers: tuple[int, ...]) -> str:
    more = f" и ещё {len(numbers) - _MOST_LISTED}" * (len(numbers) > _MOST_LISTED)
    return ", ".join(map(action_number, numbers[:_MOST_LISTED])) + more


def _about_replied_card(call: AnyCall) -> Result:
    """Run the command again with the number written out, which a later question then keeps."""
    numbers = [action_number(number) for number in dict.fromkeys(call.reply.numbers)]
    if len(numbers) > 1:
        options = ((number, f"{number} {call.args}") for number in numbers)
        raise Ambiguous("На этой карточке несколько действий. Какое?", options)
    return Instead(f"{call.verb} {numbers[0]} {call.args}")


async def _last_here(call: AnyCall, *labels: tuple[str, ...]) -> tuple[str, str] | None:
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
    words.take_keyword("последнее", "это")
    reason = " ".join(words.rest().split())
    if len(ranges) == 1 and ranges[0][0] == ranges[0][1]:
        return rules.Undo(ranges[0][0], reason=reason)
    if ranges:
        return rules.UndoSeveral(ranges, reason=reason)
    if call.reply.numbers:
        return _about_replied_card(call)
    if last := await _last_here(call):
        confirm = Button("Да, отменить", f"undo {last[0]} {reason}", "danger")
        return Ask(lines(bold(f"Отменить последнее действие, {last[0]}?"), last[1]), ((confirm,),))
    return Notice("Здесь нечего отменять.")


def _ranges(words: Words) -> tuple[tuple[int, int], ...]:
    """«10», «10, 11 и 14», «10-12», «с 10 по 12». A lone number is a range from itself."""
    ranges: list[tuple[int, int]] = []
    words.take_pattern(_FROM)
    while (first := words.take_reference()) is not None:
        typed = words.text[words.last[0] : words.last[1]]
        if ranges and typed.isdigit() and words.next_word[:1].isalpha() and first < ranges[-1][0]:
            # In «/undo 10 2 раза ударил» the reason begins with a number.
            options = (("Отменить и его", f"№{typed}"), ("Это причина", f"причина: {typed}"))
            raise words.ask(f"«{typed}» — тоже номер действия?", options)
        last = words.take_reference() if words.take_pattern(_UP_TO) else None
        if last and first < 0:
            last = -abs(last)
        low, high = sorted((first, last or first), key=abs)
        ranges.append((low, high))
        words.take_pattern(_AND)
    words.take_pattern(_REASON)
    return tuple(ranges)


async def _withdraw_post(call: AnyCall) -> Result:
    author, game = call.reply.member or 0, call.lookup.record.id
    ids = await people.posts_in(call.lookup.db, game, call.reply.message, author)
    if call.private or not ids:
        hint = " Чтобы отменить действие, ответьте на его карточку или назовите номер."
        return Notice("Это сообщение не записано в историю." + hint * call.is_gm)
    if author != call.member and not call.is_gm:
        return Notice("Убрать пост из истории может только его автор или мастер.")
    done = Card("🗑 Пост убран из истории. Записать снова: ответьте на него командой /record")
    return Performance(None, (done,), (Store(lambda write: people.erase_posts(write, game, ids)),))


@verb(
    "adjust поправка",
    summary="Поправить бросок",
    help="Добавляет забытый бонус или штраф: кубик тот же, а итог и последствия считаются заново.",
    examples=("/adjust 6 +10 помощь друга",),
    gm=True,
)
async def adjust(call: AnyCall) -> Result:
    words = call.words()
    die = words.take_number(1, 1000) if words.take_keyword(_WHICH_DIE) else None
    number = words.take_reference()
    if number is None:
        if call.reply.numbers:
            return _about_replied_card(call)
        if last := await _last_here(call, ("RollMade", "RollRepeated", "RollAdjusted")):
            confirm = Button("Да, этот", f"adjust {last[0]} {call.args}")
            return Ask(
                lines(bold(f"Поправить последний бросок, {last[0]}?"), last[1]), ((confirm,),)
            )
        return Notice("Здесь ещё не было бросков.")
    stage = call.stage
    found = await history.by_number(call.lookup.log, stage.viewer, number)
    rolls = rolls_of(found.action) if found else []
    only = rolls[0] if len(rolls) == 1 else None
    known = list(stage.presenter.known_terms(stage, only)) if only and only.character else []
    term, index = _term(call, words, number, known), die.value - 1 if die else None
    return AdjustAnyRoll(number, term, index, amount=_order_of(call, only))


def _order_of(call: AnyCall, roll: Roll | None) -> RollAmount | None:
    """The command that the roll was the amount of."""
    name, _, args = (roll.formula.order if roll and roll.formula else "").partition(" ")
    found = call.lookup.catalogue.find(name, call.presenter)
    if found and found.gm and not iscoroutinefunction(found.parse):
        with suppress(Ambiguous, Invalid):
            order = found.parse(replace(call, verb=name, args=args))
            return order if isinstance(order, RollAmount) else None
    return None


def _term(call: AnyCall, words: Words, number: int, known: list[Term]) -> Term:
    if (value := words.take_modifier()) is not None:
        return Term(BY_GM, value, " ".join(words.rest().split()))
    reference = action_number(number)
    if bare := words.take_number(1, 1000):
        reason = words.rest()
        values = (signed(bare.value), signed(-bare.value))
        raise Ambiguous("Прибавить или отнять?", ((v, f"{reference} {v} {reason}") for v in values))
    if named := words.take(Vocabulary({term: (term.name,) for term in known})):
        words.finish()
        return named
    if words:
        raise Invalid("После номера нужна поправка со знаком.")
    offered = [f"{signed(term.value)} {term.name}" for term in known]
    offered += map(signed, _USUAL_ADJUSTMENTS)
    options = ((shortened(each), f"{reference} {each}") for each in offered)
    raise Ambiguous(f"На сколько поправить {reference}?", options)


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
def _(refusal: WhichResult, call: AnyCall) -> Ask:
    roll = roll_seen_by(refusal.roll, call.stage.viewer, call.stage.game)
    outcomes = enumerate(roll.formula.outcomes if roll.formula else (), start=1)
    buttons = (
        Button(
            f"{place}-й" + f": {russian.number(each.total or 0)}" * (each.total is not None),
            f"{call.verb} {_WHICH_DIE} {place} {call.args}",
        )
        for place, each in outcomes
    )
    return Ask("В этом броске несколько результатов. Какой поправить?", keyboard(buttons))


@explain.register
def _(refusal: WhichRoll, call: AnyCall) -> Ask:
    stage = call.stage
    buttons = []
    for place, roll in enumerate(refusal.rolls, start=1):
        name = shortened(stage.name(roll.character), 10) if roll.character else ""
        what = stage.presenter.roll_headline(stage, replace(roll.veiled(), reason=""))
        label = dotted(f"🎲 {roll.face}", name, what)[: LABEL_WIDTH[1]]
        buttons.append(Button(label, f"{call.verb} {_WHICH_DIE} {place} {call.args}"))
    return Ask("В этом действии несколько бросков. Какой поправить?", keyboard(buttons))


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


@explain.register
def _(refusal: NoRollToAdjust, call: AnyCall) -> str:
    return f"В {action_number(refusal.number)} нет броска, который можно поправить."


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
