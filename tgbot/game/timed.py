"""The deadline that ends a GM's `/check` or the like, taken off before any system reads it."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial

from domain.game.dues import DueOrReason, WithDue
from tgbot.game.call import AnyCall
from tgbot.game.cards import Ask, Button, Instead, Prompt, Result, keyboard
from tgbot.game.due_text import NOT_A_DUE, day_and_hour
from tgbot.game.stage import AnyStage
from tgbot.game.telling import explain
from tgbot.game.verbs import Verb, button_verb
from tgbot.parsing.dates.reading import (
    STORY_OR_NOT,
    Reading,
    Trailing,
    leading_moment,
    read_moment,
    trailing_moment,
)
from tgbot.parsing.durations import DURATION
from tgbot.parsing.errors import Invalid, quote
from tgbot.parsing.leftovers import exposed
from tgbot.parsing.text import DASHES, fold, fold_in_place

STAMP = "[0-9]{1,11}"
_HOW_TO_WRITE = "Например: до пятницы 21:00, до 10 января, через 2 дня."
UNTIL_WHEN = f"До какого времени ждём? {_HOW_TO_WRITE}"
ANOTHER = "Другой срок…"
_GOES_LAST = "Обычно его пишут в конце команды. Поставить этот?"
_NONE, _UNLESS_A_REASON = "-", "?"
_TIMED = rf"({STAMP}|{_NONE})(\{_UNLESS_A_REASON})? «([^«»]*)» (.+)"
_FARTHEST_TERM = 100
_WITHIN = re.compile(r"(?:на|в течени[еи]) ")
_STORY_BEGINS = re.compile(rf"\n| [{DASHES}]+ ")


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


def needed_moment(call: AnyCall, typed: str) -> Reading:
    if reading := read_moment(typed, call.stage.local(call.now)):
        return reading
    raise Invalid(f"Не понимаю, когда это: {quote(typed)}. {_HOW_TO_WRITE}")


def doubt_text(typed: str, reading: Reading) -> str:
    return f"Дедлайн {quote(typed)}. {reading.doubt}"


def takes_a_due(verb: Verb, call: AnyCall) -> bool:
    return (verb.takes_due or verb.name == "check") and not call.timed


def span_as_due(call: AnyCall, reason: str) -> Result | None:
    """A reason that is nothing but «2 дня» or «в течение недели» is a deadline too."""
    before, folded = call.args.removesuffix(reason), fold(reason)
    is_span = DURATION.fullmatch(folded) or _WITHIN.match(folded)
    if call.timed or not is_span or before == call.args or _STORY_BEGINS.search(before):
        return None
    reading = read_moment(reason, call.stage.local(call.now))
    return reading and _settling(call, f"{call.verb} {before}", reading, reason, reason)


def without_due(call: AnyCall) -> Result | None:
    """None if the arguments have none."""
    now, as_reason = call.stage.local(call.now), Button(NOT_A_DUE, _line(_NONE, "", call.line))
    if found := trailing_moment(call.args, now):
        words, line = " ".join(found.words.split()), f"{call.verb} {found.rest}"
        if found.may_end_a_reason and call.is_gm and not found.reading.doubt:
            # Only the system can tell «сила» from «подготовка», so the rules have the last word.
            stamp = stamp_of(found.reading.moments[0])
            return Instead(_line(f"{stamp}{_UNLESS_A_REASON}", words, line))
        return _settling(call, line, found.reading, words, words, as_reason)
    # In «до пятницы — держат мост» it ends the arguments, but could hardly be given back.
    end = _STORY_BEGINS.search(call.args)
    if end and (found := trailing_moment(call.args[: end.start()], now)):
        doubt, line = STORY_OR_NOT, f"{call.verb} {found.rest}{call.args[end.start() :]}"
    elif found := leading_moment(call.args, now) or _before_terms(call, now):
        doubt, line = _GOES_LAST, f"{call.verb} {found.rest}"
    else:
        return None
    reading = found.reading._replace(doubt=found.reading.doubt or doubt)
    return _settling(call, line, reading, found.words, "", as_reason)


def _before_terms(call: AnyCall, now: datetime) -> Trailing | None:
    """The date of «Лом до завтра сила», which would be left as the reason."""
    terms = list(call.stage.presenter.roll_words(call.stage))
    for gap in re.finditer(" ", exposed(fold_in_place(call.args))[:_FARTHEST_TERM].rstrip()):
        found = leading_moment(call.args[gap.end() :], now)
        if found and any(map(call.words(found.rest).peek, terms)):
            return found._replace(rest=call.args[: gap.end()] + found.rest)
    return None


def _line(stamp: int | str, words: str, line: str) -> str:
    return f"timed {stamp} «{words}» {line}"


def _settling(
    call: AnyCall, line: str, reading: Reading, typed: str, words: str, *others: Button
) -> Result:
    """`words` are what «Это не срок» on the card would add to the reason."""
    if not call.is_gm:
        raise Invalid(f"Дедлайн ставит только мастер. Повторите команду без {quote(typed)}.")
    if not reading.doubt:
        return Instead(_line(stamp_of(reading.moments[0]), words, line))
    return _question(call, line, reading, typed, words, *others)


def _question(
    call: AnyCall, line: str, reading: Reading, typed: str, words: str, *others: Button
) -> Ask:
    moments = choices(call.stage, reading)
    buttons = (Button(label, _line(stamp, words, line)) for label, stamp in moments)
    rows = keyboard((*buttons, Button(ANOTHER, f"retime {line}"), *others))
    return Ask(doubt_text(typed, reading), rows)


@button_verb("timed", gm=True)
def timed(call: AnyCall) -> Result:
    """`timed STAMP «WORDS» LINE`: the line, whose deadline is settled."""
    stamp, unsure, words, line = call.button_args(_TIMED)
    head = _line(stamp + unsure, words, "")
    if stamp == _NONE:
        return Instead(line, timed=head)
    amend = partial(WithDue, at=moment_of(stamp), words=words, may_end_a_reason=bool(unsure))
    return Instead(line, amend=amend, timed=head)


@explain.register
def _(refusal: DueOrReason, call: AnyCall) -> Ask:
    stamp, _, words, line = call.button_args(_TIMED)
    as_reason = Button(NOT_A_DUE, _line(_NONE, "", f"{line} {words}"))
    reading = Reading((moment_of(stamp),), STORY_OR_NOT)
    return _question(call, line, reading, words, words, as_reason)


@button_verb("retime", gm=True)
def retime(call: AnyCall) -> Result:
    """`retime LINE` asks for a date, which comes back as `retime LINE ⏰ DATE`."""
    if not call.prompted:
        return Prompt(UNTIL_WHEN, f"retime {call.args} ⏰")
    line, _, typed = call.args.rpartition("⏰")
    return _settling(call, line, needed_moment(call, typed), typed, "")
