"""Which action corrected which, and the words of the history's entries."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"

_CORRECTING = sa.text(
    "SELECT game_id, action, type, data FROM events "
    "WHERE type IN ('HistoryCorrected', 'RollAdjusted', 'ConflictAdjusted', 'RerollVetoed')"
)


def upgrade() -> None:
    corrections = op.create_table(
        "corrections",
        sa.Column("game_id", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True),
    )
    op.create_table(
        "wordings",
        sa.Column("game_id", sa.Text, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("words", sa.Text, nullable=False),
    )
    found = {
        (row.game_id, number, row.action)
        for row in op.get_bind().execute(_CORRECTING)
        for number in _targets(row.type, row.data)
    }
    rows = [{"game_id": game, "number": number, "seq": seq} for game, number, seq in found]
    op.bulk_insert(corrections, rows)


def _targets(type: str, stored: str) -> list[Any]:
    try:
        data = json.loads(stored)
        if type == "HistoryCorrected":
            return [*data.get("undone", ()), *data.get("restored", ())]
        if type == "RollAdjusted":
            return [data["number"]]
        return [attempt["roll"]["number"] for attempt in data["conflict"]["attempts"]]
    except (KeyError, ValueError):  # A damaged event stops its own game alone.
        return []


def downgrade() -> None:
    op.drop_table("wordings")
    op.drop_table("corrections")
