"""Taps: on a card's button, or on a choice in a menu."""

from dataclasses import replace

from eventstore import questions
from eventstore.questions import Question
from tgbot.engine import prompts
from tgbot.engine.access import GONE, current_game, is_gone, open_games
from tgbot.engine.callbacks import CANCEL, Choice, Tap
from tgbot.engine.circumstances import sender_of, topic_title_of
from tgbot.engine.origin import Origin, Outcome, Place, refusal
from tgbot.engine.sending import Options, replace_menu, send
from tgbot.engine.throttle import OVERLOADED
from tgbot.engine.together import execute_all
from tgbot.engine.topics import game_with_key, scene_of
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.call import Reply
from tgbot.parsing.leftovers import AND_THEN
from tgbot.parsing.text import clean
from tgbot.transport.inquiries import chat_status
from tgbot.transport.shapes import CallbackQuery

_STALE = "Эта кнопка устарела: она из другой или прежней игры. Наберите команду заново."
_STALE_OR_GONE = "Эта кнопка устарела, или её игра вам больше недоступна. Ваши игры: /games"
_UNSURE = (
    "Telegram не говорит мне, администратор ли вы. Сделайте администратором меня "
    "или отправьте команду от своего имени, не анонимно."
)
_USED = "Здесь уже выбрали, или меню устарело."
_FOREIGN = "Это меню не для вас. Наберите команду сами, и я покажу вам своё."


async def on_tap(press: CallbackQuery, place: Place, work: UnitOfWork) -> None:
    message = press.message.message_id if press.message else 0
    title = clean(press.message.chat.title or "") if press.message else ""
    origin = Origin(
        place,
        sender_of(press.from_user),
        message=message,
        pressed=True,
        chat_title=title,
        topic_title=topic_title_of(press.message),
    )
    button = _unpacked(clean(press.data or "")) if press.message else None
    if isinstance(button, Tap):
        outcome = await _tap(button, origin, work)
    else:
        outcome = await _choose(button, origin, work) if button else refusal(origin, _STALE)
    await send(outcome, origin, work)


def _unpacked(data: str) -> Tap | Choice | None:
    try:
        return (Tap if data.startswith(Tap.__prefix__) else Choice).unpack(data)
    except (TypeError, ValueError):
        return None


async def _tap(tap: Tap, origin: Origin, work: UnitOfWork) -> Outcome:
    services, user_id = work.services, origin.sender.user_id
    game_id = await current_game(origin.place, work, tap.game)
    game = await work.load(game_id)
    if tap.game and (not game or game.record.button_key != tap.game):
        game_id = await game_with_key(origin.place, tap.game, work)
        if not game_id or not await work.load(game_id):
            return refusal(origin, _STALE_OR_GONE if origin.place.private else _STALE)
    if tap.debounced and services.throttle.bounced(user_id, tap.pack(), services.clock.now()):
        return refusal(origin, "Это нажатие уже учтено. Повторить можно через три секунды.")
    return await _run(await _in_its_game(origin, work), tap.line, work)


async def _in_its_game(origin: Origin, work: UnitOfWork) -> Origin:
    """A button may lie outside its game's topics, and Telegram does not always say where it is."""
    if not work.game:
        return origin
    place, record = origin.place, work.game.record
    if not place.private:
        place = Place(place.chat, await scene_of(record, place.scene, work))
    return replace(origin, game=record.id, place=place)


async def _run(origin: Origin, line: str, work: UnitOfWork) -> Outcome:
    if await is_gone(work, origin.place, origin.sender.user_id):
        return refusal(origin, GONE)
    if work.overloaded(origin.place):
        return refusal(origin, OVERLOADED, of_flooding=True)
    outcome = await execute_all(origin, line.split(AND_THEN), work)
    await prompts.end(origin.place, work)
    return outcome


async def _choose(choice: Choice, origin: Origin, work: UnitOfWork) -> Outcome:
    """A menu works once: its outcome is sent here, and takes its place."""
    place = origin.place
    question = await questions.by_id(work.services.db, choice.question)
    if question is None or question.prompt or question.chat_id != place.chat:
        return refusal(origin, _USED)
    options = Options.model_validate_json(question.body)
    if not CANCEL <= choice.option < len(options.lines):
        return refusal(origin, _USED)
    if not place.private:
        game_id = await current_game(place, work)
        if question.game_id in (await work.services.cache.chat(place.chat)).current_games:
            game_id = question.game_id
    elif (game_id := question.game_id) and all(
        record.id != game_id for record in await open_games(work, place.chat)
    ):
        return refusal(origin, GONE)
    if question.game_id not in (None, game_id):
        return refusal(origin, _STALE)
    game = await work.load(game_id)
    if why_not := await _objection(origin, question, options, work):
        return refusal(origin, why_not)
    if choice.option == CANCEL:
        outcome = Outcome(popup="Меню закрыто")
    else:
        # A GM who taps a player's menu acts for that player.
        asked = game and question.user_id and game.person(question.user_id)
        for_whom = asked.member if asked and asked.user_id != origin.sender.user_id else None
        reply = Reply(options.replied_to or for_whom, upload=options.replied_upload)
        origin = replace(await _in_its_game(origin, work), reply=reply, upload=options.upload)
        outcome = await _run(origin, options.lines[choice.option], work)
    if outcome.refused:
        return outcome
    await send(outcome, origin, work)
    questions.consume(work.write, question)
    replace_menu(work.letters, place, origin.message, question.id)
    return Outcome()


async def _objection(origin: Origin, question: Question, options: Options, work: UnitOfWork) -> str:
    user_id = origin.sender.user_id
    if work.game and work.game.is_gm(user_id):
        return ""
    if not options.admins_only:
        return "" if question.user_id in (user_id, None) else _FOREIGN
    status = await chat_status(work.services.bot, origin.place.chat, user_id)
    return "" if status in ("creator", "administrator") else _FOREIGN if status else _UNSURE
