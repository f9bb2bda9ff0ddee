"""What the cards of a GM's own rules tell a table that has not read the file."""

from domain.own import tracks
from tests.own.station import FILE

CAMP = """\
характеристики:
  Ловкость: 1
шкалы:
  Силы: 6
броски:
  проверка:
    кубики: к6 + значение
    сложность: 6
    исходы:
      Да: итог >= сложность
      Почти: итог >= сложность - 2
      Нет: иначе
  привал:
    кубики: к4
    исходы:
      Готово: иначе
    последствия:
      Готово: Силы +итог
"""


async def test_a_roll_for_its_number_alone_is_no_failure_and_a_difficulty_is_shown(table):
    gm, anya = table.gm, table.anya
    await gm.say(f"/newgame\n{CAMP}")
    await anya.say("/char Ива, силы 1/6")
    assert "Привал" in (await anya.say("/roll")).labels
    assert "🎲 3\nГотово\nИва · Силы: 1/6 → 4/6" in await anya.tap("Привал", dice=[3])
    for line in ("/odds привал", "/rules привал"):
        told = await anya.say(line)
        assert "Готово" in told and "❌" not in told and "Шанс" not in told
    assert "сложность 6 · итог 2 < 4" in await anya.say("/roll ловкость", dice=[1])
    assert "сложность 9 выбрал игрок" in await anya.say("/roll ловкость 9", dice=[1])
    assert "= 7\nитог 7 ≥ сложность 6\n" in await anya.say("/roll ловкость", dice=[6])
    assert "успехов: 1 из 3" in await gm.say("/session конец")


async def test_a_stat_a_track_and_its_greatest_value_are_told_apart(base):
    refused = await base.gm.say("/track Рик сила +5")
    assert "характеристика, а не шкала" in refused and not refused.labels
    assert "Здоровье (наибольшее): 10 → 12" in await base.gm.say("/здоровье Рик =8/12")


async def test_a_long_list_of_differences_hides_no_section_and_no_lost_number(base):
    stats = "".join(f"  Навык {n}: 1\n" for n in range(30))
    file = FILE.replace("  Внимательность: 30\n", stats).replace("  драка:", "  свалка:")
    asked = await base.gm.say(f"/rules\n{file}")
    assert "…и ещё 11 строк" in asked and "➖ драка" in asked
    assert "Рик · вне правил: Внимательность" in asked
    assert "Фото я не прочитаю" in await base.gm.say("/rules", photo=b"jpeg")


async def test_rules_sent_where_they_cannot_apply_are_not_passed_over(table):
    await table.gm.say("/newgame тюрячка")
    assert "с подписью /newgame" in await table.gm.say("/rules", document=("r.txt", CAMP.encode()))


async def test_a_stat_that_a_free_sheet_lacks_can_be_added_after_its_first_roll(table):
    gm, anya = table.gm, table.anya
    await gm.say("/newgame свободная")
    await gm.tap("2к6")
    await anya.say("/char Ива, ловкость 2")
    await anya.say("/roll ловкость")
    assert "впишет мастер" in await anya.say("/roll взлом")
    await gm.say("/roll Ива взлом")
    await gm.tap("Вписать характеристику")
    assert "Ива · Взлом: 1" in await gm.answer("взлом 1")


async def test_everyone_is_not_taken_for_a_name_that_looks_like_it(table):
    gm = table.gm
    file = CAMP.replace("шкалы:", "  Вес: 3\nшкалы:\n  Всеведение: 2")
    await gm.say(f"/newgame\n{file}")
    await table.anya.say("/char Ива")
    assert "Проверка: Ловкость" in await gm.say("/check все ловкость")
    assert "Проверка: Привал" in await gm.say("/check привал всем")
    assert "Проверка: Вес" in await gm.say("/check все вес")
    assert "Силы: 6/6 → 5/6" in await gm.say("/track все силы -1")
    assert "Что бросаем?" in await table.anya.say("/roll всё пропало")


async def test_a_name_may_be_as_long_as_a_characters(table):
    stat, track, roll = (
        f"{word} {'о' * (63 - len(word))}" for word in ("Ловкость", "Силы", "привал")
    )
    file = CAMP.replace("Ловкость", stat).replace("Силы", track).replace("привал", roll)
    assert "не длиннее 64" in await table.gm.say(f"/newgame\n{file.replace(stat, stat + 'о')}")
    await table.gm.say(f"/newgame\n{file}")
    assert f"{stat}: 3" in await table.anya.say(f"/char Ива, {stat} 3")
    await table.gm.say("/pad")
    assert f"+3 {stat}" in await table.anya.tap("Ловкость")
    await table.gm.say("/track Ива -2")
    assert f"{track}: 4/6 → 5/6" in await table.anya.tap("Привал", dice=[1])


async def test_a_deadline_that_has_no_room_is_told_of_and_can_be_started_later(base, monkeypatch):
    monkeypatch.setattr(tracks, "MOST_DEADLINES", 1)
    gm, warning = base.gm, "срок состояния «Ступор» не пущен: в игре их уже 1"
    await gm.private.say("/npc Тень")
    await gm.say("/нервы Рик =0")
    assert f"Берта · {warning}" in await gm.say("/нервы Берта =0")
    await gm.say("/нервы Тень =0")
    assert f"Тень · {warning}" in base.transcript(gm.private.chat)
    assert base.transcript().count(warning) == 1

    await gm.say("/sheet Берта")
    await gm.tap("Мастеру")
    assert warning in await gm.tap("Пустить срок")
    await gm.say("/нервы Рик +1")
    await gm.say("/sheet Берта")
    await gm.tap("Мастеру")
    assert "через 3 мин" in await gm.tap("Пустить срок")
