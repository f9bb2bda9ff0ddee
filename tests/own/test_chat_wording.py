"""Sloppy and unusual ways to say things in a game with its own rules."""

RULES = """/newgame
характеристики:
  Морское дело: 1
  Горное дело: 2
  Первая помощь: 3
шкалы:
  Здоровье: 5
состояния:
  Переохлаждение:
    если: Здоровье <= 1
    срок: 10 минут
броски:
  проверка:
    кубики: к6 + значение + поправка
    исходы:
      Успех: итог >= сложность
      Провал: иначе
"""


async def test_a_word_of_a_stats_name_and_a_difficulty_below_zero(table):
    anya = table.anya
    await table.gm.say(RULES)
    assert "Морское дело: 11" in await anya.say("/char Морской Волк, морское 11")
    for typed in ("сложность -1", "сл −1"):
        card = await anya.say(f"/roll морское {typed}", dice=[2])
        assert "Морское дело" in card and "сложность −1" in card
    assert "Горное дело" in await anya.say("/roll горное 11", dice=[2])
    assert (await anya.say("/roll дело 4")).labels[:2] == ["Морское дело", "Горное дело"]
    assert "🎲" not in await anya.say("/roll первая попытка")
    assert "минус или тире" in await anya.say("/roll помощь сложность-2")
    assert "сложность −2" in await anya.tap("Сложность −2", dice=[2])


async def test_an_entrance_starts_the_deadline_that_new_rules_gave(table):
    gm, name = table.gm, "Смотритель Северного маяка"
    await gm.say(RULES)
    await gm.private.say(f"/secret npc {name}")
    await gm.say(RULES.replace("/newgame", "/rules").replace("<= 1", "<= 5"))
    await gm.tap("Да, сменить правила")
    await gm.private.say(f"/check {name} горное 4")
    await gm.private.tap("Вывести и выполнить")
    assert (await gm.private.say("/timers")).labels[0].lower().endswith(": переохлаждение")
    await table.assert_projections_match_the_log()
