"""`/item`: what a character carries."""

import re
from functools import partial
from operator import itemgetter

from domain.game.piles import Lot
from domain.game.state import Character
from domain.game.things import ChangeThings, SetCount
from domain.game.turn import Command
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Instead, Prompt, Result, keyboard
from tgbot.game.orders import together
from tgbot.game.russian import dotted, lines, listed
from tgbot.game.thing_text import things_text
from tgbot.game.typed_things import (
    carried,
    count_question,
    read_things,
    refuse_what_is_missing,
    thing_buttons,
    with_count,
)
from tgbot.game.verbs import verb
from tgbot.game.whom import references, require_own
from tgbot.markup import clip
from tgbot.parsing import strays
from tgbot.parsing.errors import Ambiguous, Invalid, Reworded, quote
from tgbot.parsing.quantities import read_exact_count
from tgbot.parsing.vocabulary import Keywords
from tgbot.parsing.words import Words

_SIGN = "[-+−–—]"
_FIRST_SIGN = re.compile(rf"(?:^|(?<=\s)){_SIGN}")
_NAME_THEN_SIGN = re.compile(
    rf"[,;\n ] *+(?:[иа] )?(?P<name>[\w#@-]++(?: [\w-]++)??) ++(?={_SIGN}\S)"
)
_SIGNED_COUNT = re.compile(rf"{_SIGN} ?[0-9]+")
_EXCEPT = re.compile(r",? кроме .*")
_LONGEST_LISTING = 3000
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
    "Вещи считаются, в каком бы падеже их ни назвали; число можно бросить, а «сигареты =10» "
    "ставит его ровно. Игрок меняет только свои.",
    examples=(
        "/item Лом +верёвка",
        "/item Лом +5 сигарет, +фонарь — почти сел",
        "/item Лом -2 сигареты",
        "/item Лом +к6 спичек",
        "/item",
    ),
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
    if _SIGNED_COUNT.fullmatch(changes):
        _put_count_first(call, head.ahead(0), changes)
    if not head and not call.own:
        _put_holder_first(call, changes)
    deed = head.take(_DEEDS)
    holders = _holders(call, head, changes, deed)
    deed = deed or head.take(_DEEDS)
    names, whose = listed(each.name for each in holders), references(each.id for each in holders)
    if deed == _PASS and len(holders) == 1:
        return Instead(f"give {whose} → {head.verbatim()} {changes[1:]}")
    if deed in ("+", "-") and head:
        changes = f"{deed}{head.verbatim()} {changes}"
    if changes == "+":
        return Prompt(f"{names}: какую вещь добавить?", f"item {whose} +")
    if changes:
        if question := count_question(call, carried(call, holders[0].id, call.secret)):
            return question
        _split_by_holder(call, whose, changes)
        return together(one for each in holders for one in _changes(call, each.id, changes))
    if typed := head.verbatim():
        if counts := _exact_counts(typed):
            return together(SetCount(who.id, *each) for who in holders for each in counts)
        options = [("Дать", f"{whose} +{typed}"), ("Забрать", f"{whose} -{typed}")]
        raise Ambiguous(f"{names}: что сделать с вещью {quote(typed)}?", options)
    if len(holders) > 1:
        raise call.which_character("Чьи вещи?", holders, "{}")
    return _menu(call, holders[0])


def _exact_counts(typed: str) -> list[tuple[str, int]]:
    """«сигареты =10, спички =0». Empty unless every thing is written so."""
    counts = [read_exact_count(each.strip()) for each in re.split("[,;\n]", typed)]
    return list(filter(None, counts)) if all(counts) else []


def _put_count_first(call: AnyCall, head: Words, count: str) -> None:
    """«Лом сигареты +5»."""
    named = call.everyone(head) or head.take_names(call.cast(guesses=False))
    if thing := head.verbatim():
        raise Reworded(f"{references(named)} {count} {thing}")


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


def _menu(call: AnyCall, character: Character) -> Ask:
    id, things = character.id, carried(call, character.id, call.secret)
    buttons = [Button("Добавить", f"item #{id} +", "primary")]
    buttons += [Button("Передать", f"give #{id} →")] * bool(character.things)
    buttons += [Button("Общак", "stash")] * (not call.secret)
    hides = any(thing.secret for thing in character.things) and not call.secret
    listing = clip(things_text(call.stage, id), _LONGEST_LISTING) or "пусто"
    text = lines(
        dotted(call.stage.title(id), f"вещи: {listing}"),
        "Тайные (🤫) меняет /secret item" * hides,
    )
    return Ask(text, keyboard(buttons) + keyboard(thing_buttons(things, f"item #{id} -", "− ")))


def _changes(call: AnyCall, who: int, text: str) -> list[Command]:
    """Losses come first, so that a full sheet can swap one thing for another."""
    wanted = read_things(text, carried(call, who, call.secret))
    refuse_what_is_missing(call, who, (each.lot for gained, each in wanted if not gained))

    def change(gained: bool, lot: Lot) -> Command:
        return ChangeThings(who, gained=(lot,)) if gained else ChangeThings(who, lost=(lot,))

    unseen = (who,) * call.stage.world.characters[who].off_stage
    return [
        with_count(each, partial(change, gained), f"item #{who} {text}", unseen)
        for gained, each in sorted(wanted, key=itemgetter(0))
    ]
