"""Undo, adjustments, notes and secrets, as a GM meets them."""

import asyncio
from dataclasses import replace

from tests.support.chats import heard_by
from tgbot.chronicle.export import command as export_command
from tgbot.chronicle.export.writers import write_export


async def test_a_bare_undo_names_this_topics_last_action_and_asks(forum):
    await forum.gm.say("/newgame тюрячка")
    await forum.anya.say("/char Лом")
    yard = forum.gm.at(topic=forum.telegram.open_topic(forum.chat, "Двор"))
    await yard.say("/wound Лом")
    await forum.gm.say("/authority Лом +1")
    assert "№3" in await yard.say("/undo")
    await yard.tap("Да, отменить")
    assert "Здоровье: 0" in await yard.say("/sheet Лом")
    assert "только мастер" in (await forum.anya.tap("Вернуть")).popup
    await yard.tap("Вернуть")
    assert "Здоровье: −1" in await yard.say("/sheet Лом")


async def test_an_undo_in_reply_to_a_card_shows_its_dependants_first(yard):
    first = (await yard.gm.say("/wound Лом")).card
    await yard.gm.say("/wound Лом")
    roll = await yard.anya.say("/roll сила")
    assert "№6" in await yard.gm.say("/undo", reply_to=first)
    undone = await yard.gm.tap("Да, отменить всё")
    assert undone.card.text.startswith("↩️ Отменено мастером · №8\n№5 🩸 Лом · Здоровье: 0 → −1")
    assert undone.popup == "↩️ Отменено: №5, №6"
    assert "\n№6 " in undone and "№7" in roll and "прежними числами: №7" in undone
    assert (await yard.gm.say("/undo 5")).labels == ["Вернуть", "Отмена"]


async def test_a_sheet_can_be_seen_as_it_stood(yard):
    await yard.gm.say("/wound Лом 2")
    await yard.gm.say("/undo 5")
    assert "Здоровье: −2" in await yard.anya.say("/sheet Лом №5")
    assert "Здоровье: 0" in await yard.anya.say("/лист 6")
    assert "не было" in await yard.anya.say("/sheet Кабан №2")
    assert "№99 нет" in await yard.anya.say("/sheet Лом №99")


async def test_an_adjustment_keeps_the_die(yard):
    card = (await yard.anya.say("/roll сила 70", dice=[45])).card
    assert "🎲 45 +20 Силище +10 был ломик = 75" in await yard.gm.say("/adjust 5 +10 был ломик")
    await yard.gm.say("/adjust", reply_to=card)
    assert "= 55" in await yard.gm.tap("−20")
    assert "Прибавить или отнять" in await yard.gm.say("/adjust 5 10")
    assert len(await yard.events("RollMade")) == 1


async def test_a_gms_reply_to_a_card_is_its_consequence_and_a_players_is_prose(yard):
    card = (await yard.anya.say("/roll сила", dice=[3])).card
    assert not await yard.borya.say("ну ты даёшь", reply_to=card)
    assert "Последствие №5" in await yard.gm.say("Дверь заклинило намертво", reply_to=card)
    assert "заклинило" in await yard.anya.say("/history")


async def test_recording_keeps_posts_and_their_edits_until_it_is_switched_off(yard):
    assert "только мастер" in await yard.anya.say("/record вкл")
    await yard.anya.say("до записи")
    await yard.gm.say("/record вкл")
    await yard.restart()
    post = yard.anya.post("Лом встаёт с нар")
    assert "🎲" in await yard.anya.say("Лом бьёт в дверь\n/бросок сила")
    async with yard.answering() as edit:
        yard.telegram.edit(post, "Лом медленно встаёт")
    await yard.gm.say("/record выкл")
    await yard.anya.say("после записи")
    history = await yard.anya.say("/history")
    assert not edit and "медленно встаёт" in history and "бьёт в дверь" in history
    assert not [text for text in ("до записи", "с нар", "после записи") if text in history]


async def test_recording_says_how_to_be_heard(yard):
    yard.telegram.privacy = True
    assert "администратором" in await yard.gm.say("/record@SotkaBot вкл")


async def test_a_note_keeps_the_post_that_it_replies_to(yard):
    post = yard.borya.post("Седой прячет пайку")
    await yard.anya.say("/note", reply_to=post)
    assert "(Седой): Седой прячет пайку" in await yard.anya.say("/history пайка")


async def test_a_secret_typed_in_the_group_opens_only_for_its_owner_and_gms(yard):
    await yard.anya.say("/secret roll сила", dice=[37])
    assert "37" not in yard.chat.messages[-1].text
    for who, sees in ((yard.anya, True), (yard.gm, True), (yard.borya, False)):
        peek = await who.tap("Подсмотреть")
        assert not peek and ("🎲 37" in peek.popup) == sees
    assert "№5" in await yard.anya.say("/roll сила")


async def test_a_secret_stays_one_through_its_menus_and_a_gm_can_reveal_it(yard):
    await yard.gm.private.say("/start")
    anya, posted = yard.anya.private, len(yard.chat.messages)
    await anya.say("/secret")
    await anya.tap("Бросок")
    await anya.tap("Силище", dice=[37])
    await anya.say("/secret")
    await anya.tap("Заметка")
    await anya.answer("подкоп за баней")
    assert len(yard.chat.messages) == posted
    assert "подкоп за баней" in yard.gm.private.chat.messages[-1].text
    await yard.gm.private.tap("Раскрыть всем")
    assert "подкоп за баней" in yard.chat.messages[-1].text
    assert "🎲 37" in await yard.gm.say("/secret раскрыть С1")
    assert "нечего" in await yard.gm.say("/reveal С1")


async def test_only_some_things_can_be_secret(yard):
    assert "втайне не делается" in await yard.gm.private.say("/secret wound Лом")
    assert await yard.events("HealthLost") == []


async def test_fair_shows_players_the_commitment_and_reveals_for_a_gm(yard):
    (committed,) = await yard.events("DiceCommitted")
    assert committed.public in await yard.anya.say("/fair")
    shown = await yard.gm.say("/fair")
    public, secret = await yard.events("DiceRevealed")
    assert public.seed in shown and secret.seed not in shown


async def test_a_private_export_does_not_hold_up_the_group(yard, monkeypatch):
    started, may_finish = asyncio.Event(), asyncio.Event()

    async def slow_export(*arguments):
        started.set()
        await may_finish.wait()
        return await write_export(*arguments)

    monkeypatch.setattr(export_command, "write_export", slow_export)
    yard.gm.private.post("/export json")
    await started.wait()
    yard.anya.post("/roll сила")
    await yard.until(lambda: "№5" in yard.chat.messages[-1].text)
    async with yard.answering() as exported:
        may_finish.set()
    assert exported.card.document and "№6" in await yard.anya.say("/roll сила")


async def test_a_made_up_peek_does_not_open_a_hidden_npcs_roll(yard):
    await yard.gm.private.say("/npc Вертухай, охранник, сил 37")
    await yard.gm.say("/roll Вертухай сила")
    await yard.anya.say("/secret roll к100")
    stub, button = yard.anya.find("Подсмотреть")
    made_up = replace(button, data=button.data.replace("С1", "№6"))
    assert (await yard.anya.press(stub, made_up)).popup == "Это не ваша тайна."


async def test_several_actions_and_ranges_are_undone_with_a_reason(yard):
    for thing in "абвг":
        await yard.gm.say(f"/item Лом +{thing}")
    for typed, gone in {
        "5 6": [5, 6],
        "5, №7 и 8": [5, 7, 8],
        "5-7": [5, 6, 7],
        "№8 – №7": [7, 8],
        "с 6 по 8": [6, 7, 8],
        "5 7-8 опечатка": [5, 7, 8],
    }.items():
        card = await yard.gm.say(f"/undo {typed}")
        assert list((await yard.events("HistoryCorrected"))[-1].undone) == gone, typed
        assert ("Причина: опечатка" in card) == ("опечатка" in typed)
        await yard.gm.tap("Вернуть")
    assert "тоже номер" in await yard.gm.say("/undo 8 2 раза выдал")
    assert "Причина: 2 раза выдал" in await yard.gm.tap("Это причина")
    assert "2 раза выдал" in await yard.anya.say("/history отмены")


async def test_a_number_in_the_reason_of_an_undo_is_not_undone(yard):
    for thing in "абв":
        card = await yard.gm.say(f"/item Лом +{thing}")

    async def undid(answer):
        undone = list((await yard.events("HistoryCorrected"))[-1].undone)
        reason = answer.card.text.partition("Причина: ")[2]
        await yard.gm.tap("Вернуть", on=answer)
        return undone, reason

    answer = await yard.gm.say("/undo до 5 часов", reply_to=card.card)
    assert await undid(answer) == ([7], "до 5 часов")
    assert await undid(await yard.gm.say("/undo 7 это зря")) == ([7], "это зря")
    assert await undid(await yard.gm.say("/undo 6 - 7 опечатка")) == ([6, 7], "опечатка")
    for typed, taps, expected in (
        ("— до 5 часов", ["Да, отменить"], ([7], "до 5 часов")),
        ("5 минут назад", ["Это причина", "Да, отменить"], ([7], "5 минут назад")),
        ("7 — 6 раз выдал", ["Это причина"], ([7], "6 раз выдал")),
        ("5 7 раз выдал", ["Это причина"], ([5], "7 раз выдал")),
        ("7 — 6 зря", ["Отменить и его"], ([6, 7], "зря")),
    ):
        answer = await yard.gm.say(f"/undo {typed}")
        for label in taps:
            answer = await yard.gm.tap(label, on=answer)
        assert await undid(answer) == expected, typed


async def test_an_undo_in_reply_to_a_post_takes_it_out_of_the_record(yard):
    await yard.gm.say("/wound Лом")
    unrecorded = yard.anya.post("до записи")
    await yard.gm.say("/record вкл")
    first, second = yard.anya.post("Лом врёт"), yard.anya.post("Лом сердится")
    assert "не записано" in await yard.gm.say("/undo", reply_to=unrecorded)
    assert "только его автор" in await yard.borya.say("/undo", reply_to=first)
    assert "только мастер" in await yard.anya.say("/undo 5", reply_to=first)
    assert "Пост убран" in await yard.anya.say("/undo", reply_to=first)
    history = await yard.anya.say("/history")
    assert "врёт" not in history and "сердится" in history
    await yard.gm.say("/undo", reply_to=second)
    assert "сердится" not in await yard.anya.say("/history")
    looks = yard.anya.post("Лом высок и сутул")
    await yard.anya.say("/bio", reply_to=looks)
    assert "Пост убран" in await yard.anya.say("/undo", reply_to=looks)
    assert "сутул" in await yard.anya.say("/bio")
    assert await yard.events("HistoryCorrected") == []


async def test_the_owner_of_an_undone_secret_is_told_and_nobody_else(yard):
    anya, borya = yard.anya.private, yard.borya.private
    for person in (yard.gm.private, borya):
        await person.say("/start")
    await anya.say("/secret roll сила подкоп", dice=[37])

    undone = await yard.gm.private.say("/undo С1 не тот бросок")
    assert "Отменено мастером\nС1 Лом · подкоп" in heard_by(anya, undone)
    assert "Причина: не тот бросок" in heard_by(anya, undone)
    restored = await yard.gm.private.tap("Вернуть")
    assert "Возвращено мастером" in heard_by(anya, restored)
    assert not any(heard_by(who, each) for each in (undone, restored) for who in (borya, yard.gm))

    await yard.gm.say("/undo 2")
    along = await yard.gm.tap("Да, отменить всё")
    assert "С1 Лом · подкоп" in heard_by(anya, along)
    assert "С1" not in heard_by(yard.gm, along) and not heard_by(borya, along)


async def test_an_adjustment_that_rules_again_is_headed_as_a_correction(yard):
    await yard.gm.say("/check Лом сила")
    await yard.anya.tap("Бросить", dice=[15])
    for typed, head in (("/adjust 6 +5", "к №6 · №7"), ("/adjust 6 +10", "к №7 · №8")):
        adjusted = await yard.gm.say(typed)
        assert f"✏️ Поправка {head}" in adjusted and "Отменено" not in adjusted
    assert "= 50 против 50" in adjusted


async def test_a_peek_shows_a_secret_roll_as_it_was_adjusted(yard):
    await yard.anya.say("/secret roll сила", dice=[25])
    await yard.gm.private.say("/adjust С1 +10")
    assert "= 55 против 50" in (await yard.anya.tap("Подсмотреть")).popup
