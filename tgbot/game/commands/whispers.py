"""`/whisper`: private words between the GMs and one player."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from domain.game.notebook import NoteRewritten
from domain.game.posts import Whisper, Whispered
from domain.game.state import Character
from eventstore import history
from tgbot.game.call import STALE_BUTTON, AnyCall
from tgbot.game.cards import Ask, Button, Card, Instead, Notice, Prompt, Result, keyboard, shortened
from tgbot.game.commands.notes import new_post, quoted_with
from tgbot.game.russian import listed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.markup import bold
from tgbot.parsing.errors import Invalid
from tgbot.parsing.leftovers import AND_THEN
from tgbot.parsing.text import DASHES, fold, fold_in_place

_AFTER_NAME = re.compile(rf"\s*+(?:[:,]|[{DASHES}](?=\s))?\s*+")
_TO_THE_GM = re.compile(r"(?:мастеру|мастерам|гму?)(?![\w-])")
_EVERYONE = re.compile(r"(?:все|всем)(?![\w-])")
_USERNAME = re.compile(r"@(\w+)")
_JOINT = re.compile(r"(?P<sure>,? +и +)|(?P<comma>, *)| +")
_WORDS_ALONE = Card("Я передал только слова: картинки и файлы шёпотом не ходят.")
_ONLY_TO_THE_GMS = Card("Это прочтут только мастера: другим игрокам я шёпот не передаю.")


class _Ear(NamedTuple):
    """The player's end of a whisper."""

    player: int
    character: int | None = None

    @classmethod
    def of(cls, character: Character) -> "_Ear":
        return cls(character.owner or 0, character.id)

    def line(self, text: str = "") -> str:
        which = f"#{self.character}" if self.character else ""
        return f"whisperto {self.player}{which} {text}".rstrip()

    def name(self, stage: AnyStage) -> str:
        own = stage.world.characters.get(self.character or 0) or stage.world.played_by(self.player)
        return own.name if own else stage.member_name(self.player)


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
        return _answer(call, _Ear(heard.player, heard.character))
    return _from_gm(call)


def _answer(call: AnyCall, ear: _Ear) -> Result:
    """A name that opens a GM's answer may be its first word, or another addressee."""
    stage, found = call.stage, call.cast(guesses=False).find(fold_in_place(call.args), 0)
    named = [stage.world.characters[who] for who in (found.values if found else ())]
    played = [each for each in named if each.owner not in (None, ear.player)]
    if not found or not played:
        return _whispered(call, ear, call.args)
    rest = _after(call.args, found.end)
    options = (
        Button(shortened(ear.name(stage)), ear.line(call.args)),
        *(Button(shortened(each.name), _Ear.of(each).line(rest)) for each in played),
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
        return _whispered(call, _Ear(call.member), _after(call.args, said.end()))
    found = call.cast(guesses=False).find(folded, 0)
    named = [call.stage.world.characters[who] for who in (found.values if found else ())]
    # It may have been meant for that player.
    misaddressed = any(each.owner not in (None, call.member) for each in named)
    return _whispered(call, _Ear(call.member), call.args, (_ONLY_TO_THE_GMS,) * misaddressed)


def _from_gm(call: AnyCall) -> Result:
    """A name is never guessed at: a whisper cannot be called back."""
    stage, args, folded = call.stage, call.args, fold_in_place(call.args)
    if typed := _USERNAME.match(folded):
        for person in stage.people.values():
            if (person.username or "").lower() == typed[1]:
                return _whispered(call, _Ear(person.member), _after(args, typed.end()))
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
    others, end = ([], 0) if args.startswith("#") else _named_next(call, named[0], found.end)
    for each in (*named, *others):
        if each.owner is None:
            raise Invalid(f"{each.name}: у этого персонажа нет игрока, шептать некому.")
    if not others:
        return _whispered(call, _Ear.of(named[0]), text)
    if not (shared := _after(args, end)):
        raise Invalid("После имён напишите, что шепнуть.")
    everyone = list({each.id: each for each in (*named, *others)}.values())
    options = (
        Button("Каждому", AND_THEN.join(_Ear.of(each).line(shared) for each in everyone)),
        Button(f"Только: {shortened(named[0].name)}", _Ear.of(named[0]).line(text)),
    )
    names = listed(each.name for each in everyone)
    question = f"Шепчут кому-то одному, но я могу отправить это каждому отдельно: {names}."
    return Ask(question, keyboard(options[:1] if text.startswith("и ") else options))


def _named_next(call: AnyCall, first: Character, end: int) -> tuple[list[Character], int]:
    """Who else may be an addressee, and where the names end. Not in «Лом Седой тебя сдал»."""
    folded, cast, others = fold_in_place(call.args), call.cast(guesses=False), []
    is_bent = folded[:end] not in fold(first.name)
    while (joint := _JOINT.match(folded, end)) and (found := cast.find(folded, joint.end())):
        other = call.stage.world.characters[found.values[0]]
        if joint["sure"] and len(found.values) > 1:
            raise Invalid("Под одно из имён подходят несколько персонажей: напишите его полностью.")
        is_alike = is_bent == (folded[joint.end() : found.end] not in fold(other.name))
        is_listed = is_alike and (is_bent or joint["comma"]) and len(found.values) == 1
        if not joint["sure"] and not (is_listed and other.owner):
            break
        others.append(other)
        end = found.end
    return others, end


def _whispered(call: AnyCall, ear: _Ear, text: str, then: tuple[Card, ...] = ()) -> Result:
    person = call.stage.people.get(ear.player)
    if not person or not person.takes_part:
        return Notice("Этот игрок сейчас вне игры, и шёпот до него не дойдёт.")
    if not text:
        whom = f"{ear.name(call.stage)}: что шепнуть?"
        return Prompt(whom if call.is_gm else "Что шепнуть мастеру?", ear.line())
    post = new_post(call.member, text)
    then += (_WORDS_ALONE,) * bool(call.upload)
    return replace(quoted_with(Whisper(post.id, *ear), post), then=then)


async def _whisper_in(call: AnyCall, number: int) -> Whispered | None:
    found = await history.by_number(call.lookup.log, call.audience, number)
    if found and (rewritten := found.action.first(NoteRewritten)):
        found = await history.by_number(call.lookup.log, call.audience, rewritten.number)
    return found.action.first(Whispered) if found and found.action.secret else None


@button_verb("whisperto")
def whisper_to(call: AnyCall) -> Result:
    player, character, text = call.button_args(r"([0-9]{1,9})(?:#([0-9]{1,9}))?\s*(.*)")
    if not call.private or (int(player) != call.member and not call.is_gm):
        raise Invalid(STALE_BUTTON)
    return _whispered(call, _Ear(int(player), int(character) if character else None), text)


@button_verb("answersecret")
async def answer_secret(call: AnyCall) -> Result:
    """What a reply to a secret's card in the private chat comes to."""
    number, text = call.button_args(r"(-[0-9]{1,9}) (.+)")
    if heard := await _whisper_in(call, int(number)):
        return Instead(_Ear(heard.player, heard.character).line(text))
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
        yield Button(label, _Ear(event.player, event.character).line())
