"""Games of their own in the topics of a forum."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.add_column("games", sa.Column("topic", sa.BigInteger, nullable=False, server_default="0"))
    op.add_column("games", sa.Column("topic_title", sa.Text, nullable=False, server_default=""))
    op.create_table(
        "topics",
        sa.Column("chat_id", sa.BigInteger, primary_key=True),
        sa.Column("topic", sa.BigInteger, primary_key=True),
        sa.Column("game_id", sa.Text),
    )


def downgrade() -> None:
    op.drop_table("topics")
    op.drop_column("games", "topic_title")
    op.drop_column("games", "topic")
