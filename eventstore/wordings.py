"""The words of the history's entries, kept for search. Whoever can word them fills them in.

They are only a first sieve: they may hold more than a viewer sees, and an entry that has none yet
passes. They never hold a post's text or a person's name, and can be deleted at any time.
"""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import exists, func, select

from eventstore.database import Database
from eventstore.dialects import upsert
from eventstore.log import GameLog
from eventstore.schema import history, wordings
from eventstore.writes import Write, commit

MOST_LEFT_UNWORDED = 500
_KEEP = upsert(wordings)


async def missing(log: GameLog[Any], seqs: Collection[int]) -> set[int]:
    """Those of these entries that have not been worded yet."""
    query = select(wordings.c.seq).where(wordings.c.game_id == log.game_id)
    return set(seqs) - {row.seq for row in await log.db.rows(query.where(wordings.c.seq.in_(seqs)))}


async def lagging(db: Database) -> list[str]:
    """The ids of the games in which a first search would have many actions to word."""
    row = history.c
    worded = exists().where(wordings.c.game_id == row.game_id, wordings.c.seq == row.seq)
    # An erased post is never worded, so posts are not counted.
    query = select(row.game_id).where(row.number != 0, ~worded).group_by(row.game_id)
    return [each.game_id for each in await db.rows(query.having(func.count() > MOST_LEFT_UNWORDED))]


async def keep(log: GameLog[Any], words: Mapping[int, str]) -> None:
    """By the entries' seqs."""
    write = Write()
    for seq, text in words.items():
        write.add(_KEEP, game_id=log.game_id, seq=seq, words=text)
    await commit(log.db, [write])
