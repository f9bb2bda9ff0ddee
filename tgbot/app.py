"""The bot, wired once for production, the practice table and the tests alike."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

from aiogram import Bot
from aiogram.exceptions import TelegramNotFound, TelegramUnauthorizedError
from aiogram.types import BotCommand, BotCommandScopeAllPrivateChats
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from domain.game.dice import Dice, KeyedDice
from eventstore.committer import Committer
from eventstore.database import Database
from eventstore.dialects import Watch
from eventstore.errors import StorageError
from eventstore.identity import serve_as
from eventstore.migrate import migrate
from eventstore.orphans import sweep_orphans
from tgbot.clock import Clock, SystemClock
from tgbot.engine.services import DiceMaker
from tgbot.game.catalogue import AnyPresenter
from tgbot.game.commands.welcome import DESCRIPTION, SHORT_DESCRIPTION
from tgbot.game.party import BOARD_KEY
from tgbot.runtime.http import serving
from tgbot.runtime.metrics import Metrics
from tgbot.runtime.run import Resources, Run
from tgbot.runtime.upkeep import bring_up_to_date
from tgbot.settings import Settings, SetupError
from tgbot.systems import PRESENTERS, catalogue_of
from tgbot.transport.carriers import Carriers
from tgbot.transport.client import CALL_FAILURES, TOKEN_REFUSED, connect, retry_delay
from tgbot.transport.pacing import Pacer

log = logging.getLogger(__name__)

_RECONNECT_SECONDS = 1
_ANOTHER_BOT = (
    "This database was used with another bot's token (id %d). "
    "That bot's buttons no longer work, and cards will be posted afresh"
)


def fair_dice(seeds: Mapping[str, str]) -> Dice:
    return KeyedDice(seeds, lambda: secrets.token_hex(32))


class _RunOver(Exception):
    """Ends the tasks of a run."""


class Sotka:
    def __init__(
        self,
        settings: Settings,
        *,
        clock: Clock | None = None,
        dice: DiceMaker = fair_dice,
        presenters: Iterable[AnyPresenter] = PRESENTERS,
        # What does I/O or keeps real time: the simulation makes its own, and takes them in turn.
        client: Callable[[Settings], Bot] = connect,
        database: Callable[[str], Database] = Database,
        committer: Callable[[Database], Committer] = Committer,
        scheduler: Callable[..., AsyncIOScheduler] = AsyncIOScheduler,
    ) -> None:
        self._settings = settings
        self._clock = clock or SystemClock()
        self._dice = dice
        self._catalogue = catalogue_of(tuple(presenters))
        self._client, self._database = client, database
        self._committer, self._scheduler = committer, scheduler
        self._metrics = Metrics()
        self._stopping = asyncio.Event()
        self._run: Run | None = None
        self._database_is_sound = False

    @property
    def current_run(self) -> Run | None:
        return self._run if self._run and self._run.started else None

    shift = current_run  # Its name in release 1.0.

    @property
    def idle(self) -> bool:
        """Whether it is up, and has nothing to do until an update comes or the clock moves."""
        return self.current_run is not None and self.current_run.idle

    async def sweep(self) -> None:
        if self.current_run:
            await self.current_run.sweep()

    def stop(self) -> None:
        """Make `run` return, once the work in hand is done."""
        self._stopping.set()

    async def run(self) -> None:
        """Raises `SetupError`, or one of `eventstore.errors` if the first start fails."""
        work = asyncio.ensure_future(self._work())
        stopped = asyncio.ensure_future(self._stopping.wait())
        try:
            await asyncio.wait([work, stopped], return_when=asyncio.FIRST_COMPLETED)
            if work.done() or self._run:
                await work
        finally:
            stopped.cancel()
            if work.cancel():
                await asyncio.wait([work])

    async def _work(self) -> None:
        settings, clock = self._settings, self._clock
        bot = self._client(settings)
        async with (
            bot.context(),
            self._database(settings.database) as db,
            serving(settings, self._metrics, lambda: self.current_run),
        ):
            await db.require_own_sessions()
            await db.ping()
            resources = Resources(
                settings,
                db,
                bot,
                await self._introduce(bot),
                clock,
                self._dice,
                self._catalogue,
                self._metrics,
                Pacer() if settings.pacing else None,
                self._committer,
                self._scheduler,
            )
            while not self._stopping.is_set():
                try:
                    await self._run_once(resources)
                except StorageError as error:
                    if not self._database_is_sound:
                        raise
                    self._metrics.outages.inc()
                    log.warning("The database failed, and will be tried again: %s", error)
                    await db.disconnect()
                    await clock.sleep(_RECONNECT_SECONDS)

    async def _run_once(self, resources: Resources) -> None:
        db = resources.db
        async with db.sole_bot(self._stand_by) as watch_lock:
            await migrate(db)
            await sweep_orphans(db)
            await db.scrubber.empty_journal()
            if former := await serve_as(db, resources.bot.id, followed=f":{BOARD_KEY}"):
                log.warning(_ANOTHER_BOT, former)
            self._database_is_sound = True
            await bring_up_to_date(db, self._catalogue)
            log.info("Playing as @%s", resources.username)
            carriers = Carriers(self._clock)
            try:
                await self._play(resources, carriers, watch_lock)
            except StorageError:
                await carriers.hear_out()
                raise
            finally:
                await carriers.cancel()

    async def _play(self, resources: Resources, carriers: Carriers, watch_lock: Watch) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(watch_lock())
                tasks.create_task(carriers.watch())
                self._run = Run(resources, tasks, carriers)
                await self._run.serve(self._stopping)
                raise _RunOver
        except BaseExceptionGroup as group:
            if not isinstance(first := group.exceptions[0], _RunOver):
                raise first from first.__cause__
        finally:
            self._run = None

    def _stand_by(self) -> None:
        self._database_is_sound = True  # Another bot is working with it.
        log.info("Waiting for another bot to stop")

    async def _introduce(self, bot: Bot) -> str:
        """Learn the bot's username, and set its menu and descriptions."""
        failures = 0
        while True:
            try:
                me = await bot.get_me()
                break
            except (TelegramUnauthorizedError, TelegramNotFound):
                raise SetupError(TOKEN_REFUSED) from None
            except CALL_FAILURES as error:
                failures += 1
                log.warning("Telegram cannot be reached (see `sotka doctor`): %s", error)
                await self._clock.sleep(retry_delay(failures))
        catalogue, private = self._catalogue, BotCommandScopeAllPrivateChats()
        with suppress(*CALL_FAILURES):
            for menu, scope in ((catalogue.menu(None), None), (catalogue.private_menu(), private)):
                commands = [BotCommand(command=v.name, description=v.summary) for v in menu]
                await bot.set_my_commands(commands, scope)
            await bot.set_my_description(DESCRIPTION)
            await bot.set_my_short_description(SHORT_DESCRIPTION)
        return me.username or ""
