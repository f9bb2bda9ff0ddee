"""/wound, /heal, /health and /doctor."""

import re
from collections.abc import Iterable
from operator import attrgetter

from domain.prison import health as rules
from domain.prison.state import WORST, Prison
from tgbot.game.call import Call
from tgbot.game.cards import Button, Instead, Result
from tgbot.game.orders import FULLY, Order, Scale, change_text, read_order, together
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, offer, tell
from tgbot.game.verbs import verb
from tgbot.parsing.slots import keyword
from tgbot.prison.levels import down_to, up_to
from tgbot.prison.relief import until_it_recurs
from tgbot.prison.vocabulary import HEALTH_TRACK

HEALTH = {
    -1: "травма, −10 к броскам",
    -2: "тяжёлая рана, −20 к броскам, только медленный шаг",
    -3: "при смерти, действовать не может",
}
_STEPS = Scale(1, -WORST, dice=True)
_SEVERELY = re.compile(r"(?i:тяж[её]л|смертельн|сильн|серь[её]зн)(?:о|ая|ую)(?: ран[ау])?")
_health = attrgetter("health")


def _wound_or_heal(order: Order) -> Result:
    steps = order.size
    options = {
        f"Ранить: −{steps}": order.line(steps, "wound"),
        f"Лечить: +{steps}": order.line(steps, "heal"),
    }
    return order.ask(
        order.call.stage.glossary.reword("здоровья станет меньше или больше?"), options
    )


@verb(
    "wound рана урон ранить",
    summary="Ранить",
    help="Без числа отнимает единицу здоровья. На −3 начинается отсчёт до смерти.",
    examples=("/wound Лом", "/wound Лом 2 выстрел", "/wound Лом 1, Кабан 1d2 обвал"),
    gm=True,
    everyday=True,
    track=True,
)
def wound(call: Call[Prison]) -> Result:
    order = read_order(call, "Кого ранить?", _STEPS, done_to=True)
    if order.amount and order.amount.sign == "=":
        return down_to(order, rules.Wound, _health)
    if order.amount is None and not call.pressed and _SEVERELY.fullmatch(order.reason):
        question = call.stage.glossary.reword("сколько здоровья отнять?")
        return order.ask_which(question, "1", "2", "до −2", "до −3")
    if order.amount and order.amount.sign == "+":
        return _wound_or_heal(order)
    return order.command(lambda steps: rules.Wound(order.characters, steps.value, order.reason))


@verb(
    "heal лечить вылечить лечение",
    summary="Вылечить",
    help="Без числа возвращает единицу здоровья. Отсчёт до смерти при этом останавливается.",
    examples=("/heal Лом", "/heal Лом 2 лазарет", "/heal Лом до 0", "/heal все полностью"),
    gm=True,
    track=True,
)
def heal(call: Call[Prison]) -> Result:
    fully = keyword(*FULLY)
    order = read_order(call, "Кого лечить?", _STEPS, fully, done_to=True)
    order.refuse_amount_with(fully)
    if order.amount and order.amount.sign == "=":
        return up_to(order, rules.Heal, _health)
    if fully.value:
        return rules.Heal(order.characters, -WORST, order.reason)
    if order.amount and order.amount.sign == "-":
        return _wound_or_heal(order)
    return order.command(lambda steps: rules.Heal(order.characters, steps.value, order.reason))


@verb(
    "health здоровье",
    summary="Изменить здоровье",
    help="«-1» ранит, «+1» лечит, «=-2» ставит ровно.",
    examples=("/health Лом -1 выстрел",),
    gm=True,
)
def health(call: Call[Prison]) -> Result:
    """The track by its own name, which a group may have changed."""
    order = read_order(call, "Кому?", Scale(0, -WORST, signed=True, dice=True))
    amount = order.amount
    if amount is None:
        return _wound_or_heal(order)
    if amount.sign == "=" or not amount.value:
        goal = -abs(amount.value)
        now = [call.stage.state.sheet(who).health for who in order.characters]
        if min(now) < goal < max(now):
            return together(
                (up_to(order, rules.Heal, _health), down_to(order, rules.Wound, _health))
            )
        rises = not goal or min(now) < goal
        return Instead(order.line(f"до {order.size}", "heal" if rises else "wound"))
    if not amount.sign:
        return _wound_or_heal(order)
    return Instead(order.line(order.size, "heal" if amount.sign == "+" else "wound"))


@verb(
    "doctor врач доктор",
    summary="Довести умирающего до врача",
    help="Отсчёт до смерти останавливается, здоровье остаётся −3.",
    examples=("/doctor Лом",),
    gm=True,
)
def doctor(call: Call[Prison]) -> Result:
    order = read_order(call, "Кого довели до врача?", done_to=True)
    return rules.CallDoctor(order.characters, order.reason)


@tell.register
def _(event: rules.HealthLost | rules.HealthRestored, stage: Stage[Prison]) -> str:
    mark = "🩸" if isinstance(event, rules.HealthLost) else "🩹"
    title = stage.glossary.label(HEALTH_TRACK, "Здоровье")
    change = change_text(stage, event.character, title, event.before, event.after, event.reason)
    return lines(f"{mark} {change}", HEALTH.get(event.after, "").capitalize())


@offer.register
def _(event: rules.HealthLost, stage: Stage[Prison]) -> Iterable[Button]:
    if event.after == WORST:
        who = event.character
        yield until_it_recurs(stage, Button("Врач", f"doctor #{who}", about=who))


@tell.register
def _(event: rules.Stabilised, stage: Stage[Prison]) -> str:
    return dotted(
        f"🩺 {stage.title(event.character)}", "врач успел, раны уже не убьют", event.reason
    )


explain_with(
    {rules.NotDying: "{name} сейчас не умирает от ран: врач не нужен. Лечит команда /heal."}
)
