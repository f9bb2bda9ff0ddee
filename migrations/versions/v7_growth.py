"""Fewer snapshots, the counts of the dice, and long jobs."""

from collections.abc import Iterator

import sqlalchemy as sa
from alembic import op

revision = "7"
down_revision = "6"

_COLUMNS = "game_id, seq, version, public_actions, secret_actions, state"
_SNAPSHOTS = sa.text(
    "SELECT s.game_id, s.seq, s.public_actions, length(s.state) AS size, e.action,"
    " (SELECT max(seq) FROM events WHERE game_id = s.game_id) AS last_seq"
    " FROM snapshots s JOIN events e ON e.game_id = s.game_id AND e.seq = s.seq"
)
_REACHES = sa.text("SELECT game_id, seq, min(number) FROM corrections GROUP BY game_id, seq")
_COPY = sa.text(
    f"INSERT INTO fewer_snapshots ({_COLUMNS}, lasting) SELECT {_COLUMNS}, :lasting"
    " FROM snapshots WHERE game_id = :game AND seq = :seq"
).bindparams(sa.bindparam("lasting", type_=sa.Boolean))


def upgrade() -> None:
    # A new table, since Postgres gives back the room of a dropped one and not of deleted rows.
    op.create_table(
        "fewer_snapshots",
        sa.Column("game_id", sa.Text, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("public_actions", sa.Integer, nullable=False),
        sa.Column("secret_actions", sa.Integer, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("lasting", sa.Boolean, nullable=False, server_default=sa.true()),
    )
    if kept := list(_worth_keeping()):
        op.get_bind().execute(_COPY, kept)
    op.drop_table("snapshots")
    op.rename_table("fewer_snapshots", "snapshots")
    op.create_table(
        "tallies",
        sa.Column("game_id", sa.Text, primary_key=True),
        sa.Column("span", sa.Text, primary_key=True),
        sa.Column("audience", sa.Text, primary_key=True),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("faces", sa.Text, nullable=False),
    )
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
    )


def _worth_keeping() -> Iterator[dict[str, object]]:
    """The rule of `eventstore.projections`, as it was when this was written."""
    reaches = {(game, seq): number for game, seq, number in op.get_bind().execute(_REACHES)}
    for row in op.get_bind().execute(_SNAPSHOTS).all():
        marks = (row.action - 1) // 50 ^ row.seq // 50
        spared = 50 << marks.bit_length() - 1 if marks else 0
        if reach := reaches.get((row.game_id, row.action)):
            far = max(row.public_actions - reach + 1, row.action * (reach < 0))
            spared = max(spared, far)
        lasting = row.size <= 128 * spared
        if lasting or row.seq > row.last_seq - 100:
            yield {"game": row.game_id, "seq": row.seq, "lasting": lasting}


def downgrade() -> None:
    op.drop_table("jobs")
    op.drop_table("tallies")
    op.drop_column("snapshots", "lasting")
