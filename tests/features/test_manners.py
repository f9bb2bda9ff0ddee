"""Pop-ups, stale buttons, examples, and the ways of saying whom a command is about."""

import pytest

from tests.support.chats import bot_added


async def test_a_pop_up_is_the_short_result(table):
    await table.gm.say("/start")
    assert (await table.gm.tap("Тюрячка")).popup == "🎲 Игра «Тюрячка» началась"


async def test_the_offers_of_a_game_lose_their_buttons_once_it_starts(table):
    greeting, offer = (await bot_added(table)).card, (await table.anya.say("/party")).card
    await table.gm.say("/newgame ставки")
    assert not greeting.buttons and not offer.buttons and "я слышу" in greeting.text


async def test_a_second_tap_to_make_a_character_is_only_a_pop_up(table):
    game = await table.gm.say("/newgame тюрячка")
    await table.anya.tap("Создать персонажа")
    assert not await table.anya.tap("Создать персонажа")
    await table.anya.answer("Лом")
    await table.wait(1)
    again = await table.anya.tap("Создать персонажа", on=game)
    assert not again and "уже есть персонаж: Лом" in again.popup


async def test_one_who_has_no_character_is_a_tap_from_making_one(yard):
    await yard.vera.say("/item")
    await yard.vera.tap("Создать персонажа")
    assert "новый персонаж" in await yard.vera.answer("Берта")


async def test_a_pause_keeps_its_reason_and_its_button_ends_no_later_pause(yard):
    lunch = await yard.gm.say("/pause обед")
    assert "обед" in lunch and "снова идут" in await yard.gm.tap("Пустить часы")
    await yard.wait(1)
    await yard.gm.say("/pause")
    assert "прежней паузы" in (await yard.gm.tap("Пустить часы", on=lunch)).popup
    assert "снова идут" in await yard.gm.tap("Пустить часы")


async def test_an_old_undo_card_does_not_overrule_a_later_one(yard):
    await yard.gm.say("/wound Лом")
    first = await yard.gm.say("/undo 5")
    stale = yard.gm.find("Вернуть", on=first)
    await yard.gm.tap("Вернуть")
    await yard.gm.tap("Отменить снова")
    assert not await yard.gm.press(*stale)
    assert "Здоровье: 0" in await yard.gm.say("/sheet Лом")


async def test_an_undone_answer_reopens_its_request_and_comes_back_onto_it(yard):
    await yard.gm.say("/check Лом сила")
    await yard.anya.tap("Бросить", dice=[61])
    undone = await yard.gm.say("/undo 6")
    assert "№6 Лом · Силище — 🎲 61 · ✅ Успех" in undone and "Теперь" not in undone
    reopened, _ = yard.anya.find("Бросить", on=undone)
    await yard.gm.tap("Вернуть")
    assert "🎲 61" in reopened.text and not reopened.buttons


async def test_shared_examples_name_someone_from_this_game(table):
    await table.gm.say("/newgame ставки")
    assert "/item Имя +" in await table.anya.say("/help вещь")
    await table.anya.say("/char Рик")
    assert "Например: /sheet Рик" in await table.gm.say("/sheet Незнакомец")


async def test_free_dice_say_who_threw_them(yard):
    await yard.anya.private.say("/d20", dice=[7])
    assert yard.chat.messages[-1].text == "Аня · 1к20 · №5\n🎲 7"


async def test_secret_things_and_notes_are_named_in_the_private_chats_menus(yard):
    await yard.anya.private.say("/secret item +напильник")
    await yard.anya.private.say("/secret note яд")
    assert "напильник" in await yard.anya.private.say("/item")
    assert "напильник" not in await yard.anya.say("/item")
    assert "яд" in await yard.gm.private.say("/reveal")


async def test_help_on_a_rule_opens_the_rule(yard):
    assert "Наша трактовка" in await yard.anya.say("/help захват")


async def test_a_player_with_no_username_is_named_by_a_mention(yard):
    await yard.vera.say("/char Щегол")
    link = {"type": "text_mention", "offset": 6, "length": 4, "user": {"id": yard.vera.user.id}}
    assert "Щегол · Здоровье: 0 → −1" in await yard.gm.say("/рана Вера", entities=[link])
    assert "Щегол · новая вещь" in await yard.gm.say("/item Вера +хлеб", entities=[link])
    await yard.gm.say("/note Вера опоздает", entities=[link])
    assert "Вера опоздает" in await yard.gm.say("/history")


@pytest.mark.parametrize(
    ("typed", "tapped", "dead"),
    [("Лом Кабан зарезал", "Только Лом", [1]), ("Лом, Кабан", "Да", [1, 3]), ("все", "Да", [1, 2])],
)
async def test_several_deaths_are_asked_about(yard, typed, tapped, dead):
    await yard.gm.say(f"/kill {typed}")
    assert await yard.events("CharacterDied") == []
    assert ("Кабан зарезал" in await yard.gm.tap(tapped)) == ("зарезал" in typed)
    assert [death.character for death in await yard.events("CharacterDied")] == dead
    assert "нет в живых" in await yard.gm.say("/kill Лом")
    await yard.gm.say("/revive " + " ".join(f"#{id}" for id in dead))
    assert [back.character for back in await yard.events("CharacterRevived")] == dead


async def test_things_go_to_several_at_once_or_to_nobody(yard):
    await yard.gm.say("/item все +хлеб")
    assert "Кабан: нет вещи" in await yard.gm.say("/item Лом и Кабан -хлеб")
    assert "не ваш" in await yard.anya.say("/item все -хлеб")
    assert [event.character for event in await yard.events("ThingGained")] == [1, 2]
    assert await yard.events("ThingLost") == []


async def test_a_question_about_the_name_keeps_the_thing(yard):
    await yard.gm.say("/npc Серый")
    await yard.gm.say("/item Се +хлеб")
    assert "Серый · новая вещь: хлеб" in await yard.gm.tap("Серый")


async def test_sheet_and_party_stand_in_for_each_other(yard):
    assert "Стол:" in await yard.gm.say("/sheet все")
    assert "Силище: +20" in await yard.gm.say("/party Лом")


async def test_a_skip_shows_what_is_left_and_never_takes_a_name_for_a_reason(yard):
    assert "Идущих сроков нет" in await yard.gm.say("/time +5м")
    await yard.gm.say("/wound Лом 3")
    assert "для всех?" in await yard.gm.say("/time +20м Шнырь")
    await yard.gm.say("/time +8ч", reply_to=yard.borya.post("сплю"))
    skipped = await yard.gm.say("/time все +20м идём в лазарет")
    assert "идём в лазарет" in skipped and "через 10 мин" in skipped


@pytest.mark.parametrize("typed", ["15м обход", "обход 15м", "обход через 15 минут"])
async def test_a_timers_name_goes_on_either_side_of_its_time(yard, typed):
    assert "таймер «обход» — через 15 мин" in await yard.gm.say(f"/timers {typed}")
