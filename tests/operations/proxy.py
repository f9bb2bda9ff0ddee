"""Loopback proxies, each with one exit: for HTTP CONNECT and SOCKS5, and for Postgres."""

import asyncio
from base64 import b64encode
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from urllib.parse import urlsplit

USER, PASSWORD = "gm", "proxy-password"


@asynccontextmanager
async def proxy_to(port, scheme):
    """Yields the proxy's URL. Whatever a client asks for, it is put through to this local port."""
    greet = _greet_http if scheme == "http" else _greet_socks

    async def tunnel(reader, writer):
        if await greet(reader, writer):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))

    async with _listening(tunnel) as own_port:
        yield f"{scheme}://{USER}:{PASSWORD}@127.0.0.1:{own_port}"


class Relay:
    """A way to Postgres that can fall silent: it then passes nothing on, not even a close."""

    def __init__(self):
        self.url = ""
        self.silent_at = None  # Bytes from a client at which to fall silent, holding them back.
        self._stretches = []  # One for the connections made between two mendings.
        self.mend()

    @property
    def is_silent(self):
        return not self._stretches[-1].is_set()

    def fall_silent(self):
        self._stretches[-1].clear()

    def mend(self):
        """For new connections. The old ones stay open and silent."""
        self._stretches.append(asyncio.Event())
        self._stretches[-1].set()

    def let_through_late(self):
        for stretch in self._stretches:
            stretch.set()

    async def tunnel(self, server, reader, writer):
        flowing = self._stretches[-1]

        async def hold(chunk):
            if self.silent_at and self.silent_at in chunk:
                self.silent_at = None
                self.fall_silent()
            await flowing.wait()

        far_reader, far_writer = await asyncio.open_connection(server.hostname, server.port)
        await asyncio.gather(_pipe(reader, far_writer, hold), _pipe(far_reader, writer, hold))


@asynccontextmanager
async def relay_to(database_url):
    relay, server = Relay(), urlsplit(database_url)
    async with _listening(partial(relay.tunnel, server)) as port:
        account = "".join(server.netloc.rpartition("@")[:2])
        relay.url = server._replace(netloc=f"{account}127.0.0.1:{port}").geturl()
        yield relay


@asynccontextmanager
async def _listening(tunnel):
    tunnels = set()

    async def serve(reader, writer):
        tunnels.add(asyncio.current_task())
        with closing(writer), suppress(OSError, EOFError, asyncio.CancelledError):
            await tunnel(reader, writer)

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        for tunnel in tunnels:
            tunnel.cancel()
        await asyncio.gather(*tunnels)


async def _greet_http(reader, writer):
    known = b64encode(f"{USER}:{PASSWORD}".encode()) in await reader.readuntil(b"\r\n\r\n")
    writer.write(b"HTTP/1.1 200 OK\r\n\r\n" if known else b"HTTP/1.1 407 Unknown\r\n\r\n")
    return known


async def _greet_socks(reader, writer):
    """RFC 1928 and 1929, for a client that names its target by IPv4 address."""

    async def counted():
        return await reader.readexactly((await reader.readexactly(1))[0])

    await reader.readexactly(1)
    await counted()
    writer.write(b"\x05\x02")
    await reader.readexactly(1)
    known = (await counted(), await counted()) == (USER.encode(), PASSWORD.encode())
    writer.write(b"\x01\x00" if known else b"\x01\x01")
    if known:
        await reader.readexactly(10)
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
    return known


async def _pipe(reader, writer, hold=lambda _: asyncio.sleep(0)):
    with closing(writer):
        with suppress(OSError):
            while chunk := await reader.read(2**16):
                await hold(chunk)
                writer.write(chunk)
                await writer.drain()
        await hold(b"")
