from datetime import timedelta

from domain.game.adjust import Adjust
from domain.game.characters import Kill
from domain.game.deadlines import DeadlineQuestioned
from domain.game.fold import HistoryCorrected, Past
from domain.game.refusals import GmOnly, NoSuchAction
from domain.game.roll import BY_GM, Term
from domain.game.rolls import rolls_of
from domain.game.secrecy import Reveal, Secretly
from domain.game.sessions import Pause
from domain.game.things import ChangeThings
from domain.game.undo import (
    AlreadyUndone,
    CorrectedSince,
    HasDependants,
    MixedAudiences,
    NotUndoable,
    RestsOnCorrected,
    Undo,
    UndoSeveral,
)
from domain.prison.attacks import Attack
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


def plus(value):
    return Term(BY_GM, value)


def test_an_adjustment_takes_those_that_were_added_to_it(story):
    roll = story.do(Check(SEDOY), dice=[30]).number
    first, second = story.do(Adjust(roll, plus(10))), story.do(Adjust(roll, plus(30)))
    story.do(Kill(SEDOY))
    assert story.refused(Undo(first.number)) == HasDependants((second,))
    story.do(Undo(first.number, along=1))
    assert rolls_of(story.do(Adjust(roll, plus(5))))[0].total == 35


def test_a_restored_adjustment_takes_one_that_was_made_without_it(story):
    roll = story.do(Check(SEDOY), dice=[30]).number
    undo = story.do(Undo(story.do(Adjust(roll, plus(10))).number))
    instead = story.do(Adjust(roll, plus(30)))
    assert story.refused(Undo(undo.number)) == HasDependants((instead,))


def test_an_action_that_was_ruled_again_is_still_reached_by_its_number(story):
    blow = story.do(Attack(SEDOY, LOM), dice=[30]).number
    first, second = story.do(Adjust(blow, plus(5))), story.do(Adjust(blow, plus(6)))
    assert rolls_of(second)[0].total == 41
    assert story.refused(Undo(first.number)) == HasDependants((second,))
    back = story.do(Undo(first.number, along=1)).first(HistoryCorrected)
    assert back == HistoryCorrected(undone=(second.number,), restored=(blow,))
    third = story.do(Adjust(blow, plus(7)))
    gone = story.do(Undo(blow, along=1)).first(HistoryCorrected)
    assert gone == HistoryCorrected(undone=(third.number,))


def test_a_secret_roll_is_revealed_as_it_was_adjusted(story):
    roll = story.do(Secretly(Check(SEDOY)), dice=[30]).number
    story.do(Adjust(roll, plus(30)))
    assert rolls_of(story.do(Reveal(roll)))[0].total == 60


def test_a_roll_is_listed_only_if_its_own_numbers_changed(story):
    def doubted(number, along=0):
        return story.do(Undo(number, along)).first(HistoryCorrected).doubtful

    authority = story.do(ChangeAuthority((LOM,), 1)).number
    wound = story.do(Wound((LOM,))).number
    story.do(Heal((LOM,)))
    story.do(Check(LOM))
    assert doubted(authority) == doubted(wound, along=1) == ()
    wound = story.do(Wound((LOM,))).number
    roll = story.do(Check(LOM)).number
    assert doubted(wound) == (roll,)
    assert doubted(story.log[-1].number) == ()


def test_an_adjustment_that_deals_the_same_wound_doubts_no_roll(story):
    blow = story.do(Attack(SEDOY, LOM), dice=[60, 60]).number
    roll = story.do(Check(LOM)).number
    assert story.do(Adjust(blow, plus(5), 0)).first(HistoryCorrected).doubtful == ()
    story.do(Undo(story.log[-1].number))
    assert story.do(Adjust(blow, plus(-30), 0)).first(HistoryCorrected).doubtful == (roll,)


def test_a_range_takes_what_stands_in_it(story):
    first = story.do(Wound((LOM,))).number
    pause = story.do(Pause()).number
    story.do(Undo(story.do(Wound((SEDOY,))).number))
    last = story.do(Wound((LOM,))).number
    assert story.refused(UndoSeveral(((first, first), (pause, pause)))) == NotUndoable(pause)
    assert story.refused(UndoSeveral(((first, 99),))) == NoSuchAction(99)
    undo = story.do(UndoSeveral(((first, last),), reason="опечатка"))
    assert undo.events == (HistoryCorrected(undone=(first, last), reason="опечатка"),)


def test_a_secret_is_not_undone_with_what_others_know_of(story):
    wound = story.do(Wound((LOM,))).number
    story.do(Secretly(ChangeThings(LOM, ("заточка",))), by=2)
    story.do(Secretly(ChangeThings(SEDOY, ("ключ",))), by=3)
    assert story.refused(UndoSeveral(((wound, wound), (-1, -1)))) == MixedAudiences()
    assert story.refused(UndoSeveral(((-1, -2),))) == MixedAudiences()
