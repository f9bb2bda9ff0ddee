"""The card of a GM's `/check`, and who answers it."""

from collections.abc import Mapping

from domain.game import requests as rules
from domain.game.state import Request
from domain.game.waits import REQUEST, Wait
from tgbot.game.absence_text import AWAY
from tgbot.game.call import AnyCall
from tgbot.game.cards import Button, Card, Result, keyboard
from tgbot.game.due_text import due_buttons, due_line
from tgbot.game.roll_text import dice_line, term_text, verdict_text
from tgbot.game.russian import action_number, dotted, lines, listed
from tgbot.game.scene_text import only_the_cast
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain, explain_with, numbered, tell
from tgbot.game.verbs import button_verb
from tgbot.markup import bold
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.words import Words

_MOST_SHOWN = 5
_WHY_LEFT_OUT = {
    rules.UNCLAIMED: "без игрока",
    rules.UNABLE: "не может действовать",
    rules.AWAY: AWAY,
}


def terms_line(stage: AnyStage, request: Request) -> str:
    roll = request.roll
    title = stage.presenter.roll_title(stage, roll)
    against = f"против {roll.threshold}" if roll.threshold is not None else ""
    terms = (term_text(stage, roll, term) for term in (*roll.terms, *request.hidden_terms))
    return dotted(" ".join(filter(None, (bold(title), against, *terms))), roll.reason)


def _odds(stage: AnyStage, request: Request, character: int) -> str:
    if stage.veiled(character):
        return ""
    odds = stage.presenter.request_odds(stage, request, character)
    return "" if odds is None else f"{odds}%"


def _answer_line(stage: AnyStage, request: Request, character: int) -> str:
    if character not in request.answers:
        return dotted(f"⏳ {stage.mention(character)}", _odds(stage, request, character))
    roll = request.answers[character]
    if roll is None:
        return dotted(stage.name(character), "без броска")
    if stage.presenter.answer_in_play(stage, request, character):
        head = dotted(f"⏳ {stage.title(character)}", "можно перебросить")
    else:
        head = dotted(stage.title(character), stage.presenter.answer_verdict(roll))
    return lines(numbered(head, roll.number), dice_line(stage, roll))


def left_out_text(stage: AnyStage, left_out: Mapping[int, str]) -> str:
    names = (f"{stage.name(who)} ({_WHY_LEFT_OUT[why]})" for who, why in left_out.items())
    head = "Не участвует" if len(left_out) == 1 else "Не участвуют"
    return f"{head}: {', '.join(names)}" if left_out else ""


def request_card(stage: AnyStage, request: Request) -> Card:
    wait = Wait(REQUEST, request.id)
    text = lines(
        numbered(f"📣 Проверка: {terms_line(stage, request)}", request.id),
        *(_answer_line(stage, request, character) for character in request.characters),
        left_out_text(stage, request.left_out),
        request.cast_of and only_the_cast(request.cast_of),
        "" if is_complete(stage, request) else due_line(stage, wait),
    )
    key = f"request.{request.id}"
    if not request.awaited:
        return Card(text, key=key, scene=request.scene)
    odds = _odds(stage, request, request.awaited[0]) if len(request.characters) == 1 else ""
    label = dotted(stage.presenter.request_label(request), odds)
    roll = Button(label, f"answer {request.id}", "primary")
    buttons = (
        *keyboard((roll, Button("Пропустить", f"skipanswer {request.id}"))),
        *stage.presenter.request_buttons(stage, request),
        *keyboard(due_buttons(stage, wait)),
    )
    whose = stage.name(request.characters[0]) if len(request.characters) == 1 else ""
    return Card(text, buttons, key, scene=request.scene, whose=whose)


def in_play(stage: AnyStage, request: Request) -> list[int]:
    return [who for who in request.answers if stage.presenter.answer_in_play(stage, request, who)]


def is_complete(stage: AnyStage, request: Request) -> bool:
    return not request.awaited and not in_play(stage, request)


def completion_text(stage: AnyStage, request: Request, under: int) -> str:
    """`under` is the action whose card it is added to: a lone result there is not repeated."""
    results = (
        f"{stage.name(who)} — {stage.presenter.answer_verdict(roll) if roll else 'без броска'}"
        for who, roll in request.answers.items()
    )
    head = f"📣 Проверка {action_number(request.id)} завершена, {stage.mention_gms()}"
    first, *others = request.answers.values()
    is_above = not others and (first is None or first.number == under)
    return head if is_above else lines(head, *results)


def awaited_requests(call: AnyCall, who: int) -> list[Request]:
    """Those that a player's own roll may be meant to answer."""
    if call.is_gm or call.secret:
        return []
    requests = call.stage.world.requests.values()
    return [each for each in requests if who in each.awaited][-_MOST_SHOWN:]


def _open_request(call: AnyCall, words: Words) -> Request:
    request = call.stage.world.requests.get(words.take_reference() or 0)
    if request is None:
        raise rules.RequestClosed
    return request


def answering(call: AnyCall, words: Words) -> tuple[Request, int]:
    """Read the line `answer REQUEST [#CHARACTER]`, with which a system's `answer` verb begins."""
    request = _open_request(call, words)
    named = words.take_name(call.cast(guesses=False))
    if named is not None:
        return request, named
    ahead = words.text[words.position :].strip()
    if own := call.own_among(request.awaited, f"{request.id} {{}} {ahead}"):
        return request, own.id
    if call.own and not call.is_gm:
        answered = (each for each in call.all_own if each.id in request.characters)
        return request, next(answered, call.own).id
    if not call.is_gm:
        raise Invalid("Эта проверка не для вас.")
    if len(request.awaited) == 1:
        return request, request.awaited[0]
    awaited = map(call.stage.game.character, request.awaited)
    raise call.which_character("За кого бросить?", awaited, f"{request.id} {{}} {words.rest()}")


@button_verb("skipanswer", gm=True)
def skip_answer(call: AnyCall) -> Result:
    words = call.words()
    request = _open_request(call, words)
    if words.take_keyword("all") or (len(request.awaited) == 1 and not words):
        return rules.SkipAnswers(request.id)
    if (named := words.take_name(call.cast())) is not None:
        return rules.SkipAnswers(request.id, named)
    options = [(call.stage.name(who), f"{request.id} #{who}") for who in request.awaited]
    raise Ambiguous("Кого не ждать?", [("Всех", f"{request.id} all"), *options])


@tell.register
def _(event: rules.RollRequested, stage: AnyStage) -> str:
    names = listed(map(stage.name, event.request.characters))
    return lines(
        f"📣 Проверка ({names}): {terms_line(stage, event.request)}",
        left_out_text(stage, event.request.left_out),
    )


@tell.register
def _(event: rules.RequestAnswered, stage: AnyStage) -> str:
    if event.roll and (event.roll.dice or event.roll.formula):
        return ""
    unrolled = f"проверка {action_number(event.request)} без броска"
    verdict = verdict_text(event.roll) if event.roll else ""
    return dotted(stage.title(event.character), unrolled, verdict)


@explain.register
def _(refusal: rules.NobodyCanAnswer, call: AnyCall) -> str:
    return lines(
        "Бросать некому. Чтобы бросить за персонажа, назовите его по имени.",
        left_out_text(call.stage, refusal.left_out),
    )


explain_with(
    {
        rules.RequestClosed: "Эта проверка уже закрыта.",
        rules.NotRequested: "Эта проверка не для вас: {name} в ней не участвует.",
        rules.AlreadyAnswered: "{name}: бросок уже сделан.",
    }
)
