from datetime import timedelta

import pytest

from domain.game import limits
from domain.game.deadlines import DeadlineNeared, DeadlinePassed, DeadlineQuestioned, Tick
from domain.game.refusals import NothingChanges, TooMany
from domain.game.sessions import ChoosePace, EndSession, Pause, Resume, StartSession
from domain.game.state import Pace
from domain.game.timers import (
    ApplyDeadline,
    BadDuration,
    DeadlineGone,
    ExtendDeadline,
    Rescue,
    SetTimer,
    SkipCrossesDeadlines,
    SkipTime,
)
from domain.prison.checks import Check
from domain.prison.health import Heal, Wound

LOM, SEDOY = 1, 2


def bleeding(story, who=LOM):
    story.do(Wound((who,), 3))
    (deadline,) = (each for each in story.world.deadlines.values() if each.character == who)
    return deadline.key, deadline.number


def alive(story, who=LOM):
    return story.world.characters[who].alive


def test_a_warning_comes_five_minutes_ahead_and_takes_no_number(story):
    bleeding(story)
    assert story.wait(minutes=24, seconds=59) == []
    (warning,) = story.wait(seconds=1)
    assert (warning.number, warning.first(DeadlineNeared).left) == (0, timedelta(minutes=5))


@pytest.mark.parametrize("stop", [Pause(), EndSession(), ChoosePace(Pace.BY_POST)])
def test_stopped_clocks_keep_what_was_left(story, stop):
    bleeding(story)
    story.wait(minutes=10)
    story.do(stop)
    assert story.wait(days=7) == []
    story.do(ChoosePace(Pace.LIVE) if isinstance(stop, ChoosePace) else Resume())
    story.wait(minutes=19, seconds=59)
    assert alive(story)
    story.wait(seconds=1)
    assert not alive(story)


def test_play_opens_a_session_but_only_a_gm_restarts_the_clocks(story):
    bleeding(story)
    story.do(EndSession())
    story.do(Check(SEDOY), by=3)
    assert (story.game.ledger.session.number, story.game.ledger.session.open) == (2, True)
    assert story.wait(hours=2) == []
    story.do(StartSession("Побег"))
    assert story.wait(minutes=30)[-1].first(DeadlinePassed)


@pytest.mark.parametrize(("late", "lives"), [(120, False), (121, True)])
def test_a_deadline_more_than_two_minutes_late_asks_the_gm(story, late, lives):
    bleeding(story)
    story.now += timedelta(minutes=30, seconds=late)
    judged = story.do(Tick(), by=None)
    assert (alive(story), bool(judged.first(DeadlineQuestioned))) == (lives, lives)
    assert story.refused(Tick(), by=None) == NothingChanges()


def test_the_gm_can_apply_a_late_deadline_or_give_ten_more_minutes(story):
    first, second = bleeding(story), bleeding(story, SEDOY)
    assert story.refused(ApplyDeadline(*first)) == DeadlineGone()
    story.now += timedelta(hours=3)
    story.wait()
    story.do(ApplyDeadline(*first))
    story.do(ExtendDeadline(*second, timedelta(minutes=10)))
    story.wait(minutes=9)
    assert (alive(story), alive(story, SEDOY)) == (False, True)
    story.wait(minutes=1)
    assert not alive(story, SEDOY)


def test_a_rescue_counts_once_however_late_it_is_recorded(story):
    deadline = bleeding(story)
    story.wait(days=3)
    story.do(Rescue(*deadline))
    assert alive(story) and story.world.characters[LOM].owner == 2
    assert story.refused(Rescue(*deadline)) == DeadlineGone()


def test_an_old_button_does_not_rule_on_a_new_deadline(story):
    old = bleeding(story)
    story.do(Heal((LOM,)))
    bleeding(story)
    assert story.refused(Rescue(*old)) == DeadlineGone()


def test_a_skip_for_one_character_spares_the_others_and_asks_first(story):
    bleeding(story), bleeding(story, SEDOY)
    night = SkipTime(timedelta(hours=8), (SEDOY,))
    assert isinstance(story.refused(night), SkipCrossesDeadlines)
    story.do(SkipTime(night.duration, night.characters, confirmed=True))
    assert (alive(story), alive(story, SEDOY)) == (True, False)


def test_a_gms_timer_only_rings_in_its_scene_however_late(story):
    story.do(SetTimer(timedelta(minutes=15), "обход"), scene=42)
    story.now += timedelta(hours=1)
    (rung,) = story.wait()
    assert (rung.scene, [type(event) for event in rung.events]) == (42, [DeadlinePassed])


def test_timers_and_durations_are_bounded(story):
    assert story.refused(SetTimer(timedelta())) == BadDuration()
    assert story.refused(SkipTime(timedelta(days=366))) == BadDuration()
    for _ in range(limits.TIMERS):
        story.do(SetTimer(timedelta(hours=1)))
    assert story.refused(SetTimer(timedelta(hours=1))) == TooMany("timers", 100)
