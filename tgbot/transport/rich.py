"""A rich message as an ordinary one: bounded plain text, which is all that the rest can read."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, NamedTuple

from domain.game.limits import POST
from tgbot import utf16

_DEEPEST = 100  # Telegram allows 16, and each of its levels is up to three of JSON's.
# Nothing in these is a command.
_QUOTES = ("blockquote", "expandable_blockquote", "pullquote", "pre", "code")
_BREAK = "\n"
# The fields that hold words, in reading order, each with what follows it.
_FIELDS = {
    "label": " ",
    "summary": _BREAK,
    "text": "",
    "alternative_text": "",
    "expression": "",
    "button": "",
}


class _Piece(NamedTuple):
    text: str
    quoted: bool = False


def flattened(message: dict[str, Any]) -> dict[str, Any]:
    """A hook for `json.loads`. Any other object passes unchanged."""
    if "rich_message" not in message:
        return message
    text, quotes = "", []
    pieces = _without_blank_lines(_pieces(message.pop("rich_message"), False, 0))
    for quoted, run in groupby(pieces, key=lambda piece: piece.quoted):
        part = "".join(piece.text for piece in run)[: POST - len(text)]
        if quoted and part:
            offset, length = utf16.length(text), utf16.length(part)
            quotes.append({"type": "blockquote", "offset": offset, "length": length})
        text += part
    return {"text": text.rstrip(), "entities": quotes} | message


def _pieces(node: object, quoted: bool, depth: int) -> Iterator[_Piece]:
    if isinstance(node, str):
        yield _Piece(node, quoted)
    elif isinstance(node, list) and depth < _DEEPEST:
        for each in node:
            yield from _pieces(each, quoted, depth + 1)
    elif isinstance(node, dict) and depth < _DEEPEST:
        yield from _pieces(list(_parts(node)), quoted or node.get("type") in _QUOTES, depth)


def _parts(node: dict[str, Any]) -> Iterator[object]:
    """By fields and not by types, so that a kind of block added later is read too."""
    for name, after in _FIELDS.items():
        if node.get(name):
            yield from (node[name], after)
    for block in _listed(node.get("blocks")) + _listed(node.get("items")):
        yield from (block, _BREAK)
    for row in _listed(node.get("cells")):
        yield from [part for cell in _listed(row) for part in (" | ", cell)][1:]
        yield _BREAK
    for name in ("caption", "credit"):
        if node.get(name):
            yield from (_BREAK, node[name])


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _without_blank_lines(pieces: Iterator[_Piece]) -> Iterator[_Piece]:
    """Blocks that end together make one break."""
    last = _BREAK
    for piece in pieces:
        if piece.text and not piece.text == last == _BREAK:
            yield piece
            last = piece.text
