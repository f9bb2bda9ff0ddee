"""What the group can and cannot learn of hidden sheets and secret stakes."""

import pytest

from domain.game.events import PUBLIC
from domain.game.visibility import view_action
from tests.support.leaks import written_out


@pytest.fixture
async def haunted(game):
    await game.gm.private.say("/npc Тень\nкласс: морок 2\nперки: Тихий +20\nмалусы: хромота -10")
    return game


async def test_a_hidden_malus_named_in_private_counts_and_stays_hidden(haunted):
    await haunted.gm.private.say("/check Тень большая хромота крадётся")
    assert "Провал" in (await haunted.gm.tap("Бросить", dice=[65])).popup
    await haunted.anya.say("/history")
    assert "хромота" not in haunted.transcript()
    async with haunted.logs() as (log,):
        game = (await log.head()).game
    assert "хромота" in written_out(await haunted.actions())
    seen = [view_action(game, action, PUBLIC) for action in await haunted.actions()]
    assert "хромота" not in written_out(seen)


async def test_a_hidden_trait_named_in_the_group_counts_too(haunted):
    assert "Успех" in await haunted.gm.say("/stake Тень малая тихий", dice=[20])
    assert "Провал" in await haunted.gm.say("/stake Тень малая бежит, хромота", dice=[49])
    await haunted.gm.say("/check Тень большая хромота")
    assert "Провал" in (await haunted.gm.tap("Бросить", dice=[69])).popup


@pytest.mark.parametrize("line", ["/жс Тень =15", "/level Тень 2", "/level Тень -3"])
async def test_no_refusal_betrays_a_hidden_number(haunted, line):
    assert "№5" in await haunted.gm.say(line)


@pytest.mark.parametrize("step", ["С1", "С2", "С3"])
async def test_revealing_any_step_shows_the_whole_conflict_and_the_true_pool(game, step):
    await game.anya.private.say("/secret stake большая +Меткий", dice=[5])
    await game.anya.private.tap("Класс", dice=[6])
    await game.anya.private.tap("Принять")
    await game.anya.say("/stake большая +Меткий", dice=[7])
    await game.anya.tap("Класс", dice=[90])
    assert "Пул: 1/2" in await game.anya.say("/sheet")

    assert (await game.gm.say(f"/reveal {step}")).text.count("🎲") == 2
    assert "Пул: 0/2" in await game.anya.say("/sheet")
    await game.gm.say("/undo 6")
    assert "Пул: 1/2" in await game.anya.say("/sheet")
    assert "Пул: 0/2" in await game.anya.private.say("/sheet")
