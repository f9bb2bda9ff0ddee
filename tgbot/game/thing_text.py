"""Things in words: on a sheet, and as they change hands."""

from collections.abc import Iterator

from domain.game import nouns
from domain.game.handover import ThingHandedOver
from domain.game.piles import STASH, Recount, name_of, pile_of, things_of
from domain.game.state import Thing
from domain.game.things import StashChanged, ThingGained, ThingLost, ThingRevealed
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import AnyStage
from tgbot.game.telling import tell
from tgbot.markup import bold


def counted(name: str, count: int) -> str:
    """«сигарета», «сигареты ×6»."""
    return name if count == 1 else f"{nouns.plural(name)} ×{count}"


def holder_name(stage: AnyStage, holder: int) -> str:
    return "Общак" if holder == STASH else stage.name(holder)


def things_text(stage: AnyStage, holder: int) -> str:
    things = things_of(stage.world, holder)
    # What has been handed over in secret is told with the open pile that it came from.
    real: dict[Thing, str] = {}
    for missing in (each for each in things if each.count < 0):
        shown = pile_of(stage.world, holder, missing.name, secret=False)
        real |= dict.fromkeys(shown.entries, "")
        left = counted(shown.name, max(shown.count + missing.count, 0))
        real[missing] = f"{left} (для всех — {shown.count}) 🤫"
    return ", ".join(filter(None, (real.get(each, _entry(each)) for each in things)))


def _entry(thing: Thing) -> str:
    note = f" ({thing.note})" * bool(thing.note)
    return f"{counted(thing.name, thing.count)}{note}{' 🤫' * thing.secret}"


def things_line(stage: AnyStage, holder: int) -> str:
    text = things_text(stage, holder)
    return text and f"{'Общак' if holder == STASH else 'Вещи'}: {text}"


def differences(before: AnyStage, after: AnyStage, holder: int) -> Iterator[str]:
    """«+сигареты ×2», «−пайка»: what has come and gone between two moments."""
    changes: dict[str, int] = {}
    for stage, sign in ((after, 1), (before, -1)):
        for name, secret in {(name_of(e), e.secret): 0 for e in things_of(stage.world, holder)}:
            pile = pile_of(stage.world, holder, name, secret)
            if pile.name == name:
                changes[name] = changes.get(name, 0) + sign * pile.count
    for name, by in changes.items():
        if by:
            yield f"{'+' if by > 0 else '−'}{counted(name, abs(by))}"


def _numbers(recount: Recount) -> str:
    return f"{recount.before + recount.shown} → {recount.after + recount.shown}"


def _change(recount: Recount) -> str:
    before, after = recount.before + recount.shown, recount.after + recount.shown
    if not before:
        return f"новая вещь: {counted(recount.name, after)}"
    if not after:
        return f"вещи больше нет: {counted(recount.name, before)}"
    return f"{nouns.plural(recount.name)}: {_numbers(recount)}"


@tell.register
def _(event: ThingGained, stage: AnyStage) -> str:
    change = _change(event.recount) if event.recount else f"новая вещь: {event.name}"
    return dotted(stage.title(event.character), change, event.note)


@tell.register
def _(event: ThingLost, stage: AnyStage) -> str:
    change = _change(event.recount) if event.recount else f"вещи больше нет: {event.name}"
    return dotted(stage.title(event.character), change, event.note)


@tell.register
def _(event: ThingRevealed, stage: AnyStage) -> str:
    what = f"в тайнике было: {counted(event.name, event.count or 1)}"
    return dotted(stage.title(event.character), what, event.note)


@tell.register
def _(event: StashChanged, stage: AnyStage) -> str:
    return dotted(bold("Общак"), _change(event.recount), event.note)


@tell.register
def _(event: ThingHandedOver, stage: AnyStage) -> str:
    hands = " → ".join(bold(holder_name(stage, each)) for each in (event.giver, event.receiver))
    # Once it is revealed, the secret piles only give way to the open ones.
    told = (each for each in event.recounts if event.players or not each.secret)
    return lines(
        dotted(hands, counted(event.name, event.count), event.reason),
        *(f"{holder_name(stage, each.holder)}: {_numbers(each)}" for each in told),
    )
