"""Databases and a browser for every test."""

import gc
import os
import ssl
from functools import cache
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, settings

from tests.support.browser import phone_page
from tests.support.postgres import Cluster, fresh_database

pytest_plugins = ["tests.support.fixtures"]

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")
gc.set_threshold(50_000)


def pytest_collection_finish():
    """What has been imported never dies, and a collection that walks it takes half a second."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def certificates_read_once():
    """aiogram reads them all for each client, and cannot be handed a context."""
    with patch.object(ssl, "create_default_context", cache(ssl.create_default_context)):
        yield


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request):
    """An empty database: a test that asks for it runs once on each kind."""
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def sqlite_url(tmp_path):
    return f"sqlite:///{tmp_path / 'sotka.db'}"


@pytest.fixture
def postgres_url(postgres_server):
    with fresh_database(postgres_server) as url:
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
async def page():
    async with phone_page() as page:
        yield page
