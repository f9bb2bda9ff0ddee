"""Rewriting and deleting notes and whispers.

Each change amends the action that made the note, so that everything which retells that action
tells it as it now stands. No post is touched: taking a change back brings the earlier text back.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game.events import Action, Event, Viewer, action_key
from domain.game.posts import NoteAdded, PostEvent, Whispered
from domain.game.refusals import NoSuchAction, Refusal
from domain.game.state import Game
from domain.game.turn import Command, Turn
from domain.game.undo import correct, standing_action

Note = NoteAdded | Whispered


class NoteChange(Event, abstract=True):
    number: int = 0  # Of the action that made the note.
    is_whisper: bool = False

    def changes(self) -> Iterable[str]:
        return (f"note:{self.number}",)

    def needs(self) -> Iterable[str]:
        return (action_key(self.number),)

    def amends(self) -> Iterable[int]:
        return (self.number,)


class NoteRewritten(NoteChange, PostEvent):
    def amend(self, earlier: Event) -> Event:
        return replace(earlier, post=self.post) if isinstance(earlier, Note) else earlier


class NoteDeleted(NoteChange):
    def amend(self, earlier: Event) -> None:
        return None


class NotANote(Refusal): ...


class NotYourNote(Refusal): ...


class NoteIsDeleted(Refusal): ...


class NoteIsRevealed(Refusal):
    """Its public copy is the one to change."""


class NoteChangedSince(Refusal): ...


def note_of(action: Action) -> Note | None:
    return action.first(NoteAdded) or action.first(Whispered)


def author_of(action: Action, game: Game[Any]) -> int | None:
    """An open note is its character's player's, whoever put it into the history."""
    note = action.first(NoteAdded)
    if note and note.character and not action.secret:
        return game.character(note.character).owner
    return action.by


class _AboutNote(Command):
    """Whoever knows of the note learns of the change, and nobody else."""

    is_play = False

    number: int

    @property
    def looks_back_to(self) -> int:
        return self.number

    def _opened(self, turn: Turn[Any]) -> tuple[Note, list[Action]]:
        """The note, and the changes to it that stand."""
        action = turn.past.find(self.number)
        if not action or not action.is_known_to(Viewer(turn.by.member, turn.by_gm)):
            raise NoSuchAction(self.number)
        if not (note := note_of(standing_action(turn, self.number))):
            raise NotANote
        if not turn.by_gm and author_of(action, Game(turn.ledger, turn.world)) != turn.by.member:
            raise NotYourNote
        standing = turn.past.standing()
        if any(f"revealed:{self.number}" in each.changes for each in standing):
            raise NoteIsRevealed
        turn.secret, turn.confidant = action.secret, action.confidant
        return note, [each for each in standing if f"note:{self.number}" in each.changes]

    def _kept(self, turn: Turn[Any]) -> Note:
        note, changes = self._opened(turn)
        if any(each.first(NoteDeleted) for each in changes):
            raise NoteIsDeleted
        return note


class RewriteNote(_AboutNote):
    post: str

    def decide(self, turn: Turn[Any]) -> None:
        is_whisper = isinstance(self._kept(turn), Whispered)
        turn.emit(NoteRewritten(self.post, number=self.number, is_whisper=is_whisper))


class DeleteNote(_AboutNote):
    def decide(self, turn: Turn[Any]) -> None:
        is_whisper = isinstance(self._kept(turn), Whispered)
        turn.emit(NoteDeleted(number=self.number, is_whisper=is_whisper))


class TakeBackChange(_AboutNote):
    """An undo that is open to the note's author too. Only the latest change can go."""

    post: str = ""  # That of the rewriting which is meant. Empty: the deletion is.

    def decide(self, turn: Turn[Any]) -> None:
        _, changes = self._opened(turn)
        rewritten = changes[-1].first(NoteRewritten) if changes else None
        if not changes or self.post != (rewritten.post if rewritten else ""):
            raise NoteChangedSince
        correct(turn, [changes[-1].number], (), along=0)
