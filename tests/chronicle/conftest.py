import pytest

from tests.support.databases import copy_schema, quick_database


@pytest.fixture
async def db(sqlite_url):
    """With the tables and no bot."""
    copy_schema(sqlite_url)
    async with quick_database(sqlite_url) as db:
        yield db
