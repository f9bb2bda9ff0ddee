"""Finding a topic's or a chapter's actions without reading the rest of the history."""

import sqlalchemy as sa
from alembic import op

revision = "6"
down_revision = "5"

_TAG = "[chapter:"


def upgrade() -> None:
    op.add_column("history", sa.Column("chapter", sa.Integer))
    history = sa.table("history", sa.column("terms", sa.Text), sa.column("chapter", sa.Integer))
    place = sa.func.instr if op.get_bind().dialect.name == "sqlite" else sa.func.strpos
    after_tag = sa.func.substr(history.c.terms, place(history.c.terms, _TAG) + len(_TAG))
    number = sa.cast(sa.func.substr(after_tag, 1, place(after_tag, "]") - 1), sa.Integer)
    op.execute(history.update().where(history.c.terms.contains(_TAG)).values(chapter=number))
    op.create_index("ix_history_scene", "history", ["game_id", "scene", "seq"])
    op.create_index("ix_history_chapter", "history", ["game_id", "chapter", "seq"])


def downgrade() -> None:
    op.drop_index("ix_history_chapter", "history")
    op.drop_index("ix_history_scene", "history")
    op.drop_column("history", "chapter")
