"""Bringing a database up to this release's schema."""

from functools import cache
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

_FOLDER = str(Path(migrations.__file__).parent)


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", _FOLDER.replace("%", "%%"))
    return config


async def migrate(db: Database) -> None:
    """All or nothing. A database from a later release is left untouched."""
    if await db.read(_is_up_to_date):
        return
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
    """The same for any connection: release 1.0 took one."""
    return {script.revision for script in _scripts().walk_revisions()}


def _is_up_to_date(connection: Connection) -> bool:
    return revision_of(connection) == _scripts().get_current_head()


def _upgrade(connection: Connection) -> bool:
    lock_for_migration(connection)
    if _is_up_to_date(connection):  # Another process had the lock first.
        return False
    command.upgrade(alembic_config(connection), "head")
    return True


@cache
def _scripts() -> ScriptDirectory:
    return ScriptDirectory(_FOLDER)
