"""A card that shares its message is still a card: tapped, edited, answered and erased alone."""

from sqlalchemy import select

from eventstore import schema
from tests.simulation.rig import Rig
from tests.support.table import labels
from tests.transport.paced import Timeline
from tests.transport.scenes import said
from tgbot.transport.pacing import GROUP

DAY = 24 * 3600


async def drain(rig):
    """Each letter at its own time, and then a quiet minute."""
    await Timeline(rig).play()
    await rig.pass_time(GROUP.seconds, hops=1)


async def spend_burst(rig):
    """Until a free roll is left waiting."""
    await drain(rig)
    for _ in range(GROUP.burst):
        await rig.gm.say("/d100")
        await rig.pass_time(0.1, hops=1)


async def merged_failures(rig):
    """Рик's and Берта's, in one message, with the chat at rest again."""
    await rig.gm.say("/newgame ставки")
    await rig.anya.say("/char Рик\nкласс: плут 2")
    await rig.borya.say("/char Берта\nкласс: солдат 2")
    await spend_burst(rig)
    await rig.anya.say("/stake большая замок", dice=[11])
    await rig.borya.say("/stake большая мост", dice=[12])
    await drain(rig)
    (message,) = said(rig.chat, "замок")
    return message


def cards_of(message):
    return message.text.split("\n\n")


def number_of(card):
    return card.partition("\n")[0].split()[-1]


async def test_merged_cards_are_tapped_edited_and_answered_days_later(database_url, tmp_path):
    async with Rig(database_url, tmp_path, pacing=True) as rig:
        message = await merged_failures(rig)
        roll, ricks, bertas = cards_of(message)
        assert labels(message) == [
            *("Рик: Класс · 41%", "Рик: Принять", "Рик: Закрыть"),
            *("Берта: Класс · 41%", "Берта: Принять", "Берта: Закрыть"),
        ]
        await rig.pass_time(3 * DAY, hops=1)
        await rig.restart()

        assert not await rig.borya.tap("Рик: Класс")
        assert (await rig.anya.tap("Рик: Класс", dice=[90])).messages == [message]
        assert cards_of(message)[::2] == [roll, bertas] and "↻ Класс: 🎲 90" in message.text
        assert labels(message)[:2] == ["Рик: Вето", "Берта: Класс · 41%"]

        number = number_of(ricks)
        assert "несколько действий" in await rig.gm.say("/veto", reply_to=message)
        assert "несколько действий" in await rig.gm.say("отмычка сломана", reply_to=message)
        assert f"Последствие {number}" in await rig.gm.tap(number)
        assert f"{number}: отмычка сломана" in await rig.gm.private.say("/history")

        await rig.pass_time(60, hops=1)
        ricks = cards_of(message)[1]
        await rig.gm.say(f"/undo {number_of(bertas)}")
        assert cards_of(message)[:2] == [roll, ricks] and message.text.endswith("↩️ Отменено")
        assert labels(message) == ["Рик: Вето"]
        await rig.gm.tap("Вернуть")
        await rig.pass_time(30, hops=2)
        assert cards_of(message)[:2] == [roll, ricks]
        assert "Исход принят" in await rig.borya.tap("Принять")


async def test_a_merged_message_that_is_deleted_or_forgotten_costs_no_card(database_url, tmp_path):
    async with Rig(database_url, tmp_path, pacing=True) as rig:
        message = await merged_failures(rig)
        was = message.text
        await rig.borya.say("/forgetme")
        await rig.borya.tap("Да")
        async with rig.logs() as (log,):
            assert [row.parts for row in await log.db.rows(select(schema.bundles))] == [""]
        reposted = (await rig.anya.tap("Рик: Принять")).card
        assert message.text == was and "Исход принят" in reposted.text

        await spend_burst(rig)
        await rig.anya.say("/stake большая окно", dice=[11])
        await drain(rig)
        (message,) = said(rig.chat, "окно")
        rig.telegram.delete(message)
        reposted = (await rig.anya.tap("Рик: Принять", on=message)).card
        assert cards_of(reposted) == [reposted.text] and "Исход принят" in reposted.text


async def test_with_no_call_to_spare_a_reroll_moves_down_and_its_old_place_says_so(
    sqlite_url, tmp_path
):
    async with Rig(sqlite_url, tmp_path, pacing=True) as rig:
        message = await merged_failures(rig)
        roll, _, bertas = cards_of(message)
        await spend_burst(rig)
        await rig.anya.tap("Рик: Класс", dice=[90])
        await rig.pass_time(5, hops=1)
        assert "↻ Класс: 🎲 90" in rig.chat.messages[-1].text
        await rig.restart()
        await drain(rig)
        assert cards_of(message) == [roll, "⤵️ Эта карточка устарела, свежая — ниже.", bertas]
        assert all(label.startswith("Берта: ") for label in labels(message))


async def test_nothing_closes_a_failure_whose_card_is_on_its_way_without_asking(
    sqlite_url, tmp_path
):
    async with Rig(sqlite_url, tmp_path, pacing=True) as rig:
        await merged_failures(rig)
        await spend_burst(rig)
        await rig.anya.say("/stake большая окно", dice=[11])
        await rig.anya.say("/stake малая крыша")
        await rig.gm.say("/chapter Погоня")
        await drain(rig)
        (message,) = said(rig.chat, "окно")
        assert "Класс · 41%" in labels(message)[0]
        assert "Новая ставка закроет" in message.text and "Новая глава закроет" in message.text

        assert "крыша" in await rig.anya.tap("Всё равно поставить", dice=[90])
        await rig.gm.tap("Всё равно начать")
        await drain(rig)
        assert said(rig.chat, "Погоня") and "закроет" not in message.text
        assert "игра ушла дальше" in message.text and not message.buttons


async def test_menus_share_a_message_and_leave_it_one_by_one(busy):
    await spend_burst(busy)
    await busy.anya.say("/roll")
    await busy.gm.say("/wound")
    await drain(busy)
    message = busy.chat.messages[-1]
    roll = cards_of(message)[0]
    assert {label.partition(": ")[0] for label in labels(message)} == {"Лом", "Мастер"}

    assert (await busy.anya.tap("Лом: Силище")).card is not message
    assert labels(message) == ["Мастер: Лом", "Мастер: Отмена"]
    await busy.gm.tap("Отмена", on=message)
    assert message.text == roll and not message.buttons


async def test_a_restart_with_cards_waiting_does_not_spend_a_second_burst(busy):
    for _ in range(19):
        busy.borya.post("/pad")
    await busy.pass_time(45, hops=9)
    await busy.restart()
    for _ in range(7):
        busy.anya.post("/pad")
    await busy.pass_time(90, hops=18)
    assert len(said(busy.chat, "Пульт")) == 26
