"""Deadlines on the calendar. Each story starts on Friday 6 March at 21:00 in Moscow."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from domain.game.absences import GoAway
from domain.game.adjust import Adjust
from domain.game.alarms import DueExpired, DueReminded, first_alarm
from domain.game.dues import (
    ChooseQuietHours,
    ChooseUsualDue,
    DisownDue,
    DueOutOfReach,
    ExtendDue,
    NobodyOwes,
    RemoveDue,
    SetDue,
    WithDue,
)
from domain.game.lifecycle import ChooseTimeZone
from domain.game.post_requests import RequestPosts, SettlePosts
from domain.game.quiet_hours import QuietHours
from domain.game.refusals import GmOnly
from domain.game.requests import SkipAnswers
from domain.game.retirement import Retire
from domain.game.roll import BY_GM, Term
from domain.game.secrecy import Secretly
from domain.game.sessions import Pause, Resume
from domain.game.state import Pace
from domain.game.transfer import Import
from domain.game.undo import Undo
from domain.game.waits import REQUEST, Wait
from domain.prison.checks import AnswerCheck, RequestCheck
from domain.prison.health import Wound
from domain.prison.state import Move
from domain.stakes.betting import AnswerRequest, MakeStake, RequestStake
from domain.stakes.rerolls import REROLL
from domain.stakes.state import Stake
from tests.prison.yard import KABAN, LOM, PLAYER, SEDOY, Yard
from tests.stakes.party import RICK, RICKS_PLAYER, Party
from tests.support.story import GM

MOSCOW, HOUR = ZoneInfo("Europe/Moscow"), timedelta(hours=1)


def march(day, hour, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=MOSCOW)


def ask(yard, at, scene=0, words=""):
    action = yard.do(WithDue(RequestCheck((LOM, SEDOY)), at, words), scene=scene)
    return Wait(REQUEST, action.number)


def rings(story, **duration):
    """When, what and for whom."""
    return [
        (action.at, type(event), event.characters)
        for action in story.wait(**duration)
        for event in action.events
        if isinstance(event, DueReminded | DueExpired)
    ]


@pytest.mark.parametrize("pace", Pace)
def test_those_who_owe_are_reminded_once_and_then_the_gm_is_told(pace):
    yard = Yard(pace)
    wait = ask(yard, march(8, 21))
    yard.do(AnswerCheck(wait.id, LOM), by=PLAYER[LOM])
    before = yard.world
    assert rings(yard, days=9) == [
        (march(8, 18), DueReminded, (SEDOY,)),
        (march(8, 21), DueExpired, (SEDOY,)),
    ]
    assert (yard.state, yard.world.requests) == (before.system, before.requests)


@pytest.mark.parametrize(
    ("set_at", "due", "expected"),
    [
        (march(6, 21), march(7, 23, 59), [march(7, 20, 59), march(8, 9)]),
        (march(6, 21), march(8, 10), [march(7, 22), march(8, 10)]),
        (march(6, 21), march(8, 12), [march(8, 9), march(8, 12)]),
        (march(6, 21), march(8, 3), [march(7, 22), march(8, 9)]),
        (march(6, 23, 30), march(7, 11), [march(7, 9), march(7, 11)]),
        (march(6, 23, 30), march(7, 8), [march(7, 9)]),
        (march(7, 12), march(7, 14), [march(7, 14)]),
    ],
)
def test_nothing_rings_at_night(set_at, due, expected):
    yard = Yard()
    yard.now = set_at
    ask(yard, due)
    assert [at for at, *_ in rings(yard, days=3)] == expected


def test_quiet_hours_are_the_games_own_and_follow_its_zone():
    yard = Yard()
    ask(yard, march(8, 21))
    yard.do(ChooseTimeZone("Asia/Irkutsk"))  # Five hours on: the reminder would come at 23:00.
    assert first_alarm(yard.system, yard.game) == march(8, 17)
    yard.do(ChooseQuietHours(QuietHours(HOUR, HOUR)))
    assert [at for at, *_ in rings(yard, days=3)] == [march(8, 18), march(8, 21)]


def test_the_morning_comes_by_the_wall_clock_when_summer_time_starts():
    berlin = ZoneInfo("Europe/Berlin")
    night = datetime(2026, 3, 29, 1, tzinfo=berlin)
    assert QuietHours().later(night, "Europe/Berlin") == datetime(2026, 3, 29, 9, tzinfo=berlin)


def test_a_day_more_keeps_the_hour_when_summer_time_starts():
    yard, berlin = Yard(), ZoneInfo("Europe/Berlin")
    yard.do(ChooseTimeZone("Europe/Berlin"))
    wait = ask(yard, datetime(2026, 3, 28, 21, tzinfo=berlin))
    yard.do(ExtendDue(wait, 24 * HOUR))
    assert yard.world.dues[wait.key].at == datetime(2026, 3, 29, 21, tzinfo=berlin)


def test_after_an_outage_each_scene_rings_once_and_not_before_morning():
    yard = Yard()
    for day, scene in ((7, 1), (8, 1), (8, 2)):
        ask(yard, march(day, 20), scene)
    yard.now = march(10, 2)
    heard = [action for action in yard.wait(days=5) if action.first(DueExpired)]
    assert [(a.at, a.scene, len(a.events)) for a in heard] == [
        (march(10, 9), 1, 2),
        (march(10, 9), 2, 1),
    ]
    assert not any(action.first(DueReminded) for action in yard.log)


@pytest.mark.parametrize("stop", [Pause(), Import(GM)])
def test_a_pause_or_an_import_suspends_it(stop):
    yard = Yard()
    ask(yard, march(7, 21))
    yard.do(stop)
    assert rings(yard, days=3) == []
    yard.do(Resume())
    assert rings(yard, days=3) == [(march(9, 21), DueExpired, (LOM, SEDOY))]


def test_the_away_are_not_reminded_but_the_gm_hears_of_them():
    yard = Yard()
    ask(yard, march(7, 21))
    yard.do(GoAway(PLAYER[LOM]))
    assert [whom for *_, whom in rings(yard, days=2)] == [(SEDOY,), (LOM, SEDOY)]


def test_an_undone_answer_brings_the_deadline_back_but_not_the_reminder():
    yard = Yard()
    wait = ask(yard, march(7, 21))
    assert len(rings(yard, hours=22)) == 1
    first = yard.do(AnswerCheck(wait.id, LOM))
    yard.do(SkipAnswers(wait.id))
    assert first_alarm(yard.system, yard.game) is None
    assert yard.refused(ExtendDue(wait, HOUR)) == NobodyOwes()
    yard.do(Undo(first.number))
    assert rings(yard, days=2) == [(march(7, 21), DueExpired, (LOM,))]


def test_a_change_is_undone_like_any_action():
    yard = Yard()
    wait = ask(yard, march(7, 21))
    for change in (ExtendDue(wait, 24 * HOUR), SetDue(wait, march(9, 21)), RemoveDue(wait)):
        assert yard.refused(change, by=PLAYER[LOM]) == GmOnly()
        number = yard.do(change).number
        assert first_alarm(yard.system, yard.game) != march(7, 18)
        yard.do(Undo(number))
        assert first_alarm(yard.system, yard.game) == march(7, 18)
    assert yard.refused(SetDue(wait, march(6, 20))) == DueOutOfReach()
    yard.do(Undo(wait.id))
    assert yard.world.dues == {}


def test_disowned_words_go_to_the_reason_and_the_usual_deadline_applies():
    yard = Yard()
    yard.do(ChooseUsualDue(48 * HOUR))
    wait = ask(yard, march(7, 21), words="до субботы")
    yard.do(DisownDue(wait))
    assert yard.world.requests[wait.id].roll.reason == "до субботы"
    assert yard.world.dues[wait.key].at == march(8, 21)


def test_each_round_gets_the_usual_deadline_even_if_the_last_is_adjusted():
    yard = Yard()
    yard.do(ChooseUsualDue(24 * HOUR))
    yard.brawl(LOM, KABAN)
    yard.wait(minutes=30)
    played = yard.round({LOM: Move.ATTACK, KABAN: Move.WAIT}, dice=[20])
    assert first_alarm(yard.system, yard.game) == march(7, 18, 30)
    yard.do(Adjust(played.number, Term(BY_GM, 1)))
    yard.do(yard.move(KABAN, Move.WAIT))
    assert rings(yard, hours=22) == [(march(7, 18, 30), DueReminded, (LOM,))]


def test_settled_deadlines_do_not_pile_up_in_the_state():
    yard = Yard()
    for _ in range(30):
        yard.do(SkipAnswers(ask(yard, march(7, 21)).id))
    assert len(yard.world.dues) == 21


def test_a_post_is_owed_until_it_is_written_asked_for_again_or_its_author_is_gone():
    yard = Yard()
    yard.do(WithDue(RequestPosts((LOM,)), march(7, 15)))
    second = yard.do(WithDue(RequestPosts((LOM, SEDOY, KABAN)), march(7, 21))).number
    yard.do(SettlePosts(second, (SEDOY,)), by=PLAYER[SEDOY])
    yard.do(Retire(KABAN))
    assert rings(yard, hours=22) == [(march(7, 18), DueReminded, (LOM,))]


def test_a_reroll_is_owed_by_its_requests_deadline_and_a_secret_one_has_none():
    party = Party()
    secret = party.do(Secretly(MakeStake(RICK, Stake.BIG)), by=RICKS_PLAYER, dice=[30]).number
    assert party.refused(SetDue(Wait(REROLL, secret), march(7, 21))) == NobodyOwes()
    request = party.do(WithDue(RequestStake((RICK,), Stake.BIG), march(7, 21))).number
    party.do(AnswerRequest(request, RICK), by=RICKS_PLAYER, dice=[30])
    assert [whom for *_, whom in rings(party, days=2)] == [(RICK,), (RICK,)]


def test_the_dying_do_not_wait_for_the_morning():
    yard = Yard()
    yard.now = march(7, 2)
    ask(yard, march(7, 2, 10))
    yard.do(Wound((LOM,), 3))
    assert rings(yard, hours=1) == []
    assert not yard.game.character(LOM).alive
