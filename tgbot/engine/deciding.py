"""A plan's command through the rules. Nothing is changed."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from domain.game.decider import decide
from domain.game.dice import Dice
from domain.game.events import GM, Action
from domain.game.fold import Past
from domain.game.refusals import Refusal
from domain.game.secrecy import SecretRevealed
from domain.game.standing import targets_of
from domain.game.state import Character, Game
from domain.game.turn import Actor
from domain.game.writing import SheetCommand
from eventstore import history
from eventstore.log import END, GameLog
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.origin import Origin
from tgbot.game.cards import Performance
from tgbot.game.hindsight import touched_by


class Step(NamedTuple):
    before: Game[Any]
    action: Action
    after: Game[Any]
    past: Past[Any]  # From before all the earlier actions that it touches.
    quotes: Mapping[str, str]  # The posts that their cards show, by id.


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
        past, quotes = await _looked_back(action, past or Past(game, ()), loaded.log)
        steps.append(Step(game, action, decision.game, past, quotes))
        game, command = decision.game, system.follow_up(decision.game.world)
    return steps


async def _looked_back(
    action: Action, past: Past[Any], log: GameLog[Any]
) -> tuple[Past[Any], dict[str, str]]:
    if not (numbers := touched_by(action, past.actions)):
        return past, {}
    if not all(map(past.find, numbers)):
        past = await log.past_until(END, tuple(numbers))
    touched = (each for each in past.actions if each.number in numbers)
    # An open note's card does not repeat it.
    quoting = [each for each in touched if each.secret or each.first(SecretRevealed)]
    shown = {each.number for each in quoting}
    quoting += (each for each in past.actions if not shown.isdisjoint(targets_of(each)))
    return past, await history.posts_of(log, *quoting) if quoting else {}


async def _past_of(character: Character | None, game: Game[Any], loaded: LoadedGame) -> Past[Any]:
    """What stands of the actions about a character whose sheet is still its player's."""
    if character is None or character.has_rolled:
        return Past(game, ())
    search = history.Search(GM, labels=((f"char:{character.id}",),), undoable=True)
    pages = [page async for page in history.pages(loaded.log, search)]
    return Past(game, tuple(found.action for page in pages for found in page))
