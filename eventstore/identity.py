"""Which Telegram bot the stored message ids belong to."""

from sqlalchemy import delete, insert, select, update

from eventstore.database import Database
from eventstore.schema import bots, bundles, cards, games, posts

# Basic groups and private chats lie above this id. Only they number messages for each reader apart.
LAST_BASIC_GROUP = -(10**12)


async def serve_as(db: Database, bot_id: int, followed: str) -> int | None:
    """Gives the id of the bot that has used this database until now, if that was another.

    A bot cannot edit another's messages, so their cards are forgotten. A card whose key ends in
    `followed` keeps its message, negated: it is to be posted again when it next changes.
    """
    async with db.writing() as connection:
        former: int | None = await connection.scalar(select(bots.c.id))
        if former == bot_id:
            return None
        await connection.execute(delete(bots))
        await connection.execute(insert(bots).values(id=bot_id))
        if former is not None:
            renumbered = select(games.c.id).where(games.c.chat_id > LAST_BASIC_GROUP)
            for statement in (
                delete(bundles),
                delete(cards).where(~cards.c.key.endswith(followed)),
                update(cards).where(cards.c.message > 0).values(message=-cards.c.message),
                update(posts).where(posts.c.game_id.in_(renumbered)).values(message=0),
            ):
                await connection.execute(statement)
    return former
