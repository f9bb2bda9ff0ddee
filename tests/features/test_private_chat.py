"""What is written in private reaches the group only when its author could see that it would."""

import pytest

from tests.support.scenes import prison_scene


@pytest.fixture
async def yard(table):
    await prison_scene(table)
    await table.gm.private.say("/start")
    return table


async def test_a_note_is_secret_until_its_author_shows_it(yard):
    card = await yard.anya.private.say("/note я стукач")
    assert "С1" in card and "стукач" not in yard.transcript()
    assert "стукач" not in await yard.borya.say("/history")
    stub = (await yard.borya.say("/pad")).card
    button = stub.buttons[0][0]
    forged = type(button)("", button.data.rpartition("|")[0] + "|shownote С1")
    assert (await yard.borya.press(stub, forged)).popup == "Это не ваша тайна."
    await yard.anya.private.tap("Показать всем")
    assert "я стукач" in yard.transcript()


async def test_another_command_or_an_hour_ends_a_prompt(yard):
    anya = yard.anya.private
    await anya.say("/item +")
    await anya.say("/sheet")
    await anya.say("записка")
    await anya.say("/item +")
    yard.clock.advance(3601)
    await anya.say("записка")
    assert "уже закрыт" in await anya.answer("записка")
    assert "записка" not in yard.transcript()


async def test_a_refused_answer_leaves_the_prompt_open(yard):
    first = await yard.vera.say("/char")
    assert "уже занято" in await yard.vera.answer("Лом")
    assert "уже занято" in await yard.vera.say("Седой", reply_to=first.card)
    assert "новый персонаж" in await yard.vera.answer("Щегол")
    assert "уже закрыт" in await yard.vera.say("Шнырь", reply_to=first.card)


async def test_a_roll_is_announced_and_the_answer_says_so(yard):
    answer = await yard.anya.private.say("/roll сила")
    assert [("Объявлено в группе" in each.text) for each in answer.messages].count(True) == 1
    assert "Объявлено" not in yard.transcript() and "🎲" in yard.chat.messages[-1].text


@pytest.mark.parametrize("text", ["/timers 15м шмон", "/waiting Лом шмон", "/session начало шмон"])
async def test_other_text_goes_to_the_group_only_once_agreed(yard, text):
    assert "увидят все в группе" in await yard.gm.private.say(text)
    assert "шмон" not in yard.transcript()
    assert "Объявлено в группе" in await yard.gm.private.tap("Да, в группу")
    assert "шмон" in yard.transcript()


async def test_reveal_never_takes_a_public_number_for_a_secret_one(yard):
    gm = yard.gm
    for text in ("первая", "вторая", "третья"):
        await gm.private.say(f"/note {text}")
    first_card = next(each for each in yard.chat.messages if "№1" in each.text)
    assert "№1 — не тайна" in await gm.say("/reveal №1")
    assert "№1 — не тайна" in await gm.say("/reveal", reply_to=first_card)
    assert "первая" not in yard.transcript()
    assert "первая" in await gm.say("/reveal 1")
    assert "третья" in await gm.say("/reveal С3")
    assert (await gm.private.say("/reveal")).labels == ["С2", "Отмена"]


async def test_what_cannot_be_secret_is_refused(yard):
    before = yard.transcript()
    for text in ("/secret waiting Лом", "/secret history", "/secret wound"):
        assert "втайне не делается" in await yard.gm.private.say(text), text
    assert yard.transcript() == before


async def test_a_secret_for_someone_who_never_opened_the_bot_waits_for_them(yard):
    assert "Не доставлено" in await yard.gm.private.say("/secret item Лом +заточка")
    await yard.gm.private.say("/secret item Лом +записка")
    (invitation,) = [each for each in yard.chat.messages if "✉️" in each.text]
    assert invitation.mentions == [yard.anya.user.id] and "заточка" not in yard.transcript()
    await yard.restart()
    link = f"/start {invitation.buttons[0][0].url.partition('start=')[2]}"
    assert "заточка" not in await yard.borya.private.say(link)
    opened = await yard.anya.private.say(link)
    assert "заточка" in opened and "записка" in opened
    assert "заточка" not in await yard.anya.private.say(link)


async def test_a_gm_in_private_is_heard_where_the_character_last_played(forum):
    await prison_scene(forum)
    cell = forum.telegram.open_topic(forum.chat, "Камера")
    await forum.anya.at(topic=cell).say("/roll сила")
    await forum.borya.say("/roll сила")
    await forum.gm.private.say("/wound Лом 3")
    assert forum.chat.messages[-1].topic == cell
    assert {each.topic for each in (await forum.wait(minutes=30)).messages} == {cell}


async def test_the_sender_is_told_if_the_group_will_not_take_it(yard):
    yard.chat.bot_status = "kicked"
    assert "В группу это не попало" in await yard.gm.private.say("/wound Лом")


async def test_for_someone_in_two_games_each_card_names_its_own(yard):
    anya = yard.anya.private
    old = await anya.say("/roll сила")
    assert "Игра «" not in old
    yard.clock.advance(60)
    other = yard.telegram.group("Форумка", owner=yard.gm.user)
    await yard.gm.at(other).say("/newgame ставки Переправа")
    await yard.anya.at(other).say("/char Рик")

    picker = await anya.say("/sheet")
    assert picker.labels[:2] == ["1. Переправа · Форумка", "2. Тюрячка · Стол"]
    assert "Игра «Переправа» · Форумка" in await anya.tap("Переправа")
    assert "Игра «Тюрячка» · Стол" in await anya.tap("Другая игра")
    assert "Силище" in await anya.say("/sheet")

    await yard.anya.at(other).say("/secret roll к100")
    secret = yard.gm.private.chat.messages[-1]
    await yard.gm.private.say("/games")
    await yard.gm.private.tap("Тюрячка")
    await yard.gm.private.say("/reveal", reply_to=secret)
    assert "Тайна раскрыта" in yard.transcript(other)


async def test_its_menu_has_the_commands_that_are_used_there(yard):
    menu = {each["command"] for each in yard.telegram.menu(yard.gm.private.chat, yard.gm.user)}
    assert menu >= {"secret", "sheet", "games", "npc", "reveal"}


async def test_the_editor_asks_before_it_shows_an_open_npcs_numbers(yard):
    gm = yard.gm.private
    await gm.say("/sheet Кабан")
    await gm.tap("Изменить")
    await gm.tap("Силище")
    asked = await gm.tap("+30")
    assert "открытый НПС" in asked and all(m.chat is gm.chat for m in asked.messages)
    await gm.tap("Да, в группу")
    assert "+30" in yard.chat.messages[-1].text
