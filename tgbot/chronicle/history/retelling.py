"""Old actions in words, as one viewer may know them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game.events import Action
from domain.game.fairness import DiceCommitted, DiceRevealed
from domain.game.rolls import RollMade
from domain.game.standing import Standing
from domain.game.visibility import view_action
from eventstore.history import Found, posts_of
from eventstore.log import GameLog
from tgbot import markup
from tgbot.game.remarks import remark_on
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import sentences

# A public action that shows nothing still has its line, so that the numbers have no gap.
_BEHIND_THE_SCREEN = "За ширмой мастера"
_ROOM_FOR_ONE = 3300
_LONGEST_REMARK = 200


async def with_posts(log: GameLog[Any], stage: AnyStage, found: Iterable[Found]) -> AnyStage:
    return replace(stage, posts=await posts_of(log, *(each.standing.action for each in found)))


def retold(found: Found, stage: AnyStage, *, whole: bool = False) -> str:
    """The action as it stands, under its number. Unless wanted `whole`, it fits a message."""
    number, standing = found.action.number, found.standing
    seen = view_action(stage.game, standing.action, stage.viewer)
    text = markup.unmentioned(story(seen, stage)) if seen else ""
    if number:
        text = f"{'🤫 ' * (number < 0)}{action_number(number)} {text or _BEHIND_THE_SCREEN}"
    shown = _marked(text, standing)
    if whole or (markup.length(shown) <= _ROOM_FOR_ONE and markup.fits(markup.bold(shown))):
        return shown
    flat = markup.plain(text) if standing.counts else dotted(*markup.plain(text).split("\n"))
    cut = markup.clip(flat, _ROOM_FOR_ONE)
    return lines(_marked(cut, standing), "Целиком — в летописи: /export" * (cut != flat))


def _marked(text: str, standing: Standing) -> str:
    shown = text if standing.counts else markup.struck(markup.plain(text))
    return lines(shown, markup.italic(markup.clip(remark_on(standing), _LONGEST_REMARK)))


def story(action: Action, stage: AnyStage) -> str:
    events = tuple(e for e in action.events if not isinstance(e, DiceCommitted | DiceRevealed))
    text = sentences(replace(action, events=events) if events else action, stage)
    return dotted(stage.member_name(action.by), text) if casts_free_dice(action) else text


def casts_free_dice(action: Action) -> bool:
    """They have no character to say whose they are."""
    made = action.first(RollMade)
    return made is not None and made.roll.character is None


def paragraph(found: Found, previous: Found | None, stage: AnyStage, *, whole: bool = False) -> str:
    """The action, under a heading if the session, the day or the forum's scene has changed."""
    heading = _heading_with_scene(found, stage)
    is_new = previous is None or heading != _heading_with_scene(previous, stage)
    return lines(markup.italic(heading) * is_new, retold(found, stage, whole=whole))


def _heading_with_scene(found: Found, stage: AnyStage) -> str:
    """A post has no number to place it by, so it is placed only in a topic's one, open scene."""
    topic, number, scenes = found.action.scene, found.action.number, stage.world.scenes.values()
    here = [(s.name, part) for s in scenes for part in s.stretches if topic and part.topic == topic]
    if number:
        names = [name for name, part in here if part.first <= number < (part.end or number + 1)]
    else:
        names = [name for name, part in here if len(here) == 1 and part.end is None]
    return dotted(heading_of(found, stage), *names[-1:])


def heading_of(found: Found, stage: AnyStage) -> str:
    return dotted(f"Сессия {found.session}", f"{stage.local(found.action.at):%d.%m.%Y}")
