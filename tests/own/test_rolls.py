"""Rolls, their consequences, rerolls, requests, contests and adjustments, on the pure rules."""

from datetime import timedelta

from domain.game.adjust import Adjust
from domain.game.characters import Unveil
from domain.game.events import PUBLIC
from domain.game.fold import HistoryCorrected
from domain.game.roll import BY_GM, Term
from domain.game.rolls import rolls_of
from domain.game.secrecy import Secretly
from domain.game.undo import HasDependants, Undo
from domain.game.visibility import view_action
from domain.own.checks import AnswerCheck, Check, RequestCheck
from domain.own.contests import AcceptChallenge, OutcomesCompared, Versus
from domain.own.editions import AdoptRules
from domain.own.rerolls import CannotPay, NothingToReroll, Reroll, RolledSince, RuleChanged
from domain.own.rolling import Attempt
from domain.own.rulebook.refusals import NeedsDifficulty, TakesNoModifier
from domain.own.sheets import EditSheet, Entries, WriteSheet
from domain.own.tracks import SetTrack, ShiftTrack
from domain.prison import checks as prison_checks
from domain.prison import rolling as prison_rolling
from domain.prison.health import Wound
from domain.prison.state import Stat
from tests.own.rulebook.books import PRISON_FILE
from tests.own.station import BERTA, BERTAS_PLAYER, FILE, GHOST, RICK, RICKS_PLAYER, Station
from tests.prison.yard import LOM, Yard
from tgbot.own.reading.book import read_rulebook

LOOK, HORROR = Attempt("проверка", "Внимательность"), Attempt("ужас")


def outcome(action, place=0):
    return rolls_of(action)[place].judgement.outcome


def test_the_prison_as_a_file_plays_like_the_coded_one():
    coded, written = Yard(), Station(PRISON_FILE)
    strength = coded.state.sheet(LOM).stat(Stat.STRENGTH)
    written.do(WriteSheet(("Лом",), Entries({"Силище": strength})))
    ours = Check(1, Attempt("проверка", "Силище", (), 60))
    theirs = prison_checks.Check(LOM, prison_rolling.Attempt(Stat.STRENGTH, 60))
    for _ in range(3):
        for face in range(1, 101):
            (one,), (other,) = (
                rolls_of(game.do(check, dice=[face]))
                for game, check in ((written, ours), (coded, theirs))
            )
            assert (one.total, one.verdict) == (other.total, other.verdict)
        coded.do(Wound((LOM,)))
        written.do(ShiftTrack((1,), "Здоровье", -1))
    for game, who in ((coded, LOM), (written, 1)):
        assert [each.due for each in game.world.deadlines.values()] == [timedelta(minutes=30)]
        game.wait(minutes=30)
        assert not game.world.characters[who].alive


def test_what_the_rules_refuse_is_refused_before_any_die(station):
    assert station.refused(Check(RICK, Attempt("ремонт"))) == NeedsDifficulty("ремонт")
    assert station.refused(Check(RICK, Attempt("драка", "", (1,)))) == TakesNoModifier("драка")
    station.do(EditSheet(RICK, Entries({"Хватка": 101})))
    station.refused(Versus(BERTA, Attempt("драка"), RICK))
    station.refused(RequestCheck((BERTA, RICK), Attempt("драка")))
    station.do(RequestCheck((BERTA, RICK), Attempt("драка"), everyone=True))
    assert [each.characters for each in station.world.requests.values()] == [(BERTA,)]


def test_a_pool_of_no_dice_comes_to_nothing(station):
    station.do(EditSheet(RICK, Entries({"Сила": 5})))
    (roll,) = rolls_of(station.do(Check(RICK, Attempt("драка"))))
    assert (roll.dice, roll.total, roll.judgement.outcome) == ((), 0, "Промах")


def test_a_reroll_is_paid_keeps_its_terms_and_takes_the_consequences_back(station):
    failure = station.do(Check(RICK, HORROR), dice=[61, 3])
    assert station.number(RICK, "Нервы") == 9
    station.do(SetTrack((RICK,), "Здоровье", 4))
    second = station.do(Reroll(failure.number), RICKS_PLAYER, dice=[99, 1])
    assert station.number(RICK, "Нервы") == 11
    assert station.refused(Reroll(failure.number)) == RolledSince(RICK)
    assert outcome(station.do(Reroll(second.number), dice=[60])) == "Спокойствие"
    assert (station.number(RICK, "Нервы"), station.number(RICK, "Удача")) == (12, 0)
    assert station.refused(Reroll(station.log[-1].number)) == NothingToReroll()
    last = station.do(Check(RICK, LOOK), dice=[99])
    assert station.refused(Reroll(last.number)) == CannotPay(RICK, "Удача")
    assert isinstance(station.refused(Undo(failure.number)), HasDependants)


def test_a_reroll_revises_the_answer_to_a_request(station):
    asked = station.do(RequestCheck((RICK, BERTA), LOOK)).number
    answer = station.do(AnswerCheck(asked, RICK), RICKS_PLAYER, dice=[90])
    again = station.do(Reroll(answer.number), RICKS_PLAYER, dice=[60])
    station.do(Adjust(again.number, Term(BY_GM, 10)))
    assert station.world.requests[asked].answers[RICK].judgement.outcome == "Успех"
    assert station.number(RICK, "Удача") == 1


def test_an_adjustment_rules_by_the_rules_and_the_sheet_of_its_time(station):
    failure = station.do(Check(RICK, HORROR), dice=[70, 3])
    assert outcome(station.do(Adjust(failure.number, Term(BY_GM, 5)))) == "Дрожь"
    assert station.number(RICK, "Нервы") == 9
    assert station.game.ledger.public_dice.cast == 2
    station.do(SetTrack((RICK,), "Здоровье", 4))
    harsher = FILE.replace("Спокойствие: итог <= значение", "Спокойствие: итог <= значение / 2")
    station.do(AdoptRules(read_rulebook(harsher), station.state.edition))
    assert station.refused(Reroll(failure.number)) == RuleChanged()
    assert outcome(station.do(Adjust(failure.number, Term(BY_GM, 5)))) == "Спокойствие"
    assert station.number(RICK, "Нервы") == 12


def test_undoing_a_wound_lists_the_rolls_that_it_hindered(station):
    wound = station.do(SetTrack((RICK,), "Здоровье", 5))
    hindered = station.do(Check(RICK, LOOK), dice=[50])
    station.do(Check(RICK, Attempt("драка")))
    assert outcome(hindered) == "Провал"
    assert station.do(Undo(wound.number)).first(HistoryCorrected).doubtful == (hindered.number,)


def test_the_better_outcome_wins_a_contest_and_equal_ones_tie(station):
    contest = Versus(RICK, LOOK, BERTA, "Сила")
    for dice, winner in (([55, 10], BERTA), ([55, 41], RICK), ([14, 40], None)):
        assert station.do(contest, dice=dice).first(OutcomesCompared).winner == winner
    assert station.refused(Reroll(station.log[-2].number)) == NothingToReroll()
    challenge = station.do(Versus(RICK, HORROR, BERTA), RICKS_PLAYER).number
    station.refused(AcceptChallenge(challenge), RICKS_PLAYER)
    played = station.do(AcceptChallenge(challenge), BERTAS_PLAYER, dice=[10, 50, 4])
    assert station.number(BERTA, "Нервы") == 4
    adjusted = station.do(Adjust(played.number, Term(BY_GM, 10), 1))
    assert adjusted.first(OutcomesCompared).winner is None
    assert (station.number(BERTA, "Нервы"), station.state.challenges) == (8, {})


def test_a_secret_roll_leaves_the_sheet_alone(station):
    before = station.world
    secret = station.do(Secretly(Check(RICK, HORROR)), RICKS_PLAYER, dice=[99])
    assert (outcome(secret), station.world) == ("Дрожь", before)
    for number in (secret.number, -9):
        assert station.refused(Reroll(number), BERTAS_PLAYER) == NothingToReroll()


def test_a_hidden_characters_pool_is_cast_with_the_secret_dice(station):
    action = station.do(Check(GHOST, Attempt("драка")), dice=[1, 2, 6])
    station.do(Unveil(GHOST))
    (seen,) = rolls_of(view_action(station.game, action, PUBLIC))
    assert (seen.dice, seen.judgement.outcome) == ((), "Удар")
    assert station.game.ledger.public_dice.cast == 0
