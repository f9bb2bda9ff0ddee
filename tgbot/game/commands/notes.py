"""Story text for the history: `/note`, `/record`, and a GM's reply to a card."""

from domain.game import limits
from domain.game.posts import (
    AddNote,
    ConsequenceNoted,
    NoteConsequence,
    PostEvent,
    PostRecorded,
    RecordPost,
)
from domain.game.refusals import GmOnly, TooLong
from domain.game.turn import Command
from eventstore.games import random_key
from tgbot.game.call import STALE_BUTTON, AnyCall
from tgbot.game.cards import Ask, Button, Card, Instead, Notice, Performance, Prompt, Result
from tgbot.game.commands.settings import SWITCH
from tgbot.game.commands.welcome import HOW_TO_BE_HEARD
from tgbot.game.effects import KeepPost, SetRecording
from tgbot.game.russian import action_number, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import tell
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.errors import Ambiguous, Invalid

_WORDS_ALONE = Card("Я записал только слова: картинки и файлы в заметках не хранятся.")


def new_post(author: int, text: str, message: int = 0) -> KeepPost:
    if len(text) > limits.NOTE:
        raise TooLong("note", limits.NOTE)
    return KeepPost(random_key(12), author, text, message)


def quoted_with(command: Command, post: KeepPost) -> Performance:
    return Performance(command, effects=(post,), quotes={post.id: post.text})


def _noted(call: AnyCall, post: KeepPost) -> Performance:
    # Those who are let in on a secret have not seen it typed.
    quotes = {post.id: post.text} if call.secret else {}
    has_file = call.upload or (call.reply.upload and not call.args)
    then = (_WORDS_ALONE,) * bool(has_file)
    return Performance(AddNote(post.id, post.author), then, (post,), quotes=quotes)


@verb(
    "note заметка",
    summary="Заметка в историю",
    help="Текст после команды или сообщение, на которое вы ею отвечаете.",
    examples=("/note ключ спрятан за печкой",),
    secret=True,
    takes_text=True,
)
def note(call: AnyCall) -> Result:
    if call.private and not call.secret:
        return Instead(call.line, secret=True)
    replied = call.reply
    if replied.member and replied.text:
        if call.args:
            raise Invalid(
                "Запишу что-то одно: либо ответьте на пост без текста, либо напишите текст."
            )
        return _noted(call, new_post(replied.member, replied.text, replied.message))
    if not call.args:
        return Prompt("Что записать в историю?", "note")
    return _noted(call, new_post(call.member, call.args))


@verb(
    "record запись записать",
    summary="Записывать посты сцены",
    help="В ответ на пост — записывает его. «Вкл» и «выкл» от мастера — записывать ли все посты "
    "этой темы и их правки.",
    examples=("/record вкл", "/record выкл"),
    secret=True,
    takes_text=True,
)
async def record(call: AnyCall) -> Result:
    switch = SWITCH.match(call.args)
    if not switch and (call.args or call.reply.text):
        return Instead(f"note {call.args}")
    if call.private:
        return Notice("Запись постов включают в самой группе, в нужной теме.")
    if not switch:
        on = call.lookup.is_recording()
        toggle = Button("Выключить", "record выкл") if on else Button("Включить", "record вкл")
        text = f"Запись постов здесь {'включена' if on else 'выключена'}."
        return Ask(text, ((toggle, Button("Заметка", "note")),))
    if not call.is_gm:
        raise GmOnly
    if not switch[0]:
        return Performance(None, (Card("⏹ Запись постов выключена."),), (SetRecording(False),))
    hears = await call.lookup.hears_everything()
    text = lines(
        "⏺ Запись включена: все посты этой сцены и их правки попадают в историю игры.",
        "Стереть свои: /forgetme",
        "" if hears else f"⚠️ Пока я их не слышу. {HOW_TO_BE_HEARD}",
    )
    return Performance(None, (Card(text),), (SetRecording(True),))


@button_verb("consequence", gm=True)
def consequence(call: AnyCall) -> Result:
    """`consequence 12,13 TEXT`: in reply to a message with the cards of these actions."""
    cards, text = call.button_args(r"(-?[0-9]{1,9}(?:,-?[0-9]{1,9})*) (.+)")
    number, *others = map(int, cards.split(","))
    if number < 0 or call.private:
        return Notice("Последствие видят все, поэтому его пишут в группе. Здесь: /secret note")
    if others:
        options = ((action_number(each), f"{each} {text}") for each in (number, *others))
        raise Ambiguous("На этой карточке несколько действий. К какому это последствие?", options)
    post = new_post(call.member, text, call.message)
    return Performance(NoteConsequence(post.id, number), effects=(post,))


@button_verb("recordpost")
def record_post(call: AnyCall) -> Result:
    """What any message in a recorded scene comes to."""
    if call.pressed:
        raise Invalid(STALE_BUTTON)
    post = KeepPost(random_key(12), call.member, call.args, call.message)
    return Performance(RecordPost(post.id), effects=(post,))


@tell.register
def _(event: PostEvent, stage: AnyStage) -> str:
    text = stage.posts.get(event.post)
    if isinstance(event, ConsequenceNoted):
        label = f"📝 Последствие {action_number(event.number)}"
        return f"{label}: {text}" if text else f"{label} записано"
    author = stage.title(event.character) if event.character else ""
    if isinstance(event, PostRecorded):
        return f"💬 {author}{': ' * bool(author)}{text}" if text else ""
    label = f"📝 Заметка ({author})" if author else "📝 Заметка"
    return f"{label}: {text}" if text else f"{label} записана"
