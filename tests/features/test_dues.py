"""Calendar deadlines in the chat. Each test starts on Friday 6 March at 21:00 in Moscow."""

import pytest

from tests.own.station import station_scene
from tests.support.chats import elsewhere
from tests.support.scenes import prison_scene


def posted(answer, text):
    return [message for message in answer.messages if message.text.startswith(text)]


async def test_a_check_is_chased_and_the_gm_rules_on_it(durable_table):
    table = await prison_scene(durable_table)
    topic = table.telegram.open_topic(table.chat, "Двор")
    gm, anya = table.gm.at(topic=topic), table.anya.at(topic=topic)
    asked = await gm.say("/check все сила дверь до завтра 21:00")
    assert "дверь · №5" in asked and "Дедлайн: сб 7 марта, 21:00 мск" in asked
    for line in ("/waiting", "/party", "/due", "/history дедлайны", "/replay 5"):
        assert "сб 7 марта, 21:00" in await anya.say(line), line
    await anya.tap("Бросить", asked)
    await table.restart()

    assert not await table.skip(hours=20, minutes=59)
    (reminder,) = posted(await table.skip(minutes=1), "⏰")
    assert (reminder.topic, list(reminder.mentions)) == (topic, [table.borya.user.id])
    (over,) = posted(await table.skip(hours=3), "⏰")
    assert (over.topic, list(over.mentions)) == (topic, [gm.user.id])
    assert not await table.skip(hours=24)

    for label in ("Бросить за него", "Пропустить", "Продлить"):
        assert "только мастер" in (await anya.tap(label, over)).popup
    await gm.tap("Продлить", over)
    assert "→ пн 9 марта, 21:00" in await gm.tap("+1 день")
    assert "завершена" in await gm.tap("Бросить за него", over, dice=[70])
    assert "никого не ждём" in (await gm.tap("Пропустить", over)).popup
    await table.assert_projections_match_the_log()


@pytest.mark.parametrize(
    ("system", "terms", "button"), [("тюрячка", "сила", "Силище"), ("ставки", "малая", "Малая")]
)
async def test_the_end_of_a_check_is_a_deadline_a_question_or_a_reason(
    table, system, terms, button
):
    gm = table.gm
    await gm.say(f"/newgame {system}")
    await table.anya.say("/char Берта")
    for reason in ("держит мост до утра", "— держит мост до субботы"):
        card = await gm.say(f"/check Берта {terms} {reason}")
        assert reason.lstrip("— ") in card and "Дедлайн" not in card

    assert "Во сколько?" in await gm.say("/check завтра к вечеру")
    for label in ("20:00", "Берта"):
        await gm.tap(label)
    assert "Дедлайн: сб 7 марта, 20:00" in await gm.tap(button)

    assert "уже прошло" in await gm.say(f"/check Берта {terms} спит до вчера")
    assert "спит до вчера" in await gm.tap("Это не срок")
    await gm.say(f"/check Берта {terms} до 31 февраля")
    await gm.tap("Другой срок")
    assert "Не понимаю" in await gm.answer("потом")
    assert "Дедлайн: пн 9 марта, 23:59" in await gm.answer("понедельник")

    for clean in (f"Берта {terms}", f"{terms} берта", f"все {terms} +10", f"Берта {terms} мост,"):
        assert "Дедлайн: сб 7 марта" in await gm.say(f"/check {clean} к субботе"), clean
    for label, shown in (("Это не срок", "подготовка к субботе · №"), ("7 марта", "Дедлайн: сб")):
        assert "срок или часть" in await gm.say(f"/check Берта {terms} подготовка к субботе")
        assert shown in await gm.tap(label)
    assert "в конце команды" in await gm.say(f"/check Берта до субботы {terms} мост")
    assert "мост · №" in await gm.tap("7 марта")
    await gm.say(f"/check Берта {terms} до 5 февраля")
    assert "Дедлайн: пт 5 февраля 2027" in await gm.tap("5 февраля 2027")

    for story in (" — держит мост", "\nДержит мост"):
        assert "срок или часть" in await gm.say(f"/check Берта {terms} до субботы{story}")
        assert "ержит мост · №" in await gm.tap("сб 7 марта, 23:59")

    card = (await gm.say(f"/check Берта {terms} держит мост до субботы")).card
    await gm.tap("Это не срок", card)
    assert "держит мост до субботы" in card.text and "Дедлайн" not in card.text
    await gm.say("/undo")
    await gm.tap("Да, отменить")
    assert "Дедлайн: сб 7 марта, 23:59" in card.text


async def test_a_gms_own_rules_have_deadlines_too(table):
    await station_scene(table)
    card = await table.gm.say("/check все ужас до завтра 20:00")
    assert "Дедлайн: сб 7 марта, 20:00" in card
    challenge = (await table.anya.say("/versus Берта сила")).card
    await table.gm.say("/due до завтра 21:00", reply_to=challenge)
    assert "Дедлайн: сб 7 марта, 21:00" in challenge.text
    await table.skip(hours=23)
    await table.gm.tap("Бросить за него")
    assert "🎲" in await table.gm.tap("Рик")
    await table.skip(hours=1)
    assert "снят" in await table.gm.tap("Пропустить")


async def test_due_sets_changes_and_removes(yard):
    gm = yard.gm
    assert "Ждать пост" in (await gm.say("/due до завтра")).labels
    card = (await gm.say("/check Лом сила")).card
    for line, shown in (
        ("/due до завтра", "сб 7 марта, 23:59"),
        ("/дедлайн 5 пн 12:00", "пн 9 марта, 12:00"),
        ("/due 5 апреля", "вс 5 апреля, 23:59"),
        ("/due 2 дня", "вс 8 марта, 21:00"),
        ("/due продлить Лому на день", "пн 9 марта, 21:00"),
        ("/due №5 +3ч", "вт 10 марта, 00:00"),
        ("/due 5 послезавтра", "вс 8 марта, 23:59"),
        ("/settings пояс Омск", "пн 9 марта, 02:59 (Омск)"),
        ("/pause", "на паузе"),
    ):
        await gm.say(line)
        assert shown in card.text, line
    assert "только мастер" in await yard.anya.say("/due снять")
    assert "Не понимаю" in await gm.say("/due когда-нибудь")

    other = (await gm.say("/check Седой сила")).card
    await gm.say("/due через неделю", reply_to=other)
    assert "Не понимаю" in await gm.say("/due Вася до завтра")
    assert "Для чего?" in await gm.say("/due снять")
    await gm.tap("Проверка №5")
    assert "Дедлайн" not in card.text and "Дедлайн" in other.text


async def test_a_post_is_awaited_until_the_bot_hears_it_or_is_told(yard):
    gm = yard.gm
    await gm.say("/due")
    for label in ("Ждать пост", "Через 2 дня", "Лом"):
        asked = await gm.tap(label)
    assert "ждёт вашего поста" in asked and "вс 8 марта, 21:00" in asked
    assert not await yard.borya.say("Седой молчит.", reply_to=asked.card)
    assert "не ждут" in (await yard.borya.tap("Пост готов")).popup
    assert "готов" in await yard.anya.say("Лом встаёт с нар.", reply_to=asked.card)

    await gm.say("/record вкл")
    await gm.say("/waiting все что делаете? до завтра 20:00")
    assert "готов" in await yard.anya.say("Лом идёт к двери.")
    (over,) = posted(await yard.skip(hours=24), "⏰")
    assert "Седой" in over.text and "Лом" not in over.text
    assert "больше не ждём" in await gm.tap("Пропустить", over)
    assert "Никого не ждём" in await gm.say("/waiting")


async def test_the_settings_give_each_round_a_deadline_and_move_the_quiet(yard):
    gm = yard.gm
    for typed, shown in (
        ("тишина 0-8", "→ с 00:00 до 08:00"),
        ("тишина с 11 вечера до 7:30", "→ с 23:00 до 07:30"),
        ("тишина 8-8", "два разных часа"),
        ("тишина 25-8", "на часах нет"),
        ("тишина выкл", "→ выкл"),
        ("дедлайн скоро", "сколько ждать"),
        ("дедлайн сутки", "→ 1 день"),
        ("дедлайн выкл", "→ нет"),
        ("дедлайн 5ч", "→ 5 ч"),
    ):
        assert shown in await gm.say(f"/settings {typed}"), typed
    assert "только мастер" in await yard.anya.say("/settings тишина 1-2")
    assert "Дедлайн: сб 7 марта, 02:00" in await gm.say("/fight Лом Кабан")
    await yard.anya.tap("Удар")
    assert posted(await yard.skip(hours=2), "⏰ Напоминание: раунд 1")
    await yard.skip(hours=3)
    assert "Дедлайн: сб 7 марта, 07:00" in await gm.tap("Пропустить", dice=[20])


async def test_a_fight_that_ends_in_a_date_gives_its_round_that_deadline(yard):
    gm = yard.gm
    await gm.say("/fight Лом завтра к вечеру")
    for label in ("20:00", "Кабан", "Начать бой"):
        card = (await gm.tap(label)).card
    assert "Дедлайн: сб 7 марта, 20:00" in card.text
    for line, shown in (
        ("/fight до понедельника", "пн 9 марта"),
        ("/бой Лом Седой до вт", "вт 10 марта"),
    ):
        await gm.say(line)
        assert f"Дедлайн: {shown}, 23:59" in card.text, line
    assert "Седой" in card.text
    assert "без срока" in await gm.say("/fight стоп до завтра")
    assert posted(await yard.skip(days=4), "⏰ Напоминание: раунд 1")
    assert (await yard.anya.say("/catchup")).labels == ["Ход"]
    await yard.assert_projections_match_the_log()


async def test_a_fight_keeps_its_story(yard):
    gm = yard.gm
    await gm.say("/fight Лом в бане к субботе")
    await gm.tap("Кабан")
    assert "срок или часть" in await gm.tap("Начать бой")
    card = (await gm.tap("7 марта")).card
    assert "в бане\n" in card.text and "Дедлайн" in card.text
    await gm.tap("Это не срок", card)
    assert "в бане к субботе" in card.text and "Дедлайн" not in card.text
    assert "Дедлайн" in await gm.say("/fight Лом Кабан к понедельнику")
    assert "заступается" in await yard.borya.say("/fight Кабан — заступается")
    history = await gm.say("/history бои")
    assert "Кабан · в бане" in history and "заступается" in history
    await yard.assert_projections_match_the_log()


async def test_a_fight_drops_neither_a_players_date_nor_the_words_after_stop(yard):
    gm, anya = yard.gm, yard.anya
    assert "Дедлайн ставит только мастер" in await anya.say("/fight Кабан до завтра")
    assert "Здесь нет боя" in await gm.say("/fight стоп")
    await gm.say("/fight Лом Седой Кабан")
    assert "только мастер" in await anya.say("/fight стоп Лом")
    assert "Не понимаю «Вася»" in await gm.say("/fight стоп Вася")
    await gm.say("/fight стоп Лом")
    await gm.tap("Вывести: Лом")
    assert "не участвует" in await gm.say("/fight стоп Лом")
    await gm.say("/fight стоп Седой")
    await gm.tap("Закончить весь бой")
    assert "Здесь нет боя" in await gm.say("/fight стоп бой")


async def test_a_deadline_may_come_after_its_call_or_open_the_line(yard):
    gm = yard.gm
    card = (await gm.say("/waiting Лом")).card
    await gm.say("/due до завтра")
    assert "Дедлайн: сб 7 марта, 23:59" in card.text
    assert "в конце команды" in await gm.say("/check до понедельника 20:00, Лом сила дверь")
    asked = await gm.tap("пн 9 марта, 20:00")
    assert "дверь · №" in asked and "Дедлайн: пн 9 марта, 20:00" in asked


async def test_a_call_for_posts_takes_a_bare_span_and_closes_cleanly(yard):
    gm = yard.gm
    for typed in ("— 2 дня", "на допросе"):
        assert "Дедлайн" not in await gm.say(f"/waiting Лом {typed}")
    for typed in ("2 дня", "на 48 часов", "в течение двух дней"):
        assert "Дедлайн: вс 8 марта, 21:00" in await gm.say(f"/waiting Лом {typed}"), typed
    await gm.say("/waiting до завтра")
    card = (await gm.tap("Все игроки")).card
    assert "Лом и Седой" in card.text
    for player in (yard.anya, yard.borya):
        await player.tap("Пост готов", card)
    assert card.text.startswith("✉️ Этого поста больше не ждём") and "\n" not in card.text


async def test_one_reminded_of_a_failed_stake_can_accept_it(table):
    await table.gm.say("/newgame ставки")
    await table.anya.say("/char Рик, плут 2")
    await table.gm.say("/check Рик малая до завтра 20:00")
    await table.anya.tap("Бросить", dice=[1])
    assert (await table.anya.say("/catchup")).labels == ["Перебросить", "Принять"]
    (reminder,) = posted(await table.skip(hours=20), "⏰")
    assert "Исход принят" in await table.anya.tap("Принять", reminder)


async def test_nothing_hidden_reaches_the_group(yard):
    gm = yard.gm.private
    await gm.say("/npc Тень, работяга, сил 37")
    await gm.say("/secret npc Стукач")
    for line in ("/check Стукач сила до завтра", "/waiting Стукач до завтра"):
        assert "за кулисами" in await gm.say(line)
    for line in ("/due Стукач до завтра", "/waiting Лом меткаэ до завтра", "/due"):
        await gm.say(line)
    await gm.say("/check Тень сила до завтра 20:00")
    assert posted(await yard.skip(hours=21), "⏰") and posted(await yard.skip(hours=3), "⏰")
    assert not any(word in yard.transcript() for word in ("Стукач", "37", "меткаэ"))
    await gm.say("/check Стукач сила до понедельника")
    assert "Дедлайн: пн 9 марта" in await gm.tap("Вывести и выполнить")


async def test_an_imported_game_keeps_its_deadlines_and_waits_to_be_resumed(yard):
    await yard.gm.say("/check Лом сила до завтра 20:00")
    log = (await yard.gm.say("/export json")).card.document
    await yard.gm.say("/pause")
    gm = elsewhere(yard.gm)
    await gm.say("/import", document=("log.jsonl", log.content))
    assert "20:00 мск, на паузе" in await gm.say("/due")
    assert not await yard.skip(hours=48)
    await gm.say("/resume")
    assert len(posted(await yard.skip(minutes=1), "⏰")) == 1
