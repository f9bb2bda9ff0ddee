"""Typed messages: commands, answers to prompts, a GM's replies to cards, and recorded posts."""

from datetime import timedelta
from typing import NamedTuple

from aiogram.types import Message

from domain.game.events import PUBLIC
from eventstore import questions
from eventstore.questions import Question
from tgbot.engine import circumstances
from tgbot.engine.access import current_game, note_speaker, open_games
from tgbot.engine.circumstances import game_key_on, is_ours, replied_to, reply_of, text_of
from tgbot.engine.execute import execute
from tgbot.engine.origin import Origin, Outcome, Place, answer, refusal
from tgbot.engine.sending import PROMPT_SIGN, Options, end_prompts, send
from tgbot.engine.throttle import COMMANDS_A_MINUTE, OVERLOADED, Allowance
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.cards import Ask, Button, Prompt
from tgbot.parsing.invocation import Invocation, find_command
from tgbot.parsing.text import clean
from tgbot.transport.letters import Removal

_PRIVATE_PROMPT_LASTS = timedelta(hours=1)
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


async def on_message(message: Message, place: Place, work: UnitOfWork) -> None:
    typed, author = await _read(message, place, work), message.sender_chat or message.from_user
    if author is None or message.is_automatic_forward:
        return
    origin, services = Origin(place, message=message.message_id), work.services
    # In a private chat every message is answered, so every one counts.
    if typed.line or place.private:
        allowance = services.throttle.command(author.id, message.date)
        if allowance is Allowance.JUST_SPENT:
            await send(refusal(origin, _TOO_FAST), origin, work)
        if allowance is not Allowance.GRANTED:
            return
    if message.sender_chat:
        if typed.line:
            await _ask_who(message, place, typed.line, work)
    elif not services.filter.serves(place.chat) and not await services.seats_of(author.id):
        await send(refusal(origin, _NOT_SERVED), origin, work)
    else:
        if work.game and not place.private:
            note_speaker(work, author.id, clean(message.chat.title or ""))
        await _answer(message, _origin_of(message, place, typed, work), typed, work)


async def _read(message: Message, place: Place, work: UnitOfWork) -> Typed:
    """Loads the game that the message is about."""
    text, forwarded = text_of(message), message.forward_origin
    command = None if forwarded else find_command(text, work.services.filter.username)
    prompt = None
    if not forwarded and not (command and place.private):
        prompt = await _prompt_answered(message, place, work)
    game = await _game_meant(message, command, prompt, place, work)
    await work.load(game)
    if command and (line := _line_of(command, place, work)):
        return Typed(line, command.post)
    if prompt and prompt.game_id == game:
        return Typed(f"{Options.model_validate_json(prompt.body).lines[0]} {text}", prompt=prompt)
    return Typed(prose=text)


async def _game_meant(
    message: Message,
    command: Invocation | None,
    prompt: Question | None,
    place: Place,
    work: UnitOfWork,
) -> str | None:
    """In private, a prompt, a card that is replied to and a link from the group each name one."""
    if not place.private:
        return await current_game(place, work)
    if prompt and any(each.id == prompt.game_id for each in await open_games(work, place.chat)):
        return prompt.game_id
    if key := game_key_on(replied_to(message)):
        return await current_game(place, work, key)
    link = command.args if command and command.name == "start" else None
    return (link and await current_game(place, work, link)) or await current_game(place, work)


def _line_of(command: Invocation, place: Place, work: UnitOfWork) -> str:
    """Empty for a command that may be another bot's."""
    presenter = work.game and work.game.presenter.for_game(work.game.head.game.world)
    return work.services.catalogue.typed_names(presenter).line_for(command, private=place.private)


def _origin_of(message: Message, place: Place, typed: Typed, work: UnitOfWork) -> Origin:
    assert message.from_user
    return Origin(
        place,
        circumstances.sender_of(message.from_user),
        work.game.record.id if work.game else None,
        message.message_id,
        prompted=typed.prompt is not None,
        reply=reply_of(message, work),
        upload=circumstances.upload_of(message),
        mentioned=circumstances.mentioned_in(message, work),
        chat_title=clean(message.chat.title or ""),
    )


async def _answer(message: Message, origin: Origin, typed: Typed, work: UnitOfWork) -> None:
    line, prose, prompt = typed
    if not line and (line := _implied_line(message, origin, prose, work)):
        prose = ""
    if prose and work.game and origin.place in work.services.filter.recorded_scenes:
        await execute(origin, f"recordpost {prose}", work)  # It is never answered.
    if not line:
        return
    outcome: Outcome = refusal(origin, OVERLOADED)
    if not work.overloaded(origin.place):
        outcome = await execute(origin, line, work)
    if prompt and outcome.refused:
        await send(_asked_again(outcome, prompt), origin, work)
        return
    await end_prompts(origin.place, work, prompt)
    await send(outcome, origin, work)
    if prompt and (replied := replied_to(message)):
        work.letters.append(Removal(origin.place.chat, replied.message_id))


def _asked_again(refused: Outcome, prompt: Question) -> Outcome:
    """People reply to the latest message, so the refusal is itself the prompt once more."""
    (notice,), line = refused.messages, Options.model_validate_json(prompt.body).lines[0]
    again = Prompt(f"{notice.content.text}\nОтветьте ещё раз или наберите другую команду.", line)
    return Outcome((notice._replace(content=again),))


def _implied_line(message: Message, origin: Origin, text: str, work: UnitOfWork) -> str:
    """What a message that is no command and answers no prompt still asks of us."""
    if message.forward_origin or (text.startswith("/") and not origin.place.private):
        return ""
    if origin.reply.numbers and work.loaded.is_gm(origin.sender.user_id):
        return f"consequence {origin.reply.numbers[0]} {text}"
    if _is_prompt(replied_to(message), work):
        return "staleprompt"
    return "start" if origin.place.private else ""


def _is_prompt(message: Message | None, work: UnitOfWork) -> bool:
    return bool(message and is_ours(message, work) and text_of(message).startswith(PROMPT_SIGN))


async def _prompt_answered(message: Message, place: Place, work: UnitOfWork) -> Question | None:
    """Found by its text, since a quick reply can come before we learn the prompt's message id."""
    replied, author = replied_to(message), message.from_user
    # In a private chat the latest prompt can be answered without replying to it.
    if not _is_prompt(replied, work) and (replied or not place.private):
        return None
    since = message.date - _PRIVATE_PROMPT_LASTS if place.private else None
    for prompt in await questions.prompts_in(work.services.db, place.chat, since):
        theirs = message.sender_chat or (author and author.id == prompt.user_id)
        if theirs and (replied is None or prompt.prompt == replied.text):
            return prompt
    return None


async def _ask_who(message: Message, place: Place, line: str, work: UnitOfWork) -> None:
    """Anonymous admins and channels share one sender id, but a tap comes from a real account."""
    is_admin = message.sender_chat is not None and message.sender_chat.id == message.chat.id
    ask = Ask(_WHO, ((Button("Это я", line, "primary"),),), admins_only=is_admin)
    origin = Origin(place, reply=reply_of(message, work))
    await send(answer(origin, ask, PUBLIC), origin, work)
