"""`/catchup`. Аня plays Лом, Боря Седой; Вера has no character."""

from tests.support.databases import statements_on
from tests.support.scenes import prison_scene


async def test_it_tells_what_followed_ones_last_move_and_what_is_owed(durable_table):
    table = await prison_scene(durable_table)
    gm, anya = table.gm, table.anya
    await gm.say("/wound Лом 1 давняя")
    await anya.say("/roll сила свой-бросок")
    quiet = await anya.say("/catchup")
    assert "ничего не произошло" in quiet and "ничего не ждут" in quiet
    for line in ("/cold Лом", "/item Лом +2 сигареты", "/weapon Лом заточка", "/undo 5"):
        await gm.say(line)
    await table.borya.say("/roll башка чужой-бросок")
    for line in ("/check все сила дверь", "/check Лом башка замок", "/check Кабан сила"):
        await gm.say(line)

    answer = await anya.say("/пропустила")
    assert len(answer.messages) == 1 and not answer.card.mentions
    assert "чужой-бросок" in answer and "свой-бросок" not in answer
    changes = answer.text.partition("Лом: что изменилось")[2]
    for told in ("Морозко: 0 → −1", "Здоровье: −1", "→ 0", "+сигареты ×2", "Оружие: заточка"):
        assert told in changes
    assert "Силище:" not in changes and "Седой —" not in changes and "Кабан —" not in changes
    assert len(answer.labels) == 2
    for label in answer.labels:
        assert "🎲 50" in (await anya.tap(label, answer, dice=[50])).popup
    assert "ничего не ждут" in await anya.say("/catchup")

    assert "Кабан — бросок" in await gm.say("/catchup")
    newcomer = await table.vera.say("/catchup")
    assert "Последнее, что было" in newcomer and "Создать персонажа" in newcomer.labels
    assert "чужой-бросок" in newcomer and "давняя" in await table.vera.tap("Раньше")


async def test_after_a_holiday_deadlines_are_shown_and_the_gm_gets_those_that_passed(table):
    await prison_scene(table)
    gm, anya = table.gm, table.anya
    await gm.say("/check Лом сила до 7 марта 21:00")
    await gm.say("/waiting Лом до 20 марта 12:00")
    await gm.say("/wound Седой 3")
    await anya.say("/away на неделю")
    table.clock.advance(3 * 24 * 3600)
    await table.wait(1)
    await anya.say("/away вернулась")
    owed = await anya.tap("Что было без меня")
    assert "Что было после вашего хода (№2" in owed and "Пост готов" in owed.labels
    assert "7 марта, 21:00 мск, прошёл" in owed and "20 марта, 12:00" in owed
    decisions = await gm.say("/catchup")
    assert "Дедлайн прошёл: проверка №5" in decisions and "решает мастер" in decisions
    assert "Сроки" in decisions.labels
    await gm.tap("Пропустить", decisions)
    assert "7 марта, 21:00 мск, прошёл" not in await anya.say("/catchup")


async def test_on_a_forum_each_stretch_of_the_story_names_its_scene(forum):
    await prison_scene(forum)
    yard, bath = (forum.gm.at(topic=forum.telegram.open_topic(forum.chat, name)) for name in "АБ")
    for gm, scene in ((yard, "Двор"), (bath, "Баня")):
        await gm.say(f"/scene {scene}: Лом\n/record вкл")
    await forum.anya.say("/roll сила")
    for gm, line in ((yard, "Идёт снег."), (bath, "Валит пар."), (yard, "/scene Плац: Лом")):
        await gm.say(line)
    story = await forum.anya.say("/catchup")
    assert "Баня\n💬 Валит пар." in story and "Плац\n№8" in story
    assert "2026\n💬 Идёт снег." in story, "it is not passed off as the later scene's"


async def test_secrets_are_told_in_private_and_leave_no_trace_in_the_group(table):
    await prison_scene(table)
    await table.anya.say("/roll сила")
    await table.borya.say("/roll сила")
    in_group = [(await each.say("/catchup")).text for each in (table.anya, table.gm)]
    await table.anya.private.say("/secret roll к100 подслушиваю")
    for line in ("/whisper Лом за тобой следят", "/secret item Лом +отмычка", "/secret npc Стукач"):
        await table.gm.private.say(line)
    await table.borya.private.say("/note тайник Седого")
    assert [(await each.say("/catchup")).text for each in (table.anya, table.gm)] == in_group
    own = await table.anya.private.say("/catchup")
    assert "за тобой следят" in own and "+отмычка" in own
    assert "Стукач" not in own and "тайник" not in own
    assert "тайник Седого" in await table.gm.private.say("/catchup")


async def test_a_long_absence_is_paged_at_a_cost_that_does_not_grow(table):
    gm, anya = table.gm, table.anya
    for line in ("/newgame ставки", "/settings персонажей 2", "/record вкл"):
        await gm.say(line)
    for line in ("/char Рик, плут 2", "/char Берта, воин 1"):
        await anya.say(line)
    for line in ("/vitality Рик -4", "/check Рик малая", "/kill Берта"):
        await gm.say(line)
    costs = []
    for posts in (range(10), range(10, 30)):
        for number in posts:
            gm.post(f"Пост {number}.")
        await table.settle()
        with statements_on(table.bot.current_run.services.db) as statements:
            answer = await anya.say("/catchup")
        costs.append(sum("FROM events" in each or "FROM history" in each for each in statements))
    assert 0 < costs[0] == costs[1]
    page, theirs = answer.messages
    assert "Жизненная сила: 10/10 → 6/10" in theirs.text and "Берта: что изменилось" in theirs.text
    read = page.text
    while any("Позже" in button.label for row in page.buttons for button in row):
        read += (await anya.tap("Позже", page)).text
    assert [read.count(f"Пост {number}.") for number in range(30)] == [1] * 30
    assert "🎲 99" in (await anya.tap("Бросить", theirs, dice=[99])).popup
