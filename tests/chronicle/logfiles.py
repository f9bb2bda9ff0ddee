"""Exported files: getting them, forging them and bringing them back."""

import json
import random
from io import BytesIO

from sqlalchemy import func, select

from domain.game.dice import KeyedDice
from domain.game.events import GM
from eventstore import games, schema
from eventstore.database import Database
from eventstore.log import Entry, GameLog
from eventstore.rebuild import rebuild
from eventstore.writes import Write, commit
from tests.chronicle.evenings import PRISON, STAKES
from tgbot.chronicle.export.source import Source
from tgbot.chronicle.export.writers import write_export
from tgbot.chronicle.importing.importer import Importer
from tgbot.chronicle.logfile import Chain, Header, dump_header
from tgbot.systems import PRESENTERS, catalogue_of

CATALOGUE = catalogue_of(PRESENTERS)

# The dice are not loaded: a loaded one would not follow from its secret.
PRISON_EVENING = f"""{PRISON}
    gm: /record вкл
    gm: Печка остыла, дрова заперты в каптёрке.
    anya: /roll сила 60 ломаю дверь
    gm: /wound Лом 2 сорвался
    gm: /undo 6
    gm: /wound Седой 3 заточка
    borya: /note Седой помнит должок
    gm aside: /npc Петренко, охранник, сил 37
    gm aside: /secret note МАРКЕР
    anya aside: /secret roll хитр
    gm: /session начало Побег
    anya: /roll 2d6+1
"""
STAKES_EVENING = f"""{STAKES}
    anya: /stake малая срезаю кошель
    gm: /level Берта 3
    gm: /undo 5
    gm aside: /secret note МАРКЕР
    borya: /note Седой помнит должок
    gm: /chapter Тот берег
    gm: /session начало Погоня
    borya: /stake большая бегу
"""


async def exported(player, format="json"):
    return (await player.say(f"/export {format}")).card.document.content


def records(log):
    return [json.loads(line) for line in log.splitlines()]


def joined(lines):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines).encode()


def first(lines, type):
    """An event, and the number of its line."""
    return next((line, place) for place, line in enumerate(lines, 1) if line.get("type") == type)


def rechained(lines, **changes):
    """What a forger who has read the format would make of these lines."""
    header, *events = lines
    chain, starts, body = Chain(), {}, []
    for event in events:
        own = {key: value for key, value in event.items() if key not in ("seq", "hash")}
        body.append(chain.add(own | {"action": starts.setdefault(own["action"], chain.count + 1)}))
    fields = {key: value for key, value in header.items() if key != "checksum"}
    fields |= {"count": chain.count, "last_hash": chain.last_hash} | changes
    return dump_header(Header(**fields)) + b"".join(body)


async def stored_story(db, story):
    """Put a game that was played on the bare rules into the store."""
    record = games.new_record(story.system.key, "", None, story.now)
    log, write = GameLog(db, record.id, story.system), Write()
    games.create(write, record)
    seq = 1
    for action in story.log:
        log.append_events(write, Entry(seq, action))
        seq += len(action.events)
    await commit(db, [write])
    await rebuild(log)
    return log


async def written(log, format, now, viewer=GM):
    out, presenter = BytesIO(), CATALOGUE.presenters[log.system.key]
    await write_export(Source(log, presenter, await log.head(), viewer, now, None), format, out)
    return out.getvalue()


async def import_file(db, log, folder, now):
    (path := folder / "game.jsonl").write_bytes(log)
    seeds = random.Random(0)
    return await Importer(db, CATALOGUE, path).run(KeyedDice({}, lambda: str(seeds.random())), now)


async def game_rows(url):
    """How many rows each table has that belong to a game."""
    tables = [t for t in schema.metadata.sorted_tables if "game_id" in t.c or t is schema.games]
    async with Database(url) as db:
        return {t.name: (await db.row(select(func.count()).select_from(t)))[0] for t in tables}
