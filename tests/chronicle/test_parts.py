"""History, replay and exports of one scene, chapter or session."""

import re

from alembic import command

from domain.game.events import PUBLIC
from domain.game.scenes import OpenScene
from domain.game.undo import Undo
from domain.prison.checks import Check
from domain.prison.health import Wound
from domain.prison.rolling import Attempt
from domain.prison.state import Stat
from domain.stakes.chapters import StartChapter
from eventstore import history
from eventstore.database import Database
from eventstore.migrate import alembic_config, migrate
from eventstore.rebuild import differences
from tests.chronicle.evenings import PRISON, STAKES, numbers, play
from tests.chronicle.logfiles import stored_story
from tests.prison.yard import LOM, Yard
from tests.stakes.party import Party
from tests.support.story import START
from tests.support.table import Table
from tgbot.chronicle.export.part import part_of, read_part
from tgbot.chronicle.export.source import Source
from tgbot.chronicle.export.story import beats
from tgbot.game.stage import stage_for
from tgbot.systems import PRESENTERS


def marks(answer):
    """The reasons and posts that an answer or its file holds."""
    file = answer.card.document
    return set(re.findall(r"метка_(\w+)", file.content.decode() if file else answer.text))


async def test_a_scene_is_read_alone_here_and_after_an_import(sqlite_url, tmp_path, host):
    async with Table(sqlite_url, tmp_path, kind="forum") as table:
        yard, hut = (table.telegram.open_topic(table.chat, name) for name in "12")
        table.telegram.promote_bot(table.chat, table.gm.user)
        await play(table, PRISON)
        gm, anya = table.gm.at(topic=yard), table.anya.at(topic=yard)
        for person, line in (
            (anya, "/roll сила метка_ранняя"),
            (gm, "/scene Старый двор: Лом"),
            (table.gm.at(topic=hut), "/scene Барак: Седой"),
            (gm, "/record вкл"),
            (table.borya.at(topic=hut), "/roll сила метка_чужая"),
            (anya, "Лом молчит, метка_пост"),
            (anya, "/secret roll сила метка_тайная"),
            (gm, "/scene переименовать Двор"),
            (gm, "/scene Баня: Лом"),
            (anya, "/roll сила метка_поздняя"),
        ):
            await person.say(line)

        own = {"ранняя", "пост"}
        for line in (
            "/history сцена двора",
            "/export bbcode сцена «Двор»",
            "/export html сцена Дв",
        ):
            assert marks(await table.borya.say(line)) == own, line
            assert marks(await table.gm.private.say(line)) == own | {"тайная"}, line
        assert marks(await gm.say("/history посты сцена Двор")) == {"пост"}
        assert (
            "Седой"
            not in (await gm.say("/export сцена Двор bbcode")).card.document.content.decode()
        )
        assert "только целым" in await gm.say("/export json сцена Двор")
        assert "Не знаю сцены «Луна»" in await gm.say("/export bbcode сцена Луна")
        assert marks(await gm.tap("Барак")) == {"чужая"}

        assert numbers(await gm.say("/replay сцена Двор")) == ["5"]
        for label, number in (("Вперёд", "6"), ("⏭", "9"), ("Назад", "6"), ("⏮", "5")):
            assert numbers(await gm.tap(label)) == [number], label
        assert "начало: сцена «Двор»" in (await gm.tap("Назад")).popup

        printed = await host.run(
            "export", "барак", "сцена", "Баня", "--format", "bbcode", DATABASE_URL=sqlite_url
        )
        assert re.findall(r"метка_(\w+)", printed.out) == ["поздняя"]

        log = (await table.gm.private.say("/export json")).card.document.content
        forum = table.telegram.group("Новый форум", "forum", owner=table.gm.user)
        assert table.telegram.open_topic(forum, "Другая тема") == yard
        there = table.gm.at(forum, yard)
        await there.say("/import", document=("game.jsonl", log))
        assert "Седой" in await there.say("/item все +чай")
        await there.say("/roll к6 метка_новая")
        assert marks(await there.say("/history сцена Баня")) == {"поздняя"}
        assert "Участники: Лом" in await there.say("/scene Двор")
        assert marks(await there.say("/export bbcode сцена Двор")) == own | {"новая"}
        await table.assert_projections_match_the_log()


async def test_a_chapter_or_a_session_is_read_alone(table):
    await play(
        table,
        STAKES,
        "borya: /stake малая метка_первая 🎲 90",
        "gm: /chapter Мост",
        "gm: /vitality Рик -1 метка_вторая",
        "gm: /session начало",
        "gm: /chapter Город",
        "gm: /vitality Рик -1 метка_третья",
    )
    for line in ("/history глава 2", "/export html глава 2", "/экспорт текст 2 глава"):
        assert marks(await table.anya.say(line)) == {"вторая"}, line
    assert marks(await table.anya.say("/export bbcode сессия 1")) == {"первая", "вторая"}
    by_taps = ("anya: /export", "anya: [Глава]", "anya: [Глава 3]", "anya: [BBCode]")
    assert marks(await play(table, *by_taps)) == {"третья"}
    assert numbers(await play(table, "anya: /replay глава 1", "anya: [⏭]")) == ["4"]
    assert "такой нет" in await table.anya.say("/export html глава 4")
    assert "Сцен в этой игре пока нет" in await table.anya.say("/history сцена Двор")


async def test_a_part_is_told_as_in_the_whole_without_reading_the_rest(database_url):
    yard = Yard()
    yard.do(OpenScene("Двор"), scene=7)
    for _ in range(2):
        wound = yard.do(Wound((LOM,), 1), scene=7)
        for _ in range(400):
            yard.do(Check(LOM, Attempt(Stat.STRENGTH)), scene=8)
    yard.do(Undo(wound.number), scene=8)

    async with Database(database_url) as db:
        await migrate(db)
        log, presenter = await stored_story(db, yard), PRESENTERS[0]
        head, load, loaded = await log.head(), log.decode, []
        stage = stage_for(presenter, head.game, PUBLIC, {}, START)

        async def told(part):
            source = Source(log, presenter, head, PUBLIC, START, None, part=part)
            return [beat async for beat in beats(source) if beat.action.scene == 7]

        whole = await told(None)
        log.decode = lambda rows: loaded.extend(rows) or load(rows)
        assert await told(part_of(read_part("сцена Двор", stage), stage)) == whole
        assert [beat.undone for beat in whole] == [False, False, True]
        assert len(loaded) < head.seq / 2


async def test_an_earlier_releases_history_gets_its_chapters(database_url):
    party = Party()
    for number in range(11):
        party.do(StartChapter(f"[chapter:{number}]"))
    async with Database(database_url) as db:
        await migrate(db)
        log = await stored_story(db, party)
        async with db.writing() as connection:
            await connection.run_sync(lambda sync: command.downgrade(alembic_config(sync), "4"))
        await migrate(db)
        assert await differences(log) == []
        (found,) = await history.find(log, history.Search(PUBLIC, labels=(("chapter:11",),)), 9)
        assert found.action.events[0].number == 11


async def test_a_chapter_is_not_sought_as_a_word_in_a_game_that_has_none(table):
    await play(table, "gm: /newgame тюрячка", "anya: /d100 глава барака")
    for line in ("/history Глава 2", "/history 2 глава", "/replay глава 2", "/export html глава 2"):
        assert "Глав в этой игре нет" in await table.anya.say(line)
    assert numbers(await table.anya.say("/history глава")) == ["2"]
