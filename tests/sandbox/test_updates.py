import asyncio

import pytest
from aiogram.exceptions import ClientDecodeError, TelegramConflictError
from aiogram.types import InaccessibleMessage

from tests.support.waiting import until
from tgbot.sandbox.emulator.model import Button


def texts(updates):
    return [update.message.text for update in updates]


async def waiting_poll(telegram, bot):
    poll = asyncio.create_task(bot.get_updates(timeout=50))
    await until(lambda: telegram.updates.polled)
    return poll


async def test_an_update_comes_again_until_an_offset_confirms_it(telegram, bot, chat, anya, clock):
    for text in "абв":
        telegram.say(chat, anya, text)
    first = await bot.get_updates(limit=2)
    clock.advance(3)
    assert texts(await bot.get_updates()) == ["а", "б", "в"]
    assert texts(await bot.get_updates(offset=first[-1].update_id + 1)) == ["в"]
    assert telegram.unconfirmed == 1


async def test_an_offset_repeated_at_once_gets_one_update(telegram, bot, chat, anya):
    for text in "аб":
        telegram.say(chat, anya, text)
    assert texts(await bot.get_updates()) == ["а", "б"]
    assert texts(await bot.get_updates()) == ["а"]


async def test_under_flood_limits_a_repeated_poll_is_made_to_wait(telegram, bot, chat, anya):
    telegram.flood = True
    await bot.get_updates()
    poll = asyncio.create_task(bot.get_updates())
    await until(lambda: telegram.updates.polled)
    telegram.say(chat, anya, "а")
    assert texts(await poll) == ["а"]


async def test_a_negative_offset_keeps_only_the_tail(telegram, bot, chat, anya):
    for text in "абв":
        telegram.say(chat, anya, text)
    assert texts(await bot.get_updates(offset=-1)) == ["в"]
    assert telegram.unconfirmed == 1


def test_a_press_waits_150_seconds_and_a_message_a_day(telegram, chat, anya, clock):
    telegram.press(telegram.say(chat, anya, "а"), anya, Button("Да", "yes"))
    for seconds, left in [(149, 2), (1, 1), (86400 - 151, 1), (1, 0)]:
        clock.advance(seconds)
        assert telegram.unconfirmed == left


async def test_a_waiting_poll_wakes_on_a_new_update(telegram, bot, chat, anya):
    poll = await waiting_poll(telegram, bot)
    telegram.say(chat, anya, "а")
    assert texts(await poll) == ["а"]


async def test_a_second_poll_ends_the_older_with_a_conflict(telegram, bot, chat, anya):
    older = await waiting_poll(telegram, bot)
    newer = asyncio.create_task(bot.get_updates(timeout=50))
    with pytest.raises(TelegramConflictError, match="terminated by other getUpdates request"):
        await older
    telegram.say(chat, anya, "а")
    assert texts(await newer) == ["а"]


async def test_stopping_lets_a_waiting_poll_go(telegram, bot):
    poll = await waiting_poll(telegram, bot)
    await telegram.stop()
    assert await poll == []


async def test_allowed_updates_persist_and_filter_at_arrival(telegram, bot, chat, anya):
    await bot.get_updates(allowed_updates=["message"])
    telegram.edit(telegram.say(chat, anya, "а"), "б")
    assert texts(await bot.get_updates(offset=1)) == ["а"]


async def test_a_redelivered_update_keeps_its_id_and_comes_once(telegram, bot, chat, anya, clock):
    telegram.say(chat, anya, "а")
    [update] = await bot.get_updates()
    offset = update.update_id + 1
    await bot.get_updates(offset=offset)
    telegram.redeliver()
    assert await bot.get_updates(offset=offset) == [update]
    clock.advance(3)
    assert await bot.get_updates(offset=offset) == []


async def test_after_ids_restart_lower_the_old_offset_deletes_nothing(telegram, bot, chat, anya):
    telegram.say(chat, anya, "а")
    [old] = await bot.get_updates()
    await bot.get_updates(offset=old.update_id + 1)
    telegram.restart_ids()
    telegram.say(chat, anya, "б")
    [new] = await bot.get_updates(offset=old.update_id + 1)
    assert new.update_id < old.update_id


async def test_an_invalid_update_fails_aiograms_whole_batch(telegram, bot, chat, anya):
    telegram.say(chat, anya, "а")
    telegram.push_invalid(chat, anya)
    with pytest.raises(ClientDecodeError):
        await bot.get_updates()


async def test_rich_text_nests_as_deep_as_asked(telegram, bot, chat, anya):
    telegram.push_rich(chat, anya, depth=2)
    [update] = await bot.get_updates()
    assert update.message.rich_message.blocks[0].text.text.text == "вглубь"


@pytest.mark.parametrize(
    ("text", "switches", "heard"),
    [
        ("проза", {}, False),
        ("@SotkaBot привет", {}, False),
        ("/roll", {}, True),
        ("/roll", {"other_bot_posted_last": True}, False),
        ("/roll@sotkabot", {"other_bot_posted_last": True}, True),
        ("/roll@OtherBot", {}, False),
        ("/бросок", {}, True),
        ("/бросок", {"cyrillic_commands_delivered": False}, False),
    ],
)
async def test_privacy_mode_filters_a_group(telegram, bot, chat, anya, text, switches, heard):
    vars(telegram).update(privacy=True, **switches)
    await bot.send_message(chat.id, "Привет")
    telegram.say(chat, anya, text)
    assert bool(telegram.unconfirmed) == heard


async def test_privacy_mode_spares_replies_private_chats_and_admins(telegram, bot, chat, anya):
    telegram.privacy = True
    telegram.say(chat, anya, "/roll before the bot has spoken")
    await bot.send_message(chat.id, "Имя?")
    telegram.say(chat, anya, "ответ", reply_to=chat.messages[-1])
    telegram.say(telegram.private(anya), anya, "лично")
    telegram.promote_bot(chat, anya)
    telegram.say(chat, anya, "проза")
    heard = [update for update in await bot.get_updates() if update.message]
    assert texts(heard) == ["ответ", "лично", "проза"]
    assert not (await bot.get_me()).can_read_all_group_messages


async def test_a_topic_message_replies_to_the_topics_opening(telegram, bot, anya):
    forum = telegram.group("Зона", "forum", owner=anya)
    yard = telegram.open_topic(forum, "Двор")
    telegram.say(forum, anya, "во дворе", topic=yard)
    telegram.say(forum, anya, "в общем")
    _, inside, general = (update.message for update in await bot.get_updates())
    assert (inside.message_thread_id, inside.is_topic_message) == (yard, True)
    assert inside.reply_to_message.forum_topic_created.name == "Двор"
    assert (general.message_thread_id, general.reply_to_message) == (None, None)


async def test_a_reply_thread_is_not_a_topic(telegram, bot, chat, anya):
    root = telegram.say(chat, anya, "а")
    telegram.say(chat, anya, "б", reply_to=root)
    reply = (await bot.get_updates())[-1].message
    assert (reply.message_thread_id, reply.is_topic_message) == (root.id, None)


async def test_anonymous_forwarded_and_edited_messages_say_so(telegram, bot, chat, anya):
    telegram.say(chat, anya, "а", anonymous=True)
    telegram.edit(telegram.say(chat, anya, "б", forwarded=True), "в")
    anonymous, forwarded, edited = await bot.get_updates()
    assert anonymous.message.from_user.id == 1087968824
    assert anonymous.message.sender_chat.id == chat.id
    assert forwarded.message.forward_origin
    assert edited.edited_message.message_id == forwarded.message.message_id
    assert not any(message.from_bot for message in chat.messages)


async def test_a_press_on_a_deleted_message_has_it_inaccessible(telegram, bot, chat, anya):
    await bot.send_message(chat.id, "Карточка")
    [card] = chat.messages
    telegram.delete(card)
    telegram.press(card, anya, Button("Да", "yes"))
    [update] = await bot.get_updates()
    assert isinstance(update.callback_query.message, InaccessibleMessage)


@pytest.mark.parametrize("new_first", [False, True])
async def test_an_upgrade_is_announced_in_both_chats(telegram, bot, anya, new_first):
    old = telegram.group("Камера", "group", owner=anya)
    new = telegram.upgrade(old, new_first)
    joined, *updates = await bot.get_updates()
    assert joined.my_chat_member.chat.id == new.id
    news = [update.message for update in updates]
    in_old, in_new = reversed(news) if new_first else news
    assert (in_old.migrate_to_chat_id, in_new.migrate_from_chat_id) == (new.id, old.id)


async def test_a_kicked_bot_hears_nothing_until_it_is_added_again(telegram, bot, chat, anya):
    telegram.kick_bot(chat, anya)
    telegram.say(chat, anya, "без бота")
    telegram.add_bot(chat, anya)
    kicked, added, service = await bot.get_updates()
    assert kicked.my_chat_member.new_chat_member.status == "kicked"
    assert added.my_chat_member.new_chat_member.status == "member"
    assert service.message.new_chat_members[0].id == bot.id
