"""The cards of merged messages, and the group that each answer went to."""

import sqlalchemy as sa
from alembic import op

revision = "9"
down_revision = "8"


def upgrade() -> None:
    op.create_table(
        "bundles",
        sa.Column("chat_id", sa.BigInteger, primary_key=True),
        sa.Column("message", sa.BigInteger, primary_key=True),
        sa.Column("game_id", sa.Text, nullable=False),
        sa.Column("parts", sa.Text, nullable=False),
        sa.Column("at", sa.BigInteger, nullable=False),
    )
    op.add_column("handled", sa.Column("spoke_in", sa.BigInteger))


def downgrade() -> None:
    op.drop_column("handled", "spoke_in")
    # Or a card would be edited over the neighbours that share its message.
    op.execute(
        "DELETE FROM cards WHERE EXISTS (SELECT 1 FROM bundles"
        " WHERE bundles.chat_id = cards.chat_id AND bundles.message = cards.message)"
    )
    op.drop_table("bundles")
