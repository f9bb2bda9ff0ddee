"""«Тюрячка» as the shared rules see it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import TypeVar

from domain import challenges
from domain.game.characters import die
from domain.game.deadlines import running
from domain.game.events import Action, Event, Viewer, events_in
from domain.game.roll import Roll, Term
from domain.game.state import Deadline, World
from domain.game.system import Owed, System
from domain.game.turn import Command, Turn
from domain.game.waits import Wait
from domain.prison import (
    adjusting,
    attacks,
    authority,
    castes,
    cold,
    contests,
    fights,
    health,
    holds,
    likeness,
    offences,
    picks,
    rolling,
    rounds,
    sheets,
    weapons,
)
from domain.prison.body import Peril, endanger, peril_length
from domain.prison.house_rules import HOUSE_RULES, Rule
from domain.prison.influence import AUTHORITY
from domain.prison.state import WORST, Fight, Prison, Stat, Weapon

T = TypeVar("T")

# The kinds of move that the table can be waiting for.
PICK = "pick"
CHALLENGE = challenges.CHALLENGE


class PrisonSystem(System[Prison]):
    key = "prison"
    state_type = Prison
    house_rules = HOUSE_RULES
    searched_fields = System.searched_fields | {"weapon"}
    events = (
        *events_in(sheets, castes, authority, offences, health, cold, contests, challenges),
        *events_in(weapons, holds, fights, attacks, rounds, picks),
    )

    def numbers(self, world: World[Prison], character: int) -> dict[str, int]:
        sheet = world.system.sheet(character)
        return {**{stat.value: sheet.stat(stat) for stat in Stat}, AUTHORITY: sheet.authority}

    def redact(self, world: World[Prison], viewer: Viewer) -> Prison:
        state = world.system

        def hidden(character: int) -> bool:
            return world.characters[character].hidden

        def known(character: int) -> bool:
            return viewer.knows_secrets_of(world.characters[character].owner)

        def veiled(arms: tuple[Weapon, ...]) -> tuple[Weapon, ...]:
            return tuple(weapon.veiled() for weapon in arms)

        def covered(fight: Fight) -> Fight:
            shown = {who: pick if known(who) else None for who, pick in fight.picks.items()}
            return replace(fight, picks=shown)

        def on_stage(each: Mapping[int, T]) -> Iterable[tuple[int, T]]:
            return ((who, own) for who, own in each.items() if not world.characters[who].off_stage)

        return replace(
            state,
            sheets={who: s.veiled() if hidden(who) else s for who, s in on_stage(state.sheets)},
            arms={who: veiled(arms) if hidden(who) else arms for who, arms in on_stage(state.arms)},
            stashes={who: stash for who, stash in state.stashes.items() if known(who)},
            floors={scene: veiled(floor) for scene, floor in state.floors.items()},
            fights={id: covered(fight) for id, fight in state.fights.items()},
        )

    def adjust(
        self, turn: Turn[Prison], action: Action, index: int, term: Term, along: int
    ) -> None:
        adjusting.adjust(turn, action, index, term, along)

    def owed(self, world: World[Prison]) -> Iterable[Owed]:
        yield from challenges.awaited_answers(world.system.challenges.values())
        for fight in world.system.fights.values():
            for fighter in world.system.yet_to_pick(fight):
                yield Owed(fighter, PICK, fight.id, fight.scene, fight.round)

    def reason_for(self, world: World[Prison], wait: Wait) -> str:
        fight = world.system.fights.get(wait.id)
        return fight.reason if fight else ""

    def with_reason(self, wait: Wait, reason: str) -> Iterable[Event]:
        return [fights.FightDescribed(wait.id, reason)] * (wait.kind == PICK)

    def follow_up(self, world: World[Prison]) -> Command | None:
        for fight in world.system.fights.values():
            if fight.picks and not world.system.yet_to_pick(fight):
                return picks.PlayRound(fight.id, fight.round)
        return None

    def roll_keys(self, character: int) -> Iterable[str]:
        return (f"{number}:{character}" for number in (*Stat, "health", "cold", "authority"))

    def fits_sheet(self, world: World[Prison], roll: Roll) -> bool:
        return rolling.fits_sheet(world, roll)

    def on_death(self, turn: Turn[Prison], character: int) -> None:
        challenges.drop_challenges(turn, character)
        fights.retire_if_down(turn, character)

    def on_retirement(self, turn: Turn[Prison], character: int) -> None:
        self.on_death(turn, character)

    def copied(self, world: World[Prison], model: int, copy: int) -> Iterable[Event]:
        return likeness.copied(world.system, model, copy)

    def restated(self, world: World[Prison], character: int) -> Iterable[Event]:
        return likeness.restated(world.system, character)

    def on_revival(self, turn: Turn[Prison], character: int) -> None:
        """What ran out is eased by a step. What death only stopped is running again by now."""
        sheet = turn.state.sheet(character)
        if sheet.health == WORST and not running(turn.world, Peril.BLEEDING, character):
            health.heal(turn, character, 1)
        if sheet.cold == WORST and not running(turn.world, Peril.FROZEN, character):
            cold.warm(turn, character, 1)

    def on_correction(self, turn: Turn[Prison], keys: set[str]) -> None:
        for fight in turn.state.fights.values():
            if fights.fight_key(fight.id) in keys:
                turn.emit(picks.PicksReopened(fight.id, fight.round))

    def waits_for_gm(self, world: World[Prison], deadline: Deadline) -> bool:
        deadly = deadline.kind != Peril.FREEZING
        return deadly and bool(self.house_rule(world, Rule.DEATH_WAITS_FOR_GM))

    def on_deadline(self, turn: Turn[Prison], deadline: Deadline, at: timedelta) -> None:
        assert deadline.character is not None
        if deadline.kind == offences.CELL_TERM:
            turn.emit(offences.CellTermServed(deadline.character))
        elif deadline.kind == Peril.FREEZING:
            cold.chill(turn, deadline.character, WORST, since=at)
            fights.retire_if_down(turn, deadline.character)
        else:
            die(turn, deadline.character, at=at)

    def led_to_death(self, world: World[Prison], deadline: Deadline) -> bool:
        froze = f"{Peril.FROZEN}.{deadline.character}" in world.passed
        return deadline.kind != Peril.FREEZING or froze

    def full_length(self, world: World[Prison], deadline: Deadline) -> timedelta:
        return peril_length(world, Peril(deadline.kind))

    def on_rescue(self, turn: Turn[Prison], deadline: Deadline) -> None:
        assert deadline.character is not None
        if deadline.kind == Peril.BLEEDING:
            turn.emit(health.Stabilised(deadline.character))
            if turn.state.sheet(deadline.character).cold == WORST:
                endanger(turn, Peril.FROZEN, deadline.character)
        elif turn.state.sheet(deadline.character).cold == WORST:
            cold.warm(turn, deadline.character, 1)
        else:
            turn.emit(cold.Sheltered(deadline.character))


PRISON = PrisonSystem()
