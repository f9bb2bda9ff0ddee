"""Any order of taps, vetoes, level changes, chapters and undos leaves a lawful game."""

import random
from collections import Counter

import pytest

from domain.game.events import PUBLIC
from domain.game.fold import Past
from domain.game.refusals import Refusal
from domain.game.rolls import RollMade
from domain.game.secrecy import SecretRevealed
from domain.game.undo import HasDependants, Undo
from domain.game.visibility import view_action, view_game
from domain.stakes.conflicts import ConflictStep
from domain.stakes.rerolls import RerollSpent
from domain.stakes.state import Kind
from tests.stakes.party import CLASS, RICKS_PLAYER
from tests.stakes.random_play import any_move, haunted_party
from tests.support.leaks import written_out
from tests.support.story import GM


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
    party, pick = haunted_party(seed), random.Random(seed)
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
