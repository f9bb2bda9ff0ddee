"""A deadline fires once, after the waiting messages, and never because of an outage."""

import asyncio

import pytest

from eventstore import games
from eventstore.postgres import PATIENCE_SECONDS
from eventstore.projections import set_alarm
from eventstore.writes import Write, commit
from tests.simulation.rig import Blow
from tests.transport.scenes import DYING_SECONDS, said


@pytest.fixture
async def dying(rig):
    """Лом has ten seconds left."""
    await rig.gm.say("/wound Лом 3")
    await rig.pass_time(DYING_SECONDS - 10, hops=10)
    return rig


async def deaths(rig):
    return len(await rig.events("DeadlinePassed"))


async def cut_off(rig, what, seconds, meanwhile=lambda: None):
    rig.database_down, rig.telegram.outage = what == "database", what == "telegram"
    if what == "bot":
        await rig.crash()
    elif what == "kicked":
        rig.telegram.kick_bot(rig.chat, rig.gm.user)
    meanwhile()
    await rig.pass_time(seconds, hops=4)
    rig.database_down = rig.telegram.outage = False
    if what == "bot":
        await rig.start()
    elif what == "kicked":
        rig.telegram.add_bot(rig.chat, rig.gm.user)
        await rig.settle()
    await rig.pass_time(10, hops=2)


async def test_the_real_scheduler_sounds_an_alarm_by_itself(table):
    await table.gm.say("/newgame тюрячка")
    await table.gm.say("/timers 1м обход")
    table.clock.advance(60)
    await table.until(lambda: said(table.chat, "🔔"))
    assert len(await table.events("DeadlinePassed")) == 1


@pytest.mark.parametrize("blow", Blow)
async def test_a_deadline_struck_at_any_step_fires_once(rig, blow):
    struck = 0
    while not rig.blow:
        await rig.gm.say(f"/timers 1м обход{struck}я")
        rig.strike(blow, in_steps=struck)
        await rig.pass_time(60, hops=1)
        if not rig.alive:
            await rig.start()
        if not rig.blow:
            await rig.pass_time(PATIENCE_SECONDS * blow.silences, hops=1)
            await rig.pass_time(2, hops=2)
        assert any("🔔" in message.text for message in said(rig.chat, f"обход{struck}я"))
        struck += 1
    assert await deaths(rig) == struck > 3


@pytest.mark.parametrize("what", ["bot", "database", "telegram", "kicked"])
async def test_after_a_long_outage_the_gm_is_asked(dying, what):
    await cut_off(dying, what, 600)
    assert await deaths(dying) == 0
    assert len(await dying.events("DeadlineQuestioned")) == 1


@pytest.mark.parametrize("what", ["bot", "database", "telegram"])
@pytest.mark.parametrize("private", [False, True])
async def test_a_cure_that_waited_out_a_short_outage_comes_first(dying, what, private):
    gm = dying.gm.private if private else dying.gm
    lines = ["/d100"] * 5 + ["/heal Лом 2"]
    await cut_off(dying, what, 30, lambda: [gm.post(line) for line in lines])
    assert await deaths(dying) == 0
    assert await dying.events("DeadlineStopped")


async def test_a_short_outage_with_no_cure_only_delays_it(dying):
    await cut_off(dying, "bot", 30)
    assert await deaths(dying) == 1


async def test_a_poll_that_telegram_cuts_down_to_one_update_is_not_taken_for_all(dying):
    await dying.pass_time(9.9, hops=1)
    await dying.anya.say("ну что там")
    dying.held = {"getUpdates"}
    dying.gm.post("сейчас")
    dying.gm.post("/heal Лом 2")
    dying.clock.advance(0.1)
    sweep = asyncio.create_task(dying.bot.sweep())
    await dying.settle()

    # It repeats an offset within half a second, so the cure is left out of its answer.
    dying.held = set()
    await dying.settle(most_steps=1)
    dying.held = {"getUpdates"}
    await dying.settle()
    dying.held = set()
    await dying.settle()
    await sweep
    assert await deaths(dying) == 0


async def test_an_alarm_cleared_and_set_in_one_write_survives_a_shared_commit(rig):
    async with rig.logs() as (log,):
        neighbour, write, now = Write(), Write(), rig.clock.now()
        set_alarm(neighbour, "another game", now)
        set_alarm(write, log.game_id, None)
        set_alarm(write, log.game_id, now)
        await commit(log.db, [neighbour, write])
        assert await games.due(log.db, now) == [(log.game_id, rig.chat.id)]


async def test_a_kick_that_the_sweep_itself_takes_in_stops_the_deadline(dying):
    dying.held = {"getUpdates"}
    dying.telegram.kick_bot(dying.chat, dying.gm.user)
    await dying.pass_time(10, hops=1)
    dying.held = set()
    await dying.settle()
    assert await deaths(dying) == 0
