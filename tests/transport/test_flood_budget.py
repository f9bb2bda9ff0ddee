"""Calls that the pacer could miss: an earlier process's, and those that tidying comes to."""

from tests.transport.scenes import said, seat_lom


async def ask_for_pads(busy, player, count):
    """Cards with buttons, which cannot share a message. Gives how many a second shows."""
    before = len(said(player.chat, "Пульт"))
    for _ in range(count):
        player.post("/pad")
    await busy.settle()
    await busy.pass_time(1)
    return len(said(player.chat, "Пульт")) - before


async def drain(busy):
    while wake := busy.clock.next_wake:
        await busy.pass_time((wake - busy.clock.now()).total_seconds(), hops=1)


async def restart_and_flood(busy):
    await busy.restart()
    for player in (busy.borya, busy.vera):
        await ask_for_pads(busy, player, 9)
        await busy.pass_time(30, hops=12)
    await drain(busy)


async def test_a_restart_with_an_empty_outbox_does_not_spend_a_second_burst(busy):
    assert await ask_for_pads(busy, busy.anya, 5) == 5
    await restart_and_flood(busy)
    assert len(said(busy.chat, "Пульт")) == 23


async def test_a_quiet_group_and_a_new_one_keep_their_bursts_through_a_restart(busy):
    loud = busy.telegram.group("Шумный стол", owner=busy.gm.user)
    new = busy.telegram.group("Новый стол", owner=busy.gm.user)
    await busy.pass_time(62, hops=1)
    await seat_lom(busy, loud)
    await busy.restart()
    assert await ask_for_pads(busy, busy.anya, 7) == 7
    await seat_lom(busy, new)
    assert await ask_for_pads(busy, busy.anya.at(new), 4) == 4


async def test_menus_too_old_to_delete_lose_their_buttons_within_the_limit(busy):
    menus = []
    for _ in range(26):
        menus.append((await busy.anya.say("/roll пр")).card)
        await busy.pass_time(10, hops=1)
    await busy.pass_time(49 * 3600, hops=1)
    for menu in menus:
        await busy.anya.tap("Отмена", on=menu)
    assert "🎲" in await busy.anya.say("/d100")
    await drain(busy)
    assert not any(menu.deleted or menu.buttons for menu in menus)

    # The last of them went over a minute after the last command.
    await restart_and_flood(busy)
    assert len(said(busy.chat, "Пульт")) == 18
