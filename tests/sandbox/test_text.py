import re

import pytest
from aiogram.exceptions import TelegramBadRequest
from aiogram.types import MessageEntity
from aiogram.utils.formatting import Bold, Text, TextLink


async def send(bot, chat, html):
    return await bot.send_message(chat.id, html, parse_mode="HTML")


def spans(message):
    return [(entity.type, entity.extract_from(message.text)) for entity in message.entities or []]


async def test_html_becomes_text_with_entities_in_utf16_units(bot, chat):
    message = await send(bot, chat, "\n 🎲 <b>47 <i>&lt; 60</i></b> &nbsp; > & &#1105;\n")
    assert message.text == "🎲 47 < 60 &nbsp; > & ё"
    assert spans(message) == [("bold", "47 < 60"), ("italic", "< 60")]
    assert message.entities[0].offset == 3


async def test_tags_keep_their_attributes(bot, chat):
    message = await send(
        bot,
        chat,
        '<tg-time unix="1800000000" format="r">скоро</tg-time> <a href="https://t.me/c/1/2">пост</a>'
        '<blockquote expandable>длинно</blockquote><span class="tg-spoiler">тайна</span>',
    )
    time, link, quote, spoiler = message.entities
    assert (time.unix_time, time.date_time_format) == (1800000000, "r")
    assert link.url == "https://t.me/c/1/2"
    assert (quote.type, spoiler.type) == ("expandable_blockquote", "spoiler")


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("да<br>", 'Unsupported start tag "br" at byte offset 4'),
        ("d20<10 раз", 'Unsupported start tag "10" at byte offset 3'),
        ("я<b", "Unclosed start tag at byte offset 2"),
        ("я</b>", "Unexpected end tag at byte offset 2"),
        ("<b>я", 'Can\'t find end tag corresponding to start tag "b"'),
        ("<b>я</i>", 'Unmatched end tag at byte offset 5, expected "</b>", found "</i>"'),
        ("<span>я</span>", 'Tag "span" must have class "tg-spoiler" at byte offset 0'),
    ],
)
async def test_broken_html_is_refused_with_its_place(telegram, bot, chat, html, reason):
    with pytest.raises(TelegramBadRequest):
        await send(bot, chat, html)
    assert telegram.errors == [("sendMessage", 400, f"Bad Request: can't parse entities: {reason}")]


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("я" * 4097, "message is too long"),
        ("🎲" * 2049, "message is too long"),
        ("<b></b>" * 5000 + "я", "text is too long"),
        ("<b> </b>", "message text is empty"),
    ],
    ids=["letters", "emoji", "markup", "blank"],
)
async def test_text_past_a_limit_is_refused(bot, chat, html, reason):
    with pytest.raises(TelegramBadRequest, match=re.escape(f"Bad Request: {reason}")):
        await send(bot, chat, html)


async def test_markup_does_not_count_towards_the_length(bot, chat):
    assert len((await send(bot, chat, f"<b>{'я' * 4096}</b>")).text) == 4096


async def test_entities_past_a_hundred_are_dropped_silently(bot, chat):
    assert len((await send(bot, chat, "<b>я</b> " * 101)).entities) == 100


async def test_an_entity_past_the_end_is_refused(bot, chat):
    with pytest.raises(TelegramBadRequest, match="ends after the end of the text"):
        await bot.send_message(
            chat.id, "я", entities=[MessageEntity(type="bold", offset=0, length=2)]
        )


async def test_only_latin_commands_outside_code_are_tappable(bot, chat):
    message = await send(bot, chat, "🎲 /roll@SotkaBot /бросок /r2к6 1/2 <code>/help</code>")
    assert spans(message) == [("bot_command", "/roll@SotkaBot"), ("code", "/help")]


async def test_people_are_mentioned_by_username_or_link(telegram, bot, chat, anya):
    boris = telegram.user("Борис")
    links = [TextLink("он", url=f"tg://user?id={user_id}") for user_id in (boris.id, 1)]
    await bot.send_message(chat.id, **Text(Bold("@Anya"), " @nobody ", *links).as_kwargs())
    assert chat.messages[-1].mentions == [anya.id, boris.id]
