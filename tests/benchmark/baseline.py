"""The yardstick: a bare aiogram bot that answers with a random number and stores nothing."""

import asyncio
import gc
import os
import random
import sys

from aiogram import Bot, Dispatcher
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import TelegramAPIServer
from aiogram.filters import Command

dispatcher = Dispatcher()


@dispatcher.message(Command("roll"))
async def roll(message):
    await message.answer(f"🎲 {random.randint(1, 100)}")


if __name__ == "__main__":
    if "--tuned" in sys.argv:  # The garbage collector, as `sotka run` has it.
        gc.freeze()
        gc.set_threshold(50_000)
    session = AiohttpSession(api=TelegramAPIServer.from_base(os.environ["TELEGRAM_API_URL"]))
    asyncio.run(dispatcher.start_polling(Bot(os.environ["BOT_TOKEN"], session)))
