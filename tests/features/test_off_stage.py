"""An NPC of whom no player knows, and his entrance."""

import pytest

from tests.chronicle.evenings import PRISON, STAKES, play
from tests.support.chats import elsewhere
from tests.support.table import Table
from tests.third_system.presenter import COINS_PRESENTER

PREPARED = {
    PRISON: """
        gm aside: /secret npc Стукач, охранник, хитр 37
        gm aside: /npc Стукач, сил 5
        gm aside: /weapon Стукач шило
        gm aside: /secret wound Стукач
        gm aside: /roll Стукач хитр 🎲 60
    """,
    STAKES: """
        gm aside: /secret npc Стукач ¶ класс: плут 2 ¶ жс: 37
        gm aside: /vitality Стукач -1
        gm aside: /stake Стукач малая 🎲 10
        gm: /chapter Вторая
    """,
}
CARRIED = """
    gm aside: /item Стукач +пайка
    gm aside: /secret item Стукач +донос
    gm aside: /counter Стукач страх 2/6
    gm aside: /bio Стукач сутулый
"""


def in_group(table, answer):
    return [each for each in answer.messages if each.chat is table.chat]


@pytest.mark.parametrize("opening", PREPARED, ids=("prison", "stakes"))
async def test_he_is_prepared_in_secret_and_comes_on_whole(table, opening):
    gm = table.gm.private
    await play(table, opening, PREPARED[opening], CARRIED)
    assert "Стукач" not in table.transcript()
    before = (await gm.say("/sheet Стукач")).text.splitlines()[1:]

    entrance = await gm.tap("Вывести на сцену")
    (card,) = in_group(table, entrance)
    assert card.text.startswith("👤 Стукач · новый НПС выходит на сцену · №")
    assert "\n" not in card.text
    assert (await gm.say("/sheet Стукач")).text.splitlines()[1:] == before
    shown = await table.anya.say("/sheet Стукач")
    assert "пайка" in shown and "донос" not in shown and "37" not in shown
    assert "уже на сцене" in (await gm.tap("Вывести на сцену")).popup

    await play(table, "gm: /item Стукач -пайка", "gm: /reveal Стукач")
    shown = (await table.anya.say("/sheet Стукач")).text
    log = (await table.anya.say("/export json")).card.document
    assert "37" in shown and "донос" not in log.content.decode()
    host = elsewhere(table.gm)
    await host.say("/import", document=("game.jsonl", log.content))
    assert (await host.say("/sheet Стукач")).text == shown
    assert "Стукач" in await host.say("/replay Стукач")
    await table.assert_projections_match_the_log()


async def test_using_him_in_public_asks_first_and_in_private(table):
    await play(table, PRISON, "gm aside: /secret npc Стукач", "gm aside: /item Стукач +пайка")
    for line in (
        "/check Стукач сила",
        "/fight Лом Стукач",
        "/give Стукач Лому пайку",
        "/wound Лом Стукач",
        "/reveal С3",
    ):
        if "С3" in line:
            await table.gm.private.say("/roll Стукач хитр", dice=[50])
        answer = await table.gm.private.say(line)
        assert not in_group(table, answer) and "Вывести и выполнить" in answer.labels, line
    assert "увидят все" in await table.gm.private.say("/wound Лом — удар Стукача")

    answer = await table.gm.say("/fight Лом Стукач")
    assert ["кулисами" in each.text for each in in_group(table, answer)] == [False]
    await table.gm.private.tap("Вывести и выполнить")
    assert "выходит на сцену" in table.transcript()
    assert "Удар" in (await table.anya.say("/fight")).labels


async def test_a_name_that_a_player_has_taken_since_is_asked_for_again(table):
    await play(table, PRISON, "gm aside: /secret npc Стукач", "vera: /char Стукач")
    assert {"Стукач", "Стукач 🤫"} <= set((await table.gm.private.say("/wound Стукач")).labels)
    assert "уже занято" in await table.gm.private.say("/reveal Стукач")
    assert "Тихоня · новый НПС" in await table.gm.private.answer("Тихоня")
    assert "играет Вера" in await table.anya.say("/sheet Стукач")


async def test_his_deadlines_wait_for_his_entrance_which_can_be_undone(table):
    await play(table, PRISON, "gm aside: /secret npc Стукач", "gm aside: /wound Стукач 3")
    assert not await table.wait(minutes=31)
    assert "30 мин" in await table.gm.say("/reveal Стукач")
    await play(table, "gm: /undo 5")
    assert "Стукач" not in await table.anya.say("/party")
    assert "Стукач" in await table.anya.say("/history")
    assert "Стукач 🤫" in await table.gm.private.say("/party")


async def test_a_group_is_prepared_by_taps_and_comes_on_together(table):
    await play(table, PRISON, "gm aside: /secret", "gm aside: [НПС]")
    await table.gm.private.answer("Опер x2, охранник")
    await play(table, "gm aside: /weapon оперы дубинка", "gm aside: /npc Майор как Опер-А")
    assert "Опер" not in table.transcript() and "Майор" not in table.transcript()
    await table.gm.private.say("/reveal оперы")
    board = await table.anya.say("/party")
    assert "Опер-А" in board and "Опер-Б" in board and "Майор" not in board


async def test_a_system_that_knows_nothing_of_it_has_it_too(tmp_path, no_errors_logged):
    async with Table(
        f"sqlite:///{tmp_path / 'coins.db'}", tmp_path, presenters=(COINS_PRESENTER,)
    ) as table:
        await play(
            table,
            """
            gm: /newgame орлянка
            gm aside: /secret npc Меняла
            gm aside: /roll Меняла 🎲 60
            gm: /settings персонажей 2
            anya: /char Ян
            anya: /char Ива
            anya: /as Ива
            gm: /retire Ян
            """,
        )
        assert (await table.anya.say("/party")).labels == ["Ива"]
        await play(table, "gm: /reveal Меняла", "gm: /reveal Меняла")
        assert "Монеты: 1" in await table.anya.say("/sheet Меняла")


async def test_one_typed_in_the_group_opens_to_the_gm_alone(table):
    await play(table, PRISON, "gm: /secret npc Стукач")
    assert "Стукач" in (await table.gm.tap("Подсмотреть")).popup
    assert (await table.anya.tap("Подсмотреть")).popup == "Это не ваша тайна."


async def test_a_former_gm_no_longer_knows_of_him(table):
    await play(table, STAKES, "gm: /gm @anya", "anya aside: /secret npc Стукач, плут 1")
    await play(table, "anya aside: /stake Стукач малая 🎲 10", "gm: /gm снять @anya")
    for line in ("/party", "/waiting", "/history", "/stats"):
        assert "Стукач" not in await table.anya.private.say(line)
