from datetime import timedelta

from domain.game.characters import Kill
from domain.game.deadlines import DeadlineQuestioned
from domain.game.fold import HistoryCorrected, Past
from domain.game.refusals import GmOnly, NoSuchAction
from domain.game.secrecy import Secretly
from domain.game.sessions import Pause
from domain.game.things import ChangeThings
from domain.game.undo import (
    AlreadyUndone,
    CorrectedSince,
    HasDependants,
    NotUndoable,
    RestsOnCorrected,
    Undo,
)
from domain.prison.authority import ChangeAuthority
from domain.prison.checks import Check
from domain.prison.health import Heal, Wound
from domain.prison.sheets import WriteSheet

LOM, SEDOY = 1, 2


def test_an_undo_takes_the_consequences_too(story):
    before = story.world
    wound = story.do(Wound((LOM,), 3))
    story.do(Undo(wound.number))
    assert story.world == before
    assert story.wait(hours=1) == []


def test_undoing_an_undo_restores(story):
    wound = story.do(Wound((LOM,), 3))
    wounded = story.world
    undo = story.do(Undo(wound.number))
    assert story.refused(Undo(wound.number)) == AlreadyUndone(wound.number, undo.number)
    story.do(Undo(undo.number))
    assert story.world == wounded
    assert story.refused(Undo(undo.number)) == CorrectedSince()
    story.do(Undo(wound.number))
    assert story.refused(Undo(undo.number)) == CorrectedSince()


def test_dependants_are_shown_first_and_go_with_it(story):
    first = story.do(Wound((LOM,)))
    story.do(ChangeAuthority((LOM,), 1))
    story.do(Wound((SEDOY,)))
    second = story.do(Wound((LOM,)))
    assert story.refused(Undo(first.number)) == HasDependants((second,))
    story.do(Undo(first.number, along=1))
    lom, sedoy = story.state.sheet(LOM), story.state.sheet(SEDOY)
    assert (lom.health, lom.authority, sedoy.health) == (0, 1, -1)


def test_consent_does_not_cover_a_dependant_that_came_after_the_question(story):
    first = story.do(Wound((LOM,)))
    story.do(Wound((LOM,)))
    story.do(Heal((LOM,)))
    assert len(story.refused(Undo(first.number, along=1)).dependants) == 2


def test_a_roll_that_only_used_the_penalty_is_listed_and_stays(story):
    wound = story.do(Wound((LOM,)))
    roll = story.do(Check(LOM))
    story.do(Check(SEDOY))
    correction = story.do(Undo(wound.number)).first(HistoryCorrected)
    assert correction == HistoryCorrected(undone=(wound.number,), doubtful=(roll.number,))


def test_undoing_a_death_takes_the_players_next_character(story):
    death = story.do(Kill(LOM))
    heir = story.do(WriteSheet(("Щегол",)), by=2)
    assert story.refused(Undo(death.number)) == HasDependants((heir,))
    story.do(Undo(death.number, along=1))
    assert story.world.played_by(2).name == "Лом"
    assert story.game.character(4).name == "Щегол"


def test_restoring_shows_what_has_been_done_in_its_place(story):
    undo = story.do(Undo(story.do(Wound((LOM,), 2)).number))
    instead = story.do(Wound((LOM,)))
    assert story.refused(Undo(undo.number)) == HasDependants((instead,))
    story.do(Undo(undo.number, along=1))
    assert story.state.sheet(LOM).health == -2


def test_nothing_is_restored_onto_what_has_since_been_undone(story):
    first, second = story.do(Wound((LOM,))), story.do(Wound((LOM,)))
    undo = story.do(Undo(second.number))
    story.do(Undo(first.number))
    assert story.refused(Undo(undo.number)) == RestsOnCorrected(second.number, first.number)


def test_a_deadline_that_comes_back_overdue_asks_the_gm(story):
    story.do(Wound((LOM,), 3))
    death = story.wait(minutes=30)[-1]
    story.now += timedelta(seconds=10)
    assert story.do(Undo(death.number)).first(DeadlineQuestioned)
    assert story.wait(hours=5) == []
    assert story.world.characters[LOM].alive


def test_the_past_honours_only_the_undos_made_by_then(story):
    story.do(Undo(story.do(Wound((LOM,))).number))
    then = Past(story.system.new_game(), tuple(story.log[:-1])).fold()
    assert then.world.system.sheet(LOM).health == -1


def test_undoing_a_secret_is_a_secret(story):
    hidden = story.do(Secretly(ChangeThings(LOM, ("заточка",))), by=2)
    undo = story.do(Undo(hidden.number))
    assert (undo.number, undo.confidant) == (-2, 2)


def test_what_cannot_be_undone_is_refused(story):
    pause, wound = story.do(Pause()), story.do(Wound((LOM,)))
    assert story.refused(Undo(pause.number)) == NotUndoable(pause.number)
    assert story.refused(Undo(99)) == NoSuchAction(99)
    assert story.refused(Undo(wound.number), by=2) == GmOnly()
