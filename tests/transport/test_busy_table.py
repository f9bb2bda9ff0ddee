"""A group takes 20 messages and edits a minute. The `busy` fixture fails a test on any 429."""

import re

import pytest

from tests.transport.scenes import DYING_SECONDS, reasons, rolls, said, seat_lom
from tgbot.engine.throttle import OVERLOADED
from tgbot.sandbox.emulator.faults import Fault

FIGHTERS = ("Лом", "Седой", "Серый", "Щегол", "Кабан", "Шнырь")


async def seat_six(busy):
    players = [busy.anya, *(busy.player(f"Игрок {name}") for name in FIGHTERS[1:])]
    for player, name in zip(players[1:], FIGHTERS[1:], strict=True):
        player.post(f"/char {name}, работяга")
    await busy.pass_time(90, hops=18)
    return players


async def queue_cards(busy, count):
    """Cards with buttons, which cannot share a message."""
    for _ in range(count):
        busy.borya.post("/pad")
    await busy.settle()


@pytest.mark.parametrize("command", ["/roll сила 60", "/roll к100"])
async def test_forty_rolls_in_ten_seconds_are_each_seen_within_six(busy, command):
    players, typed_at = await seat_six(busy), {}
    for n in range(40):
        players[n % 6].post(f"{command} метка{n}я")
        typed_at[f"метка{n}я"] = busy.seconds
        await busy.settle()
        await busy.pass_time(0.25)
    await busy.pass_time(6)

    assert all(busy.journal.first_seen(mark) - at <= 6 for mark, at in typed_at.items())
    shown = "\n".join(message.text for message in said(busy.chat, "метка"))
    assert sorted(typed_at, key=shown.index) == list(typed_at)


async def test_stakes_that_leave_nothing_to_tap_merge_too(busy):
    chat = busy.telegram.group("Мост", owner=busy.gm.user)
    busy.gm.at(chat).post("/newgame ставки")
    players = [each.at(chat) for each in (busy.anya, busy.borya)]
    for player, name in zip(players, ("Рик", "Берта"), strict=True):
        player.post(f"/char {name}")
    await busy.pass_time(30, hops=6)
    for n in range(40):
        players[n % 2].post(f"/stake малая метка{n}я")
    await busy.pass_time(6)
    assert all(said(chat, f"метка{n}я") for n in range(40))


async def test_steady_rolling_for_minutes_never_meets_the_flood_limit(busy):
    for n in range(90):
        (busy.anya, busy.borya)[n % 2].post(f"/d100 метка{n}я")
        await busy.pass_time(2, hops=2)
    await busy.pass_time(5, hops=5)
    assert all(len(said(busy.chat, f"метка{n}я")) == 1 for n in range(90))


async def test_a_six_player_fight_gets_each_new_round_within_ten_seconds(busy):
    players = await seat_six(busy)
    await busy.gm.say("/party")
    await busy.gm.say(f"/fight {' '.join(FIGHTERS)}")
    for round in range(1, 7):
        card = said(busy.chat, f"Раунд {round}: выберите ход")[-1]
        for seat, player in enumerate(players):
            await busy.pass_time(1, hops=1)
            move = f"Удар: {FIGHTERS[seat - 1]}" if (seat + round) % 3 == 0 else "Ждать"
            assert (await player.tap(move, on=card)).popup not in ("", OVERLOADED)
        picked_at = busy.seconds
        while not said(busy.chat, f"Раунд {round + 1}: выберите ход"):
            await busy.pass_time(1, hops=1)
            assert busy.seconds - picked_at <= 10


async def test_an_alarm_overtakes_a_minutes_queue(busy):
    await busy.gm.say("/wound Лом 3")
    await busy.pass_time(DYING_SECONDS - 1, hops=30)
    await queue_cards(busy, 19)
    await busy.pass_time(2)
    assert said(busy.chat, "🔔")[-1].buttons[0][0].label == "Успели"
    assert len(said(busy.chat, "Пульт")) == 7


async def test_a_flooded_chat_does_not_slow_another(busy):
    other = busy.telegram.group("Другой стол", owner=busy.gm.user)
    await seat_lom(busy, other)
    await queue_cards(busy, 25)
    await busy.pass_time(1)
    assert "🎲" in await busy.anya.at(other).say("/roll сила")


async def test_a_chat_that_telegram_refuses_does_not_slow_another(rig):
    other = rig.telegram.group("Другой стол", owner=rig.gm.user)
    rig.telegram.fail(Fault.FLOOD)
    assert not await rig.anya.say("/d100")
    assert "🎲" in await rig.anya.at(other).say("/d100")


async def test_past_a_minutes_backlog_a_roll_is_refused_before_any_die(busy):
    await queue_cards(busy, 1)
    await busy.pass_time(5)
    await queue_cards(busy, 22)
    busy.anya.post("/roll сила поздно")
    assert (await busy.anya.tap("Силище")).popup == OVERLOADED
    assert await rolls(busy) == []

    await busy.pass_time(75, hops=75)
    assert said(busy.chat, OVERLOADED)[-1].text == OVERLOADED
    await busy.anya.say("/roll сила снова")
    assert await reasons(busy) == ["снова"]


async def test_no_accepted_roll_waits_much_over_a_minute_among_cards_with_buttons(busy):
    for n in range(25):
        busy.borya.post("/pad")
        busy.anya.post(f"/d100 метка{n}я")
    await busy.settle()
    await busy.pass_time(70, hops=70)
    accepted = await reasons(busy)
    assert 0 < len(accepted) < 25
    assert all(said(busy.chat, reason) for reason in accepted)


async def test_thirty_commands_a_minute_then_one_notice_then_silence(busy):
    for _ in range(40):
        busy.anya.post("/d100")
    busy.borya.post("/d100 чужой")
    await busy.pass_time(60, hops=12)
    assert await reasons(busy) == [""] * 30 + ["чужой"]
    assert "\n".join(m.text for m in busy.chat.messages).count("Больше 30 команд") == 1

    await busy.anya.say("/d100 снова")
    assert (await reasons(busy))[-1] == "снова"


async def test_chatter_in_the_private_chat_counts_towards_the_thirty(busy):
    for _ in range(40):
        busy.anya.private.post("алло")
    await busy.pass_time(60, hops=60)
    assert len(said(busy.anya.private.chat, "Больше 30 команд")) == 1


async def test_a_backlog_after_an_outage_is_not_taken_for_a_flood(busy):
    await busy.crash()
    for _ in range(45):
        busy.anya.post("/d100")
        busy.clock.advance(3)
    await busy.start()
    assert len(await rolls(busy)) == 45


async def test_undoing_one_of_merged_cards_leaves_its_neighbours_alone(busy):
    await busy.pass_time(60, hops=6)
    for n in range(20):
        busy.anya.post(f"/roll сила метка{n}я")
    await busy.pass_time(60, hops=12)
    (merged,) = said(busy.chat, "метка19я")
    was = merged.text
    first, *others = re.findall(r"№[0-9]+", was)
    await busy.gm.say(f"/undo {first}")
    await busy.pass_time(60, hops=6)
    undone, *neighbours = merged.text.split("\n\n")
    assert first in undone and undone.endswith("↩️ Отменено")
    assert others and neighbours == was.split("\n\n")[1:] and said(busy.chat, "Отменено мастером")
