"""Sides, and moves that are made only because somebody chose them."""

from dataclasses import replace

import pytest

from domain.game.characters import Kill, Role
from domain.game.events import PUBLIC
from domain.game.fold import Past
from domain.game.refusals import GmOnly
from domain.game.undo import Undo
from domain.game.visibility import view_action
from domain.prison.fights import ChangeSides, Ending, FightEnded, JoinFight, StartFight
from domain.prison.health import Wound
from domain.prison.picks import AlreadyOrdered, FightUntilWound, SkipPicks, TappedTwice
from domain.prison.rounds import RoundPlayed
from domain.prison.sheets import WriteSheet
from domain.prison.sides import OneSideOnly, OnTwoSides
from domain.prison.state import Move, Pick
from tests.prison.yard import KABAN, LOM, PLAYER, SEDOY, SHCHEGOL

ATTACK, WAIT = Move.ATTACK, Move.WAIT
GROMOV = 5


@pytest.fixture(autouse=True)
def gromov(yard):
    yard.do(WriteSheet(("Громов",), role=Role.NPC))


@pytest.mark.parametrize(
    ("fighters", "newcomer", "sides"),
    [
        ((LOM, KABAN, SEDOY), GROMOV, ((LOM, SEDOY), (KABAN, GROMOV))),
        ((LOM, KABAN), SEDOY, ((LOM, SEDOY), (KABAN,))),
        ((LOM, SEDOY), SHCHEGOL, ((LOM,), (SEDOY,), (SHCHEGOL,))),
        ((KABAN, GROMOV), LOM, ((KABAN,), (GROMOV,), (LOM,))),
    ],
)
def test_players_stand_against_npcs_or_each_alone_and_a_newcomer_with_their_kind(
    yard, fighters, newcomer, sides
):
    yard.do(JoinFight(yard.brawl(*fighters), (newcomer,)))
    assert yard.fight.sides == sides


@pytest.mark.parametrize(
    ("groups", "sides"),
    [
        (((LOM,), (SEDOY,)), ((LOM, SHCHEGOL), (SEDOY,), (KABAN, GROMOV))),
        (((SEDOY, KABAN), (LOM,)), ((LOM, SHCHEGOL), (SEDOY, KABAN, GROMOV))),
        (((LOM, KABAN), (SEDOY, SHCHEGOL, GROMOV)), ((LOM, KABAN), (SEDOY, SHCHEGOL, GROMOV))),
    ],
)
def test_the_gm_changes_sides_and_the_unnamed_stay_where_they_were(yard, groups, sides):
    fight = yard.brawl(LOM, SEDOY, SHCHEGOL, KABAN, GROMOV)
    before = yard.fight
    changed = yard.do(ChangeSides(fight, groups))
    assert yard.fight.sides == sides
    yard.do(Undo(changed.number))
    assert yard.fight == before


def test_sides_that_cannot_be_are_refused_and_a_player_changes_none(yard):
    assert yard.refused(StartFight((LOM, KABAN), ((LOM,), (LOM, KABAN)))) == OnTwoSides(LOM)
    fight = yard.brawl(LOM, SEDOY, KABAN)
    assert yard.refused(ChangeSides(fight, ((LOM, SEDOY, KABAN),))) == OneSideOnly()
    split = ((LOM, SHCHEGOL), (SEDOY,))
    assert yard.refused(ChangeSides(fight, split), by=PLAYER[LOM]) == GmOnly()
    assert yard.refused(JoinFight(fight, (SHCHEGOL,), split), by=PLAYER[SHCHEGOL]) == GmOnly()


def test_a_blow_goes_to_the_only_enemy_and_to_an_ally_only_by_name(yard):
    yard.brawl(LOM, SEDOY, KABAN)
    played = yard.round({LOM: ATTACK, SEDOY: (ATTACK, LOM), KABAN: WAIT}, [20, 20])
    assert [pick.target for pick in played.first(RoundPlayed).picks.values()] == [KABAN, LOM, None]


def test_a_fight_ends_when_one_side_is_left(yard):
    yard.brawl(LOM, SEDOY, KABAN)
    assert yard.do(Kill(KABAN)).first(FightEnded).why is Ending.NO_TARGETS


def test_a_fight_from_a_log_without_sides_goes_on_with_each_alone(yard):
    yard.brawl(LOM, SEDOY, KABAN)
    started = replace(yard.log[-1].events[0], sides=())
    yard.log[-1] = replace(yard.log[-1], events=(started,))
    yard.game = yard.past.fold()
    yard.do(Kill(KABAN))
    yard.round({LOM: ATTACK, SEDOY: WAIT}, [70, 70])
    assert yard.sheet(SEDOY).health == -1


def test_until_a_wound_waits_for_those_with_no_move_and_then_repeats_what_was_chosen(yard):
    fight = yard.brawl(LOM, SEDOY, KABAN)
    assert not yard.do(FightUntilWound(fight, 1)).first(RoundPlayed)
    assert yard.refused(FightUntilWound(fight, 1)) == AlreadyOrdered()
    run = yard.round({LOM: ATTACK, SEDOY: WAIT, KABAN: WAIT}, [20, 70, 70])
    chosen = {LOM: Pick(ATTACK, KABAN), SEDOY: Pick(WAIT), KABAN: Pick(WAIT)}
    assert [played.picks for played in run.all(RoundPlayed)] == [chosen, chosen]


def test_until_a_wound_stops_at_a_move_that_cannot_be_repeated(yard):
    yard.do(FightUntilWound(yard.brawl(LOM, KABAN), 1))
    run = yard.round({LOM: Move.GRAPPLE, KABAN: ATTACK}, [20, 70, 20])
    assert len(list(run.all(RoundPlayed))) == 1


@pytest.mark.parametrize(
    "change",
    [lambda _: Kill(GROMOV), lambda fight: ChangeSides(fight, ((LOM, GROMOV), (KABAN,)))],
)
def test_a_blow_at_one_who_is_gone_or_now_an_ally_is_not_repeated(yard, change):
    fight = yard.brawl(LOM, KABAN, GROMOV)
    yard.round({LOM: (ATTACK, GROMOV), KABAN: WAIT, GROMOV: WAIT}, [20])
    yard.do(change(fight))
    yard.do(FightUntilWound(fight, 2))
    assert yard.state.yet_to_pick(yard.fight) == (LOM,)


def test_neither_a_skip_nor_the_flight_of_one_who_now_limps_is_repeated(yard):
    fight = yard.brawl(LOM, SEDOY, KABAN)
    yard.do(yard.move(LOM, Move.FLEE))
    yard.do(yard.move(KABAN, ATTACK, LOM))
    yard.do(SkipPicks(fight, 1), dice=[20, 70, 20, 20])
    yard.do(Wound((LOM,), 2))
    yard.do(FightUntilWound(fight, 2))
    assert yard.state.yet_to_pick(yard.fight) == (LOM, SEDOY)


def test_a_pick_that_a_players_log_did_not_keep_is_asked_again(yard):
    yard.brawl(LOM, KABAN)
    yard.do(yard.move(LOM, ATTACK))
    yard.log = [view_action(yard.game, action, PUBLIC) for action in yard.log]
    yard.game = Past(yard.system.new_game(), tuple(yard.log)).fold()
    yard.do(yard.move(KABAN, ATTACK))
    assert (yard.fight.round, yard.state.yet_to_pick(yard.fight)) == (1, (LOM,))


def test_the_tap_that_completed_a_round_is_not_the_next_rounds_pick_when_doubled(yard):
    def tap():
        return replace(yard.move(LOM, ATTACK), tapped=True)

    yard.brawl(LOM, KABAN)
    yard.do(yard.move(KABAN, WAIT))
    yard.do(tap(), by=PLAYER[LOM], dice=[20])
    yard.wait(seconds=1)
    assert yard.refused(tap(), by=PLAYER[LOM]) == TappedTwice()
    yard.wait(seconds=1)
    yard.do(tap(), by=PLAYER[LOM])
