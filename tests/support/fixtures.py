"""A running bot for feature tests."""

import logging

import pytest


def _table(*arguments, **options):
    # Importing the bot takes seconds, which neither pure tests nor xdist's own process need.
    from tests.support.table import Table

    return Table(*arguments, **options)


@pytest.fixture
def no_errors_logged(caplog):
    """A failed handler only apologises in the chat, so the log is what tells of it."""
    yield
    errors = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    assert not errors, logging.Formatter().format(errors[0])


@pytest.fixture
async def table(sqlite_url, tmp_path, no_errors_logged):
    """On SQLite. Features do not depend on the database, and `durable_table` tries both."""
    async with _table(sqlite_url, tmp_path) as table:
        yield table


@pytest.fixture
async def forum(sqlite_url, tmp_path, no_errors_logged):
    async with _table(sqlite_url, tmp_path, kind="forum") as table:
        yield table


@pytest.fixture
async def durable_table(database_url, tmp_path, no_errors_logged):
    """A forum, once on each database."""
    async with _table(database_url, tmp_path, kind="forum") as table:
        yield table
