"""A game as a log that can be verified and imported."""

import json
from collections.abc import Iterator, Mapping
from tempfile import TemporaryFile
from typing import BinaryIO

from domain.game.events import GM, PUBLIC, Action
from domain.game.posts import PostEvent
from domain.game.visibility import view_action
from eventstore.codec import dump_event
from eventstore.people import Post
from tgbot.chronicle.export.source import CHUNK, Source
from tgbot.chronicle.logfile import Chain, Header, Record, dump_header


async def write_json(source: Source, out: BinaryIO) -> Header:
    # A player's own secrets are left out too: their numbers would tell of everyone else's.
    viewer = GM if source.viewer.gm else PUBLIC
    game, chain = source.head.game, Chain()
    entries = source.log.entries(until=source.head.seq)
    with TemporaryFile(dir=source.scratch) as body:
        async for entry, posts in source.with_posts(entries, lambda entry: entry):
            if action := view_action(game, entry.action, viewer):
                body.writelines(map(chain.add, _records(action, chain.count + 1, posts)))
        header = Header(
            system=source.log.system.key,
            title=game.ledger.title,
            view="full" if viewer.gm else "public",
            exported_at=source.now,
            count=chain.count,
            last_hash=chain.last_hash,
        )
        out.write(dump_header(header))
        body.seek(0)
        while chunk := body.read(CHUNK):
            out.write(chunk)
            await source.pacer.give_way()
    return header


def _records(action: Action, first_seq: int, posts: Mapping[str, Post]) -> Iterator[Record]:
    shared = {
        "at": action.at.isoformat(timespec="microseconds").replace("+00:00", "Z"),
        "action": first_seq,
        "number": action.number,
        "by": action.by,
        "scene": action.scene,
        "confidant": action.confidant,
    }
    for event in action.events:
        record = {"type": type(event).__name__, "version": event.version, **shared}
        record["data"] = json.loads(dump_event(event))
        if isinstance(event, PostEvent) and (post := posts.get(event.post)):
            record["post"] = {"author": post.author, "text": post.text}
        yield record
