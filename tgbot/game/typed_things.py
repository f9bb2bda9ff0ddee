"""What `/item`, `/give` and `/stash` share: typed things into lots, and questions about them."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from domain.dice.play.amounts import RollCount
from domain.game import limits, nouns
from domain.game.piles import (
    STASH,
    HowMany,
    Lot,
    NoSuchThing,
    NotEnough,
    WhichThing,
    meant,
    name_of,
    pile_of,
    things_of,
)
from domain.game.turn import Command
from tgbot.game.call import AnyCall
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Keyboard, Prompt, keyboard, shortened
from tgbot.game.telling import explain
from tgbot.game.thing_text import counted, holder_name
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.quantities import Quantity, read_quantity
from tgbot.parsing.speech import has_verb, is_a
from tgbot.parsing.text import fold_in_place
from tgbot.parsing.things import Item, read_items
from tgbot.parsing.vocabulary import Vocabulary

_HOW_MANY = " ×?"  # Ends a button's line, for the count to be asked.
_TYPE_IT = " ×"
_USUAL_COUNTS = (1, 2, 3, 5, 10)
_COUNT_ON_A_BUTTON = re.compile(r" × ?(?:[0-9]+|все)$")
_BARE_COUNT = re.compile(r"(?P<name>.+) (?P<count>[0-9]{1,9})")


def carried(call: AnyCall, holder: int, *secrecy: bool) -> dict[str, int]:
    """How many of each thing, among the open ones or the secret ones or both."""
    world = call.stage.world
    things = (each for each in things_of(world, holder) if each.secret in secrecy)
    counts: dict[str, int] = {}
    for name in dict.fromkeys(map(name_of, things)):
        if not any(nouns.same(name, other) for other in counts):
            counts[name] = sum(pile_of(world, holder, name, each).count for each in secrecy)
    return {name: count for name, count in counts.items() if count > 0}


def thing_buttons(things: dict[str, int], line: str, mark: str = "") -> list[Button]:
    """A thing's name is put after `line`. Of several, the next question is how many."""
    return [
        Button(
            mark + shortened(counted(name, count), LABEL_WIDTH[1] - len(mark)),
            f"{line}{name}{_HOW_MANY * (count > 1)}",
        )
        for name, count in things.items()
    ]


def count_question(call: AnyCall, things: dict[str, int]) -> Ask | Prompt | None:
    """For a line from one of `thing_buttons` that still lacks its count."""
    if call.pressed and call.args.endswith(_TYPE_IT):
        return Prompt("Сколько? Напишите число.", call.line)
    if not call.args.endswith(_HOW_MANY):
        return None
    head = call.line.removesuffix(_HOW_MANY)
    name = max((each for each in things if head.endswith(each)), key=len, default=None)
    if name is None:
        raise Invalid("Этой вещи там уже нет.")
    rows = _count_buttons(things[name], lambda count: f"{head}{_TYPE_IT}{count}")
    if things[name] > 4:
        rows += ((Button("Другое число", head + _TYPE_IT),),)
    return Ask(f"{counted(name, things[name])}: сколько?", rows)


def _count_buttons(there: int, line: Callable[[int], str]) -> Keyboard:
    some = (Button(str(count), line(count)) for count in _USUAL_COUNTS if count < there)
    return keyboard((*some, Button(f"Все: {there}", line(there))))


def read_things(text: str, things: dict[str, int]) -> list[tuple[bool, Quantity]]:
    """Each with whether it is gained. `things` are those that can be taken."""
    # A button names a thing just as it is carried, whatever punctuation that holds.
    if text[0] == "-" and (name := _COUNT_ON_A_BUTTON.sub("", text[1:])) in things:
        count = read_quantity(f"вещь{text[1 + len(name) :]}").lot
        return [(False, Quantity(replace(count, name=name)))]
    items = read_items(text)
    if not items:
        raise Invalid("После знака нужно название вещи.")
    if named := [e.note for e in items if " - " in text and nouns.alike(e.note, things)]:
        raise Invalid(f"Чтобы убрать вещь, пишите минус слитно: -{named[0]}")
    return [(each.gained, _quantity(each, things)) for e in items for each in _listed(e, things)]


def _listed(item: Item, things: dict[str, int]) -> list[Item]:
    """«2 сигареты и заточку» are two things to take, unless one is carried under that name."""

    def is_carried(name: str) -> bool:
        return bool(nouns.alike(name, things) or nouns.partly_named(name, things))

    if item.gained or " и " not in item.name:
        return [item]
    parts = [Item(False, name, item.note) for name in item.name.split(" и ")]
    are_several = all(is_carried(_quantity(each, things).lot.name) for each in parts)
    return parts if are_several and not is_carried(read_quantity(item.name).lot.name) else [item]


def _quantity(item: Item, things: dict[str, int]) -> Quantity:
    lot, dice = read_quantity(item.name, item.note)
    if item.gained and lot.whole:
        lot = Lot(item.name, note=item.note)
    bare = _BARE_COUNT.fullmatch(lot.name)
    if bare and lot.count is None and not dice and not nouns.alike(lot.name, things):
        # «сигареты 5» are five, and «ключ 12» is one.
        name, is_carried = bare["name"], nouns.alike(bare["name"], things)
        if not item.gained or nouns.is_plural(name):
            lot = replace(lot, name=name, count=int(bare["count"]))
        elif is_carried:
            count = bare["count"]
            raise Invalid(f"Число вещей пишите так: {name} x{count}. А номер так: {name} №{count}.")
    return Quantity((_as_added if item.gained else _as_carried)(lot, things), dice)


def _as_added(lot: Lot, things: dict[str, int]) -> Lot:
    """«3 сигареты выиграл» join the cigarettes on the sheet."""
    words = lot.name.split(" ")
    for length in range(1, len(words)):
        name, rest = " ".join(words[:length]), " ".join(words[length:])
        if is_a(fold_in_place(words[length]), "VERB", "past") and nouns.alike(name, things):
            return replace(lot, name=name, note=" ".join(filter(None, (rest, lot.note))))
    return lot


def _as_carried(lot: Lot, things: dict[str, int]) -> Lot:
    """«сиг» as the «сигарета» on the sheet. In «пайку съел» or «пайку за нож» the rest is why."""
    words = lot.name.split(" ")
    for length in range(len(words), 0, -1):
        name, rest = " ".join(words[:length]), " ".join(words[length:])
        folded = fold_in_place(rest)

        if rest and not has_verb(folded) and not folded.startswith(("за ", "в ", "на ")):
            continue
        if nouns.alike(name, things) or nouns.partly_named(name, things):
            return replace(lot, name=name, note=" ".join(filter(None, (rest, lot.note))))
    begun = Vocabulary({name: (name,) for name in things}, typos=False).match(lot.name)
    if len(begun) > 1:
        raise WhichThing(lot.name, begun)
    return replace(lot, name=begun[0]) if begun else lot


def with_count(
    quantity: Quantity, make: Callable[[Lot], Command], order: str, unseen: tuple[int, ...] = ()
) -> Command:
    """The command for a lot, its count rolled first if it is dice. `order` is the line of it.

    The roll belongs to any of the `unseen`, who are off stage, and so stays there with them.
    """
    lot, dice = quantity
    if dice is None:
        return make(lot)
    return RollCount(
        dice, lambda count: make(replace(lot, count=count)), unseen, 0, limits.COUNT, order=order
    )


def refuse_what_is_missing(call: AnyCall, holder: int, lots: Iterable[Lot]) -> None:
    """Only the private chat may say how many are really there: the group's view has no secrets."""
    world = call.stage.world
    missing = [each for each in things_of(world, holder) if each.count < 0]
    for lot in lots if missing and not call.secret else ():
        if name := meant(lot, missing, taking=True):
            real = sum(pile_of(world, holder, name, secret).count for secret in (False, True))
            if (lot.count or 1) > real:
                raise NotEnough(holder, name, max(real, 0))


def _retyped(call: AnyCall, typed: str, instead: str) -> str:
    before, _, after = call.line.rpartition(typed)
    return f"{before}{instead}{after}"


def _missing(refusal: NoSuchThing, call: AnyCall) -> str:
    missing = f"{holder_name(call.stage, refusal.character)}: нет вещи {quote(refusal.name)}."
    may_be_hidden = call.private and not call.secret and refusal.character != STASH
    return missing + f" Тайные вещи — через /secret {call.verb}." * may_be_hidden


def _which(refusal: WhichThing, call: AnyCall) -> str | Ask:
    question = f"Под {quote(refusal.typed)} подходит несколько вещей"
    if refusal.typed not in call.args:
        return f"{question}: {', '.join(map(quote, refusal.names[:3]))}. Назовите точнее."
    names = (Button(shortened(n), _retyped(call, refusal.typed, n)) for n in refusal.names)
    return Ask(f"{question}. Какая?", keyboard(names))


def _how_many(refusal: HowMany, call: AnyCall) -> str | Ask:
    if refusal.typed not in call.args:
        return f"Укажите, сколько: {refusal.typed} x2."
    rows = _count_buttons(
        refusal.count, lambda count: _retyped(call, refusal.typed, f"{refusal.name} ×{count}")
    )
    return Ask(f"{counted(refusal.name, refusal.count)}: сколько?", rows)


@explain.register
def _(refusal: NoSuchThing | NotEnough | WhichThing | HowMany, call: AnyCall) -> str | Ask:
    if call.secret and not call.private:  # One answer for all, or it would tell what is hidden.
        return "Не вышло, а причину при всех не назову. Повторите это в личном чате со мной."
    match refusal:
        case NoSuchThing():
            return _missing(refusal, call)
        case WhichThing():
            return _which(refusal, call)
        case HowMany():
            return _how_many(refusal, call)
    there = f"{nouns.plural(refusal.name)} ×{refusal.count}"
    return f"{holder_name(call.stage, refusal.character)}: столько нет, есть только {there}."
