"""The practice table: the real bot behind the emulator, played from a local page."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import SecretStr

from eventstore.database import Database
from eventstore.errors import AlreadyRunning
from tgbot.app import Sotka, fair_dice
from tgbot.engine.services import DiceMaker
from tgbot.sandbox.clock import RunningClock
from tgbot.sandbox.emulator.server import listen
from tgbot.sandbox.emulator.telegram import Telegram
from tgbot.sandbox.practice.room import Room
from tgbot.sandbox.practice.saving import Saver
from tgbot.sandbox.practice.site import Site
from tgbot.settings import Settings

log = logging.getLogger(__name__)


async def serve(port: int, data_dir: Path, announce: Callable[[str], None]) -> None:
    """Runs until it is cancelled."""
    async with practice_table(port, data_dir) as (url, _):
        announce(url)
        await asyncio.Future()


@asynccontextmanager
async def practice_table(
    port: int, data_dir: Path, dice: DiceMaker = fair_dice, clock: RunningClock | None = None
) -> AsyncIterator[tuple[str, Room]]:
    """The page's address and the room behind it. If the bot fails, so does the block."""
    async with AsyncExitStack() as stack:
        folder = data_dir / "practice"
        await asyncio.to_thread(folder.mkdir, parents=True, exist_ok=True)
        if not (is_kept := await _is_free(folder)):
            log.warning("Another practice table is running, so this one will not be saved")
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="second-", dir=folder)))
        clock = clock or RunningClock()
        telegram = Telegram(clock)
        await telegram.start()
        stack.push_async_callback(telegram.stop)

        # Built from these arguments alone: the operator's token, database and proxy stay out.
        settings = Settings(
            bot_token=SecretStr(telegram.token),
            telegram_api_url=telegram.url,
            data_dir=folder,
            pacing=False,
        )
        sotka = Sotka(settings, clock=clock, dice=dice)
        room = Room(telegram, clock, sotka, is_kept)
        saver = Saver(room, folder)
        saver.restore()
        runner, port = await listen(Site(room).app(), port)

        tasks = await stack.enter_async_context(asyncio.TaskGroup())
        stack.callback(tasks.create_task(sotka.run()).cancel)
        stack.push_async_callback(runner.cleanup)
        await room.settle()
        stack.callback(tasks.create_task(saver.keep_saving()).cancel)
        yield f"http://127.0.0.1:{port}/", room


async def _is_free(folder: Path) -> bool:
    try:
        async with Database(Settings(data_dir=folder).database) as db, db.sole_bot(lambda: None):
            return True
    except AlreadyRunning:
        return False
