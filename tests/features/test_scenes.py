"""`/scene`, and what «все» and the buttons mean in one."""

import pytest

from tests.own.station import station_scene
from tests.support.scenes import prison_scene

ONLY = "Только те, кто в сцене «Двор»"


@pytest.fixture
async def forum(forum):
    forum.yard, forum.hut = (forum.telegram.open_topic(forum.chat, name) for name in "12")
    await prison_scene(forum)
    await forum.vera.say("/char Щегол")
    return forum


async def test_in_a_scene_everyone_and_the_buttons_mean_its_cast(forum):
    gm, in_yard = forum.gm, forum.gm.at(topic=forum.yard)
    assert "только мастер" in await forum.anya.say("/scene Двор: Лом")
    assert "Участники: Лом, Щегол и Кабан" in await in_yard.say("/scene Двор: Лом, Щегол, Кабан")
    await gm.at(topic=forum.hut).say("/scene Барак: Седой")

    for line in ("/check все сила", "/item все +чай", "/waiting все", "/time +1ч все", "/cold все"):
        card = (await in_yard.say(line)).card.text
        assert "Лом" in card and "Щегол" in card and card.count(ONLY) == 1, line
        assert "Седой" not in card, line
    assert ONLY in await forum.anya.at(topic=forum.yard).tap("Бросить", dice=[50])
    assert "Седой" in await gm.say("/item все +хлеб")
    assert ONLY not in await in_yard.say("/wound Седой")

    for line in ("/wound", "/sheet", "/fight", "/attack Кабан", "/give Лом → чай"):
        menu = await in_yard.say(line)
        assert ONLY in menu and "Щегол" in menu.labels and "Седой" not in menu.labels, line
        assert "Седой" in (await in_yard.tap("не из сцены")).labels, line
    await in_yard.say("/check")
    await in_yard.tap("Все игроки")
    assert "Седой" not in await in_yard.tap("Башковитость")

    await gm.at(topic=forum.hut).say("/check все сила")
    for line in ("/waiting", "/party"):
        text = (await gm.say(line)).card.text
        places = [text.index(word) for word in ("🎬 Двор", "Щегол", "🎬 Барак", "Седой")]
        assert places == sorted(places), text

    await gm.say("/item Седой +спички")
    assert (await forum.borya.private.say("/roll башка")).card.topic == forum.hut
    await forum.assert_projections_match_the_log()


async def test_a_card_names_its_scene_after_an_edit_and_the_history_has_no_hints(forum):
    gm, anya = forum.gm.at(topic=forum.yard), forum.anya.at(topic=forum.yard)
    assert "на кнопках только" in await gm.say("/scene Двор: Лом, Щегол")
    assert "на кнопках только" not in await anya.say("/history сцена Двор")
    for line, answer in (("/waiting все до завтра", "Пост готов"), ("/fight все", "Удар")):
        card = (await gm.say(line)).card
        await anya.tap(answer, card)
        assert card.edits and card.text.count(ONLY) == 1, line
    await gm.say("/fight Лом Седой")
    assert "Седой" in card.text and ONLY not in card.text


async def test_a_gms_own_rules_have_scenes_absences_and_catching_up(table):
    gm, anya, borya = (await station_scene(table)).gm, table.anya, table.borya
    await table.vera.say("/char Тень")
    await gm.say("/scene Двор: Рик, Берта")
    await borya.say("/away до 10 марта")
    asked = await gm.say("/check все ужас до завтра 20:00")
    assert ONLY in asked and "Берта (в отпуске)" in asked and "Тень" not in asked
    party = (await anya.say("/party")).card.text
    places = [party.index(word) for word in ("🎬 Двор", "Берта", "🏖", "Вне сцен", "Тень")]
    assert places == sorted(places), party

    await gm.say("/item Берта +фонарь")
    await gm.say("/waiting Берта до завтра 20:00")
    assert list((await table.skip(hours=20)).card.mentions) == [anya.user.id]
    await borya.say("/away вернулся")
    missed = await borya.tap("Что было без меня")
    assert "+фонарь" in missed.text.partition("Берта: что изменилось")[2]
    assert "готов" in await borya.tap("Пост готов", missed)
    assert "🎲" in await anya.tap("Бросить", await anya.say("/catchup"))
    await table.assert_projections_match_the_log()


async def test_a_scene_is_set_up_in_many_spellings(forum):
    gm = forum.gm.at(topic=forum.yard)
    await gm.private.say("/secret npc Стукач")
    for line, shown in (
        ("/сцена Двор — лом и щегол", "«Двор» · №6\nУчастники: Лом и Щегол"),
        ("/scene +Седой -Лом", "Лом и Щегол → Щегол и Седой"),
        ("/scene убрать Щегла", "→ Седой"),
        ("/scene Двор: все кроме Седого", "→ Лом и Щегол"),
        ("/scene Двор + Кабан", "→ Лом, Щегол и Кабан"),
        ("/scene Двор: Лом — Седой", "и так нет: Седой"),
        ("/scene Двор: Лом, Вася", "Не знаю персонажа «Вася»"),
        ("/scene Двор: Стукач", "Не знаю персонажа «Стукач»"),
        ("/scene переименовать в Плац", "«Двор» → «Плац»"),
        ("/scene Камера Лома", "Сцена «Камера Лома»\nУчастники: не заданы"),
        ("/scene Баня Лом Седой", "участники сцены или часть её названия?"),
        ("/scene Глава 2: подъём в 6:00:\n- Лом\n- @borya", "6:00»\nУчастники: Лом и Седой"),
        ("/scene «Конец пути»: Лом", "Сцена «Конец пути»"),
        ("/scene плац", "«Плац»\nУчастники: Лом, Щегол и Кабан"),
        ("/scene 🎲: Лом", "Назовите сцену словами"),
        (f"/scene {'я' * 65}: Лом", "не длиннее 64"),
        ("/scene закрыть Луну", "Не знаю сцены"),
        ("/scene закрыть", "«Плац» закрыта"),
        ("/scene +Лом", "Открытых сцен нет"),
    ):
        assert shown in await gm.say(line), line
    assert "открывают в группе" in await gm.private.say("/scene Чердак: Лом")

    await gm.say("/scene Плац")
    assert "в другой теме" in await gm.at(topic=forum.hut).say("/scene Плац: Седой")
    assert "перенесена" in await gm.tap("Перенести сюда")
    assert "Лом" in await gm.say("/check все сила")


async def test_a_group_without_topics_plays_its_scenes_in_turn_by_taps(table):
    gm = table.gm
    await gm.say("/newgame ставки")
    await table.anya.say("/char Рик")
    await table.borya.say("/char Берта")
    await gm.say("/scene")
    await gm.tap("Новая сцена")
    await gm.answer("Двор")
    for label in ("Участники", "Рик", "Берта", "Рик"):
        await gm.tap(label)
    assert "не заданы → Берта" in await gm.tap("Готово")
    for line in ("/check все малая", "/sanity все -1"):
        card = (await gm.say(line)).card.text
        assert ONLY in card and "Рик" not in card, line

    await gm.say("/scene")
    await gm.tap("Переименовать")
    assert "«Двор» → «Мост»" in await gm.answer("Мост")
    assert "Мост · здесь · Берта" in await table.anya.say("/scene")
    assert "только мастер" in (await table.anya.tap("Закрыть сцену")).popup
    await gm.tap("Закрыть сцену")
    assert "уже закрыта" in (await gm.tap("Закрыть сцену")).popup
    assert "Рик" in await gm.say("/sanity все -1")
