"""Any order of taps, vetoes, level changes, chapters and undos leaves a lawful game."""

import random
from collections import Counter

import pytest

from domain.game.adjust import Adjust
from domain.game.characters import Kill, Revive
from domain.game.events import PUBLIC
from domain.game.fold import Past
from domain.game.lifecycle import ChangeHouseRule
from domain.game.refusals import Refusal
from domain.game.roll import BY_GM, Term
from domain.game.rolls import RollMade
from domain.game.secrecy import Reveal, Secretly, SecretRevealed
from domain.game.undo import HasDependants, Undo
from domain.game.visibility import view_action, view_game
from domain.stakes.betting import AnswerRequest, MakeStake, RequestStake
from domain.stakes.chapters import StartChapter, StartPlot
from domain.stakes.conflicts import AcceptFailure, CloseConflict, ConflictStep
from domain.stakes.rerolls import Reroll, RerollSpent
from domain.stakes.rulings import Veto
from domain.stakes.sheets import ChangeLevel, Draft, EditSheet
from domain.stakes.state import Gauge, Kind, Stake, Track, Trait
from domain.stakes.tracks import ShiftTrack
from tests.stakes.party import CLASS, GHOST, RICK, RICKS_PLAYER, TRAITS, Party
from tests.support.leaks import written_out
from tests.support.story import GM

HIDDEN_SKILL = Trait(Kind.SKILL, "МАРКЕР-навык", 2)
HIDDEN_PERK = Trait(Kind.PERK, "МАРКЕР-перк", 3)
HIDDEN_SHEET = Draft("МАРКЕР", 2, (HIDDEN_SKILL, HIDDEN_PERK), (), {Gauge.SANITY: Track(777, 777)})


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


def check_rerolls(conflict):
    uses = Counter(conflict.used)
    kinds = [source.kind for source in uses]
    assert all(times <= source.value for source, times in uses.items())
    assert len(kinds) == len(set(kinds))
    assert conflict.all_combine or Kind.ABILITY not in kinds or len(kinds) == 1
    standing = [attempt for attempt in conflict.attempts if not attempt.void]
    assert not any(attempt.succeeded for attempt in standing[:-1])


def check_world(party):
    state = party.state
    audiences = [(each.character, each.secret, each.confidant) for each in state.open_conflicts()]
    assert len(audiences) == len(set(audiences))
    assert all(party.game.character(o.character).alive for o in party.system.owed(party.world))
    for who, sheet in state.sheets.items():
        assert 0 <= state.pool(who) <= sheet.level
        assert state.spent(who, CLASS) <= 3  # The highest level that anyone is given here.
        assert all(state.spent(who, trait) <= trait.value for trait in sheet.of_kind(Kind.SKILL))
        assert all(0 <= track.current <= track.greatest for track in sheet.tracks.values())
    for conflict in state.conflicts.values():
        check_rerolls(conflict)


@pytest.mark.parametrize("seed", range(20))
def test_random_play_keeps_the_rules_and_its_secrets(seed):
    party, pick = Party(seed=seed), random.Random(seed)
    party.add_ghost(HIDDEN_SHEET)
    party.ready = party.log[-1].number
    for _ in range(250):
        before, move = party.state, any_move(party, pick)
        action = party.attempt(move, by=pick.choice([GM] * 5 + [RICKS_PLAYER]))
        if isinstance(action, HasDependants):
            action = party.attempt(Undo(move.number, len(action.dependants)))
        if isinstance(action, Refusal):
            continue
        for step in action.all(ConflictStep):
            check_rerolls(step.conflict)
        for spent in action.all(RerollSpent):
            assert spent.spend.source != CLASS.key or before.pool(spent.character) > 0
        check_world(party)

    assert party.past.fold() == party.game
    dice = [(e.secret, e.roll.dice[0].index) for each in party.log for e in each.all(RollMade)]
    assert len(dice) == len(set(dice)) > 5

    public = [seen for each in party.log if (seen := view_action(party.game, each, PUBLIC))]
    folded = Past(party.system.new_game(), tuple(public)).fold()
    table = view_game(party.system, party.game, PUBLIC)
    assert folded.world.system == table.world.system
    unrevealed = [each for each in public if not each.first(SecretRevealed)]
    assert "ТАЙНА" not in written_out(unrevealed, table)
    assert "маркер" not in written_out(public, table).lower()
    assert '"greatest":777' in written_out(party.log)
    assert '"greatest":777' not in written_out(public, table)
