import pytest
from aiogram import Bot
from aiogram.exceptions import (
    TelegramBadRequest,
    TelegramForbiddenError,
    TelegramMigrateToChat,
    TelegramNotFound,
    TelegramUnauthorizedError,
)
from aiogram.types import (
    BotCommand,
    BotCommandScopeChat,
    BotCommandScopeChatAdministrators,
    BufferedInputFile,
    ForceReply,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    ReplyParameters,
)

from tests.support.pictures import picture
from tgbot.sandbox.emulator.model import Button


def keyboard(*data):
    row = [InlineKeyboardButton(text="Да", callback_data=one) for one in data]
    return InlineKeyboardMarkup(inline_keyboard=[row])


def refused(reason):
    return pytest.raises(TelegramBadRequest, match=f"Bad Request: {reason}")


async def test_a_wrong_token_and_an_unknown_method_are_refused(bot, chat):
    with pytest.raises(TelegramUnauthorizedError):
        await Bot("1:wrong", session=bot.session).get_me()
    with pytest.raises(TelegramNotFound, match="Not Found: method not found"):
        await bot.send_dice(chat.id)


async def test_an_edit_replaces_the_text_and_the_keyboard(telegram, bot, chat):
    sent = await bot.send_message(chat.id, "до", reply_markup=keyboard("a"))
    [card] = chat.messages
    await sent.edit_reply_markup(reply_markup=keyboard("b"))
    assert (card.text, card.buttons) == ("до", [[Button("Да", "b")]])
    await sent.edit_text("после")
    assert (card.text, card.buttons, card.edits) == ("после", [], 2)
    assert telegram.changes == [card] * 3


async def test_some_edits_are_impossible(telegram, bot, chat, anya):
    sent = await bot.send_message(chat.id, "до")
    with refused("message is not modified"):
        await sent.edit_text("до")
    await sent.delete()
    with refused("message to edit not found"):
        await sent.edit_text("после")
    question = await bot.send_message(chat.id, "Имя?", reply_markup=ForceReply())
    assert chat.messages[-1].force_reply
    for message_id in question.message_id, telegram.say(chat, anya, "моё").id:
        with refused("message can't be edited"):
            await bot.edit_message_text("после", chat_id=chat.id, message_id=message_id)


async def test_a_message_can_be_deleted_for_48_hours(bot, chat, clock):
    sent = await bot.send_message(chat.id, "я")
    clock.advance(48 * 3600)
    with refused("message can't be deleted"):
        await sent.delete()


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (["я" * 33], "BUTTON_DATA_INVALID"),
        (["a"] * 9, "reply markup is too long"),
        ([None], "can't parse inline keyboard button"),
    ],
)
async def test_a_bad_keyboard_is_refused(bot, chat, data, reason):
    with refused(reason):
        await bot.send_message(chat.id, "я", reply_markup=keyboard(*data))


async def test_a_press_is_answered_once_briefly_and_in_time(telegram, bot, chat, anya, clock):
    await bot.send_message(chat.id, "я", reply_markup=keyboard("a"))
    [card] = chat.messages
    presses = [telegram.press(card, anya, card.buttons[0][0]) for _ in range(2)]
    first, late = (update.callback_query for update in await bot.get_updates())
    with refused("MESSAGE_TOO_LONG"):
        await first.answer("я" * 201)
    await first.answer("Успех", show_alert=True)
    with refused("query is too old"):
        await first.answer()
    clock.advance(16)
    with refused("query is too old"):
        await late.answer()
    assert [(p.answered, p.text, p.alert) for p in presses] == [
        (True, "Успех", True),
        (False, "", False),
    ]


async def test_a_reply_needs_its_message_unless_told_otherwise(bot, chat):
    with refused("message to be replied not found"):
        await bot.send_message(chat.id, "я", reply_parameters=ReplyParameters(message_id=9))
    optional = ReplyParameters(message_id=9, allow_sending_without_reply=True)
    assert (
        await bot.send_message(chat.id, "я", reply_parameters=optional)
    ).reply_to_message is None


async def test_a_topic_must_exist_and_be_open(telegram, bot, chat, anya):
    forum = telegram.group("Зона", "forum", owner=anya)
    yard = telegram.open_topic(forum, "Двор")
    with refused("message thread not found"):
        await bot.send_message(forum.id, "я", message_thread_id=1)
    telegram.close_topic(forum, yard)
    with refused("TOPIC_CLOSED"):
        await bot.send_message(forum.id, "я", message_thread_id=yard)
    telegram.reopen_topic(forum, yard)
    for where in forum, chat:
        await bot.send_message(where.id, "я", message_thread_id=yard)
    assert [message.topic for message in telegram.changes] == [yard, None]


async def test_a_private_chat_must_be_started_and_not_blocked(telegram, bot, anya):
    with pytest.raises(TelegramForbiddenError, match="bot can't initiate conversation"):
        await bot.send_message(anya.id, "я")
    telegram.say(telegram.private(anya), anya, "/start")
    await bot.send_message(anya.id, "я")
    telegram.kick_bot(telegram.private(anya), anya)
    with pytest.raises(TelegramForbiddenError, match="bot was blocked by the user"):
        await bot.send_message(anya.id, "я")


async def test_a_group_can_be_unknown_upgraded_or_rid_of_the_bot(telegram, bot, anya):
    with refused("chat not found"):
        await bot.send_message(-1, "я")
    old = telegram.group("Камера", "group", owner=anya)
    new = telegram.upgrade(old)
    with pytest.raises(TelegramMigrateToChat) as moved:
        await bot.send_message(old.id, "я")
    assert moved.value.migrate_to_chat_id == new.id
    telegram.kick_bot(new, anya)
    with pytest.raises(TelegramForbiddenError, match="bot was kicked from the supergroup chat"):
        await bot.send_message(new.id, "я")


async def test_only_an_admin_bot_pins(telegram, bot, chat, anya):
    sent = await bot.send_message(chat.id, "я")
    with refused("not enough rights"):
        await sent.pin()
    telegram.promote_bot(chat, anya)
    await sent.pin()
    assert chat.messages[0].pinned
    await bot.unpin_chat_message(chat.id)
    assert not chat.messages[0].pinned


async def test_members_have_their_statuses(telegram, bot, chat, anya):
    admin, member, stranger = map(telegram.user, "БВГ")
    chat.admins.add(admin.id)
    telegram.say(chat, member, "я")
    people = anya, admin, member, stranger
    statuses = [(await bot.get_chat_member(chat.id, user.id)).status for user in people]
    assert statuses == ["creator", "administrator", "member", "left"]


async def test_files_go_both_ways(telegram, bot, chat, anya):
    await bot.send_document(chat.id, BufferedInputFile(b"\0log", "хроника 1.html"), caption="Вот")
    assert (chat.messages[0].text, chat.messages[0].document) == (
        "Вот",
        ("хроника 1.html", b"\0log"),
    )
    telegram.say(chat, anya, "/import", document=("игра.jsonl", b"{}"))
    [update] = await bot.get_updates()
    assert (update.message.text, update.message.caption) == (None, "/import")
    assert (await bot.download(update.message.document)).read() == b"{}"


async def test_photos_go_both_ways(telegram, bot, chat, anya):
    sent = await bot.send_photo(chat.id, BufferedInputFile(picture(), "a.jpg"), caption="Вот")
    assert (sent.caption, sent.photo[-1].width, sent.document) == ("Вот", 60, None)
    telegram.say(chat, anya, "", photo=picture("blue"))
    [update] = await bot.get_updates()
    assert (await bot.download(update.message.photo[-1])).read() == picture("blue")
    with refused("IMAGE_PROCESS_FAILED"):
        await bot.send_photo(chat.id, BufferedInputFile(b"text", "a.jpg"))
    with refused("PHOTO_INVALID_DIMENSIONS"):
        await bot.send_photo(chat.id, BufferedInputFile(picture(size=(2, 50)), "a.jpg"))


async def test_files_have_limits(telegram, bot, chat, anya):
    with refused("file must be non-empty"):
        await bot.send_document(chat.id, BufferedInputFile(b"", "a"))
    with refused("message caption is too long"):
        await bot.send_document(chat.id, BufferedInputFile(b"a", "a"), caption="я" * 1025)
    telegram.say(chat, anya, "", document=("a", bytes(20 * 2**20 + 1)))
    [update] = await bot.get_updates()
    with refused("file is too big"):
        await bot.download(update.message.document)


async def test_the_menu_comes_from_the_narrowest_scope(telegram, bot, chat, anya):
    scopes = {
        "help": None,
        "roll": BotCommandScopeChat(chat_id=chat.id),
        "undo": BotCommandScopeChatAdministrators(chat_id=chat.id),
    }
    for name, scope in scopes.items():
        await bot.set_my_commands([BotCommand(command=name, description="Да")], scope)
    seats = [(telegram.private(anya), anya), (chat, telegram.user("Борис")), (chat, anya)]
    assert [telegram.menu(*seat)[0]["command"] for seat in seats] == list(scopes)
    with refused("BOT_COMMAND_INVALID"):
        await bot.set_my_commands([BotCommand(command="бросок", description="Да")])


async def test_descriptions_are_kept_within_their_limits(telegram, bot):
    await bot.set_my_description("я" * 512)
    await bot.set_my_short_description("я" * 120)
    with refused("BOT_DESC_INVALID"):
        await bot.set_my_description("я" * 513)
    with refused("BOT_SHARETEXT_INVALID"):
        await bot.set_my_short_description("я" * 121)
    assert (len(telegram.description), len(telegram.short_description)) == (512, 120)
