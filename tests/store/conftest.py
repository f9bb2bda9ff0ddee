import pytest

from eventstore.database import Database


@pytest.fixture
async def db(database_url):
    async with Database(database_url) as db:
        yield db
