import asyncio


async def until(condition):
    """Lets the loop run until the condition holds. The timeout only ends a failing test."""
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110 - any state can be awaited, with no event of its own
            await asyncio.sleep(0.001)
