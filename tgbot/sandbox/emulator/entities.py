"""What Telegram does to any text: trims it, and marks its commands and mentions."""

import re
from collections.abc import Mapping

from tgbot.sandbox.emulator.errors import Json
from tgbot.sandbox.emulator.model import User

MAX_ENTITIES = 100
_USER_LINK = re.compile(r"tg://user\?id=(\d+)")
_MARKED = re.compile(
    r"(?<![\w/<>])(?P<bot_command>/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?)(?![\w/<>])"
    r"|(?<!\w)(?P<mention>@[A-Za-z0-9_]{3,32})(?!\w)"
)
_UNMARKED_INSIDE = {"code", "pre", "text_link", "text_mention"}


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def covered(text: str, entity: Json) -> str:
    start, end = entity["offset"], entity["offset"] + entity["length"]
    units = text.encode("utf-16-le", "surrogatepass")
    return units[2 * start : 2 * end].decode("utf-16-le", "replace")


def tidy(text: str, entities: list[Json], users: Mapping[int, User]) -> tuple[str, list[Json]]:
    cut = len(text) - len(text.lstrip(" \n"))
    text = text.strip(" \n")
    size = utf16_length(text)
    kept = []
    for entity in entities[:MAX_ENTITIES]:
        start = max(entity["offset"] - cut, 0)
        end = min(entity["offset"] + entity["length"] - cut, size)
        if end > start and (resolved := _resolve_user(entity, users)):
            kept.append(resolved | {"offset": start, "length": end - start})
    if "/" in text or "@" in text:
        kept += _commands_and_mentions(text, kept)
    return text, sorted(kept, key=lambda entity: (entity["offset"], -entity["length"]))


def mentioned(text: str, entities: list[Json], users: Mapping[int, User]) -> list[int]:
    ids = []
    for entity in entities:
        if entity["type"] == "text_mention":
            ids.append(entity["user"]["id"])
        elif entity["type"] == "mention":
            name = covered(text, entity)[1:].lower()
            ids += [user.id for user in users.values() if (user.username or "").lower() == name]
    return list(dict.fromkeys(ids))


def _resolve_user(entity: Json, users: Mapping[int, User]) -> Json | None:
    """A link to a person is a mention, and is plain text if Telegram does not know them."""
    if entity["type"] == "text_mention":
        user = users.get(entity["user"]["id"])
    elif link := _USER_LINK.fullmatch(entity.get("url", "")):
        user = users.get(int(link[1]))
    else:
        return None if entity["type"] in ("bot_command", "mention") else entity
    return {"type": "text_mention", "user": user.payload()} if user else None


def _commands_and_mentions(text: str, entities: list[Json]) -> list[Json]:
    taken = [
        range(entity["offset"], entity["offset"] + entity["length"])
        for entity in entities
        if entity["type"] in _UNMARKED_INSIDE
    ]
    found = []
    for mark in _MARKED.finditer(text):
        offset = utf16_length(text[: mark.start()])
        if not any(offset in span for span in taken):
            found.append({"type": mark.lastgroup, "offset": offset, "length": len(mark[0])})
    return found
