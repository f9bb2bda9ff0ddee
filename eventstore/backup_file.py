"""A backup on disk: gzipped JSON Lines, with a header first and the SHA-256 of the rest last."""

import codecs
import errno
import gzip
import hashlib
import json
import os
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

HEADER = {"format": "sotka-backup", "version": 1}

_OPENING = b'{"format": "sotka-backup"'
_GZIP_MARK = b"\x1f\x8b"
_PIECE = 2**20  # Bytes of a line that are read at once.
_BEFORE_ROWS = re.compile(r'\{"table": "(\w+)", "rows": \[')
_BETWEEN_ROWS = re.compile("[, ]*")

Record = dict[str, Any]


class NotABackup(Exception): ...


class Damaged(Exception):
    """Cut short, or altered."""


class NewerBackup(Exception):
    """Made by a later release."""


@contextmanager
def creating(path: Path) -> Iterator[Callable[[Record], None]]:
    """Yields what writes a record. The first must be `HEADER`, with any fields added.

    The file appears whole or not at all, only its owner can read it, and it replaces none.
    """
    if os.path.lexists(path):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path))
    partial = path.with_name(f"{path.name}.{os.getpid()}.part")
    digest = hashlib.sha256()
    try:
        partial.touch(0o600, exist_ok=False)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    try:
        with partial.open("wb") as file:
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file) as packed:

                def write(record: Record) -> None:
                    line = _line(record)
                    digest.update(line)
                    packed.write(line)

                yield write
                packed.write(_line({"sha256": digest.hexdigest()}))
            file.flush()
            os.fsync(file.fileno())
        path.touch(exist_ok=False)  # Fails if the name has been taken meanwhile.
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def checked_header(path: Path) -> Record:
    """Reads the whole file, and raises unless it is just as it was written."""
    digest, first, last = hashlib.sha256(), b"", b""
    for piece, _ in _pieces(path):
        digest.update(last)
        first, last = first or piece, piece
    if last != _line({"sha256": digest.hexdigest()}):
        raise Damaged
    header: Record = json.loads(first)
    if header["version"] != HEADER["version"]:
        raise NewerBackup
    return header


def records(path: Path) -> Iterator[tuple[Record, int]]:
    """What lies between a checked file's first and last lines, with the bytes read so far."""
    pieces = _pieces(path)
    for piece, position in pieces:
        if not piece.endswith(b"\n"):
            yield from _in_parts(piece, pieces)
        elif (record := json.loads(piece)).keys().isdisjoint({"format", "sha256"}):
            yield record, position


def _in_parts(first: bytes, pieces: Iterator[tuple[bytes, int]]) -> Iterator[tuple[Record, int]]:
    """A long line as several records: release 1.0 put 200 snapshots of any size on one."""
    decode, parser = codecs.getincrementaldecoder("utf-8")().decode, json.JSONDecoder()
    if not (opening := _BEFORE_ROWS.match(text := decode(first))):
        raise Damaged
    at = opening.end()
    for piece, position in pieces:
        text, at, rows = text[at:] + decode(piece), 0, []
        with suppress(json.JSONDecodeError):  # The next row is cut short, or there is none.
            while gap := _BETWEEN_ROWS.match(text, at):
                row, at = parser.raw_decode(text, gap.end())
                rows.append(row)
        if rows:
            yield {"table": opening[1], "rows": rows}, position
        if piece.endswith(b"\n"):
            break
    if text[at:] != "]}\n":
        raise Damaged


def _line(record: Record) -> bytes:
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"


def _pieces(path: Path) -> Iterator[tuple[bytes, int]]:
    """Lines, and the long ones cut up."""
    with path.open("rb") as file:
        # Some browsers and file managers unpack what they download.
        text = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP_MARK) else file
        try:
            if text.read(len(_OPENING)) != _OPENING:
                raise NotABackup
            text.seek(0)
            while piece := text.readline(_PIECE):
                yield piece, file.tell()
        except (EOFError, gzip.BadGzipFile, zlib.error):
            raise Damaged from None
