"""/track, each track's own command, and how tracks and states are told."""

import re
from collections.abc import Container, Iterator
from functools import partial

from domain.dice.limits import VALUE
from domain.game.state import Deadline
from domain.own import tracks as rules
from domain.own.countdowns import CountDownAgain, countdown_of
from domain.own.rulebook.limits import NUMBER
from domain.own.rulebook.model import Rulebook, Track
from domain.own.rulebook.refusals import RulebookRefusal
from domain.own.state import OwnGame, tag_of
from domain.own.tracks import Cause, Level, SetTrack, ShiftTrack, levels_of
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Instead, Result, keyboard, shortened
from tgbot.game.orders import FULLY, Order, Scale, read_order
from tgbot.game.russian import dotted, listed, number, signed
from tgbot.game.stage import Stage
from tgbot.game.telling import explain, explain_with, tell
from tgbot.game.verbs import Verb, button_verb, verb
from tgbot.own.names import as_commands, label, lexicon
from tgbot.own.rulebook_text import aftermath_text, refusal_text
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.slots import keyword
from tgbot.parsing.spelling import Tier

_STEPS = (-1, -2, -3, -5, 1, 2, 3, 5)
_AMOUNTS = Scale(0, NUMBER, fractions=True, signed=True, dice=True)
_HELP = "«-3» отнимает, «+к6» прибавляет, «=5» ставит ровно, «=8/12» меняет и наибольшее значение."
_CAUSES = {Cause.REROLL: "за переброс", Cause.TAKEN_BACK: "последствие снято"}
_NAME_AND_AMOUNT = re.compile(r"(?!минус|плюс|ровно)(?P<name>[^\W\d_]{3,}+) ?(?=[-+=]|[dдк]?[0-9])")


@verb(
    "track шкала",
    summary="Изменить шкалу",
    help=f"{_HELP} Имя шкалы — тоже команда.",
    examples=(
        "/track Рик здоровье -3 упал с лестницы",
        "/track все здоровье -к6",
        "/track Рик здоровье =5",
    ),
    gm=True,
    everyday=True,
)
def track(call: Call[OwnGame]) -> Result:
    tracks, words = call.stage.state.rules.tracks, call.words()
    if not tracks:
        raise Invalid("В правилах этой игры нет шкал. Вести счёт можно и без них: /counter")
    names = lexicon(call.stage).tracks
    # A character may be called much like a track.
    found = words.peek(call.cast(guesses=False))
    rest = words.ahead(found.end if found and found.tier <= Tier.PART else 0)
    name = rest.take(names) or rest.take(lexicon(call.stage).exact_tracks, anywhere=True)
    if name:
        return Instead(
            f"{verb_of(name)} {words.text[: rest.last.start]} {words.text[rest.last.end :]}"
        )
    if stat := rest.take(lexicon(call.stage).exact_numbers):
        title = quote(label(call.stage.glossary, stat))
        raise Invalid(f"{title} — характеристика, а не шкала. Её меняют через /char.")
    if found and (unknown := rest.take_pattern(_NAME_AND_AMOUNT)):
        known = ", ".join(label(call.stage.glossary, each.name) for each in tracks)
        raise Invalid(f"Шкалы {quote(unknown['name'])} в правилах нет. Есть: {known}.")
    if len(tracks) == 1:
        return Instead(f"{verb_of(tracks[0].name)} {call.args}")
    titles = {each.name: shortened(label(call.stage.glossary, each.name)) for each in tracks}
    buttons = (Button(title, f"{verb_of(name)} {call.args}") for name, title in titles.items())
    return Ask("Какую шкалу меняем?", keyboard(buttons, 2))


def verb_of(track: str) -> str:
    """The track's button verb, which goes when the rules lose the track."""
    return f"track{tag_of(track)}"


def verbs_of(track: Track, taken: Container[str]) -> Iterator[Verb]:
    parse = partial(_change, track.name)
    yield Verb(parse, (verb_of(track.name),), gm=True, track=True, yields=True)
    typed = (name.replace(" ", "_") for name in as_commands(track))
    if names := tuple(name for name in typed if name not in taken):
        summary, examples = f"Шкала {quote(track.name)}", (f"/{names[0]} Рик -1",)
        yield Verb(parse, names, summary, _HELP, examples, gm=True, track=True, yields=True)


def _change(track: str, call: Call[OwnGame]) -> Result:
    fully, title = keyword(*FULLY), label(call.stage.glossary, track)
    order = read_order(call, f"{title}: у кого?", _AMOUNTS, fully, done_to=True)
    order.refuse_amount_with(fully)
    who, amount, reason = order.characters, order.amount, order.reason
    if fully.value:
        return ShiftTrack(who, track, 2 * VALUE, reason)
    if amount is None:
        return _menu(call.stage, track, order)
    if amount.sign in ("+", "-"):
        return order.command(lambda by: ShiftTrack(who, track, by.signed, reason))
    if amount.sign == "=" or not amount.value:
        return order.command(
            lambda to: SetTrack(who, track, to.value, order.greatest, reason), exact=True
        )
    question = f"что значит {order.size}? Отнять, прибавить или поставить ровно?"
    return order.ask_sign(question, order.size, "-+=")


def _menu(stage: Stage[OwnGame], track: str, order: Order) -> Ask:
    who, *others = order.characters
    steps = (Button(signed(step), order.line(f"{step:+}")) for step in _STEPS)
    level = (
        None
        if others or stage.veiled(who)
        else levels_of(stage.state, stage.state.sheet(who)).get(track)
    )
    title = label(stage.glossary, track) + (f": {level_text(level)}" if level else "")
    text = dotted(listed(map(stage.title, order.characters)), title, order.reason)
    return Ask(text, (*keyboard(steps, 4), (Button("До наибольшего", order.line(FULLY[0])),)))


@button_verb("countdown", gm=True)
def count_down_again(call: Call[OwnGame]) -> Result:
    who, kind = call.button_args(r"#([0-9]{1,9}) (\w+)")
    return CountDownAgain(int(who), kind)


def level_text(level: Level) -> str:
    return f"{number(level.current)}/{number(level.greatest)}"


def state_text(name: str, modifier: int) -> str:
    return f"{name} ({signed(modifier)})" if modifier else name


def deadline_title(book: Rulebook, deadline: Deadline) -> str:
    countdown = countdown_of(book, deadline)
    then = aftermath_text(countdown) if countdown else ""
    return f"{f'{then} от' if then else 'срок'} состояния «{deadline.name}»"


@tell.register
def _(event: rules.TrackMoved, stage: Stage[OwnGame]) -> str:
    change = " → ".join(map(level_text, filter(None, (event.before, event.after))))
    reason = event.reason or _CAUSES.get(event.cause, "")
    return dotted(
        stage.title(event.character), f"{label(stage.glossary, event.track)}: {change}", reason
    )


@tell.register
def _(event: rules.StateEntered, stage: Stage[OwnGame]) -> str:
    state = state_text(event.state, event.modifier)
    return dotted(f"⚠️ {stage.title(event.character)}", f"состояние: {state}")


@tell.register
def _(event: rules.StateLeft, stage: Stage[OwnGame]) -> str:
    return dotted(stage.title(event.character), f"состояние прошло: {event.state}")


@tell.register
def _(event: rules.CountdownWithheld, stage: Stage[OwnGame]) -> str:
    return dotted(
        f"⚠️ {stage.title(event.character)}",
        f"срок состояния «{event.state}» не пущен: в игре их уже {rules.MOST_DEADLINES}. "
        "Пустить его позже можно с листа.",
    )


@explain.register
def _(refusal: RulebookRefusal, call: Call[OwnGame]) -> str:
    return refusal_text(refusal)


@explain.register
def _(refusal: rules.PastBounds, call: Call[OwnGame]) -> str:
    if refusal.character in call.stage.world.characters and call.stage.veiled(refusal.character):
        return f"{refusal.name}: это число выходит за границы, а их видно только в личном чате."
    bounds = f"{refusal.name}: можно от {number(refusal.low)} до {number(refusal.high)}."
    is_a_track = any(each.name == refusal.name for each in call.stage.state.rules.tracks)
    return bounds + " Наибольшее значение меняют так: =12/12." * is_a_track


explain_with({rules.GoneFromRules: "В правилах игры больше нет этого: «{name}». Они изменились."})
