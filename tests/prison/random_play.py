"""Random moves of «Тюрячка», each checked for who made it."""

import random
from dataclasses import replace
from datetime import timedelta
from itertools import count

from domain.game.adjust import Adjust
from domain.game.characters import Kill, Revive, Role
from domain.game.events import Action
from domain.game.fold import HistoryCorrected
from domain.game.lifecycle import ChangeHouseRule
from domain.game.roll import BY_GM, Term
from domain.game.rolls import rolls_of
from domain.game.secrecy import Reveal, Secretly
from domain.game.timers import ApplyDeadline, CancelDeadline, Rescue, SkipTime
from domain.game.undo import HasDependants, Undo
from domain.prison.attacks import Attack, AttackMade
from domain.prison.authority import ChangeAuthority, Dispute, DisputeAuthority
from domain.prison.castes import ChangeCaste
from domain.prison.challenges import AcceptChallenge, Versus
from domain.prison.checks import AnswerCheck, Check, RequestCheck
from domain.prison.cold import Chill, SetCold, Shelter, Warm
from domain.prison.fights import ChangeSides, JoinFight, RemoveFighter, StartFight
from domain.prison.health import CallDoctor, Heal, Wound
from domain.prison.holds import LetGo
from domain.prison.house_rules import Rule
from domain.prison.offences import Accuse, ChangeStrikes, ReleaseFromCell
from domain.prison.picks import FightUntilWound, PickMove, SkipPicks
from domain.prison.rolling import Attempt
from domain.prison.rounds import RoundPlayed
from domain.prison.sheets import Entries, WriteSheet
from domain.prison.state import Caste, Move, Offence, Pick, Stat, Weapon, WeaponKind
from domain.prison.weapons import GiveWeapon, HandOver, PickUpWeapon, TakeWeapon
from tests.prison.yard import PLAYER, Yard
from tests.support.story import GM

CAST = range(1, 6)
PLANTED_STAT = -97
SWITCHES = [rule for rule in Rule if not rule.endswith("minutes")]


class RandomPlay:
    def __init__(self, seed):
        self.yard = Yard(seed=seed)
        self.random = random.Random(seed)
        self.serials = count()
        entries = Entries({Stat.WITS: PLANTED_STAT})
        self.yard.do(WriteSheet(("Петренко",), entries, Role.HIDDEN_NPC))
        self.set_up = self.yard.log[-1].number

    def step(self):
        kinds = (self.fighting, self.living, self.answering, self.correcting, self.waiting)
        (kind,) = self.random.choices(kinds, (10, 6, 2, 3, 1))
        commands = list(kind(self.random.choice))
        if not commands:
            return
        command = self.random.choice(commands)
        player = PLAYER.get(getattr(command, "character", None), GM)
        before = self.yard.world
        outcome = self.yard.attempt(command, GM if command.gm_only else player)
        if isinstance(outcome, HasDependants):
            outcome = self.yard.attempt(replace(command, along=len(outcome.dependants)))
        if isinstance(outcome, Action) and not outcome.first(HistoryCorrected):
            assert_only_the_able_acted(before, outcome)
            assert_every_move_was_chosen(before, command, outcome)

    def fighting(self, choose):
        state = self.yard.state
        if not state.fights:
            yield StartFight(tuple(self.random.sample(CAST, choose((2, 2, 3, 4)))))
        yield from map(LetGo, state.holds)
        for fight in state.fights.values():
            for who in state.yet_to_pick(fight) * 6:
                pick = Pick(choose(list(Move)), choose(fight.rivals(who)))
                yield PickMove(fight.id, fight.round, who, pick)
            yield FightUntilWound(fight.id, fight.round)
            yield SkipPicks(fight.id, fight.round)
            yield choose([JoinFight(fight.id, (choose(CAST),)), RemoveFighter(fight.id, 1)])
            yield ChangeSides(fight.id, tuple((who,) for who in self.random.sample(CAST, 2)))

    def living(self, choose):
        who, other = self.random.sample(CAST, 2)
        one, steps = (who,), choose((1, 1, 2, 3))
        attempt = Attempt(choose(list(Stat)), listener=choose((None, other)))
        weapon = Weapon(f"нож {next(self.serials)}", choose(list(WeaponKind)), steps)
        yield from (Wound(one, steps), Heal(one, 3), Heal(one), CallDoctor(one), Attack(who, other))
        yield from (Chill(one, steps), SetCold(one, 1 - steps), Warm(one, steps), Shelter(one))
        yield from (Check(who, attempt), RequestCheck(one, attempt), Kill(who), Revive(who))
        yield from (Secretly(Check(who, Attempt(reason="тайна"))), Revive(other))
        yield from (Versus(who, attempt, other, Attempt()), ChangeAuthority(one, steps))
        yield from (DisputeAuthority(who, choose(list(Dispute))), ReleaseFromCell(who))
        yield from (Accuse(one, choose(list(Offence))), ChangeCaste(who, choose(list(Caste))))
        yield ChangeStrikes(one, choose(list(Offence)), choose((-2, 1, 3)), reason="так вышло")
        yield from (HandOver(who, other), TakeWeapon(who), ChangeHouseRule(choose(SWITCHES), 1))
        yield from (GiveWeapon(who, weapon), Secretly(GiveWeapon(who, weapon)), PickUpWeapon(who))

    def answering(self, choose):
        world = self.yard.world
        yield from map(AcceptChallenge, world.system.challenges)
        for request in world.requests.values():
            yield AnswerCheck(request.id, choose(request.awaited))
        for deadline in (*world.deadlines.values(), *world.passed.values()):
            yield choose((Rescue, CancelDeadline, ApplyDeadline))(deadline.key, deadline.number)

    def correcting(self, choose):
        for action in self.yard.log[-15:]:
            if action.number < 0 and rolls_of(action) == []:
                yield Reveal(action.number)
            if action.number < 0 or action.number > self.set_up:
                yield Undo(action.number)
                if rolls := rolls_of(action):
                    term = Term(BY_GM, choose((-40, 40)))
                    yield Adjust(action.number, term, choose(range(len(rolls))))

    def waiting(self, choose):
        self.yard.wait(minutes=choose((1, 20)))
        yield SkipTime(timedelta(minutes=choose((10, 70))), confirmed=True)


def assert_only_the_able_acted(before, action):
    played = action.first(RoundPlayed)
    for who in [*(played.picks if played else ()), *(a.character for a in action.all(AttackMade))]:
        assert before.characters[who].alive and not before.system.sheet(who).helpless
        assert who not in before.system.holds.values()


def assert_every_move_was_chosen(before, command, action):
    for played in action.all(RoundPlayed):
        fight = before.system.fights[played.fight]
        for who, pick in played.picks.items():
            if isinstance(command, PickMove) and command.character == who:
                assert pick.move is command.pick.move
            elif who in fight.picks:
                assert pick == fight.picks[who]
            elif isinstance(command, SkipPicks):
                assert pick == Pick(Move.WAIT, skipped=True)
            else:
                assert pick == fight.last_picks[who] and not pick.skipped
