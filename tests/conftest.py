"""Databases, processes and a browser for every test.

Slow imports wait in the fixtures, since xdist's own process reads this before it starts a worker.
Only aiogram cannot wait: `quick_aiogram` has to be the first to import it.
"""

import asyncio
import gc
import os
import ssl
from functools import cache
from unittest.mock import patch

import pytest
import pytest_asyncio
from hypothesis import HealthCheck, settings

from tests.support.postgres import Cluster, fresh_database

pytest_plugins = ["tests.support.quick_aiogram", "tests.support.fixtures"]

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")
gc.disable()  # Until all is imported.


def pytest_collection_modifyitems(items):
    """Chromium and the warm server take seconds to start, so one worker gets all who need them.

    xdist hands out the list in long runs, and an idle worker steals only from their ends.
    """
    items.sort(key=lambda item: {"browser", "host"}.isdisjoint(item.fixturenames))


def pytest_collection_finish():
    """What has been imported never dies, and a collection that walks it takes half a second."""
    gc.freeze()
    gc.set_threshold(100_000, 50)
    gc.enable()


def pytest_sessionfinish():
    """Or pytest, and then Python, would each walk what the tests have left several times over."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def certificates_read_once():
    """aiogram reads them all for each client, and cannot be handed a context."""
    with patch.object(ssl, "create_default_context", cache(ssl.create_default_context)):
        yield


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """Our tables, with nothing in them: a test that asks for it runs once on each kind."""
    from tests.support.databases import copy_schema

    if request.param == "sqlite":
        copy_schema(url := request.getfixturevalue("sqlite_url"))
        yield url
    else:
        template = request.getfixturevalue("postgres_template")
        with fresh_database(request.getfixturevalue("postgres_server"), template) as url:
            yield url


@pytest.fixture(params=["sqlite", "postgres"])
def empty_url(request):
    """A database of each kind with no tables, for tests of what makes them."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'sotka.db'}"


@pytest.fixture
def postgres_url(postgres_server):
    with fresh_database(postgres_server) as url:
        yield url


@pytest.fixture(scope="session")
def postgres_template(postgres_server):
    from eventstore.database import Database
    from eventstore.migrate import migrate

    async def create_tables(url):
        async with Database(url) as db:
            await migrate(db)

    with fresh_database(postgres_server) as url:
        asyncio.run(create_tables(url))
        yield url


@pytest.fixture(scope="session")
def postgres_server():
    """The URL of a server on which tests may create databases."""
    if url := os.environ.get("TEST_DATABASE_URL"):
        yield url
    else:
        with Cluster() as cluster:
            yield cluster.url


@pytest.fixture
async def host(tmp_path):
    from tests.support.host import Host

    async with Host(tmp_path) as host:
        yield host


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    from tests.support.browser import running_chromium

    async with running_chromium() as browser:
        yield browser


@pytest_asyncio.fixture(loop_scope="session")
async def page(browser, request):
    """Playwright is bound to the loop that it started in, and would hang in any other."""
    from tests.support.browser import phone_page

    loop_scope = request.node.get_closest_marker("asyncio").kwargs.get("loop_scope")
    assert loop_scope == "session", 'mark the test with asyncio(loop_scope="session")'
    async with phone_page(browser) as page:
        yield page
