"""What the bot leaves in a chat beside its words: previews, pins and spent menus."""

from tests.transport.scenes import seat_lom


async def test_a_link_gets_no_preview_whether_sent_or_edited_in(table):
    await seat_lom(table)
    sent = (await table.anya.say("/roll сила — как в https://example.org/door")).card
    menu = await table.anya.say("/roll пр — как в https://example.org/door")
    edited = (await table.anya.tap("Приблатн", on=menu)).card
    assert edited.edits
    for card in (sent, edited):
        assert "example.org" in card.text and not card.has_preview


async def test_the_board_and_the_pad_each_keep_one_pin_and_leave_other_pins_alone(table):
    table.telegram.promote_bot(table.chat, table.gm.user)
    await seat_lom(table)
    rules = table.gm.post("Правила стола")
    rules.pinned = True
    for _ in range(3):
        board, pad = [(await table.anya.say(line)).card for line in ("/party", "/pad")]
        assert [each for each in table.chat.messages if each.pinned] == [rules, board, pad]
        await table.restart()


async def test_a_menu_too_old_to_delete_loses_its_buttons(table):
    await seat_lom(table)
    menu = (await table.anya.say("/roll пр")).card
    table.clock.advance(49 * 3600)
    await table.anya.tap("Отмена", on=menu)
    assert not menu.deleted and not menu.buttons
