"""A file's lines as a GM sees them: to mend what is plainly meant, and to explain the rest.

YAML stops at its first error, often on a later line than the cause, and speaks of its own grammar.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tgbot.own.reading.faults import Faults
from tgbot.parsing.errors import quote
from tgbot.parsing.text import DASHES, fold

_KEY = r""""[^"]*+"|'[^']*+'|[^"' ](?:(?! #).)*?"""
_LEAD = re.compile(rf"(?P<indent> *+)(?P<bullet>[{DASHES}•] ++)?")
_PAIR = re.compile(rf"(?P<key>{_KEY}):(?: ++|$)(?P<value>.*)")
_GLUED_PAIR = re.compile(rf"(?P<key>{_KEY}):(?P<value>.+)")
_NOTHING = re.compile(r" *+(?:#.*)?|(?:---|\.\.\.)(?: ++#.*)?|%(?:YAML|TAG) .*")
_IN_QUOTES = re.compile(
    r"«(?P<a>(?>(?:[^«»]|«[^«»]*+»)*))»|“(?P<b>[^“”]*+)”|„(?P<c>[^„“”]*+)[“”]|‘(?P<d>[^‘’]*+)’"
)
_COMMENT = re.compile(r" ++#.*|")
_NO_COLON = re.compile(
    r"(?P<key>[^\W\d_]++(?: [^\W\d_]++)*?)(?: *+[=—–;] *+| ++- ++| ++(?![^\W\d_]))(?P<value>\S.*)"
)
_TEXT_KEYS = ("название", "описание")
_IN_QUOTES_PLEASE = "возьмите весь текст в кавычки"


class Entry(NamedTuple):
    """A line, with those below it that go on with its value."""

    at: int  # From 0.
    indent: int
    bullet: str
    key: str | None
    value: str
    more: range

    @property
    def is_text(self) -> bool:
        return fold(self.key or "").strip() in _TEXT_KEYS

    def written(self, value: str) -> str:
        key = "" if self.key is None else f"{self.key}: "
        return " " * self.indent + self.bullet + key + value


def unquoted(text: str) -> str:
    """YAML knows only straight quotes, and a phone types others."""
    found = _IN_QUOTES.fullmatch(text)
    return found[found.lastgroup or 0] if found else text


def mended(lines: list[str], faults: Faults) -> list[str]:
    """With a space after each colon, a hyphen for each bullet, and quotes that YAML knows."""
    lines = list(lines)
    for entry in _entries(lines):
        value = entry.value
        found = _IN_QUOTES.match(value)
        if found and not entry.more and _COMMENT.fullmatch(value, found.end()):
            value = _for_yaml(unquoted(found[0]))
        elif value.startswith("- ") and entry.key and not entry.more:
            value = _for_yaml(value.partition(" #")[0])
        elif entry.is_text and re.match(r"""[^"'#][^#]* #[0-9]""", value):
            faults.add(entry.at + 1, f"всё после «#» пропадёт как заметка; {_IN_QUOTES_PLEASE}.")
        elif not entry.is_text and any(lines[at].lstrip()[:2] == "- " for at in entry.more):
            # YAML would join the lines, and each bullet would be a minus.
            faults.settle(entry.at + 1, "ниже идёт список; перенесите в него и это значение.")
        lines[entry.at] = entry.written(value)
    return lines


def explain_values(lines: list[str], faults: Faults, is_yaml: Callable[[str], bool]) -> list[str]:
    """Note each value that YAML cannot read, and give the lines with those made harmless."""
    lines = list(lines)
    for entry in _entries(lines):
        own = [lines[entry.at], *(lines[at] for at in entry.more)]
        if entry.key and entry.value and not is_yaml(own[0]) and not is_yaml("\n".join(own)):
            faults.settle(entry.at + 1, _why_not(entry))
            lines[entry.at] = entry.written("''")
            for at in entry.more:
                lines[at] = ""
    return lines


def explain_layout(lines: list[str], faults: Faults) -> None:
    """Note each line that has no colon, or an indent that fits none above it."""
    above: list[Entry] = []  # The last one at each indent that is still open.
    entries = list(_entries(lines))
    for before, entry, after in zip([None, *entries], entries, [*entries[1:], None], strict=False):
        if entry.key is None and not entry.bullet and not _is_a_value(before, entry, after):
            faults.add(entry.at + 1, _no_colon(entry.value.partition(" #")[0].rstrip()))
        indents = [each.indent for each in above]
        if above and entry.indent < indents[-1] and entry.indent not in indents:
            peer = min(reversed(above), key=lambda each: abs(each.indent - entry.indent))
            faults.add(entry.at + 1, _odd_indent(entry, peer))
            above = sorted([*above, entry], key=lambda each: each.indent)
            continue
        above = [*(each for each in above if each.indent < entry.indent), entry]
        if entry.key and entry.value[:1] not in "|>\"'[{":
            pairs = (at for at in entry.more if _PAIR.match(lines[at].strip()))
            if stray := next((at for at in pairs if not _NOTHING.fullmatch(lines[at])), None):
                faults.add(stray + 1, _too_deep(entry))


def _entries(lines: list[str]) -> Iterator[Entry]:
    at = 0
    while at < len(lines):
        if _NOTHING.fullmatch(lines[at]):
            at += 1
            continue
        lead = _LEAD.match(lines[at])
        assert lead
        rest = lines[at][lead.end() :]
        pair = _PAIR.fullmatch(rest) or _GLUED_PAIR.fullmatch(rest)
        key, value = (pair["key"], pair["value"]) if pair else (None, rest)
        bullet = "-".ljust(len(lead["bullet"])) if lead["bullet"] else ""
        entry = Entry(at, len(lead["indent"]), bullet, key, value, range(0))
        if value.startswith("#"):
            entry = entry._replace(value="")
        end = at + 1
        if entry.key and (entry.value or entry.is_text):
            deeper = " " * (lead.end() + 1)
            while end < len(lines) and (not lines[end] or lines[end].startswith(deeper)):
                end += 1
            while end > at + 1 and not lines[end - 1]:
                end -= 1
        yield entry._replace(more=range(at + 1, end))
        at = end


def _for_yaml(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def _why_not(entry: Entry) -> str:
    value = entry.value
    if value[0] in "\"'":
        return (
            "кавычки должны открыться в начале текста и закрыться в его конце; "
            "внутри ставьте «ёлочки» и обходитесь без «\\»."
        )
    if value[0] in "[{":
        return f"скобка «{value[0]}» начинает список; закройте его или {_IN_QUOTES_PLEASE}."
    if value[0] == ">" and not entry.is_text:
        return f"перед знаком нужно то, что сравнивают: {quote('итог ' + value)}."
    if value[0] in "*&!":
        return f"«{value[0]}» в начале — ссылка или тег YAML, а их нельзя; {_IN_QUOTES_PLEASE}."
    if value[0] in "@`%|>,]}?-":
        return f"с «{value[0]}» начинать нельзя; уберите этот знак или {_IN_QUOTES_PLEASE}."
    if entry.is_text:
        return f"двоеточие внутри текста; замените его на тире или {_IN_QUOTES_PLEASE}."
    return (
        "второе двоеточие в строке; каждое «слово: значение» пишется на своей строке, "
        "а делят знаком «/»."
    )


def _is_a_value(before: Entry | None, entry: Entry, after: Entry | None) -> bool:
    """Whether a line with no colon is all that there is under the key above it."""
    if entry.value.startswith(("{", "}", "[", "]")):
        return True
    if not before or before.value or before.indent >= entry.indent:
        return False
    return not after or after.indent <= before.indent


def _no_colon(line: str) -> str:
    if line.startswith("//"):
        return "заметка должна начинаться с «#»."
    found = _NO_COLON.fullmatch(line)
    likely = f"{found['key']}: {found['value']}" if found else f"{line}:"
    return f"нет двоеточия; может быть, {quote(likely)}? Заметку для себя начните с «#»."


def _odd_indent(entry: Entry, peer: Entry) -> str:
    return (
        f"отступ не такой, как в строке {peer.at + 1}: там пробелов в начале {peer.indent}, "
        f"а здесь {entry.indent}. Выровняйте их."
    )


def _too_deep(entry: Entry) -> str:
    above = f"строки {entry.at + 1}"
    if entry.is_text:
        return (
            f"если это продолжение {above}, уберите двоеточие или {_IN_QUOTES_PLEASE}; "
            "если нет, уменьшите отступ."
        )
    return (
        f"отступ больше, чем у {above}. Выровняйте их; а если это подробности к "
        f"{quote(entry.key or '')}, перенесите {quote(entry.value)} вниз, в «значение: …»."
    )
