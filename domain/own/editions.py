"""The rules as an event in the game's log."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from domain.dice.refusals import DiceRefusal
from domain.game import limits as game_limits
from domain.game.events import Event
from domain.game.refusals import Refusal
from domain.game.state import World
from domain.game.turn import GmCommand, Turn
from domain.own.rulebook import limits
from domain.own.rulebook.formulas import SIGNS, names_of
from domain.own.rulebook.model import Named, Rulebook, comparisons
from domain.own.state import OwnGame
from domain.own.tracks import Before, require_few_changes, settle

RULES_KEY = "rules"


class RulesEvent(Event, abstract=True):
    rules: Rulebook
    pages: tuple[str, ...]  # The file's text, in pieces no longer than any other text of a log.
    number: int  # Of this action.

    def apply(self, world: World[OwnGame]) -> World[OwnGame]:
        return replace(world, system=replace(world.system, rules=self.rules, edition=self.number))

    def changes(self) -> Iterable[str]:
        return (RULES_KEY,)


class RulesChosen(RulesEvent):
    """The first ones. It is quiet, so that no undo leaves a game without rules."""

    quiet = True


class RulesReplaced(RulesEvent): ...


class RulesChangedSince(Refusal):
    """The GM was shown how the file differs from rules that are no longer the game's."""


class AdoptRules(GmCommand):
    """It affects later actions only, and every sheet keeps its numbers."""

    is_play = False

    rules: Rulebook
    instead_of: int = 0  # The edition.

    def decide(self, turn: Turn[OwnGame]) -> None:
        old, text, size = turn.state, self.rules.source, game_limits.NOTE
        if self.instead_of != old.edition:
            raise RulesChangedSince
        pages = tuple(text[start : start + size] for start in range(0, len(text), size))
        kind = RulesReplaced if old.edition else RulesChosen
        turn.emit(kind(replace(self.rules, source=""), pages, turn.number))
        for character in turn.world.characters.values():
            # A public action cannot name one who is off stage. He catches up at his entrance.
            if not character.off_stage:
                settle(turn, character.id, Before.of(old, character.id))
                require_few_changes(turn)


def is_playable(rules: Rulebook) -> bool:
    """What the reader of a file sees to, for rules that came in an imported log instead."""
    outcomes = [outcome for roll in rules.rolls for outcome in roll.outcomes]
    countdowns = [state.countdown for state in rules.states if state.countdown]
    levels = [level for roll in rules.rolls for level in roll.difficulties]
    entries: list[Named] = [*rules.stats, *rules.tracks, *rules.states, *rules.rolls, *outcomes]
    changes = [change for each in outcomes for change in each.changes]
    changes += (change for each in countdowns for change in each.changes)
    tests = [*(each.when for each in outcomes), *(each.when for each in rules.states)]
    tracks = {track.name for track in rules.tracks}
    try:
        names_of(*rules.formulas())
    except DiceRefusal:
        return False
    return (
        all(map(_is_well_named, (*entries, *levels)))
        and all(len(roll.difficulties) <= limits.DIFFICULTIES for roll in rules.rolls)
        and all(roll.reroll in (None, *tracks) for roll in rules.rolls)
        and all(each.track in tracks and each.sign in ("+", "-", "=") for each in changes)
        and all(timedelta(seconds=1) <= each.length <= game_limits.DURATION for each in countdowns)
        and all(len(each.changes) <= limits.CHANGES for each in countdowns)
        and all(each.sign in SIGNS for test in tests for each in comparisons(test))
    )


def _is_well_named(entry: Named) -> bool:
    names = (entry.name, *entry.aliases)
    fits = all(name.strip() and len(name) <= limits.NAME for name in names)
    return fits and len(entry.aliases) <= limits.ALIASES
