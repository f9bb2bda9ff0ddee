"""A file as people save or paste it, into plain lines. No line changes its number."""

import codecs
import re

from domain.own.rulebook import limits
from tgbot.own.reading.faults import Fault, Faulty
from tgbot.parsing.text import clean, clean_but_for_tabs

TOO_LARGE = f"Файл правил может быть не больше {limits.BYTES // 1024} КБ."

_TAB_WIDTHS = (4, 2, 8)
_INDENT = re.compile(r"^[ \t]++(?=[^\s#])", re.MULTILINE)
_NOT_TEXT = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_RUSSIAN_IN_UTF8 = re.compile(rb"(?:[\xd0\xd1][\x80-\xbf]){5}")
_OPENING_FENCE = re.compile(r"\A(\s*+)(?:`{3,}+|~{3,}+)(?: *+[A-Za-z]++ *+$)?", re.MULTILINE)
_CLOSING_FENCE = re.compile(r"(?<![`~])(?:`{3,}+|~{3,}+)\s*+\Z")
_ROLLS = re.compile(r"^( ++)броски *+:", re.MULTILINE | re.IGNORECASE)


def decoded(file: bytes | str) -> str:
    """Clean but for its tabs, and out of its code fence."""
    size = len(file if isinstance(file, bytes) else file.encode(errors="replace"))
    if size > limits.BYTES:
        raise Faulty(Fault(0, TOO_LARGE))
    text = clean_but_for_tabs(_decoded(file) if isinstance(file, bytes) else file)
    text, fenced = _OPENING_FENCE.subn(r"\1", text)
    return _CLOSING_FENCE.sub("", text) if fenced else text


def tab_widths(source: str) -> tuple[int, ...]:
    """What a tab may stand for. It matters only where some indents have spaces as well."""
    mixed = len(set("".join(_INDENT.findall(source)))) > 1
    return _TAB_WIDTHS if mixed else _TAB_WIDTHS[:1]


def plain_lines(source: str, tab: int = _TAB_WIDTHS[0]) -> list[str]:
    """With spaces for tabs, and with the indent that a messenger trims off the first line."""
    spaced = clean(_INDENT.sub(lambda indent: indent[0].expandtabs(tab), source))
    lines = [line.rstrip() for line in spaced.split("\n")]
    if (rolls := _ROLLS.search("\n".join(lines))) and not lines[0].startswith(" "):
        others = (line for line in lines[1:] if line and not line.startswith("#"))
        if lines[0].partition(" #")[0].rstrip()[-1:] != ":" and all(
            line.startswith(rolls[1]) for line in others
        ):
            lines[0] = rolls[1] + lines[0]
    return lines


def _decoded(file: bytes) -> str:
    encoding = _encoding_of(file)
    try:
        text = file.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        if not file.startswith(_NOT_TEXT) and (b"\0" not in file or "16" in encoding):
            raise Faulty(
                Fault(line, "испорченный знак; сохраните файл заново в кодировке UTF-8.")
            ) from None
        text = "\0"
    if "\0" in text or file.startswith(_NOT_TEXT):
        raise Faulty(Fault(0, "Это не простой текст. Сохраните правила как .txt или .yaml."))
    if encoding == "cp1251" and not re.search("броск|кубик|исход|назван", text, re.IGNORECASE):
        raise Faulty(Fault(0, "Не узнаю в файле правил. Если это они, сохраните их в UTF-8."))
    return text


def _encoding_of(file: bytes) -> str:
    if file.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b":\0" in file or b"\0:" in file:  # With no mark, by the side on which the zeros are.
        return "utf-16-le" if file[1::2].count(0) > file[::2].count(0) else "utf-16-be"
    return "utf-8" if _RUSSIAN_IN_UTF8.search(file) or file.isascii() else "cp1251"
