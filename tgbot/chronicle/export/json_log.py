"""A game as a log that can be verified and imported."""

import json
from collections.abc import Iterator, Mapping
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from domain.game.events import PUBLIC, Action, Event
from domain.game.posts import PostEvent
from domain.game.state import Game
from domain.game.visibility import view_action
from eventstore.codec import Stored, as_seen
from eventstore.people import Post
from tgbot.chronicle.export.source import CHUNK, Source
from tgbot.chronicle.logfile import Chain, Header, Record, dump_header

_Events = Iterator[tuple[Event, Stored]]


async def write_json(source: Source, out: BinaryIO) -> Header:
    game, chain, full = source.head.game, Chain(), source.viewer.gm
    steps = source.log.as_stored(source.head.seq)
    with TemporaryFile(dir=source.scratch) as body:
        async for ((_, action), stored), posts in source.with_posts(steps, lambda step: step[0]):
            whole = zip(action.events, stored, strict=True)
            events = whole if full else _public(game, action, whole)
            body.writelines(map(chain.add, _records(action, events, chain.count + 1, posts)))
        header = Header(
            system=source.log.system.key,
            title=game.ledger.title,
            view="full" if full else "public",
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


def _public(game: Game[Any], action: Action, whole: _Events) -> _Events:
    """A player's own secrets are left out too: their numbers would tell of everyone else's."""
    shown = view_action(game, action, PUBLIC)
    for seen in shown.events if shown else ():
        event, stored = next(pair for pair in whole if pair[0].seen_by(PUBLIC, game) == seen)
        yield seen, as_seen(stored, event, seen)


def _records(
    action: Action, events: _Events, first_seq: int, posts: Mapping[str, Post]
) -> Iterator[Record]:
    shared = {
        "at": action.at.isoformat(timespec="microseconds").replace("+00:00", "Z"),
        "action": first_seq,
        "number": action.number,
        "by": action.by,
        "scene": action.scene,
        "confidant": action.confidant,
    }
    for event, (name, version, data) in events:
        record = {"type": name, "version": version, **shared, "data": json.loads(data)}
        if isinstance(event, PostEvent) and (post := posts.get(event.post)):
            record["post"] = {"author": post.author, "text": post.text}
        yield record
