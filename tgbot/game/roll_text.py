"""How a roll is written."""

from domain.game.roll import BY_GM, BY_PLAYER, PLAIN, Roll, Term
from domain.game.rolls import AmountCounted, RollAdjusted, RollEvent
from tgbot.game.dice_text import VERDICTS, faces_text, free_dice_text
from tgbot.game.russian import action_number, dotted, lines, number, signed
from tgbot.game.stage import AnyStage
from tgbot.game.telling import tell

_SHARED_TERMS = {PLAIN: "", BY_PLAYER: "от игрока", BY_GM: "от мастера"}


def verdict_text(roll: Roll) -> str:
    if roll.verdict is None:
        return roll.judgement.outcome if roll.judgement else ""
    verdict = VERDICTS[roll.verdict]
    return f"{verdict.partition(' ')[0]} {roll.judgement.outcome}" if roll.judgement else verdict


def first_faces(roll: Roll, most: int = 4) -> str:
    return faces_text(die.face for die in roll.dice[:most]) + " …" * (len(roll.dice) > most)


def term_text(stage: AnyStage, roll: Roll, term: Term) -> str:
    if term.kind in _SHARED_TERMS:
        label = term.name or _SHARED_TERMS[term.kind]
    else:
        label = stage.presenter.term_label(roll, term)
    if not term.value and label in ("", term.name):
        return label and f"({label})"
    return f"{signed(term.value) if term.value else '+0'} {label}".strip()


def dice_line(stage: AnyStage, roll: Roll) -> str:
    """«🎲 47 +20 Силище −10 рана = 57 против 60». A veiled roll is its die alone."""
    if roll.judgement:
        return stage.presenter.judged_dice(stage, roll)
    if not roll.dice:
        return "без броска"
    parts = [f"🎲 {roll.face}"]
    if roll.total is None:
        return parts[0]
    parts += filter(None, (term_text(stage, roll, term) for term in roll.terms))
    if roll.terms:
        parts.append(f"= {number(roll.total)}")
    if roll.threshold is not None:
        parts.append(f"против {roll.threshold}" + " (выбор игрока)" * roll.own_threshold)
    return " ".join(parts)


def roll_text(stage: AnyStage, roll: Roll) -> str:
    if roll.character is None:
        owner = stage.title(roll.whose) if roll.whose and not roll.purpose else ""
        return dotted(owner, free_dice_text(roll, stage.presenter.number_title))
    return lines(
        dotted(stage.title(roll.character), stage.presenter.roll_headline(stage, roll)),
        dice_line(stage, roll),
        verdict_text(roll),
        stage.presenter.roll_remark(stage, roll),
    )


@tell.register
def _(event: RollEvent, stage: AnyStage) -> str:
    return roll_text(stage, event.roll)


@tell.register
def _(event: RollAdjusted, stage: AnyStage) -> str:
    was = f"Было: {VERDICTS[event.was]}" if event.was and event.was != event.roll.verdict else ""
    return lines(f"✏️ Поправка к {action_number(event.number)}", roll_text(stage, event.roll), was)


@tell.register
def _(event: AmountCounted, stage: AnyStage) -> str:
    counted = "" if event.counted is None else f"За пределом, в счёт идёт {number(event.counted)}."
    return f"{counted} {'' if event.changed else 'Ничего не изменилось.'}".strip()
