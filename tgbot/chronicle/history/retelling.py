"""Old actions in words, as one viewer may know them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from domain.game.events import Action
from domain.game.fairness import DiceCommitted, DiceRevealed
from domain.game.rolls import RollMade
from domain.game.visibility import view_action
from eventstore.history import Found, posts_of
from eventstore.log import GameLog
from tgbot import markup
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import sentences

# A public action that shows nothing still has its line, so that the numbers have no gap.
_BEHIND_THE_SCREEN = "За ширмой мастера"
_ROOM_FOR_ONE = 3300


async def with_posts(log: GameLog[Any], stage: AnyStage, found: Iterable[Found]) -> AnyStage:
    return replace(stage, posts=await posts_of(log, *(each.action for each in found)))


def retold(found: Found, stage: AnyStage, *, whole: bool = False) -> str:
    """The action under its number. Unless it is wanted `whole`, it fits a message with room."""
    number = found.action.number
    seen = view_action(stage.game, found.action, stage.viewer)
    text = markup.unmentioned(_story(seen, stage)) if seen else ""
    if number:
        text = f"{'🤫 ' * (number < 0)}{action_number(number)} {text or _BEHIND_THE_SCREEN}"
    shown = _marked(text, found)
    if whole or (markup.length(shown) <= _ROOM_FOR_ONE and markup.fits(markup.bold(shown))):
        return shown
    flat = dotted(*markup.plain(text).split("\n")) if found.undone else markup.plain(text)
    cut = markup.clip(flat, _ROOM_FOR_ONE)
    return lines(_marked(cut, found), "Целиком — в летописи: /export" * (cut != flat))


def _marked(text: str, found: Found) -> str:
    if not found.undone:
        return text
    return lines(markup.struck(markup.plain(text)), markup.italic("Позже отменено"))


def _story(action: Action, stage: AnyStage) -> str:
    events = tuple(e for e in action.events if not isinstance(e, DiceCommitted | DiceRevealed))
    text = sentences(replace(action, events=events) if events else action, stage)
    # Free dice have no character, and in the chat they stood under their caster's message.
    if action.first(RollMade) and not action.characters:
        return dotted(stage.member_name(action.by), text)
    return text


def paragraph(found: Found, previous: Found | None, stage: AnyStage, *, whole: bool = False) -> str:
    """The action, under a heading if the session or the day has changed."""
    heading = heading_of(found, stage)
    is_new = previous is None or heading != heading_of(previous, stage)
    return lines(markup.italic(heading) * is_new, retold(found, stage, whole=whole))


def heading_of(found: Found, stage: AnyStage) -> str:
    return dotted(f"Сессия {found.session}", f"{stage.local(found.action.at):%d.%m.%Y}")
