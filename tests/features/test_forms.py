"""Pasted forms and descriptions, through the bot."""

import pytest

from tests.support.chats import elsewhere
from tests.support.scenes import prison_scene

FORMS = {
    "тюрячка": "Имя: Лом\nВозраст: 34\nКаста: пария\nСилище: 20\nПронырливость: -10",
    "ставки": "Имя: Лом\nВозраст: 34\nКласс: плут 2\nНавыки: взлом 2 (замки, сейфы), бег 1\n"
    "Перки: +5 к торгу, Меткий +10 (стрельба)\nМалусы: боится темноты -10\nЖС: 8/12",
}
SHORT = {"тюрячка": "хитр 10", "ставки": "навыки: яды 2"}


@pytest.fixture(params=FORMS)
async def system(request, table):
    await table.gm.say(f"/newgame {request.param}")
    await table.anya.say("/char")
    assert "в описание: «Возраст: 34»" in await table.anya.answer(FORMS[request.param])
    return request.param


async def test_the_bots_own_sheet_pastes_back(table, system):
    await table.anya.say("/item +верёвка")
    sheet = (await table.anya.say("/sheet")).text
    assert "⚠️" not in await table.anya.say(f"/char {sheet}")
    assert (await table.anya.say("/sheet")).text == sheet
    assert "⚠️" not in await table.borya.say(f"/char {sheet.replace('Лом', 'Жук')}")
    copy = (await table.borya.say("/sheet")).text
    assert copy.splitlines() == ["Жук · играет Боря", *sheet.splitlines()[1:]]
    assert "описания пока нет" in await table.borya.say("/bio")


async def test_a_whole_form_replaces_the_sheet_and_a_short_line_does_not(table, system):
    await table.anya.say(f"/char {SHORT[system]}")
    sheet = await table.anya.say("/sheet")
    assert "Силище: +20" in sheet or "взлом 2" in sheet
    again = await table.anya.say(f"/char {FORMS[system].replace('34', '35')}")
    assert "Хитрожопость: +10 → 0" in again or "− навык яды 2" in again
    assert "прежнее описание заменено: «Возраст: 35»" in again
    await table.anya.tap("Вернуть прежнее")
    await table.anya.say("/char рост 180 см")
    assert "Возраст: 34\nрост 180 см" in await table.anya.say("/bio")


async def test_a_second_character_is_asked_about_and_a_name_alone_renames(table, system):
    assert "Лом → Доцент" in await table.anya.say("/char Доцент")
    await table.anya.say(f"/char Студент, {SHORT[system]}")
    assert "Доцент → Студент" in await table.anya.tap("Переименовать")
    await table.anya.say(f"/char Профессор, {SHORT[system]}")
    await table.anya.tap("Новый персонаж")
    sheet = await table.anya.say("/sheet")
    assert "Профессор" in sheet and "+20" not in sheet and "взлом" not in sheet
    assert "Студент · без игрока" in await table.anya.say("/sheet Студент")


async def test_what_the_gm_changed_is_the_gms(table, system):
    order, cheat, stays = {
        "тюрячка": ("/caste Лом активист", "пария", "активисты"),
        "ставки": ("/vitality Лом -4", "жс 12", "4/12"),
    }[system]
    await table.gm.say(order)
    assert "менял мастер" in await table.anya.say(f"/char {cheat}")
    assert "менял мастер" in await table.anya.say(f"/char {FORMS[system]}\n{SHORT[system]}")
    await table.anya.tap("Записать остальное")
    sheet = await table.anya.say("/sheet")
    assert stays in sheet and ("Хитрожопость: +10" in sheet or "яды 2" in sheet)
    await table.gm.say("/undo 3")
    assert "менял мастер" not in await table.anya.say(f"/char {cheat}")


async def test_npcs_are_counted_and_an_order_is_not_a_name(table, system):
    assert "Вертухай-В" in await table.gm.say("/npc 3 вертухая")
    await table.gm.say("/npc Кабан")
    assert "не похоже на имя" in await table.gm.say("/npc убрать Кабан")
    assert "убрать" not in await table.gm.say("/party")
    asked = await table.gm.private.say(f"/npc Кабан, {SHORT[system]}")
    assert [message.chat for message in asked.messages] == [table.gm.private.chat]
    assert table.chat in [each.chat for each in (await table.gm.private.tap("в группу")).messages]


async def test_a_description_is_typed_replied_tapped_undone_and_forgotten(table):
    await prison_scene(table)
    await table.anya.say("/bio рыжая, тайно курит [[2к6]]")
    await table.borya.say("/sheet Лом")
    assert "рыжая, тайно курит [[2к6]]" in await table.borya.tap("Описание")
    assert "не ваш" in (await table.borya.tap("Убрать")).popup
    assert "только мастер" in await table.borya.say("/bio Лом трус")
    await table.anya.tap("Изменить")
    await table.anya.answer("шрам на щеке")
    await table.gm.say("/bio Кабану: огромный")
    assert "Кабан · описание\nогромный" in await table.anya.say("/описание Кабан")
    await table.borya.say("/bio", reply_to=table.borya.post("Сед как лунь."))
    assert "Сед как лунь." in await table.borya.say("/bio")
    assert "шрам на щеке" in await table.borya.say("/history шрам")
    page = (await table.borya.say("/export html")).messages[-1].document.content.decode()
    assert "шрам на щеке" in page

    removed = await table.anya.say("/bio убрать")
    assert "описания пока нет" in await table.anya.say("/bio")
    await table.gm.say("/undo", reply_to=removed.card)
    assert "шрам на щеке" in await table.anya.say("/bio")
    await table.anya.say("/forgetme")
    await table.anya.tap("Да")
    assert "описания пока нет" in await table.borya.say("/bio Лом")
    await table.assert_projections_match_the_log()


async def test_a_hidden_npcs_description_is_as_hidden_as_its_numbers(table, system):
    await table.gm.private.say("/npc Тень x2\nПриметы: маркерпримет")
    await table.gm.private.say("/bio Тень-А маркерописания")
    assert "маркерописания" in await table.gm.private.say("/bio Тень-А")
    for player in (table.anya, table.anya.private):
        for line in ("/bio Тень-А", "/history", "/replay 3", "/export json", "/export html"):
            answer = await player.say(line)
            files = (each.document.content.decode() for each in answer.messages if each.document)
            assert "маркер" not in answer.text + "".join(files), line
        assert "№" not in await player.say("/history маркерописания")
    assert "маркерпримет" not in table.transcript()

    log = (await table.gm.private.say("/export json")).messages[-1].document
    host = elsewhere(table.gm)
    await host.say("/import", document=(log.name, log.content))
    assert "Возраст: 34" in await host.say("/bio Лом")
    await host.say("/sheet Тень-Б")
    await host.tap("Мастеру")
    await host.tap("Открыть числа")
    assert "маркерпримет" in await host.say("/bio Тень-Б")


@pytest.mark.parametrize("prompted", [False, True])
async def test_a_long_table_keeps_its_cells_and_its_doubtful_line_is_named(table, prompted):
    form = f"Имя\tЛом\tсвой\nСилище\t20\nУдача\t15\nБиография\t{'Жил в Инте. ' * 50}"
    await table.gm.say("/newgame тюрячка")
    card = await table.anya.say("/char" if prompted else f"/char {form}")
    card = await table.anya.answer(form) if prompted else card
    assert "Лом · новый персонаж" in card and "Силище: +20" in card
    assert "только в описание:\n• «Удача: 15»" in card


async def test_a_player_describes_a_second_character_by_naming_it(yard):
    await yard.gm.say("/settings персонажей 2")
    await yard.anya.say("/char Щегол")
    assert "Щегол · в описание: «шрам»" in await yard.anya.say("/bio Щегол шрам")
    assert "Чужое описание" in await yard.anya.say("/bio Седой шрам")
