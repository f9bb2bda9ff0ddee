"""DATABASE_URL as libpq and hosting services spell it: it works, or its fault is named."""

import ssl
from contextlib import nullcontext
from urllib.parse import urlsplit

import pytest
from sqlalchemy import text

from eventstore import games
from eventstore.database import Database
from eventstore.dialects import server_of
from eventstore.errors import BadParameter, SharedSessions, StorageError
from eventstore.migrate import migrate
from eventstore.postgres_url import read_address
from tests.operations.proxy import relay_to
from tests.support.postgres import Cluster, free_port
from tgbot.cli.failures import explain


async def ask(url, query="SELECT 1"):
    async with Database(url) as db:
        return (await db.row(text(query)))[0]


async def test_parameters_that_change_nothing_for_us_are_accepted(postgres_url):
    for query in (
        "connect_timeout=5&keepalives=1&keepalives_idle=30&tcp_user_timeout=0",
        "connect_timeout=0&gssencmode=disable&channel_binding=prefer&client_encoding=utf8",
        "schema=public&pgbouncer=true&connection_limit=1&pool_timeout=0",
        "ssl=false&sslsni=1&load_balance_hosts=random&target_session_attrs=read-write",
    ):
        assert await ask(f"{postgres_url}?{query}") == 1


async def test_settings_reach_the_server(postgres_url):
    url = f"{postgres_url}?application_name=%D1%81%20a&options=-c%20work_mem%3D7MB"
    assert await ask(url, "SHOW work_mem") == "7MB"


async def test_a_parameter_that_cannot_be_honoured_is_named_and_its_value_is_not(postgres_url):
    for query in (
        *("gssencmode=require", "require_auth=hunter2", "connect_timeout=hunter2"),
        *("ssl=hunter2", "sslmode=hunter2", "target_session_attrs=standby"),
        *("sslrootcert=hunter2&sslmode=verify-full", "sslrootcert=system&sslmode=disable"),
        *("schema=hunter2", "noSuchThing=hunter2", "work_mem=hunter2", "options=-c%20hunter2%3D1"),
    ):
        with pytest.raises(BadParameter) as failure:
            await ask(f"{postgres_url}?{query}")
        line = explain(failure.value)
        assert f"параметр {query.partition('=')[0]} " in line and "hunter2" not in line


async def test_encryption_that_is_asked_for_is_never_given_up():
    with Cluster() as without_tls:  # The suite's server may be one that offers it.
        for query in ("ssl=true", "ssl=require", "sslrootcert=system"):
            with pytest.raises(StorageError) as failure:
                await ask(f"{without_tls.url}?{query}")
            assert "защищённое соединение" in explain(failure.value)


def test_the_systems_certificates_are_trusted_only_with_the_hosts_name():
    tls = read_address("postgres://db/sotka?sslrootcert=system&sslmode=require").tls
    assert (tls.verify_mode, tls.check_hostname) == (ssl.CERT_REQUIRED, True)


def test_each_host_keeps_the_rest_of_the_address():
    assert read_address("postgres://me:a/b?,c@one:1,[::1]:2,three/sotka").dsns == [
        f"postgresql://me:a%2Fb%3F%2Cc@{host}/sotka?target_session_attrs=read-write"
        for host in ("one:1", "[::1]:2", "three")
    ]


async def test_hosts_that_are_down_or_silent_are_passed_over(postgres_url):
    own = urlsplit(postgres_url)
    account, _, host = own.netloc.rpartition("@")
    async with relay_to(postgres_url) as silent:
        silent.fall_silent()
        hosts = f"127.0.0.1:{free_port()},127.0.0.1:{urlsplit(silent.url).port},{host}"
        url = own._replace(netloc=f"{account}@{hosts}", query="connect_timeout=1").geturl()
        assert await ask(url) == 1


async def test_the_tables_go_into_the_schema_that_is_named(postgres_url):
    async with Database(postgres_url) as db, db.writing() as connection:
        await connection.exec_driver_sql('CREATE SCHEMA "Games"')
    async with Database(f"{postgres_url}?schema=Games") as db:
        await migrate(db)
        assert await games.every_game(db) == []
    where = "SELECT string_agg(schemaname, ',') FROM pg_tables WHERE tablename = 'events'"
    assert await ask(postgres_url, where) == "Games"


async def test_a_session_that_two_clients_share_is_named_as_a_pooler(postgres_url):
    async with Database(postgres_url) as db:
        await db.require_own_sessions()
        server = server_of(db.engine)
        async with server.session() as shared:
            server.session = lambda: nullcontext(shared)
            with pytest.raises(SharedSessions) as failure:
                await db.require_own_sessions()
    assert "PgBouncer" in explain(failure.value)
