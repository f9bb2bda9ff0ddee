"""Leading a player who types a roll to the one that the GM is waiting for."""

from domain.game.state import Request
from domain.prison.checks import Check
from domain.prison.rolling import odds
from domain.prison.state import Prison
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, keyboard
from tgbot.game.request_cards import awaited_requests
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.stage import Stage
from tgbot.prison.roll_text import roll_title

APART = "отдельно"


def request_line(stage: Stage[Prison], request: Request) -> str:
    terms = f"{roll_title(stage, request.roll)} против {request.roll.threshold}"
    return dotted(
        f"📣 Мастер ждёт бросок {action_number(request.id)}: {terms}", request.roll.reason
    )


def answer_button(stage: Stage[Prison], request: Request, who: int) -> Button:
    label = f"{stage.presenter.request_label(request)} {action_number(request.id)}"
    chance = f"{odds(stage.world, who, request.roll)}%"
    return Button(dotted(label, chance), f"answer {request.id} #{who}", "primary")


def unless_requested(call: Call[Prison], check: Check, args: str) -> Check | Ask:
    """`args` are the check's own, and follow the word that insists on it."""
    stage, who, own = call.stage, check.character, check.attempt.terms(by_gm=False)
    alike = [
        each
        for each in awaited_requests(call, who)
        if each.roll.trait == own.trait and (own.trait or each.roll.target == own.target)
    ]
    if not alike:
        return check
    buttons = [answer_button(stage, each, who) for each in alike]
    buttons.append(Button("Нет, отдельный бросок", f"{call.verb} {APART} {args}"))
    text = lines(*(request_line(stage, each) for each in alike), "Это он?")
    return Ask(text, keyboard(buttons, 1))
