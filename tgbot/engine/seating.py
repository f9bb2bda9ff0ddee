"""Which game an input is about, and who it is from."""

from aiogram.types import User

from eventstore import games
from eventstore.games import GameRecord
from tgbot.engine.visit import Visit
from tgbot.game.call import Sender
from tgbot.parsing.text import clean

OVERLOADED = "Чат перегружен: Telegram пропускает 20 сообщений в минуту. Повторите через минуту."


def sender_of(user: User) -> Sender:
    name = " ".join(clean(user.full_name).split()) or "Игрок"
    return Sender(user.id, name, user.username and clean(user.username))


async def games_of(visit: Visit, user_id: int) -> list[GameRecord]:
    theirs = await games.of_user(visit.services.db, user_id)
    return [record for record in theirs if visit.services.sieve.serves(record.chat_id)]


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
    theirs = [record.id for record in await games_of(visit, chat)]
    if len(theirs) == 1:
        return theirs[0]
    picked = (await games.chat(visit.services.db, chat)).game_id
    return picked if picked in theirs else None


async def is_stranger(visit: Visit) -> bool:
    """Whether this is the private chat of someone who plays in none of the allowed groups."""
    chat = visit.out.chat
    return chat > 0 and not visit.services.sieve.serves(chat) and not await games_of(visit, chat)


def overloaded(visit: Visit) -> bool:
    group = visit.record.chat_id if visit.record else None
    return visit.services.overloaded(group or visit.out.chat)
