"""A card in a chat is current, or says that it is past."""

from tests.support.table import labels


def sent(answer, chat):
    return next(message for message in answer.messages if message.chat is chat)


async def test_the_waiting_list_follows_the_rolls_and_has_one_live_copy(table):
    gm, anya = table.gm, table.anya
    await gm.say("/newgame тюрячка")
    await anya.say("/char Лом")
    await table.borya.say("/char Седой")
    await gm.say("/check все сила")
    await gm.say("/check Лом башка")
    first = (await gm.say("/waiting")).card
    second = (await gm.say("/waiting")).card
    assert not first.buttons and "устарела" in first.text
    assert labels(second) == ["Лом: Бросить №4", "Седой: Бросить", "Лом: Бросить №5"]
    assert "По состоянию на" in await anya.private.say("/waiting")

    await table.restart()
    await table.borya.tap("Седой: Бросить", dice=[50])
    assert "Седой" not in second.text and labels(second) == ["Бросить №4", "Бросить №5"]
    await anya.tap("Бросить №5", dice=[50])
    await anya.tap("Бросить", on=second, dice=[50])
    assert not second.buttons and "никого не ждём" in second.text
    assert second not in (await gm.say("/check Лом сила")).messages


async def test_an_undone_card_says_so_and_comes_back(table):
    gm, anya = table.gm, table.anya
    await gm.say("/newgame тюрячка")
    await anya.say("/char Лом")
    for number, (who, line, dice) in enumerate(
        [
            (anya, "/roll сила", [50]),
            (anya, "/roll 2d6", [1, 2]),
            (anya, "/note долг за чай", []),
            (gm, "/wound Лом 3", []),
        ]
    ):
        card = (await who.say(line, dice=dice)).card
        was = card.text, labels(card)
        await gm.say(f"/undo {3 + 3 * number}")
        assert card.text.endswith("Отменено") and not card.buttons, line
        await gm.tap("Вернуть")
        assert (card.text, labels(card)) == was


async def test_undone_stakes_and_checks_are_marked_too(table):
    gm, anya = table.gm, table.anya
    await gm.say("/newgame ставки")
    await anya.say("/char Рик, плут 2")
    request = (await gm.say("/check Рик малая")).card
    stake = (await anya.tap("Бросить", dice=[90])).card
    await gm.say("/undo 4")
    assert stake.text.endswith("Отменено") and "устарела" in request.text
    reopened = table.chat.messages[-1]
    await gm.say("/undo 3")
    assert reopened.text.endswith("Отменено") and not reopened.buttons

    won = (await anya.say("/stake малая", dice=[90])).card
    was = won.text
    await gm.say("/undo 7")
    await gm.tap("Вернуть")
    assert won.text == was


async def test_a_private_copy_follows_the_groups_card(table):
    gm, anya = table.gm, table.anya
    await gm.say("/newgame ставки")
    await anya.say("/char Рик, плут 2\nнавыки: взлом 2")
    copy = sent(await anya.private.say("/stake большая", dice=[11]), anya.private.chat)
    await anya.private.tap("Взлом", dice=[12])
    assert anya.private.chat.messages[-1] is copy and "🎲 12" in copy.text
    await gm.tap("Закрыть")
    assert "Закрыто мастером" in copy.text and "Принять" not in labels(copy)

    wound = sent(await gm.private.say("/жс Рик -3"), gm.private.chat)
    await gm.say("/undo 6")
    assert wound.text.endswith("Отменено")
    assert not table.borya.private.chat.messages
