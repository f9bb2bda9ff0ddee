import asyncio


async def until(condition):
    """Lets the loop run until the condition holds. The timeout only ends a failing test."""
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.001)
