"""Opposed rolls and fights in words: each deed heads the dice that decided it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from domain.game.events import Event, NumbersVeiled
from domain.game.roll import Roll, Verdict
from domain.game.rolls import RollAdjusted, RollEvent
from domain.prison.attacks import AttackMade
from domain.prison.contests import Margin, RollsCompared
from domain.prison.fights import (
    Ending,
    Exit,
    FightDescribed,
    FightEnded,
    FightJoined,
    FightLeft,
    FightStarted,
    SidesChanged,
)
from domain.prison.health import HealthLost
from domain.prison.holds import HoldEnded, HoldTaken
from domain.prison.rolling import STAT, Purpose
from domain.prison.rounds import (
    DisarmAttempted,
    FlightFailed,
    GrappleFailed,
    MoveDropped,
    RoundPlayed,
)
from domain.prison.state import Move, Prison, Sides
from domain.prison.weapons import WeaponDrawn, WeaponPickedUp
from tgbot.game.cards import Button, shortened
from tgbot.game.roll_text import term_text, verdict_text
from tgbot.game.russian import action_number, dotted, lines, listed, number, signed
from tgbot.game.stage import Stage
from tgbot.game.telling import offer, tell
from tgbot.markup import bold, italic, plain
from tgbot.prison.relief import until_it_recurs
from tgbot.prison.roll_text import roll_title, why_no_authority
from tgbot.prison.vocabulary import MOVES

# Set apart by dashes, or the names after it would have to be declined.
AGAINST = italic("— против —")
_DEEDS = (AttackMade, HoldTaken, GrappleFailed, DisarmAttempted, FlightFailed, FightLeft)
_OTHER_PARAGRAPHS = (
    *(RoundPlayed, MoveDropped, WeaponDrawn, WeaponPickedUp),
    *(HealthLost, NumbersVeiled, FightEnded),
)
_PLAIN_VERDICTS = {Verdict.SUCCESS: "Успех", Verdict.FAILURE: "Провал"}
_MARGINS = {
    Margin.BAND: "критический исход важнее суммы",
    Margin.TOTAL: "",
    Margin.STAT: "суммы равны, решает характеристика",
    Margin.FUMBLE: "при критическом провале приём не удаётся",
}
_EXITS = {Exit.FLED: "сбегает", Exit.DOWN: "выбывает из боя", Exit.BY_GM: "выходит из боя"}
_ENDINGS = {
    Ending.NO_TARGETS: "драться больше не с кем",
    Ending.HOLD: "дело кончилось захватом",
    Ending.ALL_WAITED: "никто не нападает",
    Ending.BY_GM: "так решил мастер",
}


def retell(stage: Stage[Prison], events: Iterable[Event]) -> Iterator[str]:
    in_round = False
    working: list[RollEvent | RollsCompared] = []
    for event in events:
        gap = "\n" if in_round and _opens_paragraph(event) else ""
        in_round = in_round or isinstance(event, RoundPlayed)
        if isinstance(event, RollsCompared):
            working.append(_with_surprise_only(event, working))
        elif isinstance(event, RollEvent) and _is_part(event):
            working.append(event)
        elif working and isinstance(event, _DEEDS):
            yield gap + lines(tell(event, stage), *(_working_line(stage, one) for one in working))
            working = []
        elif text := tell(event, stage):
            yield gap + text
    if working:
        yield _contest_text(stage, working)


def _opens_paragraph(event: Event) -> bool:
    if isinstance(event, FightLeft):
        return event.how is Exit.FLED
    return isinstance(event, (*_DEEDS, *_OTHER_PARAGRAPHS))


def _with_surprise_only(
    compared: RollsCompared, working: list[RollEvent | RollsCompared]
) -> RollsCompared:
    """A critical needs no remark if the totals say the same."""
    totals = {
        each.roll.character: each.roll.total or 0
        for each in working[-2:]
        if isinstance(each, RollEvent)
    }
    winning = totals.pop(compared.winner, None)
    plain = winning is not None and all(winning > other for other in totals.values())
    return replace(compared, margin=Margin.TOTAL) if plain else compared


def without_dice(stage: Stage[Prison], events: Iterable[Event]) -> str:
    """The deeds alone, which is about what a pop-up holds."""
    return lines(*(tell(event, stage) for event in events if isinstance(event, _DEEDS)))


def _is_part(event: RollEvent) -> bool:
    """Whether the roll is one of several that decide something together."""
    roll = event.roll
    if roll.character is None or isinstance(event, RollAdjusted):
        return False
    return roll.threshold is None or roll.purpose in (Purpose.HIT, Purpose.DAMAGE)


def _roll_line(stage: Stage[Prison], roll: Roll) -> str:
    """Short enough for one line of a phone. A critical gets a line of its own."""
    assert roll.character is not None
    opposed = roll.threshold is None
    label = stage.name(roll.character) if opposed else roll_title(stage, roll)
    # A hit and a blow are always rolled on the same stat, against 50.
    terms = [
        signed(term.value) if term.kind == STAT and not opposed else term_text(stage, roll, term)
        for term in roll.terms
        if term.value or (term.kind == STAT and roll.purpose == Purpose.INFLUENCE)
    ]
    total = [f"= {number(roll.total or 0)}"] if terms else []
    line = " ".join([f"{label}: 🎲 {roll.face}", *terms, *total])
    if roll.verdict in _PLAIN_VERDICTS:
        return dotted(line, _PLAIN_VERDICTS[roll.verdict])
    return lines(line, verdict_text(roll))


def _working_line(stage: Stage[Prison], event: RollEvent | RollsCompared) -> str:
    if isinstance(event, RollEvent):
        return _roll_line(stage, event.roll)
    if event.winner is None:
        return tell(event, stage)
    return _MARGINS[event.margin or Margin.TOTAL].capitalize()


def _contest_text(stage: Stage[Prison], working: list[RollEvent | RollsCompared]) -> str:
    first, second = [each.roll for each in working if isinstance(each, RollEvent)][:2]
    titles = " и ".join(dict.fromkeys(roll_title(stage, roll) for roll in (first, second)))
    return lines(
        dotted(f"⚖️ {bold('Кто кого')}", titles, first.reason),
        *(_working_line(stage, each) for each in working[:-1]),
        tell(working[-1], stage),
        why_no_authority(stage, first),
    )


def _pair(stage: Stage[Prison], who: int, target: int) -> str:
    return f"{stage.title(who)} → {stage.title(target)}"


@tell.register
def _(event: RollsCompared, stage: Stage[Prison]) -> str:
    if event.winner is None:
        return "Ничья: бросают снова"
    margin = _MARGINS[event.margin or Margin.TOTAL]
    return f"🏆 Побеждает {stage.title(event.winner)}" + (f": {margin}" if margin else "")


def _has_allies(sides: Sides) -> bool:
    return any(len(side) > 1 for side in sides)


def sides_text(stage: Stage[Prison], sides: Sides, gap: str = " ") -> str:
    if not _has_allies(sides):
        return "каждый за себя"
    return f"{gap}{AGAINST}{gap}".join(listed(map(stage.title, side)) for side in sides)


def sides_button(fight: int) -> Button:
    return Button("Стороны", f"sides {fight}")


@tell.register
def _(event: FightStarted, stage: Stage[Prison]) -> str:
    names = listed(map(stage.title, event.fighters))
    who = sides_text(stage, event.sides) if _has_allies(event.sides) else names
    return dotted(f"⚔️ Начинается бой: {who}", event.reason)


@tell.register
def _(event: FightDescribed, stage: Stage[Prison]) -> str:
    return f"⚔️ Бой {action_number(event.fight)}: {event.reason}"


@tell.register
def _(event: SidesChanged, stage: Stage[Prison]) -> str:
    return lines(
        "⚔️ Стороны в бою меняются",
        f"Было: {plain(sides_text(stage, event.before))}",
        "\nСтало: " + sides_text(stage, event.after, "\n"),
    )


@offer.register
def _(event: SidesChanged, stage: Stage[Prison]) -> Iterable[Button]:
    yield sides_button(event.fight)


@tell.register
def _(event: FightJoined, stage: Stage[Prison]) -> str:
    verb = "вступает" if len(event.fighters) == 1 else "вступают"
    return lines(
        f"⚔️ {listed(map(stage.title, event.fighters))} {verb} в бой",
        f"Стороны: {plain(sides_text(stage, event.sides))}" if event.sides else "",
    )


@tell.register
def _(event: FightLeft, stage: Stage[Prison]) -> str:
    mark = "🏃 " if event.how is Exit.FLED else ""
    return f"{mark}{listed(map(stage.title, event.fighters))} {_EXITS[event.how]}"


@tell.register
def _(event: FightEnded, stage: Stage[Prison]) -> str:
    return f"🏁 Бой окончен: {_ENDINGS[event.why]}"


@tell.register
def _(event: RoundPlayed, stage: Stage[Prison]) -> str:
    idle = [stage.name(who) for who, pick in event.picks.items() if pick.move is Move.WAIT]
    waiting = f"{listed(idle)} {'ждёт' if len(idle) == 1 else 'ждут'}" if idle else ""
    return lines(f"⚔️ {bold(f'Раунд {event.round}')}", waiting)


@tell.register
def _(event: AttackMade, stage: Stage[Prison]) -> str:
    deed = "удар вдогонку" if event.extra else "удар"
    weapon = f" ({event.weapon})" if event.weapon else ""
    mark, outcome = ("💥", "ранит") if event.landed else ("💨", "впустую")
    pair = _pair(stage, event.character, event.target)
    return dotted(f"{mark} {pair}: {deed} {outcome}{weapon}", event.reason)


@tell.register
def _(event: FlightFailed, stage: Stage[Prison]) -> str:
    return f"🏃 {stage.title(event.character)}: сбежать не удаётся"


@tell.register
def _(event: GrappleFailed, stage: Stage[Prison]) -> str:
    return f"🤼 {_pair(stage, event.character, event.target)}: захват не удаётся"


@tell.register
def _(event: HoldTaken, stage: Stage[Prison]) -> str:
    return f"🤼 {_pair(stage, event.holder, event.held)}: захват удаётся"


def let_go_button(stage: Stage[Prison], holder: int, held: int) -> Button:
    return Button(f"Отпустить: {shortened(stage.name(held), 19)}", f"letgo #{holder}")


@offer.register
def _(event: HoldTaken, stage: Stage[Prison]) -> Iterable[Button]:
    if stage.state.holds.get(event.holder) == event.held:
        yield until_it_recurs(stage, let_go_button(stage, event.holder, event.held))


@tell.register
def _(event: HoldEnded, stage: Stage[Prison]) -> str:
    return f"🤼 {_pair(stage, event.holder, event.held)}: захват снят"


@tell.register
def _(event: DisarmAttempted, stage: Stage[Prison]) -> str:
    outcome = "оружие выбито" if event.worked else "обезоружить не удаётся"
    return f"✋ {_pair(stage, event.character, event.target)}: {outcome}"


@tell.register
def _(event: MoveDropped, stage: Stage[Prison]) -> str:
    return f"{stage.title(event.character)}: ход «{MOVES.title(event.move)}» пропадает"
