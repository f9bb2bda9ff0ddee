"""A Postgres that stops answering and closes nothing, behind a real relay."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import aiohttp
import pytest

from eventstore.database import Database
from eventstore.dialects import server_of
from eventstore.errors import StorageError
from tests.operations.play import playing, settings_for, stored
from tests.operations.proxy import relay_to
from tests.support.postgres import free_port
from tests.support.waiting import until
from tgbot.app import Sotka

SHORT_SECONDS = 0.5
# Far more than a few short waits take, and less than one statement's own timeout.
BOUND_SECONDS = 45


class Databases(list):
    """Those that bots open. Their patience is cut short once there is a silence to wait out."""

    def __call__(self, url):
        self.append(Database(url))
        return self[-1]

    def hurry(self):
        for db in self:
            server_of(db.engine).patience = SHORT_SECONDS


@pytest.fixture
async def relay(postgres_url):
    async with relay_to(postgres_url) as relay:
        yield relay


@pytest.fixture
def databases():
    return Databases()


@asynccontextmanager
async def taking_over(db, patience=SHORT_SECONDS):
    """The lock, asked for again, as a bot would, if a slow machine outlasts a short patience."""
    server = server_of(db.engine)
    async with AsyncExitStack() as stack:
        server.patience = patience
        while server.patience == patience:
            with suppress(StorageError):
                await stack.enter_async_context(db.sole_bot(lambda: None))
                server.patience = BOUND_SECONDS
        yield


async def health(port):
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/healthz") as response:
        return response.status


@pytest.mark.parametrize("moment", [b"COMMIT", b"SELECT true"])
async def test_the_bot_notices_takes_its_lock_back_and_repeats_nothing(
    telegram, group, tmp_path, postgres_url, relay, databases, no_errors_logged, moment
):
    port = free_port()
    setup = {"database_url": relay.url, "http": ("127.0.0.1", port)}
    async with playing(telegram, tmp_path, databases, **setup) as bot:
        await group.begin()
        await until(lambda: bot.idle)
        databases.hurry()
        relay.silent_at = moment
        group.roll(20)
        async with asyncio.timeout(BOUND_SECONDS):
            await until(lambda: relay.is_silent and not bot.current_run)
            assert await health(port) == 503
            group.roll(10)
            relay.mend()
            telegram.clock.advance(1)  # Its pause before it connects again.
            await until(lambda: bot.current_run)
            relay.let_through_late()
            await group.shows_rolls(30)
        await until(lambda: bot.idle)
    assert await stored(postgres_url, "RollMade") == len(group.rolls_shown) == 30


async def test_a_successor_ends_the_silent_holders_sessions_before_it_starts(
    postgres_url, relay, databases
):
    old, new = databases(relay.url), databases(postgres_url)
    async with old, new, old.sole_bot(pytest.fail):
        async with old.writing() as connection:
            await connection.exec_driver_sql("CREATE TABLE late (n int)")

        async def write_late():
            async with old.writing() as connection:
                await connection.exec_driver_sql("INSERT INTO late VALUES (1)")

        relay.silent_at = b"COMMIT"
        writing = asyncio.create_task(write_late())
        await until(lambda: relay.is_silent)
        async with asyncio.timeout(BOUND_SECONDS), taking_over(new):
            relay.let_through_late()
            with pytest.raises(StorageError):
                await writing
            async with new.reading() as connection:
                assert (await connection.exec_driver_sql("SELECT * FROM late")).all() == []


async def test_a_holder_that_speaks_keeps_the_lock(postgres_url, databases):
    holder, rival = databases(postgres_url), databases(postgres_url)
    # It speaks every 0.3 s, and the rival would end it after two seconds of silence.
    server_of(holder.engine).patience = 6 * SHORT_SECONDS
    async with holder, rival, holder.sole_bot(pytest.fail):
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(5 * SHORT_SECONDS), taking_over(rival, 2 * SHORT_SECONDS):
                pytest.fail("two bots hold the lock")


async def test_a_bot_that_is_told_to_stop_does_not_wait_for_the_database(
    telegram, group, tmp_path, postgres_url, relay, databases
):
    async with asyncio.timeout(None) as bound:
        async with playing(telegram, tmp_path, databases, database_url=relay.url):
            await group.begin()
            databases.hurry()
            relay.fall_silent()
            bound.reschedule(asyncio.get_running_loop().time() + BOUND_SECONDS)


@pytest.mark.parametrize("moment", [None, b"tcp_keepalives", b"pg_advisory_xact_lock"])
async def test_a_silence_at_the_start_is_an_error(telegram, tmp_path, relay, databases, moment):
    def impatient(url):
        db = databases(url)
        databases.hurry()
        return db

    relay.silent_at = moment
    if not moment:
        relay.fall_silent()
    bot = Sotka(settings_for(telegram, tmp_path, database_url=relay.url), database=impatient)
    with pytest.raises(StorageError):
        await asyncio.wait_for(bot.run(), BOUND_SECONDS)
