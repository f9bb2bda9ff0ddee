"""Styled text, and the one place where it is escaped.

Cards are ordinary strings, with styles marked by Unicode noncharacters. Typed text never holds
those (`parsing.text.clean` drops them), so it can go into any f-string and stays text.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from html import escape
from itertools import groupby

from tgbot import utf16

_OPEN, _TEXT, _CLOSE = "\ufdd0", "\ufdd1", "\ufdd2"
_MARK = re.compile(f"{_OPEN}([a-z])([0-9]*){_TEXT}|{_CLOSE}")

BOLD, ITALIC, STRUCK, CODE, MENTION, FOLDED = "b", "i", "s", "c", "m", "f"
_FOLD = f"{_OPEN}{FOLDED}{_TEXT}"
CAPTION_LENGTH = 1024
MESSAGE_LENGTH = 4096
# Telegram silently drops the styles and mentions after about the hundredth.
MESSAGE_STYLES = 95
MOST_CALLED = 20  # So many of the people whom a card mentions are notified.

Tags = Mapping[str, tuple[str, str]]
HTML_TAGS: Tags = {
    BOLD: ("<b>", "</b>"),
    ITALIC: ("<i>", "</i>"),
    STRUCK: ("<s>", "</s>"),
    CODE: ("<code>", "</code>"),
    FOLDED: ("<small>", "</small>"),
}
_TELEGRAM_TAGS: Tags = {
    **HTML_TAGS,
    MENTION: ('<a href="tg://user?id={}">', "</a>"),
    FOLDED: ("<blockquote expandable>", "</blockquote>"),
}
_FOLDED_LINES = re.compile(f"^{_FOLD}.*(?:\n{_FOLD}.*)+", re.MULTILINE)
_MENTIONED = re.compile(f"{_OPEN}{MENTION}([0-9]+){_TEXT}([^{_CLOSE}]*)")
_TITLE = re.compile(rf"[^\w\n{_OPEN}]*{_OPEN}(?:{BOLD}|{MENTION}[0-9]+){_TEXT}([^{_CLOSE}]*)")


def _styled(style: str, text: str) -> str:
    # No style spans two lines, so a long text can be cut between any two.
    return "\n".join(line and f"{_OPEN}{style}{_TEXT}{line}{_CLOSE}" for line in text.split("\n"))


def bold(text: str) -> str:
    return _styled(BOLD, text)


def italic(text: str) -> str:
    return _styled(ITALIC, text)


def struck(text: str) -> str:
    return _styled(STRUCK, text)


def code(text: str) -> str:
    return _styled(CODE, text)


def folded(text: str) -> str:
    """Whole lines of small print, which open at a tap. Those next to each other fold as one."""
    return _styled(FOLDED, text)


def with_folded_last(text: str) -> str:
    """The folded lines go to the end, the last written first: a fold shows only its top."""
    if _FOLD not in text:
        return text
    runs = [(key, list(run)) for key, run in groupby(text.split("\n"), lambda x: _FOLD in x)]
    shown = [line for is_folded, run in runs if not is_folded for line in run]
    hidden = [line for is_folded, run in reversed(runs) if is_folded for line in run]
    return "\n".join(shown + hidden)


def mention(user_id: int, text: str) -> str:
    return _styled(f"{MENTION}{user_id}", text)


def has_mention(text: str) -> bool:
    return _OPEN + MENTION in text


def mentions_in(text: str) -> dict[int, str]:
    """Each person, in order, with the name that they are first called by."""
    people: dict[int, str] = {}
    for user_id, name in _MENTIONED.findall(text):
        people.setdefault(int(user_id), plain(name))
    return people


def title_of(text: str) -> str:
    """The words in bold, or the mention, that the text opens with."""
    found = _TITLE.match(text)
    return plain(found[1]) if found else ""


def unmentioned(text: str) -> str:
    """For retelling old news, which should wake nobody."""
    return re.sub(f"{_OPEN}{MENTION}[0-9]+", _OPEN + BOLD, text)


def render(text: str, tags: Tags, escaped: Callable[[str], str]) -> str:
    """The text in another markup. A style that `tags` lacks is left out."""
    closers: list[str] = []

    def tag(mark: re.Match[str]) -> str:
        if mark[0] == _CLOSE:
            return closers.pop()
        opener, closer = tags.get(mark[1], ("", ""))
        closers.append(closer)
        return opener.format(mark[2])

    if _FOLD in text:
        text = _FOLDED_LINES.sub(lambda run: run[0].replace(f"{_CLOSE}\n{_FOLD}", "\n"), text)
    return _MARK.sub(tag, escaped(text))


def telegram_html(text: str) -> str:
    return render(text, _TELEGRAM_TAGS, lambda raw: escape(raw, quote=False))


def plain(text: str) -> str:
    return _MARK.sub("", text)


def length(text: str) -> int:
    """In UTF-16 units, the larger of the two ways in which Telegram may count."""
    return utf16.length(plain(text))


def _is_within(text: str, limit: int) -> bool:
    """No character is more than two units, so most cards need no measuring."""
    return len(text) * 2 <= limit or length(text) <= limit


def fits(text: str) -> bool:
    return _is_within(text, MESSAGE_LENGTH) and text.count(_OPEN) <= MESSAGE_STYLES


def share_of_message(text: str) -> float:
    """A quick estimate of how much of one message the text takes, from 0 to 1."""
    return min(max(len(text) / MESSAGE_LENGTH, text.count(_OPEN) / MESSAGE_STYLES), 1)


def clip(text: str, limit: int) -> str:
    """The text, or its unstyled beginning if it is too long."""
    if _is_within(text, limit):
        return text
    return utf16.cut(plain(text), 0, limit - 1).rstrip() + "…"


def brief(text: str, limit: int) -> str:
    """Unstyled: the whole lines that fit. A long first line leaves room for the result under it."""
    if _is_within(text, limit):
        return plain(text)
    first, *rest = plain(text).split("\n")
    kept = _whole_words(first, limit // 2 if rest else limit)
    for line in rest:
        if length(f"{kept}\n{line}") > limit - 2:
            return f"{kept}\n…" if "\n" in kept else _whole_words(f"{kept}\n{line} …", limit)
        kept += f"\n{line}"
    return kept


def _whole_words(text: str, limit: int) -> str:
    if _is_within(text, limit):
        return text
    head = utf16.cut(text, 0, limit - 1)
    return (head.rpartition(" ")[0] or head).rstrip(" ·,:—") + "…"


def split(text: str) -> Iterator[str]:
    """The text as messages, cut between lines where it can be."""
    if fits(text):
        yield text
        return
    part = ""
    for line in text.split("\n"):
        if part.strip() and not fits(f"{part}\n{line}"):
            yield part
            part = ""
        while not fits(line):
            line = plain(line)
            head = utf16.cut(line, 0, MESSAGE_LENGTH)
            if head != line:
                head = head.rpartition(" ")[0].rstrip() or head
            yield head
            line = line[len(head) :].lstrip()
        part = f"{part}\n{line}" if part.strip() else line
    if part.strip():
        yield part
