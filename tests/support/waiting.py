import asyncio

# Only so that a failing test ends: a passing one waits for events, never for time.
PATIENCE_SECONDS = 120


async def until(condition, pause=0.004):
    """Lets the loop run until the condition holds, and gives its value."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (result := condition()):
            await asyncio.sleep(pause)
    return result
