"""What the prison's rolls and their terms are called."""

from domain.game.roll import Roll, Term, Verdict
from domain.prison.authority import Dispute
from domain.prison.influence import AUTHORITY, COLLABORATOR, OUT_OF_REACH
from domain.prison.rolling import COLD, STAT, WOUND, Purpose
from domain.prison.state import Caste, Offence, Prison, Stat
from tgbot.game.glossary import Glossary
from tgbot.game.russian import dotted, lines
from tgbot.game.stage import Stage
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.prison.vocabulary import CASTES, OFFENCES, STATS

DISPUTES = Vocabulary(
    {
        Dispute.RAISE_OR_NOT: ("Повысить или нет", "повысить", "поднять"),
        Dispute.LOWER_OR_NOT: ("Понизить или нет", "понизить", "снизить"),
        Dispute.RAISE_OR_LOWER: ("Повысить или понизить", "понизить или повысить"),
    },
    prefixes=False,
)

_PURPOSES: dict[str, str] = {
    Purpose.HIT: "попадание",
    Purpose.DODGE: "уворот",
    Purpose.DAMAGE: "урон",
    Purpose.SOAK: "стойкость",
    Purpose.FLEE: "побег",
    Purpose.CHASE: "погоня",
    Purpose.GRAPPLE: "захват",
    Purpose.SLIP: "уход от захвата",
    Purpose.DISARM: "обезоруживание",
    Purpose.KEEP: "защита оружия",
}
_TERMS = {WOUND: "рана", COLD: "холод"}
_ON_WHOM: dict[str, str] = {
    Caste.BOSSES: "авторитетов",
    Caste.WORKERS: "работяг",
    Caste.OUTCASTS: "парий",
    Caste.ACTIVISTS: "активистов",
    Caste.GUARDS: "охранников",
    Caste.ADMINISTRATION: "администрацию",
    COLLABORATOR: "тех, кто открыто сотрудничает с администрацией",
}
_LEFT_TO_GM = {
    Verdict.CRITICAL: "Какие будут неприятности, решает мастер.",
    Verdict.EXCEPTIONAL: "Какой будет бонус, решает мастер.",
}


def listener_name(stage: Stage[Prison], target: str) -> str:
    return (
        stage.name(int(target))
        if target.isdigit()
        else stage.glossary.of(CASTES).title(Caste(target))
    )


def roll_title(stage: Stage[Prison], roll: Roll) -> str:
    stat = stage.glossary.of(STATS).title(Stat(roll.trait)) if roll.trait else ""
    match roll.purpose:
        case Purpose.INFLUENCE:
            return f"Влияние → {listener_name(stage, roll.target)}"
        case Purpose.COLD:
            return f"Холод ({stat})"
        case Purpose.WRIGGLE:
            offence = OFFENCES.title(Offence(roll.target)).lower()
            return f"{stat} (косяк: {stage.glossary.label(roll.target, offence)})"
        case Purpose.DISPUTE:
            subject = stage.glossary.reword("Спор об авторитете")
            return f"{subject}: {DISPUTES.title(Dispute(roll.target)).lower()}"
        case purpose if purpose in _PURPOSES:
            return _PURPOSES[purpose].capitalize()
    return stat or "к100"


def roll_headline(stage: Stage[Prison], roll: Roll) -> str:
    """The dice line names the stat, unless it is veiled."""
    if roll.purpose == Purpose.CHECK and roll.reason and roll.total is not None:
        return roll.reason
    return dotted(roll_title(stage, roll), roll.reason)


def term_label(glossary: Glossary, roll: Roll, term: Term) -> str:
    """Authority that adds nothing has no label, and so is not shown."""
    if term.kind == STAT:
        return glossary.of(STATS).title(Stat(roll.trait))
    if term.kind == AUTHORITY and term.value:
        return glossary.label(AUTHORITY, "авторитет")
    return _TERMS.get(term.kind, term.name) if term.value else ""


def why_no_authority(stage: Stage[Prison], roll: Roll) -> str:
    for term in roll.terms:
        if term.kind == OUT_OF_REACH:
            speaker, _, listener = term.name.partition(":")
            caste = CASTES.title(Caste(speaker))
            return stage.glossary.reword(
                f"Авторитет не в счёт: у касты «{caste}» этот бонус не действует "
                f"на {_ON_WHOM[listener]}."
            )
    return ""


def roll_remark(stage: Stage[Prison], roll: Roll) -> str:
    return lines(
        why_no_authority(stage, roll), _LEFT_TO_GM.get(roll.verdict or Verdict.FAILURE, "")
    )
