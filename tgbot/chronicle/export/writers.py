"""Writing a game out, for the chat and the command line alike."""

from typing import BinaryIO

from tgbot.chronicle.export.bbcode import write_bbcode
from tgbot.chronicle.export.formats import Format
from tgbot.chronicle.export.html_page import write_html
from tgbot.chronicle.export.json_log import write_json
from tgbot.chronicle.export.source import Source
from tgbot.chronicle.logfile import Header

_WRITERS = {Format.JSON: write_json, Format.HTML: write_html, Format.BBCODE: write_bbcode}


async def write_export(source: Source, format: Format, out: BinaryIO) -> Header | None:
    """In constant memory. A JSON log gives its header."""
    return await _WRITERS[format](source, out)
