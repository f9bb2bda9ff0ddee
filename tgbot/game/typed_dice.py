"""Typed dice in a game: a macro in their place, and the sheet that gives their numbers."""

from dataclasses import replace
from itertools import chain

from domain.dice.play.rolls import RollExpression
from domain.dice.tree import names_in
from domain.game.state import Macro, name_key
from tgbot.game.call import AnyCall
from tgbot.game.russian import dotted
from tgbot.game.whom import own_actor
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.expressions.late import LATE_NOTATION
from tgbot.parsing.expressions.reading import may_hold_dice, read_roll
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words


def typed_dice(call: AnyCall, text: str) -> RollExpression | None:
    """None if the text is about something else. A character may be named before the dice."""
    if not call.macros and not may_hold_dice(text):
        return None
    if wanted := _read(call, text, None):
        return with_roller(call, wanted, None)
    if call.game is None:
        return None
    words, cast = call.words(text), call.cast(guesses=False)
    if not (found := words.peek(cast)):
        return None
    rest = words.text[found.end :].lstrip(" ,:")
    wanted = _read_after(call, words.text.removesuffix(rest), rest, found.values[0])
    return with_roller(call, wanted, words.take_name(cast)) if wanted else None


def after_d100(call: AnyCall) -> Words | None:
    """The arguments past a «d100» that opens them, or follows a character's name."""
    if "100" not in call.args and "%" not in call.args:
        return None
    words = call.words()
    if words.take_d100() or (words.take_name(call.cast(guesses=False)) and words.take_d100()):
        return words
    return None


def with_roller(call: AnyCall, wanted: RollExpression, named: int | None) -> RollExpression:
    if named is None and not names_in(wanted.expression):
        return wanted
    return replace(wanted, character=own_actor(call, named))


def number_names(call: AnyCall, named: int | None = None) -> Vocabulary[str] | None:
    if call.game is None:
        return None
    roller = (call.is_gm and call.replied_character) or call.own
    return call.stage.presenter.number_names(call.stage, named or (roller.id if roller else None))


def macro_roll(call: AnyCall, macro: Macro, more: str, named: int | None) -> RollExpression:
    """`more` is typed after its name: a modifier, a target or a reason."""
    names = number_names(call, named)
    alone = read_roll(macro.dice, names)
    whole = read_roll(f"{macro.dice} {more}".strip(), names, chain(LATE_NOTATION, call.strays()))
    if not alone or not whole:
        raise Invalid(f"Не могу бросить макрос {quote(macro.name)}: запишите его заново.")
    if len(alone.expression.parts) > 1 and whole.expression != alone.expression:
        raise Invalid(f"В макросе {quote(macro.name)} несколько бросков: неясно, какой менять.")
    return RollExpression(whole.expression, dotted(macro.name, macro.reason, whole.reason))


def _read_after(call: AnyCall, name: str, text: str, named: int) -> RollExpression | None:
    try:
        return _read(call, text, named)
    except Ambiguous as doubt:
        options = ((label, name + args) for label, args in doubt.options)
        raise Ambiguous(doubt.question, options) from None


def _read(call: AnyCall, text: str, named: int | None) -> RollExpression | None:
    key = name_key(text) if call.macros else ""
    called = [macro for macro in call.macros if _opens(key, macro.name)]
    if called and call.stage.world.named(called[0].name):
        called = []  # A character made since outranks a macro of its name.
    if usable := [macro for macro in called if macro.owner in (call.member, None)]:
        macro = max(usable, key=lambda each: (len(each.name), each.owner is not None))
        return macro_roll(call, macro, text[len(macro.name) :].strip(), named)
    # Or else «урон» would be taken for a slip of «прон».
    alone = (macro for macro in called if not any(map(str.isalpha, text[len(macro.name) :])))
    if shown := [macro for macro in alone if macro.key in call.stage.world.macros]:
        raise Invalid(f"Макрос {quote(shown[0].name)} — чужой. Свой можно записать: /macro")
    roll = read_roll(text, number_names(call, named), chain(LATE_NOTATION, call.strays()))
    return RollExpression(roll.expression, roll.reason) if roll else None


def _opens(key: str, name: str) -> bool:
    return key.startswith(name_key(name)) and not key[len(name) : len(name) + 1].isalnum()
