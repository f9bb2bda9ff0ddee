"""Whatever is done, undone and redone, in whatever order, the prison stays lawful."""

import pytest
from pydantic import TypeAdapter

from domain.game.catalogue import event_types
from domain.game.events import PUBLIC
from domain.game.fold import Past
from domain.game.rolls import RollMade
from domain.game.state import Game
from domain.game.visibility import view_action, view_game
from domain.prison.picks import SkipPicks
from domain.prison.state import Prison
from tests.prison.random_play import CAST, PLANTED_STAT, RandomPlay
from tests.support.leaks import written_out

STORED = TypeAdapter(Game[Prison])


def assert_lawful(world):
    state = world.system

    def stands(who):
        return world.characters[who].alive and not state.sheet(who).helpless

    for sheet in state.sheets.values():
        assert {sheet.health, sheet.cold, -sheet.zapadlo, -sheet.regime} <= {0, -1, -2, -3}
    for deadline in world.deadlines.values():
        sheet = state.sheet(deadline.character)
        cause = {"bleeding": sheet.health, "freezing": sheet.cold - 1, "frozen": sheet.cold}
        assert cause[deadline.kind] == -3 and world.characters[deadline.character].alive
    places = (*state.arms.values(), *state.stashes.values(), *state.floors.values())
    weapons = [weapon.name for place in places for weapon in place]
    assert len(weapons) == len(set(weapons))
    fighters = [who for fight in state.fights.values() for who in fight.fighters]
    assert len(fighters) == len(set(fighters))
    assert all(map(stands, [*fighters, *state.holds, *state.holds.values()]))
    for fight in state.fights.values():
        assert len(fight.sides) > 1 and state.free_to_act(fight)
    for challenge in state.challenges.values():
        assert all(
            world.characters[side].alive for side in (challenge.challenger, challenge.opponent)
        )


@pytest.mark.parametrize("seed", range(25))
def test_random_play_keeps_every_invariant(seed):
    play = RandomPlay(seed)
    yard = play.yard
    for _ in range(300):
        play.step()
        assert_lawful(yard.world)

    assert yard.past.fold() == yard.game
    assert STORED.validate_json(STORED.dump_json(yard.game)) == yard.game
    events = [event for action in yard.log for event in action.events]
    assert {type(event) for event in events} <= set(event_types(yard.system).values())
    dice = [(each.secret, each.roll.dice[0].index) for each in events if type(each) is RollMade]
    assert len(dice) == len(set(dice))

    public = tuple(filter(None, (view_action(yard.game, each, PUBLIC) for each in yard.log)))
    retold = Past(yard.system.new_game(), public).fold().world.system
    shown = view_game(yard.system, yard.game, PUBLIC).world.system
    assert (retold.fights, retold.holds) == (shown.fights, shown.holds)
    assert [retold.sheet(who) for who in CAST] == [shown.sheet(who) for who in CAST]
    assert f":{PLANTED_STAT}" in written_out(yard.log)
    sent = written_out(public, shown)
    for secret in ("тайна", f'"wits":{PLANTED_STAT}', f'"stat","value":{PLANTED_STAT}'):
        assert secret not in sent

    for fight in yard.state.fights.values():
        yard.do(SkipPicks(fight.id, fight.round))
    for fight in yard.state.fights.values():
        yard.do(SkipPicks(fight.id, fight.round))
    assert not yard.state.fights
