"""Which game an update is about, and whether its sender is still in that game's group.

Telegram tells of a departure when it can, and is asked again at each use of a private chat. Where
it will not say, what was last known stands.
"""

import asyncio
from dataclasses import replace

from eventstore import games, people
from eventstore.games import GameRecord
from tgbot.engine.origin import Place
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.transport.inquiries import is_member

GONE = "Эта игра вам недоступна: вас нет в её группе. Если вы вернулись, напишите там /start."


async def current_game(place: Place, work: UnitOfWork, key: str | None = None) -> str | None:
    """A topic's game, or its group's. In private, that with this button key, or the picked one."""
    if not place.private:
        record = await work.services.cache.chat(place.chat)
        if record.absent and record.current_games:
            # The news of the bot's return has been missed, but here it is.
            work.set_absent(place.chat, False)
        return record.game_in(place.scene)
    theirs = await open_games(work, place.chat)
    if key:
        return next((record.id for record in theirs if record.button_key == key), None)
    if len(theirs) == 1:
        return theirs[0].id
    picked = (await games.chat(work.services.db, place.chat)).game_id
    return next((record.id for record in theirs if record.id == picked), None)


async def open_games(work: UnitOfWork, user_id: int) -> list[GameRecord]:
    """Those that the update's sender may use from their private chat."""
    if work.open_games is None:
        services = work.services
        seats = await services.seats_of(user_id)
        chats = list({record.chat_id for record, _ in seats if record.chat_id})
        answers = await asyncio.gather(*(is_member(services.bot, chat, user_id) for chat in chats))
        said = dict(zip(chats, answers, strict=True))
        work.open_games = []
        for record, absent in seats:
            present = said.get(record.chat_id or 0)
            if present is not None and present == absent:
                _mark(work, record.id, user_id, present)
            if present or (present is None and not absent):
                work.open_games.append(record)
    return work.open_games


async def note_membership(work: UnitOfWork, chat: int, user_id: int, present: bool) -> None:
    for record, absent in await people.seats_of(work.services.db, user_id):
        if record.chat_id == chat and present == absent:
            _mark(work, record.id, user_id, present)


def note_speaker(work: UnitOfWork, user_id: int, chat_title: str) -> None:
    """Whoever writes in the loaded game's group is in it."""
    game = work.loaded
    if (person := game.person(user_id)) and person.absent:
        _mark(work, game.record.id, user_id, True)
    if chat_title != game.record.chat_title:
        games.change(work.write, game.record.id, chat_title=chat_title)
        work.game = replace(game, record=replace(game.record, chat_title=chat_title))


async def is_gone(work: UnitOfWork, place: Place, user_id: int) -> bool:
    """For a tap in a group, whose old cards stay on the phone of someone who has left."""
    person = work.game.person(user_id) if work.game and not place.private else None
    if not person or not person.absent:
        return False
    if back := await is_member(work.services.bot, place.chat, user_id):
        _mark(work, work.loaded.record.id, user_id, True)
    return not back


def _mark(work: UnitOfWork, game_id: str, user_id: int, present: bool) -> None:
    people.set_absent(work.write, game_id, user_id, not present)
    work.changed_anything = True
    if not present:
        work.departed.append((game_id, user_id))
