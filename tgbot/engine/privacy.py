"""What a line from a private chat would bring to the group, seen before any real die is cast.

Rolls and changes to a character are announced, with their reasons. Any other text that was typed
in private goes to the group only once its author has agreed, and so do an open NPC's numbers.
"""

import re
from collections.abc import Iterator

from domain.game.dice import KeyedDice
from domain.game.events import PUBLIC, Action, Viewer
from domain.game.lifecycle import TimeZoneChosen
from domain.game.off_stage import CharacterBroughtOn
from domain.game.posts import PostEvent
from domain.game.refusals import Refusal, StillOffStage
from domain.game.rolls import rolls_of
from domain.game.scenes import SceneEvent
from domain.game.state import Character
from domain.game.visibility import view_action
from domain.game.writing import NamingCommand, SheetCommand
from eventstore import history
from eventstore.projections import typed_words
from tgbot.engine.deciding import steps_of
from tgbot.engine.game_cache import LoadedGame
from tgbot.engine.origin import Origin, Outcome, Outgoing, Place
from tgbot.game.call import AnyCall
from tgbot.game.cards import Performance
from tgbot.game.effects import KeepPost
from tgbot.game.off_stage import ask_to_bring_on, named_in
from tgbot.parsing.errors import quote


class WouldShow(Exception):
    """Its text names what the group would see."""


async def scene_for(plan: Performance, game: LoadedGame, call: AnyCall, origin: Origin) -> int:
    """The topic where those concerned last played, or that of a scene which they are in.

    Raises `WouldShow`, or a refusal.
    """
    stand_ins = KeyedDice(dict.fromkeys(game.seeds, ""), str)
    steps = await steps_of(plan, game, stand_ins, origin, 0, call.now)
    action = view_action(steps[0].after, steps[0].action, PUBLIC) if steps else None
    if not action and not any(card.to_group for card in plan.then):
        return 0
    if not call.agreed and (text := next(_unexpected(plan, action, call), None)):
        raise WouldShow(f"Текст {quote(text)}")
    known = game.head.game.world.characters
    concerned = [known[who] for who in (action.characters if action else ()) if who in known]
    if not call.agreed and _edits_sheet(plan) and (npc := _open_npc(concerned)):
        raise WouldShow(f"{npc.name} — открытый НПС: новые числа")
    concerned = concerned or [each for each in known.values() if _is_named(each.name, plan)]
    # A player's character says more of where the play is than an NPC made in private does.
    players = [each for each in concerned if not each.npc] or concerned or filter(None, [call.own])
    ids, world = [each.id for each in players], game.head.game.world
    changed = action and action.first(SceneEvent)
    scenes = [
        each.topic
        for each in world.scenes.values()
        if (each.id == changed.scene if changed else not set(each.cast).isdisjoint(ids))
        if each.topic is not None
    ]
    last = await history.last_scene(game.log, ids)
    return last if last in scenes or not scenes else scenes[-1]


def _edits_sheet(plan: Performance) -> bool:
    """By the editor's buttons, say. `/char` and `/npc` ask for themselves."""
    return isinstance(plan.command, SheetCommand) and not isinstance(plan.command, NamingCommand)


def _open_npc(characters: list[Character]) -> Character | None:
    return next((each for each in characters if each.npc and not each.hidden), None)


def with_prompting(
    outcome: Outcome, call: AnyCall, line: str, refusal: Refusal | None = None
) -> Outcome:
    """The group is answered as if nobody were off stage. A GM who named one is asked in private."""
    is_open = not call.private and not call.secret and call.verb != "bringon"
    if not is_open:
        return outcome
    shown = refusal.characters if isinstance(refusal, StillOffStage) else ()
    named = [c for c in call.off_stage if c.id in shown] if refusal else named_in(call, call.args)
    if not named:
        return outcome
    ask = Outgoing(
        ask_to_bring_on(named, line), Place(call.sender.user_id), Viewer(call.member, True)
    )
    return outcome._replace(messages=(*outcome.messages, ask))


def _is_named(name: str, plan: Performance) -> bool:
    return not plan.command and any(name in card.text for card in plan.then)


def _unexpected(plan: Performance, action: Action | None, call: AnyCall) -> Iterator[str]:
    if action is None:
        everyone = call.stage.world.characters.values()
        names = " ".join(each.name for each in everyone if not each.off_stage)
        shown = {word for card in plan.then for word in re.findall(r"\w+", card.text)}
        typed = [word for word in re.findall(r"\w+", call.args) if word not in names.split()]
        yield " ".join(word for word in typed if word in shown and not word.isdigit())
        return
    if call.off_stage and not action.first(CharacterBroughtOn):
        searched = call.stage.presenter.system.searched_fields
        written = (text for event in action.events for text in typed_words(event, searched))
        yield from (text for text in written if named_in(call, text))
    named = {event.post for event in action.all(PostEvent)}
    yield from (
        each.text for each in plan.effects if isinstance(each, KeepPost) if each.id in named
    )
    if not action.characters and not rolls_of(action):
        fields, line = call.stage.presenter.system.searched_fields, " ".join(call.args.split())
        events = (event for event in action.events if not isinstance(event, TimeZoneChosen))
        texts = (" ".join(text.split()) for event in events for text in typed_words(event, fields))
        yield from (text for text in texts if text and text in line)
