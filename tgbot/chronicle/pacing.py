"""Long jobs share one thread with every chat, so they work in slices and give way."""

import asyncio
from time import perf_counter

_SLICE_SECONDS = 0.001
_REST_SECONDS = 0.003
# A turn of an idle event loop is far shorter than this.
_BUSY_SECONDS = 0.0003
# A command that waits for the database looks like no command at all, so it is given this long.
_COMMAND_SECONDS = 0.03


class Pacer:
    """At full speed on a quiet bot, and at a quarter of it while others have work."""

    def __init__(self) -> None:
        self._slice_ends = self._others_until = perf_counter()

    async def give_way(self) -> None:
        """Call it often: it costs nothing until the slice is used up."""
        paused = perf_counter()
        if paused < self._slice_ends:
            return
        await asyncio.sleep(0)
        if (now := perf_counter()) - paused > _BUSY_SECONDS:
            self._others_until = now + _COMMAND_SECONDS
        if now < self._others_until:
            await asyncio.sleep(_REST_SECONDS)
        self._slice_ends = perf_counter() + _SLICE_SECONDS
