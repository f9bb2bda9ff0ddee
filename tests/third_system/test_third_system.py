"""A system that no shipped code has heard of gets every shared feature."""

import pytest

from tests.support.table import Table
from tests.third_system.presenter import COINS_PRESENTER
from tgbot.systems import PRESENTERS


@pytest.fixture
async def table(database_url, tmp_path, no_errors_logged):
    async with Table(database_url, tmp_path, presenters=(*PRESENTERS, COINS_PRESENTER)) as table:
        await table.gm.say("/newgame")
        await table.gm.tap("Орлянка")
        await table.anya.say("/char Ян")
        yield table


async def test_it_is_played_corrected_and_rebuilt_by_the_shared_commands(table):
    gm, anya = table.gm, table.anya
    assert "платить нечем" in await anya.say("/pay")

    await anya.say("/pad")
    assert "Ян · Монеты: 0 → 1" in await anya.tap("Подбросить", dice=[51])
    assert "Монеты: 0" in await gm.say("/undo 3")
    await gm.tap("Вернуть")

    await gm.say("/settings")
    await gm.tap("Выигрыш")
    await gm.tap("три")
    await gm.say("/check все")
    assert "Ян" in await gm.say("/waiting")
    assert "Провал" in await anya.tap("Бросить", dice=[45])
    assert "Монеты: 1 → 4" in await gm.say("/adjust 8 +10")

    await table.restart()
    assert "Ян · Монеты: 4" in await anya.say("/party")
    assert "Монеты: 1" in await anya.say("/sheet Ян №3")
    assert "Монеты: 1 → 4" in await anya.say("/history")
    assert "«Выигрыш»: три" in await anya.say("/rules монета")
    assert "«Ставки»" in await anya.say("/stake")
    await table.assert_projections_match_the_log()


async def test_its_hidden_numbers_stay_hidden(table):
    await table.gm.private.say("/npc Меняла")
    await table.gm.private.say("/roll Меняла", dice=[99])
    assert "Монеты: 1" in await table.gm.private.say("/sheet Меняла")
    assert "Монеты: ?" in await table.gm.say("/sheet Меняла")
    assert "→" not in table.transcript()
