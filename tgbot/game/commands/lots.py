"""`/choose`: one of several, by a die."""

import re

from domain.dice.play.lots import DrawLot
from domain.game import limits
from domain.game.state import DiceSeries
from domain.game.tables import LotDrawn
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Card, Prompt, Result, keyboard
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import tell
from tgbot.game.verbs import verb
from tgbot.markup import bold
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.leftovers import exposed, with_reason
from tgbot.parsing.text import fold_in_place

_MOST_CHOICES = 100
_OWN = "+"
# In the order in which they are tried. The comma of «1,5» parts nothing.
_BETWEEN = (
    re.compile(r"[\n;|]"),
    re.compile(r"(?<![0-9]),|,(?![0-9])|\s(?:или|либо|or)\s", re.IGNORECASE),
    re.compile(r"[,/]"),
)
_QUESTION = re.compile(
    r"((?:кто|кого|кому|что|куда|где|когда|как|сколько)(?: [^,;:?\n]{1,200}?)?)(?:[:?]| -+ )\s*"
)


@verb(
    "choose жребий выбери",
    summary="Бросить жребий",
    help="Кубик выбирает один из вариантов, перечисленных через запятую. «Все» — это персонажи "
    "игроков. После тире можно написать, о чём жребий.",
    examples=("/choose лево, право, прямо", "/choose орёл или решка"),
    needs_game=False,
    secret=True,
)
def choose(call: AnyCall) -> Result:
    if not call.args:
        buttons = [Button("Кто-то из игроков", "choose все")] * bool(call.game)
        buttons += (
            Button("Орёл или решка", "choose орёл, решка"),
            Button("Да или нет", "choose да, нет"),
        )
        return Ask(
            "Из чего выбирать?", keyboard([*buttons, Button("Свои варианты…", f"choose {_OWN}")])
        )
    if call.args == _OWN:
        return Prompt("Перечислите варианты через запятую.", "choose")
    command = _lot(call)
    if call.game and not call.game.ledger.ended:
        return command
    source = call.lookup.free_dice()
    lot, _ = command.cast(source, DiceSeries(source.commit()))
    return Card(dotted(bold(call.sender.name), _lot_text(lot)))


def _lot(call: AnyCall) -> DrawLot:
    """A dash ends the choices, unless it is inside one: «Лом — налево, Седой — направо»."""
    asked = _QUESTION.match(fold_in_place(call.args))
    question, text = (call.args[: asked.end(1)], call.args[asked.end() :]) if asked else ("", "")
    if not (_players(call, text) or _parted(text)):
        question, text = "", call.args
    end = len(exposed(fold_in_place(text)).rstrip())
    head, tail = text[:end], text[end:]
    choices = _players(call, head) or _parted(head)
    is_inside = not choices or ("\n" in head and "\n" in tail)
    if is_inside and (whole := _parted(text)):
        return DrawLot(_checked(whole), question)
    reason = dotted(question, call.words(tail).verbatim())
    if not choices and len(words := head.split()) > 1:
        raise Ambiguous(
            "Варианты пишут через запятую. Или здесь каждое слово — вариант?",
            [("Каждое слово", with_reason(", ".join(words), reason)), ("Написать заново", _OWN)],
        )
    return DrawLot(_checked(choices), reason)


def _players(call: AnyCall, text: str) -> list[str]:
    """For «все», but not for «все уходят, все остаются»."""
    words = call.words(text) if call.game else None
    if words is None or not (players := call.everyone(words)):
        return []
    words.take_keyword("игроки", "игроков")
    return [] if words else list(map(call.stage.name, players))


def _parted(text: str) -> list[str]:
    """Empty unless there are several."""
    for between in _BETWEEN:
        choices = list(filter(None, (" ".join(e.split()) for e in between.split(text.rstrip("?")))))
        if len(choices) > 1:
            return choices
    return []


def _checked(choices: list[str]) -> tuple[str, ...]:
    if not 2 <= len(choices) <= _MOST_CHOICES:
        raise Invalid(f"Для жребия нужно от 2 до {_MOST_CHOICES} вариантов.")
    if max(map(len, choices)) > limits.REASON:
        raise Invalid(f"Вариант может быть не длиннее {limits.REASON} знаков.")
    return tuple(choices)


def _lot_text(lot: LotDrawn) -> str:
    among = ", ".join(lot.choices)
    drawn = f"🎲 {lot.face} → {bold(lot.choices[lot.face - 1])}"
    return lines(dotted("Жребий", lot.reason), drawn, f"Из: {among}")


@tell.register
def _(event: LotDrawn, stage: AnyStage) -> str:
    return _lot_text(event)
