"""`python -m tests.formats FOLDER` records a new format version's samples.

The samples of a released version are never made again: they stand for what users have stored.
"""

import asyncio
import gzip
import json
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from eventstore.backup import back_up
from eventstore.database import Database
from tests.formats import forum, names
from tests.formats.shapes import event_shapes
from tests.support.scenes import prison_scene
from tests.support.table import Table
from tgbot.sandbox.emulator.faults import Fault


async def play_prison(table):
    gm, anya = (await prison_scene(table)).gm, table.anya
    await anya.say("/roll сила 60 ломаю дверь")
    await anya.say("/item +пайка")
    await anya.say("/note Седой задолжал две пайки")
    await anya.private.say("/secret item +записка")
    await gm.private.say("/npc Вертухай, охранник, сил 37")
    for line in (
        "/roll Вертухай сила",
        "/authority Седой +2 разрулил",
        "/wound Седой",
        "/undo 12",
        "/adjust 5 +10 был ломик",
        "/zapadlo Кабан +3 крысятничал",
        "/weapon Кабан заточка",
        "/session конец",
        "/session начало Побег",
        "/attack Кабан Вертухай",
        "/wound Седой 3",
        "/timers 2ч обход",
        "/party",
        "/fight Лом Кабан",
    ):
        await gm.say(line)
    await anya.tap("Ждать")
    await gm.say("/check Лом башка")
    await anya.say("/item")


async def play_stakes(table, chat):
    gm, anya = table.gm.at(chat), table.anya.at(chat)
    await gm.say("/newgame ставки по переписке Переправа")
    await anya.say("/char Рик\nкласс: плут 2\nнавыки: карманник 2\nмалусы: боится темноты")
    await gm.say("/vitality Рик -4 копьё")
    await gm.say("/chapter Мост")
    # The dice are real, so that the export can be verified: the modifier makes it a failure.
    await anya.say("/stake олл-ин -100 срезаю кошель")
    await anya.tap("Класс")


async def record(folder, scratch):
    url = f"sqlite:///{scratch / 'sotka.db'}"
    async with Table(url, scratch) as table:
        chats = {"prison": table.chat, "stakes": table.telegram.group("Мост", owner=table.gm.user)}
        await play_prison(table)
        await play_stakes(table, chats["stakes"])
        for system in chats:
            await table.gm.private.say("/games")
            await table.gm.private.tap("Тюрячка" if system == "prison" else "Переправа")
            export = await table.gm.private.say("/export json")
            (folder / f"{system}.jsonl").write_bytes(export.card.document.content)
        buttons = {
            label: table.anya.at(chats[system]).find(label)[1].data
            for system, label in (
                ("prison", "Бросить"),
                ("prison", "пайка"),
                ("stakes", "Карманник"),
            )
        }
        table.telegram.fail(Fault.SERVER_ERROR)
        await table.anya.say("/roll 2d6 не доставлено")
    await keep_database(url, table.clock.now(), scratch, folder / "sotka")
    keep_json(buttons, folder / "buttons.json")
    keep_json(event_shapes(), folder / "events.json")
    (folder / "names.txt").write_text("".join(f"{line}\n" for line in names.record()))


async def record_forum(folder, scratch):
    url = f"sqlite:///{scratch / 'sotka.db'}"
    async with Table(url, scratch, kind="forum") as table:
        winter = await forum.play(table)
        await table.gm.private.say("/games")
        await table.gm.private.tap("Зимовка")
        export = await table.gm.private.say("/export json")
        (folder / "own.jsonl").write_bytes(export.card.document.content)
        keep_json({"Бросить": winter.find("Бросить")[1].data}, folder / "forum_buttons.json")
    await keep_database(url, table.clock.now(), scratch, folder / "forum")


async def keep_database(url, now, scratch, name):
    async with Database(url) as db:
        await back_up(db, name.with_suffix(".backup"), now, lambda *_: None)
    with closing(sqlite3.connect(scratch / "sotka.db")) as connection:
        connection.execute("VACUUM INTO ?", [str(scratch / "sample.db")])
    name.with_suffix(".db.gz").write_bytes(gzip.compress((scratch / "sample.db").read_bytes()))


def keep_json(content, path):
    path.write_text(json.dumps(content, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")


target = Path(sys.argv[1])
target.mkdir()
for recording in (record, record_forum):
    with tempfile.TemporaryDirectory() as temporary:
        asyncio.run(recording(target, Path(temporary)))
