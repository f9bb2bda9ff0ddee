"""`/whisper`: private words between the GMs and one player."""

import re
from collections.abc import Iterable
from dataclasses import replace

from domain.game.notebook import NoteRewritten
from domain.game.posts import Whisper, Whispered
from eventstore import history
from tgbot.game.call import STALE_BUTTON, AnyCall
from tgbot.game.cards import Ask, Button, Card, Instead, Notice, Prompt, Result, keyboard, shortened
from tgbot.game.commands.notes import new_post, quoted_with
from tgbot.game.stage import AnyStage
from tgbot.game.telling import offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold
from tgbot.parsing.errors import Invalid
from tgbot.parsing.text import DASHES, fold_in_place

_AFTER_NAME = re.compile(rf"\s*+(?:[:,]|[{DASHES}](?=\s))?\s*+")
_TO_THE_GM = re.compile(r"(?:мастеру|мастерам|гму?)(?![\w-])")
_EVERYONE = re.compile(r"(?:все|всем)(?![\w-])")
_USERNAME = re.compile(r"@(\w+)")
_ONE_AT_A_TIME = "Шепчут кому-то одному: отправьте каждому отдельно. Пока я не отправил ничего."
_WORDS_ALONE = Card("Я передал только слова: картинки и файлы шёпотом не ходят.")
_ONLY_TO_THE_GMS = Card("Это прочтут только мастера: другим игрокам я шёпот не передаю.")


@verb(
    "whisper шепнуть шепни шепот шёпот",
    summary="Шепнуть игроку или мастеру",
    help="Только в личном чате со мной. Мастер называет персонажа, и текст получает его игрок. "
    "Игрок шепчет мастерам, без имени. Чтобы ответить, ответьте на сообщение с шёпотом. Он "
    "остаётся в истории как тайна этого игрока и всех мастеров.",
    examples=("/whisper Лом за тобой следят",),
    secret=True,
    literal=True,
    takes_text=True,
)
async def whisper(call: AnyCall) -> Result:
    if not call.private:
        return _not_here(call)
    if not call.is_gm:
        return _from_player(call)
    if call.reply.numbers and (heard := await _whisper_in(call, call.reply.numbers[0])):
        return _answer(call, heard.player)
    return _whispered(call, *_addressee_and_text(call))


def _answer(call: AnyCall, player: int) -> Result:
    """A name that opens a GM's answer may be its first word, or another addressee."""
    stage, found = call.stage, call.cast(guesses=False).find(fold_in_place(call.args), 0)
    named = [stage.world.characters[who] for who in (found.values if found else ())]
    played = [each for each in named if each.owner not in (None, player)]
    if not found or not played:
        return _whispered(call, player, call.args)
    rest = _after(call.args, found.end)
    options = (
        Button(shortened(_player_name(stage, player)), f"whisperto {player} {call.args}"),
        *(Button(shortened(each.name), f"whisperto {each.owner} {rest}") for each in played),
    )
    return Ask("Кому шепнуть?", keyboard(options))


def _not_here(call: AnyCall) -> Card:
    link = f"https://t.me/{call.lookup.username}?start={call.lookup.record.button_key}"
    text = "🤫 Шепчут только в личном чате со мной: в группе это читают все."
    return Card(
        text + " Я ничего не передал и не записал." * bool(call.args),
        ((Button("Открыть чат с ботом", "", url=link),),),
    )


def _after(args: str, end: int) -> str:
    gap = _AFTER_NAME.match(args, end)
    return args[gap.end() if gap else end :]


def _from_player(call: AnyCall) -> Result:
    folded = fold_in_place(call.args)
    if said := _TO_THE_GM.match(folded):
        return _whispered(call, call.member, _after(call.args, said.end()))
    found = call.cast(guesses=False).find(folded, 0)
    named = [call.stage.world.characters[who] for who in (found.values if found else ())]
    # It may have been meant for that player.
    misaddressed = any(each.owner not in (None, call.member) for each in named)
    return _whispered(call, call.member, call.args, (_ONLY_TO_THE_GMS,) * misaddressed)


def _addressee_and_text(call: AnyCall) -> tuple[int, str]:
    """A name is never guessed at: a whisper cannot be called back."""
    stage, args, folded = call.stage, call.args, fold_in_place(call.args)
    if typed := _USERNAME.match(folded):
        for person in stage.people.values():
            if (person.username or "").lower() == typed[1]:
                return person.member, _after(args, typed.end())
    cast = call.cast(guesses=False)
    found = cast.find(folded, 0)
    if not found or args[found.end : found.end + 1] == "-":
        played = [each for each in stage.world.living() if each.owner not in (None, call.member)]
        if near := call.cast().find(folded, 0):
            among = [each for each in played if each.id in near.values]
            if among:
                raise call.which_character("Кому шепнуть?", among, f"{{}} {_after(args, near.end)}")
        one = "Шепчут кому-то одному. " * bool(_EVERYONE.match(folded))
        raise call.which_character(f"{one}Кому шепнуть?", played)
    text, named = _after(args, found.end), [stage.world.characters[who] for who in found.values]
    if len(named) > 1:
        raise call.which_character("Кому шепнуть?", named, f"{{}} {text}")
    is_typed = not args.startswith("#")
    if is_typed and _names_another(call, folded[found.end :]):
        raise Invalid(_ONE_AT_A_TIME)
    if named[0].owner is None:
        raise Invalid(f"{named[0].name}: у этого персонажа нет игрока, шептать некому.")
    return named[0].owner, text


def _names_another(call: AnyCall, rest: str) -> bool:
    joint = re.match(r",? +и +", rest)
    return bool(joint and call.cast(guesses=False).find(rest, joint.end()))


def _whispered(call: AnyCall, player: int, text: str, then: tuple[Card, ...] = ()) -> Result:
    stage, person = call.stage, call.stage.people.get(player)
    if not person or not person.user_id or person.absent or person.barred:
        return Notice("Этот игрок сейчас вне игры, и шёпот до него не дойдёт.")
    if not text:
        whom = f"{_player_name(stage, player)}: что шепнуть?"
        return Prompt(whom if call.is_gm else "Что шепнуть мастеру?", f"whisperto {player}")
    post = new_post(call.member, text)
    then += (_WORDS_ALONE,) * bool(call.upload)
    return replace(quoted_with(Whisper(post.id, player), post), then=then)


def _player_name(stage: AnyStage, player: int) -> str:
    own = stage.world.played_by(player)
    return own.name if own else stage.member_name(player)


async def _whisper_in(call: AnyCall, number: int) -> Whispered | None:
    found = await history.by_number(call.lookup.log, call.audience, number)
    if found and (rewritten := found.action.first(NoteRewritten)):
        found = await history.by_number(call.lookup.log, call.audience, rewritten.number)
    return found.action.first(Whispered) if found and found.action.secret else None


@button_verb("whisperto")
def whisper_to(call: AnyCall) -> Result:
    player, text = call.button_args(r"([0-9]{1,9})\s*(.*)")
    if not call.private or (int(player) != call.member and not call.is_gm):
        raise Invalid(STALE_BUTTON)
    return _whispered(call, int(player), text)


@button_verb("answersecret")
async def answer_secret(call: AnyCall) -> Result:
    """What a reply to a secret's card in the private chat comes to."""
    number, text = call.button_args(r"(-[0-9]{1,9}) (.+)")
    if heard := await _whisper_in(call, int(number)):
        return Instead(f"whisperto {heard.player} {text}")
    return Instead(f"consequence {call.args}" if call.is_gm else "start")


def whisper_heading(event: Whispered, stage: AnyStage) -> tuple[str, str]:
    """From whom, and to whom."""
    player = stage.name(event.character) if event.character else stage.member_name(event.player)
    return ("Мастер", player) if event.from_gm else (player, "мастеру")


@tell.register
def _(event: Whispered, stage: AnyStage) -> str:
    sender, reader = whisper_heading(event, stage)
    heading, text = f"💬 Шёпот: {bold(sender)} → {bold(reader)}", stage.posts.get(event.post)
    # The card's number has to end its first line for a reply to find it, whatever the text holds.
    return f"{heading}\n{text}" if text else heading


@offer.register
def _(event: Whispered, stage: AnyStage) -> Iterable[Button]:
    if stage.viewer.knows_secrets_of(event.player):
        label = "Шепнуть ещё" if event.from_gm == stage.viewer.gm else "Ответить"
        yield Button(label, f"whisperto {event.player}")
