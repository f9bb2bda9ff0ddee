"""What later actions do to earlier cards, and what a reply to one of them does."""

from tests.support.chats import elsewhere
from tests.support.table import labels


def face(card):
    return card.text, labels(card)


async def test_cards_follow_restoring_and_adjusting(yard):
    gm, anya = yard.gm, yard.anya
    made = (await yard.vera.say("/char Доцент")).card
    was = face(made)
    undo = (await gm.say("/undo 5")).card
    restore = (await gm.tap("Вернуть")).card
    assert face(made) == was
    assert not undo.buttons and undo.text.endswith("Возвращено: №5")
    await gm.say("/undo 5")
    assert not restore.buttons and restore.text.endswith("Отменено: №5")

    roll = (await anya.say("/roll сила", dice=[20])).card
    was = face(roll)
    await gm.say("/adjust 9 +20")
    assert "Успех" in roll.text and roll.text.endswith("Исправлено поправкой №10")
    await gm.say("/undo 10")
    assert face(roll) == was

    reply = await gm.say("Дверь рухнула на [[1к6]] крыс", dice=[4], reply_to=roll)
    assert "Последствие №9" in reply and "🎲 4" in reply
    assert "Дверь рухнула" in await gm.say("/history")

    await gm.say("/cold Лом =3")
    await gm.say("/timers")
    await gm.tap("смерть от холода")
    await gm.tap("Снять срок")
    assert "КАРАЧУН без срока" in await gm.say("/party")
    await gm.say("/sheet Лом")
    await gm.tap("Мастеру")
    assert "через 1 ч" in await gm.tap("Пустить отсчёт")
    assert "без срока" not in await gm.say("/sheet Лом")


async def test_a_secret_keeps_its_text_and_shows_no_hidden_numbers(yard):
    gm, anya = yard.gm.private, yard.anya.private
    await gm.say("/npc Громов, сил 45")
    note = (await anya.say("/note я стукач")).card
    was = face(note)
    await gm.say("/undo С1")
    assert "я стукач" in note.text and not note.buttons
    assert "С2 ↩️ Отменено: С1" in await anya.say("/history")
    await gm.tap("Вернуть")
    assert face(note) == was
    shown = (await anya.tap("Показать всем")).card
    assert not note.buttons and note.text.endswith("Раскрыто всем: №6")
    await gm.say("/undo 6")
    assert "я стукач" in shown.text and face(note) == was

    await yard.borya.say("/secret versus Громов сила", dice=[20, 30])
    peeked, late = await yard.borya.tap("Подсмотреть"), await yard.borya.private.say("/start")
    for text in (peeked.popup, late.text):
        assert "🎲 30" in text and "45" not in text and "75" not in text


async def test_stakes_cards_come_back_and_come_late(table):
    gm, anya = table.gm, table.anya
    await gm.say("/newgame ставки")
    await anya.say("/char Рик\nкласс: плут 2")
    cards = [(await anya.say("/stake малая", dice=[die])).card for die in (80, 90)]
    were = list(map(face, cards))
    await gm.say("/undo 3-4")
    await gm.tap("Вернуть")
    assert list(map(face, cards)) == were

    await anya.say("/secret stake малая", dice=[5])
    await anya.private.say("/start")
    assert "Успех" in await anya.private.tap("Класс", dice=[77])
    await gm.say("/reveal С2")
    assert (await gm.say("/history")).text.count("🎲 77") == 1


async def test_a_private_reply_acts_on_the_game_of_its_card(yard):
    other = elsewhere(yard.gm)
    await other.say("/newgame ставки Переправа")
    await yard.anya.at(other.chat).say("/char Рик")
    await yard.borya.private.say("/roll сила", dice=[50])
    old = yard.borya.private.chat.messages[-1]
    await yard.gm.say("/gm @borya")
    await yard.borya.at(other.chat).say("/char Берта")
    await other.say("/gm @borya")
    await other.say("/vitality Рик -1")
    await yard.borya.private.say("/games")
    await yard.borya.private.tap("Переправа")
    assert "№5 Седой" in await yard.borya.private.say("/undo", reply_to=old)

    await yard.vera.say("/char Доцент")
    vera = yard.vera.private
    await vera.say("[[1к6]] [[1к8]]")
    rolls = vera.chat.messages[-1]
    await yard.vera.at(other.chat).say("/char Мира")
    assert "из какой игры" in await vera.say("/undo", reply_to=rolls)
