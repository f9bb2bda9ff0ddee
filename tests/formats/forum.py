"""The samples' forum: a game by a GM's own rules with all that a campaign keeps, and a topic's."""

from tests.support.pictures import picture

RULES = """название: Зимовка
характеристики:
  Выдержка: 40
шкалы:
  Тепло: Выдержка / 5
состояния:
  Замерзает:
    если: Тепло = 0
    срок: 1 час
    потом: смерть
броски:
  проверка:
    кубики: к100
    исходы:
      Успех: итог <= значение + поправка
      Провал: иначе
"""


def seats(table):
    """Аня in the scene's topic and in the other game's. The emulator's ids are always the same."""
    topics = (table.telegram.open_topic(table.chat, name) for name in ("Станция", "Ваншот"))
    return [table.anya.at(topic=topic) for topic in topics]


async def play(table):
    anya, aside = seats(table)
    gm = table.gm.at(topic=anya.topic)
    await table.gm.say(f"/newgame\n{RULES}")
    await anya.say("/char Радист, выдержка 50")
    await table.borya.say("/char Повар, выдержка 30")
    for player, line in (
        (gm, "/scene Станция: Радист, Повар"),
        (gm, "/record вкл"),
        (anya, "Радист крутит ручку настройки, но эфир пуст."),
        (anya, "/roll выдержка ловлю волну"),
        (anya, "/item +5 галет"),
        (anya, "/give Повару 2 галеты"),
        (anya, "/macro морзянка 2к6+1"),
        (gm, "/stash +3 свечи"),
        (gm, "/counter Буря 2/6"),
        (gm, "/track Радист тепло -3"),
        (gm.private, "/secret npc Медведь, выдержка 90"),
        (gm.private, "/whisper Радист за дверью кто-то есть"),
        (table.borya, "/away на месяц"),
        (gm, "/check Радист выдержка через 2 дня"),
    ):
        await player.say(line)
    await anya.say("/bio борода в инее", photo=picture())
    await table.gm.at(topic=aside.topic).say("/newgame ставки")
    await table.gm.tap("Только в этой теме")
    await aside.say("/char Рик\nкласс: плут 2")
    return anya


async def assert_game_is_whole(player):
    sheet = await player.say("/sheet Радист")
    assert all(part in sheet for part in ("Выдержка: 50", "Тепло: 7/10", "галеты ×3"))
    assert "Буря: 2/6" in await player.say("/counter")
    assert "свечи ×3" in await player.say("/stash")
    assert "эфир пуст" in await player.say("/history сцена Станция")
    assert "борода в инее" in await player.say("/bio Радист")
    assert "Медведь" not in await player.say("/party")
    assert "🎲" in await player.table.gm.at(topic=player.topic).say("/roll Повар выдержка")
