"""`/undo`, «Вернуть» and `/adjust`."""

from dataclasses import replace
from typing import Any

from domain.game import undo as rules
from domain.game.adjust import Adjust, NoRollToAdjust, WhichRoll
from domain.game.fold import HistoryCorrected
from domain.game.roll import BY_GM, Term
from domain.game.rolls import rolls_of
from domain.game.visibility import view_action
from eventstore import history
from eventstore.history import Search
from tgbot.game.call import AnyCall
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Instead, Notice, Result, keyboard, shortened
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
        if seen := view_action(stage.game, found.action, stage.viewer):
            told = brief(sentences(seen, stage), _LONGEST_SHOWN)
            return action_number(seen.number), told
    return None


@verb(
    "undo отмена отменить",
    summary="Отменить действие",
    help="По номеру, ответом на карточку или последнее в этой теме. Вместе с действием уйдут его "
    "последствия; кнопка «Вернуть» всё возвратит.",
    examples=("/undo 3", "/undo"),
    gm=True,
    everyday=True,
)
async def undo(call: AnyCall) -> Result:
    words = call.words()
    number = words.take_reference()
    words.take_keyword("последнее", "это")
    words.finish()
    if number is not None:
        return rules.Undo(number)
    if call.reply.numbers:
        return _about_replied_card(call)
    if last := await _last_here(call):
        confirm = Button("Да, отменить", f"undo {last[0]}", "danger")
        return Ask(lines(bold(f"Отменить последнее действие, {last[0]}?"), last[1]), ((confirm,),))
    return Notice("Здесь нечего отменять.")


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
    term = _term(call, words, number, await _known_terms(call, number))
    return Adjust(number, term, die.value - 1 if die else None)


async def _known_terms(call: AnyCall, number: int) -> list[Term]:
    stage = call.stage
    found = await history.by_number(call.lookup.log, stage.viewer, number)
    rolls = rolls_of(found.action) if found else []
    return list(stage.presenter.known_terms(stage, rolls[0])) if len(rolls) == 1 else []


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
