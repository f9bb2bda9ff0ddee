"""A character's description, as `/bio` and a pasted form both keep and tell it."""

from collections.abc import Iterable

from domain.game import limits
from domain.game.descriptions import DescriptionRemoved, DescriptionWritten
from domain.game.state import Character
from eventstore.games import random_key
from eventstore.people import Post, posts_by_id
from tgbot.game.call import STALE_BUTTON, AnyCall
from tgbot.game.cards import Button
from tgbot.game.effects import KeepPost
from tgbot.game.russian import dotted
from tgbot.game.stage import AnyStage
from tgbot.game.telling import offer, tell
from tgbot.game.whom import require_own
from tgbot.parsing.errors import Invalid


def description_post(author: int, text: str, message: int = 0) -> KeepPost:
    if len(text) > limits.NOTE:
        raise Invalid(f"Слишком длинное описание: можно не больше {limits.NOTE} знаков.")
    return KeepPost(random_key(12), author, text, message)


async def kept_post(call: AnyCall, id: str) -> Post | None:
    """None once its author has asked to be forgotten."""
    return (await posts_by_id(call.lookup.db, call.lookup.record.id, [id])).get(id)


async def description_of(call: AnyCall, character: Character) -> str:
    post = await kept_post(call, character.description) if character.description else None
    return post.text if post else ""


def require_unveiled(call: AnyCall, character: int) -> None:
    if call.stage.veiled(character):
        raise Invalid(
            f"{call.stage.name(character)}: описание скрыто, как и числа. "
            "Мастер читает и меняет его в личном чате со мной."
        )


def own_character(call: AnyCall, id: str) -> int:
    """The one that a button names, if its presser may describe it here."""
    if not (character := call.stage.world.characters.get(int(id))):
        raise Invalid(STALE_BUTTON)
    require_own(call, character)
    require_unveiled(call, character.id)
    return character.id


def description_button(character: int) -> Button:
    return Button("Описание", f"bio #{character}", debounced=True, about=character)


def _restore_button(character: int, post: str) -> Button:
    return Button("Вернуть прежнее описание", f"bioback #{character} {post}")


@tell.register
def _(event: DescriptionWritten, stage: AnyStage) -> str:
    text = stage.posts.get(event.post)
    added = "в описание" if text else "описание записано"
    what = "прежнее описание заменено" if event.replaced else added
    return dotted(f"📝 {stage.title(event.character)}", f"{what}: {text}" if text else what)


@offer.register
def _(event: DescriptionWritten, stage: AnyStage) -> Iterable[Button]:
    if not stage.game.character(event.character).npc:  # Those may be made by the dozen.
        yield description_button(event.character)
    if event.replaced:
        yield _restore_button(event.character, event.replaced)


@tell.register
def _(event: DescriptionRemoved, stage: AnyStage) -> str:
    return dotted(f"📝 {stage.title(event.character)}", "описание убрано")


@offer.register
def _(event: DescriptionRemoved, stage: AnyStage) -> Iterable[Button]:
    yield _restore_button(event.character, event.removed)
