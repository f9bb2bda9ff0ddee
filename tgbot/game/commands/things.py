"""`/item`: what a character carries."""

import re

from domain.game.state import Character
from domain.game.things import ChangeThings, NoSuchThing, ThingGained, ThingLost, ThingRevealed
from domain.game.turn import Together
from tgbot.game.call import AnyCall
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Prompt, Result, keyboard, shortened
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain, tell
from tgbot.game.verbs import verb
from tgbot.game.whom import require_own
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

_SIGN = "[-+−–—]"
_FIRST_SIGN = re.compile(rf"(?:^|(?<=\s)){_SIGN}")
# A comma, a line break, or a sign that opens a word: «пила-ножовка» and «нож - тупой» stay whole.
_BETWEEN_THINGS = re.compile(rf"\s*[;\n]\s*|,\s+|,(?={_SIGN})|\s+(?={_SIGN}[^\W\d])")


@verb(
    "item вещь вещи инвентарь",
    summary="Вещи персонажа",
    help="Плюс даёт вещь, минус забирает; несколько — через запятую. Игрок меняет только свои.",
    examples=("/item Лом +верёвка", "/item Лом +фонарь, +хлеб", "/item"),
    secret=True,
)
def item(call: AnyCall) -> Result:
    sign = _FIRST_SIGN.search(call.args)
    changes = call.args[sign.start() :] if sign else ""
    head = call.words(call.args.removesuffix(changes))
    holders = _holders(call, head, changes)
    names = listed(each.name for each in holders)
    references = " ".join(f"#{each.id}" for each in holders)
    if changes == "+":
        return Prompt(f"{names}: какую вещь добавить?", f"item {references} +")
    if changes:
        first, *others = (_change(call, each, changes) for each in holders)
        return Together((first, *others)) if others else first
    if typed := head.rest():
        options = [("Дать", f"{references} +{typed}"), ("Забрать", f"{references} -{typed}")]
        raise Ambiguous(f"{names}: что сделать с вещью {quote(typed)}?", options)
    if len(holders) > 1:
        raise call.which_character("Чьи вещи?", holders, "{}")
    return _menu(call, holders[0])


def _holders(call: AnyCall, head: Words, changes: str) -> list[Character]:
    try:
        named = call.everyone(head) or head.take_names(call.cast(guesses=bool(changes)))
    except Ambiguous as doubt:
        options = ((label, f"{names} {changes}") for label, names in doubt.options)
        raise Ambiguous(doubt.question, options) from None
    if changes and head:
        raise head.unknown_name()
    holders = [call.stage.world.characters[id] for id in named or [call.actor(None, "Чьи вещи?")]]
    for character in holders:
        require_own(call, character)
    if call.secret and len(holders) > 1:
        raise Invalid("Тайная вещь бывает только у кого-то одного.")
    return holders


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
    hidden = [thing.name for thing in character.things if thing.secret and not call.secret]
    text = lines(
        dotted(call.stage.title(character.id), f"вещи: {listing}"),
        f"Втайне (/secret item): {', '.join(hidden)}" if hidden else "",
    )
    return Ask(text, keyboard(buttons))


def _change(call: AnyCall, character: Character, text: str) -> ChangeThings:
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
