"""`/macro`: saved rolls."""

import re
from typing import Any

from domain.dice.grammar import read
from domain.dice.play.rolls import RollExpression
from domain.dice.tree import plain_sum
from domain.game.macros import DeleteMacro, MacroDeleted, MacroSaved, NoSuchMacro, SaveMacro
from domain.game.refusals import GmOnly
from domain.game.rolls import RollFreeDice
from domain.game.saved import NameIsOpen
from domain.game.secrecy import Secretly
from domain.game.state import Macro, name_key
from tgbot.game import own_rolls
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Prompt, Result, keyboard, shortened
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain, tell
from tgbot.game.typed_dice import macro_roll, number_names, with_roller
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold, clip, code
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.expressions.late import LATE_NOTATION
from tgbot.parsing.expressions.reading import read_roll
from tgbot.parsing.phrases import Source
from tgbot.parsing.spelling import Tier
from tgbot.parsing.text import DASHES
from tgbot.parsing.words import Words

_EVERYONE = "всем"
_FOR_EVERYONE = re.compile(r"(?:всем|для всех|общий|all)(?:[\s,:]+|$)", re.IGNORECASE)
_DELETION = re.compile(rf"[{DASHES}]\s*|(?:удалить|удали|убрать)(?:\s+|$)", re.IGNORECASE)
_NAME = re.compile(r"[^\W\d_][\w-]*(?: [\w-]+)*")
_AFTER_A_WORD = re.compile(rf"\s*[:=]\s*|\s+[{DASHES}]\s+|\s+")
_MOST_WORDS = 4
_LISTED_LENGTH = 40


@verb(
    "macro макрос макросы",
    summary="Сохранённые броски",
    help="Запишите кубики под своим названием и бросайте его: /r урон +1. Минус удаляет. Мастер "
    "может начать со слова «всем». Записанный в личном чате макрос группа не видит.",
    examples=("/macro урон 2d6+3", "/macro статы 6x4d6kh3", "/macro"),
    secret=True,
)
def macro(call: AnyCall) -> Result:
    everyone = _FOR_EVERYONE.match(call.args)
    text = call.args[everyone.end() :] if everyone else call.args
    if everyone and not call.is_gm:
        raise GmOnly
    if deletion := _DELETION.match(text):
        name = " ".join(text[deletion.end() :].split())
        return DeleteMacro(name, bool(everyone)) if name else _which_to_delete(call)
    if not call.args:
        return _menu(call)
    if text in ("", "+"):
        line = f"macro {_EVERYONE}" if everyone else "macro"
        return Prompt(f"Напишите название и кубики, например: {code('урон 2d6+3')}", line)
    if everyone and call.secret:
        raise Invalid("Макрос для всех не бывает тайным.")
    return _save(call, call.args.removesuffix(text), text.removeprefix("+").strip(), bool(everyone))


def _save(call: AnyCall, head: str, text: str, for_everyone: bool) -> Result:
    """The name ends where the dice begin."""
    for gap in list(_AFTER_A_WORD.finditer(text))[:_MOST_WORDS]:
        name, typed = text[: gap.start()].strip("«»\"'"), text[gap.end() :]
        try:
            roll = read_roll(typed, number_names(call), LATE_NOTATION)
        except Ambiguous as doubt:
            options = ((label, f"{head}{name} {args}") for label, args in doubt.options)
            raise Ambiguous(doubt.question, options) from None
        if roll:
            _check_name(call, name)
            dice = typed.removesuffix(roll.reason).rstrip(f" \n,;:{DASHES}")
            command = SaveMacro(name, dice, roll.reason, for_everyone)
            return Secretly(command) if call.private and not for_everyone else command
    _check_name(call, text.split()[0])
    if " " in text:
        raise Invalid("После названия макроса нужны кубики.")
    if known := [
        each for each in own_rolls.usable_macros(call) if name_key(each.name) == name_key(text)
    ]:
        return _one(known[0])
    return Prompt(f"Какие кубики записать как {quote(text)}?", f"macro {head}{text}")


def _check_name(call: AnyCall, name: str) -> None:
    if not _NAME.fullmatch(name) or read_roll(name):
        raise Invalid("Сначала нужно название макроса: слово из букв и цифр, не похожее на кубики.")
    sources: list[Source[Any]] = [
        *call.stage.presenter.roll_words(call.stage),
        call.cast(guesses=False),
    ]
    for taken in sources:
        found = Words(name).peek(taken)
        if found and found.tier is not Tier.TYPO:
            meaning = quote(taken.title(found.values[0]))
            raise Invalid(f"Это название занято: в броске оно значит {meaning}. Выберите другое.")


def _line(macro: Macro) -> str:
    shared = "для всех" * (macro.owner is None)
    return dotted(f"{bold(macro.name)}: {clip(macro.dice, _LISTED_LENGTH)}", shared)


def _menu(call: AnyCall) -> Ask:
    macros = own_rolls.usable_macros(call)
    controls = [Button("Записать", "macro +", "primary")]
    controls += [Button("Для всех…", f"macro {_EVERYONE}")] * call.is_gm
    controls += [Button("Удалить…", "macro -")] * bool(macros)
    text = lines(
        bold("Макросы"),
        *(map(_line, macros) if macros else ["Здесь их пока нет."]),
        "" if call.private else "Записанные в личном чате видны только там.",
    )
    return Ask(text, keyboard(controls) + keyboard(own_rolls.macro_buttons(call)))


def _deletion(macro: Macro) -> str:
    return f"macro {_EVERYONE * (macro.owner is None)} -{macro.name}"


def _one(macro: Macro) -> Ask:
    roll = Button("Бросить", f"usemacro {macro.key}", "primary")
    return Ask(_line(macro), ((roll, Button("Удалить", _deletion(macro))),))


def _which_to_delete(call: AnyCall) -> Ask:
    macros = (each for each in own_rolls.usable_macros(call) if each.owner or call.is_gm)
    if buttons := [Button(shortened(f"− {each.name}"), _deletion(each)) for each in macros]:
        return Ask("Какой макрос удалить?", keyboard(buttons))
    raise Invalid("Здесь нет макросов, которые вы можете удалить.")


@button_verb("usemacro")
def use_macro(call: AnyCall) -> Result:
    """`usemacro [#CHARACTER] KEY`. A GM may tap it in a player's menu."""
    who, key = call.button_args(r"(?:#([0-9]{1,9}) )?(.+)")
    for each in call.macros:
        if each.key == key and (call.is_gm or each.owner in (call.member, None)):
            named = int(who) if who else None
            return with_roller(call, macro_roll(call, each, "", named), named)
    raise Invalid("Этого макроса больше нет.")


@button_verb("again")
def again(call: AnyCall) -> Result:
    """`again CHARACTER EXPRESSION`, as the log writes it, and the reason on the lines below."""
    who, text, reason = call.button_args(r"([0-9]{1,9}) ([^\n]+)\n?(.*)")
    expression = read(text)
    if who == "0" and (summed := plain_sum(expression)):
        return RollFreeDice(summed.groups, summed.modifiers, reason)
    return RollExpression(expression, reason, int(who) or None)


def _title(macro: Macro) -> str:
    return f"{'Общий макрос' if macro.owner is None else 'Макрос'} «{macro.name}»"


def _owner(macro: Macro, stage: AnyStage) -> str:
    return bold(stage.member_name(macro.owner)) if macro.owner else ""


@tell.register
def _(event: MacroSaved, stage: AnyStage) -> str:
    macro = event.macro
    return lines(
        dotted(_owner(macro, stage), f"{_title(macro)} записан"),
        dotted(macro.dice, macro.reason),
        f"Бросить: {code(f'/r {macro.name}')}",
    )


@tell.register
def _(event: MacroDeleted, stage: AnyStage) -> str:
    macro = event.macro
    return lines(dotted(_owner(macro, stage), f"{_title(macro)} удалён"), f"Было: {macro.dice}")


@explain.register
def _(refusal: NoSuchMacro, call: AnyCall) -> str:
    return f"У вас нет макроса {quote(refusal.name)}. Список: /macro"


@explain.register
def _(refusal: NameIsOpen, call: AnyCall) -> str:
    return (
        f"Название {quote(refusal.name)} уже есть в списке группы, и тайная замена или пропажа "
        "будет заметна. Открытое меняют и удаляют в группе, а тайному нужно другое название."
    )
