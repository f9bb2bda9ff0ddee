"""Our own encoding of a call is held against aiogram's."""

from urllib.parse import parse_qsl

import pytest
from aiogram.client.session.aiohttp import AiohttpSession

from tgbot.settings import Settings
from tgbot.transport.api_sender import ApiSender
from tgbot.transport.client import connect
from tgbot.transport.letters import Key, Post
from tgbot.transport.methods import GetUpdates

AWKWARD = "Лом & Ко: 50% + 1 = «%41»; #7?\n🎲"
KEYS = ((Key(AWKWARD, "t|a&b"), Key("Да", "q|1", "primary"), Key("Чат", "", url="tg://a?b=c")),)


async def calls_for(post, address):
    made = []

    async def bot(method):
        made.append(method)
        return {"message_id": 1}

    await ApiSender(bot).deliver(post, address)
    return made


@pytest.mark.parametrize("address", [0, 5], ids=["send", "edit"])
async def test_a_call_is_the_form_that_aiogram_would_send(address):
    bot = connect(Settings(bot_token="123456:" + "a" * 35))
    (call,) = await calls_for(Post(-100, AWKWARD, 7, KEYS, reply_to=3), address)
    poll = GetUpdates(offset=None, limit=100, timeout=0, allowed_updates=["message"])
    for method in (call, poll):
        ours = bot.session.build_form_data(bot, method)
        theirs = AiohttpSession().build_form_data(bot, method)()
        assert parse_qsl(ours.decode()) == parse_qsl(theirs.decode())
        assert ours.content_type == theirs.content_type
