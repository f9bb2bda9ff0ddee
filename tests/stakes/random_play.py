"""Random moves of «Ставки», by Рик and by a hidden NPC."""

from domain.game.adjust import Adjust
from domain.game.characters import Kill, Revive, Role
from domain.game.lifecycle import ChangeHouseRule
from domain.game.roll import BY_GM, Term
from domain.game.secrecy import Reveal, Secretly
from domain.game.undo import Undo
from domain.stakes.betting import AnswerRequest, MakeStake, RequestStake
from domain.stakes.chapters import StartChapter, StartPlot
from domain.stakes.conflicts import AcceptFailure, CloseConflict
from domain.stakes.rerolls import Reroll
from domain.stakes.rulings import Veto
from domain.stakes.sheets import ChangeLevel, Draft, EditSheet, WriteSheets
from domain.stakes.state import Gauge, Kind, Stake, Track, Trait
from domain.stakes.tracks import ShiftTrack
from tests.stakes.party import CLASS, GHOST, RICK, TRAITS, Party

HIDDEN_SKILL = Trait(Kind.SKILL, "МАРКЕР-навык", 2)
HIDDEN_PERK = Trait(Kind.PERK, "МАРКЕР-перк", 3)
HIDDEN_SHEET = Draft("МАРКЕР", 2, (HIDDEN_SKILL, HIDDEN_PERK), (), {Gauge.SANITY: Track(777, 777)})


def haunted_party(seed):
    party = Party(seed=seed)
    party.do(WriteSheets(("Призрак",), HIDDEN_SHEET, Role.HIDDEN_NPC))
    party.ready = party.log[-1].number
    return party


def any_move(party, pick):
    who = pick.choice([RICK, RICK, RICK, GHOST])
    number = pick.choice(party.log[-8:] if pick.random() < 0.8 else party.log).number
    conflict = pick.choice([*party.state.conflicts] * 4 + [number])
    source = pick.choice([CLASS] * 4 + [*TRAITS[:4], HIDDEN_SKILL]).key
    perks = (HIDDEN_PERK.key,) if who == GHOST else ()
    moves = {
        MakeStake(who, Stake.ALL_IN, perks): 5,
        Secretly(MakeStake(who, Stake.ALL_IN, reason="ТАЙНА")): 1,
        RequestStake((RICK, GHOST), Stake.BIG): 0.5,
        AnswerRequest(pick.choice([0, *party.world.requests]), who, perks): 1,
        Reroll(conflict, source): 16,
        AcceptFailure(conflict): 1,
        CloseConflict(conflict): 0.5,
        Veto(pick.choice([conflict, number])): 3,
        Adjust(number, Term(BY_GM, pick.choice([-30, 20]))): 2,
        ChangeLevel((who,), pick.randrange(4)): 1,
        ShiftTrack((who,), Gauge.SANITY, pick.randint(-6, 6)): 0.5,
        ChangeHouseRule(pick.choice(["all_combine", "per_chapter"]), pick.randrange(2)): 0.5,
        StartChapter(): 1,
        StartPlot(): 0.1,
        Kill(who): 0.3,
        Revive(who): 2,
        Reveal(number): 0.5 if who == GHOST else 0,
        Undo(max(number, party.ready + 1) if number > 0 else number): 4,
    }
    if pick.random() < 0.01:
        return EditSheet(RICK, Draft(pick.choice(["Плут", "Маг"]), None, TRAITS))
    return pick.choices(list(moves), list(moves.values()))[0]
