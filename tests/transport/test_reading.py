"""Sheets, pages and the help give way to play, and a refusal overtakes what caused it."""

from tests.transport.scenes import said
from tgbot.engine.throttle import OVERLOADED, READINGS_A_MINUTE, READS_TOO_FAST


async def test_names_tapped_on_the_board_open_in_one_message_and_at_once_in_a_popup(busy):
    await busy.borya.say("/char Седой, работяга")
    board = (await busy.gm.say("/party")).card
    await busy.pass_time(60, hops=1)
    first = await busy.vera.tap("Лом", on=board)
    second = await busy.vera.tap("Седой", on=board)
    assert first.messages == second.messages and second.popup.startswith("Седой")
    assert (await busy.anya.tap("Лом", on=board)).card is not first.card
    await busy.pass_time(60, hops=1)
    assert (await busy.vera.tap("Лом", on=board)).card is not first.card


async def test_one_who_reads_without_end_is_told_once_and_delays_no_roll(busy):
    for line in ("/sheet Лом", "/history", "/help", "/party") * 6:
        await busy.vera.say(line)
        await busy.pass_time(0.1, hops=1)
    assert len(said(busy.chat, READS_TOO_FAST)) == 1
    assert "🎲" in await busy.anya.say("/roll сила")
    assert "Каста" in await busy.anya.private.say("/sheet")
    await busy.anya.say("/rules захват")
    await busy.pass_time(60, hops=12)
    assert said(busy.chat, "Захват") and len(said(busy.chat, "Стол:")) < READINGS_A_MINUTE / 4


async def test_a_refusal_for_a_backlog_does_not_wait_behind_it(busy):
    for _ in range(22):
        busy.borya.post("/pad")
    await busy.pass_time(1, hops=1)
    await busy.anya.say("/roll сила")
    await busy.pass_time(5, hops=5)
    assert said(busy.chat, OVERLOADED) and len(said(busy.chat, "Пульт")) < 10
