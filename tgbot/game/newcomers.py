"""A new character: the first question, its name, and an NPC's copies and role."""

from itertools import chain, count, islice

from domain.game import limits
from domain.game.characters import AlreadyPlaying, Role
from domain.game.refusals import GameOver, TooMany
from domain.game.state import name_key
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Prompt, Result, keyboard, shortened
from tgbot.game.verbs import button_verb
from tgbot.parsing.errors import Invalid
from tgbot.parsing.sheets import split_copies

_LETTERS = "АБВГДЕЖИКЛМНОПРСТУФХЦЧШЭЮЯ"
JOIN = Button("Создать персонажа", "join", "primary", debounced=True)
_NAME_PROMPT = Prompt("Как зовут персонажа? Можно сразу вставить весь лист.", "char")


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
    if call.own and not call.is_gm:
        raise AlreadyPlaying(call.own.id)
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
    checked_name(name)
    if copies is None:
        return (name,)
    if copies == 0:
        raise Invalid("Персонажей должно быть не меньше одного.")
    if copies > limits.CHARACTERS:
        raise TooMany("characters", limits.CHARACTERS)
    names = (f"{name}-{mark}" for mark in chain(_LETTERS, count(len(_LETTERS) + 1)))
    return tuple(islice((each for each in names if not call.stage.world.named(each)), copies))


def npc_role(call: AnyCall) -> Role:
    return Role.HIDDEN_NPC if call.private else Role.NPC
