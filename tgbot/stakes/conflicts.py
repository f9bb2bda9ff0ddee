"""What can be done with a die once it is cast: reroll, accept, close, veto, adjust."""

import re

from domain.stakes.conflicts import AcceptFailure, CloseConflict, ConflictOver
from domain.stakes.rerolls import (
    ConflictMovedOn,
    Reroll,
    SourcesClash,
    SourceUsedUp,
    SourceVetoed,
    WhichSource,
)
from domain.stakes.rulings import AlreadyCounted, NothingToVeto, Veto, WhichReroll
from domain.stakes.sheets import NoSuchTrait
from domain.stakes.state import Campaign, Conflict, Kind, Trait
from tgbot.game.call import MOST_NAMES, AnyCall, Call
from tgbot.game.cards import Ask, Button, Result, keyboard, shortened
from tgbot.game.commands.corrections import about_replied_card
from tgbot.game.russian import action_number, dotted
from tgbot.game.telling import explain, explain_with
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.slots import Slot, fill
from tgbot.parsing.words import Words
from tgbot.stakes.conflict_cards import offers
from tgbot.stakes.vocabulary import KINDS, trait_names
from tgbot.stakes.wording import kind_word

_ID = r"(-?[0-9]{1,9})"  # A secret action's is negative.


@verb(
    "reroll переброс перебросить реролл",
    summary="Перебросить провал",
    help="То же, что кнопка под проваленной ставкой. Назовите класс, навык или умение, "
    "которое подходит к делу.",
    examples=("/reroll карманник", "/переброс класс"),
    secret=True,
)
def reroll(call: Call[Campaign]) -> Result:
    words = call.words()
    if call.secret and not call.private:
        raise Invalid("Тайную ставку перебрасывают в личном чате со мной: её карточка там.")
    conflict = _open_conflict(call, words, "Перебрасывать")
    key = _source(call, conflict, words) if words else None
    words.finish()
    if key is None:
        question = dotted(call.stage.title(conflict.character), "чем перебросить?")
        accept = Button("Принять", f"accept {conflict.id}")
        return Ask(question, keyboard([*offers(call.stage, conflict), accept], 1))
    return Reroll(conflict.id, key)


def _open_conflict(call: Call[Campaign], words: Words, what: str) -> Conflict:
    """The named character's, the sender's own, or for a GM the only one that is open."""
    opened = {each.character: each for each in call.stage.state.open_conflicts()}
    own = next((opened[each.id] for each in call.all_own if each.id in opened), None)
    names_source = own and words.peek(trait_names(own.sources[1:], guesses=False))
    who = None if names_source else words.take_name(call.cast(guesses=False))
    if who is None and call.is_gm and not own and not call.replied_character and opened:
        if len(opened) > 1:
            raise call.which_character("За кого?", map(call.stage.game.character, opened))
        return next(iter(opened.values()))
    if who is None and own and not call.is_gm:
        return own
    conflict = opened and opened.get(call.actor(who))
    if not conflict:
        raise Invalid(f"{what} нечего: открытого провала нет.")
    return conflict


def _source(call: Call[Campaign], conflict: Conflict, words: Words) -> str | None:
    """None if only a kind is named, and the sheet has several of it."""
    learned = conflict.sources[1:]
    named, kind = Slot(trait_names(learned)), Slot(KINDS)
    fill(words, named, kind)
    if named.value:
        return named.value
    class_name = call.stage.state.sheet(conflict.character).class_name
    if class_name and words.take(trait_names((Trait(Kind.CLASS, class_name),))):
        return Trait(Kind.CLASS).key
    if kind.value is None or not kind.value.gives_rerolls or words:
        if call.stage.veiled(conflict.character):
            raise WhichSource
        raise Invalid(f"На листе нет навыка или умения {quote(call.args)}.")
    alike = sum(source.kind is kind.value for source in learned)
    return None if alike > 1 else Trait(kind.value).key


@button_verb("again")
def again(call: Call[Campaign]) -> Result:
    id, step, source = call.button_args(rf"{_ID} {_ID} ([0-9]{{1,9}}|{'|'.join(Kind)})")
    conflict = call.stage.state.conflicts.get(int(id))
    if conflict is None or conflict.ending:
        raise ConflictOver
    if source in tuple(Kind):
        return Reroll(conflict.id, Trait(Kind(source)).key, int(step))
    if int(source) >= len(conflict.sources):
        raise ConflictMovedOn
    return Reroll(conflict.id, conflict.sources[int(source)].key, int(step))


@verb(
    "accept принять принимаю",
    summary="Принять провал",
    help="То же, что кнопка «Принять» под проваленной ставкой: перебросов не будет.",
    examples=("/accept",),
    secret=True,
)
def accept(call: Call[Campaign]) -> Result:
    if re.fullmatch(_ID, call.args):
        return AcceptFailure(int(call.args))
    words = call.words()
    conflict = _open_conflict(call, words, "Принимать")
    words.finish()
    return AcceptFailure(conflict.id)


@button_verb("closeconflict", gm=True)
def close(call: Call[Campaign]) -> Result:
    return CloseConflict(int(call.button_args(_ID)[0]))


@verb(
    "veto вето",
    summary="Отменить переброс",
    help="Если класс, навык или умение не подходит к делу, этот переброс и все следующие "
    "не в счёт, потраченное возвращается, а в силе остаётся бросок перед ним. "
    "Назовите номер переброса или ставки либо ответьте на её карточку.",
    examples=("/veto",),
    gm=True,
)
def veto(call: Call[Campaign]) -> Result:
    words = call.words()
    typed = words.take_reference()
    who = words.take_name(call.cast())
    words.finish()
    if not typed and len(call.reply.cards) > 1:
        return about_replied_card(call)
    if named := typed or next(iter(call.reply.numbers), None):
        return Veto(named)
    stage = call.stage
    rerolled = [c for c in stage.state.conflicts.values() if c.used and who in (None, c.character)]
    if not rerolled:
        raise NothingToVeto
    options = (
        Button(
            dotted(action_number(c.id), shortened(stage.name(c.character), 20)),
            f"veto {action_number(c.id)}",
        )
        for c in rerolled[-MOST_NAMES:]
    )
    return Ask("В какой ставке отменить переброс?", keyboard(options, 2))


@explain.register
def _(refusal: WhichReroll, call: AnyCall) -> Ask:
    options = (
        Button(f"{place}-й: 🎲 {face} · {action_number(number)}", f"veto {action_number(number)}")
        for place, (number, face) in enumerate(refusal.rerolls, start=1)
    )
    return Ask("Какой переброс отменить? Следующие за ним отменятся тоже.", keyboard(options, 1))


@explain.register
def _(refusal: SourcesClash, call: AnyCall) -> str:
    if refusal.wanted is not refusal.used:
        return "Умение не сочетается с классом и навыком: в одном конфликте либо оно, либо они."
    one = "один" if refusal.used is Kind.SKILL else "одно"
    return f"В одном конфликте работает только {one} {kind_word(refusal.used)}."


@explain.register
def _(refusal: SourceUsedUp, call: AnyCall) -> str:
    if refusal.kind is not Kind.CLASS:
        when = "этой главе" if refusal.for_chapter else "этом конфликте"
        return f"Эти перебросы в {when} уже потрачены."
    if refusal.for_chapter:
        return "В пуле класса нет перебросов. Он пополнится в новой главе."
    return "Класс даёт один переброс за конфликт, и он уже сделан."


explain_with(
    {
        ConflictOver: "Этот конфликт уже закрыт.",
        ConflictMovedOn: "Эта кнопка устарела: посмотрите на карточку ещё раз.",
        SourceVetoed: "Мастер наложил на это вето. Выберите другой переброс или примите исход.",
        WhichSource: "Лист скрыт. Назовите навык или умение в личном чате с ботом: /reroll",
        NoSuchTrait: "{name}: на листе такого нет.",
        NothingToVeto: "Отменять нечего: действующих перебросов тут нет.",
        AlreadyCounted: "В этом броске это уже учтено.",
    }
)
