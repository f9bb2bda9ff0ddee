"""Taking actions back, with what depends on them, and bringing them back again."""

from collections.abc import Iterable
from typing import Any

from domain.game.deadlines import DeadlineQuestioned
from domain.game.events import Action, action_key
from domain.game.fold import HistoryCorrected, corrected_by, undone_by
from domain.game.refusals import NoSuchAction, NothingChanges, Refusal
from domain.game.rolls import rolls_of
from domain.game.state import TIMER
from domain.game.turn import GmCommand, Turn


class NotUndoable(Refusal):
    number: int


class AlreadyUndone(Refusal):
    number: int
    by: int


class CorrectedSince(Refusal):
    """A later correction has overruled this one, whose button is therefore stale."""


class HasDependants(Refusal):
    """Not a no: the GM is shown what else would go, and asked."""

    dependants: tuple[Action, ...]


class RestsOnCorrected(Refusal):
    """What is to be restored needs an earlier action as it was, and that has been corrected."""

    number: int
    earlier: int


class Undo(GmCommand):
    """Undoing an undo restores what it took, so this is «Вернуть» too."""

    is_play = False

    number: int
    along: int = 0  # How many dependants the GM has agreed to.

    @property
    def looks_back_to(self) -> int:
        return self.number

    def decide(self, turn: Turn[Any]) -> None:
        action = standing_action(turn, self.number)
        correction = action.first(HistoryCorrected)
        if not action.undoable and not correction:
            raise NotUndoable(self.number)
        if not action.undoable:
            log = turn.past.actions
            if set(corrected_by([action])).intersection(corrected_by(log[log.index(action) + 1 :])):
                raise CorrectedSince
        correction = correction or HistoryCorrected()
        itself = (action.number,) if action.undoable else ()
        correct(turn, itself + correction.restored, correction.undone, self.along)


def standing_action(turn: Turn[Any], number: int) -> Action:
    action = turn.past.find(number)
    if action is None:
        raise NoSuchAction(number)
    if number in undone_by(turn.past.actions):
        undoer = next(each for each in reversed(turn.past.actions) if number in undone_by([each]))
        raise AlreadyUndone(number, undoer.number)
    return action


def correct(turn: Turn[Any], undo: Iterable[int], restore: Iterable[int], along: int) -> None:
    """Undo and restore these actions, and put the turn in the world that results."""
    log = turn.past.actions
    was_undone = undone_by(log)
    restored = was_undone.intersection(restore)
    asked = set(undo) - was_undone
    if not asked and not restored:
        raise NothingChanges
    flipped = _with_dependants(log, was_undone, asked | restored)
    dependants = tuple(action for action in flipped if action.number not in asked | restored)
    undone = was_undone.symmetric_difference(action.number for action in flipped)
    for number in restored:
        _require_foundation(log, number, undone)
    if len(dependants) != along and dependants:
        raise HasDependants(dependants)

    if all(action.secret for action in flipped):
        turn.secret, turn.confidant = True, flipped[0].confidant
    turn.emit(
        HistoryCorrected(
            undone=tuple(action.number for action in flipped if action.number in undone),
            restored=tuple(action.number for action in flipped if action.number in restored),
            doubtful=_doubtful_rolls(turn, flipped, undone),
        )
    )
    before, turn.world = turn.world, turn.past.world_without(undone)
    turn.system.on_correction(turn, {key for action in flipped for key in action.changes})
    for key, deadline in turn.world.deadlines.items():
        came_back = before.deadlines.get(key) != deadline
        if came_back and deadline.kind != TIMER and deadline.due <= turn.game_time:
            turn.emit(DeadlineQuestioned(deadline, turn.game_time - deadline.due))


def _written(action: Action) -> set[str]:
    return action.changes | {action_key(action.number)}


def _with_dependants(log: Iterable[Action], undone: set[int], targets: set[int]) -> list[Action]:
    """The targets, and each later standing action that could not have gone as it did otherwise."""
    flipped: list[Action] = []
    written: set[str] = set()
    relied_on: set[str] = set()
    for action in log:
        if action.number not in targets:
            if not flipped or not action.undoable or action.number in undone:
                continue
            if not (action.needs & written or action.changes & (written | relied_on)):
                continue
        flipped.append(action)
        written |= _written(action)
        # A death settles all that was then open on a character, so it depends on what opened it.
        if action.changes:
            relied_on |= action.needs
    return flipped


def _require_foundation(log: tuple[Action, ...], number: int, undone: set[int]) -> None:
    place = next(place for place, action in enumerate(log) if action.number == number)
    restored = log[place]
    corrected_since = undone_by(log[: place + 1]) ^ undone
    for earlier in log[:place]:
        if earlier.number in corrected_since and (
            _written(earlier) & (restored.changes | restored.needs)
            or (earlier.changes and earlier.needs & restored.changes)
        ):
            raise RestsOnCorrected(number, earlier.number)


def _doubtful_rolls(turn: Turn[Any], flipped: list[Action], undone: set[int]) -> tuple[int, ...]:
    numbers = {action.number for action in flipped}
    changed: set[str] = set()
    doubtful = []
    for action in turn.past.actions:
        if action.number in numbers:
            changed |= action.changes
        elif changed and action.number not in undone:
            rolled = {roll.character for roll in rolls_of(action) if roll.character}
            if any(changed.intersection(turn.system.roll_keys(who)) for who in rolled):
                doubtful.append(action.number)
    return tuple(doubtful)
