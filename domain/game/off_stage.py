"""NPCs of whom no player knows: preparing one, and bringing him on.

All that is done to one is a secret action of the GMs. The public log meets him at his entrance,
which therefore tells again what he carries and what his sheet says.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game import limits
from domain.game.characters import CharacterCreated, CharacterPrepared, NameTaken, require_room
from domain.game.counters import CounterChanged, counters_of
from domain.game.descriptions import DescriptionWritten
from domain.game.events import PUBLIC, Event
from domain.game.portraits import PortraitChanged
from domain.game.refusals import Refusal, StillOffStage
from domain.game.retirement import halt_deadlines, resume_deadlines
from domain.game.state import Character, Game, Thing, World
from domain.game.turn import Command, GmCommand, Turn, require_length
from domain.game.value import without
from domain.game.visibility import view_game


class CharacterBroughtOn(CharacterCreated):
    things: tuple[Thing, ...] = ()  # Those carried openly.

    def apply(self, world: World[Any]) -> World[Any]:
        prepared = world.characters.get(self.character) or replace(self.made, things=self.things)
        # He takes the last place, or the order of the cast would tell when he was made.
        others = replace(world, characters=without(world.characters, self.character))
        return others.with_character(replace(prepared, name=self.name, off_stage=False))


class OnStageAlready(Refusal):
    character: int


class Prepare(Command):
    """Under `Secretly`: the NPCs that the command makes or changes are those off stage."""

    gm_only = True
    can_be_secret = True

    command: Command

    @property
    def looks_back_to(self) -> int | None:
        return self.command.looks_back_to

    def decide(self, turn: Turn[Any]) -> None:
        turn.off_stage = True
        self.command.decide(turn)


class BringOn(GmCommand):
    character: int
    name: str = ""  # In place of one that has been taken since.

    def decide(self, turn: Turn[Any]) -> None:
        character = turn.world.characters.get(self.character)
        if character is None or not character.off_stage:
            raise OnStageAlready(turn.character(self.character).id)
        name = self.name or character.name
        require_length("name", name, limits.NAME)
        if namesake := turn.world.named(name):
            raise NameTaken(namesake.id)
        require_room(turn, off_stage=False)
        things = tuple(thing for thing in character.things if not thing.secret)
        turn.emit(CharacterBroughtOn(character.id, name, npc=True, hidden=True, things=things))
        turn.living(character.id)
        turn.emit(*turn.system.restated(turn.world, character.id), *_kept(turn.world, character))
        resume_deadlines(turn, character.id, anew=True)
        turn.system.on_entrance(turn, character.id)


def keep_off_stage(turn: Turn[Any], before: Game[Any]) -> None:
    """Refuse a decided turn that would show someone off stage, or hide what the table must see."""
    away = {id for id, each in turn.world.characters.items() if each.off_stage}
    if not away and not turn.off_stage:
        return
    if not turn.secret:
        game = Game(turn.ledger, turn.world)
        shown = (event.seen_by(PUBLIC, game) for event in turn.events)
        if named := away.intersection(_involved(filter(None, shown))):
            raise StillOffStage(tuple(sorted(named)))
        return
    involved = _involved(turn.events)
    concerned = sorted(away & involved)
    if turn.off_stage:
        alone = involved <= away and all(any(event.involves()) for event in turn.events)
    else:
        alone = not concerned or involved <= away
    for character in concerned:
        halt_deadlines(turn, character)
        turn.confidant = None
    if not alone or (turn.off_stage and _shows(turn, before)):
        raise StillOffStage(tuple(concerned))


def _involved(events: Iterable[Event]) -> set[int]:
    return {who for event in events for who in event.involves()}


def _shows(turn: Turn[Any], before: Game[Any]) -> bool:
    """Whether the players' view has changed, as by a fight or a weapon on the floor."""
    if any(isinstance(event, CharacterPrepared) for event in turn.events):
        return False
    games = (before, Game(turn.ledger, turn.world))
    was, now = (view_game(turn.system, game, PUBLIC).world for game in games)
    return was != now


def _kept(world: World[Any], character: Character) -> Iterable[Event]:
    """What every system's characters have, and show only with their numbers."""
    yield from (CounterChanged(c) for c in counters_of(world, character.id) if not c.secret)
    if character.portrait:
        yield PortraitChanged(character.id, character.portrait)
    if character.description:
        yield DescriptionWritten(character.description, character.id)
