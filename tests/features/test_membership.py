"""Leaving the group ends access to its game, and returning restores it."""

import pytest

from tests.support.chats import becomes
from tests.support.scenes import prison_scene
from tgbot.sandbox.emulator.faults import Fault


@pytest.fixture
async def yard(table):
    await prison_scene(table)
    for person in (table.gm, table.anya, table.borya):
        await person.private.say("/start")
    return table


async def plays_in_private(person):
    return "Силище" in await person.private.say("/sheet Лом")


@pytest.mark.parametrize(
    ("status", "announced", "bot_is_admin", "members_hidden"),
    [
        ("left", True, False, True),
        ("left", False, True, False),
        ("kicked", False, False, False),
        ("restricted", False, False, False),
    ],
)
async def test_leaving_ends_access_and_returning_restores_it(
    yard, status, announced, bot_is_admin, members_hidden
):
    yard.telegram.members_hidden = members_hidden
    if bot_is_admin:
        yard.telegram.promote_bot(yard.chat, yard.gm.user)
    await yard.gm.say("/gm Боря")
    sheet, menu = [await yard.borya.private.say(text) for text in ("/sheet", "/kill")]

    await becomes(yard.borya, status, announced=announced)
    before = yard.transcript()
    assert "Не доставлено" not in await yard.anya.private.say("/note тайник")
    for text in ("/history", "/roll сила", "/kill Лом", "/claim", "/export json", "/games"):
        assert "недоступна" in await yard.borya.private.say(text)
    assert "недоступна" in (await yard.borya.private.tap("Вещи", on=sheet)).popup
    assert "недоступна" in (await yard.borya.private.tap("Лом", on=menu)).popup
    assert "недоступна" in (await yard.borya.tap("Пульт")).popup
    assert yard.transcript() == before
    assert "тайник" not in yard.transcript(yard.borya.private.chat)

    await becomes(yard.borya, "member", announced=announced)
    assert await plays_in_private(yard.borya)


async def test_one_who_left_unnoticed_is_found_out_by_an_admin_bot(yard):
    yard.chat.bot_status = "administrator"
    del yard.chat.members[yard.anya.user.id]
    assert not await plays_in_private(yard.anya)
    await yard.anya.private.say("/forgetme")
    assert "стёрты" in await yard.anya.private.tap("Да, стереть")


async def test_what_telegram_will_not_say_changes_nothing(yard):
    yard.telegram.members_hidden = True
    assert await plays_in_private(yard.anya)
    await becomes(yard.borya, "left")
    await yard.restart()
    yard.telegram.fail(Fault.SERVER_ERROR, "getChatMember", times=2)
    assert await plays_in_private(yard.anya)
    assert not await plays_in_private(yard.borya)
    await yard.borya.say("/start")
    assert await plays_in_private(yard.borya)


async def test_an_unproven_admin_is_not_made_gm_and_the_question_stays(table):
    await table.gm.say("/newgame тюрячка", anonymous=True)
    table.telegram.fail(Fault.SERVER_ERROR, "getChatMember")
    assert "не говорит" in (await table.anya.tap("Это я")).popup
    assert "не для вас" in (await table.anya.tap("Это я")).popup
    assert "Мастер: Мастер" in await table.gm.tap("Это я")


async def test_a_gm_bars_and_readmits_by_taps(yard):
    await yard.gm.say("/gm Боря")
    await yard.gm.say("/gm")
    await yard.gm.tap("Отстранить")
    assert "Боря: доступ к игре закрыт" in await yard.gm.tap("Боря")
    assert not await plays_in_private(yard.borya)
    assert "отстранил" in await yard.borya.say("/roll сила")
    assert "только мастер" in await yard.borya.say("/gm вернуть Боря")
    assert "владелец" in await yard.borya.say("/gm стать")
    assert "отстранил" in await yard.borya.say("/sheet")
    await yard.gm.tap("Вернуть доступ")
    assert await plays_in_private(yard.borya)
    assert "только мастер" in await yard.borya.say("/kill Лом")


async def test_naming_an_npc_does_not_bar_the_one_replied_to(yard):
    answer = await yard.gm.say("/gm отстранить Кабан", reply_to=yard.anya.post("привет"))
    assert "нет игрока" in answer
    assert "🎲" in await yard.anya.say("/roll сила")


async def test_a_deputy_cannot_bar_the_chats_owner_for_good(yard):
    await yard.gm.say("/gm Боря")
    await yard.borya.say("/gm отстранить @master")
    await yard.gm.say("/gm стать")
    assert "Здоровье" in await yard.gm.say("/wound Лом")
