"""`/session`: opening and closing game sessions."""

from dataclasses import replace
from enum import Enum, auto

from domain.game.sessions import EndSession, NoOpenSession, StartSession
from tgbot.chronicle.history.recap import recap
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Card, Notice, Performance, Prompt, Result, keyboard
from tgbot.game.russian import dotted
from tgbot.game.stage import AnyStage
from tgbot.game.verbs import button_verb, verb
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.vocabulary import Vocabulary


class _Step(Enum):
    START = auto()
    END = auto()
    RECAP = auto()


_STEPS = Vocabulary(
    {
        _Step.START: ("начало", "начать", "старт", "открыть", "новая", "start"),
        _Step.END: ("конец", "закончить", "завершить", "закрыть", "стоп", "end", "stop"),
        _Step.RECAP: ("итоги", "recap"),
    },
    prefixes=False,
)


@verb(
    "session сессия",
    summary="Начать или закончить сессию",
    help="«Конец» подводит итоги и останавливает часы. «Начало» открывает следующую сессию, можно "
    "с названием, и пускает часы. «Итоги» с номером показывают любую сессию, ничего не меняя, "
    "и доступны всем.",
    examples=("/session начало Побег", "/session итоги 1", "/session конец", "/session"),
    gm=True,
    open_to_all=lambda call: call.words().take(_STEPS) is _Step.RECAP,
)
async def session(call: AnyCall) -> Result:
    words, current = call.words(), call.stage.ledger.session
    if not words:
        return _menu(call.stage)
    match words.take(_STEPS):
        case _Step.START:
            title = " ".join(words.rest().split())
            return Performance(StartSession(title), await _closing_words(call))
        case _Step.END:
            words.finish()
            if not current.open:
                raise NoOpenSession
            return Performance(EndSession(), await _closing_words(call))
        case _Step.RECAP:
            named = words.take_number(1, current.number)
            words.finish()
            card = await recap(
                call.lookup.log, call.stage, named.value if named else current.number
            )
            return card or Notice("В этой сессии пока ничего не произошло.")
    raise Invalid(f"Не понимаю {quote(words.next_word)}: нужно «начало», «конец» или «итоги».")


@button_verb("namesession", gm=True)
def name_session(call: AnyCall) -> Result:
    return Prompt("Как назвать новую сессию?", "session начало")


async def _closing_words(call: AnyCall) -> tuple[Card, ...]:
    current = call.stage.ledger.session
    card = await recap(call.lookup.log, call.stage, current.number) if current.open else None
    return (replace(card, to_group=True),) if card else ()


def _menu(stage: AnyStage) -> Ask:
    current = stage.ledger.session
    state = f"Идёт сессия {current.number}" if current.open else f"Сессия {current.number} окончена"
    buttons = [
        Button(f"Начать сессию {current.number + 1}", "session начало"),
        Button("Начать с названием", "namesession"),
        Button("Итоги", "session итоги"),
    ]
    if current.open:
        buttons.insert(0, Button("Закончить сессию", "session конец", "primary"))
    return Ask(dotted(state, current.title), keyboard(buttons, 1))
