"""`/counter`: a GM's own numbers, for the game or on a sheet."""

import re
from dataclasses import replace

from rapidfuzz.distance import OSA

from domain.dice.notation import written
from domain.dice.play.amounts import RollCount
from domain.game import limits, nouns
from domain.game.counters import (
    ChangeCounter,
    CounterIsOpen,
    DeleteCounter,
    NoSuchCounter,
    RevealCounter,
    counter_named,
    counters_of,
)
from domain.game.state import Counter
from domain.game.turn import Command
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Card, Instead, Notice, Prompt, Result, keyboard, shortened
from tgbot.game.counter_text import counter_lines, counter_text, reference
from tgbot.game.orders import SIGN_LABELS, Scale, Taken, together
from tgbot.game.russian import dotted, lines, signed
from tgbot.game.telling import explain_with
from tgbot.game.verbs import button_verb, verb
from tgbot.game.whom import references
from tgbot.markup import bold, clip
from tgbot.parsing import strays
from tgbot.parsing.errors import Ambiguous, Invalid, Reworded, quote
from tgbot.parsing.leftovers import with_reason
from tgbot.parsing.text import fold, fold_in_place
from tgbot.parsing.words import Words

_SCALE = Scale(0, limits.COUNT, fractions=True, dice=True)
_REFERENCE = re.compile(r"~[0-9a-f]{8}")
_NEW = re.compile(r"(?:новый|создать|завести)(?= |$)")
_TYPE_IT = "…"  # Ends a button's line, for the rest to be typed.
_DEEDS = {
    "delete": "удалить|убрать|стереть|delete",
    "reveal": "раскрыть|открыть|показать|reveal",
    "reset": "сбросить|сброс|обнулить",
    "unbound": "без предела",
}
_ANY_DEED = "|".join(f"(?P<{deed}>{words})" for deed, words in _DEEDS.items())
_DEED = re.compile(rf"(?<!\S)(?:{_ANY_DEED})(?= *(?:[.,!]|- |$))")
_DEED_FIRST = re.compile(rf"(?:{_ANY_DEED}) (?!.*[-+=/] ?[0-9])")  # Not «Открыть сейф 0/6».
# A number inside a name, as in «Блок 5 +1», is followed by the real one.
_AMOUNT = re.compile(
    r"(?<!\S)(?:[-+=] ?-?[0-9(dдк]|(?:плюс|минус) |[0-9]++ ?(?:/|из ) ?[0-9]|[0-9]*[dдк][0-9]"
    r"|[0-9]++(?![\w-])(?! +(?:[-+=][0-9dдк]|[0-9]+/)))|(?<=[а-я])(?:[+=][0-9]|-[0-9]++$)"
)
_SHORTEST_TYPO = 4
_MOST_BUTTONS = 60
_LONGEST_LISTING = 3000


def _only_looks(call: AnyCall) -> bool:
    return not call.args


@verb(
    "counter счётчик счётчики",
    summary="Счётчики",
    help="Тревога, долг, дни до этапа. Число с пределом (0/6) получает шкалу, и о заполнении я "
    "скажу. С именем персонажа счётчик стоит на его листе. Через /secret его видят только мастера. "
    "После названия можно написать «удалить», «сбросить» или «раскрыть».",
    examples=("/counter Тревога 0/6", "/counter Тревога +2", "/counter Лом долг +30", "/counter"),
    gm=True,
    secret=True,
    open_to_all=_only_looks,
)
def counter(call: AnyCall) -> Result:
    words = call.words()
    if not words:
        return _menu(call, None)
    if found := _REFERENCE.match(words.text):
        meant = _referred_to(call, found[0])
        words.skip_to(found.end())
        if meant.secret and not call.secret and _changes_it(words):
            return Instead(call.line, secret=True)
        return _act(call, words, [meant.character], meant.name, meant)
    if deed := _DEED_FIRST.match(fold_in_place(words.text)):
        raise Reworded(f"{words.text[deed.end() :]} {deed[0]}")
    if re.match(r"[-−–][^\W\d]", words.text):  # As a macro or a table is deleted.
        raise Reworded(f"{words.text[1:]} удалить")
    is_new, holders = _take_holders(call, words)
    if is_new and not words:
        whose = references(filter(None, holders))
        return Prompt("Название и число, например: Тревога 0/6", f"counter {whose} новый")
    if not words:
        return _menu(call, holders[0])
    name = _take_name(call, words, holders[0])
    hidden = _held_by_any(call, holders, name, secret=True)
    if hidden and not call.secret and _changes_it(words):
        return Instead(call.line, secret=True)
    known = hidden or _held_by_any(call, holders, name, secret=False)
    if not known and not is_new and not words.ahead(words.position).take_pattern(_DEED):
        _doubt_a_typo(call, words, holders, name)
    return _act(call, words, holders, name, known)


def _held_by_any(
    call: AnyCall, holders: list[int | None], name: str, *, secret: bool
) -> Counter | None:
    found = (counter_named(call.stage.world, who, name, secret) for who in holders)
    return next(filter(None, found), None)


def _changes_it(words: Words) -> bool:
    """A secret counter is changed in secret. Its menu is not, or it could not offer to reveal."""
    deed = words.ahead(words.position).take_pattern(_DEED)
    return bool(words) and not (deed and deed["reveal"])


def _referred_to(call: AnyCall, typed: str) -> Counter:
    for each in call.stage.world.counters.values():
        if reference(each) == typed:
            return each
    raise Invalid("Этого счётчика уже нет.")


def _take_holders(call: AnyCall, words: Words) -> tuple[bool, list[int | None]]:
    """Whether «новый» was said, and whose it is. None stands for the game."""
    is_new = bool(words.take_pattern(_NEW))
    ahead = words.ahead(words.position)
    named = call.everyone(ahead) or ahead.take_names(call.cast(guesses=False))
    if named:
        words.skip_to(ahead.position)
    return is_new or bool(words.take_pattern(_NEW)), [*named] or [None]


def _take_name(call: AnyCall, words: Words, holder: int | None) -> str:
    folded, start = fold_in_place(words.text), words.position
    amount, deed = _AMOUNT.search(folded, start), _DEED.search(folded, start)
    if amount and deed and folded[amount.start() : deed.start()].strip().isdigit():
        amount = None  # «Блок 5 удалить»
    end = min((found.start() for found in (amount, deed) if found), default=len(folded))
    name = " ".join(words.text[start:end].strip(' ,:;—–-«»"').split())
    if name:
        words.skip_to(end)
        return name
    own = counters_of(call.stage.world, holder)
    rest = words.text[end:]
    amount_typed, _, late_name = rest.partition(" ")
    if nouns.alike(late_name, (each.name for each in own)):  # «+1 Тревога»
        raise Reworded(f"{words.text[:end]} {late_name} {amount_typed}")
    if not own:
        raise Invalid("Перед числом нужно название счётчика.")
    options = ((shortened(each.name), f"{reference(each)} {rest}") for each in own)
    raise Ambiguous("Какой счётчик?", options)


def _doubt_a_typo(call: AnyCall, words: Words, holders: list[int | None], name: str) -> None:
    """Before a second counter is made in place of a change to one that is there."""

    def is_near(each: Counter) -> bool:
        if each.character != holders[0]:  # «долг +5», or «долг Лома +5», of Лом's «долг».
            return holders == [None] and bool(nouns.alike(name.split()[0], [each.name]))
        one, other = fold(name), fold(each.name)
        is_a_slip = len(one) >= _SHORTEST_TYPO and OSA.distance(one, other) == 1
        opening = " ".join(name.split()[: len(each.name.split())])  # «Тревога выросла на 2»
        is_a_part = nouns.partly_named(name, [each.name]) or nouns.alike(opening, [each.name])
        # «Блок 5 0/6» beside «Блок» has a scale of its own.
        is_longer = opening != name and "/" in rest
        return other.startswith(one) or is_a_slip or bool(is_a_part and not is_longer)

    rest = words.text[words.position :]
    near = filter(is_near, call.stage.world.counters.values())
    options = [(_label(call, each), f"{reference(each)} {rest}") for each in near]
    if options and len(holders) == 1:
        new = f"{references(filter(None, holders))} новый {name} {rest}"
        raise Ambiguous(f"Счётчика {quote(name)} нет. Какой менять?", [*options, ("Новый", new)])
    first, _, others = name.partition(" ")
    if holders == [None] and first.islower() and (who := call.cast(guesses=False).match(others)):
        new = f"новый {name} {rest}"
        choices = [("На листе", f"#{who[0]} {first} {rest}"), ("Общий для игры", new)]
        raise Ambiguous(f"Где вести счётчик {quote(name)}?", choices)


def _act(
    call: AnyCall, words: Words, holders: list[int | None], name: str, known: Counter | None
) -> Result:
    if call.pressed and words.text.endswith(_TYPE_IT):
        return Prompt(f"{name}: напишите +2, -1, =3 или 3/8.", call.line.removesuffix(_TYPE_IT))
    if deed := words.take_pattern(_DEED):
        reason = words.rest() if deed["reset"] or deed["unbound"] else ""
        words.finish()
        return together(_deed(call, deed.lastgroup, name, who, reason) for who in holders)
    head = words.text[: words.position]
    taken = _SCALE.take(words)
    if taken.amount is None:
        words.finish()
        question = f"{name}: с какого числа начать? С пределом пишите так: 0/6"
        return _controls(call, known) if known else Prompt(question, call.line)
    if taken.greatest == 0:
        raise Invalid("Предел счётчика должен быть больше нуля.")
    words.expect(strays.ANOTHER_NUMBER)
    reason = words.rest()
    size = written(taken.dice) if taken.dice else taken.amount.value
    if known and not taken.amount.sign:
        options = (
            (f"{SIGN_LABELS[sign]} {size}", with_reason(f"{head} {sign}{size}", reason))
            for sign in "+-="
        )
        raise Ambiguous(f"{counter_text(known)}. Что сделать?", options)
    if not known and call.private and holders == [None] and not (call.secret or call.agreed):
        ways = (
            Button("Втайне", f"secret {call.line}"),
            Button("Да, в группу", f"public {call.line}"),
        )
        return Ask(f"Счётчик {quote(name)} увидят все в группе. Отправить?", (ways,))
    changes = (ChangeCounter(name, who, reason=reason) for who in holders)
    return together(_by_amount(each, taken, call.line) for each in changes)


def _deed(call: AnyCall, deed: str | None, name: str, who: int | None, reason: str) -> Command:
    if deed == "delete":
        return DeleteCounter(name, who)
    if deed == "reveal":
        return RevealCounter(name, who)
    is_veiled = who and call.stage.veiled(who)
    if not is_veiled and not counter_named(call.stage.world, who, name, call.secret):
        raise NoSuchCounter(name)
    change = ChangeCounter(name, who, reason=reason)
    return replace(change, to=0) if deed == "reset" else replace(change, greatest=0)


def _by_amount(change: ChangeCounter, taken: Taken, line: str) -> Command:
    assert taken.amount
    sign, who = taken.amount.sign, change.character

    def make(value: int) -> Command:
        if sign in ("+", "-"):
            return replace(change, by=-value if sign == "-" else value)
        return replace(change, to=value, greatest=taken.greatest)

    if taken.dice is None:
        return make(taken.amount.value)
    exact = sign not in ("+", "-")
    return RollCount(taken.dice, make, (who,) if who else (), 0, limits.COUNT, exact, line)


def _label(call: AnyCall, counter: Counter) -> str:
    whose = call.stage.name(counter.character) if counter.character else ""
    return shortened(dotted(whose, counter.name) + " 🤫" * counter.secret)


def _menu(call: AnyCall, holder: int | None) -> Ask | Card:
    """The game's shows every counter, whoever's it is."""
    stage = call.stage
    everyone = [None, *stage.world.characters] if holder is None else [holder]
    listing = [
        dotted(line, stage.name(who) if who and who != holder else "")
        for who in everyone
        for line in counter_lines(stage, who)
    ]
    title = dotted(stage.title(holder), "счётчики") if holder else bold("Счётчики")
    text = lines(title, clip(lines(*listing), _LONGEST_LISTING) or "Пока ни одного.")
    if not call.is_gm:
        return Card(text)
    shown = [each for who in everyone for each in counters_of(stage.world, who)]
    buttons = [Button(_label(call, e), f"counter {reference(e)}") for e in shown[:_MOST_BUTTONS]]
    new = [Button("Новый", f"counter {f'#{holder} ' if holder else ''}новый", "primary")]
    new += [Button("Новый тайный", f"secret {new[0].line}")] * (call.private and not call.secret)
    new += [Button("Счётчики игры", "counter")] * bool(holder)
    return Ask(text, keyboard(buttons) + keyboard(new))


def _controls(call: AnyCall, counter: Counter) -> Ask:
    line = f"counter {reference(counter)}"
    steps = (-2, -1, 1, 2) if counter.greatest and counter.greatest <= 20 else (-10, -1, 1, 10)
    by = tuple(Button(signed(step), f"{line} {step:+}") for step in steps)
    others = [Button("Другое число", f"{line} {_TYPE_IT}"), Button("Сбросить", f"{line} сбросить")]
    others += [Button("Раскрыть всем", f"public {line} раскрыть")] * (
        counter.secret and not call.secret
    )
    others.append(Button("Удалить", f"{line} удалить", "danger"))
    whose = call.stage.title(counter.character) if counter.character else ""
    return Ask(dotted(whose, counter_text(counter)), (by, *keyboard(others, most_in_row=2)))


@button_verb("counterstep", gm=True)
def step(call: AnyCall) -> Result:
    typed, value, by = call.button_args(r"(\S+) (-?[0-9]{1,7}) ([-+]1)")
    known = _referred_to(call, typed)
    if known.value != int(value):
        return Notice(f"Счётчик с тех пор изменился. {counter_text(known, with_bar=False)}")
    return Instead(f"counter {typed} {by}")


explain_with(
    {
        NoSuchCounter: "Счётчика «{name}» здесь нет. Список: /counter",
        CounterIsOpen: "Счётчик «{name}» уже есть, и его видят все.",
    }
)
