"""Button presses: a card's button, or a choice in a menu."""

from aiogram.types import CallbackQuery

from eventstore import questions
from eventstore.questions import Question
from tgbot.engine.callbacks import CANCEL, Choice, Tap
from tgbot.engine.desk import VisitDesk
from tgbot.engine.outgoing import Options
from tgbot.engine.running import run
from tgbot.engine.seating import OVERLOADED, current_game, games_of, overloaded, sender_of
from tgbot.engine.visit import Visit
from tgbot.game.call import Reply
from tgbot.parsing.text import clean
from tgbot.transport.inquiries import chat_status

_STALE = "Эта кнопка устарела: она из другой или прежней игры. Наберите команду заново."
_USED = "Здесь уже выбрали, или меню устарело."
_FOREIGN = "Это меню не для вас. Наберите команду сами, и я покажу вам своё."


async def on_press(press: CallbackQuery, visit: Visit) -> None:
    refusal: str | None = _STALE
    if press.message and (button := _unpacked(clean(press.data or ""))):
        message = press.message.message_id
        if isinstance(button, Tap):
            refusal = await _tap(press, visit, button, message)
        else:
            refusal = await _choose(press, visit, button, message)
    if refusal:
        visit.out.pop(refusal, alert=True)


def _unpacked(data: str) -> Tap | Choice | None:
    try:
        return (Tap if data.startswith(Tap.__prefix__) else Choice).unpack(data)
    except (TypeError, ValueError):
        return None


async def _tap(press: CallbackQuery, visit: Visit, tap: Tap, message: int) -> str | None:
    user = press.from_user
    if tap.game and visit.out.chat > 0:
        theirs = await games_of(visit, user.id)
        await visit.enter(next((each.id for each in theirs if each.button_key == tap.game), None))
    else:
        await visit.enter(await current_game(visit))
    if tap.game and (not visit.record or visit.record.button_key != tap.game):
        return _STALE
    if overloaded(visit):
        return OVERLOADED
    now = visit.services.clock.now()
    if tap.debounced and visit.services.throttle.bounced(user.id, tap.pack(), now):
        return "Это нажатие уже учтено. Повторить можно через три секунды."
    await run(VisitDesk(visit, sender_of(user), message, pressed=True), tap.line)
    return None


async def _choose(press: CallbackQuery, visit: Visit, choice: Choice, message: int) -> str | None:
    question = await questions.by_id(visit.services.db, choice.question)
    if question is None or question.prompt or question.chat_id != visit.out.chat:
        return _USED
    options = Options.model_validate_json(question.body)
    if not CANCEL <= choice.option < len(options.lines):
        return _USED
    current = await current_game(visit)
    if visit.out.chat < 0 and question.game_id not in (None, current):
        return _STALE
    await visit.enter(current if visit.out.chat < 0 else question.game_id)
    if not await _may_choose(press.from_user.id, visit, question, options):
        return _FOREIGN
    if choice.option == CANCEL:
        visit.out.pop("Меню закрыто")
    elif overloaded(visit):
        return OVERLOADED
    else:
        # A GM who taps a player's menu acts for that player.
        asked = visit.table and question.user_id and visit.table.person(question.user_id)
        for_whom = asked.member if asked and asked.user_id != press.from_user.id else None
        reply = Reply(options.replied_to or for_whom)
        desk = VisitDesk(visit, sender_of(press.from_user), message, pressed=True, reply=reply)
        if not await run(desk, options.lines[choice.option]):
            return None
    questions.consume(visit.write, question)
    visit.out.replace_menu(message)
    return None


async def _may_choose(user_id: int, visit: Visit, question: Question, options: Options) -> bool:
    person = visit.table.person(user_id) if visit.table else None
    if person and person.member in visit.seated.head.game.ledger.gms:
        return True
    if options.admins_only:
        status = await chat_status(visit.services.bot, visit.out.chat, user_id)
        return status in ("creator", "administrator", None)
    return question.user_id in (user_id, None)
