"""What users stored with any release opens, whole, in this one."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from domain.prison.system import PRISON
from tests.formats.samples import restored, unpack
from tests.formats.shapes import breaks, event_shapes
from tests.support.table import Table
from tgbot.sandbox.emulator.model import Button

HERE = Path(__file__).parent
SAMPLES = sorted(HERE.glob("v*"))


@pytest.fixture(params=SAMPLES, ids=lambda folder: folder.name)
def sample(request):
    return request.param


def with_both_chats(table):
    """The emulator hands out the same ids as when the samples were made."""
    return table.anya, table.anya.at(table.telegram.group("Мост", owner=table.gm.user))


async def assert_prison_is_whole(player):
    assert "Силище: +20" in await player.say("/sheet Лом")
    assert "Каста: парии" in await player.say("/sheet Кабан")
    assert "Здоровье: −3" in await player.say("/sheet Седой")
    assert "обход" in await player.say("/timers")
    assert "две пайки" in await player.say("/history заметки")
    assert "Силище" in await player.say("/history Лом Силищем")


async def assert_stakes_is_whole(player):
    sheet = await player.say("/sheet Рик")
    assert "Пул: 1/2" in sheet and "Жизненная сила: 6/10" in sheet and "боится темноты" in sheet


def test_no_stored_name_is_gone_and_no_field_has_become_required(sample):
    today = event_shapes()
    for system, classes in json.loads((sample / "events.json").read_text()).items():
        assert breaks(classes, today[system]) == []


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        ({"Hit": "who! why where"}, []),
        ({"Hit": "who why", "Missed": "who!"}, []),
        ({"Hit": "who! reason"}, ["Hit"]),
        ({"Hit": "who!"}, ["Hit"]),
        ({"Hit": "who! why!"}, ["Hit"]),
        ({"Hit": "who! where! why"}, ["Hit"]),
        ({"Struck": "who! why"}, ["Hit"]),
    ],
)
def test_only_new_events_and_defaulted_fields_are_let_through(now, broken):
    assert breaks({"Hit": "who! why"}, now) == broken


def test_new_fields_change_no_hash_and_no_projection_of_old_games():
    """Release 1.0.0 gave these hashes. Its random play has undos, snapshots and veiled events."""
    samples = (HERE / "v1/sotka.db.gz", HERE / "recorded/random_play.db.gz")
    command = (sys.executable, "-m", "tests.formats.later_release", *samples)
    later = json.loads(subprocess.check_output(command, cwd=HERE.parents[1]))
    assert later["roll"]["novelty"] == later["roll"]["roll"]["novelty"] == 7
    hashes = json.loads((HERE / "recorded/hashes.json").read_text())
    assert later["exported"] == hashes
    assert later["imported"] == hashes
    assert later["differences"] == []


async def test_a_database_plays_on_with_its_letters_buttons_and_deadlines(
    sample, tmp_path, sqlite_url, no_errors_logged
):
    unpack(sample / "sotka.db.gz", sqlite_url)
    table = Table(sqlite_url, tmp_path)
    in_prison, at_stakes = with_both_chats(table)
    table.telegram.restart_ids()
    buttons = json.loads((sample / "buttons.json").read_text())
    async with table:
        await table.assert_projections_match_the_log()
        assert "не доставлено" in table.transcript()
        await assert_prison_is_whole(in_prison)
        await assert_stakes_is_whole(at_stakes)
        for player, label, result in (
            (in_prison, "Бросить", "🎲"),
            (in_prison, "пайка", "пайка"),
            (at_stakes, "Карманник", "🎲"),
        ):
            card = (await player.say("/start")).card
            pressed = await player.press(card, Button(label, buttons[label]))
            assert pressed and result in pressed.popup
        assert "смерть" in await table.wait(30)


async def test_an_old_game_can_keep_a_cast(sample, tmp_path, sqlite_url, no_errors_logged):
    unpack(sample / "sotka.db.gz", sqlite_url)
    table = Table(sqlite_url, tmp_path)
    with_both_chats(table)
    table.telegram.restart_ids()
    async with table:
        for line in ("/secret npc Стукач как Лом", "/retire Седой", "/reveal Стукач"):
            await table.gm.say(line)
        assert "Седой" not in await table.anya.say("/party")
        await table.gm.say("/reveal Стукач")
        assert "Силище: +20" in await table.anya.say("/sheet Стукач")
        assert "Отсчёт идёт дальше" in await table.gm.say("/retire вернуть Седого")
        await table.assert_projections_match_the_log()


async def test_an_old_game_and_its_buttons_play_on_beside_a_topics_own(
    sample, tmp_path, sqlite_url, no_errors_logged
):
    unpack(sample / "sotka.db.gz", sqlite_url)
    table = Table(sqlite_url, tmp_path, kind="forum")
    in_prison, _ = with_both_chats(table)
    table.telegram.restart_ids()
    old = Button("Бросить", json.loads((sample / "buttons.json").read_text())["Бросить"])
    async with table:
        in_topic = in_prison.at(topic=table.telegram.open_topic(table.chat, "Ваншот"))
        await in_topic.say("/newgame ставки")
        assert "№1" in await in_topic.tap("Только в этой теме")
        await assert_prison_is_whole(in_prison)
        assert "🎲" in (await in_prison.press(table.chat.messages[-1], old)).popup
        assert "Лом" not in await in_topic.say("/party")


async def test_a_backup_restores_into_either_database(
    sample, tmp_path, empty_url, no_errors_logged
):
    assert (await restored(sample / "sotka.backup", empty_url)).games == 2
    table = Table(empty_url, tmp_path)
    in_prison, at_stakes = with_both_chats(table)
    table.telegram.restart_ids()
    async with table:
        await assert_prison_is_whole(in_prison)
        await assert_stakes_is_whole(at_stakes)
        await table.assert_projections_match_the_log()


async def test_a_restore_reads_only_the_systems_that_it_is_given(sample, sqlite_url):
    outcome = await restored(sample / "sotka.backup", sqlite_url, systems={"prison": PRISON})
    assert (outcome.games, len(outcome.unreadable)) == (2, 1)


@pytest.mark.parametrize(
    ("system", "is_whole"), [("prison", assert_prison_is_whole), ("stakes", assert_stakes_is_whole)]
)
async def test_an_export_imports(sample, table, system, is_whole):
    log = (sample / f"{system}.jsonl").read_bytes()
    await table.gm.say("/import", document=("log.jsonl", log))
    await is_whole(table.anya)
    await table.gm.say("/settings слово здоровье Шкура")
    assert "шкура" in (await table.anya.say("/party")).text.lower()
