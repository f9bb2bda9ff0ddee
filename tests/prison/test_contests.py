"""Opposed rolls."""

from itertools import product

import pytest

from domain.game.characters import Kill
from domain.game.refusals import NotYours
from domain.game.roll import Roll, Term
from domain.game.rolls import rolls_of
from domain.game.secrecy import CannotBeSecret, Secretly
from domain.prison.challenges import (
    AcceptChallenge,
    AlreadyChallenged,
    ChallengeClosed,
    DropChallenge,
    Versus,
)
from domain.prison.contests import Margin, RollsCompared, opposed_odds
from domain.prison.health import Wound
from domain.prison.rolling import STAT, WOUND, AimedAtSelf, Attempt, Helpless
from domain.prison.state import Caste, Stat
from tests.prison.yard import KABAN, LOM, PLAYER, SEDOY, SHCHEGOL

STRENGTH = Attempt(Stat.STRENGTH)


def outcomes(yard, dice, ours=STRENGTH, theirs=STRENGTH):
    action = yard.do(Versus(LOM, ours, KABAN, theirs), by=PLAYER[LOM], dice=dice)
    assert [roll.face for roll in rolls_of(action)] == dice
    return [(each.winner, each.margin) for each in action.all(RollsCompared)]


@pytest.mark.parametrize(
    ("ours", "theirs", "dice", "outcome"),
    [
        pytest.param(0, 0, [30, 20], (LOM, Margin.TOTAL), id="the winner need not reach 50"),
        pytest.param(0, 15, [60, 50], (KABAN, Margin.TOTAL), id="stats are added"),
        pytest.param(-20, 20, [90, 85], (LOM, Margin.BAND), id="exceptional beats a higher total"),
        pytest.param(60, 0, [10, 11], (KABAN, Margin.BAND), id="a critical loses to a lower total"),
        pytest.param(0, 0, [9, 3], (LOM, Margin.TOTAL), id="two criticals compare totals"),
        pytest.param(20, 10, [40, 50], (LOM, Margin.STAT), id="a tie goes to the higher stat"),
    ],
)
def test_an_opposed_roll_compares_band_then_total_then_stat(yard, ours, theirs, dice, outcome):
    yard.write(LOM, strength=ours)
    yard.write(KABAN, strength=theirs)
    assert outcomes(yard, dice) == [outcome]


def test_penalties_lower_the_total_but_not_the_stat_that_breaks_a_tie(yard):
    yard.write(LOM, strength=10)
    yard.do(Wound((LOM,)))
    assert outcomes(yard, [60, 60]) == [(LOM, Margin.STAT)]


def test_authority_counts_towards_the_stat_that_breaks_a_tie(yard):
    yard.write(LOM, Caste.BOSSES, authority=2)
    assert outcomes(yard, [40, 50], Attempt(listener=KABAN)) == [(LOM, Margin.STAT)]


def test_a_full_tie_is_rolled_again_until_someone_wins(yard):
    tie = (None, None)
    assert outcomes(yard, [50, 50, 70, 70, 20, 21]) == [tie, tie, (KABAN, Margin.TOTAL)]


def test_stats_break_no_tie_when_one_side_rolls_without(yard):
    yard.write(LOM, strength=20)
    assert outcomes(yard, [30, 50, 30, 49], theirs=Attempt()) == [(None, None), (LOM, Margin.TOTAL)]


def test_another_players_character_answers_before_any_die(yard):
    versus = Versus(LOM, STRENGTH, SEDOY, STRENGTH)
    made = yard.do(versus, by=PLAYER[LOM])
    assert not rolls_of(made)
    assert [owed.character for owed in yard.system.owed(yard.world)] == [SEDOY]
    assert yard.refused(versus, by=PLAYER[LOM]) == AlreadyChallenged(SEDOY)
    assert yard.refused(AcceptChallenge(made.number), by=PLAYER[LOM]) == NotYours(SEDOY)
    answer = yard.do(AcceptChallenge(made.number), by=PLAYER[SEDOY], dice=[20, 60])
    assert answer.first(RollsCompared).winner == SEDOY
    assert yard.refused(AcceptChallenge(made.number), by=PLAYER[SEDOY]) == ChallengeClosed()


def test_either_side_or_a_death_calls_a_challenge_off(yard):
    for member in (PLAYER[LOM], PLAYER[SEDOY]):
        made = yard.do(Versus(LOM, STRENGTH, SEDOY, STRENGTH), by=PLAYER[LOM]).number
        assert yard.refused(DropChallenge(made), by=PLAYER[SHCHEGOL]) == NotYours(SEDOY)
        yard.do(DropChallenge(made), by=member)
    yard.do(Versus(LOM, STRENGTH, SEDOY, STRENGTH), by=PLAYER[LOM])
    yard.do(Kill(LOM))
    assert not yard.state.challenges


def test_a_player_cannot_oppose_themselves_the_helpless_or_a_player_in_secret(yard):
    def against(opponent):
        return Versus(LOM, STRENGTH, opponent, STRENGTH)

    yard.do(Wound((KABAN,), 3))
    assert yard.refused(against(LOM), by=PLAYER[LOM]) == AimedAtSelf()
    assert yard.refused(against(KABAN), by=PLAYER[LOM]) == Helpless(KABAN)
    assert yard.refused(Secretly(against(SEDOY)), by=PLAYER[LOM]) == CannotBeSecret()


@pytest.mark.parametrize(("ours", "theirs", "wound"), [(0, 0, 0), (20, 0, 0), (10, -45, -20)])
def test_opposed_odds_equal_an_enumeration_of_both_dice(yard, ours, theirs, wound):
    def rank(face, stat, penalty=0):
        return (face >= 90) - (face <= 10), face + stat + penalty, stat

    pairs = [(rank(a, ours, wound), rank(b, theirs)) for a, b in product(range(1, 101), repeat=2)]
    decided = [a > b for a, b in pairs if a != b]
    first = Roll(LOM, Stat.WITS, terms=(Term(STAT, ours), Term(WOUND, wound)))
    second = Roll(KABAN, Stat.WITS, terms=(Term(STAT, theirs),))
    assert opposed_odds(yard.world, first, second) == round(100 * sum(decided) / len(decided))
