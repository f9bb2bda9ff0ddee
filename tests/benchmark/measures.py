"""Each measure gives rows: what was measured, ours, what it is held against, and the unit."""

import asyncio
import random
import re
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from statistics import median

from domain.dice.grammar import read
from domain.dice.odds_cost import check_cost
from domain.dice.refusals import DiceRefusal
from domain.game.events import GM
from eventstore.rebuild import rebuild
from tests.benchmark.busy_tables import busy_tables
from tests.benchmark.campaigns import Campaign, migrated
from tests.benchmark.growth import big_game, first_stats
from tests.benchmark.rig import BASELINE, SOTKA, TUNED_BASELINE, Rig
from tests.own.station import NEW_GAME
from tgbot.chronicle.export.formats import Format
from tgbot.chronicle.export.source import Source
from tgbot.chronicle.export.writers import write_export
from tgbot.prison.presenter import PRISON_PRESENTER

CHATS = 100
ROUNDS = 9


async def start_game(rig, chat):
    for command in ("/newgame тюрячка", "/char Лом, работяга, сил 20"):
        await rig.say(chat, command)


async def baseline_memory(rig):
    async with rig.running(BASELINE):
        await rig.rolls_a_second([rig.group() for _ in range(CHATS)], 25)
        return rig.peak_megabytes()


async def rolls(rig, new_database):
    """The bots take turns, so that a slow minute of the machine falls on all."""
    async with (
        Rig(rig.folder) as bare,
        Rig(rig.folder) as tuned,
        bare.running(BASELINE),
        tuned.running(TUNED_BASELINE),
        rig.running(SOTKA, new_database()),
    ):
        bots = (rig, bare, tuned)
        chats = {each: [each.group() for _ in range(CHATS)] for each in bots}
        await asyncio.gather(*(start_game(rig, chat) for chat in chats[rig]))
        rates, latencies = ({each: [] for each in bots} for _ in range(2))
        for each in bots * (ROUNDS + 1):
            rates[each].append(await each.rolls_a_second(chats[each], 20))
            latencies[each].append(await each.lone_roll(chats[each][0], 40) * 1000)
    for what, figures, unit in (("Rolls a second", rates, "/s"), ("A lone roll", latencies, "ms")):
        # The first round only warms up.
        ours, plain, quicker = (median(figures[each][1:]) for each in bots)
        yield f"{what}, against the baseline", ours, plain, unit
        yield f"{what}, against the tuned baseline", ours, quicker, unit


async def own_rules(rig, new_database):
    """One bot, whose chats of each system take turns. The file's roll has a state and a reroll."""

    async def start_own_game(chat):
        for command in (NEW_GAME, "/char Лом, сила 60", "/здоровье Лом -5"):
            await rig.say(chat, command)

    async with rig.running(SOTKA, new_database()):
        own, coded = ([rig.group() for _ in range(CHATS)] for _ in range(2))
        await asyncio.gather(*map(start_own_game, own), *(start_game(rig, chat) for chat in coded))
        loaded, lone = ([], []), ([], [])
        for side, chats in [*enumerate((own, coded))] * (ROUNDS + 1):
            loaded[side].append(1000 / await rig.rolls_a_second(chats, 20))
            lone[side].append(await rig.lone_roll(chats[0], 40) * 1000)
    for what, figures in (("A roll under load", loaded), ("A lone roll", lone)):
        yield f"{what}, own rules against «Тюрячка»", *(median(f[1:]) for f in figures), "ms"


async def many_games(rig, new_database):
    base_memory = await baseline_memory(rig)

    async def play():
        for _ in range(10_000 // CHATS):
            await start_game(rig, chat := rig.group())
            await rig.roll(chat)

    async with rig.running(SOTKA, new_database()):
        await asyncio.gather(*(play() for _ in range(CHATS)))
        yield "Peak memory, 10,000 games played", rig.peak_megabytes(), base_memory, "MB"


async def deadlines(rig, new_database):
    url, chats = new_database(), [rig.group() for _ in range(1000)]
    due = datetime.now(UTC) + timedelta(seconds=40)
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
    url, long, middling, short = new_database(), rig.group(), rig.group(), rig.group()
    async with migrated(url) as db:
        campaigns = {chat: Campaign(db, chat) for chat in (long, middling, short)}
        for campaign, events in zip(campaigns.values(), (100_000, 10_000, 1000), strict=True):
            await campaign.play_until(events)
        async for row in _jobs(campaigns[long], campaigns.pop(middling)):
            yield row
    for measure in (_commands(rig, url, campaigns), _while_exporting(rig, url, long, short)):
        async for row in measure:
            yield row


async def _jobs(long, middling):
    """In this process: starting the command takes longer than the job on 10,000 events."""

    async def export(campaign):
        source = Source(campaign.log, PRISON_PRESENTER, campaign.head, GM, campaign.now, None)
        with tempfile.TemporaryFile() as out:
            await write_export(source, Format.JSON, out)

    for name, job in (("Rebuild", lambda campaign: rebuild(campaign.log)), ("Export", export)):
        each_event = {long: [], middling: []}
        for campaign in [middling, long, middling] * 3:
            started = time.perf_counter()
            await job(campaign)
            each_event[campaign].append((time.perf_counter() - started) / campaign.head.seq * 1e6)
        yield f"{name}, an event, 100,000 against 10,000", *map(median, each_event.values()), "µs"


async def _commands(rig, url, campaigns):
    chance = random.Random(0)

    async def undo(chat):
        rolled, _ = await rig.say(chat, "/roll сила")
        number = re.search(r"№(\d+)", rolled.text)[1]
        return await rig.typed(chat, f"/undo {number}", "Отменено")

    def sheet_at_random(chat):
        number = chance.randint(10, campaigns[chat].head.game.ledger.public_actions)
        return rig.typed(chat, f"/sheet Лом №{number}", "Силище")

    commands = {
        "A roll": rig.roll,
        "A sheet": lambda chat: rig.typed(chat, "/sheet Лом", "Силище"),
        "A history page": lambda chat: rig.typed(chat, "/history", "№"),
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
    base_memory = await baseline_memory(rig)
    for kind in ("json", "html"):
        async with rig.running(SOTKA, url):
            idle = await rig.lone_roll(other)
            card, _ = await rig.say(long, f"/export {kind}")
            busy = []
            while "⏳" in card.text:
                busy.append(await rig.lone_roll(other, 1))
            assert long.messages[-1].document, card
            memory = rig.peak_megabytes()
        yield f"Another chat's roll during `/export {kind}`", median(busy) * 1000, idle * 1000, "ms"
        yield f"Peak memory, `/export {kind}` of 100,000 events", memory, base_memory, "MB"


def costliest_odds():
    """The most dice that `/odds` takes, in a plain sum and in a pool that it has to sort."""

    def allowed(text):
        with suppress(DiceRefusal):
            return check_cost(read(text), {})

    shapes = ("{}d100", "{}d100kh5")
    return [next(filter(allowed, map(shape.format, range(100, 0, -1)))) for shape in shapes]


async def odds(rig, new_database):
    """Idle and busy stretches take turns."""
    asking, other = rig.group(), rig.group()
    async with rig.running(SOTKA, new_database()):
        await start_game(rig, other)
        await rig.lone_roll(other, 20)
        for dice in costliest_odds():
            idle, busy = [], []
            for _ in range(5):
                idle += [await rig.lone_roll(other, 1) for _ in range(30)]
                answer = asyncio.create_task(rig.say(asking, f"/odds {dice}"))
                while not answer.done():
                    busy.append(await rig.lone_roll(other, 1))
                assert "В среднем" in answer.result()[0].text, answer.result()
            figures = median(busy) * 1000, median(idle) * 1000
            yield f"Another chat's roll during `/odds {dice}`", *figures, "ms"


MEASURES = {
    each.__name__: each
    for each in (
        *(rolls, own_rules, long_game, big_game, first_stats),
        *(many_games, deadlines, odds, busy_tables),
    )
}
