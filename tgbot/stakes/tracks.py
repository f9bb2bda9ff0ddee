"""`/vitality` and `/sanity`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from domain.game.events import Action
from domain.stakes.state import LARGEST_TRACK, Campaign, Gauge
from domain.stakes.tracks import AboveGreatest, SetTrack, ShiftTrack, TrackChanged
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Result, keyboard
from tgbot.game.glossary import Glossary
from tgbot.game.orders import FULLY, Order, Scale, read_order
from tgbot.game.russian import dotted, lines, listed, signed
from tgbot.game.stage import Stage
from tgbot.game.telling import explain_with, tell
from tgbot.game.verbs import verb
from tgbot.parsing.errors import Reworded
from tgbot.parsing.numbers import Number
from tgbot.parsing.slots import Slot, keyword
from tgbot.parsing.spelling import Tier
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words
from tgbot.stakes.vocabulary import GAUGES
from tgbot.stakes.wording import track_text

_STEPS = (-1, -2, -3, -5, 1, 2, 3, 5)
_AMOUNTS = Scale(0, LARGEST_TRACK, fractions=True, signed=True, dice=True)
_VERBS = {Gauge.VITALITY: "vitality", Gauge.SANITY: "sanity"}
_NUMBER_AHEAD = re.compile(r"[ :]*+(?:до |на )?[-+=]? ?[dдк]?[0-9]")
_NUMBER_BEFORE = re.compile(r"(?<![^\s,])(?P<amount>[-+=]?[0-9]++) ?(?:к |по )?")
_USUAL_TRACK = re.compile(r"(?:жс|пс|хп|психик[ие]|рассудка)\b")
_HELP = "«-2» отнимает, «+2» возвращает, «=8» ставит ровно, «=8/12» меняет и наибольшее значение."


@verb(
    "vitality жс жизнь",
    summary="Жизненная сила",
    help=f"Раны и усталость. {_HELP}",
    examples=(
        "/vitality Берта -4 копьё",
        "/vitality Берта -2d6+1",
        "/vitality Берта =8/12",
        "/жс все +2 привал",
    ),
    gm=True,
    everyday=True,
    track=True,
)
def vitality(call: Call[Campaign]) -> Result:
    return _change(call, Gauge.VITALITY)


@verb(
    "sanity пс психика стойкость",
    summary="Психическая стойкость",
    help=f"Стресс и ужас. {_HELP}",
    examples=("/sanity все -1", "/sanity Рик -3, Берта -1 призрак", "/пс Рик =8/12"),
    gm=True,
    everyday=True,
    track=True,
)
def sanity(call: Call[Campaign]) -> Result:
    return _change(call, Gauge.SANITY)


@verb(
    "wound урон рана ранить",
    summary="Отнять жизненную силу",
    help="То же, что /vitality с минусом. Со словом «пс» бьёт по психической стойкости.",
    examples=("/wound Рик 3 стрела", "/урон Берта пс 1"),
    gm=True,
    track=True,
)
def wound(call: Call[Campaign]) -> Result:
    return _change(call, Gauge.VITALITY, "-")


@verb(
    "heal лечить вылечить лечение",
    summary="Вернуть жизненную силу",
    help="То же, что /vitality с плюсом.",
    examples=("/heal Рик 2 отвар", "/heal Рик полностью"),
    gm=True,
    track=True,
)
def heal(call: Call[Campaign]) -> Result:
    return _change(call, Gauge.VITALITY, "+")


def _change(call: Call[Campaign], gauge: Gauge, implied: str = "") -> Result:
    """`implied` is the sign of a bare number, for a verb that says which way it goes."""
    _put_tracks_first(call.words(), call.stage.glossary)
    gauges = call.stage.glossary.of(GAUGES)
    named, fully = Slot(partial(_take_gauge, gauges)), keyword(*FULLY)
    question = f"{gauges.title(gauge)}: у кого?"
    order = read_order(call, question, _AMOUNTS, named, fully, done_to=True)
    order.refuse_amount_with(fully)
    gauge, amount = named.value or gauge, order.amount
    if fully.value and implied != "-":
        amount = Number(LARGEST_TRACK, "+")
    # The answers to a question go to the track's own verb, where a sign says all.
    order = replace(order, call=replace(call, verb=_VERBS[gauge]))
    if amount is None:
        return _menu(call.stage, gauge, order)
    if implied and amount.sign not in ("", "=", implied):
        return order.ask_sign(f"отнять {order.size} или прибавить?", order.size, "-+")
    amount = Number(amount.value, amount.sign or implied)
    order, who = replace(order, amount=amount), order.characters
    if amount.sign in ("+", "-"):
        return order.command(lambda by: ShiftTrack(who, gauge, by.signed, order.reason))
    if amount.sign == "=" or not amount.value:
        return order.command(
            lambda to: SetTrack(who, gauge, to.value, order.greatest, order.reason), exact=True
        )
    question = f"что значит {order.size}? Отнять, прибавить или поставить ровно?"
    return order.ask_sign(question, order.size, "-+=")


def _take_gauge(gauges: Vocabulary[Gauge], words: Words) -> Gauge | None:
    """Only before a number: «жизнь на волоске» is a reason."""
    found = words.peek(gauges)
    if found and found.tier <= Tier.PART and _NUMBER_AHEAD.match(words.exposed, found.end):
        return words.take(gauges)
    return None


def _put_tracks_first(words: Words, glossary: Glossary) -> None:
    """«-2 жс, -1 пс» is «жс -2, пс -1», but the «пс» of «-2 пс -1» is where it belongs."""
    named = list(_tracks_after_numbers(words.exposed, glossary))
    if named and not _NUMBER_AHEAD.match(words.exposed, named[-1][-1]):
        text = words.text
        for number, gauge, end in reversed(named):
            text = f"{text[: number.start()]}{_VERBS[gauge]} {number['amount']}{text[end:]}"
        raise Reworded(text)


def _tracks_after_numbers(
    text: str, glossary: Glossary
) -> Iterator[tuple[re.Match[str], Gauge, int]]:
    """Each with its number, and with where its name ends."""
    for number in _NUMBER_BEFORE.finditer(text):
        if usual := _USUAL_TRACK.match(text, number.end()):
            yield number, GAUGES.match(usual[0])[0], usual.end()
        elif own := glossary.own_names.find(text, number.end()):
            yield number, Gauge(own.values[0]), own.end


def _menu(stage: Stage[Campaign], gauge: Gauge, order: Order) -> Ask:
    characters = order.characters
    steps = (Button(signed(step), order.line(f"{step:+}")) for step in _STEPS)
    full = Button("Восстановить полностью", order.line(f"+{LARGEST_TRACK}"))
    title = stage.glossary.of(GAUGES).title(gauge)
    if len(characters) == 1 and not stage.veiled(characters[0]):
        title += f": {track_text(stage.state.sheet(characters[0]).track(gauge))}"
    text = dotted(listed(map(stage.title, characters)), title, order.reason)
    return Ask(text, (*keyboard(steps, 4), (full,)))


@tell.register
def _(event: TrackChanged, stage: Stage[Campaign]) -> str:
    title = stage.glossary.of(GAUGES).title(event.gauge)
    change = f"{title}: {track_text(event.before)} → {track_text(event.after)}"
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
