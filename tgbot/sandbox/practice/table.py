"""The practice table: the real bot behind the emulator, played from a local page."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import SecretStr

from tgbot.app import Sotka, fair_dice
from tgbot.engine.services import DiceMaker
from tgbot.sandbox.clock import RunningClock
from tgbot.sandbox.emulator.server import listen
from tgbot.sandbox.emulator.telegram import Telegram
from tgbot.sandbox.practice.room import Room
from tgbot.sandbox.practice.site import Site
from tgbot.settings import Settings


async def serve(port: int, data_dir: Path, announce: Callable[[str], None]) -> None:
    """Runs until it is cancelled."""
    async with practice_table(port, data_dir) as (url, _):
        announce(url)
        await asyncio.Future()


@asynccontextmanager
async def practice_table(
    port: int, data_dir: Path, dice: DiceMaker = fair_dice
) -> AsyncIterator[tuple[str, Room]]:
    """The page's address and the room behind it. If the bot fails, so does the block."""
    async with AsyncExitStack() as stack:
        await asyncio.to_thread(data_dir.mkdir, parents=True, exist_ok=True)
        folder = stack.enter_context(TemporaryDirectory(prefix="practice-", dir=data_dir))
        clock = RunningClock()
        telegram = Telegram(clock)
        await telegram.start()
        stack.push_async_callback(telegram.stop)

        # Built from these arguments alone: the operator's token, database and proxy stay out.
        settings = Settings(
            bot_token=SecretStr(telegram.token),
            telegram_api_url=telegram.url,
            data_dir=Path(folder),
            pacing=False,
        )
        sotka = Sotka(settings, clock=clock, dice=dice)
        room = Room(telegram, clock, sotka)
        runner, port = await listen(Site(room).app(), port)

        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        stack.callback(tasks.create_task(sotka.run()).cancel)
        stack.push_async_callback(runner.cleanup)
        await room.settle()
        yield f"http://127.0.0.1:{port}/", room
