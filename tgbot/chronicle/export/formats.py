"""The formats in which a game can be exported."""

from enum import StrEnum


class Format(StrEnum):
    JSON = "json"
    HTML = "html"
    BBCODE = "bbcode"


EXTENSIONS = {Format.JSON: "jsonl", Format.HTML: "html", Format.BBCODE: "txt"}
