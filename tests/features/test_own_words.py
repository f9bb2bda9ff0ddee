"""A group's own names for stats, castes and tracks."""

import re

import pytest

from tests.chronicle.logfiles import exported
from tests.support.chats import elsewhere
from tests.support.table import labels

PRISON = {
    "Силище": "Дурь",
    "Хитрожопость": "Сила ума",
    "работяги": "трудяги",
    "парии": "черти",
    "Авторитет": "Вес",
    "Здоровье": "Шкура",
    "Морозко": "Стужа",
    "Западло": "Позор",
    "Нарушение режима": "Взыскания",
}
OLD = re.compile("силищ|хитрожоп|работяг|пари[ий]|здоровь|морозко|западл|режим", re.IGNORECASE)


@pytest.fixture
async def yard(table):
    await table.gm.say("/newgame тюрячка")
    await table.anya.say("/char Лом, работяга, сил 20")
    return table


async def test_renamed_terms_are_typed_and_shown_everywhere(yard):
    gm, anya = yard.gm, yard.anya
    for old, new in PRISON.items():
        assert f"{old} → {new}" in await gm.say(f"/settings слово {old} {new}")
    made = await yard.borya.say("/char Щегол\nКаста: черти\nДурь: 5\nСила ума: 15")
    assert "Дурь: +5" in made and "Сила ума: +15" in made and "Каста: черти" in made

    for line in ("/roll дурью", "/дурь", "/roll сила", "/r Силище 60", "/roll d100 дурь"):
        assert "+20 Дурь" in await anya.say(line, dice=[47]), line
    assert "+15 Сила ума" in await yard.borya.say("/roll силу ума", dice=[47])
    assert "Дурь" in await anya.say("/roll 2d6+дурь", dice=[1, 2])
    for line, dice, shown in (
        ("/вес Лом +1", (), "Вес: 0 → 1"),
        ("/стужа Лом", (), "Стужа: 0 → −1"),
        ("/wound Лом 1, позор +1", (), "Шкура: 0 → −1"),
        ("/шкура Лом =-2", (), "Шкура: −1 → −2"),
        ("/здоровье Лом до 0", (), "Шкура: −2 → 0"),
        ("/шкура Лом -1d2", (2,), "Шкура: 0 → −2"),
        ("/шкура Лом +1 отлежался", (), "Шкура: −2 → −1 · отлежался"),
        ("/шкура Лом 1", (), "шкуры станет меньше или больше?"),
        ("/взыскания Лом +1", (), "Взыскания: 0 → 1"),
        ("/offence Лом взыскание", (), "косяк: взыскания"),
        ("/influence Лом трудяг", (50,), "+5 вес"),
        ("/influence Лом Щегол", (50,), "у касты «трудяги» этот бонус не действует на чертей"),
        ("/caste Щегол трудяга", (), "черти → трудяги"),
        ("/check Щегол стужа", (), "Холод"),
        ("/odds Лом дурь", (), "+20 Дурь"),
        ("/sheet Лом", (), "Позор: 1"),
        ("/party", (), "шкура −1"),
        ("/pad", (), "Пульт"),
        ("/roll Лом", (), "Что бросаем?"),
        ("/caste Лом", (), "трудяги"),
        ("/rules дурь", (), "Дурь — грубая мощь"),
        ("/rules позор", (), "от взысканий — Силой ума"),
        ("/rules шкура", (), "Срок при шкуре −3"),
        ("/help мастеру", (), "Засчитать позор"),
        ("/history шкура", (), "Шкура: 0 → −1"),
    ):
        answer = await gm.say(line, dice=dice)
        assert shown in answer, line
        assert not OLD.search(" ".join((answer.text, *answer.labels))), line
    assert "силище не поможет" in await anya.say("/roll дурь — силище не поможет", dice=[50])
    await yard.assert_projections_match_the_log()


async def test_a_taken_or_unfit_name_is_refused_with_the_cause(yard):
    await yard.anya.say("/macro тычок d6")
    for typed, cause in (
        ("Силище Ловкость", "это «Пронырливость»"),
        ("Силище мужики", "это «работяги»"),
        ("Силище Лом", "это персонаж Лом"),
        ("Силище Тычок", "это макрос"),
        ("Силище Сложно", "в командах"),
        ("Силище Бой", "команда /fight"),
        ("Силище Против", "служебное слово"),
        ("Силище 2d6", "без цифр"),
        (f"Силище {'Ы' * 25}", "до 24 знаков"),
        ("Харизма Шарм", "Переименовать можно: Силище"),
    ):
        assert cause in await yard.gm.say(f"/settings слово {typed}"), typed
    assert "мастер" in await yard.anya.say("/settings слово Силище Мощь")
    assert "Свои слова: нет" in await yard.anya.say("/settings")
    for typed in (
        "Силище Мощь",
        "работяги мужики",
        "авторитет Репутация",
        "Морозко Холод",
        "хп Раны",
    ):
        assert "Своё слово" in await yard.gm.say(f"/settings слово {typed}"), typed


async def test_buttons_and_searches_outlive_a_renaming_and_its_undo(yard):
    gm, anya = yard.gm, yard.anya
    await anya.say("/roll сила", dice=[47])
    assert "+20 Силище" in await gm.say("/history силище")
    pad = (await gm.say("/pad")).card
    await gm.say("/settings")
    await gm.tap("Свои слова")
    await gm.tap("Силище")
    assert "Силище → Дурь · №4" in await gm.answer("дурь")
    assert "Дурь" in labels(pad)
    for word in ("дурь", "силище"):
        assert "+20 Дурь" in await gm.say(f"/history {word}")
    menu = (await anya.say("/roll")).card

    await gm.say("/undo 4")
    assert "Силище" in labels(pad)
    assert "+20 Силище" in await anya.tap("Дурь", on=menu, dice=[47])

    await gm.say("/settings слово сила Дурь")
    await gm.say("/settings слово Дурь на «Напор»")
    assert "+20 Напор" in await anya.say("/roll дурь", dice=[47])
    assert "Напор → Силище" in await gm.say("/settings слово сброс")


async def test_the_tracks_of_stakes_are_renamed_too(table):
    gm = table.gm
    await gm.say("/newgame ставки")
    await gm.say("/settings слово Жизненная сила Кровь")
    await gm.say("/settings слово пс Сила воли")
    assert "Кровь: 8/12" in await table.anya.say("/char Рик\nнавыки: взлом 1\nКровь: 8/12")
    assert "«взлом» с листа" in await gm.say("/settings слово жс Взлом")
    assert "«Большая» в командах" in await gm.say("/settings слово жс Большая")
    assert "Кровь: 8/12 → 6/12" in await gm.say("/кровь Рик -2")
    assert "Сила воли: 10/10 → 9/10" in await gm.say("/сила воли Рик -1")
    assert "Сила воли: 9/10 → 7/10" in await gm.say("/wound Рик 2 силы воли")
    assert "Кровь 6/12 · Сила воли 7/10" in await gm.say("/party")
    assert "Кровь" in await table.anya.say("/roll d6+кровь", dice=[1])
    assert "Кровь отнимают раны" in await gm.say("/rules кровь")


async def test_own_words_reach_the_recap_the_chronicle_and_an_imported_game(yard):
    gm = yard.gm
    await gm.say("/session начало")
    await gm.say("/wound Лом")
    await gm.say("/settings слово Здоровье Шкура")
    await gm.say("/wound Лом")
    assert "Шкура: 0 → −2" in await gm.say("/session конец")
    page = (await exported(gm, "html")).decode()
    assert page.count("Здоровье") == page.count("Здоровье → Шкура")

    host = elsewhere(yard.vera)
    await host.say("/import", document=("game.jsonl", await exported(gm.private)))
    assert "Шкура: −2" in await host.say("/sheet Лом")
