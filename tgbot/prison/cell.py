"""/cell, and the term that it may set."""

import re
from collections.abc import Iterable
from datetime import timedelta

from domain.game.deadlines import running
from domain.game.turn import Command
from domain.prison import offences as rules
from domain.prison.state import Prison
from tgbot.game.call import Call
from tgbot.game.cards import Ask, Button, Result, keyboard
from tgbot.game.commands.clocks import for_span
from tgbot.game.orders import read_order, together
from tgbot.game.russian import dotted
from tgbot.game.stage import Stage
from tgbot.game.telling import offer, tell
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.durations import DURATION
from tgbot.parsing.errors import quote
from tgbot.parsing.expressions.spans import RolledSpan, take_rolled_span
from tgbot.parsing.leftovers import CLAUSE_END, Stray
from tgbot.parsing.slots import Slot
from tgbot.parsing.speech import has_verb
from tgbot.parsing.words import Words
from tgbot.prison.relief import until_it_recurs

_TERMS = ("сутки", "3 суток", "5 суток", "10 суток", "15 суток")
_FOR = re.compile(r"(?:еще +)?на +")
_OF_THE_PAST = re.compile(r" +(?:назад|подряд|без)\b")
_ENDS_THE_TERM = re.compile(rf"{CLAUSE_END}| +(?:за|-+) ")
_BARE_NUMBER = re.compile(rf"(?:на +)?(?P<count>[0-9]{{1,3}})(?={_ENDS_THE_TERM.pattern})")
_LATE_TERM = Stray(
    re.compile(rf"(?:(?<= )(?=на )|(?<=[,;(] )|(?<=\()){DURATION.pattern}{CLAUSE_END}"),
    "Срок в карцере",
    sure=lambda found: not has_verb(found.string[: found.start()]),  # «опоздал на час»
)


@verb(
    "cell карцер",
    summary="Посадить в карцер",
    help="По решению мастера: нарушение режима при этом не меняется. Срок идёт по игровому "
    "времени; когда он выйдет, я предложу кнопку «Выпустить».",
    examples=("/cell Лом до выяснения", "/cell Лом на 3 суток"),
    gm=True,
)
def cell(call: Call[Prison]) -> Result:
    term = Slot(_take_term)
    order = read_order(call, "Кого в карцер?", None, term, late=(_LATE_TERM,))

    def locked_up(span: timedelta | None) -> Command:
        return together(rules.SendToCell(who, order.reason, span) for who in order.characters)

    return for_span(term.value, locked_up) if term.value else locked_up(None)


def _take_term(words: Words) -> RolledSpan | timedelta | None:
    """Without «на» a span may open the reason: «3 дня не работал», «день рождения»."""
    if bare := words.take_pattern(_BARE_NUMBER):
        readings = (f"{bare['count']} {unit}" for unit in ("сут", "ч"))
        question = f"{quote(bare[0])} — это сколько?"
        raise words.ask(question, ((each, f"на {each}") for each in readings))
    ahead = words.ahead(words.position)
    if not (take_rolled_span(ahead) or ahead.take_pattern(DURATION)):
        return None
    typed, start = ahead.exposed, ahead.last.start
    if typed.startswith("через", start):
        return None
    after = typed[ahead.position :]
    is_prose = (
        has_verb(after) or _OF_THE_PAST.match(after) or typed[start : ahead.position].isalpha()
    )
    if _FOR.match(typed, start) or _ENDS_THE_TERM.match(after) or not is_prose:
        return take_rolled_span(words) or words.take_duration()
    return None


@button_verb("cellterm", gm=True)
def cell_term(call: Call[Prison]) -> Result:
    stage, who = call.stage, call.words().need_name(call.cast())
    if not stage.state.sheet(who).in_cell:
        raise rules.NotInCell(who)
    buttons = (Button(each.capitalize(), f"cell #{who} на {each}") for each in _TERMS)
    return Ask(f"{stage.name(who)}: на сколько в карцер?", keyboard(buttons))


def _release_button(stage: Stage[Prison], who: int) -> Button:
    return until_it_recurs(stage, Button("Выпустить", f"release #{who}", about=who))


@tell.register
def _(event: rules.SentToCell, stage: Stage[Prison]) -> str:
    return dotted(f"🔒 {stage.title(event.character)} отправляется в карцер", event.reason)


@offer.register
def _(event: rules.SentToCell, stage: Stage[Prison]) -> Iterable[Button]:
    who = event.character
    yield _release_button(stage, who)
    if not running(stage.world, rules.CELL_TERM, who):
        yield Button("Срок…", f"cellterm #{who}", about=who)


@tell.register
def _(event: rules.CellTermServed, stage: Stage[Prison]) -> str:
    return f"🔑 {stage.title(event.character)}: пора выпускать из карцера"


@offer.register
def _(event: rules.CellTermServed, stage: Stage[Prison]) -> Iterable[Button]:
    yield _release_button(stage, event.character)
    yield Button("Добавить срок…", f"cellterm #{event.character}", about=event.character)
