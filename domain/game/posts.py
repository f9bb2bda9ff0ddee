"""Story text in the history. The log holds only a post's id, so that the text can be erased."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game.events import Event, action_key
from domain.game.refusals import NoSuchAction
from domain.game.turn import Command, GmCommand, Turn


class PostEvent(Event, abstract=True):
    post: str
    character: int | None = None  # The author's, if they play one.

    def involves(self) -> Iterable[int]:
        return () if self.character is None else (self.character,)


class NoteAdded(PostEvent):
    def revealed(self) -> Event:
        return replace(self)


class Whispered(PostEvent):
    """Between the GMs and one player, whose `character` it is whichever way it goes."""

    player: int = 0  # A member id.
    from_gm: bool = False

    def revealed(self) -> Event:
        return replace(self)


class PostRecorded(PostEvent):
    quiet = True


class ConsequenceNoted(PostEvent):
    number: int = 0

    def needs(self) -> Iterable[str]:
        return (action_key(self.number),)


def _character_of(turn: Turn[Any], member: int | None) -> int | None:
    character = turn.world.played_by(member)
    return character.id if character else None


class AddNote(Command):
    can_be_secret = True
    is_play = False

    post: str
    author: int

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(NoteAdded(self.post, _character_of(turn, self.author)))


class Whisper(Command):
    can_be_secret = True
    is_play = False

    post: str
    player: int
    character: int | None = None  # Which of the player's. Otherwise, the one who acts.

    def decide(self, turn: Turn[Any]) -> None:
        from_gm = self.player != turn.by.member
        if from_gm:
            turn.require_gm()
        turn.secret, turn.confidant = True, self.player
        named = turn.world.characters.get(self.character or 0)
        is_theirs = named and named.owner == self.player
        character = self.character if is_theirs else _character_of(turn, self.player)
        turn.emit(Whispered(self.post, character, self.player, from_gm))


class RecordPost(Command):
    is_play = False

    post: str

    def decide(self, turn: Turn[Any]) -> None:
        turn.emit(PostRecorded(self.post, _character_of(turn, turn.by.member)))


class NoteConsequence(GmCommand):
    post: str
    number: int

    def decide(self, turn: Turn[Any]) -> None:
        if not 0 < self.number <= turn.ledger.public_actions:
            raise NoSuchAction(self.number)
        turn.emit(ConsequenceNoted(self.post, number=self.number))
