"""Opening a release's samples."""

import gzip
from pathlib import Path

from eventstore.backup import restore
from eventstore.database import Database
from tgbot.transport.letters import Post, dump_letter


def unpack(file, sqlite_url):
    Path(sqlite_url.removeprefix("sqlite:///")).write_bytes(gzip.decompress(file.read_bytes()))


async def restored(file, url, **options):
    def notice(chat, _):
        return dump_letter(Post(chat, "восстановлено"))

    async with Database(url) as db:
        return await restore(db, file, notice, lambda *_: None, **options)
