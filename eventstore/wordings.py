"""The words of the history's entries, kept for search. Whoever can word them fills them in.

They are only a first sieve, and may hold more than a viewer sees. They never hold a post's text
or a person's name. A migration that empties the table has them worded afresh.
"""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import func, select

from eventstore.dialects import upsert
from eventstore.log import GameLog
from eventstore.schema import wordings
from eventstore.writes import Write, commit

_KEEP = upsert(wordings)


async def last_worded(log: GameLog[Any]) -> int:
    """The seq up to which every entry has its words."""
    query = select(func.max(wordings.c.seq)).where(wordings.c.game_id == log.game_id)
    row = await log.db.row(query)
    return (row and row[0]) or 0


async def keep(log: GameLog[Any], words: Mapping[int, str]) -> None:
    """Those of the next entries, by their seqs."""
    write = Write()
    for seq, text in words.items():
        write.add(_KEEP, game_id=log.game_id, seq=seq, words=text)
    await commit(log.db, [write])
