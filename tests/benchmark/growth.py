"""What a large cast and a long log cost. The rows are those of `measures.py`."""

import asyncio
import random
import time
from collections import defaultdict
from statistics import median

from sqlalchemy import text

from domain.game.events import GM, PUBLIC
from eventstore import schema, tallies
from eventstore.dialects import is_sqlite
from tests.benchmark.campaigns import Campaign, migrated
from tests.benchmark.rig import SOTKA
from tgbot.app import fair_dice
from tgbot.chronicle.export.formats import Format
from tgbot.chronicle.export.source import Source
from tgbot.chronicle.export.writers import write_export
from tgbot.chronicle.importing.importer import Importer
from tgbot.prison.presenter import PRISON_PRESENTER
from tgbot.systems import PRESENTERS, catalogue_of

BIG, SMALL = (100, 10_000), (10, 1000)  # Characters and posts.
_TABLES_SIZE = " + ".join(f"pg_total_relation_size('{name}')" for name in schema.metadata.tables)
_FILE_SIZE = "page_count * page_size FROM pragma_page_count(), pragma_page_size()"


async def big_game(rig, new_database):
    """Each game has a database of its own."""
    urls = {size: new_database() for size in (BIG, SMALL)}
    chats = {size: rig.group() for size in urls}
    figures = defaultdict(lambda: {size: [] for size in urls})

    async def note(size, rows):
        async for what, figure, unit in rows:
            figures[what, unit][size].append(figure)

    async with migrated(urls[BIG]) as big, migrated(urls[SMALL]) as small:
        campaigns = {BIG: Campaign(big, chats[BIG]), SMALL: Campaign(small, chats[SMALL])}
        for size, campaign in campaigns.items():
            await campaign.play_by_post(*size)
            await note(size, _on_disk(campaign))
        # The very first is slow, and the median leaves it out.
        for size in (SMALL, BIG, SMALL, SMALL):
            await note(size, _jobs(campaigns[size], rig.folder, new_database()))
    for size, url in urls.items():
        await note(size, _backups(rig, url, new_database()))
    for (what, unit), both in figures.items():
        yield f"{what}, the big game against a tenth", *map(median, both.values()), unit
    async for row in _in_the_big_game(rig, urls[BIG], chats[BIG], campaigns[BIG]):
        yield row


async def _on_disk(campaign):
    db = campaign.log.db
    await tallies.catch_up(campaign.log)
    (size,) = await db.row(text(f"SELECT {_FILE_SIZE if is_sqlite(db.engine) else _TABLES_SIZE}"))
    yield "The database", size / 1e6, "MB"


async def _jobs(campaign, folder, empty_url):
    """In this process, as the rebuild is. The group's view is the dearer one."""

    async def export(format, viewer):
        source = Source(campaign.log, PRISON_PRESENTER, campaign.head, viewer, campaign.now, None)
        with (folder / format).open("wb") as out:
            await write_export(source, format, out)

    for name, format in (("HTML", Format.HTML), ("BBCode", Format.BBCODE)):
        yield f"The {name} export", await _seconds(export(format, PUBLIC)), "s"
    await export(Format.JSON, GM)
    async with migrated(empty_url) as db:
        importer = Importer(db, catalogue_of(PRESENTERS), folder / Format.JSON)
        yield "The import", await _seconds(importer.run(fair_dice({}), campaign.now)), "s"


async def _seconds(job):
    started = time.perf_counter()
    await job
    return time.perf_counter() - started


async def _backups(rig, url, empty_url):
    for command, database in (("backup", url), ("restore", empty_url)):
        memory = await rig.megabytes_to_run((command, "backup"), database)
        yield f"Peak memory, `sotka {command}`", memory, "MB"
    (rig.folder / "backup").unlink()


async def _in_the_big_game(rig, url, chat, campaign):
    chance, last = random.Random(0), campaign.head.game.ledger.public_actions
    async with rig.running(SOTKA, url):
        idle = await rig.lone_roll(chat, 30)
        pages = [await rig.typed(chat, "/history", "№") for _ in range(15)]
        asked = (f"/sheet Лом №{chance.randint(10, last)}" for _ in range(15))
        sheets = [await rig.typed(chat, line, "Силище") for line in asked]
        await rig.typed(chat, "/export html", "⏳")
        busy = []
        while not any(message.document for message in chat.messages):
            message, seconds = await rig.say(chat, "/roll сила")
            if "🎲" in message.text:  # Not the progress card, nor the file.
                busy.append(seconds)
            await asyncio.sleep(0.1)
    yield "The big game's own roll during its export", median(busy) * 1000, idle * 1000, "ms"
    figures = median(sheets) * 1000, median(pages) * 1000
    yield "The big game's sheet at a random №, against a history page", *figures, "ms"


async def first_stats(rig, new_database):
    url, chat = new_database(), rig.group()
    async with migrated(url) as db:
        campaign = Campaign(db, chat)
        # As the bot would have left it, with nearly as many uncounted events as there can be.
        await campaign.play_until(100_000 - tallies.TALLY_EVERY + 20)
        await tallies.catch_up(campaign.log)
        await campaign.play_until(100_000 - 20)
    stats, pages = [], []
    for _ in range(3):
        async with rig.running(SOTKA, url):
            await rig.roll(chat)
            pages += [await rig.typed(chat, "/history", "№") for _ in range(9)]
            stats.append(await rig.typed(chat, "/stats", "Все к100 вместе"))
    figures = median(stats) * 1000, median(pages) * 1000
    yield "A first `/stats` at 100,000, against a history page", *figures, "ms"
