"""Plays a later release, in which every event, nested value and state has one more field.

Classes must grow as they are defined, so this is a process of its own. Given gzipped databases,
it prints what becomes of their games.
"""

import asyncio
import gc
import gzip
import json
import secrets
import sys
from dataclasses import field
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from domain.game.value import Value

gc.disable()  # It lives for seconds, and would spend many of them collecting.
as_released = Value.__init_subclass__.__func__


def with_a_new_field(cls):
    cls.__annotations__ = {**cls.__annotations__, "novelty": int}
    cls.novelty = field(default=7, kw_only=True)
    as_released(cls)


Value.__init_subclass__ = classmethod(with_a_new_field)

# ruff: noqa: E402
from domain.game.dice import KeyedDice
from domain.game.events import GM, PUBLIC
from domain.game.roll import Roll
from domain.game.rolls import RollMade
from eventstore import games
from eventstore.codec import dump_event
from eventstore.database import Database
from eventstore.log import log_of
from eventstore.migrate import migrate
from eventstore.rebuild import differences
from tgbot.chronicle.export.json_log import write_json
from tgbot.chronicle.export.source import Source
from tgbot.chronicle.importing.importer import Importer
from tgbot.cli.common import RULES, catalogue

NOW = datetime.now(UTC)


async def export(log, viewer):
    out, presenter = BytesIO(), catalogue().presenters[log.system.key]
    source = Source(log, presenter, await log.head(), viewer, NOW, None)
    return await write_json(source, out), out.getvalue()


async def examine(name, db, file, found):
    await migrate(db)
    for record in await games.every_game(db):
        log = log_of(db, record, RULES)
        found["differences"] += await differences(log)
        for viewer in (GM, PUBLIC):
            header, content = await export(log, viewer)
            key = f"{name} {record.system} {header.view}"
            found["exported"][key] = header.last_hash
            file.write_bytes(content)
            copy = await Importer(db, catalogue(), file).run(KeyedDice({}, secrets.token_hex), NOW)
            _, again = await export(log_of(db, copy, RULES), GM)
            found["imported"][key] = json.loads(again.splitlines()[header.count])["hash"]


async def main(scratch):
    roll = json.loads(dump_event(RollMade(Roll())))
    found = {"roll": roll, "differences": [], "exported": {}, "imported": {}}
    for sample in map(Path, sys.argv[1:]):
        (scratch / sample.stem).write_bytes(gzip.decompress(sample.read_bytes()))
        async with Database(f"sqlite:///{scratch / sample.stem}") as db:
            await examine(sample.name, db, scratch / "log.jsonl", found)
    return found


with TemporaryDirectory() as folder:
    print(json.dumps(asyncio.run(main(Path(folder)))))
