"""The one card of a conflict, and how its steps are told in the history."""

from collections.abc import Iterator

from domain.game.roll import Roll, Term
from domain.stakes.betting import is_counted, term_of
from domain.stakes.conflicts import ConflictClosed, ConflictLapsed, ConflictRevealed, ConflictStep
from domain.stakes.odds import chance, most_rerolls, rerolls_left
from domain.stakes.rerolls import ConflictRerolled, RerollRefunded
from domain.stakes.rulings import ConflictAdjusted, RerollVetoed
from domain.stakes.state import (
    CLASS_REROLL,
    Attempt,
    Campaign,
    Conflict,
    Ending,
    Kind,
    Stake,
    Trait,
)
from tgbot.game.cards import LABEL_WIDTH, Button, Card, Keyboard, keyboard, shortened
from tgbot.game.roll_text import dice_line, verdict_text
from tgbot.game.russian import action_number, dotted, lines
from tgbot.game.stage import Report, Stage
from tgbot.game.telling import numbered, tell
from tgbot.markup import struck
from tgbot.parsing.text import capitalized
from tgbot.stakes.vocabulary import KINDS
from tgbot.stakes.wording import STAKE_TITLES, percent, pool_text, rerolls_text, source_name

_WINS = {
    Stake.SMALL: "малый выигрыш",
    Stake.BIG: "большой выигрыш",
    Stake.ALL_IN: "большой выигрыш",
}
_LOSSES = {
    Stake.SMALL: "малый проигрыш",
    Stake.BIG: "большой проигрыш",
    Stake.ALL_IN: "скорее всего, непоправимое (решает мастер)",
}
_ENDINGS = {
    Ending.EXHAUSTED: "Перебросов не осталось",
    Ending.ACCEPTED: "Исход принят",
    Ending.CLOSED_BY_GM: "Закрыто мастером",
    Ending.LAPSED: "Конфликт закрыт: игра ушла дальше",
}
_MOST_DICE_SHOWN = 12


def conflict_card(stage: Stage[Campaign], conflict: Conflict) -> Card:
    buttons = (*_reroll_buttons(stage, conflict), tuple(_gm_buttons(stage, conflict)))
    text = lines(conflict_text(stage, conflict), *_footer(stage, conflict))
    return Card(text, tuple(filter(None, buttons)), conflict_key(conflict), scene=conflict.scene)


def conflict_key(conflict: Conflict) -> str:
    return f"conflict.{conflict.id}"


def conflict_text(stage: Stage[Campaign], conflict: Conflict) -> str:
    first, *rerolls = conflict.attempts
    title = STAKE_TITLES[conflict.stake] + " от мастера" * bool(conflict.request)
    head = dotted(stage.title(conflict.character), title, first.roll.reason)
    skipped = len(rerolls) - _MOST_DICE_SHOWN
    return lines(
        numbered(head, conflict.id),
        dice_line(stage, first.roll),
        f"… и ещё {rerolls_text(skipped)}" * (skipped > 0),
        *(_reroll_line(stage, attempt) for attempt in rerolls[-_MOST_DICE_SHOWN:]),
        dotted(verdict_text(conflict.last.roll), outcome(conflict)),
    )


def conflict_popup(stage: Stage[Campaign], conflict: Conflict) -> str:
    roll = conflict.last.roll
    return lines(dice_line(stage, roll), dotted(verdict_text(roll), outcome(conflict)))


def outcome(conflict: Conflict) -> str:
    """The size of the win or the loss, once there is one."""
    if conflict.ending is None:
        return ""
    return (_WINS if conflict.ending is Ending.WON else _LOSSES)[conflict.stake]


def final_verdict(roll: Roll) -> str:
    won = roll.verdict is not None and roll.verdict.succeeded
    return dotted(verdict_text(roll), (_WINS if won else _LOSSES)[Stake(roll.trait)])


def _reroll_line(stage: Stage[Campaign], attempt: Attempt) -> str:
    assert attempt.source is not None
    line = f"↻ {source_name(attempt.source)}: {dice_line(stage, attempt.roll)}"
    if attempt.void:
        line = f"{struck(line)} — {'вето' if attempt.vetoed else 'не в счёт'}"
    return numbered(line, attempt.number)


def _footer(stage: Stage[Campaign], conflict: Conflict) -> Iterator[str]:
    campaign, who = stage.state, conflict.character
    pool = f"Пул: {pool_text(campaign, who)}" if campaign.sheet(who).level else ""
    if conflict.ending is None:
        yield f"Если принять — {_LOSSES[conflict.stake]}"
        if most := most_rerolls(campaign, conflict):
            yield dotted(f"Ещё {rerolls_text(most)}, шанс {_odds(conflict, most)}", pool)
        return
    if any(attempt.source == CLASS_REROLL for attempt in conflict.attempts):
        yield pool
    if conflict.ending in (Ending.ACCEPTED, Ending.CLOSED_BY_GM):
        yield numbered(_ENDINGS[conflict.ending], conflict.step)
    elif conflict.ending is Ending.LAPSED or conflict.used:
        yield _ENDINGS.get(conflict.ending, "")


def _odds(conflict: Conflict, dice: int) -> str:
    bonus = conflict.last.roll.bonus
    return f"{percent(chance(conflict.stake, bonus, dice, conflict.threshold))}%"


def offers(stage: Stage[Campaign], conflict: Conflict) -> list[Button]:
    """A button for each source left. A hidden character's are offered by kind, had or not."""
    line = f"again {conflict.id} {conflict.step}"
    if stage.veiled(conflict.character):
        kinds = (kind for kind in Kind if kind.gives_rerolls)
        return [Button(KINDS.title(kind), f"{line} {kind}") for kind in kinds]
    return [
        Button(_offer_label(conflict, source, times), f"{line} {conflict.sources.index(source)}")
        for source, times in rerolls_left(stage.state, conflict).items()
    ]


def _offer_label(conflict: Conflict, source: Trait, times: int) -> str:
    tail = (f" ×{times}" if times > 1 else "") + f" · {_odds(conflict, times)}"
    return shortened(source_name(source), LABEL_WIDTH[1] - len(tail)) + tail


def _reroll_buttons(stage: Stage[Campaign], conflict: Conflict) -> Keyboard:
    if conflict.ending:
        return ()
    accept = Button("Принять", f"accept {conflict.id}")
    return (*keyboard(offers(stage, conflict), 2), (accept,))


def _gm_buttons(stage: Stage[Campaign], conflict: Conflict) -> Iterator[Button]:
    if conflict.used:
        yield Button("Вето", f"veto {action_number(conflict.id)}")
    if forgotten_terms(stage, conflict.character, conflict.last.roll.terms):
        yield Button("Поправка", f"adjust {action_number(conflict.id)}")
    if conflict.ending is None:
        yield Button("Закрыть", f"closeconflict {conflict.id}")


def forgotten_terms(stage: Stage[Campaign], who: int, counted: tuple[Term, ...]) -> list[Term]:
    traits = stage.state.sheet(who).of_kind(Kind.PERK, Kind.MALUS)
    return [
        term_of(trait)
        for trait in traits
        if trait.value and not is_counted(term_of(trait), counted)
    ]


def news(report: Report[Campaign]) -> Card | None:
    """A new message where an edit of the card would leave somebody waiting."""
    action, stage = report.action, report.after
    step = action.first(ConflictStep)
    if step is None or step.conflict.id == action.number:
        return None
    conflict = step.conflict
    verdict = dotted(verdict_text(conflict.last.roll), outcome(conflict) or "можно перебросить")
    which = action_number(conflict.id)
    if isinstance(step, RerollVetoed | ConflictAdjusted):
        ruling = "вето на переброс в" if isinstance(step, RerollVetoed) else "поправка к"
        head = dotted(stage.mention(conflict.character), f"{ruling} {which}")
        working = "" if isinstance(step, RerollVetoed) else dice_line(stage, conflict.last.roll)
        refunds = (tell(event, stage) for event in action.all(RerollRefunded))
        return Card(lines(numbered(head, action.number), working, verdict, *refunds))
    if report.pressed:
        return None
    if isinstance(step, ConflictClosed):
        return Card(numbered(tell(step, stage), action.number))
    head = dotted(stage.title(conflict.character), f"переброс в {which}")
    return Card(lines(head, _reroll_line(stage, conflict.last), verdict))


@tell.register
def _(event: ConflictStep, stage: Stage[Campaign]) -> str:
    return capitalized(outcome(event.conflict))


@tell.register
def _(event: ConflictRerolled, stage: Stage[Campaign]) -> str:
    conflict = event.conflict
    paid = f"Переброс в {action_number(conflict.id)}: {source_name(conflict.used[-1])}"
    return dotted(paid, outcome(conflict))


@tell.register
def _(event: ConflictClosed | ConflictLapsed, stage: Stage[Campaign]) -> str:
    conflict = event.conflict
    how = "исход принят" if conflict.ending is Ending.ACCEPTED else "конфликт закрыт"
    what = f"ставка {action_number(conflict.id)}: {how}"
    return dotted(stage.title(event.character), what, outcome(conflict))


@tell.register
def _(event: RerollVetoed, stage: Stage[Campaign]) -> str:
    conflict = event.conflict
    what = f"вето на переброс в {action_number(conflict.id)}"
    stands = f"В силе 🎲 {conflict.last.roll.face}"
    return lines(
        dotted(stage.title(event.character), what),
        dotted(stands, verdict_text(conflict.last.roll), outcome(conflict)),
    )


@tell.register
def _(event: RerollRefunded, stage: Stage[Campaign]) -> str:
    return "Переброс возвращён" + " в пул" * (event.spend.source == CLASS_REROLL.key)


@tell.register
def _(event: ConflictRevealed, stage: Stage[Campaign]) -> str:
    return conflict_text(stage, event.conflict)
