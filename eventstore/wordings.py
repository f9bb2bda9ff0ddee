"""The words of the history's entries, kept for search. Whoever can word them fills them in.

They are only a first sieve: they may hold more than a viewer sees, and an entry that has none yet
passes. They never hold a post's text or a person's name, and can be deleted at any time.
"""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import select

from eventstore.dialects import upsert
from eventstore.log import GameLog
from eventstore.schema import wordings
from eventstore.writes import Write, commit

_KEEP = upsert(wordings)


async def missing(log: GameLog[Any], seqs: Collection[int]) -> set[int]:
    """Those of these entries that have not been worded yet."""
    query = select(wordings.c.seq).where(wordings.c.game_id == log.game_id)
    return set(seqs) - {row.seq for row in await log.db.rows(query.where(wordings.c.seq.in_(seqs)))}


async def keep(log: GameLog[Any], words: Mapping[int, str]) -> None:
    """By the entries' seqs."""
    write = Write()
    for seq, text in words.items():
        write.add(_KEEP, game_id=log.game_id, seq=seq, words=text)
    await commit(log.db, [write])
