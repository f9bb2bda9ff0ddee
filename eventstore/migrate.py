"""Bringing a database up to this release's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

import migrations
from eventstore.database import Database
from eventstore.dialects import lock_for_migration
from eventstore.errors import NewerDatabase


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    folder = str(Path(migrations.__file__).parent)
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config


async def migrate(db: Database) -> None:
    """All or nothing. A database from a later release is left untouched."""
    async with db.writing() as connection:
        has_changed = await connection.run_sync(_upgrade)
    if has_changed:
        await db.give_back_room()


def revision_of(connection: Connection) -> str | None:
    """None for a database that has never been migrated. Raises for one from a later release."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in known_revisions(connection):
        raise NewerDatabase(revision)
    return revision


def known_revisions(connection: Connection) -> set[str]:
    scripts = ScriptDirectory.from_config(alembic_config(connection))
    return {script.revision for script in scripts.walk_revisions()}


def _upgrade(connection: Connection) -> bool:
    lock_for_migration(connection)
    before = revision_of(connection)
    command.upgrade(alembic_config(connection), "head")
    return revision_of(connection) != before
