"""Long jobs share one thread with every chat, so they work in slices and give way."""

import asyncio
from time import perf_counter

_SLICE_SECONDS = 0.0005
# A turn of an idle event loop is far shorter than this.
_BUSY_SECONDS = 0.0002
_REST_SECONDS = 0.002


class Pacer:
    def __init__(self) -> None:
        self._since = perf_counter()

    async def give_way(self) -> None:
        """Call it often: it costs nothing until the slice is used up."""
        paused = perf_counter()
        if paused - self._since < _SLICE_SECONDS:
            return
        await asyncio.sleep(0)
        if perf_counter() - paused > _BUSY_SECONDS:
            # A command takes dozens of the loop's turns, and should not wait a slice at each.
            await asyncio.sleep(_REST_SECONDS)
        self._since = perf_counter()
