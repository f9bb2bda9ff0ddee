"""A database outage repeats no card, whatever the chat's carrier was doing when it began."""

import asyncio

import pytest

from eventstore.errors import Rejected
from tests.simulation import rig as rigging
from tests.simulation.rig import Blow, Rig
from tests.simulation.turnstile import standstill
from tests.transport.scenes import rolls, said, seat_lom
from tgbot.sandbox.emulator.faults import DELAY_SECONDS


async def roll_unanswered(rig, seconds=DELAY_SECONDS):
    """Telegram has shown the card, and is slow to say so."""
    rig.late_answers.append(seconds)
    assert await rig.anya.say("/d100 в пути")


async def break_database(rig):
    rig.database_down = True
    await rig.pass_time(1, hops=1)
    assert not rig.bot.current_run


async def test_a_call_in_flight_is_heard_out_and_the_next_is_not_begun(rig):
    await roll_unanswered(rig)
    await rig.anya.say("/d100 следом")
    await break_database(rig)
    await rig.pass_time(DELAY_SECONDS, hops=2)
    assert not said(rig.chat, "следом")

    rig.database_down = False
    await rig.pass_time(1, hops=1)
    assert len(said(rig.chat, "в пути")) == len(said(rig.chat, "следом")) == 1


async def test_one_chats_failed_look_up_does_not_cut_short_anothers_call(rig):
    other = rig.telegram.group("Другой стол", owner=rig.gm.user)
    await seat_lom(rig, other)
    request = (await rig.gm.at(other).say("/check Лом сила")).card
    await roll_unanswered(rig)
    rig.telegram.press(request, rig.anya.user, request.buttons[0][0])
    for step in ("commit", "read"):  # The read after the commit is for the card's address.
        rig.held = {step}
        await rig.settle()
    assert len(await rolls(rig)) == 2
    rig.held = set()
    rig.strike(Blow.DISCONNECT_BEFORE)
    await rig.settle()
    assert not rig.bot.current_run and "🎲" not in request.text

    await rig.pass_time(DELAY_SECONDS + 1, hops=DELAY_SECONDS + 1)
    assert len(said(rig.chat, "в пути")) == 1 and "🎲" in request.text


@pytest.mark.parametrize("blow", [Blow.DISCONNECT_BEFORE, Blow.DISCONNECT_AFTER])
async def test_a_receipt_outlives_the_failure_of_the_run_that_was_to_write_it(rig, blow):
    await roll_unanswered(rig)
    await break_database(rig)
    await rig.pass_time(DELAY_SECONDS, hops=2)
    rig.database_down = False
    await rig.advance(1)
    await rig.strike_next("commit", blow)
    await rig.settle()
    assert not rig.bot.current_run

    await rig.pass_time(1, hops=1)
    assert rig.bot.current_run and len(said(rig.chat, "в пути")) == 1


async def test_a_receipt_that_is_refused_is_left_for_the_next_run(
    sqlite_url, tmp_path, monkeypatch
):
    async def refuse(*_):
        raise Rejected

    async with Rig(sqlite_url, tmp_path) as rig:
        await roll_unanswered(rig)
        with monkeypatch.context() as faulty:
            faulty.setattr(rigging, "commit", refuse)
            await rig.pass_time(DELAY_SECONDS, hops=1)
        await break_database(rig)
        rig.database_down = False
        await rig.pass_time(1, hops=1)
        assert rig.bot.current_run and len(said(rig.chat, "в пути")) == 1


async def test_a_call_that_hangs_does_not_keep_the_bot_from_playing_on(rig):
    await roll_unanswered(rig, seconds=3600)
    await break_database(rig)
    rig.database_down = False
    await rig.pass_time(12, hops=6)
    assert await rig.anya.say("/d100")


@pytest.mark.parametrize("in_outage", [False, True])
async def test_a_crash_waits_for_no_call_and_leaves_none_behind(rig, in_outage):
    await roll_unanswered(rig)
    if in_outage:
        await break_database(rig)
    async with asyncio.timeout(10):  # The bot's own clock stands still.
        await rig.crash()
    await standstill()
    assert not rig.clock.next_wake
