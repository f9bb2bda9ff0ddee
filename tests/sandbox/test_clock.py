import asyncio
from datetime import timedelta

from tgbot.sandbox.clock import RunningClock


async def test_an_advance_wakes_the_due_sleepers_earliest_first(clock):
    woken = []

    async def nap(seconds):
        await clock.sleep(seconds)
        woken.append(seconds)

    start = clock.now()
    late, *due = (asyncio.create_task(nap(seconds)) for seconds in (30, 10, 5))
    await asyncio.sleep(0)
    assert clock.next_wake == start + timedelta(seconds=5)

    clock.advance(10)
    await asyncio.gather(*due)
    assert woken == [5, 10]
    assert clock.next_wake == start + timedelta(seconds=30)

    late.cancel()
    assert clock.next_wake is None


async def test_a_running_clock_moves_by_itself_and_when_pushed():
    clock = RunningClock()
    start = clock.now()
    await clock.sleep(0.002)
    assert clock.now() - start >= timedelta(seconds=0.002)

    nap = asyncio.create_task(clock.sleep(3600))
    await asyncio.sleep(0.002)
    clock.advance(3600)
    await nap
    assert clock.now() - start > timedelta(hours=1)
