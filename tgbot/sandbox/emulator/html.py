"""Telegram's HTML mode: a few tags, strictly nested, become plain text with entities."""

import re
from typing import NamedTuple

from tgbot.sandbox.emulator.entities import utf16_length
from tgbot.sandbox.emulator.errors import ApiError, Json, bad_request

_ENTITY_TYPES = {
    **dict.fromkeys(["b", "strong"], "bold"),
    **dict.fromkeys(["i", "em"], "italic"),
    **dict.fromkeys(["u", "ins"], "underline"),
    **dict.fromkeys(["s", "strike", "del"], "strikethrough"),
    **dict.fromkeys(["span", "tg-spoiler"], "spoiler"),
    "a": "text_link",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
    "tg-emoji": "custom_emoji",
    "tg-time": "date_time",
}
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
_ESCAPE = re.compile(r"&(?:(lt|gt|amp|quot)(?![A-Za-z])|#(\d{1,7})|#x([\da-fA-F]{1,6}));?")
_TAG = re.compile(r"""<(/?)([^\s>]*)((?:"[^"]*"|'[^']*'|[^>])*)(>?)""")
_ATTRIBUTE = re.compile(r"""([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""")
_TIME_FORMAT = re.compile(r"r|w?[dD]?[tT]?")


class _Open(NamedTuple):
    name: str
    offset: int
    entity: Json


def parse_html(source: str) -> tuple[str, list[Json]]:
    pieces: list[str] = []
    entities: list[Json] = []
    stack: list[_Open] = []
    position = offset = 0
    for tag in _TAG.finditer(source):
        pieces.append(_unescape(source[position : tag.start()]))
        offset += utf16_length(pieces[-1])
        position = tag.end()
        if not tag[1]:
            stack.append(_Open(tag[2].lower(), offset, _entity(tag)))
            continue
        opened = _close(tag, stack)
        if offset > opened.offset and opened.entity:
            entities.append(
                opened.entity | {"offset": opened.offset, "length": offset - opened.offset}
            )
    if stack:
        raise _error(f'Can\'t find end tag corresponding to start tag "{stack[-1].name}"')
    pieces.append(_unescape(source[position:]))
    return "".join(pieces), entities


def _entity(tag: re.Match[str]) -> Json:
    name = tag[2].lower()
    if not tag[3] and not tag[4]:
        raise _error(f"Unclosed start tag {_where(tag)}")
    if name not in _ENTITY_TYPES:
        raise _error(f'Unsupported start tag "{name}" {_where(tag)}')
    if not tag[4]:
        raise _error(f"Unclosed start tag {_where(tag)}")
    found = _ATTRIBUTE.findall(tag[3])
    attributes = {key: _unescape("".join(values)) for key, *values in found}
    if name == "span" and attributes.get("class") != "tg-spoiler":
        raise _error(f'Tag "span" must have class "tg-spoiler" {_where(tag)}')
    return _with_attributes({"type": _ENTITY_TYPES[name]}, attributes)


def _with_attributes(entity: Json, attributes: dict[str, str]) -> Json:
    match entity["type"]:
        case "text_link":
            return entity | {"url": attributes["href"]} if attributes.get("href") else {}
        case "blockquote" if "expandable" in attributes:
            return {"type": "expandable_blockquote"}
        case "custom_emoji":
            return entity | {"custom_emoji_id": attributes.get("emoji-id", "")}
        case "date_time":
            unix, style = attributes.get("unix", ""), attributes.get("format", "")
            if not unix.isdecimal() or not _TIME_FORMAT.fullmatch(style):
                raise _error("Invalid date format used")
            return entity | {"unix_time": int(unix), "date_time_format": style}
    return entity


def _close(tag: re.Match[str], stack: list[_Open]) -> _Open:
    if not stack:
        raise _error(f"Unexpected end tag {_where(tag)}")
    if not tag[4]:
        raise _error(f"Unclosed end tag {_where(tag)}")
    opened, name = stack.pop(), tag[2].lower()
    if name and name != opened.name:
        raise _error(
            f'Unmatched end tag {_where(tag)}, expected "</{opened.name}>", found "</{name}>"'
        )
    return opened


def _unescape(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "&" in text else text


def _character(escape: re.Match[str]) -> str:
    if escape[1]:
        return _NAMED[escape[1]]
    code = int(escape[2]) if escape[2] else int(escape[3], 16)
    return chr(code) if 0 < code < 0x10FFFF else escape[0]


def _where(tag: re.Match[str]) -> str:
    return f"at byte offset {len(tag.string[: tag.start()].encode())}"


def _error(reason: str) -> ApiError:
    return bad_request(f"can't parse entities: {reason}")
