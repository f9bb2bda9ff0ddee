"""Taking actions back, with what depends on them, and bringing them back again."""

from collections.abc import Iterable, Iterator, Set
from typing import Any

from domain.game import limits
from domain.game.deadlines import DeadlineQuestioned
from domain.game.events import Action, action_key
from domain.game.fold import HistoryCorrected, Past, corrected_by, replaced_by, undone_by
from domain.game.refusals import NoSuchAction, NothingChanges, Refusal
from domain.game.rolls import RollAdjusted
from domain.game.standing import Standing
from domain.game.state import World
from domain.game.turn import GmCommand, Turn, require_length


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


class MixedAudiences(Refusal):
    """One action has one audience, so it cannot undo a secret beside what others know of."""


class Undo(GmCommand):
    """Undoing an undo restores what it took, so this is «Вернуть» too."""

    is_play = False

    number: int
    along: int = 0  # How many dependants the GM has agreed to.
    reason: str = ""

    @property
    def looks_back_to(self) -> int:
        return self.number

    def decide(self, turn: Turn[Any]) -> None:
        _take_back(turn, [self.number], self.along, self.reason)


class UndoSeveral(GmCommand):
    """A range takes what stands in it, and passes over the rest."""

    is_play = False

    ranges: tuple[tuple[int, int], ...]  # The first and the last number of each.
    along: int = 0
    reason: str = ""

    @property
    def looks_back_to(self) -> int:
        return min((first for first, _ in self.ranges), key=abs)

    def decide(self, turn: Turn[Any]) -> None:
        if len({number < 0 for ends in self.ranges for number in ends}) > 1:
            raise MixedAudiences
        numbers = [number for ends in self.ranges for number in _numbers_in(turn.past, *ends)]
        if not numbers:
            raise NothingChanges
        if len({each.confidants for each in turn.past.actions if each.number in numbers}) > 1:
            raise MixedAudiences
        _take_back(turn, numbers, self.along, self.reason)


def _numbers_in(past: Past[Any], first: int, last: int) -> list[int]:
    if first == last:
        return [first]
    if past.find(last) is None:
        raise NoSuchAction(last)
    low, high = sorted((first, last))
    standing = [each for each in past.standing() if each.undoable]
    lineages = (each for latest in standing for each in lineage_of(past, latest))
    return [each.number for each in lineages if low <= each.number <= high]


def _take_back(turn: Turn[Any], numbers: list[int], along: int, reason: str) -> None:
    require_length("reason", reason, limits.REASON)
    undo: set[int] = set()
    restore: set[int] = set()
    superseded: set[int] = set()
    for number in numbers:
        latest = last_ruling(turn, number)
        if not latest.undoable:
            _require_fresh_correction(turn.past.actions, latest)
        named = turn.past.find(number) or latest
        correction = named.first(HistoryCorrected) or HistoryCorrected()
        undo.update(correction.restored, [latest.number] * latest.undoable)
        restore.update(correction.undone)
        lineage = (each.number for each in lineage_of(turn.past, latest))
        superseded.update(each for each in lineage if abs(each) >= abs(number))
    unnamed = superseded.difference(numbers)
    correct(turn, undo, restore - superseded, along, reason=reason, unnamed=unnamed)


def _require_fresh_correction(log: tuple[Action, ...], action: Action) -> None:
    if not action.first(HistoryCorrected):
        raise NotUndoable(action.number)
    if set(corrected_by([action])).intersection(corrected_by(log[log.index(action) + 1 :])):
        raise CorrectedSince


def lineage_of(past: Past[Any], action: Action | None) -> Iterator[Action]:
    """The action, then the one that it replaced, and so on back to the one that cast the dice."""
    while action:
        yield action
        action = past.find(replaced_by(action) or 0)


def last_ruling(turn: Turn[Any], number: int) -> Action:
    """The action of this number, or the adjustment that stands in its place."""
    for latest in filter(replaced_by, turn.past.standing()):
        if any(each.number == number for each in lineage_of(turn.past, latest)):
            return latest
    return standing_action(turn, number)


def standing_action(turn: Turn[Any], number: int) -> Action:
    action = turn.past.find(number)
    if action is None:
        raise NoSuchAction(number)
    if number in undone_by(turn.past.actions):
        undoer = next(each for each in reversed(turn.past.actions) if number in undone_by([each]))
        raise AlreadyUndone(number, undoer.number)
    return action


def correct(
    turn: Turn[Any],
    undo: Iterable[int],
    restore: Iterable[int],
    along: int,
    *,
    reason: str = "",
    unnamed: Set[int] = frozenset(),
) -> None:
    """Undo and restore these actions, and put the turn in the world that results.

    The GM has to agree to any that are `unnamed`, as to dependants.
    """
    log = turn.past.actions
    was_undone = undone_by(log)
    restored = was_undone.intersection(restore)
    asked = set(undo) - was_undone
    if not asked and not restored:
        raise NothingChanges
    flipped = _with_dependants(log, was_undone, asked | restored)
    agreed = (asked - unnamed) | restored
    dependants = tuple(action for action in flipped if action.number not in agreed)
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
            reason=reason,
        )
    )
    before, turn.world = turn.world, turn.past.world_without(undone)
    turn.system.on_correction(turn, {key for action in flipped for key in action.changes})
    for key, deadline in turn.world.deadlines.items():
        came_back = before.deadlines.get(key) != deadline
        if came_back and not deadline.only_rings and deadline.due <= turn.game_time:
            turn.emit(DeadlineQuestioned(deadline, turn.game_time - deadline.due))


def _written(action: Action) -> set[str]:
    return action.changes | {action_key(action.number)}


def _changes_world(action: Action) -> bool:
    return any(tuple(e.changes()) for e in action.events if not isinstance(e, RollAdjusted))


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
        if _changes_world(action):
            relied_on |= action.needs
    return flipped


def _require_foundation(log: tuple[Action, ...], number: int, undone: set[int]) -> None:
    place = next(place for place, action in enumerate(log) if action.number == number)
    restored = log[place]
    corrected_since = undone_by(log[: place + 1]) ^ undone
    for earlier in log[:place]:
        if earlier.number in corrected_since and (
            _written(earlier) & (restored.changes | restored.needs)
            or (_changes_world(earlier) and earlier.needs & restored.changes)
        ):
            raise RestsOnCorrected(number, earlier.number)


def _doubtful_rolls(turn: Turn[Any], flipped: list[Action], undone: set[int]) -> tuple[int, ...]:
    numbers = {action.number for action in flipped}
    worlds = turn.past.worlds_without(undone)  # Folded only as far as a roll needs it.
    changed: set[str] = set()
    doubtful = []
    for action in turn.past.actions:
        if action.number in numbers:
            changed |= action.changes
        elif changed and action.number not in undone:
            rolled = {roll.character for roll in Standing(action).rolls if roll.character}
            if any(turn.system.bears_on_rolls(changed, who) for who in rolled):
                before = next(world for each, world in worlds if each is action)
                if used_other_numbers(turn, action, before):
                    doubtful.append(action.number)
    return tuple(doubtful)


def used_other_numbers(turn: Turn[Any], action: Action, world: World[Any]) -> bool:
    """Whether a roll of the action would get other numbers from the sheets of this world."""
    rolls = Standing(action).rolls
    return not all(turn.system.fits_sheet(world, each) for each in rolls if each.character)
