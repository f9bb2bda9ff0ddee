"""What a bare `/roll` offers beside the system's rolls: the person's last roll, and macros."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from domain.game.refusals import Refusal
from domain.game.roll import Roll
from domain.game.rolls import RollMade
from domain.game.state import Macro
from domain.game.visibility import view_action
from eventstore import history
from eventstore.history import Search
from tgbot.game.call import AnyCall
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Result, keyboard, shortened
from tgbot.game.dice_text import free_dice_text
from tgbot.game.stage import AnyStage
from tgbot.markup import clip
from tgbot.parsing.errors import Ambiguous, Invalid

_ROLLS_LOOKED_AT = 60
_MACROS_OFFERED = 9


def offering_own_rolls(
    parse: Callable[[AnyCall], Result],
) -> Callable[[AnyCall], Result | Awaitable[Result]]:
    """For the parse function of a system's `/roll`."""
    return lambda call: parse(call) if call.args else _menu(call, parse)


async def _menu(call: AnyCall, parse: Callable[[AnyCall], Result]) -> Result:
    macros = macro_buttons(call)
    more = [Button("Все макросы…", "macro")] * (len(macros) > _MACROS_OFFERED)
    own = keyboard(await _last_roll(call)) + keyboard(macros[:_MACROS_OFFERED] + more)
    if not own:
        return parse(call)
    try:
        menu = parse(call)
    except Ambiguous as doubt:
        buttons = (Button(label, f"{call.verb} {args}") for label, args in doubt.options)
        menu = Ask(doubt.question, keyboard(buttons))
    except (Invalid, Refusal):  # Free dice need no character.
        menu = Ask("Что бросить? Для бросков по правилам нужен персонаж: /char", ())
    return replace(menu, options=menu.options + own) if isinstance(menu, Ask) else menu


def usable_macros(call: AnyCall) -> list[Macro]:
    """Those that may be shown here: the sender's own, and then everyone's."""
    macros = call.stage.world.macros.values()
    return [macro for owner in (call.member, None) for macro in macros if macro.owner == owner]


def macro_buttons(call: AnyCall) -> list[Button]:
    return [Button(shortened(each.name), f"usemacro {each.key}") for each in usable_macros(call)]


async def _last_roll(call: AnyCall) -> list[Button]:
    stage = call.stage
    search = Search(stage.viewer, labels=((RollMade.__name__,),))
    for found in reversed(await history.find(call.lookup.log, search, _ROLLS_LOOKED_AT)):
        # One that was secret is not offered for all to see.
        if found.action.by != call.member or (found.action.secret and not call.secret):
            continue
        seen = view_action(stage.game, found.action, stage.viewer)
        rolls = [event.roll for event in seen.all(RollMade)] if seen else []
        if len(rolls) == 1 and (line := _line_for(stage, rolls[0])):
            return [Button(clip(f"Ещё раз: {_title(stage, rolls[0])}", LABEL_WIDTH[1]), line)]
    return []


def _line_for(stage: AnyStage, roll: Roll) -> str:
    if roll.total is None or roll.whose not in (None, *(c.id for c in stage.world.living())):
        return ""
    if roll.character is not None:
        return stage.presenter.roll_again(stage, roll)
    if roll.purpose:
        return ""
    dice = "".join(f"{'-' if die.subtracted else '+'}1d{die.sides}" for die in roll.dice)
    summed = dice.removeprefix("+") + "".join(f"{term.value:+}" for term in roll.terms)
    expression = roll.formula.expression if roll.formula else summed
    return f"again {roll.whose or 0} {expression}\n{roll.reason}"


def _title(stage: AnyStage, roll: Roll) -> str:
    if roll.character is None:
        return free_dice_text(roll, stage.presenter.number_title).partition("\n")[0]
    return stage.presenter.roll_title(stage, roll)
