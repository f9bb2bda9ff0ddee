import pytest

from domain.game.adjust import Adjust
from domain.game.characters import Kill
from domain.game.events import PUBLIC, Viewer
from domain.game.refusals import GmOnly
from domain.game.roll import BY_GM, Term
from domain.game.secrecy import Reveal, Secretly
from domain.game.undo import HasDependants, Undo
from domain.game.visibility import view_game
from domain.stakes.betting import MakeStake, term_of
from domain.stakes.chapters import StartChapter
from domain.stakes.conflicts import AcceptFailure, ConflictOver
from domain.stakes.rerolls import Reroll, SourceVetoed
from domain.stakes.rulings import AlreadyCounted, NothingToVeto, Veto, WhichReroll
from domain.stakes.state import Ending, Stake
from tests.stakes.party import (
    BERTAS_PLAYER,
    CLASS,
    DARK,
    LOCKS,
    MARKSMAN,
    PICKPOCKET,
    RICK,
    RICKS_PLAYER,
    RUNNING,
    SWIMMING,
    Party,
)


def test_a_veto_of_the_winning_reroll_refunds_it_and_reopens_the_conflict():
    party = Party(level=1)
    won = party.reroll(party.bet(30), CLASS, 99)
    vetoed = party.step(Veto(won.id))
    assert (vetoed.last.roll.face, vetoed.ending, party.pool) == (30, None, 1)
    assert party.refused(Reroll(won.id, CLASS.key)) == SourceVetoed()
    assert party.reroll(won, RUNNING, 60).ending is Ending.WON


def test_a_veto_of_the_last_reroll_left_lets_another_source_be_claimed():
    party = Party()
    lost = party.reroll(party.bet(30), SWIMMING)
    assert lost.ending is Ending.EXHAUSTED
    assert set(party.offers(party.step(Veto(lost.id)))) == {CLASS, PICKPOCKET, LOCKS, RUNNING}


def test_a_veto_voids_and_refunds_every_reroll_after_it_too():
    party = Party()
    first = party.reroll(party.bet(30), PICKPOCKET, 31)
    second = party.reroll(first, CLASS, 99)
    assert party.refused(Veto(first.id)) == WhichReroll(((first.step, 31), (second.step, 99)))
    vetoed = party.step(Veto(first.step))
    assert (vetoed.last.roll.face, party.pool) == (30, 3)
    assert CLASS in party.offers(vetoed)


def test_only_a_gm_vetoes_and_only_a_reroll_that_stands():
    party = Party()
    conflict = party.bet(30)
    assert party.refused(Veto(conflict.id)) == NothingToVeto()
    reroll = party.reroll(conflict, CLASS).step
    assert party.refused(Veto(conflict.id), by=RICKS_PLAYER) == GmOnly()
    party.do(Veto(reroll))
    assert party.refused(Veto(reroll)) == NothingToVeto()


@pytest.mark.parametrize("later", [MakeStake(RICK, Stake.SMALL), Kill(RICK)])
def test_a_late_veto_refunds_but_reopens_nothing(later):
    party = Party()
    won = party.reroll(party.bet(30), CLASS, 99)
    party.do(later)
    assert (party.step(Veto(won.id)).ending, party.pool) == (Ending.LAPSED, 3)


def test_a_veto_in_an_old_chapter_adds_nothing_to_the_new_pool():
    party = Party(level=1)
    old = party.reroll(party.bet(30), CLASS, 99)
    party.do(StartChapter())
    party.reroll(party.bet(30), CLASS)
    assert not party.step(Veto(old.id)).last.succeeded
    assert party.pool == 0


def test_a_forgotten_perk_wins_on_the_same_die_and_refunds_the_needless_reroll():
    party = Party()
    conflict = party.reroll(party.bet(55), CLASS, 3)
    party.do(AcceptFailure(conflict.id))
    adjusted = party.step(Adjust(conflict.step, term_of(MARKSMAN)))
    assert (adjusted.ending, adjusted.last.roll.total, party.pool) == (Ending.WON, 65, 3)
    assert party.refused(Adjust(conflict.id, Term(BY_GM, 10, "меткий"))) == AlreadyCounted()


def test_a_forgotten_malus_turns_a_success_into_an_open_failure_and_stays_for_the_rerolls():
    party = Party()
    won = party.bet(65)
    assert party.step(Adjust(won.id, term_of(DARK))).ending is None
    assert party.reroll(won, CLASS, 69).last.roll.total == 59


def test_an_accepted_failure_that_is_still_one_stays_closed():
    party = Party()
    conflict = party.bet(5)
    party.do(AcceptFailure(conflict.id))
    assert party.step(Adjust(conflict.id, term_of(MARKSMAN))).ending is Ending.ACCEPTED


def test_undoing_a_reroll_refills_the_pool_and_reopens_the_conflict():
    party = Party()
    failed = party.bet(5)
    party.do(Undo(party.reroll(failed, CLASS, 99).step))
    assert (party.pool, party.state.open_conflicts()) == (3, [failed])


def test_undoing_a_stake_takes_its_rerolls_but_not_the_next_stake_or_chapter():
    party = Party()
    first = party.reroll(party.bet(5), CLASS)
    party.bet(5)
    party.do(StartChapter())
    refusal = party.refused(Undo(first.id))
    assert isinstance(refusal, HasDependants)
    assert [action.number for action in refusal.dependants] == [first.step]


def test_undoing_a_chapter_brings_back_the_old_pool_and_the_open_conflict():
    party = Party()
    conflict = party.reroll(party.bet(5), CLASS)
    party.do(Undo(party.do(StartChapter()).number))
    assert (party.pool, party.state.open_conflicts()) == (2, [conflict])


def test_a_secret_conflict_spends_the_pool_but_the_table_sees_no_change():
    party = Party(level=1)
    party.bet(5)
    before = view_game(party.system, party.game, PUBLIC)
    secret = party.step(Secretly(MakeStake(RICK, Stake.BIG)), by=RICKS_PLAYER, dice=[5])
    assert party.refused(Reroll(secret.id, CLASS.key), by=BERTAS_PLAYER) == ConflictOver()
    assert party.reroll(secret, CLASS).step == -2
    assert view_game(party.system, party.game, PUBLIC) == before
    assert view_game(party.system, party.game, Viewer(RICKS_PLAYER)).world.system.pool(RICK) == 0


def test_a_revealed_conflict_shows_its_dice_and_none_of_its_secret_numbers():
    party = Party()
    secret = party.step(Secretly(MakeStake(RICK, Stake.BIG)), by=RICKS_PLAYER, dice=[5])
    party.reroll(secret, CLASS, 6)
    told = party.step(Reveal(party.step(AcceptFailure(secret.id)).step))
    assert [(each.roll.face, each.number) for each in told.attempts] == [(5, 0), (6, 0)]
    assert (told.id, told.step) == (0, 0)
