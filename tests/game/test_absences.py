"""Who is away, and what a request to everyone makes of it."""

from datetime import timedelta

from domain.game.absences import ComeBack, GoAway, NotAway, NotYourAbsence, ReturnIsPast, is_away
from domain.game.requests import AWAY, NobodyCanAnswer
from domain.game.transfer import Import
from domain.game.undo import Undo
from domain.prison.checks import RequestCheck
from domain.prison.rolling import Attempt
from domain.prison.state import Stat

WEEK = timedelta(days=7)


def check(*who, everyone=True):
    return RequestCheck(who, Attempt(Stat.WITS), everyone=everyone)


def test_everyone_leaves_out_the_absent_until_their_date(story):
    story.do(GoAway(2, story.now + WEEK), by=2)
    request = story.do(check(1, 2)).events[0].request
    assert (request.characters, request.left_out) == ((2,), {1: AWAY})
    assert story.refused(check(1)) == NobodyCanAnswer({1: AWAY})
    assert story.do(check(1, everyone=False)).characters == {1}
    story.wait(days=7)
    assert story.do(check(1, 2)).characters == {1, 2}
    assert story.refused(ComeBack(2), by=2) == NotAway()


def test_an_absence_is_its_players_or_the_gms_to_declare(story):
    assert story.refused(GoAway(2), by=3) == NotYourAbsence()
    assert story.refused(GoAway(2, story.now), by=2) == ReturnIsPast()
    story.do(GoAway(2))
    assert story.refused(ComeBack(2), by=3) == NotYourAbsence()
    back = story.do(ComeBack(2), by=2)
    assert not is_away(story.world, 2, story.now)
    story.do(Undo(back.number))
    assert is_away(story.world, 2, story.now + 100 * WEEK)
    story.do(Import(9), by=9)
    assert not story.world.away
