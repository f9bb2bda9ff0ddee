"""/cold, /warm and /shelter."""

from collections.abc import Iterable
from operator import attrgetter

from domain.prison import cold as rules
from domain.prison.state import SEVERE, WORST, Prison
from tgbot.game.call import Call
from tgbot.game.cards import Button, Result
from tgbot.game.orders import FULLY, Order, Scale, change_text, read_order
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.slots import Slot, keyword
from tgbot.parsing.text import capitalized
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.prison.levels import up_to
from tgbot.prison.relief import until_it_recurs
from tgbot.prison.vocabulary import COLD_TRACK

COLD = {
    -1: "лёгкая гипотермия, −10 к броскам",
    -2: "ЗаДуБоВиЧ, −20 к броскам",
    -3: "КАРАЧУН, без сознания",
}
_LEVELS = Vocabulary(
    {SEVERE: ("ЗаДуБоВиЧ", "до задубовича"), WORST: ("КАРАЧУН", "до карачуна")}, prefixes=False
)
_MORE = "ещё"


@verb(
    "cold холод морозко мороз",
    summary="Заморозить",
    help="Без числа — на одну ступень. «=2» или «задубович» ставит ровно эту ступень и снова "
    "выгоняет на мороз того, кто был в укрытии.",
    examples=("/cold Лом", "/cold Лом 2", "/cold Лом =2", "/cold Лом задубович"),
    gm=True,
    track=True,
)
def cold(call: Call[Prison]) -> Result:
    named, more = Slot(_LEVELS), keyword(_MORE)
    order = read_order(call, "Кто мёрзнет?", Scale(0, -WORST, dice=True), named, more)
    order.refuse_amount_with(named)
    amount, level = order.amount, named.value
    if amount and (amount.sign == "=" or not amount.value):
        return order.command(
            lambda to: rules.SetCold(order.characters, -abs(to.value), order.reason), exact=True
        )
    if level is not None:
        return rules.SetCold(order.characters, level, order.reason)
    steps = amount.value if amount else 1
    if amount and amount.sign == "+":
        return _colder_or_warmer(order)
    stage = call.stage
    already = any(stage.state.sheet(who).cold or stage.veiled(who) for who in order.characters)
    if steps == -SEVERE and already and not more.value:
        options = {
            "Ровно −2, ЗаДуБоВиЧ": order.line("=2"),
            "Ещё на две ступени": order.line("ещё 2"),
        }
        return order.ask(
            stage.glossary.reword("Морозко станет −2 или опустится ещё на две ступени?"), options
        )
    return order.command(lambda by: rules.Chill(order.characters, by.value, order.reason))


def _colder_or_warmer(order: Order) -> Result:
    steps = order.size
    options = {
        f"Холоднее: −{steps}": order.line(f"{_MORE} {steps}", "cold"),
        f"Теплее: +{steps}": order.line(steps, "warm"),
    }
    return order.ask("станет холоднее или теплее?", options)


@verb(
    "warm согреть отогреть",
    summary="Отогреть",
    help="Без числа — на одну ступень. Отсчёт холода при этом останавливается.",
    examples=("/warm Лом", "/warm все полностью"),
    gm=True,
    track=True,
)
def warm(call: Call[Prison]) -> Result:
    fully = keyword(*FULLY, "совсем")
    order = read_order(call, "Кого согреть?", Scale(1, -WORST, dice=True), fully, done_to=True)
    order.refuse_amount_with(fully)
    if order.amount is None:
        return rules.Warm(order.characters, -WORST if fully.value else 1, order.reason)
    if order.amount.sign == "=":
        return up_to(order, rules.Warm, attrgetter("cold"))
    if order.amount.sign == "-":
        return _colder_or_warmer(order)
    return order.command(lambda by: rules.Warm(order.characters, by.value, order.reason))


@verb(
    "shelter укрыть укрытие",
    summary="Укрыть от холода",
    help="ЗаДуБоВиЧ остаётся, но отсчёт до КАРАЧУНа останавливается.",
    examples=("/shelter Лом",),
    gm=True,
)
def shelter(call: Call[Prison]) -> Result:
    order = read_order(call, "Кого укрыть?", done_to=True)
    return rules.Shelter(order.characters, order.reason)


@button_verb("frost", gm=True)
def frost(call: Call[Prison]) -> Result:
    """A step is not safe to take twice, so a card's button leads to this menu."""
    order = read_order(call, "Кто мёрзнет?")
    options = {
        "Холоднее: −1": order.line("", "cold"),
        "Теплее: +1": order.line("", "warm"),
        "ЗаДуБоВиЧ": order.line("=2", "cold"),
        "КАРАЧУН": order.line("=3", "cold"),
        "Укрыть": order.line("", "shelter"),
        "Отогреть совсем": order.line("полностью", "warm"),
    }
    return order.ask(call.stage.glossary.reword("что с Морозко?"), options)


def frost_button(label: str, character: int) -> Button:
    return Button(label, f"frost #{character}", about=character)


@tell.register
def _(event: rules.Chilled | rules.Warmed, stage: Stage[Prison]) -> str:
    mark = "🥶" if isinstance(event, rules.Chilled) else "🔥"
    title = stage.glossary.label(COLD_TRACK, "Морозко")
    change = change_text(stage, event.character, title, event.before, event.after, event.reason)
    state = COLD.get(event.after, "")
    again = "снова на морозе" if event.before == event.after else ""
    return lines(f"{mark} {change}", dotted(capitalized(state), again))


@offer.register
def _(event: rules.Chilled, stage: Stage[Prison]) -> Iterable[Button]:
    if event.after == SEVERE:
        who = event.character
        yield until_it_recurs(stage, Button("Укрыть", f"shelter #{who}", about=who))
    if event.after == WORST:
        yield frost_button("Согреть", event.character)


@tell.register
def _(event: rules.Sheltered, stage: Stage[Prison]) -> str:
    return dotted(
        f"🛖 {stage.title(event.character)}", "в укрытии, холоднее не станет", event.reason
    )


explain_with(
    {
        rules.NotFreezing: "{name} сейчас не замерзает: укрытие нужно только при ЗаДуБоВиЧе.",
        rules.ShelterIsNotEnough: "{name}: при КАРАЧУНе укрытия мало, нужно отогреть: /warm",
    }
)
