import pytest

from tests.support.chats import bot_added
from tgbot.sandbox.emulator.faults import Fault


def menu(table):
    return [each["command"] for each in table.telegram.menu(table.chat, table.anya.user)]


@pytest.mark.parametrize(("privacy", "words"), [(False, "я слышу"), (True, "/setprivacy")])
async def test_the_bot_greets_once_and_says_whether_it_hears_prose(table, privacy, words):
    table.telegram.privacy = privacy
    greeting = await bot_added(table)
    assert len(greeting.messages) == 1 and words in greeting
    async with table.answering() as promoted:
        table.telegram.promote_bot(table.chat, table.gm.user)
    assert not promoted


@pytest.mark.parametrize("system", ["Тюрячка", "Ставки"])
async def test_four_people_set_up_at_once_by_taps_and_names_in_privacy_mode(table, system):
    table.telegram.privacy = table.telegram.other_bot_posted_last = True
    await bot_added(table)
    game = await table.gm.tap(system)
    names = {
        table.anya: "Лом",
        table.borya: "Седой",
        table.vera: "Берта",
        table.player("Глеб"): "Рик",
    }
    for player in names:
        await player.tap("Создать персонажа", on=game)
    for player, name in reversed(names.items()):
        await player.answer(name)
    for player, name in names.items():
        assert f"{name} · играет {player.user.name}" in await player.say("/sheet@SotkaBot")
    assert not [message for message in table.chat.messages if message.force_reply]


async def test_an_answer_to_someone_elses_prompt_makes_no_character(table):
    await table.gm.say("/newgame тюрячка")
    prompt = (await table.anya.say("/char")).card
    assert "не вам" in await table.borya.say("Седой", reply_to=prompt)
    assert "64" in await table.anya.answer("Я" * 65)
    assert "новый персонаж" in await table.anya.answer("Лом")


async def test_the_menu_follows_the_game(table):
    assert "newgame" in menu(table) and table.telegram.description
    await table.gm.say("/newgame ставки")
    assert "stake" in menu(table) and "fight" not in menu(table)
    assert 8 <= len(menu(table)) <= 12


async def test_a_menu_that_cannot_be_set_holds_up_nothing_and_start_mends_it(table):
    table.telegram.fail(Fault.FLOOD, "setMyCommands")
    assert "началась" in await table.gm.say("/newgame ставки")
    assert "stake" not in menu(table)
    await table.gm.say("/start")
    assert "stake" in menu(table)


async def test_a_bare_newgame_asks_and_the_card_offers_the_other_pace(table):
    await table.gm.say("/newgame Переправа")
    assert "«Переправа» (Ставки)" in await table.gm.tap("Ставки")
    assert "только мастер" in (await table.anya.tap("по переписке")).popup
    assert "по переписке" in await table.gm.tap("по переписке")


async def test_start_says_what_this_person_should_do_next(yard):
    assert "Вы мастер" in await yard.gm.say("/start")
    assert "Лом" in await yard.anya.say("/start")
    assert "Создать персонажа" in (await yard.vera.say("/start")).labels
    assert "startgroup" in await yard.player("Глеб").private.say("/start")


async def test_without_a_game_dice_work_and_the_rest_offers_one(table):
    assert "🎲 3 + 🎲 5 +1 = 9" in await table.anya.say("/roll 2d6+1", dice=[3, 5])
    assert "🎲 77" in await table.anya.say("/д100", dice=[77])
    assert "🎲 4" in await table.anya.say("/d20", dice=[4])
    for command in ("/roll сила", "/wound Лом", "/party"):
        assert (await table.anya.say(command)).labels == ["Тюрячка", "Ставки", "Свободная"]


async def test_a_command_of_the_other_system_is_explained(yard):
    assert "«Ставки»" in await yard.gm.say("/chapter Переправа")


async def test_an_unknown_command_is_answered_only_if_it_is_addressed_to_us(yard):
    assert not await yard.anya.say("/weather")
    assert not await yard.anya.say("/deadline timer.1 1 cancel")
    assert "/roll" in await yard.anya.say("/rol@SotkaBot")
    assert "/help" in await yard.anya.private.say("/weather")
