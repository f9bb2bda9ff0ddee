"""What the outbox holds. A release must read the rows that earlier ones left."""

import json
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, TypeAdapter

from domain.game.value import Value
from tgbot.game.cards import Pace


class Key(NamedTuple):
    label: str
    data: str
    style: str | None = None
    url: str | None = None  # In place of the data.


Keys = tuple[tuple[Key, ...], ...]


class Post(Value):
    chat: int
    text: str  # In `tgbot.markup`.
    topic: int = 0
    keys: Keys = ()
    card: str = ""  # Edits the message that has this key, if one has.
    anew: bool = False
    sole: bool = False
    final: bool = False
    refresh: bool = False
    alarm: bool = False
    pin: bool = False
    replaces: int = 0  # The menu that it turns into.
    reply_to: int = 0
    force_reply: bool = False
    file: tuple[str, str] | None = None  # Name and path.
    is_photo: bool = False
    member_of: int = 0  # For a private chat: not sent if its person has left this group.
    # If Telegram will never take it: what to send instead, and (game, member, action) to mark.
    otherwise: "tuple[Post, ...]" = ()
    unread: tuple[str, int, int] | None = None
    signature: str = ""  # Says whose it is, if its topic will not take it and General has to.
    game: str = ""  # Cards of different games never share a message.
    pace: Pace | Literal["refusal", "call"] = ""
    whose: str = ""
    menu: str = ""  # The id of the one that it shows.
    part: str = ""  # The menu or the card that it `replaces`, should that share its message.
    kind: Literal["post"] = "post"

    @property
    def may_merge(self) -> bool:
        return not (self.force_reply or self.file or self.pin or self.unread)

    @property
    def only_removes_buttons(self) -> bool:
        """Of the message that it `replaces`. With a `part`, no text erases that part instead."""
        return self.refresh and not (self.text or self.part or self.card)

    def bare(self, text: str) -> "Post":
        """Another text to the same place, with nothing else of this one's."""
        post = Post(self.chat, text, self.topic, member_of=self.member_of, game=self.game)
        return replace(post, signature=self.signature)


class Removal(Value):
    chat: int
    message: int
    kind: Literal["removal"] = "removal"
    part: str = ""  # The menu, should it share the message.


class Menu(Value):
    chat: int
    commands: tuple[tuple[str, str], ...]
    kind: Literal["menu"] = "menu"


Letter = Post | Removal | Menu

_JSON: TypeAdapter[Letter] = TypeAdapter(Annotated[Letter, Field(discriminator="kind")])
_POST = TypeAdapter(Post)


def readdressed(letter: Letter, supergroup: int) -> Letter:
    """A group's message ids mean other messages in the supergroup that it has become."""
    match letter:
        case Post():
            return replace(letter, chat=supergroup, replaces=0, reply_to=0)
        case Removal():
            return Removal(supergroup, 0)
    return replace(letter, chat=supergroup)


def dump_letter(letter: Letter) -> str:
    """A post without its defaults is a third of the size, so never change what a default means."""
    if isinstance(letter, Post):
        return _POST.dump_json(letter, exclude_defaults=True).decode()
    return _JSON.dump_json(letter).decode()


def load_letter(text: str) -> Letter:
    return _JSON.validate_python({"kind": "post"} | json.loads(text))
