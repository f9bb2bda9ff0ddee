"""What users stored of a forum and of their own rules opens, whole, in this release."""

import json
from pathlib import Path

import pytest

from tests.formats.forum import assert_game_is_whole, seats
from tests.formats.samples import restored, unpack
from tests.support.table import Table
from tgbot.sandbox.emulator.model import Button

SAMPLES = sorted(file.parent for file in Path(__file__).parent.glob("v*/own.jsonl"))


@pytest.fixture(params=SAMPLES, ids=lambda folder: folder.name)
def sample(request):
    return request.param


async def assert_forum_is_whole(table, in_scene, aside):
    await assert_game_is_whole(in_scene)
    assert "🏖" in await in_scene.say("/party")
    assert "кто-то есть" in await table.gm.private.say("/notes")
    assert "Рик" in (party := await aside.say("/party")) and "Радист" not in party
    await table.assert_projections_match_the_log()


async def test_a_database_plays_on_with_its_topics_buttons_and_deadline(
    sample, tmp_path, sqlite_url, no_errors_logged
):
    unpack(sample / "forum.db.gz", sqlite_url)
    table = Table(sqlite_url, tmp_path, kind="forum")
    in_scene, aside = seats(table)
    table.telegram.restart_ids()
    old = Button("Бросить", json.loads((sample / "forum_buttons.json").read_text())["Бросить"])
    async with table:
        table.clock.advance(2 * 24 * 3600)
        late = await table.wait(1)
        assert "Бросить за него" in late.labels and late.card.topic == in_scene.topic
        assert "🎲" in (await in_scene.press(late.card, old)).popup
        await assert_forum_is_whole(table, in_scene, aside)


async def test_a_backup_restores_into_either_database(
    sample, tmp_path, empty_url, no_errors_logged
):
    assert (await restored(sample / "forum.backup", empty_url)).games == 2
    table = Table(empty_url, tmp_path, kind="forum")
    in_scene, aside = seats(table)
    table.telegram.restart_ids()
    async with table:
        await assert_forum_is_whole(table, in_scene, aside)


async def test_an_export_imports_with_its_rules(sample, table):
    await table.gm.say("/import", document=("log.jsonl", (sample / "own.jsonl").read_bytes()))
    await assert_game_is_whole(table.gm)
