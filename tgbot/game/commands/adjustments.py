"""`/adjust`."""

from contextlib import suppress
from dataclasses import replace
from inspect import iscoroutinefunction

from domain.dice.play.adjusting import AdjustAnyRoll, WhichResult
from domain.dice.play.amounts import RollAmount
from domain.game.adjust import NoRollToAdjust, WhichRoll
from domain.game.roll import BY_GM, Roll, Term
from domain.game.rolls import roll_seen_by, rolls_of
from eventstore import history
from tgbot.game import russian
from tgbot.game.call import AnyCall
from tgbot.game.cards import (
    LABEL_WIDTH,
    Ask,
    Button,
    Notice,
    Result,
    keyboard,
    shortened,
)
from tgbot.game.commands.corrections import about_replied_card, last_here
from tgbot.game.roll_text import first_faces
from tgbot.game.russian import action_number, dotted, lines, signed
from tgbot.game.telling import explain
from tgbot.game.verbs import verb
from tgbot.markup import bold
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

_USUAL_ADJUSTMENTS = (-20, -10, -5, 5, 10, 20)
_WHICH_DIE = "кубик"
_COUNTING = ("item", "give", "stash")  # Not a GM's alone, but they may roll a count.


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
            return about_replied_card(call)
        if last := await last_here(call, ("RollMade", "RollRepeated", "RollAdjusted")):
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
    if found and (found.gm or name in _COUNTING) and not iscoroutinefunction(found.parse):
        with suppress(Ambiguous, Invalid):
            secret = bool(roll and roll.number < 0)
            order = found.parse(replace(call, verb=name, args=args, secret=secret))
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
        if roll.character is None:
            continue
        name = shortened(stage.name(roll.character), 10)
        what = stage.presenter.roll_headline(stage, replace(roll.veiled(), reason=""))
        faces = first_faces(roll_seen_by(roll, stage.viewer, stage.game), 2)
        label = dotted(faces, name, what)[: LABEL_WIDTH[1]]
        buttons.append(Button(label, f"{call.verb} {_WHICH_DIE} {place} {call.args}"))
    return Ask("В этом действии несколько бросков. Какой поправить?", keyboard(buttons))


@explain.register
def _(refusal: NoRollToAdjust, call: AnyCall) -> str:
    return f"В {action_number(refusal.number)} нет броска, который можно поправить."
