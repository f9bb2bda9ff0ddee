import asyncio
from types import SimpleNamespace

import pytest
from aiogram.exceptions import TelegramBadRequest, TelegramConflictError
from aiogram.types import Update
from aiohttp import web

from tests.support.waiting import until
from tgbot.sandbox.emulator.server import listen


@pytest.fixture
async def hook(bot):
    """A webhook that is set, and answers 500 to the texts in `failing`."""
    hook = SimpleNamespace(texts=[], secrets=set(), failing=set(), headers={})

    async def receive(request):
        text = Update.model_validate(await request.json()).message.text
        hook.texts.append(text)
        hook.secrets.add(request.headers["X-Telegram-Bot-Api-Secret-Token"])
        return web.Response(status=500 if text in hook.failing else 200, headers=hook.headers)

    app = web.Application()
    app.router.add_post("/hook", receive)
    runner, port = await listen(app)
    hook.url = f"http://127.0.0.1:{port}/hook"
    await bot.set_webhook(hook.url, secret_token="secret")
    yield hook
    await runner.cleanup()


async def next_pause(clock):
    await until(lambda: clock.next_wake)
    return (clock.next_wake - clock.now()).total_seconds()


async def test_updates_arrive_in_order_with_the_secret(telegram, hook, chat, anya):
    for text in "абв":
        telegram.say(chat, anya, text)
    await until(lambda: not telegram.unconfirmed)
    assert (hook.texts, hook.secrets) == (list("абв"), {"secret"})


async def test_a_failing_update_is_retried_and_holds_only_its_chat(
    telegram, bot, hook, chat, anya, clock
):
    hook.failing.add("а")
    for text in "аб":
        telegram.say(chat, anya, text)
    for pause in 2, 4:
        assert await next_pause(clock) == pause
        clock.advance(pause)
    assert await next_pause(clock) == 8
    telegram.say(telegram.private(anya), anya, "в")
    await until(lambda: telegram.unconfirmed == 2)
    assert "500" in (await bot.get_webhook_info()).last_error_message

    hook.failing.clear()
    clock.advance(8)
    await until(lambda: not telegram.unconfirmed)
    assert hook.texts == list("ааааваб")


async def test_retry_after_is_obeyed(telegram, hook, chat, anya, clock):
    hook.failing.add("а")
    hook.headers["Retry-After"] = "30"
    telegram.say(chat, anya, "а")
    assert await next_pause(clock) == 30


async def test_a_webhook_and_polling_exclude_each_other(telegram, bot, hook):
    with pytest.raises(TelegramConflictError, match="while webhook is active"):
        await bot.get_updates()
    await bot.delete_webhook()
    poll = asyncio.create_task(bot.get_updates(timeout=50))
    await until(lambda: telegram.updates.polled)
    await bot.set_webhook(hook.url)
    with pytest.raises(TelegramConflictError, match="terminated by setWebhook request"):
        await poll


async def test_an_address_that_is_not_loopback_is_refused(bot, hook):
    with pytest.raises(TelegramBadRequest, match="loopback addresses only"):
        await bot.set_webhook("/a/path/with/no/host")
    assert (await bot.get_webhook_info()).url == hook.url
