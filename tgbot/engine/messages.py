"""Typed messages: commands, answers to prompts, a GM's replies to cards, and recorded posts."""

import re
from dataclasses import replace

from aiogram.types import Message

from domain.game.posts import RecordPost
from eventstore import questions
from eventstore.questions import Question
from tgbot.engine.outgoing import PROMPT_SIGN, Options, new_question
from tgbot.engine.seating import OVERLOADED, current_game, is_stranger, overloaded, sender_of
from tgbot.engine.throttle import COMMANDS_A_MINUTE, Allowance
from tgbot.engine.visit import Visit
from tgbot.game.call import AnyCall, Reply, Upload
from tgbot.game.cards import Ask, Button
from tgbot.game.interpreter import typed_line
from tgbot.parsing.invocation import find_command
from tgbot.parsing.text import clean

_ACTION_NUMBER = re.compile(r" · ([№С])(\d{1,9})$", re.MULTILINE)
_TOO_FAST = f"Больше {COMMANDS_A_MINUTE} команд в минуту я не принимаю. Подождите немного."
_NOT_SERVED = (
    "Этот бот играет только в группах, которые выбрал его владелец. Если вы из такой группы, "
    "сначала напишите там любую команду в идущей игре."
)


async def on_message(message: Message, visit: Visit) -> None:
    text = clean(message.text or message.caption or "")
    invocation = None if message.forward_origin else find_command(text, visit.username)
    line = invocation and typed_line(visit.catalogue, invocation, private=visit.out.chat > 0)
    prompt = None if line else await _prompt_answered(message, visit)
    if prompt:
        line = f"{Options.model_validate_json(prompt.body).lines[0]} {text}"
    if message.sender_chat or message.from_user is None:
        if line and not message.is_automatic_forward:
            await _ask_who(message, visit, line)
        return
    # In a private chat every message is answered, so every one counts.
    if (line or visit.out.chat > 0) and not _allowed(message, visit, message.from_user.id):
        return
    if await is_stranger(visit):
        visit.out.say(_NOT_SERVED)
        return

    await visit.enter(prompt.game_id if prompt else await current_game(visit))
    story = invocation.post if invocation and line else "" if line else text
    call = visit.call_by(
        sender_of(message.from_user),
        message.message_id,
        reply=_reply(message, visit),
        upload=_upload(message),
    )
    call = replace(call, prompted=bool(prompt), mentioned=_mentioned(message, visit))
    if not line and (line := _unasked_line(message, visit, call, text)):
        story = ""
    if story and visit.table and visit.is_recording() and not call.stage.ledger.ended:
        await visit.perform(RecordPost(visit.keep_post(call.member, story, call.message)), call)
    if line and overloaded(visit):
        visit.out.say(OVERLOADED, reply_to=message.message_id)
    elif line and await visit.run(call, line) and prompt:
        questions.consume(visit.write, prompt)
        if replied := _replied_to(message):
            visit.out.remove(replied.message_id)


def _allowed(message: Message, visit: Visit, user_id: int) -> bool:
    allowance = visit.services.throttle.command(user_id, message.date)
    if allowance is Allowance.JUST_SPENT:
        visit.out.say(_TOO_FAST, reply_to=message.message_id)
    return allowance is Allowance.GRANTED


def _unasked_line(message: Message, visit: Visit, call: AnyCall, text: str) -> str | None:
    """What a message that is no command and answers no prompt still asks of us."""
    if message.forward_origin or (text.startswith("/") and not call.private):
        return None
    if call.reply.numbers and call.is_gm:
        return f"consequence {call.reply.numbers[0]} {text}"
    if _is_prompt(_replied_to(message), visit):
        return "staleprompt"
    return "start" if call.private else None


def _is_prompt(message: Message | None, visit: Visit) -> bool:
    return _is_ours(message, visit) and bool(
        message and (message.text or "").startswith(PROMPT_SIGN)
    )


def _is_ours(message: Message | None, visit: Visit) -> bool:
    return bool(message and message.from_user and message.from_user.id == visit.services.bot.id)


async def _prompt_answered(message: Message, visit: Visit) -> Question | None:
    """Found by its text, since a quick reply can come before we learn the prompt's message id."""
    replied = _replied_to(message)
    if not _is_prompt(replied, visit) and (replied or visit.out.chat < 0):
        return None
    for prompt in await questions.prompts_in(visit.db, visit.out.chat):
        theirs = message.sender_chat or prompt.user_id == (
            message.from_user and message.from_user.id
        )
        if theirs and (replied is None or prompt.prompt == replied.text):
            return prompt
    return None


async def _ask_who(message: Message, visit: Visit, line: str) -> None:
    """Anonymous admins and channels share one sender id, but a tap comes from a real account."""
    assert message.sender_chat is not None
    if not _allowed(message, visit, message.sender_chat.id):
        return
    await visit.enter(await current_game(visit))
    ask = Ask(
        "Вы пишете анонимно, а мне нужно знать, кто вы. Нажмите кнопку, и я выполню команду.",
        ((Button("Это я", line, "primary"),),),
    )
    options = Options(
        lines=[],
        replied_to=_reply(message, visit).member,
        admins_only=message.sender_chat.id == message.chat.id,
    )
    asked = new_question(visit.out.chat, None, visit.table.record if visit.table else None)
    visit.out.ask(ask, visit.write, asked, options, visit.services.clock.now())


def _replied_to(message: Message) -> Message | None:
    """In a topic, every message seems to answer the one that opened it."""
    replied = message.reply_to_message
    return None if replied is None or replied.forum_topic_created else replied


def _reply(message: Message, visit: Visit) -> Reply:
    replied = _replied_to(message)
    if replied is None:
        return Reply()
    text, author = clean(replied.text or replied.caption or ""), replied.from_user
    member, numbers = None, ()
    if visit.table and author and not author.is_bot and not replied.sender_chat:
        member = visit.enrol(sender_of(author))
    # A card from before this game began has the numbers of another. Dates are in whole seconds.
    began = visit.table.record.created_at // 10**6 - 1 if visit.table else None
    if _is_ours(replied, visit) and began and replied.date.timestamp() >= began:
        found = _ACTION_NUMBER.findall(text)
        return Reply(
            numbers=tuple(int(n) if series == "№" else -int(n) for series, n in found),
            text=text,
            upload=_upload(replied),
        )
    return Reply(member, numbers, text, replied.message_id, _upload(replied))


def _mentioned(message: Message, visit: Visit) -> dict[str, int]:
    return {
        clean(entity.extract_from(message.text or "")): person.member
        for entity in message.entities or ()
        if entity.user and visit.table and (person := visit.table.person(entity.user.id))
    }


def _upload(message: Message) -> Upload | None:
    file = message.document
    return Upload(file.file_id, clean(file.file_name or ""), file.file_size or 0) if file else None
