"""Nothing is lost or done twice, and no update stalls another."""

import logging

import pytest
from sqlalchemy import insert, select

from eventstore.postgres import PATIENCE_SECONDS
from eventstore.schema import events
from tests.simulation.rig import Blow, Rig
from tests.support.table import Table
from tests.transport.scenes import push_command, reasons, said, seat_lom
from tgbot.sandbox.emulator.faults import Fault


@pytest.mark.parametrize("blow", Blow)
async def test_a_command_struck_at_any_step_takes_effect_once_and_is_shown(
    database_url, tmp_path, no_errors_logged, blow
):
    async with Rig(database_url, tmp_path) as rig:
        await seat_lom(rig)
        typed = []
        while not rig.blow:
            rig.bot.current_run.cache.clear()  # So that the game's loading has its steps too.
            rig.strike(blow, in_steps=len(typed))
            typed.append(f"метка{len(typed)}я")
            rig.anya.post(f"/roll сила {typed[-1]}")
            await rig.settle()
            if not rig.alive:
                await rig.start()
            if blow.silences and not rig.blow:
                await rig.pass_time(PATIENCE_SECONDS, hops=1)
            if not rig.bot.current_run:
                await rig.pass_time(1, hops=1)
            assert 1 <= len(said(rig.chat, typed[-1])) <= 1 + blow.crashes
        await rig.restart()
        assert len(typed) > 6
        assert await reasons(rig) == typed
        await rig.assert_projections_match_the_log()


async def test_an_update_is_neither_confirmed_nor_answered_until_it_is_stored(rig):
    rig.held = {"commit"}
    assert not await rig.anya.say("/d100")
    assert rig.telegram.unconfirmed == 1


async def test_a_backlog_is_played_once_and_in_order_through_repeated_crashes(rig):
    await rig.crash()
    typed = [f"метка{n}я" for n in range(130)]
    for reason in typed:
        rig.anya.post(f"/d100 {reason}")
    for steps in (3, 40, 90):
        rig.strike(Blow.CRASH_AFTER, steps)
        await rig.start()
        assert not rig.alive
    await rig.start()
    assert await reasons(rig) == typed
    assert all(said(rig.chat, reason) for reason in typed)


async def test_an_update_that_comes_again_after_a_restart_is_not_repeated(table):
    await seat_lom(table)
    await table.anya.say("/d100 раз")
    await table.restart()
    async with table.answering() as answer:
        table.telegram.redeliver()
    assert not answer
    assert await reasons(table) == ["раз"]


async def test_update_ids_may_start_again_from_lower_down(table):
    await table.anya.say("/d100")
    table.telegram.restart_ids()
    assert "🎲" in await table.anya.say("/d100")


@pytest.mark.parametrize("fault", [fault for fault in Fault if fault is not Fault.DELAY])
async def test_a_failed_poll_loses_nothing(rig, fault):
    rig.telegram.fail(fault, "getUpdates", times=2)
    await rig.anya.say("/d100 раз")
    await rig.pass_time(10, hops=2)
    assert await reasons(rig) == ["раз"]


async def test_deeply_nested_updates_stall_nobody(table):
    table.telegram.push_rich(table.chat, table.anya.user)
    table.telegram.push_invalid(table.chat, table.anya.user)
    assert "🎲" in await table.anya.say("/d100")


@pytest.mark.parametrize(
    "update",
    [
        {"message": None},
        {"message": {"text": "/d100"}},
        {"message": {"chat": {"id": "стол"}, "text": "/d100"}},
        {"message": {"chat": {"id": 2**70}, "text": "/d100"}},
        {"callback_query": {"id": "\0\ud800", "from": {"id": 1}}},
        {"my_chat_member": {"chat": {"id": -1}}},
    ],
)
async def test_an_update_of_no_known_shape_stalls_nobody(database_url, tmp_path, update):
    async with Table(database_url, tmp_path) as table:
        table.telegram.push(update)
        table.anya.post("/d100")
        await table.settle()
        assert said(table.chat, "🎲")


async def test_a_command_that_cannot_be_read_is_set_aside_and_its_sender_told(
    sqlite_url, tmp_path, caplog
):
    async with Table(sqlite_url, tmp_path) as table:
        await seat_lom(table)
        push_command(table, table.anya, "/d100 раз", entities=[{"type": "bold"}])
        table.anya.post("/d100 два")
        await table.settle()
        await table.restart()
        assert len(said(table.chat, "Не получилось обработать")) == 1
        assert await reasons(table) == ["два"]
    assert len([each for each in caplog.records if each.levelno == logging.ERROR]) == 1


async def test_nul_and_half_a_surrogate_in_a_command_harm_no_database(durable_table):
    await seat_lom(durable_table)
    async with durable_table.answering() as answer:
        push_command(durable_table, durable_table.anya, "/d100 ра\0з\ud83d")
    assert "🎲" in answer


async def test_an_event_from_a_later_release_stops_that_game_alone(sqlite_url, tmp_path):
    async with Rig(sqlite_url, tmp_path) as rig:
        other = rig.telegram.group("Другой стол", owner=rig.gm.user)
        for chat in (rig.chat, other):
            await seat_lom(rig, chat)
            await rig.gm.at(chat).say("/timers 1м обход")
            await rig.pass_time(1, hops=1)
        await rig.stop()
        async with rig.logs() as (log, _), log.db.writing() as connection:
            rows = await connection.execute(select(events).where(events.c.game_id == log.game_id))
            last = max(rows, key=lambda row: row.seq)._asdict()
            later = {"seq": last["seq"] + 1, "action": last["seq"] + 1, "type": "MoonRose"}
            await connection.execute(insert(events), last | later)
        await rig.start()

        assert "более новой версией" in await rig.anya.say("/roll сила")
        assert "🎲" in await rig.anya.at(other).say("/roll сила")
        await rig.pass_time(60, hops=1)
        assert said(other, "🔔") and not said(rig.chat, "🔔")

        polls = rig.steps.count("getUpdates")
        await rig.pass_time(5, hops=5)
        assert rig.steps.count("getUpdates") == polls
