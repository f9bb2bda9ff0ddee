"""Dice as the amount of a command."""

import re

from tests.chronicle.evenings import STAKES, play
from tests.chronicle.logfiles import exported


async def test_an_amount_is_rolled_logged_and_undone_with_its_command(yard):
    wounded = await yard.gm.say("/wound Лом 1d3 нож", dice=[2])
    assert wounded.text.startswith("🩸 Лом · Здоровье: 0 → −2 · нож · №5")
    assert wounded.text.endswith("1к3: 🎲 2 = 2")
    events = (await yard.actions())[-1].events
    assert [type(event).__name__ for event in events] == ["HealthLost", "RollMade"]
    assert "Здоровье: 0 → −1 · нож" in await yard.gm.say("/adjust 5 -1 ватник")
    assert "−1 ватник +2 от мастера = 3" in await yard.gm.say("/adjust 5 +2")
    for number in (7, 6, 5):
        await yard.gm.say(f"/undo {number}")
    assert "Здоровье: 0" in await yard.anya.say("/sheet")


async def test_every_command_of_the_prison_takes_dice(yard):
    for line, faces, expected in (
        ("/wound Лом на к2", [2], "Здоровье: 0 → −2 · №"),
        ("/heal Лом d2", [1], "−2 → −1"),
        ("/cold Лом 1d3", [2], "Морозко: 0 → −2"),
        ("/warm Лом 1d3", [1], "−2 → −1"),
        ("/cold Лом до 1d3", [2], "−1 → −2"),
        ("/authority Седой =2d6-7", [1, 2], "0 → −4"),
        ("/authority Седой +1d4", [3], "−4 → −1"),
        ("/zapadlo Седой 1d2", [2], "0 → 2"),
        ("/wound Седой 1d2, Кабан 1d3", [1, 2], "Кабан · Здоровье: 0 → −2"),
        ("/time 1к6 ч", [4], "+4 ч"),
        ("/timers 2d6 минут обход", [4, 5], "9 мин"),
    ):
        if line.startswith("/time "):
            await yard.gm.say("/warm Лом полностью")
        assert expected in await yard.gm.say(line, dice=faces), line


async def test_questions_and_refusals_come_before_the_die(yard):
    assert "Ранить: −1d3" in (await yard.gm.say("/wound Лом +1d3")).labels
    assert "Прибавить 1d4" in (await yard.gm.say("/authority Лом 1d4")).labels
    assert "0 → 3" in await yard.gm.tap("Ровно 1d4", dice=[3])
    assert "кубики или дни" in await yard.gm.say("/time 1d6ч")
    assert "+1 дн 6 ч" in await yard.gm.say("/time 1д6ч")
    await yard.gm.say("/timers 6ч обход")
    assert "Да, промотать" in (await yard.gm.say("/time к6 ч")).labels
    await yard.gm.say("/kill Кабан")
    yard.cup.faces = [1]
    yard.gm.post("/wound Кабан 1d3")
    await yard.settle()
    assert "нет в живых" in yard.chat.messages[-1].text and yard.cup.faces == [1]


async def test_a_result_out_of_range_counts_as_the_nearest_in_it(table):
    await play(table, STAKES)
    for line, faces, expected in (
        ("/vitality Берта -2d6+1", [1, 2], "10/10 → 6/10"),
        ("/vitality Берта -d4-3", [1], "в счёт идёт 0. Ничего не изменилось"),
        ("/vitality Берта =2d6", [6, 6], "в счёт идёт 10."),
        ("/level Берта +1d20", [20], "в счёт идёт 18."),
        ("/урон Рик пс d6", [3], "Психическая стойкость: 10/10 → 7/10"),
    ):
        assert expected in await table.gm.say(line, dice=faces), line


async def test_of_an_amount_for_a_hidden_npc_the_group_sees_only_the_dice(table):
    await play(table, STAKES, "gm aside: /npc Тень")
    assert "= 375" in await table.gm.private.say("/vitality Тень -1d6+370", dice=[5])
    assert table.chat.messages[-1].text.endswith("\n🎲 5")
    await table.gm.private.say("/adjust 5 +1")
    seen = table.transcript() + (await exported(table.anya)).decode()
    assert not re.search(r"(?<![\w.])37[056]\b", seen)
