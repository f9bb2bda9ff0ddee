"""Our own encoding of a call, and reading of its answer, are held against aiogram's."""

from urllib.parse import parse_qsl

import pytest
from aiogram.client.session.aiohttp import AiohttpSession

from tgbot.settings import Settings
from tgbot.transport.api_sender import ApiSender
from tgbot.transport.client import CALL_FAILURES, connect
from tgbot.transport.letters import Key, Post
from tgbot.transport.methods import GetUpdates

AWKWARD = "Лом & Ко: 50% + 1 = «%41»; #7?\n🎲"
KEYS = ((Key(AWKWARD, "t|a&b"), Key("Да", "q|1", "primary"), Key("Чат", "", url="tg://a?b=c")),)
POLL = GetUpdates(offset=None, limit=100, timeout=0, allowed_updates=["message"])


@pytest.fixture
def bot():
    return connect(Settings(bot_token="123456:" + "a" * 35))


async def calls_for(post, address):
    made = []

    async def bot(method):
        made.append(method)
        return {"message_id": 1}

    await ApiSender(bot).deliver(post, address)
    return made


@pytest.mark.parametrize("address", [0, 5], ids=["send", "edit"])
async def test_a_call_is_the_form_that_aiogram_would_send(bot, address):
    (call,) = await calls_for(Post(-100, AWKWARD, 7, KEYS, reply_to=3), address)
    for method in (call, POLL):
        ours = bot.session.build_form_data(bot, method)
        theirs = AiohttpSession().build_form_data(bot, method)()
        assert parse_qsl(ours.decode()) == parse_qsl(theirs.decode())
        assert ours.content_type == theirs.content_type


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (200, '{"ok": true, "result": [{"update_id": 1}]}'),
        (200, '{"ok": true}'),
        (200, '{"ok": false, "description": "no", "result": []}'),
        (200, '{"ok": false, "description": "wait", "parameters": {"retry_after": 3}}'),
        (200, "<html>Войдите в сеть</html>"),
        (200, "[]"),
        (502, '{"ok": true, "description": "stale", "result": []}'),
    ],
)
def test_an_answer_means_what_it_would_to_aiogram(bot, status, body):
    def meaning(session):
        try:
            return session.check_response(bot, POLL, status, body).result
        except CALL_FAILURES as error:
            return type(error)

    assert meaning(bot.session) == meaning(AiohttpSession())
