"""/offence, /zapadlo, /regime and release from the карцер."""

from collections.abc import Iterable
from dataclasses import replace

from domain.prison import offences as rules
from domain.prison.state import LAST_STRIKE, Offence, Prison
from tgbot.game.call import Call
from tgbot.game.cards import Button, Prompt, Result
from tgbot.game.orders import Scale, change_text, read_order, together
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, offer, tell
from tgbot.game.verbs import verb
from tgbot.parsing.errors import Invalid
from tgbot.parsing.slots import Slot
from tgbot.parsing.targets import take_exceptions, take_targets
from tgbot.prison.standing import caste_change
from tgbot.prison.vocabulary import OFFENCES

STRIKES = {1: "доверяют меньше", 2: "на замечании, за персонажем следят"}


@verb(
    "offence косяк offense",
    summary="Предъявить за косяк",
    help="Игрок получает кнопку «Выкрутиться»: бросок против 70, Приблатнённость за западло и "
    "Хитрожопость за режим. Провал даёт +1.",
    examples=("/offence Лом режим драка", "/offence Щегол западло"),
    gm=True,
)
def offence(call: Call[Prison]) -> Result:
    offences = call.stage.glossary.of(OFFENCES)
    kind = Slot(offences)
    order = read_order(call, "Чей косяк?", None, kind)
    if kind.value:
        return rules.Accuse(order.characters, kind.value, order.reason, order.everyone)
    return order.ask(
        "какой косяк?", {offences.title(each): order.line(OFFENCES.title(each)) for each in Offence}
    )


def _strikes(call: Call[Prison], kind: Offence) -> Result:
    order = read_order(call, "Кому?", Scale(0, LAST_STRIKE, signed=True, dice=True))
    amount, stage = order.amount, call.stage
    title = stage.glossary.of(OFFENCES).title(kind)
    if amount is None:
        options = {step: order.line(step) for step in ("+1", "+2", "+3", "−1")}
        options["Дать выкрутиться"] = order.line(OFFENCES.title(kind), "offence")
        return order.ask(f"{title.lower()} — на сколько?", options)
    value, size = amount.signed, order.size
    now = [stage.state.sheet(who).strikes(kind) for who in order.characters]
    if not amount.sign and value and (any(now) or any(map(stage.veiled, order.characters))):
        return order.ask_sign(f"прибавить {size} или поставить ровно {size}?", size)
    relative = amount.sign != "=" and value != 0
    sign = (amount.sign or "+") if relative else "="
    lowers = any(now) and (value < 0 if relative else bool(order.dice) or value < max(now))
    if lowers and not order.reason:
        line = order.line(sign + size)
        return Prompt(f"{title} снижают только по особой причине. По какой?", f"{line} — —")
    return replace(order, amount=amount._replace(sign=sign)).command(
        lambda each: rules.ChangeStrikes(
            order.characters, kind, each.signed, relative, order.reason
        ),
        exact=not relative,
    )


@verb(
    "zapadlo западло",
    summary="Засчитать западло без броска",
    help="На 3 наступает зашквар: персонаж переходит в парии. Снизить можно только с причиной, "
    "и касту это не вернёт.",
    examples=("/zapadlo Лом +3 крысятничал", "/zapadlo Лом -1 сходка простила"),
    gm=True,
    track=True,
)
def zapadlo(call: Call[Prison]) -> Result:
    return _strikes(call, Offence.ZAPADLO)


@verb(
    "regime режим",
    summary="Засчитать нарушение режима",
    help="На 3 персонаж садится в карцер. Снизить можно только с причиной; карцер это не откроет.",
    examples=("/regime Лом +1 драка", "/regime Лом -1 амнистия"),
    gm=True,
    track=True,
)
def regime(call: Call[Prison]) -> Result:
    return _strikes(call, Offence.REGIME)


@verb(
    "release выпустить",
    summary="Выпустить из карцера",
    help="Счёт остаётся 3: следующий доказанный косяк вернёт в карцер.",
    examples=("/release Лом",),
    gm=True,
)
def release(call: Call[Prison]) -> Result:
    words, stage = call.words(), call.stage
    locked_up = [each for each in stage.world.living() if stage.state.sheet(each.id).in_cell]
    if not locked_up and not words:
        raise Invalid("В карцере никого нет.")
    if words.take_everyone() and locked_up:
        staying = take_exceptions(words, call.cast(), call.stage.world.characters)
        freed = [each.id for each in call.in_scene(locked_up) if each.id not in staying]
    else:
        freed = take_targets(words, call.cast()) or [
            call.target(words, "Кого выпустить?", locked_up)
        ]
    reason = words.rest()
    return together(rules.ReleaseFromCell(who, reason) for who in freed)


@tell.register
def _(event: rules.StrikeEvent, stage: Stage[Prison]) -> str:
    title = stage.glossary.of(OFFENCES).title(event.offence)
    change = change_text(stage, event.character, title, event.before, event.after, event.reason)
    if isinstance(event, rules.OffenceCounted):
        return lines(f"⚠️ {change}", STRIKES.get(event.after, "").capitalize())
    return lines(f"🕊 {change}", "Касту и карцер это не меняет" * (event.before == LAST_STRIKE))


@tell.register
def _(event: rules.ZashkvarApplied, stage: Stage[Prison]) -> str:
    return dotted("☠️ Зашквар!", stage.title(event.character), caste_change(stage, event))


@tell.register
def _(event: rules.ReleasedFromCell, stage: Stage[Prison]) -> str:
    return dotted(f"🔓 {stage.title(event.character)} выходит из карцера", event.reason)


@tell.register
def _(event: rules.PunishmentLeftToGm, stage: Stage[Prison]) -> str:
    return (
        f"{stage.title(event.character)} — из персонала, поэтому последствия выбирает мастер: "
        "кнопкой или ответом на это сообщение."
    )


@offer.register
def _(event: rules.PunishmentLeftToGm, stage: Stage[Prison]) -> Iterable[Button]:
    yield Button("В карцер", f"cell #{event.character}", about=event.character)
    yield Button("Сменить касту", f"caste #{event.character}", about=event.character)


explain_with(
    {
        rules.ReasonNeeded: "Снизить это можно только с причиной: напишите её после числа.",
        rules.NotInCell: "{name} не в карцере.",
    }
)
