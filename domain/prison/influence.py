"""Whom a character's authority reaches, and by which stat."""

from domain.game.roll import Term
from domain.prison.state import Caste, Prison, Sheet, Stat

AUTHORITY = "authority"
OUT_OF_REACH = "out_of_reach"  # A term of 0, named `speaker:listener`, that says why.
COLLABORATOR = "collaborator"
PER_POINT = 5

_REACH = {
    Caste.BOSSES: {Caste.BOSSES, Caste.WORKERS, Caste.OUTCASTS},
    Caste.WORKERS: {Caste.WORKERS},
    Caste.OUTCASTS: {Caste.OUTCASTS},
    Caste.ACTIVISTS: {Caste.ACTIVISTS, Caste.GUARDS, Caste.ADMINISTRATION},
    Caste.GUARDS: {Caste.GUARDS},
    Caste.ADMINISTRATION: set(),
}


def listener_of(state: Prison, target: str) -> Sheet:
    """A roll's target is a character's id, or a caste."""
    return state.sheet(int(target)) if target.isdigit() else Sheet(caste=Caste(target))


def influence(speaker: Sheet, listener: Sheet) -> tuple[Stat, Term]:
    """The stat to roll, and what authority adds to it."""
    bonus = Term(AUTHORITY, speaker.authority * PER_POINT)
    official = listener.caste is Caste.ACTIVISTS or listener.caste.is_staff
    stat = Stat.CUNNING if official else Stat.CRED
    if listener.collaborator and speaker.caste is Caste.ACTIVISTS:
        return Stat.CUNNING, bonus
    if listener.collaborator and speaker.caste is Caste.BOSSES:
        return stat, Term(OUT_OF_REACH, 0, f"{speaker.caste}:{COLLABORATOR}")
    if listener.caste in _REACH[speaker.caste]:
        return stat, bonus
    return stat, Term(OUT_OF_REACH, 0, f"{speaker.caste}:{listener.caste}")
