"""`/bio`: reading, writing and removing a character's description, with its portrait."""

import re

from domain.game import limits
from domain.game.descriptions import Describe, DescriptionWritten
from domain.game.refusals import NothingChanges
from eventstore import history
from tgbot.game.call import AnyCall, Upload
from tgbot.game.cards import (
    Ask,
    Button,
    Card,
    Instead,
    Performance,
    Prompt,
    Result,
    keyboard,
    shortened,
)
from tgbot.game.commands.portraits import (
    portrait_buttons,
    portrait_of,
    portrayed,
    sent_file,
    under_portrait,
)
from tgbot.game.descriptions import (
    description_of,
    description_post,
    kept_post,
    own_character,
    require_unveiled,
)
from tgbot.game.effects import KeepPost
from tgbot.game.russian import dotted, lines
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import require_own
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.text import DASHES, fold_in_place

_REMOVE = re.compile(
    rf"(?:убрать|убери|удалить|удали|стереть|сотри|очистить|[{DASHES}])(?: |\.?$)", re.I
)
_ABOUT_PORTRAIT = re.compile(
    r"(?:(?P<before>.+?)[ ,:]+)??"
    rf"(?P<removes>(?:убрать|убери|удалить|удали|стереть|сотри) +|[{DASHES}])?"
    r"(?:портрет|фото|картинк[ау])(?: +(?P<after>.+?))?\.?",
    re.I,
)
_AFTER_NAME = re.compile(rf"\s*+(?:[:,.]|[{DASHES}](?=\s))?\s*+")
_CHANGES_TO_TAKE_BACK = 20


@verb(
    "bio описание био",
    summary="Описание и портрет персонажа",
    help="Внешность, прошлое, характер: текст после команды или пост, на который вы ею отвечаете. "
    "Новый текст заменяет прежний, «убрать» стирает его, а одно имя показывает. Игрок описывает "
    "своего персонажа, мастер — любого. Сюда же попадают строки анкеты, которых нет на листе. "
    "Команда в подписи к фото или в ответ на него ставит портрет, «убрать портрет» снимает его.",
    examples=("/bio Лом шрам на щеке, не любит собак", "/bio Лом", "/bio"),
    literal=True,
    takes_text=True,
)
async def bio(call: AnyCall) -> Result:
    if about_portrait := await _about_portrait(call):
        return about_portrait
    removes = _REMOVE.match(call.args)
    named, text = _name_and_text(call, call.args[removes.end() :] if removes else call.args)
    if removes and text:  # «Убрать его не так просто», or a list that opens with a dash.
        removes, named, text = None, None, call.args
    removes = removes or _REMOVE.fullmatch(text)
    is_anothers = named and not call.is_gm and all(named != each.id for each in call.all_own)
    if is_anothers and text and not removes and call.own:
        return _not_yours(call, call.own.id)
    post = call.reply.text if call.reply.member else ""
    other, file = call.replied_character, sent_file(call)
    if other and other is not call.own and not (call.is_gm or call.args or file):
        return await _shown(call, other.id)
    if post and not (call.args or call.own or other or file):
        raise Invalid("Чьё это описание? Ответьте на пост ещё раз и назовите персонажа.")
    who = call.actor(named, "Чьё описание?")
    require_unveiled(call, who)
    if file and not removes:
        return await _with_picture(call, who, file, text)
    if removes:
        return Describe(who, "")
    if text:
        return await _written(call, who, description_post(call.member, text))
    if post and call.reply.member:
        return await _written(
            call, who, description_post(call.reply.member, post, call.reply.message)
        )
    return await _shown(call, who)


async def _about_portrait(call: AnyCall) -> Result | None:
    """«убрать портрет», «Лом фото», «портрет Лома». Any more words make it a description."""
    said = _ABOUT_PORTRAIT.fullmatch(call.args) if len(call.args) < 2 * limits.NAME else None
    if not said or (said["before"] and said["after"]):
        return None
    name = said["before"] or said["after"]
    named = call.cast(guesses=False).match(name) if name else ()
    if name and len(named) != 1:
        return None
    who = call.actor(named[0] if named else None, "Чей портрет?")
    if said["removes"]:
        return Instead(f"unportray #{who}")
    require_unveiled(call, who)
    file = sent_file(call)
    return await (_with_picture(call, who, file, "") if file else _shown(call, who))


def _name_and_text(call: AnyCall, args: str) -> tuple[int | None, str]:
    found = call.cast(guesses=False).find(fold_in_place(args), 0)
    if not found or args[found.end : found.end + 1] == "-":
        _require_no_slip(call, args)
        return None, args
    gap = _AFTER_NAME.match(args, found.end)
    text = args[gap.end() if gap else found.end :]
    if len(found.values) > 1:
        among = (call.stage.world.characters[each] for each in found.values)
        raise call.which_character("Чьё описание?", among, f"{{}} {text}")
    # A player's «Седой старик с палкой» begins with a word, though it is a part of their name.
    is_own = call.own and call.own.id == found.values[0] and not call.is_gm
    if is_own and text and args[0] != "#" and args[: found.end] != call.stage.name(found.values[0]):
        return None, args
    return found.values[0], text


def _require_no_slip(call: AnyCall, args: str) -> None:
    """One word that is nearly a name asks to read a description, and must not replace one."""
    found = call.cast().find(fold_in_place(args), 0)
    if found and found.end == len(args):
        options = [(shortened(call.stage.name(each)), f"#{each}") for each in found.values]
        if call.own:
            options.append(("Это моё описание", f"#{call.own.id} {args}"))
        raise Ambiguous(f"{quote(args)}: чьё описание показать?", options)


def _not_yours(call: AnyCall, own: int) -> Ask:
    text = f"Чужое описание меняет только мастер. Записать это в своё ({call.stage.name(own)})?"
    return Ask(text, ((Button("Да, в своё", f"describe #{own} {call.args}"),),))


async def _with_picture(call: AnyCall, who: int, file: Upload, text: str) -> Result:
    """A replied-to photo's caption may be small talk, so it replaces no description."""
    character = call.stage.world.characters[who]
    if not (call.upload or text or call.is_gm) and character.owner != call.member:
        return await _shown(call, who)
    require_own(call, character)
    earlier, caption = await description_of(call, character), call.reply.text
    post = description_post(call.member, text) if text and text != earlier else None
    if call.reply.member and caption and not (text or earlier or call.upload or caption[0] == "/"):
        post = description_post(call.reply.member, caption, call.reply.message)
    return portrayed(call, who, file, post)


async def _shown(call: AnyCall, who: int) -> Result:
    character, heading = call.stage.world.characters[who], call.stage.title(who)
    text, picture = await description_of(call, character), await portrait_of(call, character)
    buttons: tuple[Button, ...] = ()
    if text:
        buttons = (Button("Изменить", f"describe #{who}"), Button("Убрать", f"bio #{who} убрать"))
    if call.is_gm or character.owner == call.member:
        buttons = buttons or (Button("Написать", f"describe #{who}"),)
        rows = keyboard(buttons) + keyboard(portrait_buttons(who, picture is not None))
    else:
        rows = keyboard(buttons)
    card = Card(lines(dotted(heading, "описание" if text else "описания пока нет"), text), rows)
    return under_portrait(card, heading, picture) if picture else card


async def _written(call: AnyCall, who: int, post: KeepPost) -> Result:
    if post.text == await description_of(call, call.stage.world.characters[who]):
        raise NothingChanges
    return Performance(Describe(who, post.id), effects=(post,), quotes={post.id: quote(post.text)})


@button_verb("describe")
async def describe(call: AnyCall) -> Result:
    id, text = call.button_args(r"#([0-9]{1,9})\s*(.*)")
    who = own_character(call, id)
    if file := sent_file(call):
        return await _with_picture(call, who, file, text)
    if not text:
        ask = f"{call.stage.name(who)}: напишите описание. Прежнее, если оно есть, я заменю."
        return Prompt(ask, f"describe #{who}", takes_file=True)
    return await _written(call, who, description_post(call.member, text))


@button_verb("bioback")
async def bring_back(call: AnyCall) -> Result:
    """Only a post that was this character's description: the line could name a secret note."""
    id, post_id = call.button_args(r"#([0-9]{1,9}) (\S+)")
    who = own_character(call, id)
    kinds = (DescriptionWritten.__name__,)
    search = history.Search(call.audience, labels=((f"char:{who}",), kinds))
    found = await history.find(call.lookup.log, search, _CHANGES_TO_TAKE_BACK)
    earlier = {
        event.post
        for each in found
        for event in each.action.all(DescriptionWritten)
        if event.character == who
    }
    if post_id not in earlier or not (post := await kept_post(call, post_id)):
        raise Invalid("Этого описания уже не вернуть кнопкой.")
    return await _written(call, who, description_post(post.author, post.text))
