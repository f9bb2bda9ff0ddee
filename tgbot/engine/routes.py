"""The aiogram router: what each kind of update asks for."""

from functools import cache

from aiogram import Router
from aiogram.types import CallbackQuery, ChatMemberUpdated, Message, TelegramObject

from eventstore import games, people, questions
from tgbot.engine import messages, presses
from tgbot.engine.context import text_of
from tgbot.engine.visit import Visit
from tgbot.game.commands.welcome import greeting
from tgbot.transport.inquiries import hears_everything
from tgbot.transport.letters import readdressed
from tgbot.transport.update_filter import Input

_MODELS: dict[str, type[Message | CallbackQuery | ChatMemberUpdated]] = {
    "message": Message,
    "edited_message": Message,
    "callback_query": CallbackQuery,
    "my_chat_member": ChatMemberUpdated,
}


@cache
def _router() -> Router:
    """Every filter is async: aiogram runs any other in a thread, which can reorder updates."""
    router = Router()
    router.message.register(on_upgrade, is_upgrade)
    router.message.register(on_joined, is_join)
    router.message.register(messages.on_message)
    router.edited_message.register(on_edit)
    router.callback_query.register(presses.on_press)
    router.my_chat_member.register(on_membership)
    return router


async def route(input: Input, visit: Visit) -> None:
    """Answers go to the chat and topic that the update came from, or to what that chat became."""
    event = _MODELS[input.kind].model_validate(input.update[input.kind])
    chat = input.chat if input.chat > 0 else (await visit.services.tables.chat(input.chat)).id
    visit.out.chat, visit.out.scene = chat, input.scene
    await _router().propagate_event(input.kind, event, visit=visit)
    if (now := visit.out.chat) != input.chat:
        letters = visit.out.letters
        letters[:] = (readdressed(each, now) if each.chat == now else each for each in letters)


async def is_upgrade(message: Message) -> bool:
    return bool(message.migrate_to_chat_id or message.migrate_from_chat_id)


async def is_join(message: Message) -> bool:
    return bool(message.new_chat_members)


async def on_upgrade(message: Message, visit: Visit) -> None:
    old = message.migrate_from_chat_id or message.chat.id
    await follow_upgrade(visit, old, message.migrate_to_chat_id or message.chat.id)


async def follow_upgrade(visit: Visit, old: int, new: int) -> None:
    """Two service messages and a refused send tell of it, in any order. The first counts."""
    record = await visit.services.tables.chat(old)
    if record.id == new:
        return
    await visit.enter(record.game_id)
    games.upgrade_chat(visit.write, old, new, record.game_id)
    questions.move(visit.write, old, new)
    visit.forget_cached()
    if visit.table:
        visit.out.chat = new
        visit.announce_menu(visit.table.presenter)


async def on_membership(change: ChatMemberUpdated, visit: Visit) -> None:
    if change.chat.type not in ("group", "supergroup"):
        return
    if change.new_chat_member.status in ("left", "kicked"):
        games.set_absent(visit.write, change.chat.id, True)
        visit.chat_changed = True
    else:
        await on_joined(change, visit)


async def on_joined(_: TelegramObject, visit: Visit) -> None:
    """Telegram tells of it twice, and the bot greets once."""
    record = await visit.services.tables.chat(visit.out.chat)
    if record.absent:
        games.set_absent(visit.write, record.id, False)
        visit.chat_changed = True
        await visit.enter(record.game_id)
        hears = await hears_everything(visit.services.bot, record.id)
        visit.out.card(greeting(visit.services.catalogue, visit.table is not None, hears), None)


async def on_edit(message: Message, visit: Visit) -> None:
    """Only a recorded post follows its edits. A command is never run again."""
    game_id = (await visit.services.tables.chat(visit.out.chat)).game_id
    if game_id:
        people.edit_post(visit.write, game_id, message.message_id, text_of(message))
