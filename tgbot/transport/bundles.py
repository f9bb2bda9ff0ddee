"""Several cards in one message: its text, a keyboard that says whose each button is, its edits."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from pydantic import TypeAdapter

from domain.game.value import Value
from tgbot import markup
from tgbot.game.cards import LABEL_WIDTH, MOST_BUTTONS, Button, keyboard, shortened
from tgbot.transport.letters import Key, Keys, Post

MOST_ROWS = 25  # Those of five failed stakes, each with a class and four skills to reroll by.
# Of a message's length and styles. The rest is for its cards to grow into.
FULL_AT = 0.85
_SHORTEST_NAME = 8
_NUMBER = re.compile(r" · ([№С]\d+)$")
_LABEL_END = re.compile(r"( ×\d+)?( · \S+%)?$")


class Part(Value):
    """One card of a merged message. Stored: a release must read those that earlier ones left."""

    text: str
    name: str = ""  # The card's key or the menu's id, by which it is edited.
    keys: Keys = ()
    whose: str = ""
    is_live: bool = False  # Everyone taps it, so its buttons must stay where they are.


Parts = tuple[Part, ...]

_JSON = TypeAdapter(Parts)


def dump_parts(parts: Parts) -> str:
    return _JSON.dump_json(parts, exclude_defaults=True).decode() if parts else ""


def load_parts(text: str) -> Parts:
    return _JSON.validate_json(text) if text else ()


def parts_of(posts: Iterable[Post]) -> Parts:
    """The same notice or sheet for several people is said once."""
    parts: list[Part] = []
    for post in posts:
        part = _part(post)
        if part not in parts or not (post.reply_to or post.pace == "reading"):
            parts.append(part)
    return tuple(parts)


def edited(parts: Parts, post: Post) -> Parts | None:
    """With the post in place of the part that it names, if there is such a part."""
    names, name = [part.name for part in parts], post.card or post.part
    if not name or name not in names:
        return None
    at, new = names.index(name), _part(post)
    is_needless = not post.text or new in parts[:at] + parts[at + 1 :]
    return (*parts[:at], *[new] * (not is_needless), *parts[at + 1 :])


def text_of(parts: Parts) -> str:
    return "\n\n".join(part.text for part in parts)


def fit(parts: Parts) -> bool:
    """Whether Telegram will take them."""
    buttons = sum(len(row) for part in parts for row in part.keys)
    return markup.fits(text_of(parts)) and buttons <= MOST_BUTTONS


def are_readable(parts: Parts) -> bool:
    """Whether they make a good message to begin with."""
    return (
        markup.share_of_message(text_of(parts)) <= FULL_AT
        and fit(parts)
        and sum(part.is_live for part in parts) <= 1
        and len(keys_of(parts)) <= MOST_ROWS
    )


def keys_of(parts: Parts) -> Keys:
    """A row that several cards have is nobody's own, and goes last."""
    if len(parts) == 1:
        return parts[0].keys
    rows = Counter(row for part in parts for row in part.keys)
    common = [row for row, times in rows.items() if times > 1]
    owners = Counter(_owner(part) for part in parts if part.keys)
    keys: list[tuple[Key, ...]] = []
    for part in parts:
        own = [row for row in part.keys if row not in common]
        owner, number = _owner(part), _number(part)
        if part.is_live:
            keys += own
        elif owners[owner] > 1 and number not in ("", owner):
            keys += _labelled(own, owner, f" {number}")
        else:
            keys += _labelled(own, owner, "")
    return (*keys, *common)


def _part(post: Post) -> Part:
    whose = post.whose if post.keys else ""
    return Part(post.text, post.card or post.menu, post.keys, whose, post.pace == "live")


def _number(part: Part) -> str:
    found = _NUMBER.search(markup.plain(part.text.partition("\n")[0]))
    return found[1] if found else ""


def _owner(part: Part) -> str:
    """Most cards open with a character's name in bold. Others go by number, or by first words."""
    heading = markup.plain(part.text.partition("\n")[0])
    return (
        part.whose
        or markup.title_of(part.text)
        or _number(part)
        or re.split(" · |: ", heading, maxsplit=1)[0]
    )


def _labelled(rows: Sequence[tuple[Key, ...]], owner: str, number: str) -> Keys:
    """Laid out again, since the labels have grown."""
    keys = [key._replace(label=_label(key.label, owner, number)) for row in rows for key in row]
    layout = keyboard((Button(key.label, "") for key in keys), 2)
    remaining = iter(keys)
    return tuple(tuple(next(remaining) for _ in row) for row in layout)


def _label(label: str, owner: str, number: str) -> str:
    """The name gives way first, then the label's words, and never its odds."""
    label = label.removeprefix(f"{owner}: ")
    room = LABEL_WIDTH[1] - len(f"{number}: ")
    head = f"{shortened(owner, max(room - len(label), _SHORTEST_NAME))}{number}: "
    if len(head + label) <= LABEL_WIDTH[1]:
        return head + label
    words = _LABEL_END.sub("", label, count=1)
    end = label[len(words) :]
    return f"{head}{words[: max(LABEL_WIDTH[1] - len(head + end) - 1, 0)].rstrip()}…{end}"
