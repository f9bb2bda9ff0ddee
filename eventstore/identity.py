"""Which Telegram bot the stored message ids belong to."""

from sqlalchemy import delete, select, update

from eventstore.database import Database
from eventstore.dialects import upsert
from eventstore.schema import bots, bundles, cards, games, posts
from eventstore.writes import Write, commit

# Basic groups and private chats lie above this id. Only they number messages for each reader apart.
LAST_BASIC_GROUP = -(10**12)

_BOTS = select(bots)
_SERVE = upsert(bots)


async def serve_as(db: Database, bot_id: int, followed: str) -> int | None:
    """Gives the id of the bot that has used this database until now, if that was another.

    A bot cannot edit another's messages, so their cards are forgotten. A card whose key ends in
    `followed` keeps its message, negated: it is to be posted again when it next changes.
    """
    former: int | None = next((row.id for row in await db.rows(_BOTS) if row.id != bot_id), None)
    write = Write()
    write.add(_SERVE, id=bot_id)  # Even if it is known: this shows that the database takes writes.
    if former is not None:
        renumbered = select(games.c.id).where(games.c.chat_id > LAST_BASIC_GROUP)
        for statement in (
            delete(bots).where(bots.c.id == former),
            delete(bundles),
            delete(cards).where(~cards.c.key.endswith(followed)),
            update(cards).where(cards.c.message > 0).values(message=-cards.c.message),
            update(posts).where(posts.c.game_id.in_(renumbered)).values(message=0),
        ):
            write.add(statement)
    await commit(db, [write])
    return former
