"""A game with its own rules, as the shared rules see it."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from datetime import timedelta

from domain import challenges
from domain.game.events import Action, Event, Viewer, events_in
from domain.game.refusals import Refusal
from domain.game.roll import Roll, Term
from domain.game.state import Deadline, World
from domain.game.system import Owed, System
from domain.game.turn import Turn
from domain.own import adjusting, contests, countdowns, editions, rerolls, tracks
from domain.own.rolling import REROLL, plan_for
from domain.own.sheets import as_events
from domain.own.state import OwnGame, sheet_key


class OwnSystem(System[OwnGame]):
    key = "own"
    state_type = OwnGame
    events = events_in(editions, tracks, countdowns, rerolls, contests, challenges)

    def redact(self, world: World[OwnGame], viewer: Viewer) -> OwnGame:
        state = world.system
        sheets = {
            who: each for who, each in state.sheets.items() if not world.characters[who].hidden
        }
        return state if len(sheets) == len(state.sheets) else replace(state, sheets=sheets)

    def adjust(
        self, turn: Turn[OwnGame], action: Action, index: int, term: Term, along: int
    ) -> None:
        adjusting.adjust(turn, action, index, term, along)

    def is_sound(self, event: Event) -> bool:
        return not isinstance(event, editions.RulesEvent) or editions.is_playable(event.rules)

    def owed(self, world: World[OwnGame]) -> Iterable[Owed]:
        return challenges.awaited_answers(world.system.challenges.values())

    def bears_on_rolls(self, keys: Set[str], character: int) -> bool:
        return editions.RULES_KEY in keys or any(k.startswith(sheet_key(character)) for k in keys)

    def fits_sheet(self, world: World[OwnGame], roll: Roll) -> bool:
        if not roll.judgement or roll.character is None or roll.purpose == REROLL:
            return True
        try:
            return plan_for(world.system, roll.character, roll).names == roll.judgement.numbers
        except Refusal:
            return False

    def numbers(self, world: World[OwnGame], character: int) -> Mapping[str, int]:
        return world.system.sheet(character).numbers

    def on_death(self, turn: Turn[OwnGame], character: int) -> None:
        challenges.drop_challenges(turn, character)

    def on_retirement(self, turn: Turn[OwnGame], character: int) -> None:
        challenges.drop_challenges(turn, character)

    def copied(self, world: World[OwnGame], model: int, copy: int) -> Iterable[Event]:
        return as_events(world.system, model, copy, unhurt=True)

    def restated(self, world: World[OwnGame], character: int) -> Iterable[Event]:
        return as_events(world.system, character, character, unhurt=False)

    def on_entrance(self, turn: Turn[OwnGame], character: int) -> None:
        tracks.catch_up(turn, character)

    def on_deadline(self, turn: Turn[OwnGame], deadline: Deadline, at: timedelta) -> None:
        countdowns.pass_deadline(turn, deadline, at)

    def led_to_death(self, world: World[OwnGame], deadline: Deadline) -> bool:
        """If the rules have lost its state since, the GM's word that help came is enough."""
        countdown = countdowns.countdown_of(world.system.rules, deadline)
        return countdown is None or countdown.kills

    def on_rescue(self, turn: Turn[OwnGame], deadline: Deadline) -> None:
        countdowns.rescue(turn, deadline)


OWN = OwnSystem()
