"""What the prison's rolls and their terms are called."""

from domain.game.roll import Roll, Term, Verdict
from domain.prison.authority import Dispute
from domain.prison.influence import AUTHORITY, COLLABORATOR, OUT_OF_REACH
from domain.prison.rolling import COLD, STAT, WOUND, Purpose
from domain.prison.state import Caste, Offence, Prison, Stat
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
_TERMS = {WOUND: "рана", COLD: "холод", AUTHORITY: "авторитет"}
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
    return stage.name(int(target)) if target.isdigit() else CASTES.title(Caste(target))


def roll_title(stage: Stage[Prison], roll: Roll) -> str:
    stat = STATS.title(Stat(roll.trait)) if roll.trait else ""
    match roll.purpose:
        case Purpose.INFLUENCE:
            return f"Влияние → {listener_name(stage, roll.target)}"
        case Purpose.COLD:
            return f"Холод ({stat})"
        case Purpose.WRIGGLE:
            return f"{stat} (косяк: {OFFENCES.title(Offence(roll.target)).lower()})"
        case Purpose.DISPUTE:
            return f"Спор об авторитете: {DISPUTES.title(Dispute(roll.target)).lower()}"
        case purpose if purpose in _PURPOSES:
            return _PURPOSES[purpose].capitalize()
    return stat or "к100"


def roll_headline(stage: Stage[Prison], roll: Roll) -> str:
    """The dice line names the stat, unless it is veiled."""
    if roll.purpose == Purpose.CHECK and roll.reason and roll.total is not None:
        return roll.reason
    return dotted(roll_title(stage, roll), roll.reason)


def term_label(roll: Roll, term: Term) -> str:
    """Authority that adds nothing has no label, and so is not shown."""
    if term.kind == STAT:
        return STATS.title(Stat(roll.trait))
    return _TERMS.get(term.kind, term.name) if term.value else ""


def why_no_authority(roll: Roll) -> str:
    for term in roll.terms:
        if term.kind == OUT_OF_REACH:
            speaker, _, listener = term.name.partition(":")
            caste = CASTES.title(Caste(speaker))
            return (
                f"Авторитет не в счёт: у касты «{caste}» он не действует на {_ON_WHOM[listener]}."
            )
    return ""


def roll_remark(roll: Roll) -> str:
    return lines(why_no_authority(roll), _LEFT_TO_GM.get(roll.verdict or Verdict.FAILURE, ""))
