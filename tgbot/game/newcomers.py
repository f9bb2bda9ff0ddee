"""A new character: the first question, its name, and an NPC's copies and role."""

import re
from itertools import chain, count, islice

from domain.game import limits
from domain.game.characters import Role, require_seat
from domain.game.refusals import GameOver, TooMany
from domain.game.state import name_key
from tgbot.game.call import CONFIRMED, MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Prompt, Result, keyboard, shortened
from tgbot.game.party import name_label
from tgbot.game.verbs import button_verb
from tgbot.parsing.counted import one_of, split_count
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.sheets import split_copies
from tgbot.parsing.spelling import Tier
from tgbot.parsing.text import fold
from tgbot.parsing.vocabulary import Keywords

_LETTERS = "АБВГДЕЖИКЛМНОПРСТУФХЦЧШЭЮЯ"
JOIN = Button("Создать персонажа", "join", "primary", debounced=True)
JOIN_AGAIN = Button("Новый персонаж", "join", debounced=True)
_NAME_PROMPT = Prompt("Как зовут персонажа? Можно сразу вставить весь лист.", "char")
_ORDERS = Keywords(
    {
        "retire": ("убрать", "убери", "удалить", "удали", "стереть", "remove", "delete"),
        "kill": ("убить", "убей"),
        "sheet": ("показать", "покажи", "лист", "список"),
        "rename": ("переименовать", "переименуй"),
        "edit": ("изменить", "измени", "редактировать", "править"),
    }
)
_LABELS = {
    "retire": "Убрать",
    "kill": "Смерть",
    "sheet": "Лист",
    "rename": "Переименовать",
    "edit": "Изменить",
}


def first_step(call: AnyCall) -> Result:
    """A bare `/char` from someone who has no character."""
    if call.stage.ledger.ended:
        raise GameOver
    ready = [each for each in call.stage.world.living() if each.claimable][:MOST_NAMES]
    if call.is_gm or not ready:
        return _NAME_PROMPT
    claims = (Button(shortened(each.name), f"claim #{each.id}") for each in ready)
    return Ask(
        "Возьмите готового персонажа или создайте своего.",
        keyboard((*claims, Button("Создать своего", "newchar"))),
    )


@button_verb("join")
def join(call: AnyCall) -> Result:
    if not call.is_gm:
        require_seat(call.stage.world, call.member)
    return first_step(call)


@button_verb("newchar")
def new_character(call: AnyCall) -> Result:
    return _NAME_PROMPT


def checked_name(name: str) -> str:
    if not name:
        raise Invalid("Не вижу имени персонажа: напишите его первым.")
    if not any(map(str.isalpha, name)):
        raise Invalid("В имени должна быть хотя бы одна буква.")
    if name_key(name) == "все":
        raise Invalid("Словом «все» мастер зовёт всех игроков сразу. Выберите другое имя.")
    return name


def npc_names(call: AnyCall, typed: str) -> tuple[str, ...]:
    """«Вертухай x3» is the next three of Вертухай-А, -Б and so on that are free."""
    name, copies = split_copies(typed)
    if copies is not None:
        name = one_of(checked_name(name))
    elif not call.stage.world.named(typed):
        name, copies = split_count(typed)
    if copies == 1 and not split_copies(typed)[1]:
        copies = None
    checked_name(name)
    if copies is None:
        return (name,)
    if copies == 0:
        raise Invalid("Персонажей должно быть не меньше одного.")
    if copies > limits.CHARACTERS:
        raise TooMany("characters", limits.CHARACTERS)
    names = (f"{name}-{mark}" for mark in chain(_LETTERS, count(len(_LETTERS) + 1)))
    return tuple(islice((each for each in names if not _is_taken(call, each)), copies))


def _is_taken(call: AnyCall, name: str) -> bool:
    """A gap in the letters of those on stage would tell of one who is not."""
    prepared = call.secret and any(name_key(c.name) == name_key(name) for c in call.off_stage)
    return prepared or call.stage.world.named(name) is not None


def order_in_a_name(call: AnyCall) -> Ask | None:
    """«/npc убрать Кабан» is hardly meant to make someone of that name."""
    words = call.args.split()
    if "\n" in call.args or call.stage.world.named(call.args) or re.search("[,:]", call.args):
        return None
    first, last = _ORDERS.match(words[0]), _ORDERS.match(words[-1])
    rest = " ".join(words[1:] if first else words[:-1])
    named = call.cast(guesses=False).match(rest)
    is_a_name = not named and words[0][0].isupper()
    if not (first or (last and named)) or is_a_name:
        return None
    among = named or ([call.own.id] if call.own and not rest else [])
    options = [_order_button(call, (first or last)[0], who) for who in among[:MOST_NAMES]]
    options = options or [Button("Показать всех", "party")]
    literal = Button("Это имя", f"{call.verb} {CONFIRMED} {call.args}")
    question = f"{quote(call.args)} не похоже на имя. Что сделать?"
    return Ask(question, keyboard((*options, literal), 1))


def _order_button(call: AnyCall, order: str, who: int) -> Button:
    label = _LABELS[order]
    if order in ("retire", "kill") and not call.is_gm:
        order, label = "giveup", "Отказаться"
    return Button(f"{label}: {shortened(call.stage.name(who), 15)}", f"{order} #{who}")


def bent_name(call: AnyCall, name: str, form: str) -> Ask | None:
    """«/npc Кабану сил 41» is more likely about Кабан than about someone new."""
    world, folded = call.stage.world, fold(name)
    found = call.cast(guesses=False).find(folded, 0)
    if not found or found.end < len(folded) or found.tier >= Tier.PART:
        return None
    if world.named(name) or world.named(name, off_stage=True) or name not in form:
        return None
    meant = [world.characters[who] for who in found.values[:MOST_NAMES]]
    options = (
        *(Button(name_label(c), f"{call.verb} {form.replace(name, c.name, 1)}") for c in meant),
        Button("Новый персонаж", f"{call.verb} {CONFIRMED} {form}"),
    )
    return Ask(f"{quote(name)} — это тот, кто уже есть, или новый персонаж?", keyboard(options))


def npc_role(call: AnyCall) -> Role:
    return Role.HIDDEN_NPC if call.private or call.secret else Role.NPC
