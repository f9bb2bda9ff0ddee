"""Rows of games that never came to be: an import writes the game's own row last."""

from sqlalchemy import text

from eventstore import games
from eventstore.database import Database
from eventstore.writes import Write, commit

# Steps from each game's id to the next along the key, so it does not read every event.
_ORPHANS = text("""
    WITH RECURSIVE logs(id) AS (
        SELECT min(game_id) FROM events
        UNION ALL
        SELECT (SELECT min(game_id) FROM events WHERE game_id > id) FROM logs WHERE id IS NOT NULL
    )
    SELECT id FROM logs WHERE id IS NOT NULL AND id NOT IN (SELECT id FROM games)
""")


async def sweep_orphans(db: Database) -> None:
    """Does nothing while any process is importing, since its rows look just the same."""
    if not await db.rows(_ORPHANS):
        return
    async with db.import_lock(alone=True) as is_alone:
        for (game_id,) in await db.rows(_ORPHANS) if is_alone else ():
            write = Write()
            games.erase(write, game_id)
            await commit(db, [write])
