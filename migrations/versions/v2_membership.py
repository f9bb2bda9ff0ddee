"""Who has left or been barred, a group's title, undelivered secrets, and messages that rolled."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

_COLUMNS = (
    ("members", "absent"),
    ("members", "barred"),
    ("games", "chat_title"),
    ("handled", "rolled_in"),
)


def upgrade() -> None:
    for flag in ("absent", "barred"):
        op.add_column(
            "members", sa.Column(flag, sa.Boolean, nullable=False, server_default=sa.false())
        )
    op.add_column("games", sa.Column("chat_title", sa.Text, nullable=False, server_default=""))
    op.add_column("handled", sa.Column("rolled_in", sa.Text))
    op.create_table(
        "unread",
        sa.Column("game_id", sa.Text, primary_key=True),
        sa.Column("member", sa.Integer, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
    )


def downgrade() -> None:
    op.drop_table("unread")
    for table, column in _COLUMNS:
        op.drop_column(table, column)
