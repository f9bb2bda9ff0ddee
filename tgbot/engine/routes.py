"""What each kind of update asks for."""

from domain.game.events import PUBLIC
from eventstore import games, people, questions
from tgbot.engine import messages, taps
from tgbot.engine.access import note_membership
from tgbot.engine.execute import execute
from tgbot.engine.origin import Origin, Place, answer
from tgbot.engine.sending import send
from tgbot.engine.topics import set_menu
from tgbot.engine.unit_of_work import UnitOfWork
from tgbot.game.commands.welcome import greeting
from tgbot.parsing.text import clean
from tgbot.transport.inquiries import GONE, hears_everything
from tgbot.transport.letters import readdressed
from tgbot.transport.shapes import CallbackQuery, Event, MemberChange, Message, event_of
from tgbot.transport.update_filter import Input


async def route(input: Input, work: UnitOfWork) -> None:
    """Answers go to the chat and topic that the update came from, or to what that chat became."""
    event = event_of(input.kind, input.update[input.kind])
    place = Place(input.chat, input.scene)
    if not place.private:
        place = Place((await work.services.cache.chat(input.chat)).id, input.scene)
    await _handle(input.kind, event, place, work)
    for game_id, user_id in work.departed:
        await _tell_of_departure(game_id, user_id, place, work)
    if (now := place.chat) != input.chat:
        work.letters = [readdressed(one, now) if one.chat == now else one for one in work.letters]


async def _handle(kind: str, event: Event, place: Place, work: UnitOfWork) -> None:
    match event:
        case CallbackQuery():
            await taps.on_tap(event, place, work)
        case MemberChange() if kind == "my_chat_member":
            await on_own_membership(event, place, work)
        case MemberChange():
            await on_membership(event, place, work)
        case _ if kind == "edited_message":
            await messages.on_edit(event, place, work)
        case _ if event.migrate_to_chat_id or event.migrate_from_chat_id:
            await on_upgrade(event, work)
        case _ if event.new_chat_members or event.left_chat_member:
            await on_comings_and_goings(event, place, work)
        case _:
            await messages.on_message(event, place, work)


async def _tell_of_departure(game_id: str, user_id: int, place: Place, work: UnitOfWork) -> None:
    """What is learnt in the leaver's private chat goes to the GMs', so the group hears nothing."""
    game = await work.load(game_id)
    if not game or not (person := game.person(user_id)):
        return
    gms = (game.people.get(gm) for gm in game.head.game.ledger.gms if gm != person.member)
    chats = [gm.user_id for gm in gms if gm and not gm.absent] if place.private else [place.chat]
    for chat in filter(None, chats):
        origin = Origin(Place(chat), game=game_id)
        outcome = await execute(origin, f"departed {person.member}", work)
        if not outcome.refused:  # As it is if they have left no character behind.
            await send(outcome, origin, work)


async def on_upgrade(message: Message, work: UnitOfWork) -> None:
    old = message.migrate_from_chat_id or message.chat.id
    await follow_upgrade(work, old, message.migrate_to_chat_id or message.chat.id)


async def follow_upgrade(work: UnitOfWork, old: int, new: int) -> None:
    """Two service messages and a refused send tell of it, in any order. The first counts."""
    record = await work.services.cache.chat(old)
    if record.id == new:
        return
    game = await work.load(record.game_id)
    games.upgrade_chat(work.write, old, new, record.game_id)
    questions.move(work.write, old, new)
    people.detach_posts(work.write, old, new)
    work.changed_anything = True
    if game:
        await set_menu(work, new, game.presenter.for_game(game.head.game.world))


async def on_comings_and_goings(message: Message, place: Place, work: UnitOfWork) -> None:
    if gone := message.left_chat_member:
        await note_membership(work, place.chat, gone.id, False)
    for user in message.new_chat_members or ():
        if user.id == work.services.bot.id:
            await _greet(place, work)
        else:
            await note_membership(work, place.chat, user.id, True)


async def on_membership(change: MemberChange, place: Place, work: UnitOfWork) -> None:
    member = change.new_chat_member
    await note_membership(work, place.chat, member.user.id, member.standing not in GONE)


async def on_own_membership(change: MemberChange, place: Place, work: UnitOfWork) -> None:
    if change.chat.type not in ("group", "supergroup"):
        return
    if change.new_chat_member.standing in GONE:
        work.set_absent(change.chat.id, True)
    elif not await _may_be_upgrade(change, work):
        await _greet(place, work)


async def _may_be_upgrade(change: MemberChange, work: UnitOfWork) -> bool:
    """The bot «joins» what its group becomes, and may hear of that before it hears why.

    A wrong guess loses no greeting, since a true arrival comes as a service message too.
    """
    services, chat = work.services, change.chat
    if chat.type != "supergroup" or (await services.cache.chat(chat.id)).current_games:
        return False
    if await games.plays_in_basic_group(services.db, clean(chat.title or ""), change.by.id):
        return True
    services.cache.drop_chat(chat.id)  # The old group's lane may have just followed the upgrade.
    return False


async def _greet(place: Place, work: UnitOfWork) -> None:
    """Telegram tells of it twice, and the bot greets once."""
    services, origin = work.services, Origin(place)
    record = await services.cache.chat(place.chat)
    if record.absent:
        work.set_absent(record.id, False)
        hears = await hears_everything(services.bot, record.id)
        card = greeting(services.catalogue, bool(record.current_games), hears)
        await send(answer(origin, card, PUBLIC), origin, work)
