"""Each measure gives rows: what was measured, ours, what it is held against, and the unit."""

import asyncio
import random
import re
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from statistics import median

from eventstore.database import Database
from eventstore.migrate import migrate
from tests.benchmark.campaigns import Campaign
from tests.benchmark.rig import BASELINE, SOTKA

CHATS = 100
ROUNDS = 5


@asynccontextmanager
async def migrated(url):
    async with Database(url) as db:
        await migrate(db)
        yield db


async def start_game(rig, chat):
    for command in ("/newgame тюрячка", "/char Лом, работяга, сил 20"):
        await rig.say(chat, command)


async def under_load(rig, chats):
    await rig.rolls_a_second(chats, 5)
    rate = median([await rig.rolls_a_second(chats, 25) for _ in range(ROUNDS)])
    return rate, await rig.lone_roll(chats[0]), rig.peak_megabytes()


async def baseline(rig):
    async with rig.running(BASELINE):
        return await under_load(rig, [rig.group() for _ in range(CHATS)])


async def rolls(rig, new_database):
    base_rate, base_latency, _ = await baseline(rig)
    chats = [rig.group() for _ in range(CHATS)]
    async with rig.running(SOTKA, new_database()):
        await asyncio.gather(*(start_game(rig, chat) for chat in chats))
        rate, latency, _ = await under_load(rig, chats)
    yield "Rolls a second, against the baseline", rate, base_rate, "/s"
    yield "A lone roll, against the baseline", latency * 1000, base_latency * 1000, "ms"


async def many_games(rig, new_database):
    *_, base_memory = await baseline(rig)

    async def play():
        for _ in range(10_000 // CHATS):
            await start_game(rig, chat := rig.group())
            await rig.roll(chat)

    async with rig.running(SOTKA, new_database()):
        await asyncio.gather(*(play() for _ in range(CHATS)))
        yield "Peak memory, 10,000 games played", rig.peak_megabytes(), base_memory, "MB"


async def deadlines(rig, new_database):
    url, chats = new_database(), [rig.group() for _ in range(1000)]
    due = datetime.now(UTC) + timedelta(seconds=60)
    async with migrated(url) as db:
        for chat in chats:
            await Campaign.with_a_death_at(db, chat, due)
    async with rig.running(SOTKA, url):
        rate = median([await rig.rolls_a_second(chats, 1) for _ in range(4)][1:])
        assert datetime.now(UTC) < due, "this machine was too slow to set the deadlines up"
        due_by_stopwatch = time.perf_counter() + (due - datetime.now(UTC)).total_seconds()
        alarms = await asyncio.gather(*map(rig.next_answer, chats))
    assert all("смерть" in message.text for message, _ in alarms)
    late = max(at for _, at in alarms) - due_by_stopwatch
    yield "The last of 1,000 deadlines, against 1,000 rolls", late, len(chats) / rate, "s"


async def long_game(rig, new_database):
    url, long, short = new_database(), rig.group(), rig.group()
    async with migrated(url) as db:
        campaigns = {long: Campaign(db, long), short: Campaign(db, short)}
        await campaigns[long].play_until(100_000)
        await campaigns[short].play_until(1000)
    for measure in (_jobs(rig, new_database, url, campaigns[long]), _commands(rig, url, campaigns)):
        async for row in measure:
            yield row
    async for row in _while_exporting(rig, url, long, short):
        yield row


async def _jobs(rig, new_database, long_url, long):
    """The time of the same job on a nearly empty database is taken off: it is the start-up."""
    sizes = {}
    for events in (100, 10_000):
        async with migrated(url := new_database()) as db:
            await (campaign := Campaign(db, rig.group())).play_until(events)
        sizes[events] = url, campaign
    for job in ("rebuild", "export"):

        async def seconds(url, campaign, job=job):
            arguments = (job, campaign.id) if job == "export" else (job,)
            return min([await rig.seconds_of(url, *arguments) for _ in range(3)])

        start_up = await seconds(*sizes[100])
        # A rebuild also covers the game of 1,000 events that shares the long one's database.
        at_long = (await seconds(long_url, long) - start_up) / (100_000 + 1000 * (job == "rebuild"))
        at_short = (await seconds(*sizes[10_000]) - start_up) / 10_000
        yield (
            f"`sotka {job}` per event, 100,000 against 10,000",
            at_long * 1e6,
            at_short * 1e6,
            "µs",
        )


async def _commands(rig, url, campaigns):
    chance = random.Random(0)

    async def undo(chat):
        rolled, _ = await rig.say(chat, "/roll сила")
        number = re.search(r"№(\d+)", rolled.text)[1]
        return await typed(chat, f"/undo {number}", "Отменено")

    async def typed(chat, text, expected):
        message, seconds = await rig.say(chat, text)
        assert expected in message.text, message
        return seconds

    def sheet_at_random(chat):
        number = chance.randint(10, campaigns[chat].head.game.ledger.public_actions)
        return typed(chat, f"/sheet Лом №{number}", "Силище")

    commands = {
        "A roll": rig.roll,
        "A sheet": lambda chat: typed(chat, "/sheet Лом", "Силище"),
        "A history page": lambda chat: typed(chat, "/history", "№"),
        "A sheet at a random №": sheet_at_random,
        "An undo of a recent action": undo,
    }
    first = {chat: [] for chat in campaigns}
    for chat in [*campaigns] * 3:
        async with rig.running(SOTKA, url):
            await asyncio.sleep(0.2)
            first[chat].append(await rig.roll(chat) * 1000)
    yield "First command after a restart, 100,000 against 1,000", *map(median, first.values()), "ms"
    async with rig.running(SOTKA, url):
        for name, command in commands.items():
            seconds = {chat: [] for chat in campaigns}
            for chat in [*campaigns] * 150:
                seconds[chat].append(await command(chat) * 1000)
                await asyncio.sleep(0.015)
            yield f"{name}, 100,000 against 1,000", *map(median, seconds.values()), "ms"


async def _while_exporting(rig, url, long, other):
    *_, base_memory = await baseline(rig)
    for kind in ("json", "html"):
        async with rig.running(SOTKA, url):
            idle = await rig.lone_roll(other)
            export, busy = asyncio.create_task(rig.say(long, f"/export {kind}")), []
            while not export.done():
                busy.append(await rig.lone_roll(other, 1))
            assert export.result()[0].document, export.result()
            memory = rig.peak_megabytes()
        yield f"Another chat's roll during `/export {kind}`", median(busy) * 1000, idle * 1000, "ms"
        yield f"Peak memory, `/export {kind}` of 100,000 events", memory, base_memory, "MB"


MEASURES = {each.__name__: each for each in (rolls, long_game, many_games, deadlines)}
