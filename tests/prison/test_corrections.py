"""Undoing and adjusting, and what stays secret."""

from domain.game.adjust import Adjust
from domain.game.characters import Role
from domain.game.events import GM as GM_VIEW
from domain.game.events import PUBLIC, Viewer
from domain.game.roll import BY_GM, Term, Verdict
from domain.game.rolls import RollMade, rolls_of
from domain.game.secrecy import Reveal, Secretly
from domain.game.undo import HasDependants, Undo
from domain.game.visibility import view_action, view_game
from domain.prison.attacks import Attack
from domain.prison.authority import Dispute, DisputeAuthority
from domain.prison.challenges import AcceptChallenge, Versus
from domain.prison.checks import AnswerCheck, Check
from domain.prison.contests import RollsCompared
from domain.prison.health import Wound
from domain.prison.offences import Accuse, ChangeStrikes
from domain.prison.picks import FightUntilWound
from domain.prison.rolling import Attempt
from domain.prison.sheets import Entries, WriteSheet
from domain.prison.state import Caste, Move, Offence, Pick, Sheet, Stat, Weapon
from domain.prison.weapons import GiveWeapon, Unarmed, WeaponDrawn
from tests.prison.yard import KABAN, LOM, PLAYER, SEDOY

ATTACK = Move.ATTACK
PLUS_10 = Term(BY_GM, 10)


def seen(yard, viewer):
    return view_game(yard.system, yard.game, viewer).world.system


def test_undoing_a_round_takes_its_wounds_and_reopens_every_pick(yard):
    yard.brawl(LOM, KABAN)
    played = yard.round({LOM: ATTACK, KABAN: ATTACK}, [60, 60, 20]).number
    yard.do(yard.move(LOM, Move.FLEE))
    undo = yard.do(Undo(played)).number
    assert (yard.fight.round, yard.fight.picks, yard.sheet(KABAN).health) == (1, {}, 0)
    yard.do(Undo(undo))
    assert (yard.fight.round, yard.fight.picks, yard.sheet(KABAN).health) == (2, {}, -1)


def test_undoing_a_weapon_takes_the_blows_that_it_dealt(yard):
    yard.arm(LOM, damage=3)
    blow = yard.do(Attack(LOM, KABAN), dice=[60, 60])
    yard.do(Attack(SEDOY, LOM), dice=[20])
    assert yard.refused(Undo(blow.number - 1)) == HasDependants((blow,))


def test_an_adjusted_check_keeps_its_die(yard):
    check = yard.do(Check(LOM), dice=[45]).number
    (roll,) = rolls_of(yard.do(Adjust(check, PLUS_10)))
    assert (roll.face, roll.total, roll.verdict) == (45, 55, Verdict.SUCCESS)


def test_an_adjusted_wriggle_takes_back_the_zashkvar(yard):
    yard.do(ChangeStrikes((LOM,), Offence.ZAPADLO, 2))
    request = yard.do(Accuse((LOM,), Offence.ZAPADLO)).number
    answer = yard.do(AnswerCheck(request, LOM), dice=[65]).number
    assert not yard.do(Adjust(answer, PLUS_10)).first(RollMade)
    assert yard.sheet(LOM) == Sheet(zapadlo=2) and not yard.world.requests


def test_an_adjusted_dispute_turns_the_other_way(yard):
    dispute = yard.do(DisputeAuthority(LOM, Dispute.RAISE_OR_LOWER), dice=[45]).number
    yard.do(Adjust(dispute, PLUS_10))
    assert yard.sheet(LOM).authority == 1


def test_an_adjusted_opposed_roll_may_change_its_winner(yard):
    challenge = yard.do(Versus(LOM, Attempt(), SEDOY, Attempt()), by=PLAYER[LOM]).number
    answer = yard.do(AcceptChallenge(challenge), dice=[45, 50]).number
    assert yard.do(Adjust(answer, PLUS_10, 0)).first(RollsCompared).winner == LOM
    assert not yard.state.challenges


def test_an_adjusted_miss_casts_only_the_die_that_it_lacked(yard):
    yard.brawl(LOM, KABAN)
    played = yard.round({LOM: ATTACK, KABAN: ATTACK}, [45, 20]).number
    again = yard.do(Adjust(played, PLUS_10, 0), dice=[70])
    assert [roll.face for roll in rolls_of(again)] == [45, 70, 20]
    assert (yard.fight.round, yard.sheet(KABAN).health) == (2, -1)


def test_an_adjusted_run_of_rounds_goes_on_to_its_new_first_wound(yard):
    yard.do(FightUntilWound(yard.brawl(LOM, KABAN), 1))
    run = yard.round({LOM: Move.ATTACK, KABAN: Move.ATTACK}, [55, 55, 20]).number
    yard.do(Adjust(run, Term(BY_GM, -10), 1), dice=[20, 60, 60])
    assert (yard.fight.round, yard.sheet(LOM).health, yard.sheet(KABAN).health) == (3, -1, 0)


def test_a_pick_is_seen_by_its_player_and_the_gms_alone(yard):
    fight = yard.brawl(LOM, SEDOY)
    action = yard.do(yard.move(LOM, Move.FLEE), by=PLAYER[LOM])
    flight = Pick(Move.FLEE)
    views = {
        PUBLIC: None,
        Viewer(PLAYER[SEDOY]): None,
        Viewer(PLAYER[LOM]): flight,
        GM_VIEW: flight,
    }
    for viewer, pick in views.items():
        assert view_action(yard.game, action, viewer).events[0].pick == pick
        assert seen(yard, viewer).fights[fight].picks == {LOM: pick}


def test_a_secret_weapon_is_hidden_until_it_is_used(yard):
    given = yard.do(Secretly(GiveWeapon(LOM, Weapon("заточка", damage=2))))
    assert view_action(yard.game, given, Viewer(PLAYER[SEDOY])) is None
    assert not seen(yard, PUBLIC).stashes and seen(yard, Viewer(PLAYER[LOM])).stashes
    yard.brawl(LOM, KABAN)
    assert yard.refused(yard.move(KABAN, Move.DISARM)) == Unarmed(LOM)
    assert yard.round({LOM: ATTACK, KABAN: Move.WAIT}, [50, 50]).first(WeaponDrawn)
    assert yard.sheet(KABAN).health == -2
    assert seen(yard, PUBLIC).in_hand(LOM).name == "заточка" and not yard.state.stashes


def test_the_gm_can_reveal_a_secret_weapon(yard):
    yard.do(Reveal(yard.do(Secretly(GiveWeapon(LOM, Weapon("заточка")))).number))
    assert seen(yard, PUBLIC).in_hand(LOM) and not yard.state.stashes


def test_a_hidden_npc_shows_its_caste_its_die_and_its_weapons_name(yard):
    entries = Entries({Stat.STRENGTH: 37}, Caste.GUARDS, authority=4)
    (guard,) = yard.do(WriteSheet(("Петренко",), entries, Role.HIDDEN_NPC)).characters
    yard.arm(guard, "дубинка", to_hit=13)
    yard.do(Wound((guard,)))
    strength = Attempt(Stat.STRENGTH)
    tie = yard.do(Versus(guard, strength, LOM, strength), dice=[23, 50])
    shown = view_action(yard.game, tie, PUBLIC)
    assert (rolls_of(shown)[0].face, rolls_of(shown)[0].terms) == (23, ())
    assert shown.first(RollsCompared) == RollsCompared((guard, LOM), guard, None)
    assert seen(yard, PUBLIC).sheet(guard) == Sheet(caste=Caste.GUARDS)
    assert seen(yard, PUBLIC).in_hand(guard) == Weapon("дубинка", damage=None)
