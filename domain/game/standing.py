"""What stands of an action now. History, replay, recaps and the chronicle all read it here."""

from collections.abc import Sequence
from dataclasses import replace

from domain.game.events import Action
from domain.game.fold import corrected_by, replaced_by, undone_by
from domain.game.roll import Roll
from domain.game.rolls import RollMade, RollRepeated
from domain.game.value import Value


class Standing(Value):
    action: Action  # With its totals and verdicts as they were last ruled.
    undoer: Action | None = None
    amenders: tuple[Action, ...] = ()
    void: bool = False  # Its die was ruled out, as by a veto.

    @property
    def counts(self) -> bool:
        return self.undoer is None and not self.void

    @property
    def replaced(self) -> bool:
        """Whether it went only for an adjustment to rule on its dice again."""
        return self.undoer is not None and replaced_by(self.undoer) == self.action.number

    @property
    def rolls(self) -> list[Roll]:
        """Over a whole log, each roll that stands is given once."""
        cast = (e.roll for e in self.action.events if isinstance(e, RollMade | RollRepeated))
        return list(cast) if self.counts else []


def targets_of(action: Action) -> set[int]:
    """The numbers of the earlier actions that this one undoes, restores or amends."""
    return {*corrected_by([action]), *(n for event in action.events for n in event.amends())}


def standing_of(action: Action, corrections: Sequence[Action]) -> Standing:
    """`corrections` are the later actions that target it, less any amenders that are undone."""
    if not corrections:
        return Standing(action)
    number, undoer, void = action.number, None, False
    amenders = []
    for correction in corrections:
        amended = _amended(action, correction)
        if not void and amended != action:
            amenders.append(correction)
            action, void = amended or action, amended is None
    if number in undone_by(corrections):
        undoer = next(each for each in reversed(corrections) if number in undone_by([each]))
    return Standing(action, undoer, tuple(amenders), void)


def _amended(action: Action, correction: Action) -> Action | None:
    for amendment in correction.events:
        if action.number in amendment.amends():
            events = [amendment.amend(event) for event in action.events]
            if None in events:
                return None
            action = replace(action, events=tuple(filter(None, events)))
    return action
