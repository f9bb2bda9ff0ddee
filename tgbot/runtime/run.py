"""The bot from taking the database's lock until the database next fails.

A run keeps nothing that the next one cannot load, so a lost connection, a lost lock and a
`kill -9` all recover by the same path: start a new run.
"""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from aiogram import Bot
from apscheduler.schedulers.asyncio import AsyncIOScheduler

from eventstore import bundles, games, inbox, questions
from eventstore.committer import Committer
from eventstore.database import Database
from eventstore.writes import Write
from tgbot.clock import Clock
from tgbot.engine.engine import Engine
from tgbot.engine.game_cache import GameCache
from tgbot.engine.services import DiceMaker, Services
from tgbot.engine.throttle import Throttle
from tgbot.game.catalogue import Catalogue
from tgbot.runtime.metrics import Metrics
from tgbot.settings import Settings
from tgbot.transport.api_sender import ApiSender, discard_stale_files
from tgbot.transport.carriers import Carriers
from tgbot.transport.delivery import Delivery
from tgbot.transport.pacing import Pacer
from tgbot.transport.polling import Poller
from tgbot.transport.update_filter import UpdateFilter
from tgbot.transport.webhook import Webhook

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 1
_SCRUB_SECONDS = 10
_FAREWELL_SECONDS = 5
_STUCK_AFTER = timedelta(seconds=90)
_LETTER_STUCK_AFTER = timedelta(minutes=5)


@dataclass
class Resources:
    """What lasts from run to run."""

    settings: Settings
    db: Database
    bot: Bot
    username: str
    clock: Clock
    dice: DiceMaker
    catalogue: Catalogue
    metrics: Metrics
    pacer: Pacer | None
    committer: Callable[[Database], Committer]
    scheduler: Callable[..., AsyncIOScheduler]
    receipts: dict[int, Write] = field(default_factory=dict)


class Run:
    def __init__(self, resources: Resources, tasks: asyncio.TaskGroup, carriers: Carriers) -> None:
        settings, db, bot, clock = resources.settings, resources.db, resources.bot, resources.clock
        self._db, self._clock, self._tasks = db, clock, tasks
        self._spool = settings.data_dir / "outgoing"
        self._committer = resources.committer(db)
        self.cache = GameCache(db, resources.catalogue)
        self._delivery = Delivery(
            db,
            self._committer,
            ApiSender(bot),
            clock,
            carriers,
            resources.metrics.letters,
            resources.pacer,
            resources.receipts,
            on_upgrade=lambda old, new: self._engine.follow_upgrade(old, new),
        )
        commands = resources.catalogue.typed_names(None)
        self.services = services = Services(
            db,
            bot,
            clock,
            resources.dice,
            resources.catalogue,
            self.cache,
            UpdateFilter(bot.id, resources.username, commands, set(settings.allowed_chats)),
            Throttle(limits_commands=settings.pacing),
            self._spool,
            self._delivery.overloaded,
            self._delivery.is_on_its_way,
        )
        metrics = resources.metrics
        self._engine: Engine = Engine(
            services, self._committer, self._delivery, tasks, metrics.inputs, metrics.set_aside
        )
        self.intake: Poller | Webhook = Poller(bot, self._engine.accept, clock)
        if settings.webhook_url:
            given = settings.webhook_secret
            secret = given.get_secret_value() if given else secrets.token_urlsafe()
            self.intake = Webhook(bot, self._engine.accept, clock, settings.webhook_url, secret)
        metrics.waiting.set_function(lambda: len(self._delivery.waiting))
        # APScheduler only keeps the beat: its job stores could not join our transactions.
        self._scheduler = resources.scheduler(
            job_defaults={"misfire_grace_time": None}, timezone=UTC
        )
        self._sweep: asyncio.Task[None] | None = None
        self._swept_at = clock.now()
        self.started = False

    async def serve(self, stopping: asyncio.Event) -> None:
        self._tasks.create_task(self._committer.run())
        await self._delivery.resume()
        await self._engine.resume()
        intake = self._tasks.create_task(self.intake.run())
        self.started = True
        scheduler = self._scheduler
        scheduler.add_job(self._beat, "interval", seconds=_SWEEP_SECONDS)
        scheduler.add_job(self._expire, "interval", hours=1, next_run_time=datetime.now(UTC))
        scheduler.add_job(self._engine.background.prepare_searches, "interval", hours=1)
        scheduler.add_job(self._db.scrubber.catch_up, "interval", seconds=_SCRUB_SECONDS)
        scheduler.start()
        try:
            await stopping.wait()
        finally:
            self.started = False
            scheduler.pause()  # Or a job that starts meanwhile is cancelled, and logged as failed.
            scheduler.shutdown(wait=False)
        intake.cancel()
        # What is left undone is in the inbox or the outbox, so this is only a courtesy.
        with suppress(TimeoutError):
            async with asyncio.timeout(_FAREWELL_SECONDS):
                while not (self._engine.idle and self._delivery.idle):
                    await asyncio.sleep(0.01)
                await self._committer.submit(Write())

    @property
    def idle(self) -> bool:
        sweeping = self._sweep is not None and not self._sweep.done()
        return self.started and not sweeping and self._engine.idle and self._delivery.idle

    def problems(self) -> list[str]:
        now = self._clock.now()
        awaited = (item for item in self._delivery.waiting if item.urgency.is_awaited)
        oldest = min((item.since for item in awaited), default=now)
        stuck = {
            "intake": now - self.intake.heard_at > _STUCK_AFTER,
            "sweep": now - self._swept_at > _STUCK_AFTER,
            "delivery": now - oldest > _LETTER_STUCK_AFTER,
        }
        return [f"{part} is stuck" for part, is_stuck in stuck.items() if is_stuck]

    async def sweep(self) -> None:
        """Judge due deadlines now, without waiting for the next beat."""
        for _ in range(2):  # A sweep that is under way may have read the clock too early.
            await self._beat()
            if self._sweep:
                await asyncio.wait([self._sweep])

    async def _beat(self) -> None:
        # In the run's own task group, so that a storage error ends the run.
        if self.started and (self._sweep is None or self._sweep.done()):
            sweep = self._sweep_due()
            try:
                self._sweep = self._tasks.create_task(sweep)
            except RuntimeError:  # The run has just failed, and has yet to stop the scheduler.
                sweep.close()

    async def _sweep_due(self) -> None:
        began = self._clock.now()
        due = await self._engine.due()
        # A cure may be waiting in Telegram's queue. While that cannot be read, nobody dies.
        if due and await self.intake.catch_up():
            for game_id, chat in due:
                self._engine.tick(game_id, chat)
        self._swept_at = self._clock.now()
        # An alarm that falls between two beats gets one of its own.
        next_beat = self._swept_at + timedelta(seconds=_SWEEP_SECONDS)
        soon = await games.first_alarm(self._db, began, next_beat)
        if soon and self.started:
            at = datetime.now(UTC) + (soon - self._clock.now())
            self._scheduler.add_job(
                self._beat, "date", run_date=at, id="soon", replace_existing=True
            )

    async def _expire(self) -> None:
        discard_stale_files(self._spool)
        write = Write()
        inbox.expire(write, self._clock.now())
        questions.expire(write, self._clock.now())
        bundles.expire(write, self._clock.now())
        self._committer.submit(write, urgent=False)
