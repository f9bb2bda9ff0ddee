"""Typed messages: commands, rolls in posts, answers to prompts, and a GM's replies to cards."""

from dataclasses import replace

from domain.game.events import PUBLIC
from eventstore import inbox, outbox, people
from eventstore.questions import Question
from tgbot.engine import circumstances, prompts, topics
from tgbot.engine.access import current_game, note_speaker, open_games
from tgbot.engine.circumstances import game_key_on, numbers_on, replied_to, reply_of, sender_of
from tgbot.engine.execute import execute
from tgbot.engine.origin import Origin, Place, answer, refusal
from tgbot.engine.sending import PROMPT_SIGN, send
from tgbot.engine.throttle import OVERLOADED, TOO_FAST, Allowance
from tgbot.engine.together import execute_all, naming
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.call import Reply
from tgbot.game.cards import Ask, Button
from tgbot.game.posts import MOST_COMMANDS, Post, PostReader
from tgbot.game.russian import listed
from tgbot.parsing.errors import quote
from tgbot.parsing.leftovers import AND_THEN
from tgbot.parsing.posts import Spot, Where, spots_in
from tgbot.parsing.text import clean
from tgbot.transport.letters import Removal
from tgbot.transport.shapes import Message

_TOO_MANY = f"В одном сообщении — не больше {MOST_COMMANDS} бросков и команд. Я не сделал ничего."
_WHO = "Вы пишете анонимно, а мне нужно знать, кто вы. Нажмите кнопку, и я выполню команду."
_WHOSE_CARD = (
    "Не могу понять, из какой игры эта карточка, и ничего не делаю. "
    "Выберите игру в /games и повторите команду с номером, а не ответом."
)
_OTHER_GAME = (
    "Эта карточка, похоже, из другой игры, поэтому я ничего не делаю. Для здешней игры повторите "
    "команду без ответа. С той можно работать в её теме или в личном чате со мной."
)
_NOT_SERVED = (
    "Этот бот играет только в группах, которые выбрал его владелец. Если вы из такой группы, "
    "сначала напишите там любую команду в идущей игре."
)


async def on_message(message: Message, place: Place, work: UnitOfWork) -> None:
    """A message of several commands comes here once for each: `work.part` says which."""
    author = message.sender_chat or message.from_user
    if author is None or message.is_automatic_forward or await _is_stray_file(message, place, work):
        return
    post, prompt = await _read(message, place, work)
    parts, origin, services = post.parts(), Origin(place, message=message.message_id), work.services
    # In a private chat every message is answered, so every one counts.
    if parts or place.private:
        allowance = services.throttle.command(author.id, message.date)
        if allowance is Allowance.JUST_SPENT:
            await send(refusal(origin, TOO_FAST, of_flooding=True), origin, work)
        if allowance is not Allowance.GRANTED:
            return
    if post.rolls and not place.private:
        work.rolled_in = _address(message)
    if len(post.commands) > MOST_COMMANDS:
        await send(refusal(origin, _TOO_MANY), origin, work)
        parts = []
    lines = parts[work.part] if work.part < len(parts) else []
    work.is_last_part = work.part + 1 >= len(parts)
    if message.sender_chat:
        await _ask_who(message, place, lines, work)
    elif not services.filter.serves(place.chat) and not await services.seats_of(author.id):
        await send(refusal(origin, _NOT_SERVED), origin, work)
    elif place.private and not prompt and await _answers_stray_card(message, work):
        work.is_last_part = True
        await send(refusal(origin, _WHOSE_CARD), origin, work)
    else:
        await _act(message, _origin_of(message, place, prompt, work), post, lines, prompt, work)


async def _act(
    message: Message,
    origin: Origin,
    post: Post,
    lines: list[str],
    prompt: Question | None,
    work: UnitOfWork,
) -> None:
    if not prompt and await topics.answers_other_game(message, origin.place, work):
        if lines or PROMPT_SIGN in origin.reply.text:
            await send(refusal(origin, _OTHER_GAME), origin, work)
        origin, lines, work.is_last_part = replace(origin, reply=Reply()), [], True
    if work.part == 0 and (not post.commands or post.has_prose):
        await _take_prose(message, origin, post, work)
    if lines:
        await _run(message, origin, lines, prompt, work)


async def on_edit(message: Message, place: Place, work: UnitOfWork) -> None:
    """A recorded post follows its edits. Nothing is ever run by one."""
    if place.private:
        return
    post, _ = await _read(message, place, work)
    if work.game:
        people.edit_post(work.write, work.game.record.id, message.message_id, post.text)
    rolls, address = post.rolls[:MOST_COMMANDS], _address(message)
    if not rolls or not post.has_prose or message.sender_chat or not message.from_user:
        return
    if await inbox.may_have_rolled(
        work.services.db, address, message.date, work.services.clock.now()
    ):
        return
    work.rolled_in, origin = address, _origin_of(message, place, None, work)
    added = listed(quote(post.text[each.start : each.end]) for each in rolls)
    button = Button("Бросить", AND_THEN.join(each.line for each in rolls), "primary")
    ask = Ask(f"{origin.sender.name}, правка кубиков не бросает. Бросить {added}?", ((button,),))
    await send(answer(origin, ask, PUBLIC), origin, work)


async def _is_stray_file(message: Message, place: Place, work: UnitOfWork) -> bool:
    """One with no words, which nobody has asked for."""
    if not circumstances.upload_of(message) or circumstances.text_of(message):
        return False
    prompt = await prompts.answered_by(message, place, work)
    return not (prompt and prompts.takes_file(prompt))


async def _read(message: Message, place: Place, work: UnitOfWork) -> tuple[Post, Question | None]:
    """Loads the game that the message is about. Gives the prompt too, if it answers one."""
    (text, quoted), services = circumstances.text_and_quotes(message), work.services
    spots = [] if message.forward_origin else spots_in(text, services.filter.username, quoted)
    opening = [spot for spot in spots[:1] if spot.where is Where.OPENING]
    prompt = None
    if not message.forward_origin and not (opening and place.private):
        prompt = await prompts.answered_by(message, place, work)
    game_id = await _game_meant(message, opening, prompt, place, work)
    game = await work.load(game_id)
    presenter = game.presenter.for_game(game.head.game.world) if game else None
    reader = PostReader(services.catalogue, presenter, place.private)
    typed = message.text or message.caption or ""
    is_recorded = place in services.filter.recorded_scenes
    post = reader.read(text, spots, keeps_prose=is_recorded, typed=typed)
    if not prompt or prompt.game_id != game_id or (opening and post.commands):
        return post, None
    return reader.answer(prompts.line_of(prompt), text, typed), prompt


async def _game_meant(
    message: Message, opening: list[Spot], prompt: Question | None, place: Place, work: UnitOfWork
) -> str | None:
    """In private, a prompt, a card that is replied to and a link from the group each name one."""
    if not place.private:
        return await current_game(place, work)
    if prompt and any(each.id == prompt.game_id for each in await open_games(work, place.chat)):
        return prompt.game_id
    if key := game_key_on(replied_to(message)):
        return await current_game(place, work, key)
    owner = await _owner_of_card(message, work)
    if owner and any(each.id == owner for each in await open_games(work, place.chat)):
        return owner
    link = next((spot.command.args for spot in opening if spot.command.name == "start"), None)
    return (link and await current_game(place, work, link)) or await current_game(place, work)


async def _owner_of_card(message: Message, work: UnitOfWork) -> str | None:
    card = replied_to(message)
    if card is None:
        return None
    return await outbox.card_owner(work.services.db, message.chat.id, card.message_id)


async def _answers_stray_card(message: Message, work: UnitOfWork) -> bool:
    """Whether the numbers on the card that it answers may be those of another game."""
    card = replied_to(message)
    if not card or not numbers_on(card, work) or game_key_on(card):
        return False
    if owner := await _owner_of_card(message, work):
        return work.game is not None and owner != work.game.record.id
    return len(await open_games(work, message.chat.id)) > 1


def _origin_of(message: Message, place: Place, prompt: Question | None, work: UnitOfWork) -> Origin:
    assert message.from_user
    title = clean(message.chat.title or "")
    if work.game and not place.private:
        note_speaker(work, message.from_user.id, title)
    return Origin(
        place,
        sender_of(message.from_user),
        work.game.record.id if work.game else None,
        message.message_id,
        prompted=prompt is not None,
        reply=reply_of(message, work),
        upload=circumstances.upload_of(message),
        mentioned=circumstances.mentioned_in(message, work),
        chat_title=title,
        topic_title=circumstances.topic_title_of(message),
    )


async def _take_prose(message: Message, origin: Origin, post: Post, work: UnitOfWork) -> None:
    if line := _implied_line(message, origin, post, work):
        await _run(message, origin, [line], None, work)
    elif work.game and origin.place in work.services.filter.recorded_scenes:
        await execute(origin, f"recordpost {post.text}", work)  # It is never answered.
    awaits_posts = work.game and work.game.head.game.world.post_requests
    if awaits_posts and not origin.place.private and not _is_no_post(message, post):
        outcome = await execute(origin, "heardpost", work)
        if not outcome.refused:
            await send(outcome, origin, work)


def _is_no_post(message: Message, post: Post) -> bool:
    return bool(message.forward_origin) or post.text.startswith("/") or post.commands != post.rolls


def _implied_line(message: Message, origin: Origin, post: Post, work: UnitOfWork) -> str:
    """What the prose of a message that answers no prompt asks of us."""
    private = origin.place.private
    if message.forward_origin or post.commands != post.rolls:
        return ""
    if post.text.startswith("/") and not private and not post.rolls:
        return ""
    if private and origin.reply.numbers and origin.reply.numbers[0] < 0:
        return f"answersecret {origin.reply.numbers[0]} {post.text}"
    if origin.reply.numbers and work.loaded.is_gm(origin.sender.user_id):
        return f"consequence {','.join(map(str, origin.reply.cards))} {post.text}"
    if post.rolls:
        return ""
    if prompts.is_prompt(replied_to(message), work):
        return "staleprompt"
    return "start" if private else ""


async def _run(
    message: Message, origin: Origin, lines: list[str], prompt: Question | None, work: UnitOfWork
) -> None:
    if work.overloaded(origin.place):
        outcome = refusal(origin, OVERLOADED, of_flooding=True)
    else:
        outcome = await execute_all(origin, lines, work)
    if outcome.refused and prompt:
        await send(prompts.asked_again(outcome, prompt), origin, work)
        return
    if outcome.refused and (work.part or not work.is_last_part):
        outcome = outcome._replace(messages=(naming(outcome.messages[0], lines[0]),))
    await prompts.end(origin.place, work, prompt)
    await send(outcome, origin, work)
    if prompt and (replied := replied_to(message)):
        work.letters.append(Removal(origin.place.chat, replied.message_id))


async def _ask_who(message: Message, place: Place, lines: list[str], work: UnitOfWork) -> None:
    """Anonymous admins and channels share one sender id, but a tap comes from a real account."""
    if lines and message.sender_chat:
        button = Button("Это я", AND_THEN.join(lines), "primary")
        ask = Ask(_WHO, ((button,),), admins_only=message.sender_chat.id == message.chat.id)
        origin = Origin(place, reply=reply_of(message, work))
        await send(answer(origin, ask, PUBLIC), origin, work)


def _address(message: Message) -> str:
    return f"{message.chat.id}:{message.message_id}"
