"""«до 0» and «до −2» for the commands that count in steps."""

from collections.abc import Callable

from domain.game.turn import Command
from domain.prison.state import WORST, Sheet
from tgbot.game.orders import Order, together
from tgbot.game.russian import number
from tgbot.parsing.errors import Invalid

Step = Callable[[tuple[int, ...], int, str], Command]
Level = Callable[[Sheet], int]


def up_to(order: Order, step: Step, level_of: Level) -> Command:
    if _goal(order) == 0:
        return step(order.characters, -WORST, order.reason)
    return _reach(order, step, level_of, 1)


def down_to(order: Order, step: Step, level_of: Level) -> Command:
    return _reach(order, step, level_of, -1)


def _goal(order: Order) -> int:
    assert order.amount
    if order.dice:
        raise Invalid(
            "Кубики здесь решают, на сколько ступеней, а не до какой: уберите «=» или «до»."
        )
    return -abs(order.amount.value)


def _reach(order: Order, step: Step, level_of: Level, direction: int) -> Command:
    stage, goal = order.call.stage, _goal(order)
    if any(map(stage.veiled, order.characters)):
        raise Invalid("Числа этого персонажа скрыты: напишите, на сколько они меняются.")
    steps = {who: (goal - level_of(stage.state.sheet(who))) * direction for who in order.characters}
    commands = tuple(step((who,), count, order.reason) for who, count in steps.items() if count > 0)
    if not commands:
        raise Invalid(f"Сейчас уже {number(goal)} или {'выше' if direction > 0 else 'ниже'}.")
    return together(commands)
