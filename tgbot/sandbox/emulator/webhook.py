"""Pushes updates to the bot's webhook, which must be on this machine."""

import asyncio
import re
from collections import deque
from contextlib import suppress
from ipaddress import ip_address

import aiohttp
from yarl import URL

from tgbot.clock import Clock
from tgbot.sandbox.emulator.errors import Json, bad_request, conflict
from tgbot.sandbox.emulator.updates import Pending, UpdateQueue

MAX_BACKOFF_SECONDS = 60
MAX_RETRY_AFTER_SECONDS = 3600
_SECRET = re.compile(r"[A-Za-z0-9_-]{0,256}")


class Webhook:
    def __init__(self, updates: UpdateQueue, clock: Clock) -> None:
        self.url = ""
        self.resolves = True  # Whether Telegram can look the address up just now.
        self._updates = updates
        self._clock = clock
        self._headers: dict[str, str] = {}
        self._last_error: Json = {}
        self._session: aiohttp.ClientSession | None = None
        self._lanes: dict[str, deque[Pending]] = {}
        self._workers: set[asyncio.Task[None]] = set()

    async def set(self, url: str, secret: str, connections: int, *, drop_pending: bool) -> None:
        if url and not _is_loopback(url):
            raise bad_request("bad webhook: the emulator delivers to loopback addresses only")
        if url and not self.resolves:
            raise bad_request(
                "bad webhook: Failed to resolve host: Temporary failure in name resolution"
            )
        if not _SECRET.fullmatch(secret):
            raise bad_request("secret token contains unallowed characters")
        await self.remove()
        if drop_pending:
            self._updates.clear()
        if not url:
            return
        self.url = url
        self._headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=min(max(connections, 1), 100)),
            timeout=aiohttp.ClientTimeout(sock_read=60),
        )
        self._updates.interrupt(conflict("terminated by setWebhook request"))
        self._updates.on_arrival = self._enqueue
        for entry in self._updates.pending():
            self._enqueue(entry)

    async def remove(self) -> None:
        self.url, self._last_error, self._updates.on_arrival = "", {}, None
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)
        self._lanes.clear()
        if self._session:
            await self._session.close()

    def info(self) -> Json:
        return {
            "url": self.url,
            "has_custom_certificate": False,
            "pending_update_count": len(self._updates.pending()),
            **self._last_error,
        }

    def _enqueue(self, entry: Pending) -> None:
        if entry.lane not in self._lanes:
            self._lanes[entry.lane] = deque()
            worker = asyncio.create_task(self._drain(entry.lane))
            self._workers.add(worker)
            worker.add_done_callback(self._workers.discard)
        self._lanes[entry.lane].append(entry)

    async def _drain(self, lane: str) -> None:
        while self._lanes[lane]:
            entry = self._lanes[lane].popleft()
            backoff = 0
            while self._clock.now() < entry.expires:
                asked = await self._post(entry)
                if asked is None:
                    self._updates.confirm(entry)
                    break
                await self._clock.sleep(min(asked, MAX_RETRY_AFTER_SECONDS) or backoff)
                backoff = min(max(2 * backoff, 2), MAX_BACKOFF_SECONDS)
        del self._lanes[lane]

    async def _post(self, entry: Pending) -> int | None:
        """None if the bot took the update; else the seconds that it asked to wait, or 0."""
        assert self._session
        problem, asked = "Connection refused", ""
        with suppress(aiohttp.ClientError, TimeoutError):
            async with self._session.post(
                self.url, json=entry.update, headers=self._headers, allow_redirects=False
            ) as response:
                if 200 <= response.status < 300:
                    return None
                problem = f"Wrong response from the webhook: {response.status} {response.reason}"
                asked = response.headers.get("Retry-After", "")
        self._last_error = {
            "last_error_date": int(self._clock.now().timestamp()),
            "last_error_message": problem,
        }
        return int(asked) if asked.isdecimal() else 0


def _is_loopback(url: str) -> bool:
    try:
        parsed = URL(url)
        local = parsed.host == "localhost" or ip_address(parsed.host or "").is_loopback
    except ValueError:
        return False
    return local and parsed.scheme in ("http", "https")
