"""Several games in one forum: where each may speak, whose a card is, and the menu that they share.

A topic with a game of its own hears of no other game, and that game speaks nowhere else. Only when
its topic is closed or gone does a card land in General, signed, and its buttons still work there.
"""

from dataclasses import replace

from eventstore import games, outbox
from eventstore.games import GameRecord
from tgbot.engine.circumstances import game_key_on, is_ours, numbers_on, replied_to, text_of
from tgbot.engine.origin import Place
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.russian import dotted
from tgbot.markup import italic
from tgbot.transport.letters import Menu, Post
from tgbot.transport.shapes import Message

_DISPLACED = "🧵 Тема закрыта или удалена, поэтому пишу сюда. Игра"


async def scene_of(record: GameRecord, wanted: int, work: UnitOfWork) -> int:
    """The topic where this game says what it meant for `wanted`."""
    if record.topic or not wanted or not record.chat_id:
        return record.topic
    chat = await work.services.cache.chat(record.chat_id)
    return 0 if chat.topics.get(wanted) else wanted


async def kept_apart(post: Post, record: GameRecord, work: UnitOfWork) -> Post:
    """This game's post for its group, in a topic that is the game's to speak in."""
    if (topic := await scene_of(record, post.topic, work)) != post.topic:
        # A reply would follow its message into the wrong topic.
        post = replace(post, topic=topic, reply_to=0)
    if not record.topic:
        return post
    name = dotted(f"«{work.services.catalogue.title_of(record)}»", record.topic_title)
    return replace(post, signature=italic(f"{_DISPLACED} {name}"))


async def game_with_key(place: Place, key: str, work: UnitOfWork) -> str | None:
    """Among the games of a forum's other topics, and the forum's own."""
    if place.private or not (await work.services.cache.chat(place.chat)).topics:
        return None
    current = await games.current_in(work.services.db, place.chat)
    return next((each.id for each in current if each.button_key == key), None)


async def answers_other_game(message: Message, place: Place, work: UnitOfWork) -> bool:
    """Whether it replies to a card that is, or may be, from another game of this forum."""
    card = replied_to(message)
    if place.private or not card or not work.game or not is_ours(card, work):
        return False
    topics, record = (await work.services.cache.chat(place.chat)).topics, work.game.record
    if not topics or (place.scene and place.scene not in topics):
        return False
    if key := game_key_on(card):
        return key != record.button_key
    if owner := await outbox.card_owner(work.services.db, place.chat, card.message_id):
        return owner not in (record.id, "chat")
    was_given_back = bool(place.scene) and not record.topic
    return _DISPLACED in text_of(card) or (was_given_back and bool(numbers_on(card, work)))


async def set_menu(
    work: UnitOfWork, chat: int, presenter: AnyPresenter | None, topic: int = 0
) -> None:
    """After a change to the game of this topic. Telegram has only one menu for a whole forum."""
    services, catalogue = work.services, work.services.catalogue
    commands = [(verb.name, verb.summary) for verb in catalogue.menu(presenter)]
    if topic or (await services.cache.chat(chat)).topics:
        current = await games.current_in(services.db, chat)
        if others := [each.system for each in current if each.topic != topic]:
            own = [presenter.system.key] if presenter else []
            commands = catalogue.common_menu(others + own)
    work.letters.append(Menu(chat, tuple(commands)))
