"""The tables. A change here needs a migration."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    true,
)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def to_stamp(moment: datetime) -> int:
    """Moments are stored as microseconds since 1970, which both databases keep exactly."""
    return (moment - _EPOCH) // _MICROSECOND


def from_stamp(stamp: int) -> datetime:
    return _EPOCH + stamp * _MICROSECOND


metadata = MetaData()

games = Table(
    "games",
    metadata,
    Column("id", Text, primary_key=True),
    Column("button_key", Text, nullable=False, unique=True),
    Column("system", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("chat_id", BigInteger, index=True),  # Null until an imported game is given a chat.
    Column("has_board", Boolean, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("chat_title", Text, nullable=False, server_default=""),
    Column("topic", BigInteger, nullable=False, server_default="0"),  # 0: the whole chat.
    Column("topic_title", Text, nullable=False, server_default=""),
)

# The only truth of a game. Triggers refuse updates, and deletes while the game exists.
events = Table(
    "events",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("type", Text, nullable=False),
    Column("version", Integer, nullable=False),
    Column("data", Text, nullable=False),
    Column("action", Integer, nullable=False),  # The seq of its action's first event.
    Column("number", Integer, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("actor", Integer),
    Column("scene", BigInteger, nullable=False),
    Column("confidant", Integer),
    Column("message", BigInteger, nullable=False),
)

# Projections: these can be dropped and rebuilt from the events.

snapshots = Table(
    "snapshots",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("public_actions", Integer, nullable=False),
    Column("secret_actions", Integer, nullable=False),
    Column("state", Text, nullable=False),
    Column("lasting", Boolean, nullable=False, server_default=true()),  # Else only while recent.
)

history = Table(
    "history",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("last_seq", Integer, nullable=False),
    Column("number", Integer, nullable=False),
    Column("confidant", Integer),
    Column("scene", BigInteger, nullable=False),
    Column("session", Integer, nullable=False),
    Column("undoable", Boolean, nullable=False),
    Column("undone", Boolean, nullable=False),
    Column("post_id", Text),
    Column("terms", Text, nullable=False),
    Column("chapter", Integer),
    Index("ix_history_number", "game_id", "number"),
    Index("ix_history_session", "game_id", "session", "seq"),
    Index("ix_history_scene", "game_id", "scene", "seq"),
    Index("ix_history_chapter", "game_id", "chapter", "seq"),
)

# Which later action, by its seq, undid, restored or amended the action with this number.
corrections = Table(
    "corrections",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("seq", Integer, primary_key=True),
)

# Filled by searches: see `wordings.py`.
wordings = Table(
    "wordings",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("seq", Integer, primary_key=True),
    Column("words", Text, nullable=False),
)

# See `tallies.py`.
tallies = Table(
    "tallies",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("span", Text, primary_key=True),
    Column("audience", Text, primary_key=True),
    Column("seq", Integer, nullable=False),
    Column("faces", Text, nullable=False),
)

alarms = Table(
    "alarms",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("at", BigInteger, index=True),  # Null while no deadline is running.
)

dice_seeds = Table(
    "dice_seeds",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("seeds", Text, nullable=False),
)

# People: all that can be erased.

members = Table(
    "members",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("member", Integer, primary_key=True),
    Column("user_id", BigInteger, index=True),  # Null once forgotten.
    Column("name", Text, nullable=False),
    Column("username", Text),
    Column("absent", Boolean, nullable=False, server_default=false()),  # From the group.
    Column("barred", Boolean, nullable=False, server_default=false()),  # By a GM.
)

unread = Table(
    "unread",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("member", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
)

posts = Table(
    "posts",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("author", Integer, nullable=False),
    Column("message", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    Column("folded", Text, nullable=False),
    Index("ix_posts_message", "game_id", "message"),
)

pictures = Table(
    "pictures",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("id", Text, primary_key=True),
    Column("author", Integer, nullable=False),
    Column("content", LargeBinary, nullable=False),  # A small JPEG.
)

# A private chat's id is its person's, and its game is the one that they picked.
chats = Table(
    "chats",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("game_id", Text),
    Column("absent", Boolean, nullable=False),  # The bot has been removed from it.
    Column("upgraded_to", BigInteger),
)

# The topics of forums that have, or once had, a game of their own.
topics = Table(
    "topics",
    metadata,
    Column("chat_id", BigInteger, primary_key=True),
    Column("topic", BigInteger, primary_key=True),
    Column("game_id", Text),  # Null once it is back with the chat's game.
)

recordings = Table(
    "recordings",
    metadata,
    Column("game_id", Text, primary_key=True),
    Column("scene", BigInteger, primary_key=True),
)

questions = Table(
    "questions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("chat_id", BigInteger, nullable=False),
    Column("user_id", BigInteger),
    Column("game_id", Text),
    Column("prompt", Text),
    Column("body", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Index("ix_questions_chat", "chat_id", "user_id"),
)

# Transport.

inbox = Table(
    "inbox",
    metadata,
    Column("key", Text, primary_key=True),
    Column("place", BigInteger, nullable=False),
    Column("payload", Text, nullable=False),
)

handled = Table(
    "handled",
    metadata,
    Column("key", Text, primary_key=True),
    Column("at", BigInteger, nullable=False),
    Column("rolled_in", Text),  # «chat:message», so that an edit cannot get it a second roll.
    Column("spoke_in", BigInteger),  # The group answered, whose budget a restart must not refill.
)

jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("body", Text, nullable=False),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("letter", Text, nullable=False),
)

cards = Table(
    "cards",
    metadata,
    Column("chat_id", BigInteger, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("message", BigInteger, nullable=False),
)

# One row: the bot whose messages the cards are.
bots = Table("bots", metadata, Column("id", BigInteger, primary_key=True, autoincrement=False))

# See `bundles.py`.
bundles = Table(
    "bundles",
    metadata,
    Column("chat_id", BigInteger, primary_key=True),
    Column("message", BigInteger, primary_key=True),
    Column("game_id", Text, nullable=False),
    Column("parts", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
)

PROJECTIONS = (snapshots, history, corrections, wordings, tallies, alarms)
