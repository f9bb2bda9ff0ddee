"""`/level` and `/trait`: how the GM changes a sheet in play."""

import re
from dataclasses import replace

from domain.game import limits
from domain.stakes.sheets import AmendSheet, ChangeLevel, Draft
from domain.stakes.state import HIGHEST_LEVEL, Campaign, Kind, Trait
from tgbot.game.call import Call
from tgbot.game.cards import Result
from tgbot.game.orders import Scale, read_order
from tgbot.game.verbs import verb
from tgbot.game.whom import each_in_turn
from tgbot.parsing.errors import Ambiguous, Invalid, Reworded, quote
from tgbot.parsing.numbers import Number
from tgbot.parsing.text import fold
from tgbot.parsing.words import Words
from tgbot.stakes.editor import USUAL_LEVELS, editor, prompt_for, trait_menu
from tgbot.stakes.pasted import FORM, read_sheet
from tgbot.stakes.vocabulary import KINDS, trait_names
from tgbot.stakes.wording import LIST_TITLES, kind_word

_REMOVE = ("убрать", "убери", "удалить", "удали", "снять", "забрать", "минус", "remove")
_ADD = ("добавить", "дать", "выдать", "add")
_UP_TO = re.compile(r"до(?= +[0-9])")
_SIGN = re.compile(r"[-+] ?(?=[^\W\d_])")


@verb(
    "level уровень",
    summary="Уровень класса",
    help="Пул перебросов равен уровню. Уже потраченное в этой главе остаётся потраченным.",
    examples=("/level Рик 3", "/level все +1 за переправу"),
    gm=True,
)
def level(call: Call[Campaign]) -> Result:
    order = read_order(
        call, "Кому меняем уровень?", Scale(0, HIGHEST_LEVEL, signed=True, dice=True)
    )
    if (amount := order.amount) is None:
        return order.ask_which("какой уровень класса?", "+1", "−1", *map(str, USUAL_LEVELS))
    relative = amount.sign in ("+", "-")
    return order.command(
        lambda each: ChangeLevel(order.characters, each.signed, relative, order.reason),
        exact=not relative,
    )


@verb(
    "trait черта",
    summary="Навык, умение, перк или малус",
    help="Добавляет черту, меняет её число или, со знаком минус, убирает с листа.",
    examples=(
        "/trait Рик навык фехтование 2",
        "/trait Рик перк Зоркий +10 (поиск)",
        "/trait Рик карманник 3",
        "/trait Рик -взлом",
    ),
    gm=True,
)
def trait(call: Call[Campaign]) -> Result:
    words = call.words()
    _put_name_first(call, words)
    character = each_in_turn(call, words, "Чей лист меняем?")
    if not words:
        return editor(call, character)
    return _change_traits(call, character, words.text[words.last.end :].lstrip(" ,:\n"))


def _put_name_first(call: Call[Campaign], words: Words) -> None:
    """«убрать у Рика взлом», «навык Берте гребля»."""
    cast, ahead = call.cast(guesses=False), words.ahead(0)
    if not words.peek(cast):
        ahead.take_keyword(*_REMOVE, *_ADD)
        ahead.take(KINDS)
        first = words.text[: ahead.position]
        if first and (named := ahead.take_names(cast)):
            whose = " и ".join(f"#{each}" for each in named)
            raise Reworded(f"{whose} {first} {words.text[ahead.position :].lstrip(' ,:')}")


def _change_traits(call: Call[Campaign], character: int, text: str) -> Result:
    """`[+|-] [KIND] NAME [NUMBER]`, or any lines of a sheet."""
    sheet, words = call.stage.state.sheet(character), Words(text)
    removes = _takes_removal(words)
    text = words.text[words.last.end :].strip()
    kind = None if words.peek(trait_names(sheet.traits, guesses=False)) else words.take(KINDS)
    among = tuple(each for each in sheet.traits if kind in (None, each.kind))
    if removes or _takes_removal(words):
        return AmendSheet(character, Draft(removed=_named_traits(call, character, words, among)))
    if kind and not words:
        return prompt_for(call, character, kind)
    if known := sheet.find(words.take(trait_names(among, guesses=False)) or ""):
        if not words:
            return trait_menu(call, character, known)
        if words.take_keyword(*_REMOVE) and not words:
            return AmendSheet(character, Draft(removed=(known.key,)))
        words.take_pattern(_UP_TO)
        if (number := words.take_number(0, limits.MODIFIER)) and not words:
            return AmendSheet(character, Draft(traits=(_renumbered(known, number),)))
        if number and not kind:
            text = f"{kind_word(known.kind)}: {text}"
    pasted = read_sheet(text, named=False, glossary=call.stage.glossary)
    if not KINDS.find(fold(text), 0) and not pasted.draft.tracks:
        options = ((KINDS.title(k), f"#{character} {kind_word(k)}: {text}") for k in LIST_TITLES)
        raise Ambiguous(f"{quote(text)} — это…", options)
    return FORM.noting_unread(AmendSheet(character, pasted.draft), pasted)


def _takes_removal(words: Words) -> bool:
    sign = words.take_pattern(_SIGN)
    if words.take_keyword(*_ADD):
        return False
    return words.take_keyword(*_REMOVE) or (sign is not None and sign[0].startswith("-"))


def _named_traits(
    call: Call[Campaign], character: int, words: Words, among: tuple[Trait, ...]
) -> tuple[str, ...]:
    keys = []
    while words:
        if not (key := words.take(trait_names(among))):
            hint = " Скрытый лист правят в личном чате." * call.stage.veiled(character)
            raise Invalid(f"На листе нет черты {quote(words.verbatim())}.{hint}")
        keys.append(key)
    return tuple(keys)


def _renumbered(trait: Trait, number: Number) -> Trait:
    """«Взлом +1» raises a level; «Меткий +20» is the new modifier."""
    if trait.kind.gives_rerolls:
        base = trait.value if number.sign in ("+", "-") else 0
        return replace(trait, value=base + number.signed)
    return replace(trait, value=-number.value if trait.kind is Kind.MALUS else number.signed)
