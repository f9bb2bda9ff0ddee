import hmac
from collections import Counter
from hashlib import sha256

from domain.game.dice import face_of
from domain.game.events import PUBLIC
from domain.game.fairness import DiceCommitted, DiceRevealed, RevealDice
from domain.game.rolls import RollFreeDice, RollMade
from domain.game.secrecy import Secretly
from domain.game.sessions import EndSession
from domain.game.undo import Undo
from domain.game.visibility import view_action

D100 = RollFreeDice(((1, 100),))


def die_of(action):
    return action.first(RollMade).roll.dice[0]


def test_a_face_is_the_documented_hmac_of_its_index():
    digest = hmac.new(b"seed", b"7:0", sha256).digest()
    assert face_of("seed", 7, 100) == int.from_bytes(digest[:4], "big") % 100 + 1


def test_a_draw_that_would_favour_low_faces_is_made_again():
    sides = 2**31 + 1  # Nearly half of all draws are past the last whole multiple.

    def draw(index, attempt):
        return int.from_bytes(hmac.digest(b"seed", f"{index}:{attempt}".encode(), "sha256")[:4])

    index = next(i for i in range(99) if draw(i, 0) >= sides > draw(i, 1))
    assert face_of("seed", index, sides) == draw(index, 1) + 1


def test_every_face_comes_about_equally_often():
    counts = Counter(face_of("seed", index, 100) for index in range(20_000))
    assert set(counts) == set(range(1, 101))
    # The 99.9th percentile of chi-squared with 99 degrees of freedom.
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 148.2


def test_closing_a_session_reveals_the_secret_behind_its_dice_and_commits_the_next(story):
    committed = story.log[0].first(DiceCommitted).public
    die = die_of(story.do(D100))
    closing = story.do(EndSession())
    seed = closing.first(DiceRevealed).seed
    assert sha256(seed.encode()).hexdigest() == committed
    assert die.face == face_of(seed, die.index, 100)
    assert closing.first(DiceCommitted).public != committed
    assert seed not in story.seeds.values()


def test_secret_rolls_have_their_own_counter_and_only_gms_get_their_secret(story):
    first = die_of(story.do(D100))
    story.do(Secretly(D100))
    assert die_of(story.do(D100)).index == first.index + 1
    revealed = story.do(RevealDice())
    assert [each.secret for each in revealed.all(DiceRevealed)] == [False, True]
    seen = view_action(story.game, revealed, PUBLIC)
    assert [each.secret for each in seen.all(DiceRevealed)] == [False]


def test_an_undo_does_not_rewind_the_dice_or_the_numbers(story):
    rolled = story.do(D100)
    story.do(Undo(rolled.number))
    again = story.do(D100)
    assert (again.number, die_of(again).index) == (rolled.number + 2, die_of(rolled).index + 1)


def test_free_dice_add_and_subtract(story):
    roll = story.do(RollFreeDice(((2, 6), (-1, 4)), (15, -20)), dice=[3, 5, 2]).events[0].roll
    assert (roll.total, roll.verdict, roll.character) == (1, None, None)
