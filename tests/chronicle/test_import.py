"""A log becomes the same game elsewhere, or is refused whole."""

import codecs
import json
import re
from dataclasses import replace

import pytest

from domain.game.events import GM, PUBLIC
from eventstore.database import Database
from eventstore.log import GameLog
from eventstore.rebuild import differences
from tests.chronicle.evenings import PRISON, play
from tests.chronicle.logfiles import (
    PRISON_EVENING,
    STAKES_EVENING,
    exported,
    first,
    game_rows,
    import_file,
    joined,
    rechained,
    records,
    stored_story,
    written,
)
from tests.chronicle.random_games import random_prison, random_stakes
from tests.support.chats import elsewhere
from tgbot import markup
from tgbot.chronicle.export.formats import Format
from tgbot.chronicle.importing import command as import_command


async def imported(player, log):
    return await player.say("/import", document=("game.jsonl", log))


def unclaimed(world):
    return replace(
        world, characters={i: replace(c, owner=None) for i, c in world.characters.items()}
    )


@pytest.mark.parametrize("evening", [PRISON_EVENING, STAKES_EVENING], ids=["prison", "stakes"])
async def test_an_imported_game_is_the_same_game_paused(durable_table, evening):
    table = durable_table
    await play(table, evening)
    await table.wait(minutes=2)
    log, moment = await exported(table.gm.private), table.clock.now()
    table.clock.advance(30)
    host = elsewhere(table.vera)
    assert "перенесена" in await imported(host, log)

    async with table.logs() as logs:
        old, new = [(await each.head()).game for each in logs]
    assert new.world == unclaimed(old.world)
    assert new.ledger.clock.paused and new.ledger.clock.elapsed == old.ledger.clock.read(moment)
    assert (new.ledger.session, new.ledger.cast) == (old.ledger.session, old.ledger.cast)
    assert new.ledger.public_dice.commitment != old.ledger.public_dice.commitment
    assert "должок" in await host.say("/history должок")
    assert records(await exported(host.private))[1:][: log.count(b"\n") - 1] == records(log)[1:]
    await table.assert_projections_match_the_log()


async def test_the_new_table_claims_its_characters_and_plays_on(table):
    await play(table, PRISON_EVENING)
    host = elsewhere(table.vera)
    file = host.post("", document=("game.jsonl", await exported(table.gm.private)))
    welcome = await host.say("/import", reply_to=file)
    assert welcome.labels == ["Лом", "Седой"] and "Мастер: Вера" in welcome

    newcomer = table.player("Гриша").at(host.chat)
    await newcomer.tap("Лом")
    assert "Лом" in await newcomer.say("/roll сила")
    assert "Отменено" in await host.say("/undo 8")
    assert "тайно" not in (await exported(newcomer.private, "bbcode")).decode()
    links = re.findall(r"t\.me/c/\d+/\d+", (await exported(host, "html")).decode())
    assert len(links) == 3
    await table.restart()
    assert "играет Гриша" in await host.say("/sheet Лом")


async def test_what_was_open_in_a_topic_goes_on_in_a_chat_without_topics(forum):
    await play(forum, PRISON)
    gm = forum.gm.at(topic=forum.telegram.open_topic(forum.chat, "Карцер"))
    for command in ("/timers 2м обход", "/fight Лом Кабан"):
        await gm.say(command)
    await imported(host := elsewhere(forum.vera), await exported(gm.private))
    await host.say("/resume")
    await forum.wait(3)
    assert "обход" in host.chat.messages[-1].text
    assert "Лом — ход в бою" in await host.say("/waiting")


async def test_the_chat_gets_the_menu_of_the_imported_system(table):
    await play(table, STAKES_EVENING)
    await imported(host := elsewhere(table.vera), await exported(table.anya))
    assert "stake" in repr(table.telegram.menu(host.chat, host.user))


async def test_a_game_is_not_imported_over_a_running_one_nor_in_private(table):
    await play(table, PRISON_EVENING)
    log = await exported(table.gm)
    assert "уже идёт игра" in await imported(table.gm, log)
    assert "в группу" in await imported(table.gm.private, log)
    assert "/export json" in await table.vera.say("/import")
    await play(table, "gm: /endgame", "gm: [Да, завершить]")
    assert "перенесена" in await imported(table.gm, await exported(table.gm))
    assert "Часы снова идут" in await table.gm.say("/resume")


async def test_a_file_past_the_limit_is_refused_with_the_way_out(table, monkeypatch):
    monkeypatch.setattr(import_command, "LARGEST_FETCHED", 10)
    assert "sotka import" in await imported(table.gm, b"x" * 11)


async def test_a_code_gives_the_game_to_one_group_once(table, tmp_path):
    await play(table, PRISON_EVENING)
    async with Database(table.settings["database_url"]) as db:
        record = await import_file(db, await exported(table.gm), tmp_path, table.clock.now())
    host, rival = elsewhere(table.vera), elsewhere(table.borya)
    assert "Такого кода нет" in await host.say(f"/import {record.id}")
    assert "Мастер: Вера" in await host.say(f"/import {record.button_key.upper()}")
    assert "Такого кода нет" in await rival.say(f"/import {record.button_key}")
    assert "Часы снова идут" in await host.say("/resume")


async def test_a_resaved_log_imports_as_the_original(table):
    await play(table, PRISON_EVENING)
    log = await exported(table.gm.private)
    spellings = (
        codecs.BOM_UTF8 + log.replace(b"\n", b"\r\n"),
        b"\n" + log.replace(b"\n", b"\n \n"),
        log.rstrip(),
        log.decode().encode("utf-16"),
        "\n".join(json.dumps(line, sort_keys=True) for line in records(log)).encode(),
    )
    for spelling in spellings:
        assert "перенесена" in await imported(elsewhere(table.vera), spelling)
    async with table.logs() as logs:
        worlds = [unclaimed((await each.head()).game.world) for each in logs]
    assert worlds == worlds[:1] * 6


def spoilt_logs(log):
    """Each with the line and the cause that its refusal must name."""
    lines, last = log.splitlines(keepends=True), log.count(b"\n")
    yield b" ", 1, "файл пуст"
    yield "Список покупок\n".encode(), 1, "не журнал"
    yield b"[" * 100_000, 1, "не журнал"
    yield b"PK\x03\x04\xff", 1, "ZIP"
    yield b"<!doctype html>", 1, "хроника"
    yield log[:-20], last, "обрезан"
    yield b"".join(lines[:-2]), last - 1, "обрезан"
    yield log + lines[-1], last + 1, "лишняя строка"
    yield b"".join(lines[:6] + lines[7:]), 7, "удалена"
    yield b"".join([*lines[:3], b"x" * 2**21]), 4, "длиннее"
    yield log.decode().encode("cp1251", "replace"), 1, "UTF-8"
    yield log.replace("Лом".encode(), "Лох".encode()), 6, "изменена"
    yield log.replace(b'"version":1', b'"version":2', 1), 1, "более новой"
    yield log.replace(b"2026-03-06", b"2027-03-06", 1), 1, "заголовок изменён"
    yield rechained(records(log), system="chess"), 1, "«chess»"
    yield rechained(records(log)[:1] + records(log)[5:]), 2, "начинаться"

    header, abyss = log.partition(b"\n")[0], b"[" * 200_000 + b"]" * 200_000
    for ending in (b"", b"\n"):
        yield header + b"\n" + abyss + ending, 2, "вложенность"

    def forged(type, cause, data=None, **fields):
        own = records(log)
        event, place = first(own, type)
        event["data"] |= data or {}
        event |= fields
        return rechained(own), place, cause

    yield forged("HealthLost", "более новой", version=2)
    yield forged("HealthLost", "вложенность", {"reason": json.loads("[" * 64 + "]" * 64)})
    yield forged("CharacterCreated", "управляющие", {"name": "Л\x00м"})
    yield forged("CharacterCreated", "управляющие", {"name": markup.mention(1, "Лом")})
    yield forged("NoteAdded", "управляющие", post={"author": 1, "text": "\u202e"})
    yield forged("NoteAdded", "«by»", by=2**40)
    yield forged("NoteAdded", "не по порядку", number=1)
    yield forged("NoteAdded", "быть не могло", {"character": 99})
    yield forged("HealthLost", "быть не могло", {"character": 99})
    yield forged("HistoryCorrected", "ещё не было", {"undone": [500]})
    own = records(log)
    note, place = first(own, "NoteAdded")
    note |= {"type": "TimeZoneChosen", "data": {"before": "UTC", "after": "Mars/Olympus"}}
    yield rechained(own), place, "быть не могло"
    own = records(log)
    roll, place = first(own, "RollMade")
    roll["data"]["roll"]["total"] += 1
    yield joined(own), place, "изменена"
    yield rechained(own), place, "итог броска"


async def test_a_spoilt_log_is_refused_by_line_and_cause_and_leaves_nothing(durable_table):
    table, url = durable_table, durable_table.settings["database_url"]
    await play(table, PRISON_EVENING)
    log, host = await exported(table.gm.private), elsewhere(table.vera)
    before = await game_rows(url)
    for spoilt, line, cause in spoilt_logs(log):
        answer = await imported(host, spoilt)
        assert f"Строка {line}: " in answer and cause in answer, (line, cause, answer.text)
    assert await game_rows(url) == before
    assert not list(table.settings["data_dir"].glob("outgoing/*"))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("played", [random_prison, random_stakes])
async def test_random_play_exports_in_every_form_and_imports(db, tmp_path, played, seed):
    story = played(seed)
    log = await stored_story(db, story)
    for viewer in (PUBLIC, GM):
        file = await written(log, Format.JSON, story.now, viewer)
        record = await import_file(db, file, tmp_path, story.now)
        copy = GameLog(db, record.id, story.system)
        assert await differences(copy) == []
        assert b"<article" in await written(copy, Format.HTML, story.now)
    assert (await copy.head()).game.world == unclaimed(story.world)


async def test_a_public_log_says_whose_sheets_it_lacks(table):
    await play(table, "gm: /newgame тюрячка", "gm aside: /npc Петренко, охранник, сил 37")
    public, full = await exported(table.anya, "json"), await exported(table.gm.private, "json")
    for log, warned in ((public, True), (full, False)):
        host = elsewhere(table.gm)
        welcome = await host.say("/import", document=("log.jsonl", log))
        assert ("пусты: Петренко" in welcome and "/export json" in welcome) == warned
