"""Free dice, and the pad."""

from dataclasses import replace

from domain.dice.play.rolls import RollExpression
from domain.dice.refusals import DiceRefusal
from domain.dice.tree import plain_sum
from domain.game.rolls import RollFreeDice
from domain.game.state import DiceSeries
from tgbot.game.call import AnyCall
from tgbot.game.cards import Card, Instead, Result
from tgbot.game.dice_text import free_dice_text
from tgbot.game.pad import pad_card
from tgbot.game.telling import explain
from tgbot.game.typed_dice import typed_dice
from tgbot.game.verbs import verb
from tgbot.markup import bold
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.expressions.causes import cause


def free_dice(call: AnyCall, text: str) -> Result | None:
    """None if the text is neither dice nor a macro. A system's `/roll` tries this first."""
    wanted = typed_dice(call, text)
    if wanted is None:
        return None
    command: RollExpression | RollFreeDice = wanted
    if wanted.character is None and (summed := plain_sum(wanted.expression)):
        command = RollFreeDice(summed.groups, summed.modifiers, wanted.reason)
    if call.game and not (call.game.ledger.ended and wanted.character is None):
        return command
    source = call.lookup.free_dice()
    roll = command.cast(source, DiceSeries(source.commit()))
    return Card(f"{bold(call.sender.name)} · {free_dice_text(roll)}")


@verb(
    "roll бросок r",
    summary="Бросить кубики",
    help="Без игры — любые кубики. В игре — ещё и броски по её правилам.",
    examples=("/roll 2d6+1", "/roll к100", "/roll 4d6kh3", "/roll d20+5 против 15"),
    needs_game=False,
    secret=True,
)
async def roll(call: AnyCall) -> Result:
    if result := free_dice(call, call.args):
        return result
    if call.args or (call.private and await call.lookup.games_of(call.sender.user_id)):
        return Instead(f"nogame {call.line}")
    usual = ("к100", "к20", "к12", "к10", "к6", "2к6")
    raise Ambiguous("Что бросить?", zip(usual, usual, strict=True))


@verb(
    "d100 к100 д100",
    summary="Бросить к100",
    help="Просто кубик, без штрафов и вердикта. Если назвать, что бросаете, — то же, что /roll.",
    examples=("/d100", "/d100 +10 на удачу"),
    needs_game=False,
    secret=True,
    rolls=True,
)
def d100(call: AnyCall) -> Result:
    # In a game, «/d100 сила» is what «/roll d100 сила» is.
    return Instead(f"roll d100 {call.args}" if call.game else f"d 100 {call.args}")


@verb(
    "d к д",
    summary="Бросить любой кубик",
    help="Число граней пишется слитно с командой.",
    examples=("/d20", "/к6"),
    needs_game=False,
    secret=True,
    rolls=True,
)
def any_die(call: AnyCall) -> Result:
    if not call.args[:1].isdigit():
        raise Invalid("Укажите, сколько граней у кубика.")
    try:
        result = free_dice(call, f"d{call.args}")
    except Ambiguous:
        return Instead(f"roll d{call.args}")
    if result is None:
        raise Invalid("Укажите, сколько граней у кубика.")
    return result


@verb(
    "pad пульт",
    summary="Пульт: бросок в одно касание",
    help="Закрепите его: кнопка бросает за того, кто нажал.",
    examples=("/pad",),
)
def pad(call: AnyCall) -> Result:
    call.words().finish()
    return replace(pad_card(call.stage), anew=True, pin=not call.private)


@explain.register
def _(refusal: DiceRefusal, call: AnyCall) -> str:
    return cause(refusal)
