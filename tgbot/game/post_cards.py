"""The card that asks for posts, and how it is answered."""

from domain.game import post_requests as rules
from domain.game.waits import POST, PostRequest, Wait
from tgbot.game.call import AnyCall
from tgbot.game.cards import Button, Card, Result, keyboard
from tgbot.game.due_text import due_buttons, due_line
from tgbot.game.request_cards import left_out_text
from tgbot.game.russian import action_number, dotted, lines, listed
from tgbot.game.scene_text import only_the_cast
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain_with, numbered, tell
from tgbot.game.verbs import button_verb
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.words import Words


def _nudge(stage: AnyStage, request: PostRequest) -> str:
    called = f"✉️ {listed(map(stage.mention, request.awaited))}, мастер ждёт вашего поста"
    return lines(dotted(called, request.reason), left_out_text(stage, request.left_out))


def post_card(stage: AnyStage, request: PostRequest) -> Card:
    wait = Wait(POST, request.id)
    text = lines(
        numbered(_nudge(stage, request), request.id),
        request.cast_of and only_the_cast(request.cast_of),
        due_line(stage, wait),
        "Напишите его ответом на это сообщение или нажмите «Пост готов».",
    )
    done = Button("Пост готов", f"posted {request.id}", "primary")
    buttons = (done, Button("Пропустить", f"skipposts {request.id}"), *due_buttons(stage, wait))
    return Card(text, keyboard(buttons), f"request.{request.id}", scene=request.scene)


def closed_post_card(request: PostRequest) -> Card:
    text = numbered(dotted("✉️ Этого поста больше не ждём", request.reason), request.id)
    return Card(text, key=f"request.{request.id}", scene=request.scene, refresh=True)


def _open_request(call: AnyCall, words: Words) -> PostRequest:
    request = call.stage.world.post_requests.get(words.take_reference() or 0)
    if request is None:
        raise rules.PostNotAwaited
    return request


def _own_among(call: AnyCall, request: PostRequest) -> tuple[int, ...]:
    return tuple(each.id for each in call.all_own if each.id in request.awaited)


def _meant(call: AnyCall, words: Words, request: PostRequest, question: str) -> tuple[int, ...]:
    if words.take_everyone() or (len(request.awaited) == 1 and not words):
        return request.awaited
    if (named := words.take_name(call.cast())) is not None:
        return (named,)
    options = [(call.stage.name(who), f"{request.id} #{who}") for who in request.awaited]
    raise Ambiguous(question, [("Всех", f"{request.id} все"), *options])


@button_verb("posted")
def posted(call: AnyCall) -> Result:
    words = call.words()
    request = _open_request(call, words)
    if not words and (own := _own_among(call, request)):
        return rules.SettlePosts(request.id, own)
    if not words and not call.is_gm:
        raise Invalid("Вашего поста здесь не ждут.")
    return rules.SettlePosts(request.id, _meant(call, words, request, "Кого отметить?"))


@button_verb("heardpost")
def heard_post(call: AnyCall) -> Result:
    """What any prose that reaches the bot comes to, while posts are awaited."""
    for request in call.stage.world.post_requests.values():
        if request.scene == call.scene and (own := _own_among(call, request)):
            return rules.SettlePosts(request.id, own)
    raise rules.PostNotAwaited


@button_verb("skipposts", gm=True)
def skip_posts(call: AnyCall) -> Result:
    words = call.words()
    request = _open_request(call, words)
    skipped = _meant(call, words, request, "Кого не ждать?")
    return rules.SettlePosts(request.id, skipped, skipped=True)


@tell.register
def _(event: rules.PostsRequested, stage: AnyStage) -> str:
    names = listed(map(stage.name, event.request.awaited))
    return dotted(f"✉️ Мастер ждёт поста ({names})", event.request.reason)


@tell.register
def _(event: rules.PostSettled, stage: AnyStage) -> str:
    fate = "больше не ждём" if event.skipped else "готов"
    return f"✉️ {stage.title(event.character)}: пост {action_number(event.request)} {fate}"


explain_with({rules.PostNotAwaited: "Этого поста уже не ждут."})
