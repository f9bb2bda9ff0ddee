"""Who sees what. Cards, history, statistics and exports are all made from these views."""

from dataclasses import replace
from typing import Any, Generic

from domain.game.characters import CharacterCreated
from domain.game.counters import counters_known_to
from domain.game.events import Action, Event, NumbersVeiled, Viewer
from domain.game.fold import HistoryCorrected, public_only
from domain.game.rolls import roll_seen_by
from domain.game.state import Character, Game, Macro, Request, S, World
from domain.game.system import System
from domain.game.value import Value


def view_action(game: Game[Any], action: Action, viewer: Viewer) -> Action | None:
    """The action as the viewer may know it. `game` is any state from this action on."""
    if viewer.gm:
        return action
    if not action.is_known_to(viewer):
        return None
    events = tuple(filter(None, (_event(each, action, viewer, game) for each in action.events)))
    if events == action.events:
        return action
    # Which of a new sheet's numbers were filled in, and how many, is part of what it hides.
    made = {event.character for event in action.all(CharacterCreated)}
    events = tuple(e for e in events if not (isinstance(e, NumbersVeiled) and e.character in made))
    return replace(action, events=events) if events else None


def _event(event: Event, action: Action, viewer: Viewer, game: Game[Any]) -> Event | None:
    if action.secret and isinstance(event, HistoryCorrected):
        # Its reader owns the secret that it corrects, and may know which that is.
        return replace(event, doubtful=public_only(event.doubtful))
    return event.seen_by(viewer, game)


class Sight(Value, Generic[S]):
    """A state, and one viewer's view of it."""

    whole: Game[S]
    seen: Game[S]


def view_game(
    system: System[S], game: Game[S], viewer: Viewer, earlier: Sight[S] | None = None
) -> Game[S]:
    """What has not changed since the same viewer's `earlier` sight is not gone through again."""
    if viewer.gm:
        return game
    if (
        earlier
        and earlier.whole.world is game.world
        and earlier.whole.ledger.cast is game.ledger.cast
    ):
        seen = earlier.seen
    else:
        seen = _with_world_seen(system, game, viewer, earlier)
    ledger = game.ledger
    if seen.ledger.cast is not ledger.cast:
        ledger = replace(ledger, cast=seen.ledger.cast)
    if ledger.secret_actions or ledger.secret_dice.cast:
        ledger = replace(ledger, secret_actions=0, secret_dice=replace(ledger.secret_dice, cast=0))
    return Game(ledger, seen.world)


def _with_world_seen(
    system: System[S], game: Game[S], viewer: Viewer, earlier: Sight[S] | None
) -> Game[S]:
    whole, game = game.world, _on_stage(game)
    world = game.world
    were = earlier.whole.world.characters if earlier else {}
    known = earlier.seen.world.characters if earlier else {}
    characters = {
        id: known[id] if were.get(id) is each else _character(each, viewer)
        for id, each in world.characters.items()
    }
    seen = replace(
        world,
        system=system.redact(whole, viewer),
        characters=characters,
        requests={id: _request(each, viewer, game) for id, each in world.requests.items()},
        answered={id: _request(each, viewer, game) for id, each in world.answered.items()},
    )
    if world.macros or world.tables:
        tables = {key: table for key, table in world.tables.items() if not table.secret}
        seen = replace(seen, macros=macros_known_to(world, viewer), tables=tables)
    if world.counters:
        seen = replace(seen, counters=counters_known_to(seen, viewer))
    return Game(game.ledger, seen)


def _on_stage(game: Game[S]) -> Game[S]:
    """The game less its shared traces of those off stage. A system's are for `redact`."""
    world, cast = game.world, game.ledger.cast
    unknown = {id for id, each in cast.items() if each.off_stage}
    # One whose entrance was undone is off stage again, but the history still names him.
    away = {id for id, each in world.characters.items() if each.off_stage}
    if not unknown and not away:
        return game
    world = replace(
        world,
        characters={id: each for id, each in world.characters.items() if id not in away},
        halted={k: each for k, each in world.halted.items() if each.deadline.character not in away},
    )
    known = {id: each for id, each in cast.items() if id not in unknown}
    return Game(replace(game.ledger, cast=known), world)


def macros_known_to(world: World[Any], viewer: Viewer) -> dict[str, Macro]:
    macros = world.macros.items()
    return {key: m for key, m in macros if not m.secret or viewer.knows_secrets_of(m.owner)}


def _character(character: Character, viewer: Viewer) -> Character:
    if character.hidden and (character.description or character.portrait):
        character = replace(character, description="", portrait="")
    if not any(thing.secret for thing in character.things):
        return character
    if viewer.knows_secrets_of(character.owner):
        return character
    return replace(character, things=tuple(t for t in character.things if not t.secret))


def _request(request: Request, viewer: Viewer, game: Game[Any]) -> Request:
    answers = {
        character: roll and roll_seen_by(roll, viewer, game)
        for character, roll in request.answers.items()
    }
    return replace(request, answers=answers, hidden_terms=())
