"""A large game costs what its size does, and its chat plays on while it is exported or imported."""

import asyncio
from collections import Counter

import pytest
from sqlalchemy import select, update

from domain.game import visibility
from domain.game.events import GM, PUBLIC
from domain.game.piles import Lot
from domain.game.things import ChangeStash, ChangeThings
from domain.game.undo import Undo
from domain.prison.health import Wound
from domain.prison.sheets import WriteSheet
from domain.prison.system import PRISON as PRISON_RULES
from eventstore import games, jobs, schema, tallies, wordings
from eventstore.codec import Codec
from eventstore.database import Database
from eventstore.projections import SNAPSHOT_VERSION
from tests.chronicle.evenings import PRISON, play
from tests.chronicle.logfiles import CATALOGUE, exported, import_file, stored_story, written
from tests.chronicle.random_games import random_prison, random_stakes
from tests.simulation.rig import Rig
from tests.support.chats import elsewhere
from tests.support.story import Story
from tgbot.chronicle.export import command as export_command
from tgbot.chronicle.export import html_party
from tgbot.chronicle.export.formats import Format
from tgbot.chronicle.export.source import Source
from tgbot.chronicle.export.story import beats
from tgbot.chronicle.history import finding
from tgbot.chronicle.importing import command as import_command
from tgbot.engine import unit_of_work
from tgbot.game.stage import stage_for


@pytest.fixture
def calls(monkeypatch):
    """Counts the calls of the functions that it is given, by their names."""

    class Calls(Counter):
        def watch(self, owner, name):
            real = getattr(owner, name)

            def counted(*arguments):
                self[name] += 1
                return real(*arguments)

            monkeypatch.setattr(owner, name, counted)

    return Calls()


async def test_a_change_costs_the_same_in_a_cast_ten_times_as_large(db, tmp_path, calls):
    calls.watch(html_party, "sheet_of")
    calls.watch(visibility, "_character")
    costs = []
    for size in (3, 30):
        story = Story(PRISON_RULES)
        for who in range(1, size + 1):
            story.do(WriteSheet((f"Зэк {who}",)))
            story.do(ChangeThings(who, ("пайка",)))
            story.do(ChangeStash((Lot("ложка"),)))
            story.do(Undo(story.do(Wound((who,))).number))
        log = await stored_story(db, story)
        calls.clear()
        await written(log, Format.HTML, story.now, PUBLIC)
        await import_file(db, await written(log, Format.JSON, story.now), tmp_path, story.now)
        costs.append(dict(calls))
    assert all(costs[1][name] <= 11 * cost for name, cost in costs[0].items()), costs


@pytest.mark.parametrize("played", [random_prison, random_stakes])
@pytest.mark.parametrize(("seed", "viewer"), [(0, PUBLIC), (1, GM)])
async def test_no_sheet_that_changes_is_left_undrawn(db, played, seed, viewer):
    story = played(seed)
    log, presenter = await stored_story(db, story), CATALOGUE.presenters[story.system.key]
    states = [
        game
        async for entry, game in log.walk()
        if visibility.view_action(game, entry.action, viewer)
    ]
    party, shown = html_party.Party(), {}
    told = beats(Source(log, presenter, await log.head(), viewer, story.now, None))
    for beat, game in zip([each async for each in told], states, strict=True):
        assert beat.stage == stage_for(presenter, game, viewer, {}, beat.action.at)
        party.follow(beat)
        shown |= party.changed_sheets(beat.stage)
        for who in {*shown, *beat.stage.world.characters}:
            assert shown[who] == html_party.sheet_of(beat.stage, who), beat.action


async def test_a_first_stats_reads_only_the_latest_rolls_even_after_an_upgrade(
    durable_table, monkeypatch, calls
):
    table = durable_table
    for module in (tallies, unit_of_work):
        monkeypatch.setattr(module, "TALLY_EVERY", 10)
    await play(table, PRISON)
    async with table.answering():
        for _ in range(60):
            table.anya.post("/roll сила")
    calls.watch(Codec, "load_event")
    assert "Лом · 60 кубиков" in await table.anya.say("/stats")
    assert calls["load_event"] < 10

    await table.stop()
    async with Database(table.settings["database_url"]) as db:
        async with db.writing() as connection:
            await connection.execute(schema.tallies.delete())
            await connection.execute(update(schema.snapshots).values(version=1, state=""))
        await table.start()
        assert await db.rows(select(schema.snapshots.c.version)) == [(SNAPSHOT_VERSION,)]
    calls.clear()
    assert "Лом · 60 кубиков" in await table.anya.say("/stats")
    assert calls["load_event"] < 50  # The game is loaded too.
    await table.assert_projections_match_the_log()


async def test_a_long_games_words_are_ready_before_its_first_search(
    sqlite_url, tmp_path, monkeypatch, calls
):
    monkeypatch.setattr(wordings, "MOST_LEFT_UNWORDED", 5)
    async with Rig(sqlite_url, tmp_path) as table:
        await play(table, PRISON, "anya: /roll сила каптёрка", *["anya: /roll прон"] * 3)
        await table.pass_time(3600, hops=1)
        while not table.bot.idle:  # Its commits do not wait at the turnstile.
            await asyncio.sleep(0.001)
            await table.settle()
        calls.watch(finding, "_all_words")
        assert "каптёрка" in await table.anya.say("/history Силище")
        assert not calls


class Gate:
    """Every export and import is long, and stands still at one step until it is let through."""

    def __init__(self, monkeypatch):
        self._monkeypatch, self.open, self.arrivals = monkeypatch, asyncio.Event(), 0
        monkeypatch.setattr(export_command, "LONG_LOG", 0)
        monkeypatch.setattr(import_command, "LONG_FILE", 0)

    def before(self, module, name):
        real = getattr(module, name)

        async def held(*arguments):
            self.arrivals += 1
            await self.open.wait()
            return await real(*arguments)

        self._monkeypatch.setattr(module, name, held)


async def heard(player, text, expected, **how):
    """Say something, and wait for these words rather than for the bot to be idle."""
    telegram = player.table.telegram
    seen = len(telegram.changes)
    player.post(text, **how)
    await player.table.until(lambda: any(expected in m.text for m in telegram.changes[seen:]))


async def released(table, gate):
    async with table.answering() as answer:
        gate.open.set()
    async with Database(table.settings["database_url"]) as db:
        assert await jobs.waiting(db) == []
    assert not list(table.settings["data_dir"].glob("outgoing/*"))
    return answer


def files(chat):
    return [message.document for message in chat.messages if message.document]


async def test_the_chat_plays_on_during_an_export_and_sees_how_far_it_is(table, monkeypatch):
    await play(table, PRISON)
    (gate := Gate(monkeypatch)).before(export_command, "write_export")
    await heard(table.vera, "/export bbcode", "⏳ Выгрузка игры · начинаю")  # New to the game.
    await heard(table.anya, "/roll сила", "🎲")
    for format in ("json", "html"):
        await heard(table.gm, f"/export {format}", "⏳")
    await heard(table.gm, "/export json", "Долгих дел в этом чате уже 3")
    assert gate.arrivals == 1

    table.clock.advance(3)
    calls = len(table.telegram.changes)
    await released(table, gate)
    assert [file.name.rpartition(".")[2] for file in files(table.chat)] == ["txt", "jsonl", "html"]
    assert table.transcript().count("✅ Выгрузка игры · готово") == 3
    assert len(table.telegram.changes) - calls == 3 + 3 + 1  # The one more is the percentage.


async def test_an_export_that_a_crash_cuts_short_is_sent_once(durable_table, monkeypatch):
    table = durable_table
    await play(table, PRISON, "gm aside: /secret note МАРКЕР", "gm aside: /export")
    (gate := Gate(monkeypatch)).before(export_command, "write_export")
    gm = table.gm.private
    message, button = gm.find("Журнал")
    press = table.telegram.press(message, gm.user, button)
    await table.until(lambda: gate.arrivals and press.answered)
    await table.crash()
    gate.open.set()
    await table.start()
    await released(table, gate)
    await table.restart()
    (file,) = files(gm.chat)
    assert "МАРКЕР" in file.content.decode()
    assert not files(table.chat) and "Выгрузка" not in table.transcript()


async def test_an_export_does_not_bring_back_one_who_asked_to_be_forgotten(table, monkeypatch):
    await play(table, PRISON, "anya: /forgetme")
    message, button = next((m, m.buttons[0][0]) for m in reversed(table.chat.messages) if m.buttons)
    (gate := Gate(monkeypatch)).before(export_command, "write_export")
    await heard(table.anya, "/export html", "⏳")
    press = table.telegram.press(message, table.anya.user, button)
    await table.until(lambda: press.answered)
    assert "не вышло" in await released(table, gate)
    async with Database(table.settings["database_url"]) as db:
        assert await games.of_user(db, table.anya.user.id) == []


@pytest.mark.parametrize("meanwhile", ["a crash", "a new game"])
async def test_an_import_makes_one_game_and_takes_no_chat_from_another(
    table, monkeypatch, meanwhile
):
    await play(table, PRISON)
    log, gm = await exported(table.gm.private), elsewhere(table.gm)
    (gate := Gate(monkeypatch)).before(import_command, "_adoption")
    await heard(gm, "/import", "⏳ Перенос игры", document=("game.jsonl", log))
    await table.until(lambda: gate.arrivals)
    await heard(gm, "/roll d6", "🎲")
    if meanwhile == "a crash":
        await table.crash()
        gate.open.set()
        await table.start()
    else:
        await heard(gm, "/newgame ставки", "Ставки")
    await released(table, gate)
    assert table.transcript(gm.chat).count("перенесена сюда") == (meanwhile == "a crash")
    assert ("Лом" in await gm.say("/party")) == (meanwhile == "a crash")
    async with Database(table.settings["database_url"]) as db:
        assert len(await games.every_game(db)) == 2
    await table.assert_projections_match_the_log()
