"""Typed messages: commands, answers to prompts, a GM's replies to cards, and recorded posts."""

from typing import NamedTuple

from aiogram.types import Chat, Message, User

from domain.game.posts import RecordPost
from eventstore import questions
from eventstore.questions import Question
from tgbot.engine.context import is_ours, mentioned_in, replied_to, reply_of, text_of, upload_of
from tgbot.engine.desk import VisitDesk
from tgbot.engine.outgoing import PROMPT_SIGN, Options, new_question
from tgbot.engine.running import perform, run
from tgbot.engine.seating import OVERLOADED, current_game, is_stranger, overloaded, sender_of
from tgbot.engine.throttle import COMMANDS_A_MINUTE, Allowance
from tgbot.engine.visit import Visit
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button
from tgbot.game.interpreter import typed_line
from tgbot.parsing.invocation import find_command

_TOO_FAST = f"Больше {COMMANDS_A_MINUTE} команд в минуту я не принимаю. Подождите немного."
_WHO = "Вы пишете анонимно, а мне нужно знать, кто вы. Нажмите кнопку, и я выполню команду."
_NOT_SERVED = (
    "Этот бот играет только в группах, которые выбрал его владелец. Если вы из такой группы, "
    "сначала напишите там любую команду в идущей игре."
)


class Typed(NamedTuple):
    line: str = ""  # The command line that the message amounts to.
    prose: str = ""
    prompt: Question | None = None  # The one that it answers.


async def on_message(message: Message, visit: Visit) -> None:
    typed = await _read(message, visit)
    if message.sender_chat:
        if typed.line and not message.is_automatic_forward:
            await _ask_who(message, message.sender_chat, visit, typed.line)
    elif message.from_user:
        # In a private chat every message is answered, so every one counts.
        counts = typed.line or visit.out.chat > 0
        if not counts or _allowed(message, visit, message.from_user.id):
            await _answer(message, message.from_user, visit, typed)


async def _read(message: Message, visit: Visit) -> Typed:
    text, services = text_of(message), visit.services
    if message.forward_origin:
        return Typed(prose=text)
    command = find_command(text, services.sieve.username)
    if command and (line := typed_line(services.catalogue, command, private=visit.out.chat > 0)):
        return Typed(line, command.post)
    if prompt := await _prompt_answered(message, visit):
        return Typed(f"{Options.model_validate_json(prompt.body).lines[0]} {text}", prompt=prompt)
    return Typed(prose=text)


async def _answer(message: Message, user: User, visit: Visit, typed: Typed) -> None:
    if await is_stranger(visit):
        visit.out.say(_NOT_SERVED)
        return
    line, prose, prompt = typed
    await visit.enter(prompt.game_id if prompt else await current_game(visit))
    desk = VisitDesk(
        visit,
        sender_of(user),
        message.message_id,
        reply=reply_of(message, visit),
        upload=upload_of(message),
        mentioned=mentioned_in(message, visit),
        prompted=prompt is not None,
    )
    call = desk.call
    if not line and (line := _implied_line(message, visit, call, prose)):
        prose = ""
    if prose and visit.is_recorded and call.game and not call.game.ledger.ended:
        await perform(desk, RecordPost(desk.keep_post(call.member, prose, call.message)))
    if line and overloaded(visit):
        visit.out.say(OVERLOADED, reply_to=message.message_id)
    elif line and await run(desk, line) and prompt:
        questions.consume(visit.write, prompt)
        if replied := replied_to(message):
            visit.out.remove(replied.message_id)


def _allowed(message: Message, visit: Visit, sender_id: int) -> bool:
    allowance = visit.services.throttle.command(sender_id, message.date)
    if allowance is Allowance.JUST_SPENT:
        visit.out.say(_TOO_FAST, reply_to=message.message_id)
    return allowance is Allowance.GRANTED


def _implied_line(message: Message, visit: Visit, call: AnyCall, text: str) -> str:
    """What a message that is no command and answers no prompt still asks of us."""
    if message.forward_origin or (text.startswith("/") and not call.private):
        return ""
    if call.reply.numbers and call.is_gm:
        return f"consequence {call.reply.numbers[0]} {text}"
    if _is_prompt(replied_to(message), visit):
        return "staleprompt"
    return "start" if call.private else ""


def _is_prompt(message: Message | None, visit: Visit) -> bool:
    return bool(message and is_ours(message, visit) and text_of(message).startswith(PROMPT_SIGN))


async def _prompt_answered(message: Message, visit: Visit) -> Question | None:
    """Found by its text, since a quick reply can come before we learn the prompt's message id."""
    replied, author = replied_to(message), message.from_user
    # In a private chat the latest prompt can be answered without replying to it.
    if not _is_prompt(replied, visit) and (replied or visit.out.chat < 0):
        return None
    for prompt in await questions.prompts_in(visit.services.db, visit.out.chat):
        theirs = message.sender_chat or (author and author.id == prompt.user_id)
        if theirs and (replied is None or prompt.prompt == replied.text):
            return prompt
    return None


async def _ask_who(message: Message, mask: Chat, visit: Visit, line: str) -> None:
    """Anonymous admins and channels share one sender id, but a tap comes from a real account."""
    if not _allowed(message, visit, mask.id):
        return
    await visit.enter(await current_game(visit))
    ask = Ask(_WHO, ((Button("Это я", line, "primary"),),))
    replied = reply_of(message, visit).member
    options = Options(lines=[], replied_to=replied, admins_only=mask.id == message.chat.id)
    asked = new_question(visit.out.chat, None, visit.record)
    visit.out.ask(ask, visit.write, asked, options, visit.services.clock.now())
