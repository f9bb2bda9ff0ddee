"""`/vitality` and `/sanity`."""

from domain.game.events import Action
from domain.stakes.state import LARGEST_TRACK, Campaign, Gauge
from domain.stakes.tracks import AboveGreatest, SetTrack, ShiftTrack, TrackChanged
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Result, keyboard
from tgbot.game.orders import Order, Scale, read_order
from tgbot.game.russian import dotted, lines, listed, signed
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, tell
from tgbot.game.verbs import verb
from tgbot.stakes.vocabulary import GAUGES
from tgbot.stakes.wording import track_text

_STEPS = (-1, -2, -3, -5, 1, 2, 3, 5)
_AMOUNTS = Scale(0, LARGEST_TRACK, fractions=True)
_HELP = "«-2» отнимает, «+2» возвращает, «=8» ставит ровно, «=8/12» меняет и наибольшее значение."


@verb(
    "vitality жс жизнь",
    summary="Жизненная сила",
    help=f"Раны и усталость. {_HELP}",
    examples=("/vitality Берта -4 копьё", "/vitality Берта =8/12", "/жс все +2 привал"),
    gm=True,
    everyday=True,
)
def vitality(call: Call[Campaign]) -> Result:
    return _change(call, Gauge.VITALITY)


@verb(
    "sanity пс психика стойкость",
    summary="Психическая стойкость",
    help=f"Стресс и ужас. {_HELP}",
    examples=("/sanity все -1", "/sanity Рик -3 призрак", "/пс Рик =8/12"),
    gm=True,
    everyday=True,
)
def sanity(call: Call[Campaign]) -> Result:
    return _change(call, Gauge.SANITY)


def _change(call: Call[Campaign], gauge: Gauge) -> Result:
    order = read_order(call, f"{GAUGES.title(gauge)}: у кого?", _AMOUNTS)
    if (amount := order.amount) is None:
        return _menu(call.stage, gauge, order)
    if amount.sign in ("+", "-"):
        return ShiftTrack(order.characters, gauge, amount.signed, order.reason)
    if amount.sign == "=" or not amount.value:
        return SetTrack(order.characters, gauge, amount.value, order.greatest, order.reason)
    question = f"что значит {amount.value}? Отнять, прибавить или поставить ровно?"
    return order.ask_sign(question, amount.value, "-+=")


def _menu(stage: Stage[Campaign], gauge: Gauge, order: Order) -> Ask:
    characters = order.characters
    steps = (Button(signed(step), order.line(f"{step:+}")) for step in _STEPS)
    full = Button("Восстановить полностью", order.line(f"+{LARGEST_TRACK}"))
    title = GAUGES.title(gauge)
    if len(characters) == 1 and not stage.veiled(characters[0]):
        title += f": {track_text(stage.state.sheet(characters[0]).track(gauge))}"
    text = dotted(listed(map(stage.title, characters)), title, order.reason)
    return Ask(text, (*keyboard(steps, 4), (full,)))


@tell.register
def _(event: TrackChanged, stage: Stage[Campaign]) -> str:
    change = f"{GAUGES.title(event.gauge)}: {track_text(event.before)} → {track_text(event.after)}"
    return lines(
        dotted(stage.title(event.character), change, event.reason),
        f"⚠️ На нуле. Что дальше, решает мастер: {stage.mention_gms()}" * event.empties,
    )


def emptied_in_hiding(action: Action, stage: Stage[Campaign]) -> str:
    """The group is not told that a hidden character is at zero, so its GMs have to be."""
    emptied = (event for event in action.all(TrackChanged) if event.empties)
    return lines(*(tell(e, stage) for e in emptied if stage.game.character(e.character).hidden))


explain_with(
    {AboveGreatest: "{name}: это больше наибольшего значения. Задайте оба сразу, например =12/12."}
)
