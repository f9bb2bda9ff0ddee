"""A table whose bot takes its I/O a step at a time, and can be struck at any step."""

import asyncio
import random
from contextlib import asynccontextmanager
from datetime import timedelta
from enum import Enum, auto
from functools import partial
from unittest.mock import AsyncMock, patch

from aiogram.exceptions import TelegramForbiddenError

from eventstore import games, postgres
from eventstore.committer import Committer
from eventstore.errors import StorageError
from eventstore.writes import commit
from tests.simulation.journal import Journal
from tests.simulation.turnstile import Turnstile, standstill
from tests.support.databases import quick_database
from tests.support.story import START, DiceCup
from tests.support.table import PATIENCE_SECONDS, Table
from tgbot.chronicle.export import command as export
from tgbot.chronicle.pacing import Pacer
from tgbot.game.commands import portraits
from tgbot.sandbox.emulator.faults import DELAY_SECONDS
from tgbot.transport.client import connect
from tgbot.transport.methods import GetUpdates


class Blow(Enum):
    """Before a step takes effect, or after it has and before the bot hears so."""

    CRASH_BEFORE = auto()
    CRASH_AFTER = auto()
    DISCONNECT_BEFORE = auto()
    DISCONNECT_AFTER = auto()
    SILENCE_BEFORE = auto()  # The database answers nothing more, and closes nothing.
    SILENCE_AFTER = auto()

    @property
    def crashes(self):
        return self.name.startswith("CRASH")

    @property
    def silences(self):
        return self.name.startswith("SILENCE")

    @property
    def comes_after(self):
        return self.name.endswith("AFTER")


class HandScheduler:
    """APScheduler keeps real time, so here its jobs run when the manual clock is moved."""

    def __init__(self, clock, **_):
        self._clock, self._jobs = clock, {}

    def add_job(self, job, trigger, seconds=0, hours=0, **_):
        if trigger == "interval":  # A one-off beat only sounds an alarm a little sooner.
            self._jobs[job] = timedelta(seconds=seconds, hours=hours), self._clock.now()

    def start(self):
        self.running = True

    def pause(self):
        self.running = False

    def shutdown(self, wait):
        self._jobs = {}

    async def run_due(self):
        now = self._clock.now()
        for job, (interval, last) in self._jobs.items():
            if self.running and now - last >= interval:
                self._jobs[job] = interval, now
                await job()


class Rig(Table):
    """With pacing on, Telegram's flood limits are enforced too."""

    def __init__(self, database_url, data_dir, kind="supergroup", seed=0, **settings):
        super().__init__(database_url, data_dir, kind, **settings)
        self.telegram.flood = self.settings["pacing"]
        self.cup = DiceCup(seed)
        self.journal = Journal()
        self.steps = []  # The names of those taken.
        self.held = set()  # Steps of these names wait.
        self.database_down = False
        self._silence = asyncio.Event()  # Of this run's connections.
        self.slow_sends = 0
        self.late_answers = []  # In seconds: of the next sends, which take effect at once.
        self.blow = None
        self.wiring = {
            "client": self._connect,
            "database": self._open_database,
            "committer": partial(Committer, commit=self._commit, linger_seconds=0),
            "scheduler": self._new_scheduler,
        }
        self._scheduler = None
        self._is_inside_step = False
        self._turnstile = Turnstile(random.Random(seed))
        self._patches = (
            # Games are swept in the order of their ids. Nothing in the bot lets one choose an id.
            patch.object(games, "secrets", random.Random(seed)),
            patch.object(portraits, "shrunk", self._as_step("shrink", portraits.shrunk)),
            patch.object(asyncio, "to_thread", self._as_step("thread", asyncio.to_thread)),
            # In odd seeds every export is a long job.
            patch.object(export, "LONG_LOG", 0 if seed % 2 else export.LONG_LOG),
            # A long job rests for real milliseconds, and would be taken for one that has ended.
            patch.object(Pacer, "give_way", lambda _: asyncio.sleep(0)),
        )

    @property
    def seconds(self):
        return (self.clock.now() - START).total_seconds()

    @property
    def alive(self):
        return not self._running.done()

    def strike(self, blow, in_steps=0):
        """A lost connection counts only the steps that use the database."""
        self.blow, self._steps_to_blow = blow, in_steps

    async def __aenter__(self):
        updates = self.telegram.updates
        updates.put = partial(self._put, updates.put)
        # A repeated poll is held for real seconds, and nothing here may depend on those.
        updates.poll = lambda *args, throttled, poll=updates.poll: poll(*args, throttled=False)
        for each in self._patches:
            each.start()
        return await super().__aenter__()

    async def __aexit__(self, *_):
        for each in self._patches:
            each.stop()
        await self.crash()
        await self.telegram.stop()

    async def stop(self):
        self.bot.stop()
        await self.settle()
        await self._running

    async def settle(self, most_steps=None):
        """Until the bot can do no more without the clock moving, or has crashed."""
        until = None if most_steps is None else len(self.steps) + most_steps
        async with asyncio.timeout(PATIENCE_SECONDS):
            while len(self.steps) != until and self.alive:
                await self._come_to_rest()
                if not (step := self._turnstile.next(self.held)):
                    break
                await self._take(step)
        if not self.alive and not self._running.cancelled():
            await self._running

    async def _come_to_rest(self):
        """Until the bot waits only for a step or the clock. Its database opens in real time."""
        await standstill()
        while self.alive and not (self.bot.current_run or self.clock.next_wake or self._turnstile):
            await asyncio.sleep(0.001)
            await standstill()

    async def strike_next(self, name, blow):
        """Strike the next step of this name, even while the bot is starting."""
        await self._come_to_rest()
        while (step := self._turnstile.next()).name != name:
            await self._take(step)
            await self._come_to_rest()
        await self._take(step, blow)

    async def pass_time(self, seconds, hops=None):
        """In hops of a quarter of a second, or in so many equal ones."""
        hops = hops or round(seconds * 4)
        for _ in range(hops):
            await self.advance(seconds / hops)
            await self.settle()

    async def advance(self, seconds):
        await self._come_to_rest()
        self.clock.advance(seconds)
        await standstill()
        await self._inside_step(self._scheduler.run_due)

    async def _inside_step(self, work):
        self._is_inside_step = True
        try:
            return await work()
        finally:
            self._is_inside_step = False

    async def _take(self, step, blow=None):
        self.steps.append(step.name)
        if step.uses_database and self._silence.is_set():
            step.hang()
            return
        blow = blow or self._blow_at(step)
        seen = len(self.telegram.changes)
        tell_bot = partial(step.outcome.set_exception, StorageError("the connection is lost"))
        cut_off = step.uses_database and self.database_down
        if not cut_off and (blow is None or blow.comes_after):
            try:
                heard = partial(step.outcome.set_result, await self._inside_step(step.work))
            except Exception as error:
                heard = partial(step.outcome.set_exception, error)
            tell_bot = tell_bot if blow else heard
        for message in self.telegram.changes[seen:]:
            self.journal.saw(message, self.seconds)
        if blow and blow.crashes:
            await self.crash()
        elif blow and blow.silences:
            self._silence.set()
            step.hang()
        else:
            tell_bot()

    def _blow_at(self, step):
        if (
            not self.blow
            or not self.bot.current_run
            or not (self.blow.crashes or step.uses_database)
        ):
            return None
        self._steps_to_blow -= 1
        if self._steps_to_blow >= 0:
            return None
        blow, self.blow = self.blow, None
        return blow

    def _put(self, put, *update):
        put(*update)
        self.journal.updates.append((self.telegram.updates.pending()[-1].update, self.clock.now()))

    # What the bot is wired with

    def _new_scheduler(self, **options):
        self._scheduler = HandScheduler(self.clock, **options)
        return self._scheduler

    def _open_database(self, url):
        db = quick_database(url)
        rows = db.rows
        db.rows = lambda *query: self._turnstile.through("read", partial(rows, *query))
        db.apply = self._as_step("write", db.apply)
        db.require_own_sessions = AsyncMock()  # Two connections at every start, and no pooler.
        db.sole_bot = partial(self._sole_bot, db.sole_bot)
        return db

    @asynccontextmanager
    async def _sole_bot(self, sole_bot, on_wait):
        """The lease keeps real time, so here a silence is noticed by the manual clock."""

        async def watch():
            await self._silence.wait()
            await self.clock.sleep(postgres.PATIENCE_SECONDS)
            raise StorageError("no answer")

        try:
            async with sole_bot(on_wait):
                yield watch
        finally:
            self._silence.clear()

    async def _commit(self, db, writes):
        writes = list(writes)

        async def work():
            await commit(db, writes)
            for write in writes:
                self.journal.landed(write)

        await self._turnstile.through("commit", work)

    def _connect(self, settings):
        bot = connect(settings)
        bot.session.middleware(self._call)
        bot.download_file = self._as_step("download", bot.download_file)
        return bot

    def _as_step(self, name, work):
        """For what takes real time. Called by another step, it is a part of that one."""

        async def step(*args, **more):
            call = partial(work, *args, **more)
            return await (call() if self._is_inside_step else self._turnstile.through(name, call))

        return step

    async def _call(self, request, bot, method):
        name = method.__api_method__
        if isinstance(method, GetUpdates):
            return await self._poll(partial(request, bot), method)
        self.journal.called(method)
        if name == "sendMessage" and self.slow_sends:
            self.slow_sends -= 1
            await self.clock.sleep(DELAY_SECONDS)
        try:
            answer = await self._turnstile.through(name, partial(request, bot, method))
        except TelegramForbiddenError:
            self.journal.forbidden.append(getattr(method, "text", getattr(method, "caption", "")))
            raise
        if name == "sendMessage" and self.late_answers:
            await self.clock.sleep(self.late_answers.pop(0))
        return answer

    async def _poll(self, request, method):
        """A long poll waits here and not on the server, or no other step could be taken."""
        ask = partial(request, method.model_copy(update={"timeout": 0}))
        updates = await self._turnstile.through("getUpdates", ask)
        if updates or not method.timeout:
            return updates
        return await self._turnstile.through(
            "getUpdates", ask, ready=lambda: bool(self.telegram.unconfirmed)
        )
