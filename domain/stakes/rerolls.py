"""Rerolling a failure, and what that takes from the chapter's stock."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game.events import CharacterEvent, Event, Viewer, is_veiled
from domain.game.refusals import Refusal
from domain.game.rolls import roll_d100
from domain.game.state import Game, World
from domain.game.turn import Turn
from domain.stakes.conflicts import ConflictCommand, ConflictStep, emit_step, open_conflict, settled
from domain.stakes.odds import combine, is_vetoed, judge, rerolls_left, runs_down
from domain.stakes.sheets import NoSuchTrait
from domain.stakes.state import Attempt, Campaign, Conflict, Kind, Spend, Trait

REROLL = "reroll"


class ConflictRerolled(ConflictStep): ...


class SpendEvent(CharacterEvent, abstract=True):
    spend: Spend

    def changes(self) -> Iterable[str]:
        return (f"spent:{self.character}:{self.spend.chapter}:{self.spend.source}",)

    def needs(self) -> Iterable[str]:
        return (f"chapter:{self.spend.chapter}",)

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event | None:
        return None if is_veiled(self.character, viewer, game) else self


class RerollSpent(SpendEvent):
    def apply(self, world: World[Campaign]) -> World[Campaign]:
        campaign = world.system
        if self.spend.chapter != campaign.chapter:  # An undone chapter was brought back under it.
            return world
        return replace(world, system=replace(campaign, spends=(*campaign.spends, self.spend)))


class RerollRefunded(SpendEvent):
    def apply(self, world: World[Campaign]) -> World[Campaign]:
        spends = tuple(spend for spend in world.system.spends if spend != self.spend)
        return replace(world, system=replace(world.system, spends=spends))


class SpendRevealed(SpendEvent):
    """Takes the place of a spend made in secret, so that the table's pool is the true one."""

    secret_number: int = 0  # 0 for all but GMs.

    def apply(self, world: World[Campaign]) -> World[Campaign]:
        spends = tuple(spend for spend in world.system.spends if spend.number != self.secret_number)
        world = replace(world, system=replace(world.system, spends=spends))
        return RerollSpent(self.character, self.spend).apply(world)

    def seen_by(self, viewer: Viewer, game: Game[Any]) -> Event | None:
        seen = super().seen_by(viewer, game)
        return seen if viewer.gm or seen is None else replace(self, secret_number=0)


def revealed_spends(turn: Turn[Campaign], conflict: Conflict) -> list[SpendRevealed]:
    numbers = {attempt.number for attempt in conflict.attempts}
    return [
        SpendRevealed(
            spend.character, replace(spend, number=turn.number, confidant=None), spend.number
        )
        for spend in turn.state.spends
        if spend.number in numbers
    ]


class ConflictMovedOn(Refusal): ...


class SourceVetoed(Refusal): ...


class WhichSource(Refusal): ...


class SourcesClash(Refusal):
    wanted: Kind
    used: Kind


class SourceUsedUp(Refusal):
    kind: Kind
    for_chapter: bool


class Reroll(ConflictCommand):
    source: str  # A trait's key. One with no name means the only source of its kind.
    step: int | None = None  # A button's: the step that it was offered at.

    def decide(self, turn: Turn[Campaign]) -> None:
        conflict = open_conflict(turn, self.conflict)
        character = turn.controlled(conflict.character).id
        if self.step not in (None, conflict.step):
            raise ConflictMovedOn
        source = _usable(turn.state, conflict, self.source)
        terms = replace(conflict.last.roll, purpose=REROLL)
        attempt = Attempt(roll_d100(turn, terms, judge(conflict.stake, conflict.threshold)), source)
        if runs_down(conflict, source):
            spend = Spend(
                turn.number, character, source.key, turn.state.chapter, conflict.confidant
            )
            turn.emit(RerollSpent(character, spend))
        rerolled = replace(conflict, attempts=(*conflict.attempts, attempt))
        emit_step(turn, ConflictRerolled, settled(turn, rerolled))


def _usable(campaign: Campaign, conflict: Conflict, key: str) -> Trait:
    meant = [each for each in conflict.sources if key in (each.key, Trait(each.kind).key)]
    if not meant:
        raise NoSuchTrait(conflict.character)
    left = rerolls_left(campaign, conflict)
    source, *others = [each for each in meant if each in left] or meant[:1]
    if others:
        raise WhichSource
    if is_vetoed(conflict, source):
        raise SourceVetoed
    for used in conflict.used:
        if not combine(conflict, source, used):
            raise SourcesClash(source.kind, used.kind)
    if source not in left:
        raise SourceUsedUp(source.kind, for_chapter=conflict.used.count(source) < source.value)
    return source
