"""Counters in words: «Тревога: 2/6» and a bar."""

from collections.abc import Iterable
from zlib import crc32

from domain.game.characters import CharacterCreated
from domain.game.counters import CounterChanged, CounterDeleted, CounterRevealed, counters_of
from domain.game.events import Action
from domain.game.state import Counter
from tgbot.game.cards import Button
from tgbot.game.russian import dotted, lines, number
from tgbot.game.stage import AnyStage
from tgbot.game.telling import offer, tell
from tgbot.markup import bold

MARK = "📊"  # Opens a counter's line on a sheet, so that a pasted one is not taken for a stat.
FULL = "🔔 Счётчик заполнен"
_LONGEST_BAR = 10


def reading(counter: Counter) -> str:
    return number(counter.value) + f"/{counter.greatest}" * bool(counter.greatest)


def bar(counter: Counter) -> str:
    """It looks empty or full only when it is."""
    if not counter.greatest:
        return ""
    cells = min(counter.greatest, _LONGEST_BAR)
    filled = max(counter.value * cells // counter.greatest, counter.value > 0)
    return "▰" * filled + "▱" * (cells - filled)


def counter_text(counter: Counter, *, with_bar: bool = True) -> str:
    parts = (f"{counter.name}: {reading(counter)}", bar(counter) * with_bar, "🤫" * counter.secret)
    return " ".join(filter(None, parts))


def counter_lines(stage: AnyStage, character: int | None) -> list[str]:
    return [f"{MARK} {counter_text(each)}" for each in counters_of(stage.world, character)]


def hidden_changes(action: Action, stage: AnyStage) -> Iterable[str]:
    """For the GMs: the group's card does not say how a hidden character's counter stands."""
    if action.first(CharacterCreated):  # An entrance only retells what was prepared.
        return
    for event in action.all(CounterChanged):
        if (who := event.counter.character) and stage.game.character(who).hidden:
            yield tell(event, stage)


def reference(counter: Counter) -> str:
    """How a button names a counter, whose name may not fit in it."""
    return f"~{crc32(counter.key.encode()):08x}"


def _whose(counter: Counter, stage: AnyStage) -> str:
    return stage.title(counter.character) if counter.character else ""


def _heading(counter: Counter, stage: AnyStage) -> str:
    return dotted(_whose(counter, stage), bold(f"{counter.name}: {reading(counter)}"))


@tell.register
def _(event: CounterChanged, stage: AnyStage) -> str:
    counter, before = event.counter, event.before
    change = "новый счётчик"
    if before:
        show = reading if before.greatest != counter.greatest else lambda each: number(each.value)
        change = f"{show(before)} → {show(counter)}"
    return lines(
        dotted(_heading(counter, stage), event.reason),
        dotted(bar(counter), change, f"не вошло: {number(event.excess)}" * bool(event.excess)),
        FULL * event.fills,
    )


@tell.register
def _(event: CounterRevealed, stage: AnyStage) -> str:
    counter = event.counter
    return lines(_heading(counter, stage), dotted(bar(counter), "теперь виден всем"))


@tell.register
def _(event: CounterDeleted, stage: AnyStage) -> str:
    counter = event.counter
    return dotted(_whose(counter, stage), f"Счётчик удалён: {counter.name} ({reading(counter)})")


@offer.register(CounterChanged)
@offer.register(CounterRevealed)
def _(event: CounterChanged | CounterRevealed, stage: AnyStage) -> Iterable[Button]:
    """A step names the value that it starts from, so that a second tap does nothing."""
    counter, who = event.counter, event.counter.character
    line = f"counterstep {reference(counter)} {counter.value}"
    if counter.greatest and counter.value:
        yield Button("−1", f"{line} -1", about=who)
    if counter.greatest and not counter.full:
        yield Button("+1", f"{line} +1", about=who)
    yield Button("Изменить", f"counter {reference(counter)}", about=who)
