"""`/item`: what a character carries."""

import re

from domain.game.state import Character
from domain.game.things import ChangeThings, NoSuchThing, ThingGained, ThingLost, ThingRevealed
from domain.game.turn import Command, Together
from tgbot.game.call import AnyCall
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Prompt, Result, keyboard, shortened
from tgbot.game.orders import together
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain, tell
from tgbot.game.verbs import verb
from tgbot.game.whom import references, require_own
from tgbot.parsing import strays
from tgbot.parsing.errors import Ambiguous, Invalid, Reworded, quote
from tgbot.parsing.speech import has_verb
from tgbot.parsing.text import fold_in_place
from tgbot.parsing.things import Item, read_items
from tgbot.parsing.vocabulary import Keywords, Vocabulary
from tgbot.parsing.words import Words

_SIGN = "[-+−–—]"
_FIRST_SIGN = re.compile(rf"(?:^|(?<=\s)){_SIGN}")
_NAME_THEN_SIGN = re.compile(
    rf"[,;\n ] *+(?:[иа] )?(?P<name>[\w#@-]++(?: [\w-]++)??) ++(?={_SIGN}\S)"
)
_EXCEPT = re.compile(r",? кроме .*")
_PASS = "передать"
_DEEDS = Keywords(
    {
        "+": ("дать", "выдать", "добавить", "получить", "получает"),
        "-": ("убрать", "забрать", "отобрать", "удалить", "изъять", "выбросить", "теряет"),
        _PASS: (_PASS, "отдать", "передаёт", "отдаёт"),
    }
)


@verb(
    "item вещь вещи инвентарь",
    summary="Вещи персонажа",
    help="Плюс даёт вещь, минус забирает; несколько — через запятую, примечание — после тире. "
    "Игрок меняет только свои.",
    examples=("/item Лом +верёвка", "/item Лом +фонарь — почти сел, +хлеб", "/item"),
    secret=True,
)
def item(call: AnyCall) -> Result:
    whole = call.words()
    whole.leftover().check([strays.COMMAND])
    sign = _FIRST_SIGN.search(whole.text)
    changes = whole.text[sign.start() :] if sign else ""
    head = Words(whole.text.removesuffix(changes))
    if head.ahead(0).take_everyone() and (exception := _EXCEPT.search(changes)):
        raise Reworded(f"{head.text} {exception[0]} {changes.replace(exception[0], '')}")
    if not head and not call.own:
        _put_holder_first(call, changes)
    deed = head.take(_DEEDS)
    holders = _holders(call, head, changes, deed)
    deed = deed or head.take(_DEEDS)
    names, whose = listed(each.name for each in holders), references(each.id for each in holders)
    if deed == _PASS and len(holders) == 1:
        return _hand_over(call, holders[0], Words(f"{head.verbatim()} {changes[1:]}"))
    if deed in ("+", "-") and head:
        changes = f"{deed}{head.verbatim()} {changes}"
    if changes == "+":
        return Prompt(f"{names}: какую вещь добавить?", f"item {whose} +")
    if changes:
        _split_by_holder(call, whose, changes)
        return together(_change(call, each, changes) for each in holders)
    if typed := head.verbatim():
        options = [("Дать", f"{whose} +{typed}"), ("Забрать", f"{whose} -{typed}")]
        raise Ambiguous(f"{names}: что сделать с вещью {quote(typed)}?", options)
    if len(holders) > 1:
        raise call.which_character("Чьи вещи?", holders, "{}")
    return _menu(call, holders[0])


def _put_holder_first(call: AnyCall, changes: str) -> None:
    """«+ключ Щеглу» or «-пайка у Лома», from a GM who has no things to change."""
    thing, _, last = changes.rpartition(" ")
    is_addressed = last.endswith(("у", "ю", "е")) or thing.endswith(" у")
    if last.istitle() and is_addressed and call.cast(guesses=False).match(last):
        raise Reworded(f"{last} {thing.removesuffix(' у')}")


def _split_by_holder(call: AnyCall, whose: str, changes: str) -> None:
    """«Лом -пайка, Щегол +пайка»."""
    cast = call.cast(guesses=False)
    for found in _NAME_THEN_SIGN.finditer(changes):
        name = found["name"].split()[-1]
        start = found.start()
        if not cast.match(found["name"]):
            start = found.end("name") - len(name)
        if cast.match(name) and (name[0].isupper() or changes[start] in ",;\n"):
            rest = changes[max(start, found.start("name")) :]
            raise Reworded(f"{whose} {changes[:start]}", f"item {rest}")


def _hand_over(call: AnyCall, giver: Character, words: Words) -> Command:
    receiver = words.take_name(call.cast(guesses=False), anywhere=True)
    if not (typed := words.verbatim()):
        raise Invalid("Не указано, какую вещь передать.")
    if receiver is None:
        raise call.which_character("Кому передать?", args=f"#{giver.id} {_PASS} {{}} {typed}")
    if not call.is_gm:
        raise Invalid("Вещи из рук в руки передаёт мастер. Или уберите свою, а другой её добавит.")
    taken = _change(call, giver, f"-{typed}")
    notes = {thing.name: thing.note for thing in giver.things if thing.secret == call.secret}
    return Together((taken, ChangeThings(receiver, taken.lost, notes=notes)))


def _holders(call: AnyCall, head: Words, changes: str, deed: str | None) -> list[Character]:
    cast = call.cast(guesses=bool(changes))
    try:
        if deed == _PASS:
            named = []
        elif deed and not changes:  # In «дать Кабану лом» the last word is no name.
            named = call.everyone(head) or list(filter(None, [head.take_name(cast)]))
        else:
            named = call.everyone(head) or head.take_names(cast)
    except Ambiguous as doubt:
        options = ((label, f"{names} {changes}") for label, names in doubt.options)
        raise Ambiguous(doubt.question, options) from None
    if changes and head and not (named and head.peek(_DEEDS)):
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
    # A button names a thing just as it is carried, whatever punctuation that holds.
    whole = text[0] == "-" and text[1:] in carried
    items = [Item(False, text[1:])] if whole else read_items(text)
    if not items:
        raise Invalid("После знака нужно название вещи.")
    if named := [each.note for each in items if vocabulary.match(each.note) and " - " in text]:
        raise Invalid(f"Чтобы убрать вещь, пишите минус слитно: -{named[0]}")
    items = [each if each.gained else _as_carried(each, vocabulary) for each in items]
    return ChangeThings(
        character.id,
        tuple(each.name for each in items if each.gained),
        tuple(each.name for each in items if not each.gained),
        {each.name: each.note for each in items if each.note},
    )


def _as_carried(lost: Item, carried: Vocabulary[str]) -> Item:
    """«пайку» as the «пайка» on the sheet. In «пайка съел» the verb is a note."""
    folded = fold_in_place(lost.name)
    found = carried.find(folded, 0)
    if not found or len(found.values) > 1:
        return lost
    rest = lost.name[found.end :].strip(" .,:;!?")
    if rest and not has_verb(folded[found.end :]):
        return lost
    return Item(False, found.values[0], " ".join(filter(None, (rest, lost.note))))


@tell.register
def _(event: ThingGained, stage: AnyStage) -> str:
    return dotted(stage.title(event.character), f"новая вещь: {event.name}", event.note)


@tell.register
def _(event: ThingLost, stage: AnyStage) -> str:
    return dotted(stage.title(event.character), f"вещи больше нет: {event.name}", event.note)


@tell.register
def _(event: ThingRevealed, stage: AnyStage) -> str:
    return dotted(stage.title(event.character), f"в тайнике было: {event.name}", event.note)


@explain.register
def _(refusal: NoSuchThing, call: AnyCall) -> str:
    missing = f"{call.stage.name(refusal.character)}: нет вещи {quote(refusal.name)}."
    return missing + " Тайные вещи убирает /secret item." * (call.private and not call.secret)
