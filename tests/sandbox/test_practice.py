"""The practice table's server, with no browser."""

import asyncio
import base64
import errno
import re
from zoneinfo import ZoneInfo

import aiohttp
import pytest
import pytest_asyncio
from yarl import URL

from tests.support.pictures import picture
from tests.support.waiting import until
from tgbot.sandbox.practice.room import Seat, topic_named
from tgbot.sandbox.practice.scenes import ANYA, GM, SCENES, VIKA
from tgbot.sandbox.practice.screen import screen
from tgbot.sandbox.practice.table import practice_table, serve
from tgbot.settings import SetupError

pytestmark = pytest.mark.asyncio(loop_scope="session")

SEAT = {"chat": "private", "person": GM}


@pytest_asyncio.fixture(loop_scope="session")
async def client(practice):
    async with aiohttp.ClientSession(practice.url) as client:
        page = await (await client.get("/")).text()
        client.headers["X-Token"] = re.search(r'name="token" content="(.+?)"', page)[1]
        yield client


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Token": ""},
        {"X-Token": "чужой"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Host": "other.invalid", "Origin": "http://other.invalid"},
    ],
    ids=str,
)
async def test_a_call_from_anywhere_but_the_page_is_refused(practice, client, headers):
    response = await client.post("/api/say", json=SEAT | {"text": "/start"}, headers=headers)
    assert response.status == 403
    assert not practice.room.telegram.private(practice.room.people[GM]).messages


async def test_the_token_is_not_given_to_another_host_name_or_a_frame(client):
    assert (await client.get("/", headers={"Host": "other.invalid"})).status == 403
    assert "frame-ancestors 'none'" in (await client.get("/")).headers["Content-Security-Policy"]


async def test_bad_calls_are_refused_with_their_cause(client):
    file = {"name": "a", "content": base64.b64encode(b"a").decode()}
    calls = [
        ("say", {"text": "я" * 4097}, "4096"),
        ("say", {"text": "я" * 1025, "file": file}, "1024"),
        ("say", {"text": " \n"}, "Пустое"),
        ("say", {"text": "\ud83c"}, "Не удалось прочитать"),
        ("say", {"text": "я", "person": "Никто"}, "Такого человека"),
        ("say", {"text": "я", "chat": "nowhere"}, "Такого чата"),
        ("tap", {"message": 99, "data": "a"}, "сообщения уже нет"),
        ("restart", {}, "Такой сцены"),
        ("sit", {"chat": "<nowhere>"}, "Такого чата"),
        ("skip", {"minutes": -1}, "Не удалось прочитать"),
    ]
    for name, fields, cause in calls:
        response = await client.post(f"/api/{name}", json=SEAT | fields)
        assert response.status in (400, 404)
        assert cause in await response.text()


@pytest.mark.parametrize("key", SCENES)
async def test_the_bot_understands_a_scenes_lines_and_tips(practice, key):
    room, scene = practice.room, SCENES[key]
    await room.stage(key)
    chat = room.groups[key]
    for speaker, text in scene.tips:
        room.telegram.say(chat, room.people[speaker], text)
        await room.settle()
    for message, answer in zip(chat.messages, [*chat.messages[1:], None], strict=True):
        if not message.from_bot and message.text.startswith("/"):
            assert answer and answer.from_bot, message
            assert "Например" not in answer.text, message
    assert not room.telegram.errors


async def test_a_skip_is_lived_through_rather_than_taken_for_an_outage(practice):
    room = practice.room
    await room.stage("prison")
    chat = room.groups["prison"]
    room.telegram.say(chat, room.people[GM], "/wound Лом 3")
    await room.skip(60)
    warning, death = chat.messages[-2:]
    assert "через 5 мин" in warning.text
    assert "Успели" in [button.label for row in death.buttons for button in row]


async def test_the_operators_settings_and_data_are_left_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path / 'real.db'}")
    monkeypatch.setenv("BOT_TOKEN", "1:real")
    urls = []
    serving = asyncio.create_task(serve(0, tmp_path / "data", urls.append))
    await until(lambda: urls or serving.done())
    assert URL(urls[0]).host == "127.0.0.1"
    serving.cancel()
    await asyncio.wait([serving])
    assert [*tmp_path.glob("*"), *tmp_path.glob("*/*")] == [
        tmp_path / "data",
        tmp_path / "data" / "practice",
    ]


async def test_a_busy_port_is_an_error_that_the_command_line_can_word(practice, tmp_path):
    with pytest.raises(OSError) as busy:
        await serve(URL(practice.url).port, tmp_path, print)
    assert busy.value.errno == errno.EADDRINUSE


def seen(room):
    zone = ZoneInfo("UTC")
    screens = [screen(room, key, room.people[ANYA], zone) for key in ("prison", "private")]
    return [(each["messages"], each["menu"], each["chats"]) for each in screens]


async def test_the_table_is_as_it_was_left_after_a_restart(tmp_path, no_errors_logged):
    async with practice_table(0, tmp_path) as (_, room):
        await room.stage("prison")
        group, anya = room.groups["prison"], room.people[ANYA]
        room.telegram.say(room.telegram.private(anya), anya, "/sheet")
        await room.settle()
        await room.stage("forum")
        for line in "/export html", "/wound Лом 3":
            room.telegram.say(group, room.people[GM], line)
        room.telegram.say(group, anya, "/bio", photo=picture())
        await room.skip(10)
        room.seat = Seat(chat="private", person=ANYA)
        left, files = seen(room), [m.document for m in group.messages if m.document]

        async with practice_table(0, tmp_path) as (_, second):
            assert not second.is_kept and not second.groups

    async with practice_table(0, tmp_path) as (_, room):
        group = room.groups["prison"]
        assert seen(room) == left
        assert [m.document for m in group.messages if m.document] == files != []
        assert (room.seat.person, room.clock.seconds_ahead) == (ANYA, 600)

        request = next(m for m in group.messages if m.text.startswith("📣"))
        press = await room.press(request, room.people[VIKA], request.buttons[0][0].data)
        assert "🎲" in press.text and "🎲" in request.text
        await room.skip(30)
        assert "Успели" in [button.label for row in group.messages[-1].buttons for button in row]
        forum = room.groups["forum"]
        room.telegram.say(forum, room.people[ANYA], "/sheet", topic_named(forum, "Ваншот"))
        await room.settle()
        assert "Шнырь" in forum.messages[-1].text and not room.telegram.errors
        await room.stage("stakes")
        assert "Берта" in room.groups["stakes"].messages[-1].text


async def test_a_chat_started_afresh_leaves_no_old_game_behind(practice):
    room, anya = practice.room, practice.room.people[ANYA]
    for _ in range(2):
        await room.stage("prison", afresh=True)
    room.telegram.say(private := room.telegram.private(anya), anya, "/sheet")
    await room.settle()
    assert "Силище" in private.messages[-1].text


async def test_chats_that_cannot_be_read_are_left_as_they_are(tmp_path):
    (chats := tmp_path / "practice" / "chats.json").parent.mkdir()
    chats.write_text("{")
    with pytest.raises(SetupError, match="удалите папку"):
        await serve(0, tmp_path, print)
    assert chats.read_text() == "{"
