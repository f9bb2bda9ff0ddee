import os

from sqlalchemy import select

from eventstore.database import Database
from eventstore.schema import metadata
from tests.support.chats import elsewhere


async def everything_stored(table):
    await table.stop()
    async with Database(table.settings["database_url"]) as db:
        return str([await db.rows(select(each)) for each in metadata.sorted_tables])


async def ended(table):
    await table.gm.say("/endgame")
    await table.gm.tap("Да, завершить")


async def test_a_second_game_waits_for_the_first_to_end(yard):
    assert "/endgame" in await yard.anya.say("/newgame ставки")
    await ended(yard)
    assert "завершена" in await yard.anya.say("/roll сила")
    assert "Силище: +20" in await yard.anya.say("/sheet")
    await yard.gm.tap("Открыть снова")
    assert "🎲 50" in await yard.anya.say("/roll сила", dice=[50])


async def test_an_old_games_button_does_not_drive_the_new_one_and_the_old_can_return(yard):
    pad = await yard.gm.say("/pad")
    await ended(yard)
    await yard.gm.say("/newgame ставки Переправа")
    assert "устарела" in (await yard.anya.tap("Силище", on=pad)).popup
    await ended(yard)
    await yard.gm.say("/games")
    await yard.gm.tap("Тюрячка")
    assert "Лом" in await yard.gm.say("/party")


async def test_deleting_a_game_asks_and_leaves_nothing_of_it(yard):
    await yard.anya.say("/note тайник под нарами")
    await yard.gm.say("/party")
    await ended(yard)
    await yard.gm.tap("Удалить")
    assert "удалена" in await yard.gm.tap("навсегда")
    assert "пока нет" in await yard.gm.say("/party")
    stored = await everything_stored(yard)
    assert not [word for word in ("Лом", "Аня", "нарами", "prison") if word in stored]


async def test_deputies_are_added_removed_and_handed_the_game(yard):
    assert "Мастер → Мастер и Аня" in await yard.gm.say("/gm @anya")
    assert "Здоровье" in await yard.anya.say("/wound Седой")
    await yard.gm.say("/gm снять Аню")
    assert "только мастер" in await yard.anya.say("/gm @borya")
    assert "Без мастера" in await yard.gm.say("/gm снять @master")
    assert "Мастер → Вера" in await yard.gm.say("/gm передать", reply_to=yard.vera.post("привет"))
    assert "только мастер" in await yard.gm.say("/wound Лом")


async def test_only_the_chats_owner_can_take_over_and_only_in_public(table):
    await table.anya.say("/newgame тюрячка")
    await table.borya.say("/gm")
    assert "владелец" in (await table.borya.tap("Стать мастером")).popup
    await table.gm.say("/gm")
    assert "владелец" in await table.gm.private.say("/gm стать")
    assert "Аня → Аня и Мастер" in await table.gm.tap("Стать мастером")


async def test_all_read_the_settings_and_gms_change_them(yard):
    assert "Москва" in await yard.anya.say("/settings")
    assert "только мастер" in await yard.anya.say("/settings пояс Омск")
    for typed, shown in (
        ("екатеринбург", "Екатеринбург"),
        ("мск+4", "UTC+7"),
        ("asia/tomsk", "Asia/Tomsk"),
    ):
        assert f"→ {shown}" in await yard.gm.say(f"/settings пояс {typed}")
    assert "Не знаю пояса" in await yard.gm.say("/settings пояс ../../etc/passwd")
    assert "Не знаю пояса «UTC+15»" in await yard.gm.say("/settings пояс UTC+15")
    await yard.gm.say("/timers 30м")
    assert "в 01:30" in await yard.gm.say("/timers")


async def test_a_timers_name_keeps_its_order_around_the_time(yard):
    assert "«обход у ворот»" in await yard.gm.say("/timers обход через 15 минут у ворот")


async def test_every_house_rule_can_be_changed_by_buttons(table):
    for presenter in table.presenters:
        gm = elsewhere(table.gm)
        await gm.say(f"/newgame {presenter.title}")
        assert presenter.house_rules.keys() == presenter.system.house_rules.keys()
        for key, rule in presenter.house_rules.items():
            default = presenter.system.house_rules[key].default
            other = next(label for value, label in rule.values.items() if value != default)
            await gm.say("/settings")
            await gm.tap(rule.names[0])
            assert f"{rule.of(default)} → {other}" in await gm.tap(other)


async def test_the_private_chat_asks_which_game_and_then_carries_on(yard):
    other = elsewhere(yard.gm)
    await other.say("/newgame ставки Переправа")
    await yard.gm.private.say("/wound Лом")
    wounded = await yard.gm.private.tap("Тюрячка")
    assert {message.chat for message in wounded.messages} == {yard.chat, yard.gm.private.chat}
    assert "Здоровье: −1" in await yard.gm.private.say("/sheet Лом")


async def test_forgetme_erases_the_person_and_keeps_the_character(yard):
    await yard.anya.say("/note моя заветная мысль")
    await yard.anya.private.say("/secret roll к100")
    await yard.anya.say("/forgetme")
    assert "только сам" in (await yard.gm.tap("Да, стереть")).popup
    await yard.anya.tap("Да, стереть")
    sheet = await yard.gm.say("/sheet Лом")
    assert "Силище: +20" in sheet and "Аня" not in sheet
    stored = await everything_stored(yard)
    assert "Боря" in stored
    assert not [w for w in ("Аня", "anya", str(yard.anya.user.id), "заветная") if w in stored]


async def test_an_export_left_behind_by_a_crash_is_removed_after_a_day(table, tmp_path):
    (spool := tmp_path / "outgoing").mkdir()
    for name in ("old", "fresh"):
        (spool / name).write_text("тайны мастера")
    os.utime(spool / "old", (0, 0))
    await table.restart()
    await table.until(lambda: not (spool / "old").exists())
    assert (spool / "fresh").exists()
