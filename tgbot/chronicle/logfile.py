"""The exported log's format, version 1: see docs/log-format.md. Old files must stay readable."""

import json
from collections.abc import Mapping
from hashlib import sha256
from typing import Annotated, Any, Literal

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

FORMAT = "sotka-log"
VERSION = 1

Record = dict[str, Any]
# Half of what a column holds, so that an imported game has room to count on.
Count = Annotated[int, Field(ge=0, lt=2**30)]

_canonical = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":")).encode
compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Header(_Model):
    format: str = FORMAT
    version: int = VERSION
    system: str
    title: str
    view: Literal["full", "public"]
    exported_at: AwareDatetime
    count: Count
    last_hash: str


class PostText(_Model):
    author: Count
    text: str


class Line(_Model):
    """An event, with what it shares with the rest of its action."""

    seq: Count
    type: str
    version: Count
    at: AwareDatetime
    action: Count  # The seq of the action's first event.
    number: Annotated[int, Field(gt=-(2**30), lt=2**30)]
    by: Count | None
    scene: Annotated[int, Field(ge=0, lt=2**63)]
    confidant: Count | None
    data: Record
    post: PostText | None = None


def link(previous: str, record: Mapping[str, Any]) -> str:
    """A line's hash. It covers values, not their spelling, so an editor's resaving is harmless."""
    return sha256((previous + _canonical(record)).encode()).hexdigest()


def checksum(header: Mapping[str, Any]) -> str:
    """The header stays out of the chain, so that a longer export continues a shorter one."""
    return link("", header)[:16]


def dump_header(header: Header) -> bytes:
    record = header.model_dump(mode="json")
    return _dump(record | {"checksum": checksum(record)})


class Chain:
    """Turns events' records into the lines of one log."""

    def __init__(self) -> None:
        self.count = 0
        self.last_hash = ""

    def add(self, record: Record) -> bytes:
        self.count += 1
        record = {"seq": self.count} | record
        self.last_hash = link(self.last_hash, record)
        return _dump(record | {"hash": self.last_hash})


def _dump(record: Record) -> bytes:
    return compact(record).encode() + b"\n"
