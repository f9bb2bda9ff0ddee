"""The picture half of `/bio`: taking a portrait, showing it, and removing it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from domain.game.portraits import PortraitChanged, Portray
from domain.game.state import Character
from eventstore.games import random_key
from eventstore.people import picture_by_id
from tgbot import markup
from tgbot.game.call import LARGEST_FETCHED, AnyCall, Upload
from tgbot.game.cards import (
    Attachment,
    Button,
    Card,
    Instead,
    Job,
    Notice,
    Performance,
    Prompt,
    Result,
)
from tgbot.game.descriptions import description_button, own_character
from tgbot.game.effects import KeepPicture, KeepPost
from tgbot.game.pictures import shrunk
from tgbot.game.russian import dotted
from tgbot.game.stage import AnyStage
from tgbot.game.telling import offer, tell
from tgbot.game.verbs import button_verb
from tgbot.parsing.errors import Invalid, quote


def sent_file(call: AnyCall) -> Upload | None:
    """With the command, or else in the person's message that it answers."""
    return call.upload or (call.reply.upload if call.reply.member else None)


def portrayed(call: AnyCall, who: int, file: Upload, description: KeepPost | None = None) -> Job:
    if file.size > LARGEST_FETCHED:
        raise Invalid("Файл больше 20 МБ. Пришлите картинку как фото, а не как файл.")
    # A picture is erased with the person who sent it.
    author = call.member if call.upload else call.reply.member or call.member
    return Job(partial(_kept, who, author, description), download=file.file_id)


async def _kept(who: int, author: int, post: KeepPost | None, path: Path) -> Result:
    try:
        picture = KeepPicture(random_key(12), author, await shrunk(path))
    except Invalid as fault:
        return Notice(f"{fault.reason} Я ничего не менял.")
    if post is None:
        return Performance(Portray(who, picture.id), effects=(picture,))
    command = Portray(who, picture.id, post.id)
    return Performance(command, effects=(picture, post), quotes={post.id: quote(post.text)})


async def portrait_of(call: AnyCall, character: Character) -> bytes | None:
    """None too once its sender has asked to be forgotten, or after an import."""
    return await picture_by_id(call.lookup.db, call.lookup.record.id, character.portrait)


def under_portrait(card: Card, heading: str, picture: bytes) -> Job:
    """The card as the picture's caption, or after the picture if it is too long for one."""

    async def send(path: Path) -> Result:
        path.write_bytes(picture)  # noqa: ASYNC240 - too small to be worth a thread
        photo = Attachment("portrait.jpg", str(path), is_photo=True)
        if markup.length(card.text) <= markup.CAPTION_LENGTH:
            return replace(card, attachment=photo)
        return Performance(None, (Card(heading, attachment=photo), card))

    return Job(send)


def portrait_buttons(who: int, has_one: bool) -> tuple[Button, ...]:
    if not has_one:
        return (Button("Добавить портрет", f"portrait #{who}"),)
    another = Button("Другой портрет", f"portrait #{who}")
    return another, Button("Убрать портрет", f"unportray #{who}")


@button_verb("portrait")
def ask_for_portrait(call: AnyCall) -> Result:
    id, _ = call.button_args(r"#([0-9]{1,9})\s*(.*)")
    who = own_character(call, id)
    if call.upload:
        return Instead(f"describe {call.args}")
    if call.prompted:
        raise Invalid("Для портрета нужна картинка: прикрепите её к ответу.")
    ask = f"{call.stage.name(who)}: пришлите фото или картинку файлом."
    return Prompt(ask, f"portrait #{who}", takes_file=True)


@button_verb("unportray")
def remove(call: AnyCall) -> Result:
    return Portray(own_character(call, *call.button_args(r"#([0-9]{1,9})")), "")


@button_verb("portraitback")
async def bring_back(call: AnyCall) -> Result:
    id, picture = call.button_args(r"#([0-9]{1,9}) (\S+)")
    who = own_character(call, id)
    if not await picture_by_id(call.lookup.db, call.lookup.record.id, picture):
        raise Invalid("Этого портрета уже не вернуть: он стёрт.")
    return Portray(who, picture)


@tell.register
def _(event: PortraitChanged, stage: AnyStage) -> str:
    what = "новый портрет" if event.picture else "портрет убран"
    return dotted(f"🖼 {stage.title(event.character)}", what)


@offer.register
def _(event: PortraitChanged, stage: AnyStage) -> Iterable[Button]:
    if event.picture:
        yield description_button(event.character)
    if event.replaced:
        yield Button("Вернуть прежний портрет", f"portraitback #{event.character} {event.replaced}")
