"""A plan's command through the rules. Nothing is changed."""

from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from domain.game.decider import decide
from domain.game.dice import Dice
from domain.game.events import GM, Action
from domain.game.fold import Past
from domain.game.refusals import Refusal
from domain.game.state import Character, Game
from domain.game.turn import Actor
from domain.game.writing import SheetCommand
from eventstore import history
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.origin import Origin
from tgbot.game.cards import Performance


class Step(NamedTuple):
    before: Game[Any]
    action: Action
    after: Game[Any]
    past: tuple[Action, ...]  # What the command looked back on.


async def steps_of(
    plan: Performance, loaded: LoadedGame, dice: Dice, origin: Origin, scene: int, now: datetime
) -> list[Step]:
    """The command's action, and any that the rules say follow it at once. Raises a refusal."""
    person = loaded.person(origin.sender.user_id)
    by = Actor(person.member if person else None, scene, plan.owns_chat)
    system, game, command = loaded.presenter.system, loaded.head.game, plan.command
    steps: list[Step] = []
    while command:
        back_to = command.looks_back_to
        past = None if back_to is None else await loaded.log.past(back_to)
        if isinstance(command, SheetCommand) and by.member not in game.ledger.gms:
            past = await _past_of(command.subject(game.world, by.member), game, loaded)
        decision = decide(system, game, command, by, dice, now, past)
        if isinstance(decision, Refusal):
            if steps:
                break
            raise decision
        action = decision.action
        if origin.place.has_links and not action.secret:
            action = replace(action, message=origin.message)
        steps.append(Step(game, action, decision.game, past.actions if past else ()))
        game, command = decision.game, system.follow_up(decision.game.world)
    return steps


async def _past_of(character: Character | None, game: Game[Any], loaded: LoadedGame) -> Past[Any]:
    """What stands of the actions about a character whose sheet is still its player's."""
    if character is None or character.has_rolled:
        return Past(game, ())
    search = history.Search(GM, labels=((f"char:{character.id}",),), undoable=True)
    pages = [page async for page in history.pages(loaded.log, search)]
    return Past(game, tuple(found.action for page in pages for found in page))
