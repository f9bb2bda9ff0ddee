"""«Успели» through the running bot."""


async def test_a_rescue_says_what_goes_on_and_lets_the_player_choose_whom_to_play(prison):
    for line in ("/cold Лом 3", "/wound Лом 3", "/time +31м"):
        await prison.gm.say(line)
    await prison.gm.tap("Да, промотать")
    await prison.anya.say("/char Шнырь")
    back = await prison.gm.tap("Успели")
    assert "Лом: смерть от холода — через 30 мин" in back and "Лом пока без игрока" in back
    assert back.labels == ["Играть: Лом", "Играть: Шнырь"]
    assert prison.anya.user.id in back.card.mentions
    assert not await prison.borya.tap("Играть: Лом")
    await prison.anya.tap("Играть: Лом")
    assert "Лом · играет Аня" in await prison.anya.say("/sheet")
    assert "уже сделан" in (await prison.anya.tap("Играть: Шнырь")).popup
    await prison.assert_projections_match_the_log()


async def test_a_rescue_says_that_another_death_stands(prison):
    await prison.gm.say("/cold Щегол 2")
    await prison.wait(minutes=60)
    await prison.gm.say("/kill Щегол обвал")
    rescued = await prison.gm.tap("Успели")
    assert "остаётся в силе" in rescued and "среди живых" not in rescued
