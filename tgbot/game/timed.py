"""The deadline that ends a GM's `/check` or `/waiting`, taken off before any system reads it."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

from domain.game.dues import WithDue
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Instead, Prompt, Result, keyboard
from tgbot.game.due_text import NOT_A_DUE, day_and_hour
from tgbot.game.stage import AnyStage
from tgbot.game.verbs import button_verb
from tgbot.parsing.dates.reading import Reading, read_moment, trailing_moment
from tgbot.parsing.errors import Invalid, quote

TAKE_A_DUE = ("check", "waiting")
STAMP = "[0-9]{1,11}"
HOW_TO_WRITE = "Например: до пятницы 21:00, до 10 января, через 2 дня."
UNTIL_WHEN = f"До какого времени ждём? {HOW_TO_WRITE}"
ANOTHER = "Другой срок…"
_NONE = "-"


def stamp_of(moment: datetime) -> int:
    return int(moment.timestamp())


def moment_of(stamp: str) -> datetime:
    return datetime.fromtimestamp(int(stamp), UTC)


def choices(stage: AnyStage, reading: Reading) -> Iterator[tuple[str, int]]:
    """A label and a stamp for each moment that may be meant."""
    labels = [day_and_hour(stage, each) for each in reading.moments]
    for label, moment in zip(labels, reading.moments, strict=True):
        if labels.count(label) > 1:  # The night on which the clocks go back.
            local = stage.local(moment)
            label = f"{local:%H:%M} по {'летнему' if local.dst() else 'зимнему'} времени"
        yield label, stamp_of(moment)


def without_due(call: AnyCall) -> Result | None:
    """None if the arguments do not end in one."""
    stage = call.stage
    if not (found := trailing_moment(call.args, stage.local(call.now))):
        return None
    line, words = f"{call.verb} {found.rest}", " ".join(found.words.split())
    if not found.reading.doubt:
        return Instead(f"timed {stamp_of(found.reading.moments[0])} «{words}» {line}")
    buttons = [
        Button(label, f"timed {stamp} «{words}» {line}")
        for label, stamp in choices(stage, found.reading)
    ]
    buttons += Button(ANOTHER, f"retime {line}"), Button(NOT_A_DUE, f"timed {_NONE} «» {call.line}")
    return Ask(f"Дедлайн {quote(words)}. {found.reading.doubt}", keyboard(buttons))


@button_verb("timed", gm=True)
def timed(call: AnyCall) -> Result:
    """`timed STAMP «WORDS» LINE`: the line, whose deadline is settled."""
    stamp, words, line = call.button_args(rf"({STAMP}|{_NONE}) «([^«»]*)» (.+)")
    head = f"timed {stamp} «{words}» "
    if stamp == _NONE:
        return Instead(line, timed=head)
    return Instead(line, timed=head, amend=partial(WithDue, at=moment_of(stamp), words=words))


@button_verb("retime", gm=True)
def retime(call: AnyCall) -> Result:
    """`retime LINE` asks for a date, which comes back as `retime LINE ⏰ DATE`."""
    if not call.prompted:
        return Prompt(UNTIL_WHEN, f"retime {call.args} ⏰")
    line, _, typed = call.args.rpartition("⏰")
    if not read_moment(typed, call.stage.local(call.now)):
        raise Invalid(f"Не понимаю, когда это: {quote(typed)}. {HOW_TO_WRITE}")
    return Instead(f"{line} срок {typed.strip()}")
