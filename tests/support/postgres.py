"""A throwaway Postgres, for tests and benchmarks.

with Cluster(durable=True) as cluster, fresh_database(cluster.url) as url:
    ...
"""

import asyncio
import pwd
import re
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import asyncpg

from tests.support import programs

STARTUP_SECONDS = 120
NOT_DURABLE = ("fsync=off", "synchronous_commit=off", "full_page_writes=off")


class Cluster:
    """A server of our own on a free loopback port; `url` is its maintenance database."""

    def __init__(self, *, durable: bool = False) -> None:
        self._binaries = postgres_binaries()
        self._port = free_port()
        self._password = secrets.token_hex(12)
        self._options = (
            f"port={self._port}",
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            "jit=off",
            *(() if durable else NOT_DURABLE),
        )
        self.url = f"postgresql://sotka:{self._password}@127.0.0.1:{self._port}/postgres"

    def __enter__(self) -> Self:
        self._folder = Path(tempfile.mkdtemp(prefix="sotka-postgres-"))
        try:
            self._initialise()
            self.start()
        except BaseException:
            shutil.rmtree(self._folder)
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        shutil.rmtree(self._folder)

    def start(self) -> None:
        options = [f"--{option}" for option in self._options]
        self._server = self._spawn("postgres", "-D", "data", *options)
        give_up = time.monotonic() + STARTUP_SECONDS
        while self._spawn("pg_isready", "-q", "-d", self.url).wait() != 0:
            if self._server.poll() is not None or time.monotonic() > give_up:
                self._server.kill()
                raise self._failure()
            time.sleep(0.02)

    def stop(self) -> None:
        """Drop every connection and shut down, keeping what was committed."""
        self._server.send_signal(signal.SIGINT)
        self._server.wait()

    def restart(self) -> None:
        self.stop()
        self.start()

    def _initialise(self) -> None:
        (self._folder / "password").write_text(self._password)
        if programs.IS_ROOT:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, "nobody")
        # With any other method the server spends 4,096 rounds of hashing on each connection.
        account = ("--username=sotka", "--pwfile=password", "--auth=md5")
        text = ("--encoding=UTF8", "--locale=C")
        if self._spawn("initdb", "--no-sync", *account, *text, "data").wait() != 0:
            raise self._failure()

    def _spawn(self, program: str, *arguments: str) -> subprocess.Popen[bytes]:
        nobody = pwd.getpwnam("nobody") if programs.IS_ROOT else None
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(
                [self._binaries / program, *arguments],
                cwd=self._folder,
                env=programs.environment_for(self._binaries) | {"LC_ALL": "C"},
                stdout=log,
                stderr=log,
                user=nobody and nobody.pw_uid,
                group=nobody and nobody.pw_gid,
                extra_groups=nobody and [],
            )

    def _failure(self) -> RuntimeError:
        return RuntimeError(f"Postgres did not start:\n{(self._folder / 'log').read_text()}")


@contextmanager
def fresh_database(server_url: str, copy_of: str | None = None) -> Iterator[str]:
    """The URL of a new database: empty, or a copy of another's. Works inside an event loop too."""
    name = f"sotka_test_{secrets.token_hex(8)}"
    template = urlsplit(copy_of).path.lstrip("/") if copy_of else "DEFAULT"
    _execute(server_url, f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        _execute(server_url, f"DROP DATABASE {name} WITH (FORCE)")


def free_port() -> int:
    """Left in TIME_WAIT: a server may ask for it, and nobody is given it by chance."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(address := listener.getsockname()):
            listener.accept()[0].close()
        return address[1]


def postgres_binaries() -> Path:
    sources = {
        "Debian": lambda: programs.from_debian("postgresql"),
        "Homebrew": lambda: programs.run("brew", "install", "postgresql@17"),
        "conda-forge": lambda: programs.from_conda_forge("postgresql"),
    }
    return programs.provide("Postgres", _find_binaries, sources)


def _find_binaries() -> Path | None:
    on_path = shutil.which("initdb")
    candidates = [
        *Path("/usr").glob("lib/postgresql/*/bin/initdb"),
        *([Path(on_path).resolve()] if on_path else []),
        *Path("/usr").glob("pgsql-*/bin/initdb"),
        *Path("/opt/homebrew").glob("opt/postgresql*/bin/initdb"),
        *Path("/usr/local").glob("opt/postgresql*/bin/initdb"),
        *programs.UNPACKED.glob("usr/lib/postgresql/*/bin/initdb"),
        *programs.CONDA.glob("bin/initdb"),
    ]
    return next((path.parent for path in candidates if path.with_name("pg_isready").exists()), None)


def _execute(server_url: str, statement: str) -> None:
    async def execute() -> None:
        connection = await asyncpg.connect(re.sub(r"^(\w+)\+\w+:", r"\1:", server_url))
        try:
            await connection.execute(statement)
        finally:
            await connection.close()

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, execute()).result()
