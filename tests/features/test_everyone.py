"""A request to «все» goes to those who can answer it."""


async def test_a_request_to_everyone_passes_over_those_who_cannot_answer(table):
    gm = table.gm
    await gm.say("/newgame тюрячка")
    await table.anya.say("/char Лом")
    await table.borya.say("/char Щегол")
    await gm.say("/char Доцент")
    await gm.say("/wound Щегол 3")
    left_out = "Не участвуют: Щегол (не может действовать), Доцент (без игрока)"

    for line, *taps in (
        ("/check все башка",),
        ("/check все", "Силище"),
        ("/check", "Все игроки", "Холод"),
        ("/offence все режим",),
        ("/offence все", "Западло"),
    ):
        answer = await gm.say(line)
        for label in taps:
            answer = await gm.tap(label)
        assert left_out in answer, line
        assert [who for message in answer.messages for who in message.mentions] == [
            table.anya.user.id
        ]
        assert "завершена" in await table.anya.tap("%", dice=[95])

    assert "⏳ Щегол" in await gm.say("/check Лом Щегол Доцент башка")
    assert "Не участвует: Доцент" in await gm.say("/waiting все")
    await gm.say("/wound Лом 3")
    assert "Бросать некому" in await gm.say("/check все башка")
    healed = await gm.say("/heal все")
    assert "Лом" in healed and "Щегол" in healed
    await table.assert_projections_match_the_log()


async def test_a_stake_for_everyone_passes_over_the_unclaimed(table):
    await table.gm.say("/newgame ставки")
    await table.anya.say("/char Рик")
    await table.gm.say("/char Берта")
    await table.gm.say("/check все")
    assert "Не участвует: Берта (без игрока)" in await table.gm.tap("Малая")
    assert "завершена" in await table.anya.tap("Бросить", dice=[50])
