"""The whole path, on both databases."""

from tests.support.scenes import prison_scene


async def test_an_evening_from_a_new_game_to_a_zashkvar_and_a_death(durable_table):
    table = await prison_scene(durable_table)
    gm, anya, borya = table.gm, table.anya, table.borya
    yard = table.telegram.open_topic(table.chat, "Двор")

    await gm.say("/wound Лом")
    rolled = await anya.say("/roll сила 60 ломаю дверь", dice=[47])
    assert rolled.text.splitlines() == [
        "Лом · ломаю дверь · №6",
        "🎲 47 +20 Силище −10 рана = 57 против 60 (выбор игрока)",
        "❌ Провал",
    ]
    await borya.say("/roll")
    assert "Успех" in (await borya.tap("Башковитость", dice=[50])).popup
    await gm.say("/authority Седой +1 разрулил")
    await gm.say("/zapadlo Седой +3 крысятничал")
    await gm.at(topic=yard).say("/wound Лом 2 заточка")
    await table.restart()

    (warning,) = (await table.wait(25)).messages
    assert warning.topic == yard and {anya.user.id, gm.user.id} == set(warning.mentions)
    death = await table.wait(5)
    assert (death.card.topic, "смерть" in death, "Успели" in death.labels) == (yard, True, True)
    assert not await table.wait(10)

    live = [(await gm.say(f"/sheet {name}")).text for name in ("Лом", "Седой")]
    assert (
        "Здоровье: −3" in live[0]
        and "Каста: парии" in live[1]
        and "Авторитет: 1" in live[1].replace("+", "")
    )
    for name in ("RollMade", "AuthorityChanged", "HealthLost", "ZashkvarApplied"):
        assert await table.events(name)
    await table.assert_projections_match_the_log()
    await table.restart()
    assert [(await gm.say(f"/sheet {name}")).text for name in ("Лом", "Седой")] == live


async def test_players_keep_to_their_own_commands_and_buttons(durable_table):
    table = await prison_scene(durable_table)
    assert "только мастер" in await table.anya.say("/wound Седой")
    await table.anya.say("/roll")
    menu, button = table.anya.find("Силище")
    foreign = await table.borya.press(menu, button)
    assert not foreign and "не для вас" in foreign.popup

    async with table.answering(dice=[47]):
        first, second = (table.telegram.press(menu, table.anya.user, button) for _ in range(2))
    assert "🎲 47" in first.text and "уже выбрали" in second.text
    assert "🎲 47" in menu.text and not menu.buttons
    assert (len(await table.events("RollMade")), await table.events("HealthLost")) == (1, [])
