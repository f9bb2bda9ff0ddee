import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect, select, text

from eventstore import games
from eventstore.database import Database
from eventstore.errors import NewerDatabase, Rejected
from eventstore.migrate import alembic_config, migrate
from eventstore.schema import events, metadata
from eventstore.writes import Write, commit
from tests.support.story import START


@pytest.fixture
async def db(empty_url):
    """Migrated up, all the way down, and up again."""
    async with Database(empty_url) as db:
        await migrate(db)
        await downgrade(db)
        await migrate(db)
        yield db


async def downgrade(db):
    async with db.writing() as connection:
        await connection.run_sync(lambda sync: command.downgrade(alembic_config(sync), "base"))


async def tables(db):
    async with db.reading() as connection:
        return await connection.run_sync(lambda sync: inspect(sync).get_table_names())


async def execute(db, statement):
    async with db.writing() as connection:
        await connection.execute(statement)


async def test_the_migrations_give_the_schema_in_the_code(db):
    async with db.reading() as connection:
        context = await connection.run_sync(MigrationContext.configure)
        assert await connection.run_sync(lambda _: compare_metadata(context, metadata)) == []


async def test_going_down_leaves_none_of_our_tables(db):
    await downgrade(db)
    assert await tables(db) == ["alembic_version"]


async def test_events_cannot_be_changed_or_deleted_but_with_their_game(db):
    write, record = Write(), games.new_record("prison", "Этап", None, START)
    games.create(write, record)
    blank = {column.name: column.type.python_type() for column in events.c}
    write.add(events.insert(), **blank | {"game_id": record.id})
    await commit(db, [write])

    for tampering in (events.update().values(data="{}"), events.delete()):
        with pytest.raises(Rejected):
            await execute(db, tampering)
    assert [row.data for row in await db.rows(select(events))] == [""]

    games.erase(write := Write(), record.id)
    await commit(db, [write])
    assert await db.rows(select(events)) == []


async def test_a_database_from_a_later_release_is_refused_untouched(db):
    await execute(db, text("UPDATE alembic_version SET version_num = 'later'"))
    await execute(db, text("DROP TABLE alarms"))
    before = await tables(db)
    with pytest.raises(NewerDatabase):
        await migrate(db)
    assert await tables(db) == before
    assert await db.rows(text("SELECT * FROM alembic_version")) == [("later",)]
