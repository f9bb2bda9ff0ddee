"""Which game an input is about, and who it is from."""

from aiogram.types import User

from eventstore import games
from tgbot.engine.visit import Visit
from tgbot.game.call import Sender
from tgbot.parsing.text import clean

OVERLOADED = "Чат перегружен: Telegram пропускает 20 сообщений в минуту. Повторите через минуту."


def sender_of(user: User) -> Sender:
    name = " ".join(clean(user.full_name).split()) or "Игрок"
    return Sender(user.id, name, user.username and clean(user.username))


async def current_game(visit: Visit) -> str | None:
    """A group's game. In a private chat, the one that its person picked, or their only one."""
    chat = visit.out.chat
    if chat < 0:
        record = await visit.services.tables.chat(chat)
        if record.absent and record.game_id:
            # The news of the bot's return has been missed, but here it is.
            games.set_absent(visit.write, chat, False)
            visit.chat_changed = True
        return record.game_id
    theirs = [record.id for record in await visit.games_of(chat)]
    if len(theirs) == 1:
        return theirs[0]
    picked = (await games.chat(visit.db, chat)).game_id
    return picked if picked in theirs else None


async def is_stranger(visit: Visit) -> bool:
    """Whether this is the private chat of someone who plays in none of the allowed groups."""
    chat = visit.out.chat
    return chat > 0 and not visit.services.sieve.serves(chat) and not await visit.games_of(chat)


def overloaded(visit: Visit) -> bool:
    group = visit.table and visit.table.record.chat_id
    return visit.services.overloaded(group or visit.out.chat)
