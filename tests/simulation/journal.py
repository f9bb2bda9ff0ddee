"""What the database took and what people saw, as it happened."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from aiogram.types import FSInputFile

from tests.support.table import labels
from tgbot.transport.letters import Post, load_letter

DISPLACED = -1  # Sent to General, and signed, since its game's own topic is closed.


class Commit(NamedTuple):
    """One write that landed."""

    claimed: list[int]  # The ids of the updates that it handled.
    events: list[dict]
    posts: list[Post]
    claims_a_part: bool  # One of a message's several commands, but not its last.


class Sight(NamedTuple):
    chat: int
    seconds: float
    text: str
    home: int | None = None  # The topic that it was meant for, or `DISPLACED`.


@dataclass
class Journal:
    commits: list[Commit] = field(default_factory=list)
    updates: list[tuple[dict, object]] = field(default_factory=list)  # With when they were sent.
    sights: list[Sight] = field(default_factory=list)
    sent: list[tuple[int, str]] = field(default_factory=list)  # Whole calls, by their chat.
    forbidden: list[str] = field(default_factory=list)  # Texts and captions sent while kicked.
    homes: dict = field(default_factory=dict)  # By the message: an edit takes a signature away.

    def landed(self, write):
        rows = [values for _, values in write.steps]
        letters = [load_letter(row["letter"]) for row in rows if "letter" in row]
        self.commits.append(
            Commit(
                [int(key.partition(":")[0]) for key in write.claimed if "#" not in key],
                [row for row in rows if "actor" in row],
                [letter for letter in letters if isinstance(letter, Post)],
                any("#" in key for key in write.claimed),
            )
        )

    def saw(self, message, seconds):
        text = "\n".join([message.text, *labels(message)])
        home = self.homes.setdefault(message, DISPLACED if text.startswith("🧵") else message.topic)
        self.sights.append(Sight(message.chat.id, seconds, text, home))

    def called(self, method):
        """Links, button data and files count as much as the text, and so does a call that fails."""
        if chat := getattr(method, "chat_id", None):
            self.sent.append((chat, "\n".join(_texts(method.model_dump(warnings=False)))))

    def first_seen(self, text):
        return next((sight.seconds for sight in self.sights if text in sight.text), None)


def _texts(value):
    match value:
        case str():
            yield value
        case FSInputFile():
            yield value.filename
            yield Path(value.path).read_text(errors="replace")
        case dict():
            yield from _texts(list(value.values()))
        case list():
            for each in value:
                yield from _texts(each)
