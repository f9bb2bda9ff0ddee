"""Leading a player who types a roll to the one that the GM is waiting for."""

from collections.abc import Sequence

from domain.game.state import Request
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, keyboard
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.stage import AnyStage

APART = "отдельно"


def request_line(stage: AnyStage, request: Request) -> str:
    roll = request.roll
    against = "" if roll.threshold is None else f" против {roll.threshold}"
    terms = stage.presenter.roll_title(stage, roll) + against
    return dotted(f"📣 Мастер ждёт бросок {action_number(request.id)}: {terms}", roll.reason)


def answer_button(stage: AnyStage, request: Request, who: int) -> Button:
    label = f"{stage.presenter.request_label(request)} {action_number(request.id)}"
    odds = stage.presenter.request_odds(stage, request, who)
    chance = "" if odds is None else f"{odds}%"
    return Button(dotted(label, chance), f"answer {request.id} #{who}", "primary")


def ask_if_requested(call: AnyCall, alike: Sequence[Request], who: int, args: str) -> Ask:
    """`args` are the typed roll's own, and follow the word that insists on it."""
    buttons = [answer_button(call.stage, each, who) for each in alike]
    buttons.append(Button("Нет, отдельный бросок", f"{call.verb} {APART} {args}"))
    text = lines(*(request_line(call.stage, each) for each in alike), "Это он?")
    return Ask(text, keyboard(buttons, 1))
