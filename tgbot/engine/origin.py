"""Where a command line came from, and what it came to."""

from collections.abc import Mapping
from dataclasses import field
from typing import NamedTuple

from domain.game.events import PUBLIC, Viewer
from domain.game.value import Value
from eventstore.identity import LAST_BASIC_GROUP
from tgbot.game.call import Reply, Sender, Upload, is_private
from tgbot.game.cards import Ask, Card, Notice, Prompt

CLOCK = Sender(0, "")


class Place(NamedTuple):
    chat: int
    scene: int = 0  # The forum topic.

    @property
    def private(self) -> bool:
        return is_private(self.chat)

    @property
    def has_links(self) -> bool:
        """Only a supergroup's messages do."""
        return self.chat < LAST_BASIC_GROUP


class Origin(Value):
    """Who spoke and where, and so who may see the answer. `Call` explains the other fields."""

    place: Place
    sender: Sender = CLOCK
    game: str | None = None
    message: int = 0  # The one that was typed, or tapped on.
    pressed: bool = False
    prompted: bool = False
    reply: Reply = Reply()
    upload: Upload | None = None
    mentioned: Mapping[str, int] = field(default_factory=dict)
    chat_title: str = ""
    topic_title: str = ""  # As it was opened. Telegram gives none with a reply.

    def audience(self, person: Viewer) -> Viewer:
        """Everyone reads a group, whoever asked. Only the person reads their private chat."""
        return person if self.place.private else PUBLIC


class Outgoing(NamedTuple):
    content: Card | Ask | Prompt | Notice
    to: Place
    audience: Viewer  # Whose view of the game it was drawn from.
    otherwise: "tuple[Outgoing, ...]" = ()  # To send instead, if Telegram will never take it.
    unread: int = 0  # Then too: the action that its reader is still to be told of.


class Outcome(NamedTuple):
    messages: tuple[Outgoing, ...] = ()
    popup: str = ""  # For whoever tapped, and seen by nobody else.
    refused: bool = False  # Nothing has changed, and a menu stays open.


def answer(origin: Origin, content: Card | Ask | Prompt | Notice, audience: Viewer) -> Outcome:
    """The outcome of a line that changes nothing."""
    if isinstance(content, Notice) and origin.pressed:
        return Outcome(popup=content.text, refused=True)
    message = Outgoing(content, origin.place, audience)
    return Outcome((message,), refused=isinstance(content, Notice))


def refusal(origin: Origin, text: str, *, of_flooding: bool = False) -> Outcome:
    return answer(origin, Notice(text, of_flooding), PUBLIC)
