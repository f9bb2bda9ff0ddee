import asyncio

import pytest
from aiogram.exceptions import (
    ClientDecodeError,
    TelegramNetworkError,
    TelegramRetryAfter,
    TelegramServerError,
)

from tests.support.waiting import until
from tgbot.sandbox.emulator.faults import Fault


@pytest.mark.parametrize(
    ("fault", "error", "applied"),
    [
        (Fault.LOST_REQUEST, TelegramNetworkError, 0),
        (Fault.LOST_RESPONSE, TelegramNetworkError, 1),
        (Fault.FLOOD, TelegramRetryAfter, 0),
        (Fault.SERVER_ERROR, TelegramServerError, 0),
        (Fault.BAD_GATEWAY, ClientDecodeError, 0),
    ],
)
async def test_a_fault_meets_one_call_of_its_method(telegram, bot, chat, fault, error, applied):
    telegram.fail(fault)
    await bot.get_me()
    with pytest.raises(error):
        await bot.send_message(chat.id, "раз")
    await bot.send_message(chat.id, "два")
    assert len(chat.messages) == applied + 1


async def test_a_delayed_send_lands_eight_seconds_later(telegram, bot, chat, clock):
    start = clock.now()
    telegram.fail(Fault.DELAY)
    sending = asyncio.create_task(bot.send_message(chat.id, "я"))
    await until(lambda: clock.next_wake)
    assert not chat.messages
    clock.advance(8)
    assert ((await sending).date - start).total_seconds() == 8


async def test_an_outage_drops_calls_and_keeps_updates(telegram, bot, chat, anya):
    telegram.outage = True
    telegram.say(chat, anya, "я")
    with pytest.raises(TelegramNetworkError):
        await bot.get_updates()
    telegram.outage = False
    assert len(await bot.get_updates()) == 1


async def test_a_group_takes_twenty_messages_a_minute(telegram, bot, chat, anya, clock):
    telegram.flood = True
    for _ in range(20):
        await bot.send_message(chat.id, "я")
        clock.advance(1)
    with pytest.raises(TelegramRetryAfter) as flood:
        await bot.send_message(chat.id, "лишнее")
    assert flood.value.retry_after == 40
    await bot.send_message(telegram.group("Другая", owner=anya).id, "я")
    clock.advance(40)
    await bot.send_message(chat.id, "снова")
    assert len(chat.messages) == 21


async def test_edits_share_the_budget_unless_switched_off(telegram, bot, chat):
    telegram.flood = True
    card = await bot.send_message(chat.id, "я")
    for number in range(19):
        await card.edit_text(str(number))
    with pytest.raises(TelegramRetryAfter):
        await card.edit_text("ещё")
    telegram.edits_share_budget = False
    assert (await card.edit_text("ещё")).text == "ещё"
