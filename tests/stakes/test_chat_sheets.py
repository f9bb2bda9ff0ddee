import random
import re

from tgbot.stakes.presenter import STAKES_PRESENTER


async def test_a_pasted_sheet_is_echoed_and_an_unknown_line_is_named(game):
    answer = await game.vera.say("/char Ива <b>Лесная\nкласс: следопыт 3\nумения: бег\nлюбит мёд")
    assert answer.card.text.splitlines() == [
        "👤 Ива <b>Лесная · новый персонаж · №4",
        "Класс: следопыт 3",
        "Пул: 3/3",
        "Жизненная сила: 10/10",
        "Психическая стойкость: 10/10",
        "Умения: бег 1",
        "📝 Ива <b>Лесная · в описание: «любит мёд»",
    ]
    assert "«не любит пчёл»" in await game.vera.say("/char Ива <b>Лесная\nне любит пчёл")


async def test_several_npcs_are_made_at_once_and_a_prepared_sheet_is_claimed(game):
    assert "Страж-В" in await game.gm.say("/npc Страж x3, солдат 2")
    assert "Пул: 2/2" in await game.gm.say("/sheet Страж-Б")
    await game.gm.say("/char Ива, следопыт 3")
    await game.vera.say("/char")
    await game.vera.tap("Ива")
    assert "Класс: следопыт 3" in await game.vera.say("/sheet")


async def test_a_class_change_asks_before_dropping_skills_and_the_plot_ends_it(game):
    await game.borya.say("/stake малая", dice=[99])
    assert "меняет только мастер" in await game.borya.say("/char навыки: яды 3")
    assert "бой в строю" in await game.borya.say("/char класс: лекарь")
    assert "Класс: солдат → лекарь" in await game.borya.tap("сменить класс")
    assert "Навыки" not in await game.borya.say("/sheet")
    await game.gm.say("/plot")
    assert "сменить нельзя" in await game.borya.say("/char класс: маг")


ORDERS = [
    ("/trait Рик навык фехтование 2", "+ навык фехтование 2"),
    ("/trait Рик +перк Зоркий +10 (поиск)", "+ перк Зоркий +10 (поиск)"),
    ("/черта Рику добавить малус хромой 5", "+ малус хромой −5"),
    ("/trait Рик карманник 3", "навык карманник: 2 → 3"),
    ("/trait Рик навык взлом +1", "навык взлом: 1 → 2"),
    ("/trait Рик Меткий +20 (луки)", "Меткий +10 (стрельба) → Меткий +20 (луки)"),
    ("/trait Рик -взлом", "− навык взлом 1"),
    ("/trait Рик убрать умение плавание", "− умение плавание 1"),
    ("/trait Рик бег 2", "«бег 2» — это…"),
    ("/trait Рик -полёт", "нет черты «полёт»"),
    ("/level Рик 3", "Уровень: 2 → 3"),
    ("/уровень всем +1 за мост", "Берта · Уровень: 1 → 2 · за мост"),
    ("/level Рик 99", "от 0 до 20"),
    ("/vitality Берте –4 копьё", "Жизненная сила: 10/10 → 6/10 · копьё"),
    ("/жс -2 Рику", "Рик · Жизненная сила: 10/10 → 8/10"),
    ("/жс Берта =8/12", "10/10 → 8/12"),
    ("/жс Берта =20", "больше наибольшего"),
    ("/жс Берта 4", "Отнять, прибавить или поставить ровно?"),
    ("/жс Берта копьё -4", "величина или часть пояснения?"),
    ("/npc Все", "Выберите другое имя"),
    ("/sanity все -1", "Берта · Психическая стойкость: 10/10 → 9/10"),
    ("/пс Рик -10", "На нуле"),
    ("/cold Рик", "из системы «Тюрячка»"),
]


async def test_a_gms_command_tells_what_changed_or_why_nothing_did(game):
    for typed, told in ORDERS:
        answer = await game.gm.say(typed)
        assert told in answer, typed
        if made := re.search(r" · №(\d+)", answer.text):
            assert "Отменено" in await game.gm.say(f"/undo {made[1]}")


async def test_nothing_shared_speaks_of_the_other_system(game):
    for line in ("/party", "/pad", "/waiting", "/rules", "/settings", "/help", "/sheet Рик"):
        await game.gm.say(line)
    await game.gm.tap("Мастеру")
    for word in ("каст", "холод", "морозко", "западло", "силище"):
        assert word not in game.transcript().lower()


WORDS = (
    *("Рик", "Берте", "все", "малая", "60+", "олл-ин", "+", "-", "=", "—", ",", ":", "(", "2"),
    *("-3", "8/12", "9" * 20, "Меткий", "+меткий", "-боится", "темноты", "навык", "класс"),
    *("убрать", "карманник", "№4", "С1", "ставка", "жс", "уровень", "\n", "x3", "#1", "ß", "İ"),
)


async def test_any_words_after_a_command_get_an_answer(game):
    pick = random.Random(1)
    names = [verb.name for verb in STAKES_PRESENTER.verbs if verb.summary]
    for _ in range(150):
        line = " ".join([f"/{pick.choice(names)}", *pick.choices(WORDS, k=pick.randrange(6))])
        assert await pick.choice([game.gm, game.gm, game.anya]).say(line), line


async def test_an_evening_of_two_chapters_is_played_by_taps_and_typed_names(durable_table):
    table = durable_table
    gm, anya = table.gm, table.anya

    async def taps(person, *labels, dice=()):
        for label in labels[:-1]:
            await person.tap(label)
        return await person.tap(labels[-1], dice=dice)

    await gm.say("/newgame")
    await gm.tap("Ставки")
    await anya.tap("Создать персонажа")
    await anya.answer("Ива")
    for button, name in [("Класс", "лучник"), ("+ Навык", "засада"), ("+ Перк", "Меткая")]:
        await taps(anya, "Изменить лист", button)
        await anya.answer(name)
    await taps(anya, "Изменить лист", "Изменить или убрать", "Засада", "2")
    await taps(anya, "Изменить лист", "Изменить или убрать", "Меткая", "+10")
    await gm.say("/plot")

    await anya.say("/pad")
    await taps(anya, "С перком", "Меткая", "Большая", dice=[20])
    await anya.tap("Класс", dice=[21])
    assert "большой выигрыш" in await anya.tap("Засада", dice=[50])

    await gm.say("/check")
    await taps(gm, "Ива", "Олл-ин")
    assert "Класс · 21%" not in (await taps(anya, "Бросить", dice=[3])).labels
    await anya.tap("Принять")
    await gm.say("/party")
    assert "10/10 → 7/10" in await taps(gm, "Ива", "Мастеру", "Жизненная сила", "−3")
    assert "1 → 2" in await taps(gm, "Ива", "Мастеру", "Уровень", "+1")

    await gm.say("/chapter")
    await gm.tap("с названием")
    assert "Глава 2 · Тот берег" in await gm.answer("Тот берег")
    await anya.say("/stake")
    await taps(anya, "Малая", dice=[4])
    await anya.tap("Класс", dice=[5])
    await taps(gm, "Вето", "Закрыть")

    sheet = await anya.say("/sheet")
    assert "Пул: 2/2\nЖизненная сила: 7/10" in sheet
    second = await anya.say("/history глава 2")
    assert "Малая ставка" in second
    assert "Большая ставка" not in second
    await table.assert_projections_match_the_log()


async def test_a_chapters_typed_number_is_its_number_and_not_its_title(game):
    assert "Глава 1 · Лес · №" in await game.gm.say("/глава 1. Лес")
    assert "Глава 2 · №" in await game.gm.say("/глава 2")
    assert "Глава 3 · Брод · №" in await game.gm.say("/chapter Глава 3 Брод")
    assert "следующая — 4-я" in await game.gm.say("/глава 3")
    assert "Глава 4 · 3 богатыря · №" in await game.gm.say("/глава 3 богатыря")


async def test_a_player_who_has_rolled_is_not_offered_a_level_with_the_class(game):
    await game.borya.say("/stake малая", dice=[90])
    await game.borya.say("/char")
    assert "Уровень теперь меняет только мастер" in await game.borya.tap("Класс")
