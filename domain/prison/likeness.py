"""A sheet as events: for a copy of a character, and for one who comes on stage."""

from collections.abc import Iterator

from domain.game.events import Event
from domain.prison.authority import AuthorityChanged
from domain.prison.castes import CasteChanged, CollaborationMarked
from domain.prison.cold import Chilled
from domain.prison.health import HealthLost
from domain.prison.offences import OffenceCounted, SentToCell
from domain.prison.sheets import StatsChanged
from domain.prison.state import Offence, Prison, Sheet
from domain.prison.weapons import WeaponGiven, WeaponTaken

_BLANK = Sheet()


def copied(state: Prison, model: int, copy: int) -> Iterator[Event]:
    sheet = state.sheet(model)
    if sheet.stats:
        yield StatsChanged(copy, dict.fromkeys(sheet.stats, 0), sheet.stats)
    if sheet.caste != _BLANK.caste:
        yield CasteChanged(copy, _BLANK.caste, sheet.caste)
    if sheet.collaborator:
        yield CollaborationMarked(copy, True)
    if sheet.authority:
        yield AuthorityChanged(copy, 0, sheet.authority)
    yield from (WeaponGiven(copy, weapon) for weapon in state.arms.get(model, ()))


def restated(state: Prison, who: int) -> Iterator[Event]:
    sheet = state.sheet(who)
    # Or else a log that has kept its secrets would give him each weapon twice.
    yield from (WeaponTaken(who, weapon) for weapon in state.arms.get(who, ()))
    yield from copied(state, who, who)
    if sheet.health:
        yield HealthLost(who, 0, sheet.health)
    if sheet.cold:
        yield Chilled(who, 0, sheet.cold)
    for offence in filter(sheet.strikes, Offence):
        yield OffenceCounted(who, offence, 0, sheet.strikes(offence))
    if sheet.in_cell:
        yield SentToCell(who)
