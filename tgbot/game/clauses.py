"""Several orders in one line: «Берта -2 Рик -3», «Рику -2 стрела, пс -1»."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tgbot.game.call import AnyCall
from tgbot.game.whom import references
from tgbot.parsing.errors import Ambiguous, Invalid, Reworded, quote
from tgbot.parsing.leftovers import AS_REASON, Leftover
from tgbot.parsing.names import Cast
from tgbot.parsing.speech import counts_something, word_after
from tgbot.parsing.targets import is_a_bystander, is_nominative, sure_name
from tgbot.parsing.words import Words

MOST_ORDERS = 20

TakeAmount = Callable[[Words], object]

_WORD = re.compile(r"(?<![^\s,;.])[^\s,;.]++")
_JOINT = re.compile(r"(?:[\s,;.]|(?<![^\s,])(?:и|а|[+&]|плюс|еще|также)(?= ))*$", re.IGNORECASE)
_TRACK = re.compile(r"[^\W\d_]++")
_OTHERS = re.compile(r"(?:всем |все )?(?:остальн|проч|друг)(?:ым|ые|им|ие)\b")
_ALSO = re.compile(r"тоже|также")
_ALONE = ("один", "одна")
_DATIVE = ("у", "ю", "е")
_LONGEST_OPENING = 100
_FARTHEST = 1000


class _Opening(NamedTuple):
    """How a later order begins. What it leaves unsaid is as in the order before."""

    verb: str
    names: tuple[int, ...]
    the_others: bool
    amount: str
    length: int


def split_orders(
    call: AnyCall, words: Words, first: tuple[int, ...], take_amount: TakeAmount, *, whole: bool
) -> None:
    """Raises `Reworded` if more orders follow the one just read, which is `whole` with an amount.

    A reason after the last of them is that of all, unless another has its own.
    """
    left, cast = words.leftover(), call.cast(guesses=False)
    heads, end = [left.head], 0
    reasons: list[str] = []
    names, met = first, set(first)
    for start, opening in _openings(call, cast, left.exposed, take_amount):
        reason = _JOINT.sub("", left.text[end:start])
        joint = left.exposed[end + len(reason) : start]
        set_off = bool(joint.strip(" "))
        if not (whole or reasons or set_off) or (opening.verb == call.verb and not opening.names):
            continue
        if ";" not in joint and not opening.the_others:
            again = not opening.verb and met.intersection(opening.names)
            plain = set_off or not reason.strip() or _is_addressed(cast, left.exposed, start)
            if again or not plain or not (whole or reasons or opening.names):
                raise _doubt(left, end + len(reason), start, start + opening.length)
        names = opening.names or names
        whom = f"все кроме {references(sorted(met))}" if opening.the_others else references(names)
        heads.append(f"{opening.verb or call.verb} {whom} {opening.amount}")
        reasons.append(reason)
        met.update(names)
        end = start + opening.length
    if len(heads) > MOST_ORDERS:
        raise Invalid(f"В одной команде — не больше {MOST_ORDERS} изменений.")
    if reasons:
        last = left.text[end:]
        reasons = [*(reasons if any(map(str.strip, reasons)) else [last] * len(reasons)), last]
        raise Reworded(*(f"{head} {why}".strip() for head, why in zip(heads, reasons, strict=True)))


def _doubt(left: Leftover, joint: int, start: int, end: int) -> Ambiguous:
    both = f"{left.head}{left.text[:joint]}; {left.text[start:]}"
    return Ambiguous(
        f"{quote(left.text[start:end])} — ещё одно изменение или часть пояснения?",
        [("Ещё одно изменение", both), (AS_REASON, left.as_reason)],
    )


def _is_addressed(cast: Cast, folded: str, start: int) -> bool:
    """«Берта -1» or «Берте -1», but not «удар Берты -1»."""
    name = sure_name(cast, folded, start)
    typed = folded[start : name.end] if name else ""
    return not name or typed.endswith(_DATIVE) or is_nominative(cast, name.values[0], typed)


def _openings(
    call: AnyCall, cast: Cast, folded: str, take_amount: TakeAmount
) -> Iterator[tuple[int, _Opening]]:
    end = 0
    for word in _WORD.finditer(folded, 0, _FARTHEST):
        start = word.start()
        if start < end or is_a_bystander(folded, start):
            continue
        text = folded[start : start + _LONGEST_OPENING]
        try:
            opening = _opening(call, cast, Words(text), take_amount)
        except (Invalid, Ambiguous):
            continue  # `Words.rest` asks about what is signed, and the rest is prose.
        if opening:
            end = start + opening.length
            yield start, opening


def _opening(call: AnyCall, cast: Cast, words: Words, take_amount: TakeAmount) -> _Opening | None:
    amount = _amount(words, take_amount)
    verb = take_track(call, words)
    others = words.take_pattern(_OTHERS) is not None
    if not (amount or verb or others or sure_name(cast, words.text, 0)):
        return None
    if amount and not (verb or others or sure_name(cast, words.text, words.position + 1)):
        return None
    names = () if others else tuple(words.take_names(cast))
    words.take_pattern(_ALSO)
    verb = verb or take_track(call, words)
    ahead = words.ahead(words.position)
    if amount and _amount(ahead, take_amount) and not (ahead.peek(cast) or take_track(call, ahead)):
        return None  # In «2 Кабан 1» the first number is not Кабан's.
    amount = amount or _amount(words, take_amount)
    if not amount or not (verb or names or others):
        return None
    return _Opening(verb, names, others, amount, words.position)


def _amount(words: Words, take_amount: TakeAmount) -> str:
    """As typed. Those of «3 удара», «2 на 1» and «один справился» are none."""
    start, trial = words.position, words.ahead(words.position)
    if not take_amount(trial):
        return ""
    typed = words.text[start : trial.position].strip(" ,:")
    unsigned = typed[0] not in "-+="
    following = word_after(words.text, trial.position)
    counts = typed.endswith(("раз", "раза")) or counts_something(words.text, trial.position)
    in_a_phrase = following == "на" or (typed in _ALONE and following not in ("", "и", "а"))
    if unsigned and (counts or in_a_phrase):
        return ""
    take_amount(words)
    return typed


def take_track(call: AnyCall, words: Words) -> str:
    """The command that the next word names, if it is one of those that may share a line."""
    found = words.ahead(words.position).take_pattern(_TRACK)
    for verb in call.stage.presenter.verbs:
        if found and found[0] in verb.names and verb.track:
            meant = call.lookup.catalogue.find(found[0], call.presenter) if verb.yields else verb
            if meant and meant.track:
                words.take_pattern(_TRACK)
                return meant.name
    return ""
