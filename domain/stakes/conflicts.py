"""The life of a conflict: each step's event holds the whole conflict as the step left it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from domain.game.events import Action, CharacterEvent, Event, Viewer, action_key, is_veiled
from domain.game.refusals import Refusal
from domain.game.requests import with_revised_answer
from domain.game.secrecy import CannotBeSecret
from domain.game.sessions import ensure_session
from domain.game.state import Game, World
from domain.game.turn import Command, Turn
from domain.game.value import put, without
from domain.stakes.odds import rerolls_left
from domain.stakes.state import Campaign, Conflict, Ending


def _with_conflicts(world: World[Campaign], conflicts: dict[int, Conflict]) -> World[Campaign]:
    return replace(world, system=replace(world.system, conflicts=conflicts))


def supersedes(new: Conflict, old: Conflict) -> bool:
    """A secret stake leaves alone what others can see, since closing that would betray it."""
    same_audience = old.secret and old.confidant == new.confidant
    return new.character == old.character and (not new.secret or same_audience)


class ConflictEvent(CharacterEvent, abstract=True):
    conflict: Conflict

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event | None:
        if not self.conflict.known_to(viewer):
            return None
        if is_veiled(self.character, viewer, game):
            return replace(self, conflict=self.conflict.veiled())
        return self


class ConflictRevealed(ConflictEvent): ...


class ConflictLapsed(ConflictEvent):
    """It has no keys, so that undoing the old conflict spares the stake or chapter after it."""

    def apply(self, world: World[Campaign]) -> World[Campaign]:
        return _with_conflicts(world, without(world.system.conflicts, self.conflict.id))


class ConflictStep(ConflictEvent, abstract=True):
    previous: int = 0  # The number of the step before.

    def apply(self, world: World[Campaign]) -> World[Campaign]:
        conflict, conflicts = self.conflict, world.system.conflicts
        world = with_revised_answer(world, conflict.request, self.character, conflict.last.roll)
        if conflict.id not in conflicts:
            return world
        return _with_conflicts(world, put(conflicts, conflict.id, conflict))

    def changes(self) -> Iterable[str]:
        return (f"step-after:{self.previous}",)

    def needs(self) -> Iterable[str]:
        return (action_key(self.previous),)

    def revealed(self) -> Event:
        # Secret numbers would tell how many secrets there are.
        attempts = tuple(
            replace(each, roll=each.roll.unnumbered()) for each in self.conflict.attempts
        )
        told = replace(self.conflict, id=0, step=0, confidant=None, attempts=attempts)
        return ConflictRevealed(self.character, told)


class ConflictOpened(ConflictStep):
    def apply(self, world: World[Campaign]) -> World[Campaign]:
        conflicts = world.system.conflicts
        kept = {id: old for id, old in conflicts.items() if not supersedes(self.conflict, old)}
        return _with_conflicts(world, put(kept, self.conflict.id, self.conflict))

    def changes(self) -> Iterable[str]:
        return (f"conflict:{self.conflict.id}",)

    def needs(self) -> Iterable[str]:
        return ()


class ConflictClosed(ConflictStep): ...


class ConflictOver(Refusal): ...


class ConflictCommand(Command):
    can_be_secret = True
    is_play = False  # Only a step of a public conflict opens a game session: see `join`.

    conflict: int


class AcceptFailure(ConflictCommand):
    def decide(self, turn: Turn[Campaign]) -> None:
        conflict = open_conflict(turn, self.conflict)
        turn.controlled(conflict.character)
        emit_step(turn, ConflictClosed, replace(conflict, ending=Ending.ACCEPTED))


class CloseConflict(ConflictCommand):
    gm_only = True

    def decide(self, turn: Turn[Campaign]) -> None:
        conflict = open_conflict(turn, self.conflict)
        emit_step(turn, ConflictClosed, replace(conflict, ending=Ending.CLOSED_BY_GM))


def open_conflict(turn: Turn[Campaign], id: int) -> Conflict:
    conflict = turn.state.conflicts.get(id)
    if not conflict or conflict.ending or not conflict.known_to(Viewer(turn.by.member, turn.by_gm)):
        raise ConflictOver
    join(turn, conflict)
    return conflict


def join(turn: Turn[Campaign], conflict: Conflict) -> None:
    """Give this action the conflict's own scene and audience."""
    turn.scene = conflict.scene
    if conflict.secret:
        turn.secret, turn.confidant = True, conflict.confidant
    elif turn.secret:
        raise CannotBeSecret
    else:
        ensure_session(turn)


def settled(turn: Turn[Campaign], conflict: Conflict) -> Conflict:
    """The conflict with the ending, if any, that its dice and rerolls give it."""
    if conflict.last.succeeded:
        return replace(conflict, ending=Ending.WON)
    # Judged by what its audience knows: closing early would betray a reroll spent in secret.
    known = turn.state.less_secrets(Viewer(conflict.confidant))
    return replace(conflict, ending=None if rerolls_left(known, conflict) else Ending.EXHAUSTED)


def emit_step(turn: Turn[Campaign], step: type[ConflictStep], conflict: Conflict) -> None:
    turn.emit(step(conflict.character, replace(conflict, step=turn.number), conflict.step))


def latest_step(turn: Turn[Campaign], action: Action) -> ConflictStep | None:
    """Of the conflict that this action was a step of, the last step that is not undone."""
    own = action.first(ConflictStep)
    if own is None:
        return None
    steps = (step for each in reversed(turn.past.standing()) for step in each.all(ConflictStep))
    return next((step for step in steps if step.conflict.id == own.conflict.id), None)


def lapses(campaign: Campaign, which: Callable[[Conflict], bool]) -> list[ConflictLapsed]:
    return [
        ConflictLapsed(conflict.character, replace(conflict, ending=Ending.LAPSED))
        for conflict in filter(which, campaign.open_conflicts())
    ]
