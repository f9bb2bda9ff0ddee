"""`/notes` and `/whisper`."""

import pytest

from tests.chronicle.logfiles import exported
from tests.support.chats import elsewhere, heard_by
from tests.support.scenes import prison_scene


@pytest.fixture
async def yard(table):
    await prison_scene(table)
    for person in (table.gm, table.anya):
        await person.private.say("/start")
    return table


async def test_each_notebook_holds_what_its_reader_may_know_there(yard):
    gm, anya, borya = yard.gm, yard.anya, yard.borya
    await gm.private.say("/note Седому должны пачку #долг")
    await anya.private.say("/note подкоп у бани #побег")
    await gm.private.say("/secret item Лом +напильник")
    await gm.private.say("/npc Шпик, охранник")
    await anya.say("/note дверь скрипит #долговая")
    await gm.say("/note обход в полночь")
    everything = ("пачку", "подкоп", "напильник", "дверь", "обход", "Шпик")

    async def found(person, query=""):
        page = await person.say(f"/блокнот {query}")
        return [word for word in everything if word in page.text.partition("\n")[2]]

    assert await found(gm.private) == ["пачку", "подкоп", "напильник", "обход", "Шпик"]
    assert await found(anya.private) == ["подкоп", "напильник", "дверь"]
    assert await found(borya.private) == await found(gm, "пачка") == []
    assert (await found(gm), await found(anya)) == (["обход"], ["дверь"])
    for query in ("#ДОЛГ", "пачка", "Седой", "седого #долг"):
        assert await found(gm.private, query) == ["пачку"], query
    assert await found(gm.private, "Лом") == ["подкоп", "напильник"]
    assert await found(anya.private, "#долг") == []
    # In the group, and to a stranger, a secret is refused as a number that was never used.
    for person in (gm, borya.private):
        for deed in ("", "удалить", "переписать иначе", "вернуть"):
            real, unused = [(await person.say(f"/notes С{n} {deed}")).text for n in (1, 9)]
            assert real == unused.replace("С9", "С1")

    await gm.private.say("/notes")
    await gm.private.tap("Поиск")
    assert "подкоп" in await gm.private.tap("#побег")
    await gm.private.say("/notes смена в шесть")
    assert "смена в шесть" in await gm.private.tap("Записать это")


async def test_pages_turn_and_an_entry_leads_back_to_its_page(table):
    await table.gm.say("/newgame ставки")
    gm = table.gm.private
    async with table.answering():
        for n in range(10):
            gm.post(f"/note запись{n}я" + " длинная" * 500 * (n == 0))
    assert "запись1я" not in (page := await gm.say("/notes")) and "запись9я" in page
    assert "запись0я" in (page := await gm.tap("Старее")) and len(page.text) < 400
    assert (await gm.tap("С1")).text.count("длинная") == 500
    assert "стр. 2" in await gm.tap("Назад")
    await table.anya.say("/char Рик, плут 1")
    assert "только слова" in await gm.say("/шепни Рику " + "слушай " * 50, document=("план", b"."))
    assert "слушай" in await gm.say("/notes")


async def test_a_rewritten_note_is_told_as_it_stands_and_its_old_text_comes_back(yard):
    gm, anya = yard.gm, yard.anya.private
    await anya.say("/note ключ за печкой")
    await anya.say("/notes")
    await anya.tap("С1")
    assert "ключ за печкой" in await anya.tap("Переписать")
    first = await anya.answer("ключ под нарами")
    assert "под нарами" in heard_by(gm.private, first) and "ключ" not in yard.transcript()
    await anya.say("/notes С1 переписать ключ\nу Кабана")
    stale = next(each for each in first.messages if each.chat is anya.chat)
    assert "уже вернули или изменили" in (await anya.tap("Вернуть прежний", on=stale)).popup
    assert "мастером" not in await anya.tap("Вернуть прежний")
    assert "под нарами" in next(each.text for each in anya.chat.messages if "· С1" in each.text)
    chronicle = (await exported(gm.private, "html")).decode()
    for told in ((await anya.say("/notes")).text, chronicle):
        assert "под нарами" in told and "за печкой" not in told and "у Кабана" not in told
    assert "под нарами" not in (await exported(gm)).decode()

    await gm.private.say("/undo С2")
    assert "за печкой" in await anya.say("/notes")
    await gm.private.tap("Вернуть")
    await anya.say("/notes С1")
    await anya.tap("Раскрыть всем")
    assert "под нарами" in yard.transcript() and "печкой" not in yard.transcript()
    assert "уже раскрыта" in await anya.say("/notes С1 удалить")
    assert (await anya.say("/notes")).labels[:2] == ["№5", "Поиск"]
    await yard.assert_projections_match_the_log()


async def test_a_deleted_note_is_kept_apart_and_cannot_be_revealed(yard):
    gm = yard.gm.private
    await gm.say("/note стукач — Щегол")
    await gm.say("/notes удалить с1")
    assert "стукач" not in await gm.say("/notes")
    assert "Раскрывать нечего" in await gm.say("/reveal С1")
    assert "удалена" in await gm.say("/notes С1 переписать иначе")
    assert "стукач" in await gm.say("/notes удаленные")
    await gm.tap("С1")
    await gm.tap("Вернуть")
    assert "стукач" in await gm.say("/notes") and "стукач" not in yard.transcript()


async def test_an_open_note_is_changed_by_its_author_or_a_gm_and_in_the_open(yard):
    await yard.anya.say("/note долг две пачки")
    assert "автор или мастер" in await yard.borya.say("/notes №5 удалить")
    assert "заметку или шёпот" in await yard.gm.say("/notes №4 удалить")
    assert "одно слово" in await yard.anya.say("/notes №5 удалить две")
    assert "увидят все" in await yard.anya.private.say("/notes №5 переписать долг три пачки")
    assert "три пачки" not in yard.transcript()
    await yard.anya.private.tap("Да, в группу")
    assert "три пачки" in (page := await yard.borya.say("/history Лом")) and "две" not in page


async def test_a_whisper_reaches_one_player_and_is_answered_by_reply(yard):
    gm, anya, borya = yard.gm, yard.anya, yard.borya
    await borya.private.say("/start")
    before = yard.transcript()
    sent = await gm.private.say("/шепнуть Лому: за тобой следят · С7\nтайно")
    assert "следят · С7\nтайно" in heard_by(anya.private, sent)
    answer = await anya.private.say("кто?", reply_to=anya.private.chat.messages[-1])
    assert "Лом → мастеру" in heard_by(gm.private, answer)
    answer = await gm.private.say("Седой", reply_to=gm.private.chat.messages[-1])
    assert "Мастер → Лом" in heard_by(anya.private, answer)
    await anya.private.tap("Ответить")
    assert "понял" in heard_by(gm.private, await anya.private.answer("понял"))
    assert "только мастера" in await anya.private.say("/whisper Седому привет")
    assert "автор или мастер" in await anya.private.say("/notes С1 переписать всё тихо")

    assert yard.transcript() == before and len(borya.private.chat.messages) == 2
    assert "следят" in await anya.private.say("/history")
    assert "следят" in await gm.private.say("/notes Лом")
    assert "следят" not in await borya.private.say("/history")
    assert "следят" not in (await exported(gm, "html") + await exported(gm)).decode()

    await anya.private.say("/forgetme")
    await anya.private.tap("Да")
    assert "понял" not in (await exported(gm.private)).decode()
    assert "вне игры" in (await gm.private.tap("Ответить")).popup


async def test_a_whisper_is_never_sent_on_a_guess(yard):
    gm = yard.gm.private
    assert "только в личном чате" in await yard.gm.say("/whisper Лом беги")
    assert "кому-то одному" in await gm.say("/whisper Лому и Седому бегите")
    assert "нет игрока" in await gm.say("/whisper Кабан беги")
    assert (await gm.say("/whisper Сидой беги")).labels == ["Седой", "Отмена"]
    assert (await gm.say("/whisper беги")).labels == ["Лом", "Седой", "Отмена"]
    assert await yard.events("Whispered") == []
    assert "беги" in heard_by(yard.anya.private, await gm.tap("Лом"))
    asked = await gm.say("/whisper Седой тебя сдал", reply_to=gm.chat.messages[-1])
    assert asked.labels == ["Лом", "Седой", "Отмена"]
    assert "Седой тебя сдал" in heard_by(yard.anya.private, await gm.tap("Лом"))


async def test_a_whisper_waits_for_a_player_who_has_not_opened_the_bot(yard):
    assert "Не доставлено" in await yard.gm.private.say("/whisper @borya жди у бани")
    assert "бани" not in yard.transcript()
    card = (await yard.borya.private.say("/start")).messages[-1]
    assert "жди у бани" in card.text
    assert "иду" in heard_by(yard.gm.private, await yard.borya.private.say("иду", reply_to=card))


async def test_an_import_keeps_the_notebook_with_its_changes(yard):
    gm = yard.gm.private
    await gm.say("/note старый план")
    await gm.say("/notes С1 переписать новый план")
    await gm.say("/whisper Лом молчи")
    log = (await gm.say("/export json")).card.document
    host = elsewhere(yard.player("Хозяин"))
    await host.say("/import", document=log)
    page = await host.private.say("/notes")
    assert "новый план" in page and "молчи" in page
    await host.private.say("/notes С1 вернуть")
    assert "старый план" in await host.private.say("/notes")
