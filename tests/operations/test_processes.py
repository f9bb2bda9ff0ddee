"""What the real process survives."""

import asyncio
import signal

from sqlalchemy import text

from eventstore.database import Database
from tests.operations.play import stored
from tests.support.postgres import Cluster
from tests.support.waiting import until

# The usual command line, with its clock set to the moment in MOMENT as it starts.
SOTKA_LATER = """
import os
from datetime import datetime
from tgbot import app, cli, clock

now = clock.SystemClock().now
shift = datetime.fromisoformat(os.environ["MOMENT"]) - now()
clock.SystemClock.now = lambda _: now() + shift
cli.main()
"""
DROP_THE_WAITING_CONNECTION = text("""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND query LIKE 'SELECT pg_try_advisory_lock%'
""")


def signal_at_roll(number, group, process, sent):
    def watch():
        if len(group.rolls) >= number:
            group.telegram.on_call = None
            process.signal(sent)

    group.telegram.on_call = watch


async def test_a_kill_in_a_backlog_loses_no_roll_and_repeats_none(host, group, database_url):
    first = await host.start("run", DATABASE_URL=database_url)
    await group.begin()
    signal_at_roll(10, group, first, signal.SIGKILL)
    group.roll(600)
    assert (await first.ended()).code == -signal.SIGKILL
    assert len(group.rolls_shown) < 600

    second = await host.start("run", DATABASE_URL=database_url)
    await group.shows_rolls(600)
    second.signal(signal.SIGTERM)
    await second.ended()
    assert await stored(database_url, "RollMade") == len(group.rolls_shown) == 600


async def test_a_timer_set_before_a_kill_fires_once_after_it_in_its_topic(
    host, group, telegram, empty_url
):
    first = await host.start("run", DATABASE_URL=empty_url)
    await group.begin()
    yard = telegram.open_topic(group.chat, "Двор")
    await group.command(group.gm, "/timers 15м обход", "обход", yard)
    first.signal(signal.SIGKILL)
    await first.ended()

    telegram.clock.advance(15 * 60)
    later = {"script": SOTKA_LATER, "MOMENT": str(telegram.clock.now())}
    second = await host.start("run", DATABASE_URL=empty_url, **later)
    await until(lambda: group.posts("Срок вышел"))
    group.roll()
    await group.shows_rolls(1)
    second.signal(signal.SIGTERM)
    await second.ended()
    assert [alarm.topic for alarm in group.posts("Срок вышел")] == [yard]
    assert await stored(empty_url, "DeadlinePassed") == 1


async def test_sigterm_lets_the_bot_show_what_it_has_rolled(host, group, sqlite_url):
    bot = await host.start(DATABASE_URL=sqlite_url)
    await group.begin()
    signal_at_roll(1, group, bot, signal.SIGTERM)
    group.roll(20)
    outcome = await bot.ended()
    assert outcome.code == 0
    assert "Traceback" not in outcome.err
    assert await stored(sqlite_url, "RollMade") == len(group.rolls) > 0


async def test_play_goes_on_through_a_restart_of_postgres(host, group):
    with Cluster() as cluster:
        bot = await host.start("run", DATABASE_URL=cluster.url)
        await group.begin()
        group.roll(200)
        await until(lambda: group.rolls_shown)
        await asyncio.to_thread(cluster.stop)
        group.roll(50)
        await bot.says("The database failed")
        await asyncio.to_thread(cluster.start)
        await group.shows_rolls(250)
        assert await stored(cluster.url, "RollMade") == len(group.rolls) == 250
    assert "Traceback" not in bot.log


async def test_on_postgres_a_second_bot_waits_even_through_an_outage_and_takes_over(
    host, group, postgres_url
):
    first = await host.start("run", DATABASE_URL=postgres_url)
    await group.begin()
    second = await host.start("run", DATABASE_URL=postgres_url)
    await second.says("Waiting for another bot")
    async with Database(postgres_url) as db:
        assert await db.rows(DROP_THE_WAITING_CONNECTION) == [(True,)]
    await second.says("The database failed")

    signal_at_roll(5, group, first, signal.SIGKILL)
    group.roll(100)
    await group.shows_rolls(100)
    assert (await first.ended()).code == -signal.SIGKILL
    assert await stored(postgres_url, "RollMade") == 100
    assert [error for error in group.telegram.errors if error[1] == 409] == []


async def test_postgres_is_asked_to_give_up_on_a_silent_bot_within_a_minute(postgres_url):
    """Or a bot whose machine lost power would hold the lock for hours."""
    async with Database(postgres_url) as db:
        await db.ping()
        values = dict(await db.rows(text("SELECT name, setting FROM pg_settings")))
    idle, interval, count = (
        int(values[f"tcp_keepalives_{name}"]) for name in ("idle", "interval", "count")
    )
    assert 0 < idle + interval * count <= 60
