"""The sides of a fight: typed with «против», or changed by the GM's taps."""

import re
from dataclasses import replace

from domain.prison.fights import ChangeSides, NotFighting
from domain.prison.sides import OneSideOnly, OnTwoSides, default_sides
from domain.prison.state import Fight, Prison, Sides, arranged
from tgbot.game.call import Call
from tgbot.game.cards import LABEL_WIDTH, Ask, Button, Result, keyboard, shortened
from tgbot.game.russian import lines, listed
from tgbot.game.telling import explain_with
from tgbot.game.verbs import button_verb
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.names import Cast
from tgbot.parsing.speech import is_a, is_verb
from tgbot.parsing.targets import is_a_bystander, may_be_a_name, sure_name, take_namesakes
from tgbot.parsing.words import Words
from tgbot.prison.fight_text import sides_text
from tgbot.prison.picks import open_fight

_OF_SIDES = re.compile(r"\b(?:против|vs|за себя|все[мх]?)\b")
_WORD = re.compile(r"[а-я]+")
# The dictionary is not asked about one letter. «С» is left out: it may bring one more fighter.
_SHORT_PREPOSITIONS = ("в", "к", "о", "у")


def take_groups(call: Call[Prison], words: Words) -> list[list[int]]:
    """The names before, between and after «против». «Все» are the players not named.

    A story that follows them is left in `words`.
    """
    cast = call.cast()
    groups: list[list[int]] = [[]]
    with_everyone: list[int] | None = None
    everyone: list[int] = []
    while words:
        if words.take_keyword("против", "vs", "versus"):
            groups.append([])
        elif found := call.everyone(words):
            everyone, with_everyone = found, groups[-1]
        elif several := take_namesakes(words, cast, counted=True):
            groups[-1] += (who for who in several if who not in groups[-1])
        elif (who := words.take_name(cast)) is not None:
            groups[-1] += [who] * (who not in groups[-1])
        elif groups[-1] and _take_assault(words, cast):
            groups.append([])
        elif (groups[-1] or with_everyone is groups[-1]) and _is_a_story(call, words):
            break
        else:
            raise _not_a_fighter(words)
    if with_everyone is not None:
        named = {who for group in groups for who in group}
        with_everyone += (who for who in everyone if who not in named)
    return groups


def _is_a_story(call: Call[Prison], words: Words) -> bool:
    """«в столовой из-за пайки», where no word may be one more fighter or part the sides."""
    left, cast = words.leftover(), call.cast(guesses=False)
    said = list(_WORD.finditer(left.exposed))
    if not said:
        return not left.exposed.strip(' ,"')
    names = (
        each.start()
        for each in said
        if sure_name(cast, left.exposed, each.start())
        or (left.text[each.start()].isupper() and may_be_a_name(each[0]))
    )
    first = said[0][0]
    opens = first in _SHORT_PREPOSITIONS or is_a(first, "PREP") or is_verb(first)
    has_names = not all(is_a_bystander(left.exposed, at) for at in names)
    return opens and not (has_names or _OF_SIDES.search(left.exposed))


def _not_a_fighter(words: Words) -> Invalid:
    if words.next_word.istitle():
        return Invalid(f"{words.unknown_name().reason} Здесь пишут имена бойцов.")
    hint = "Сначала назовите всех бойцов, а пояснение напишите после тире."
    return Invalid(f"Не понимаю {quote(words.verbatim())}. {hint}")


def _take_assault(words: Words, cast: Cast) -> bool:
    """The verb of «Кабан нападает на Лома», which parts the sides as «против» does."""
    ahead = words.ahead(words.position)
    word = ahead.take_pattern(_WORD)
    if not (word and is_verb(word[0]) and ahead.peek(cast)):
        return False
    words.skip_to(ahead.position)
    return True


def sides_menu(call: Call[Prison], fight: Fight) -> Ask:
    stage = call.stage
    names = (
        Button(shortened(stage.name(who), LABEL_WIDTH[2]), f"sides {fight.id} #{who}")
        for side in fight.sides
        for who in side
    )
    presets = {arranged(fight.fighters, ()): "Каждый за себя"}
    presets.setdefault(
        arranged(fight.fighters, default_sides(stage.world, fight.fighters)), "Игроки против НПС"
    )
    others = (
        (_set(label, fight, sides),) for sides, label in presets.items() if sides != fight.sides
    )
    text = lines("Стороны: " + sides_text(stage, fight.sides, "\n"), "\nКто меняет сторону?")
    return Ask(text, (*keyboard(names, 2), *others))


def _set(label: str, fight: Fight, sides: Sides) -> Button:
    written = " против ".join(" ".join(f"#{who}" for who in side) for side in sides if side)
    return Button(label, f"setsides {fight.id} {written}")


def _destinations(call: Call[Prison], fight: Fight, who: int) -> Ask:
    stage = call.stage
    rest = replace(fight, fighters=fight.rivals(who)).sides
    buttons = [
        _set(
            f"Заодно: {shortened(listed(map(stage.name, side)), 22)}",
            fight,
            tuple((*each, who) if each == side else each for each in rest),
        )
        for side in rest
        if side != fight.allies(who) and len(rest) > 1
    ]
    if fight.allies(who):
        buttons.append(_set("Против всех", fight, (*rest, (who,))))
    if not buttons:
        raise OneSideOnly
    return Ask(f"{stage.name(who)}: на чьей стороне?", keyboard(buttons, 1))


@button_verb("sides", gm=True)
def sides(call: Call[Prison]) -> Result:
    words = call.words()
    fight = open_fight(call, words)
    if (who := words.take_name(call.cast())) is None:
        return sides_menu(call, fight)
    if who not in fight.fighters:
        raise NotFighting(who)
    return _destinations(call, fight, who)


@button_verb("setsides", gm=True)
def set_sides(call: Call[Prison]) -> Result:
    words = call.words()
    fight = open_fight(call, words)
    return ChangeSides(fight.id, tuple(tuple(group) for group in take_groups(call, words) if group))


explain_with(
    {
        OnTwoSides: "{name} не может быть сразу на двух сторонах.",
        OneSideOnly: "Тогда все окажутся на одной стороне. Закончить бой: /fight стоп",
    }
)
