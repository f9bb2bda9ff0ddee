"""A GM's `/check` is over when its conflicts are, and its card shows the dice that stand."""

import pytest

from tests.support.table import labels


async def failed_check(game):
    request = (await game.gm.say("/check Берта большая")).card
    return request, await game.borya.tap("Бросить", dice=[11])


async def test_a_check_is_not_complete_while_its_failure_can_be_rerolled(game):
    request, answer = await failed_check(game)
    assert "завершена" not in answer
    assert "можно перебросить" in request.text

    assert "завершена" not in await game.borya.tap("Класс", dice=[12])
    assert "🎲 12" in request.text

    said = len(game.chat.messages)
    await game.borya.tap("Бой в строю", dice=[90])
    (news,) = game.chat.messages[said:]
    assert news.text == "📣 Проверка №4 завершена, Мастер\nБерта — ✅ Успех · большой выигрыш"
    assert news.mentions == [game.gm.user.id]
    assert "✅ Успех · большой выигрыш · №7\n🎲 90" in request.text
    await game.assert_projections_match_the_log()


async def test_a_check_won_at_once_is_one_message_that_calls_the_gm(game):
    await game.gm.say("/check Берта большая")
    said = len(game.chat.messages)
    await game.borya.tap("Бросить", dice=[90])
    (card,) = game.chat.messages[said:]
    assert "🎲 90" in card.text and "завершена" in card.text
    assert card.mentions == [game.gm.user.id]


@pytest.mark.parametrize(
    ("who", "line", "dice"),
    [
        ("borya", "/принять", []),
        ("borya", "/reroll бег", [12]),
        ("borya", "/stake малая", [90]),
        ("gm", "/chapter Переправа", []),
    ],
)
async def test_whatever_ends_the_conflict_completes_the_check_in_one_message(game, who, line, dice):
    request, _ = await failed_check(game)
    said = len(game.chat.messages)
    await getattr(game, who).say(line, dice=dice)
    _, news = game.chat.messages[said:]
    assert "Проверка №4 завершена" in news.text
    assert "❌ Провал · большой проигрыш" in request.text


async def test_a_check_of_several_waits_for_the_last_reroll(game):
    await game.gm.say("/check все большая Меткий")
    await game.borya.tap("Бросить", dice=[11])
    assert "завершена" not in await game.anya.tap("Бросить", dice=[90])
    done = await game.borya.tap("Принять")
    assert "Берта — ❌ Провал · большой проигрыш\nРик — ✅ Успех" in done


async def test_the_card_of_a_completed_check_follows_a_veto_and_its_undoing(game):
    request, _ = await failed_check(game)
    await game.borya.tap("Класс", dice=[90])
    await game.gm.tap("Вето")
    assert "можно перебросить · №5\n🎲 11" in request.text
    assert "завершена" not in await game.gm.say("/undo 7")
    assert "🎲 90" in request.text


async def test_a_stake_beside_a_request_asks_whether_it_is_the_answer(game):
    anya = game.anya
    request = (await game.gm.say("/check Рик большая замок")).card
    asked = await anya.say("/stake малая +Меткий")
    assert "Мастер ждёт ставку №4: Большая ставка против 60 · замок" in asked
    assert asked.labels[1:3] == ["Бросить №4 · 51%", "Нет, отдельная ставка · 71%"]
    assert "Малая ставка · №5\n🎲 40 +10" in await anya.tap("отдельная", dice=[40])
    assert "⏳ Рик" in request.text

    await anya.say("/pad")
    assert "Мастер ждёт" in await anya.tap("Малая")
    assert "Большая ставка от мастера" in await anya.tap("Бросить №4", dice=[60])
    assert not request.buttons


async def test_a_perk_costs_no_tap_until_it_is_wanted(game):
    anya = game.anya
    pad = await anya.say("/pad")
    assert "🎲 61 против 60" in await anya.tap("Большая", dice=[61])
    await anya.say("/stake")
    assert "🎲 62 против 60" in await anya.tap("Большая", dice=[62])
    await anya.tap("С перком", on=pad)
    await anya.tap("Меткий")
    assert "🎲 50 +10 Меткий" in await anya.tap("Большая 60+ · 51%", dice=[50])

    await game.gm.say("/check все большая")
    assert "🎲 63 против 60" in await anya.tap("Бросить", dice=[63])
    assert labels((await game.gm.say("/check Берта большая")).card) == [
        "Бросить · 41%",
        "Пропустить",
    ]
    for typed in (["/check все большая"], ["/check Рик большая", "/waiting"]):
        for line in typed:
            await game.gm.say(line)
        await anya.tap("С перком")
        await anya.tap("Меткий")
        assert "🎲 51 +10 Меткий" in await anya.tap("Бросить · 51%", dice=[51])


async def test_a_new_chapter_asks_about_open_checks(game):
    gm = game.gm
    first = (await gm.say("/check Берта малая")).card
    second = (await gm.say("/check Берта олл-ин мост")).card
    assert (await gm.say("/waiting")).labels == ["Бросить №4", "Бросить №5"]

    assert "№5 Берта: Олл-ин против 80 · мост" in await gm.say("/chapter Переправа")
    assert "Переправа" in await gm.tap("Оставить")
    assert first.buttons and second.buttons

    await gm.say("/chapter")
    await gm.tap("Начать главу")
    assert "Глава 2" in await gm.tap("Закрыть их")
    assert not first.buttons and "без броска" in second.text
    await gm.say("/undo 7")
    assert "Берта" in await gm.say("/waiting")
