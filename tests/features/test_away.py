"""A player who is away for a while, and one who has left."""

from tests.support.chats import becomes

DAY = 24 * 60 * 60


async def test_an_absence_shows_everywhere_and_ends_by_itself(yard):
    gm, anya = yard.gm, yard.anya
    await gm.say("/check Лом сила")
    assert "Аня (Лом) в отпуске до вт 10 марта, 23:59" in await anya.say("/отпуск до 10 марта")
    request = await gm.say("/check все башка")
    assert "Не участвует: Лом (в отпуске)" in request
    assert "Не участвует: Лом (в отпуске)" in await gm.say("/waiting все")
    assert (await gm.say("/waiting")).card.mentions == [yard.borya.user.id]
    assert "🏖" in await gm.say("/party") and "в отпуске" in await gm.say("/history")

    yard.clock.advance(4 * DAY + 2 * 60 * 60)  # An hour before the end of the 10th.
    pinned = (await gm.say("/party")).card
    assert "🏖" in pinned.text
    yard.clock.advance(60 * 60)
    assert all(each.edits for each in (await yard.wait(minutes=1)).messages)
    assert "🏖" not in pinned.text
    assert (await gm.say("/waiting")).card.mentions.count(anya.user.id) == 1
    assert "⏳ Лом" in await gm.say("/check все башка")
    await yard.assert_projections_match_the_log()


async def test_an_absence_is_told_in_many_ways(yard):
    gm, anya, borya = yard.gm, yard.anya, yard.borya
    for person, line, shown in (
        (anya, "/away на неделю, экзамены", "· экзамены"),
        (anya, "/away я вернулась", "Аня (Лом) снова в игре"),
        (anya, "/away вернулся", "Отпуска сейчас нет"),
        (anya, "/away Болею до понедельника", "· Болею"),
        (anya, "/away по 10 апреля с семьёй", "· с семьёй"),
        (anya, "/away с 5 по 10 апреля", "начинается сразу"),
        (anya, "/away с понедельника на неделю", "начинается сразу"),
        (anya, "/away 10-15 марта", "начинается сразу"),
        (anya, "/away завтра 18-00 работа", "18:00 мск · работа"),
        (anya, "/away до 15", "число месяца или час?"),
        (anya, "/away до субботы или до понедельника", "две даты"),
        (anya, "/away до вчера", "уже прошло"),
        (anya, "/away до 45 апреля", "Такого дня"),
        (anya, "/away Седой на месяц", "только мастер"),
        (gm, "/away Вася на месяц", "Не знаю персонажа «Вася»"),
        (gm, "/away Кабан на месяц", "нет игрока"),
        (gm, "/away на месяц", "Чей отпуск?"),
        (gm, "/away @borya без срока", "Боря (Седой) в отпуске ·"),
        (gm, "/away вернулись Лом и Боря", "Боря (Седой) снова в игре"),
    ):
        assert shown in await person.say(line), line

    await borya.say("/away завтра к вечеру, дача")
    assert "20:00 мск · дача" in await borya.tap("20:00")
    assert "только мастер" in (await anya.tap("Снова в игре")).popup
    assert "снова в игре" in await borya.tap("Снова в игре")
    await gm.say("/away")
    await gm.tap("Аня")
    await gm.tap("До числа")
    assert "Аня (Лом) в отпуске до" in await gm.answer("до 12.03")
    await gm.say("/undo")
    await gm.tap("Да")
    assert "🏖" not in await gm.say("/party")

    asked = await anya.private.say("/away на неделю в больницу")
    assert "увидят все" in asked and "больниц" not in yard.transcript()


async def test_the_gm_decides_about_the_character_of_someone_who_has_left(yard):
    gm = yard.gm
    await yard.vera.say("/start")
    offer = await becomes(yard.anya, "left")
    assert offer.labels == ["Передать", "Сделать НПС", "Убрать"]
    assert offer.card.mentions == [gm.user.id]
    assert "только мастер" in (await yard.borya.tap("Убрать")).popup

    async def choose(*labels):
        answer = await gm.tap(labels[0], on=offer)
        answer = await gm.tap(labels[1]) if labels[1:] else answer
        assert "уже всё решено" in (await gm.tap("Убрать", on=offer)).popup
        await gm.say(f"/undo {answer.card.text.splitlines()[0].rpartition('№')[2]}")
        return answer

    assert (await gm.tap("Передать", on=offer)).labels[:2] == ["Мастер", "Вера"]
    assert "играет: Аня → Вера" in await choose("Передать", "Вера")
    assert "теперь НПС" in await choose("Сделать НПС")
    assert "вне игры" in await choose("Убрать")

    await becomes(yard.anya, "member")
    assert "снова с нами" in (await gm.tap("Убрать", on=offer)).popup
    assert not await becomes(yard.vera, "left")
    await yard.assert_projections_match_the_log()


async def test_the_offer_comes_once_however_the_departure_is_learnt_of(yard):
    await yard.gm.private.say("/start")
    assert not await becomes(yard.borya, "kicked", announced=False)
    await yard.borya.private.say("/sheet")
    await becomes(yard.borya, "kicked")
    assert "Без игрока" not in yard.transcript()
    assert yard.transcript(yard.gm.private.chat).count("Без игрока: Седой") == 1
    assert "теперь НПС" in await yard.gm.private.tap("Сделать НПС")
    assert "Сделать НПС" in (await yard.gm.say("/gm отстранить Аня")).labels
