"""Where things, counters, the cast and the notebook meet."""

from tests.support.chats import heard_by
from tests.support.pictures import picture


async def test_revealing_a_counter_by_number_spares_an_open_one_of_its_name(yard):
    await yard.gm.private.say("/secret counter Шмон 1/4")
    await yard.gm.say("/counter шмон 3/8")
    assert "уже есть" in await yard.gm.private.say("/reveal С1")
    assert "3/8" in await yard.anya.say("/counter")


async def test_the_group_cannot_tell_an_off_stage_roll_from_a_spent_secret(yard):
    gm = yard.gm
    await gm.private.say("/note было")
    await gm.private.say("/secret npc Стукач")
    await gm.private.say("/roll Стукач хитр", dice=[50])
    await gm.say("/reveal С1")
    spent, off_stage = await gm.say("/reveal С1"), await gm.say("/reveal С3")
    assert heard_by(gm, off_stage) == heard_by(gm, spent)
    entrance = await gm.private.tap("Вывести и выполнить")
    assert "Тайна раскрыта" in heard_by(gm, entrance)

    await gm.private.say("/secret npc Кум")
    await gm.private.say("/counter Кум страх 2/6")
    assert "новый счётчик" not in await gm.say("/reveal Кум")


async def test_a_form_under_a_bent_name_asks_whose_it_is(yard):
    gm, before = yard.gm, await yard.actions()
    assert "Лом" in (await gm.say("/char Лому сил 5")).labels
    assert "Новый персонаж" in (await gm.say("/npc кабану сил 41")).labels
    assert await yard.actions() == before
    await gm.tap("Кабан")
    assert "+41" in await gm.say("/sheet Кабан")
    await gm.say("/npc Кабана")
    assert "Кабана · новый НПС" in await gm.tap("Новый персонаж")

    await gm.private.say("/secret npc Стукач")
    await gm.private.say("/npc Стукачу сил 7")
    assert "+7" in await gm.private.tap("Стукач 🤫")
    assert "Стукач" not in yard.transcript()


async def test_a_picture_that_is_not_kept_is_not_dropped_in_silence(yard):
    assert "только слова" in await yard.anya.say("/note план барака", photo=picture())
    assert "/bio" in await yard.gm.say("/npc Хмырь как Кабан", photo=picture())
    form = "/npc Шнырь, сил 5"
    assert "/bio" in await yard.gm.say(form, photo=picture())
    photo = next(each for each in yard.chat.messages if each.text == form)
    assert "новый портрет" in await yard.gm.say("/bio Шнырь", reply_to=photo)


async def test_a_whisper_to_several_goes_to_each_once_the_gm_agrees(yard):
    gm, anya, borya = yard.gm.private, yard.anya.private, yard.borya.private
    for person in (anya, borya):
        await person.say("/start")
    for names in ("Лом, Седой", "Лому Седому", "Лому, Седому", "Лому и Седому"):
        assert "Каждому" in (await gm.say(f"/шепнуть {names} бегите")).labels
    assert await yard.events("Whispered") == []
    sent = await gm.tap("Каждому")
    assert heard_by(anya, sent) == "💬 Шёпот: Мастер → Лом · С1\nбегите"
    assert heard_by(borya, sent) == "💬 Шёпот: Мастер → Седой · С2\nбегите"
    for text in ("Лом Седой тебя сдал", "Лому, Седой тебя сдал", "Лом, Кабан рядом"):
        sent = await gm.say(f"/шепнуть {text}")
        assert heard_by(anya, sent) and not heard_by(borya, sent)
    assert "Раскрыть всем" not in sent.labels


async def test_a_whisper_stays_with_the_named_one_of_a_players_characters(yard):
    anya = yard.anya.private
    await yard.gm.say("/settings персонажей 2")
    await yard.anya.say("/char Рыжая")
    await anya.say("/as Рыжая")
    assert "Мастер → Лом" in heard_by(anya, await yard.gm.private.say("/whisper Лом беги"))
    await anya.tap("Ответить")
    assert "Лом → мастеру" in await anya.answer("куда?")


async def test_words_after_a_counters_name_make_no_second_counter(yard):
    await yard.gm.say("/counter Тревога 0/6")
    for line in ("тревога на 2", "Тревогу поднять +1", "Тревога растёт +2"):
        assert (await yard.gm.say(f"/counter {line}")).labels == ["Тревога", "Новый", "Отмена"]
    assert "2/6" in await yard.gm.tap("Тревога")
    assert "новый счётчик" in await yard.gm.say("/counter Тревога снаружи 0/4")


async def test_a_copy_is_asked_for_in_more_words(yard):
    assert "👤 Шнырь · новый" in await yard.gm.say("/npc Шнырь такой же, как Кабан")
    assert "👤 Хмырь · новый" in await yard.gm.say("/npc Хмырь — как Кабан")


async def test_a_hand_over_names_whom_it_does_not_know(yard):
    await yard.gm.say("/stash +3 чая")
    assert "«Шнырь»" in await yard.gm.say("/give Шнырь Лому 1 чай")
    assert "«Шнырю»" in await yard.gm.say("/give Лом Шнырю 1 чай")
    assert "нет персонажа" in await yard.vera.say("/stash взять чай")


async def test_things_are_counted_in_a_list_and_before_a_verb(yard):
    anya = yard.anya
    await anya.say("/item +5 сигарет, +заточка, +соль, +перец, +соль и перец")
    assert "5 → 8" in await anya.say("/item +3 сигареты выиграл")
    given = await anya.say("/give Седому 2 сигареты и заточку")
    assert "сигареты ×2" in given and "заточка" in given
    assert "соль и перец" in await anya.say("/item -соль и перец")
    assert "нет вещи" in await anya.say("/item -сигарету и спичку")
    assert "Вещи: сигареты ×6" in await anya.say("/sheet")
