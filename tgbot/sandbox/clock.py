"""Clocks that can be moved by hand."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime, timedelta


class ManualClock:
    """Stands still until it is advanced."""

    def __init__(self, start: datetime) -> None:
        self._now = start
        self._sleepers: dict[asyncio.Future[None], datetime] = {}

    def now(self) -> datetime:
        return self._now

    @property
    def next_wake(self) -> datetime | None:
        return min((at for alarm, at in self._sleepers.items() if not alarm.done()), default=None)

    async def sleep(self, seconds: float) -> None:
        if seconds <= 0:
            await asyncio.sleep(0)
            return
        alarm = asyncio.get_running_loop().create_future()
        self._sleepers[alarm] = self.now() + timedelta(seconds=seconds)
        try:
            await alarm
        finally:
            del self._sleepers[alarm]

    def advance(self, seconds: float) -> None:
        self._now += timedelta(seconds=seconds)
        for alarm, at in sorted(self._sleepers.items(), key=lambda sleeper: sleeper[1]):
            if at <= self.now() and not alarm.done():
                alarm.set_result(None)


class RunningClock(ManualClock):
    """Keeps real time, plus whatever it has been advanced by."""

    def __init__(self) -> None:
        self._started = datetime.now(UTC)
        super().__init__(self._started)

    @property
    def seconds_ahead(self) -> float:
        return (self._now - self._started).total_seconds()

    def now(self) -> datetime:
        return self._now + (datetime.now(UTC) - self._started)

    async def sleep(self, seconds: float) -> None:
        wake = self.now() + timedelta(seconds=seconds)
        await asyncio.sleep(0)
        # An advance shortens the real wait that is left, so it is measured anew each second.
        while (left := (wake - self.now()).total_seconds()) > 0:
            with suppress(TimeoutError):
                async with asyncio.timeout(min(left, 1)):
                    await super().sleep(left)
