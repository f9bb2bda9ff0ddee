"""Clearing SQLite's files of what was erased.

Its journal keeps old copies of pages. And though a deleted row is overwritten, a copy may remain
in a page that the row was once moved out of. Postgres offers no means to the same end.
"""

import asyncio
import sqlite3
import time
from contextlib import closing, suppress

# Writers wait for as long as a checkpoint does, so it soon gives up on a reader.
_WAIT_SECONDS = 0.25
# Rewriting the file stops all writes, and anyone can ask for it with /forgetme.
_AT_ONCE_SECONDS = 0.5
_REST_PER_SECOND = 20


class Scrubber:
    def __init__(self, file: str | None) -> None:
        self._file = file
        self._is_owed = False
        self._rests_until = 0.0

    async def scrub(self) -> None:
        self._is_owed = True
        await self.catch_up()

    async def catch_up(self) -> None:
        """Do what was put off, as it is while a backup reads or after a long rewrite."""
        began = time.monotonic()
        if self._is_owed and began >= self._rests_until:
            self._is_owed = False
            if not await asyncio.to_thread(self._clear, rewrite=True):
                self._is_owed = True
            if (took := time.monotonic() - began) > _AT_ONCE_SECONDS:
                self._rests_until = began + took * _REST_PER_SECOND

    async def empty_journal(self) -> None:
        """For a start, since a crash may have come between an erasure and its scrub."""
        await asyncio.to_thread(self._clear, rewrite=False)

    def _clear(self, *, rewrite: bool) -> bool:
        if self._file is None:
            return True
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(self._file, timeout=_WAIT_SECONDS)) as file,
        ):
            if rewrite:
                if not _checkpoint(file):
                    return False
                file.execute("VACUUM")
            return _checkpoint(file)
        return False


def _checkpoint(file: sqlite3.Connection) -> bool:
    is_busy, *_ = file.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not is_busy
