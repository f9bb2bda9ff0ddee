"""Authority, castes, западло and режим."""

import pytest

from domain.game.refusals import GmOnly
from domain.game.rolls import rolls_of
from domain.game.undo import Undo
from domain.prison.authority import AuthorityChanged, ChangeAuthority, Dispute, DisputeAuthority
from domain.prison.castes import ChangeCaste, NotAnInmate
from domain.prison.checks import AnswerCheck, Check, RequestCheck
from domain.prison.health import Wound
from domain.prison.influence import OUT_OF_REACH
from domain.prison.offences import (
    Accuse,
    ChangeStrikes,
    NotInCell,
    PunishmentLeftToGm,
    ReasonNeeded,
    ReleaseFromCell,
    ZashkvarApplied,
)
from domain.prison.rolling import Attempt
from domain.prison.state import Caste, Offence, Stat
from tests.prison.yard import KABAN, LOM, PLAYER, SEDOY

ZAPADLO, REGIME = Offence

# A capital letter is a roll with the bonus, a small one without: П for cred, Х for cunning.
TABLE = {
    Caste.BOSSES: "ПППххх",
    Caste.WORKERS: "пПпххх",
    Caste.OUTCASTS: "ппПххх",
    Caste.ACTIVISTS: "пппХХХ",
    Caste.GUARDS: "пппхХх",
    Caste.ADMINISTRATION: "пппххх",
}


def letter(roll):
    stat = {Stat.CRED: "п", Stat.CUNNING: "х"}[roll.trait]
    explained = any(term.kind == OUT_OF_REACH for term in roll.terms)
    assert roll.bonus == (0 if explained else 10)
    return stat if explained else stat.upper()


def wriggle(yard, offence, face):
    request = yard.do(Accuse((LOM,), offence)).number
    return yard.do(AnswerCheck(request, LOM), by=PLAYER[LOM], dice=[face])


@pytest.mark.parametrize(("speaker", "row"), TABLE.items())
def test_each_point_of_authority_adds_5_on_those_whom_the_caste_reaches(yard, speaker, row):
    yard.write(KABAN, speaker, authority=2)
    assert "".join(letter(yard.check(KABAN, 50, listener=caste)) for caste in Caste) == row


def test_influence_on_a_character_goes_by_that_characters_caste(yard):
    yard.write(SEDOY, Caste.BOSSES, authority=2)
    for caste, expected in ((Caste.OUTCASTS, "П"), (Caste.ACTIVISTS, "х")):
        yard.write(KABAN, caste)
        assert letter(yard.check(SEDOY, 50, listener=KABAN)) == expected


@pytest.mark.parametrize(
    ("speaker", "expected"),
    [(Caste.BOSSES, "п"), (Caste.ACTIVISTS, "Х"), (Caste.WORKERS, "П"), (Caste.GUARDS, "п")],
)
def test_a_collaborator_heeds_activists_and_their_own_caste_but_no_boss(yard, speaker, expected):
    yard.write(SEDOY, speaker, authority=2)
    yard.do(ChangeCaste(KABAN, collaborator=True))
    assert letter(yard.check(SEDOY, 50, listener=KABAN)) == expected


def test_only_an_inmate_can_be_a_collaborator(yard):
    yard.do(ChangeCaste(KABAN, collaborator=True))
    yard.do(ChangeCaste(KABAN, Caste.GUARDS))
    assert not yard.sheet(KABAN).collaborator
    assert yard.refused(ChangeCaste(KABAN, collaborator=True)) == NotAnInmate(KABAN)


def test_authority_counts_only_when_one_tries_to_sway_somebody(yard):
    yard.write(SEDOY, authority=3)
    assert yard.check(SEDOY, 50, stat=Stat.CRED).total == 50
    request = yard.do(RequestCheck((SEDOY,), Attempt(listener=KABAN))).number
    assert rolls_of(yard.do(AnswerCheck(request, SEDOY), dice=[50]))[0].total == 65


def test_the_gm_raises_and_lowers_authority_with_no_cap_or_floor(yard):
    assert yard.refused(ChangeAuthority((LOM,), 1), by=PLAYER[LOM]) == GmOnly()
    raised = yard.do(ChangeAuthority((LOM,), 40, reason="разрулил"))
    assert raised.events == (AuthorityChanged(LOM, 0, 40, "разрулил"),)
    yard.do(ChangeAuthority((LOM,), -2, relative=False))
    assert yard.check(LOM, 50, listener=KABAN).total == 40


@pytest.mark.parametrize(
    ("question", "at_49", "at_50"),
    [(Dispute.RAISE_OR_NOT, 0, 1), (Dispute.LOWER_OR_NOT, -1, 0), (Dispute.RAISE_OR_LOWER, -1, 1)],
)
def test_a_disputed_change_of_authority_is_a_bare_die_against_50(yard, question, at_49, at_50):
    yard.do(Wound((LOM, SEDOY), 2))
    yard.do(DisputeAuthority(LOM, question), dice=[49])
    yard.do(DisputeAuthority(SEDOY, question), dice=[50])
    assert (yard.sheet(LOM).authority, yard.sheet(SEDOY).authority) == (at_49, at_50)


@pytest.mark.parametrize(("offence", "stat"), [(ZAPADLO, Stat.CRED), (REGIME, Stat.CUNNING)])
def test_a_known_offence_counts_unless_its_doer_wriggles_out_against_70(yard, offence, stat):
    yard.write(LOM, authority=4, **{stat: 20})
    yard.do(Wound((LOM,)))
    wriggle(yard, offence, 60)
    assert yard.sheet(LOM).strikes(offence) == 0
    wriggle(yard, offence, 59)
    assert yard.sheet(LOM).strikes(offence) == 1


def test_the_first_two_strikes_change_nothing_else(yard):
    for offence in Offence:
        assert len(yard.do(ChangeStrikes((LOM,), offence, 2)).events) == 1


def test_a_third_zapadlo_makes_an_outcast_who_keeps_their_authority(yard):
    yard.write(LOM, Caste.BOSSES, authority=2)
    yard.do(ChangeStrikes((LOM,), ZAPADLO, 2))
    assert not wriggle(yard, ZAPADLO, 70).first(ZashkvarApplied)
    applied = wriggle(yard, ZAPADLO, 69).first(ZashkvarApplied)
    assert applied == ZashkvarApplied(LOM, Caste.BOSSES, Caste.OUTCASTS)
    assert (yard.sheet(LOM).caste, yard.sheet(LOM).authority) == (Caste.OUTCASTS, 2)
    assert not wriggle(yard, ZAPADLO, 20).first(ZashkvarApplied)


def test_the_gm_may_give_three_strikes_at_once_and_play_goes_on_from_the_cell(yard):
    yard.do(ChangeStrikes((LOM,), REGIME, 3))
    assert yard.sheet(LOM).in_cell
    assert rolls_of(yard.do(Check(LOM), by=PLAYER[LOM]))


def test_a_release_leaves_the_track_at_three_so_the_next_offence_sends_one_back(yard):
    assert yard.refused(ReleaseFromCell(LOM)) == NotInCell(LOM)
    yard.do(ChangeStrikes((LOM,), REGIME, 3))
    assert yard.refused(ReleaseFromCell(LOM), by=PLAYER[LOM]) == GmOnly()
    yard.do(ReleaseFromCell(LOM))
    assert (yard.sheet(LOM).regime, yard.sheet(LOM).in_cell) == (3, False)
    wriggle(yard, REGIME, 30)
    assert (yard.sheet(LOM).regime, yard.sheet(LOM).in_cell) == (3, True)


@pytest.mark.parametrize("offence", Offence)
@pytest.mark.parametrize("caste", [Caste.GUARDS, Caste.ADMINISTRATION])
def test_the_gm_is_asked_what_follows_for_the_staff(yard, offence, caste):
    yard.write(KABAN, caste)
    assert yard.do(ChangeStrikes((KABAN,), offence, 3)).first(PunishmentLeftToGm)
    assert (yard.sheet(KABAN).caste, yard.sheet(KABAN).in_cell) == (caste, False)


def test_a_track_goes_down_only_for_a_reason_and_that_restores_nothing(yard):
    for offence in Offence:
        yard.do(ChangeStrikes((LOM,), offence, 3))
        assert yard.refused(ChangeStrikes((LOM,), offence, -1)) == ReasonNeeded()
        yard.do(ChangeStrikes((LOM,), offence, 0, relative=False, reason="чудо"))
    sheet = yard.sheet(LOM)
    assert (sheet.zapadlo, sheet.regime, sheet.caste, sheet.in_cell) == (0, 0, Caste.OUTCASTS, True)


def test_undoing_a_mistake_restores_the_caste_and_opens_the_cell(yard):
    before = yard.sheet(LOM)
    for number in [yard.do(ChangeStrikes((LOM,), offence, 3)).number for offence in Offence]:
        yard.do(Undo(number))
    assert yard.sheet(LOM) == before
