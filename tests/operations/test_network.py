"""Proxies, the webhook and the bot's own port."""

import asyncio
import io
from urllib.parse import urlsplit

import aiohttp
import pytest
from sqlalchemy import select

from eventstore.database import Database
from eventstore.schema import handled, inbox
from tests.operations.play import DIE, playing, stored
from tests.operations.proxy import proxy_to
from tests.support.postgres import free_port
from tests.support.waiting import until
from tgbot.sandbox.emulator.faults import Fault

SECRET = {"X-Telegram-Bot-Api-Secret-Token": "hook-secret"}


@pytest.fixture
def port():
    return free_port()


@pytest.fixture
async def http(port):
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}") as session:
        yield session


@pytest.fixture
def hooked(telegram, tmp_path, port, sqlite_url):
    return playing(
        telegram,
        tmp_path,
        database_url=sqlite_url,
        http=("127.0.0.1", port),
        webhook_url=f"http://127.0.0.1:{port}/hook",
        webhook_secret="hook-secret",
    )


def update_with_a_roll(group):
    message = group.telegram.new_message(group.chat, group.player)
    message.text = "/roll сила"
    return {"update_id": 1, "message": message.payload()}


async def hurried(telegram, condition):
    await until(lambda: condition() or telegram.clock.advance(1))


async def answer(request):
    async with request as response:
        return response.status, await response.text()


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks5h"])
async def test_the_bot_plays_through_a_proxy(telegram, group, tmp_path, port, scheme):
    async with proxy_to(urlsplit(telegram.url).port, scheme) as proxy:
        # Nothing listens on this port, so only the proxy leads to the emulator.
        route = {"telegram_proxy": proxy, "telegram_api_url": f"http://127.0.0.1:{port}"}
        async with playing(telegram, tmp_path, **route):
            await group.command(group.player, "/roll 2d6", DIE)
    assert len(group.rolls) == 1


async def test_the_bot_plays_by_webhook_and_can_go_back_to_polling(
    telegram, group, hooked, tmp_path, sqlite_url
):
    async with hooked:
        await until(lambda: telegram.webhook.url)
        await group.begin()
        group.roll(5)
        await group.shows_rolls(5)
    group.roll(5)
    async with playing(telegram, tmp_path, database_url=sqlite_url):
        await group.shows_rolls(10)
    assert await stored(sqlite_url, "RollMade") == 10


async def test_a_webhook_that_is_removed_or_changed_from_outside_is_set_again(
    telegram, group, hooked, port
):
    ours, elsewhere = (f"http://127.0.0.1:{port}/{path}" for path in ("hook", "other"))
    async with hooked:
        await group.begin()
        for count, url in enumerate(("", elsewhere, ours), start=1):
            await telegram.webhook.set(url, "another-secret", 1, drop_pending=False)
            group.roll()
            await hurried(telegram, lambda count=count: len(group.rolls) == count)


async def test_a_webhook_whose_name_does_not_resolve_yet_is_tried_again(telegram, group, hooked):
    telegram.webhook.resolves = False
    async with hooked:
        await hurried(telegram, lambda: len(telegram.errors) > 1)
        telegram.webhook.resolves = True
        await hurried(telegram, lambda: telegram.webhook.url)
        await group.begin()


async def test_the_webhook_refuses_strangers_and_bad_bodies(group, hooked, http, sqlite_url):
    async with hooked:
        await group.begin()
        update = update_with_a_roll(group)
        requests = [
            http.post("/hook", json=update),
            http.post("/hook", json=update, headers=dict.fromkeys(SECRET, "guess")),
            http.post("/hook", data=io.BytesIO(b" " * 2**21), headers=SECRET),
            http.post("/hook", data=b"{not json", headers=SECRET),
            http.post("/hook", data=b"[1]", headers=SECRET),
            http.post("/hook", data=b"{}", headers=SECRET),
        ]
        statuses = [(await answer(request))[0] for request in requests]
        # JSON that is no update is acknowledged, or Telegram would repeat it for a day.
        assert statuses == [401, 401, 413, 400, 200, 200]
        assert await answer(http.get("/healthz")) == (200, "ok")
    assert await stored(sqlite_url, "RollMade") == 0


async def test_the_webhook_answers_only_after_storing_and_acts_once(
    group, hooked, http, sqlite_url
):
    async with hooked, Database(sqlite_url) as db:
        await group.begin()
        update, taken = update_with_a_roll(group), select(inbox.c.key).union(select(handled.c.key))
        before = len(await db.rows(taken))
        async with db.writing():  # SQLite has one writer, so the bot must wait for us.
            post = asyncio.create_task(answer(http.post("/hook", json=update, headers=SECRET)))
            for _ in range(20):
                await answer(http.get("/healthz"))
            assert not post.done()
        assert (await post)[0] == 200
        assert len(await db.rows(taken)) == before + 1
        assert (await answer(http.post("/hook", json=update, headers=SECRET)))[0] == 200
        await group.shows_rolls(1)
    assert await stored(sqlite_url, "RollMade") == 1


async def test_health_fails_while_telegram_is_cut_off_and_metrics_count_the_work(
    telegram, group, tmp_path, port, http
):
    async with playing(telegram, tmp_path, http=("127.0.0.1", port)) as bot:
        await group.command(group.player, "/roll 2d6", DIE)
        await until(lambda: bot.idle and telegram.updates.polled)
        assert await answer(http.get("/healthz")) == (200, "ok")
        _, metrics = await answer(http.get("/metrics"))
        assert 'sotka_letters_total{outcome="sent"} 1.0' in metrics

        telegram.outage = True
        telegram.clock.advance(600)
        await bot.sweep()
        assert await answer(http.get("/healthz")) == (503, "intake is stuck")

        telegram.outage = False
        await group.command(group.player, "/roll 2d6", DIE)
        assert await answer(http.get("/healthz")) == (200, "ok")


async def test_health_fails_while_a_reply_cannot_be_delivered(
    telegram, group, tmp_path, port, http
):
    async with playing(telegram, tmp_path, http=("127.0.0.1", port)) as bot:
        telegram.fail(Fault.SERVER_ERROR, times=100)
        telegram.say(group.chat, group.player, "/roll 2d6")
        await until(lambda: telegram.errors and bot.idle)
        telegram.clock.advance(600)
        await until(lambda: len(telegram.errors) > 1 and bot.idle)
        status, problems = await answer(http.get("/healthz"))
        assert (status, "delivery is stuck" in problems) == (503, True)
