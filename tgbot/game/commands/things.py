"""`/item`: what a character carries."""

import re

from domain.game.refusals import NotYours
from domain.game.state import Character
from domain.game.things import ChangeThings, NoSuchThing, ThingGained, ThingLost, ThingRevealed
from tgbot.game.call import AnyCall
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Prompt, Result, keyboard, shortened
from tgbot.game.russian import dotted
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain, tell
from tgbot.game.verbs import verb
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

_SIGN = "[-+−–—]"
_FIRST_SIGN = re.compile(rf"(?:^|(?<=\s)){_SIGN}")
# A comma, a line break, or a sign that opens a word: «пила-ножовка» and «нож - тупой» stay whole.
_BETWEEN_THINGS = re.compile(rf"\s*[;\n]\s*|,\s+|,(?={_SIGN})|\s+(?={_SIGN}[^\W\d])")


@verb(
    "item",
    "вещь",
    "вещи",
    "инвентарь",
    summary="Вещи персонажа",
    help="Плюс даёт вещь, минус забирает; несколько — через запятую. Игрок меняет только свои.",
    examples=("/item Лом +пайка", "/item Лом +спички, +мыло", "/item"),
)
def item(call: AnyCall) -> Result:
    sign = _FIRST_SIGN.search(call.args)
    head = Words(call.args[: sign.start()] if sign else call.args)
    named = head.take_name(call.cast(guesses=bool(sign)))
    if sign and head:
        raise head.unknown_name()
    character = call.stage.world.characters[call.actor(named, "Чьи вещи?")]
    if character.owner != call.member and not call.is_gm:
        raise NotYours(character.id)
    if sign:
        return _change(call, character, call.args[sign.start() :])
    if typed := head.rest():
        options = [("Дать", f"#{character.id} +{typed}"), ("Забрать", f"#{character.id} -{typed}")]
        raise Ambiguous(f"{character.name}: что сделать с вещью {quote(typed)}?", options)
    return _menu(call, character)


def _carried(call: AnyCall, character: Character) -> list[str]:
    return [thing.name for thing in character.things if thing.secret == call.secret]


def _menu(call: AnyCall, character: Character) -> Ask:
    carried = _carried(call, character)
    buttons = [Button("Добавить", f"item #{character.id} +", "primary")]
    buttons += (
        Button(f"− {shortened(name, LABEL_WIDTH[1] - 2)}", f"item #{character.id} -{name}")
        for name in dict.fromkeys(carried)
    )
    listing = ", ".join(carried) or "пусто"
    return Ask(dotted(call.stage.title(character.id), f"вещи: {listing}"), keyboard(buttons))


def _change(call: AnyCall, character: Character, text: str) -> Result:
    if text == "+":
        return Prompt(f"{character.name}: какую вещь добавить?", f"item #{character.id} +")
    carried = _carried(call, character)
    vocabulary = Vocabulary({name: (name,) for name in carried}, typos=False)
    gained: list[str] = []
    lost: list[str] = []
    gaining = True
    for part in _BETWEEN_THINGS.split(text):
        if re.match(_SIGN, part):
            gaining, part = part[0] == "+", part[1:]
        name = " ".join(part.split())
        if name and gaining:
            gained.append(name)
        elif name:
            near = vocabulary.match(name)
            lost.append(near[0] if len(near) == 1 else name)
    if not gained and not lost:
        raise Invalid("После знака нужно название вещи.")
    return ChangeThings(character.id, tuple(gained), tuple(lost))


@tell.register
def _(event: ThingGained, stage: AnyStage) -> str:
    return dotted(stage.title(event.character), f"новая вещь: {event.name}")


@tell.register
def _(event: ThingLost, stage: AnyStage) -> str:
    return dotted(stage.title(event.character), f"вещи больше нет: {event.name}")


@tell.register
def _(event: ThingRevealed, stage: AnyStage) -> str:
    return dotted(stage.title(event.character), f"в тайнике было: {event.name}")


@explain.register
def _(refusal: NoSuchThing, call: AnyCall) -> str:
    missing = f"{call.stage.name(refusal.character)}: нет вещи {quote(refusal.name)}."
    return missing + " Тайные вещи убирает /secret item." * (call.private and not call.secret)


VERBS = (item,)
