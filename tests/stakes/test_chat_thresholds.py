"""`/settings ставки`."""

from tests.support.table import labels


async def test_new_thresholds_spare_open_conflicts_and_requests(game):
    await game.anya.say("/stake большая +Меткий", dice=[11])
    await game.gm.say("/check Берта большая")
    assert "40 / 60 / 80 → 50 / 70 / 90" in await game.gm.say("/settings ставки 50 70 90")
    assert "Успех" in await game.anya.say("/reroll класс", dice=[50])
    answer = await game.borya.tap("Бросить · 41%", dice=[60])
    assert "против 60" in answer and "Успех" in answer
    answer = await game.borya.say("/stake большая", dice=[69])
    assert "против 70" in answer and "Класс · 31%" in answer.labels
    await game.assert_projections_match_the_log()


async def test_pads_typed_thresholds_and_help_follow_until_the_undo(game):
    pad = (await game.gm.say("/pad")).card
    await game.gm.say("/settings")
    await game.gm.tap("Ставки")
    await game.gm.tap("Другие числа")
    await game.gm.answer("малая 60+, олл-ин 100, большая 80")
    assert "Большая 80+ · 21%" in labels(pad)
    assert "Большая ставка" in await game.borya.tap("Большая", on=pad, dice=[90])
    assert "Малая ставка" in await game.borya.say("/stake 60+", dice=[90])
    assert "Олл-ин" in await game.borya.say("/stake 100+", dice=[100])
    assert "большая — 80+" in await game.borya.say("/stake 40+")
    assert "Шанс: 21%" in await game.borya.say("/odds большая")
    assert "Большая, 80+" in await game.borya.say("/rules ставки")
    assert "большая — на 80+" in await game.borya.say("/help stake")
    await game.gm.say("/undo 4")
    assert "Большая 60+ · 41%" in labels(pad)


async def test_bad_thresholds_get_their_cause(game):
    for typed, cause in (
        ("70 50 90", "должны расти"),
        ("50 50 90", "должны расти"),
        ("0 50 90", "от 1 до 100"),
        ("-5 50 90", "от 1 до 100"),
        ("50 70 101", "от 1 до 100"),
        ("50 70", "три числа"),
        ("10.50 70", "три числа"),
        ("50 70 90 95", "три числа"),
        ("средняя 50 70 90", "Не знаю ставки"),
    ):
        assert cause in await game.gm.say(f"/settings ставки {typed}"), typed
    assert "мастер" in await game.anya.say("/settings ставки 50 70 90")
    assert "малая — 40+" in await game.anya.say("/settings")
