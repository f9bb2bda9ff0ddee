"""`/give` and `/stash`: things that change hands."""

import re
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from domain.game import nouns
from domain.game.handover import HandOver, NotAllThere, SameHands, StashIsOpen
from domain.game.piles import STASH, Lot
from domain.game.things import ChangeStash
from domain.game.turn import Command
from tgbot.game.call import MOST_NAMES, AnyCall
from tgbot.game.cards import Ask, Button, Instead, Notice, Prompt, Result, keyboard, shortened
from tgbot.game.orders import together
from tgbot.game.party import seated
from tgbot.game.telling import explain_with
from tgbot.game.thing_text import holder_name, things_line
from tgbot.game.typed_things import (
    carried,
    count_question,
    read_things,
    refuse_what_is_missing,
    thing_buttons,
    with_count,
)
from tgbot.game.verbs import verb
from tgbot.game.whom import require_own
from tgbot.parsing import strays
from tgbot.parsing.errors import Ambiguous, Invalid, quote
from tgbot.parsing.text import fold, fold_in_place
from tgbot.parsing.vocabulary import Keywords
from tgbot.parsing.words import Words

_STASH_WORD = "общак"
_STASH = re.compile(r"(?:(?P<out>из )|в )?общака?(?!\w)")
_FROM = re.compile(r"(?:от|у) (?=\S)")
_TO = re.compile(r"(?:для|к) (?=\S)")
_ARROW = re.compile(r"(?:→|->|>|(?:передает|отдает|дает)(?!\w))")
_SEVERAL = re.compile(r"(?:и|,) ?(?=\S)")
_EVERYONE = re.compile(r"(?:всем|каждому)(?!\w)")
_WORD_START = re.compile(r"(?<= )\S")
_REASON = re.compile(r" -+ | за ")
_SIGN = re.compile(r"[-+]")
_DATIVE = ("у", "ю", "е", "ой")
_TAKE, _PUT = "взять", "положить"
_DEEDS = Keywords(
    {
        _TAKE: (_TAKE, "беру", "возьму", "достать", "забрать", "выдать", "дать", "take"),
        _PUT: (_PUT, "кладу", "сдать", "внести", "отдать", "put"),
    }
)


class _Deal(NamedTuple):
    giver: int | None
    receiver: int | None
    things: str


@verb(
    "give дать передать отдать",
    summary="Передать вещь",
    help="Одним действием меняет оба листа. Мастер сначала называет того, кто отдаёт. Через "
    "/secret о передаче знают только двое и мастера, а стол видит листы прежними.",
    examples=("/give в общак 2 сигареты", "/give"),
    secret=True,
)
def give(call: AnyCall) -> Result:
    words = call.words()
    words.leftover().check([strays.COMMAND])
    giver, receiver, things = _read_deal(call, words)
    if giver is None:
        if call.is_gm and not call.own:
            return _ask_giver(call, receiver, things)
        giver = call.actor()
    if giver != STASH:
        require_own(call, call.stage.world.characters[giver])
    elif receiver is None and (call.own or not call.is_gm):
        receiver = call.own.id if call.own else call.actor()
    there = carried(call, giver, *{False, call.secret})
    if receiver is None:
        return _ask_receiver(call, giver, things)
    head = f"give {_written(giver)} → {_written(receiver)} "
    if not things:
        return _ask_thing(call, giver, there, head)
    if question := count_question(call, there):
        return question
    wanted = read_things(f"-{things.lstrip('+-−– ')}", there)
    if any(gained for gained, _ in wanted):
        raise Invalid("Вещи для передачи пишите через запятую, без плюсов.")
    refuse_what_is_missing(call, giver, (each.lot for _, each in wanted))
    pair = (giver, receiver)
    return together(
        with_count(each, lambda lot: HandOver(*pair, (lot,)), head + things) for _, each in wanted
    )


def _written(holder: int | None) -> str:
    return "" if holder is None else _STASH_WORD if holder == STASH else f"#{holder}"


def _read_deal(call: AnyCall, words: Words) -> _Deal:
    """«Щеглу 2 сигареты», «нож Щеглу», «Лом Щеглу нож», «Щеглу от Лома нож», «#1 → #2 нож»."""
    giver: int | None = None
    named: list[int] = []
    first_typed = ""
    while len(named) + (giver is not None) < 2:
        if words.take_pattern(_EVERYONE) or (named and _names_more(call, words)):
            raise Invalid("Передать можно только кому-то одному за раз.")
        if (source := _take_source(call, words)) is not None:
            giver = source
        elif (holder := _take_holder(call, words, is_first=not named and giver is None)) is None:
            break
        elif words.take_pattern(_ARROW) and giver is None:
            giver = holder
        else:
            named.append(holder)
            first_typed = first_typed or words.text[: words.position]
    things = words.verbatim()
    if len(named) == 2:
        is_turned = _is_bent(call, named[0], first_typed)
        return _Deal(named[is_turned], named[not is_turned], things)
    if named and (giver is not None or _is_bent(call, named[0], first_typed)):
        return _Deal(giver, named[0], things)
    last, things = _split_last_name(call, things, sure=not named)
    if last is not None:
        return _Deal(named[0] if named else giver, last, things)
    replied = call.replied_character.id if call.replied_character else None
    if things.partition(" ")[0].endswith(_DATIVE) if named else replied is None:
        _refuse_a_stranger(call, things)
    return _Deal(giver, named[0] if named else replied, things)


def _refuse_a_stranger(call: AnyCall, things: str) -> None:
    """A capitalised word that opens the things and is none of them was meant as a name."""
    first, _, rest = things.partition(" ")
    holders = (STASH, *call.stage.world.characters)
    known = [name for each in holders for name in carried(call, each, False, True)]
    if first.istitle() and rest and not nouns.partly_named(first, known):
        raise Invalid(f"Не знаю персонажа {quote(first)}.")


def _names_more(call: AnyCall, words: Words) -> bool:
    ahead = words.ahead(words.position)
    joint = _SEVERAL.match(words.text[words.position :].lstrip())
    return bool(joint and ahead.peek(call.cast(guesses=False)))


def _take_source(call: AnyCall, words: Words) -> int | None:
    ahead = words.ahead(words.position)
    if (found := ahead.take_pattern(_STASH)) and found["out"]:
        words.skip_to(ahead.position)
        return STASH
    ahead = words.ahead(words.position)
    if ahead.take_pattern(_FROM) and (who := ahead.take_name(call.cast())) is not None:
        words.skip_to(ahead.position)
        return who
    return None


def _take_holder(call: AnyCall, words: Words, *, is_first: bool) -> int | None:
    if words.take_pattern(_STASH):
        return STASH
    word = words.next_word
    # «лом» is the crowbar if somebody has one, and so is a second name with nothing after it.
    things = (t.name for each in call.stage.world.characters.values() for t in each.things)
    ahead = words.ahead(words.position)
    ahead.take_pattern(_TO)
    if word.islower() and nouns.alike(word, things, any_case=False):
        return None
    who = ahead.take_name(call.cast(guesses=is_first or word.istitle()))
    if who is None or (word.islower() and not is_first and not ahead and word[0] != "@"):
        return None
    words.skip_to(ahead.position)
    return who


def _is_bent(call: AnyCall, holder: int, typed: str) -> bool:
    """Whether it was named as «Щеглу», and so is the one who receives."""
    if holder == STASH:
        return True
    word = fold(typed).split()[-1]
    return word.endswith(_DATIVE) and word not in fold(call.stage.name(holder))


def _split_last_name(call: AnyCall, things: str, *, sure: bool) -> tuple[int | None, str]:
    """«2 сигареты Щеглу за пайку». Unless a receiver is `sure` to come, it must look like one."""
    folded, cast = fold_in_place(things), call.cast(guesses=False)
    end = reason.start() if (reason := _REASON.search(folded)) else len(things)
    for start in (found.start() for found in _WORD_START.finditer(folded, 0, end)):
        tail = things[start:end]
        ids = (STASH,) if _STASH.fullmatch(fold(tail)) else cast.match(tail)
        if ids and (sure or _is_bent(call, ids[0], tail)):
            before = things[:start].rstrip().removesuffix(" для")
            if len(ids) > 1:
                head = call.args.removesuffix(things)
                names = ((cast.title(id), f"{head} #{id} {before}{things[end:]}") for id in ids)
                raise Ambiguous(f"Уточните: {quote(tail)} — это…", names)
            return ids[0], before + things[end:]
    return None, things


def _ask_giver(call: AnyCall, receiver: int | None, things: str) -> Ask:
    """A GM may also mean a thing that comes from nobody."""
    stage, rest = call.stage, f"{_written(receiver)} {things}"
    holders = [each.id for each in call.offered(c for c in seated(stage) if c.things)][:MOST_NAMES]
    holders += [STASH] * bool(stage.world.stash and not call.secret)
    buttons = [
        Button(shortened(holder_name(stage, each)), f"give {_written(each)} → {rest}")
        for each in holders
        if each != receiver
    ]
    new = "stash" if receiver == STASH else f"item {_written(receiver)}"
    from_nobody = (Button("Выдать от мастера", f"{new} +{things.lstrip('+')}"),)
    return Ask("Кто передаёт?", (*keyboard(buttons), from_nobody))


def _ask_receiver(call: AnyCall, giver: int, things: str) -> Ask:
    _refuse_a_stranger(call, things)
    stage = call.stage
    takers = call.offered(each for each in seated(stage) if each.in_play and each.id != giver)
    others = [each.id for each in takers][:MOST_NAMES]
    others += [STASH] * (giver != STASH and not call.secret)
    buttons = (
        Button(
            "В общак" if each == STASH else shortened(stage.name(each)),
            f"give {_written(giver)} → {_written(each)} {things}",
        )
        for each in others
    )
    return Ask("Кому передать?", keyboard(buttons))


def _ask_thing(call: AnyCall, giver: int, there: dict[str, int], head: str) -> Result:
    name = holder_name(call.stage, giver)
    if not there:
        return Notice(f"{name}: передавать нечего.")
    question = f"{name}: что {_TAKE if giver == STASH else 'передать'}?"
    return Ask(question, keyboard(thing_buttons(there, head)))


@verb(
    "stash общак",
    summary="Общие вещи",
    help="Игроки кладут своё и берут себе. Добавить из ниоткуда или списать может мастер: плюсом "
    "и минусом, как в /item.",
    examples=("/stash +3 чая", "/stash взять чай", "/stash"),
)
def stash(call: AnyCall) -> Result:
    words = call.words()
    words.leftover().check([strays.COMMAND])
    if _SIGN.match(fold_in_place(words.text)):
        return _change_stash(call, words.text)
    if not words:
        return _stash_menu(call)
    who = None if words.peek(_DEEDS) else _take_holder(call, words, is_first=False)
    deed, things = words.take(_DEEDS), words.verbatim()
    if deed == _TAKE:
        return Instead(f"give {_STASH_WORD} → {_written(who)} {things}")
    if deed == _PUT:
        return Instead(f"give {f'#{who} →' if who else ''} в {_STASH_WORD} {things}")
    options = [(deed.capitalize(), f"{_written(who)} {deed} {things}") for deed in (_TAKE, _PUT)]
    options += [("Добавить", f"+{things}")] * call.is_gm
    raise Ambiguous(f"Общак: что сделать с вещью {quote(things)}?", options)


def _stash_menu(call: AnyCall) -> Ask:
    has_things = bool(call.stage.world.stash)
    buttons = [Button("Взять", f"stash {_TAKE}")] * has_things
    buttons += [Button("Положить", f"stash {_PUT}")]
    if call.is_gm:
        buttons += [Button("Добавить", "stash +")] + [Button("Списать", "stash -")] * has_things
    return Ask(things_line(call.stage, STASH) or "Общак пуст.", keyboard(buttons, most_in_row=2))


def _change_stash(call: AnyCall, text: str) -> Result:
    there = carried(call, STASH, False)
    if not call.is_gm:
        deed = _PUT if fold_in_place(text)[0] == "+" else _TAKE
        label = "Положить своё" if deed == _PUT else "Взять себе"
        refusal = "Добавлять в общак и списывать из него может только мастер."
        raise Ambiguous(refusal, [(label, f"{deed} {text[1:]}")])
    if text == "+":
        return Prompt("Что добавить в общак?", "stash +")
    if text == "-" and there:
        return Ask("Общак: что списать?", keyboard(thing_buttons(there, "stash -")))
    if question := count_question(call, there):
        return question

    def change(gained: bool, lot: Lot) -> Command:
        return ChangeStash(gained=(lot,)) if gained else ChangeStash(lost=(lot,))

    return together(
        with_count(each, partial(change, gained), f"stash {text}")
        for gained, each in sorted(read_things(text, there), key=itemgetter(0))
    )


explain_with(
    {
        SameHands: "Передать вещь себе же нельзя: назовите, кому.",
        StashIsOpen: "Общак у всех на виду: втайне с ним ничего не делается.",
        NotAllThere: "{name}: передать столько не выйдет. Подробности — в личном чате: /item",
    }
)
