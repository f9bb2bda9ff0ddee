"""The GM's word on dice already cast: a veto or a forgotten modifier, even after the close."""

from collections.abc import Iterable
from dataclasses import replace

from domain.game.events import Action, Event
from domain.game.refusals import NoSuchAction, Refusal
from domain.game.roll import Term
from domain.game.rolls import RollAdjusted, RollEvent, judged
from domain.game.turn import Turn
from domain.stakes.betting import is_counted, term_of
from domain.stakes.conflicts import (
    ConflictCommand,
    ConflictStep,
    emit_step,
    join,
    latest_step,
    settled,
)
from domain.stakes.odds import judge
from domain.stakes.rerolls import ConflictRerolled, RerollRefunded
from domain.stakes.state import Attempt, Campaign, Conflict, Ending, Kind


class ConflictRuling(ConflictStep, abstract=True):
    def amends(self) -> Iterable[int]:
        return (attempt.number for attempt in self.conflict.attempts)

    def amend(self, earlier: Event) -> Event | None:
        conflict = self.conflict
        if isinstance(earlier, RollEvent):
            for attempt in conflict.attempts:
                if attempt.roll.dice == earlier.roll.dice:
                    return None if attempt.void else replace(earlier, roll=attempt.roll)
        if isinstance(earlier, ConflictStep):
            is_last = earlier.conflict.last.number == conflict.last.number
            ended = replace(earlier.conflict, ending=conflict.ending if is_last else None)
            return replace(earlier, conflict=ended)
        return earlier


class RerollVetoed(ConflictRuling): ...


class ConflictAdjusted(ConflictRuling): ...


class NothingToVeto(Refusal): ...


class WhichReroll(Refusal):
    """Not a no: several rerolls stand, and the GM is asked from which on they are void."""

    rerolls: tuple[tuple[int, int], ...]  # Each one's action number and face.


class AlreadyCounted(Refusal): ...


class Veto(ConflictCommand):
    """`conflict` is the number of the reroll meant, or else of any step of its conflict."""

    gm_only = True

    @property
    def looks_back_to(self) -> int:
        return self.conflict

    def decide(self, turn: Turn[Campaign]) -> None:
        action = turn.past.find(self.conflict)
        if action is None:
            raise NoSuchAction(self.conflict)
        step = latest_step(turn, action)
        if step is None:
            raise NothingToVeto
        conflict = step.conflict
        rerolls = [each for each in conflict.attempts if each.source and not each.void]
        named = action.first(ConflictRerolled)
        meant = [each for each in rerolls if not named or each.number == action.number]
        if not meant:
            raise NothingToVeto
        if len(meant) > 1:
            raise WhichReroll(tuple((each.number, each.roll.face) for each in meant))
        join(turn, conflict)
        place = conflict.attempts.index(meant[0])
        attempts = list(conflict.attempts)
        attempts[place] = replace(attempts[place], vetoed=True)
        emit_step(turn, RerollVetoed, _reopened(turn, _void_from(turn, conflict, attempts, place)))


def add_term(turn: Turn[Campaign], action: Action, term: Term) -> bool:
    """Add it to every die of the action's conflict. False if the action belongs to none."""
    step = latest_step(turn, action)
    if step is None:
        return False
    conflict = step.conflict
    term = _as_on_sheet(turn, conflict, term)
    if term.kind in (Kind.PERK, Kind.MALUS) and is_counted(term, conflict.last.roll.terms):
        raise AlreadyCounted
    join(turn, conflict)
    attempts = [
        each if each.void else _adjusted(conflict, each, term) for each in conflict.attempts
    ]
    # Rerolls after a die that now wins would never have been made.
    winners = (place for place, each in enumerate(attempts) if each.succeeded and not each.void)
    adjusted = _void_from(turn, conflict, attempts, next(winners, len(attempts)) + 1)
    was = conflict.attempts[adjusted.attempts.index(adjusted.last)].roll.verdict
    turn.emit(RollAdjusted(adjusted.last.roll, adjusted.last.number, was))
    given_up = conflict.ending in (Ending.ACCEPTED, Ending.CLOSED_BY_GM)
    if adjusted.last.succeeded or not given_up:
        adjusted = _reopened(turn, adjusted)
    emit_step(turn, ConflictAdjusted, adjusted)
    return True


def _as_on_sheet(turn: Turn[Campaign], conflict: Conflict, term: Term) -> Term:
    """«+10 Меткий», typed by hand, is that perk: it cannot be counted a second time."""
    for trait in turn.state.sheet(conflict.character).of_kind(Kind.PERK, Kind.MALUS):
        if (trait.value, trait.key) == (term.value, replace(trait, name=term.name).key):
            return term_of(trait)
    return term


def _adjusted(conflict: Conflict, attempt: Attempt, term: Term) -> Attempt:
    roll = replace(attempt.roll, terms=(*attempt.roll.terms, term))
    return replace(attempt, roll=judged(roll, judge(conflict.stake, conflict.threshold)))


def _void_from(
    turn: Turn[Campaign], conflict: Conflict, attempts: list[Attempt], place: int
) -> Conflict:
    """Void the attempts from this place on. What an earlier chapter paid is not given back."""
    voided = [replace(attempt, void=True) for attempt in attempts[place:]]
    numbers = {attempt.number for attempt in voided}
    for spend in turn.state.spends:
        if spend.number in numbers:
            turn.emit(RerollRefunded(conflict.character, spend))
    return replace(conflict, attempts=(*attempts[:place], *voided))


def _reopened(turn: Turn[Campaign], conflict: Conflict) -> Conflict:
    """A failure is open again, unless the story has moved past it."""
    conflict = settled(turn, conflict)
    is_latest = conflict.id in turn.state.conflicts and turn.character(conflict.character).alive
    return conflict if is_latest or conflict.ending else replace(conflict, ending=Ending.LAPSED)
