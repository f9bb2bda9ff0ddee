"""Things, prepared characters, the board, requests and time."""

import pytest


@pytest.mark.parametrize(
    ("typed", "things"),
    [
        ("/item Лом +пайка", "пайка"),
        ("/вещь Лому + пила-ножовка, мыло", "пила-ножовка, мыло"),
        ("/item +пайка, +спички\n+мыло", "пайка, спички, мыло"),
    ],
)
async def test_things_are_given_however_they_are_listed(yard, typed, things):
    await yard.anya.say(typed)
    assert f"Вещи: {things}" in await yard.anya.say("/sheet")


async def test_a_thing_is_not_lost_in_the_line_that_gains_it(yard):
    assert "нет вещи «пайку»" in await yard.anya.say("/item +пайка +2 папиросы, +спички –пайку")


async def test_things_by_buttons_and_only_ones_own(yard):
    await yard.anya.say("/item")
    await yard.anya.tap("Добавить")
    assert "пайка" in await yard.anya.answer("пайка")
    assert "не ваш" in await yard.borya.say("/item Лом -пайка")
    assert (await yard.gm.say("/item Лому пайку")).labels == ["Дать", "Забрать", "Отмена"]
    assert "больше нет: пайка" in await yard.gm.tap("Забрать")


async def test_the_limits_are_named(yard):
    assert "50" in await yard.anya.say("/item " + ", ".join(f"+вещь{n}" for n in range(51)))
    assert "64" in await yard.anya.say("/item +" + "я" * 65)
    assert "500" in await yard.anya.say("/roll сила " + "я" * 501)
    assert "100" in await yard.anya.say("/roll 50000000к100")
    assert "1000" in await yard.anya.say("/roll сила +1001")
    assert "1000" in await yard.anya.say("/roll d1001")
    assert "4096" in await yard.anya.say("/note " + "я" * 4097)
    assert len(await yard.actions()) == 4


async def test_a_game_holds_300_characters_and_the_board_is_paged(yard):
    for batch in "АБВГДЕЖЗИКЛМНОП":
        answer = await yard.gm.say(f"/npc Зек{batch} x20")
    assert "300" in answer
    assert "/party 2" in await yard.gm.say("/party")
    assert "ЗекО" in await yard.gm.say("/party 24")


async def test_a_prepared_character_is_claimed_once(yard):
    prepared = await yard.gm.say("/char Щегол, пария")
    assert "уже есть персонаж" in (await yard.anya.tap("Взять себе", on=prepared)).popup
    assert "никто → Вера" in await yard.vera.tap("Взять себе", on=prepared)
    assert "занят" in (await yard.player("Глеб").tap("Взять себе", on=prepared)).popup


async def test_the_dead_keep_their_sheet_and_their_player_makes_another(yard):
    await yard.gm.say("/kill Лом завалило")
    assert "Смерть" in await yard.anya.say("/sheet Лом")
    await yard.anya.say("/char Щегол")
    await yard.gm.say("/revive")
    await yard.gm.tap("Лом")
    assert "Лом · без игрока" in await yard.gm.say("/sheet Лом")


async def test_the_board_is_pinned_keeps_itself_current_and_opens_sheets(yard):
    yard.telegram.promote_bot(yard.chat, yard.gm.user)
    board = (await yard.anya.say("/party")).card
    await yard.restart()
    await yard.gm.say("/wound Лом 3")
    await yard.gm.say("/check Седой башка")
    assert board.pinned and "в 21:30" in board.text and "Ждём хода: Седой" in board.text
    assert "Силище: +20" in await yard.borya.tap("Лом", on=board)


async def test_the_gms_controls_open_from_a_sheet_for_the_gm_alone(yard):
    await yard.anya.say("/sheet")
    assert "только мастер" in (await yard.anya.tap("Мастеру")).popup
    await yard.gm.tap("Мастеру")
    await yard.gm.tap("Имя")
    assert "Лом → Ломик" in await yard.gm.answer("Ломик")


async def test_a_request_fills_in_on_one_card_and_its_end_is_news(yard):
    card = (await yard.gm.say("/check все башка")).card
    assert set(card.mentions) == {yard.anya.user.id, yard.borya.user.id}
    assert "не для вас" in (await yard.vera.tap("Бросить")).popup
    assert (await yard.anya.tap("Бросить", dice=[61])).messages == [card]
    assert "🎲 61" in card.text and "уже сделан" in (await yard.anya.tap("Бросить")).popup
    assert (await yard.gm.say("/waiting")).card.mentions == [yard.borya.user.id]
    done = await yard.gm.tap("Бросить", dice=[12])
    assert "завершена" in done and done.card.mentions == [yard.gm.user.id]
    assert "🎲 12" in card.text and not card.buttons
    assert "Никого" in await yard.gm.say("/waiting")


async def test_a_gm_skips_the_absent_or_asks_for_a_post(yard):
    card = (await yard.gm.say("/check все сила")).card
    await yard.gm.tap("Пропустить")
    await yard.gm.tap("Всех")
    assert card.text.count("без броска") == 2
    asked = await yard.gm.private.say("/waiting Лом")
    assert [m.mentions for m in asked.messages if m.chat is yard.chat] == [[yard.anya.user.id]]


async def test_the_pad_counts_the_same_tap_once_in_three_seconds(yard):
    await yard.gm.say("/pad")
    await yard.anya.tap("Силище", dice=[11])
    assert not await yard.anya.tap("Силище")
    await yard.borya.tap("Силище", dice=[22])
    await yard.wait(seconds=3)
    await yard.anya.tap("Силище", dice=[33])
    assert [event.roll.character for event in await yard.events("RollMade")] == [1, 2, 1]


async def test_a_skip_that_crosses_a_deadline_shows_what_would_happen(yard):
    await yard.gm.say("/wound Лом 3")
    assert "+20 мин" in await yard.gm.say("/time +20м")
    assert "Срок вышел" not in await yard.gm.say("/time +8ч Седой")
    assert "смерть" in await yard.gm.say("/время +полчаса")
    assert await yard.events("CharacterDied") == []
    await yard.gm.tap("Да, промотать")
    assert "снова среди живых" in await yard.gm.tap("Успели")


async def test_timers_are_set_extended_and_cancelled(yard):
    await yard.gm.say("/timers 15м обход")
    await yard.gm.say("/wound Лом 3")
    assert "только мастер" in await yard.anya.say("/timers Лом отмена")
    assert "через 40 мин" in await yard.gm.say("/timers Лом +10м")
    await yard.gm.say("/timers")
    await yard.gm.tap("Лом")
    await yard.gm.tap("Снять срок")
    await yard.gm.say("/pause")
    assert not await yard.wait(20)
    await yard.gm.say("/resume")
    assert "обход" in await yard.wait(15)
    assert "Сроков сейчас нет" in await yard.anya.say("/timers")


async def test_a_deadline_that_fell_in_an_outage_asks_the_gm(yard):
    await yard.gm.say("/wound Лом 3")
    await yard.stop()
    yard.clock.advance(3600)
    await yard.start()
    await yard.wait(seconds=1)
    assert [b.label for row in yard.chat.messages[-1].buttons for b in row] == [
        "Применить",
        "Успели",
        "Ещё 10 минут",
    ]
    await yard.gm.tap("Ещё 10 минут")
    assert "☠️" in await yard.wait(10)
