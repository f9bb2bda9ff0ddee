"""What the shared rules know of Stakes."""

from collections.abc import Iterable
from dataclasses import replace

from domain.game.adjust import NoRollToAdjust
from domain.game.events import Action, Event, Viewer, events_in
from domain.game.roll import Roll, Term
from domain.game.state import World
from domain.game.system import Owed, System
from domain.game.turn import Turn
from domain.stakes import (
    chapters,
    conflicts,
    likeness,
    rerolls,
    rulings,
    sheets,
    thresholds,
    tracks,
)
from domain.stakes.betting import term_of
from domain.stakes.house_rules import HOUSE_RULES
from domain.stakes.state import Campaign, Gauge, Kind


class Stakes(System[Campaign]):
    key = "stakes"
    events = events_in(chapters, conflicts, rerolls, rulings, sheets, thresholds, tracks)
    house_rules = HOUSE_RULES
    state_type = Campaign

    def redact(self, world: World[Campaign], viewer: Viewer) -> Campaign:
        campaign = world.system.less_secrets(viewer)
        hidden = {id for id, character in world.characters.items() if character.hidden}
        if not hidden:
            return campaign
        return replace(
            campaign,
            sheets={id: sheet for id, sheet in campaign.sheets.items() if id not in hidden},
            spends=tuple(spend for spend in campaign.spends if spend.character not in hidden),
            conflicts={
                id: conflict.veiled() if conflict.character in hidden else conflict
                for id, conflict in campaign.conflicts.items()
                if not world.characters[conflict.character].off_stage
            },
        )

    def adjust(
        self, turn: Turn[Campaign], action: Action, index: int, term: Term, along: int
    ) -> None:
        if not rulings.add_term(turn, action, term):
            raise NoRollToAdjust(action.number)

    def numbers(self, world: World[Campaign], character: int) -> dict[str, int]:
        sheet = world.system.sheet(character)
        return {
            Kind.CLASS.value: sheet.level,
            **{gauge.value: sheet.track(gauge).current for gauge in Gauge},
            **{trait.number_key: trait.value for trait in sheet.traits},
        }

    def owed(self, world: World[Campaign]) -> Iterable[Owed]:
        for conflict in world.system.open_conflicts():
            # Undoing a chapter can bring back the conflict of one who has died since.
            if world.characters[conflict.character].in_play:
                who, request = conflict.character, conflict.request
                yield Owed(who, rerolls.REROLL, conflict.id, conflict.scene, request=request)

    def roll_keys(self, character: int) -> Iterable[str]:
        return (f"modifiers:{character}", f"level:{character}")

    def fits_sheet(self, world: World[Campaign], roll: Roll) -> bool:
        traits = world.system.sheet(roll.character or 0).of_kind(Kind.PERK, Kind.MALUS)
        used = {term for term in roll.terms if term.kind in (Kind.PERK, Kind.MALUS) and term.value}
        return used <= set(map(term_of, traits))

    def tags(self, world: World[Campaign]) -> Iterable[str]:
        return (f"chapter:{world.system.chapter}",)

    def retold(self, turn: Turn[Campaign], secret: Action) -> list[Event]:
        """A conflict is revealed whole, whichever of its steps is named."""
        told = super().retold(turn, secret)
        step = conflicts.latest_step(turn, secret)
        if step is None:
            return told
        rolls = (event for event in told if not isinstance(event, conflicts.ConflictRevealed))
        return [*rolls, step.revealed(), *rerolls.revealed_spends(turn, step.conflict)]

    def on_death(self, turn: Turn[Campaign], character: int) -> None:
        turn.emit(*conflicts.lapses(turn.state, lambda each: each.character == character))

    def on_retirement(self, turn: Turn[Campaign], character: int) -> None:
        self.on_death(turn, character)

    def copied(self, world: World[Campaign], model: int, copy: int) -> Iterable[Event]:
        return likeness.written(world.system.sheet(model), copy, unhurt=True)

    def restated(self, world: World[Campaign], character: int) -> Iterable[Event]:
        return likeness.written(world.system.sheet(character), character, unhurt=False)


STAKES = Stakes()
