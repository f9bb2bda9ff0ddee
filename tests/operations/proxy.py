"""A loopback proxy that speaks HTTP CONNECT and SOCKS5, asks for a password and has one exit."""

import asyncio
from base64 import b64encode
from contextlib import asynccontextmanager, closing, suppress

USER, PASSWORD = "gm", "proxy-password"


@asynccontextmanager
async def proxy_to(port, scheme):
    """Yields the proxy's URL. Whatever a client asks for, it is put through to this local port."""
    greet = _greet_http if scheme == "http" else _greet_socks
    tunnels = set()

    async def serve(reader, writer):
        tunnels.add(asyncio.current_task())
        with closing(writer), suppress(OSError, EOFError, asyncio.CancelledError):
            if await greet(reader, writer):
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
                await asyncio.gather(_pipe(reader, far_writer), _pipe(far_reader, writer))

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    try:
        yield f"{scheme}://{USER}:{PASSWORD}@127.0.0.1:{server.sockets[0].getsockname()[1]}"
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


async def _pipe(reader, writer):
    with closing(writer):
        while chunk := await reader.read(2**16):
            writer.write(chunk)
            await writer.drain()
