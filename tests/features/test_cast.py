"""Retiring, copying, groups, several characters to a player, and a crowded table."""

import pytest

from tests.chronicle.evenings import PRISON, STAKES, play

GUARDS = "gm: /npc Вертухай x3, охранник"


async def test_the_retired_leave_the_table_and_return_with_their_deadlines(table):
    await play(table, PRISON, "gm: /fight Седой Кабан", "gm: /check все сила", "gm: /wound Лом 3")
    await table.wait(minutes=10)
    await play(table, "gm: /retire Лом", "gm: /npc убрать Кабан", "gm: [Убрать: Кабан]")
    board = await table.anya.say("/party")
    assert "Лом" not in board and "Кабан" not in board
    assert "Лом" not in await table.gm.say("/check все башка")
    assert "Кабан" not in (await table.gm.say("/wound")).labels
    assert "вне игры" in await table.gm.say("/wound Кабан")
    assert "новый НПС" in await table.anya.say("/history Кабан")
    assert not await table.wait(minutes=25)

    await table.gm.say("/sheet Лом")
    assert "мастер" in (await table.anya.tap("Вернуть")).popup.lower()
    assert "20 мин" in await table.gm.tap("Вернуть")
    assert "играет Аня" in await table.anya.say("/sheet")


async def test_a_player_who_has_made_another_keeps_that_one(table):
    await play(table, STAKES, "gm: /retire Берта", "anya: /char Ива", "gm: /retire вернуть Берту")
    assert "без игрока" in await table.anya.say("/sheet Берта")


async def test_a_group_goes_by_its_name_in_any_case(table):
    await play(table, PRISON, GUARDS, "gm: /kill Вертухай-В")
    for line in (
        "/weapon вертухаи дубинка",
        "/weapon вертухаям нож",
        "/wound вертухаев",
        "/heal Вертухаям",
        "/item вертухаям +ключи",
        "/check вертухаи сила",
        "/caste вертухаев работяги",
        "/time +1м вертухаям",
        "/fight Лом вертухаи",
    ):
        answer = await table.gm.say(line)
        assert "Вертухай-А" in answer and "Вертухай-Б" in answer and "№" in answer, line
    for name, group in (("Шнырь", "шныри"), ("Урка", "уркам"), ("Дежурный", "дежурных")):
        await table.gm.say(f"/npc {name} x2")
        assert f"{name}-А и {name}-Б" in await table.gm.say(f"/kill {group}")
    await play(table, "gm: /retire вертухаев")
    assert "Вертухай" not in await table.gm.say("/party")
    await play(table, "gm: /retire вернуть вертухаев")
    assert (await table.gm.say("/party")).text.count("Вертухай") == 3


@pytest.mark.parametrize(
    ("opening", "model"),
    [
        (PRISON, "gm: /npc Бык, охранник, сил 30\ngm: /weapon Бык труба урон 2"),
        (STAKES, "gm: /npc Бык ¶ класс: солдат 2 ¶ навыки: бой 1 ¶ жс: 14"),
    ],
    ids=("prison", "stakes"),
)
async def test_a_copy_has_its_models_sheet(table, opening, model):
    await play(table, opening, model, "gm: /npc Шнырь как Бык")
    await play(table, "gm: /sheet Бык", "gm: [Мастеру]", "gm: [Копия]")
    await table.gm.answer("Тень")
    sheets = [await table.gm.say(f"/sheet {name}") for name in ("Бык", "Шнырь", "Тень")]
    assert len({each.text.partition("\n")[2] for each in sheets}) == 1
    assert "уже занято" in await table.gm.say("/npc Шнырь как Бык")
    assert "Это всё имя" in (await table.gm.say("/npc Тихий как мышь")).labels


async def test_a_copy_may_differ_and_never_shows_hidden_numbers(table):
    await play(table, PRISON, "gm aside: /npc Кум, сил 37", "gm: /npc Зам как Кум, прон 5")
    await table.gm.say("/sheet Зам")
    assert "+37" not in table.transcript()
    sheet = await table.gm.private.say("/sheet Зам")
    assert "+37" in sheet and "+5" in sheet


async def test_a_player_with_two_is_asked_only_when_either_could_be_meant(table):
    anya = table.anya
    await play(table, PRISON, "gm: /settings персонажей 2", "anya: /char Щегол, прон 30")
    assert "не больше 2" in await anya.say("/char Третий")
    assert "Лом" in await anya.say("/roll сила", dice=[50])
    assert "Щегол" in await anya.say("/roll Щегол сила", dice=[50])
    assert "Щегол" in await anya.say("/versus Щегол Кабан сила", dice=[50, 40])
    await anya.say("/as Щегла")
    assert "Щегол" in await anya.say("/roll сила", dice=[50])
    assert "Лом" in await anya.say("/item Лом +пайка")
    assert "№" not in await anya.say("/as Седой")

    await table.gm.say("/check Лом сила")
    assert "Лом" in (await anya.tap("Бросить", dice=[50])).popup
    request = await table.gm.say("/check все башка")
    assert (await anya.tap("Бросить", request)).labels == ["Щегол", "Лом", "Отмена"]
    await anya.tap("Лом", dice=[50])
    assert "Щегол" in (await anya.tap("Бросить", request, dice=[50])).popup

    fight = await table.gm.say("/fight Лом Щегол Кабан")
    assert (await anya.tap("Ждать", fight)).labels == ["Лом", "Щегол", "Отмена"]


async def test_sixty_characters_come_in_pages_with_the_players_first(table):
    await play(table, STAKES, "gm: /npc Страж x57", "vera: /char Ива")
    page = await table.anya.say("/party")
    assert page.labels[:3] == ["Берта", "Рик", "Ива"] and len(page.text.splitlines()) <= 14
    names = page.labels[:-1]
    for number in (2, 3, 4, 5):
        page = await table.anya.tap(f"{number} из 5 ▶")
        names += (label for label in page.labels if " из " not in label)
    assert len(set(names)) == 60
