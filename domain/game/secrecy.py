"""Doing something in secret, and revealing it later."""

from collections.abc import Iterable
from typing import Any

from domain.game.events import Event, Viewer, action_key, confidants_of
from domain.game.notebook import note_of
from domain.game.posts import NoteAdded
from domain.game.refusals import Refusal
from domain.game.standing import standing_of
from domain.game.state import Game
from domain.game.turn import Command, GmCommand, Together, Turn
from domain.game.undo import standing_action


class SecretRevealed(Event):
    """Opens a public action whose other events retell a secret one."""

    number: int  # 0 for all but GMs: it would tell how many secrets there are.

    def changes(self) -> Iterable[str]:
        return (f"revealed:{self.number}",) if self.number else ()

    def needs(self) -> Iterable[str]:
        return (action_key(self.number),)

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event:
        return self if viewer.gm else SecretRevealed(0)


class CannotBeSecret(Refusal): ...


class NothingToReveal(Refusal): ...


class Secretly(Command):
    is_play = False  # A game session opened in secret would be missing from the public log.

    command: Command

    @property
    def looks_back_to(self) -> int | None:
        return self.command.looks_back_to

    def decide(self, turn: Turn[Any]) -> None:
        parts = self.command.commands if isinstance(self.command, Together) else (self.command,)
        if any(part.gm_only for part in parts):
            turn.require_gm()
        if not all(part.can_be_secret for part in parts):
            raise CannotBeSecret
        turn.secret = True
        audiences = set()
        for part in parts:
            before = len(turn.events)
            part.decide(turn)
            audiences.add(confidants_of(turn.confidant, turn.events[before:]))
        if len(audiences) > 1:  # Whoever sees an action sees all its parts.
            raise CannotBeSecret


class Reveal(GmCommand):
    number: int

    @property
    def looks_back_to(self) -> int:
        return self.number

    def decide(self, turn: Turn[Any]) -> None:
        action = standing_action(turn, self.number)
        standing = turn.past.standing()
        later = standing[standing.index(action) + 1 :]
        # What has been revealed, spent or moved since is no longer the secret that it was.
        outdated = {key for event in action.events if event.revealed() for key in event.changes()}
        outdated.add(f"revealed:{self.number}")
        now = standing_of(action, later)
        deleted = now.void and note_of(action)
        retold = [] if deleted else turn.system.retold(turn, now.action)
        if not action.secret or not retold or any(outdated & each.changes for each in later):
            raise NothingToReveal
        for event in (SecretRevealed(self.number), *retold):
            turn.emit(event.fitted_to(turn.world))


class NotYourSecret(Refusal): ...


class ShowNote(Command):
    """A secret note is its author's to reveal."""

    number: int

    @property
    def looks_back_to(self) -> int:
        return self.number

    def decide(self, turn: Turn[Any]) -> None:
        action = turn.past.find(self.number)
        if action is None or action.by != turn.by.member or not action.first(NoteAdded):
            raise NotYourSecret
        Reveal(self.number).decide(turn)
