"""Any order of rolls, wounds, deadlines, changes of rules and undos leaves a lawful game."""

import random
import re
from dataclasses import replace
from datetime import timedelta

import pytest

from domain.dice.play.rolls import follows_from_its_dice
from domain.game.adjust import Adjust
from domain.game.characters import Kill, Revive
from domain.game.events import PUBLIC
from domain.game.fold import Past
from domain.game.refusals import Refusal
from domain.game.retirement import Retire, Return
from domain.game.roll import BY_GM, Term
from domain.game.rolls import RollMade, rolls_of
from domain.game.secrecy import Reveal, Secretly, SecretRevealed
from domain.game.timers import Rescue, SkipTime
from domain.game.undo import HasDependants, Undo
from domain.game.visibility import view_action, view_game
from domain.own.checks import AnswerCheck, Check, RequestCheck
from domain.own.contests import AcceptChallenge, Versus
from domain.own.editions import AdoptRules
from domain.own.rerolls import Reroll
from domain.own.rolling import Attempt
from domain.own.sheets import EditSheet, Entries
from domain.own.tracks import ShiftTrack, counting_down
from tests.own.station import BERTA, FILE, GHOST, RICK, RICKS_PLAYER, Station
from tests.support.leaks import written_out
from tests.support.story import GM
from tgbot.own.reading.book import read_rulebook

HIDDEN = re.compile(r"[:,]777[],}]")
EDITIONS = [
    read_rulebook(each)
    for each in (
        FILE,
        FILE.replace("значение: 10", "значение: 5").replace("Нервы", "Рассудок"),
        FILE.replace("Кровотечение", "Рана").replace("Нервы -к4", "Здоровье -к6"),
    )
]
ATTEMPTS = (
    Attempt("проверка", "Внимательность", (5,)),
    *(Attempt("ужас"),) * 3,
    Attempt("ремонт", "Сила", (), "Трудно"),
    Attempt("драка"),
)


def any_move(game, pick):
    who, other = pick.sample([RICK, RICK, BERTA, GHOST], 2)
    number = pick.choice(game.log[-4:] if pick.random() < 0.8 else game.log).number
    attempt, world = pick.choice(ATTEMPTS), game.world
    passed = pick.choice([None, *world.passed.values(), *world.deadlines.values()])
    track = pick.choice(["Здоровье", "Здоровье", "Нервы", "Удача"])
    moves = [
        (Check(who, attempt), 6),
        (Secretly(Check(who, replace(attempt, reason="ТАЙНА"))), 1),
        (RequestCheck((RICK, BERTA, GHOST), attempt), 0.5),
        (AnswerCheck(pick.choice([0, *world.requests]), who), 2),
        (Versus(who, attempt, other, attempt.stat), 2),
        (AcceptChallenge(pick.choice([0, *game.state.challenges])), 1),
        (Reroll(number), 6),
        (Adjust(number, Term(BY_GM, pick.choice([-30, 30])), pick.randrange(2)), 3),
        (ShiftTrack((who,), track, pick.randint(-6, 5)), 6),
        (EditSheet(who, Entries({"Воля": pick.randint(1, 99)})), 1),
        (SkipTime(timedelta(minutes=12), confirmed=True), 2),
        (passed and Rescue(passed.key, passed.number), bool(passed)),
        (AdoptRules(pick.choice(EDITIONS), game.state.edition), 0.7),
        *((Kill(who), 0.2), (Revive(who), 2), (Retire(who), 0.2), (Return(who), 2)),
        (Reveal(number), 0.5),
        (Undo(max(number, 5) if number > 0 else number), 4),
    ]
    return pick.choices(*zip(*moves, strict=True))[0]


@pytest.mark.parametrize("seed", range(8))
def test_random_play_keeps_the_rules_and_its_secrets(seed):
    game, pick = Station(seed=seed).with_cast(), random.Random(seed)
    for _ in range(200):
        before, move = game.world, any_move(game, pick)
        action = game.attempt(move, by=pick.choice([GM] * 5 + [RICKS_PLAYER]))
        if isinstance(action, HasDependants):
            action = game.attempt(replace(move, along=len(action.dependants)))
        if isinstance(action, Refusal):
            continue
        assert all(map(follows_from_its_dice, rolls_of(action)))
        assert all(game.game.character(o.character).in_play for o in game.system.owed(game.world))
        for who, character in game.world.characters.items():
            if isinstance(move, SkipTime) and before.characters[who].alive > character.alive:
                assert any(s.countdown.kills for s in counting_down(game.state.sheet(who)).values())
            if isinstance(move, AdoptRules):
                assert game.state.written(who).numbers == before.system.written(who).numbers

    assert game.past.fold() == game.game
    dice = [(e.secret, d.index) for a in game.log for e in a.all(RollMade) for d in e.roll.dice]
    assert len(dice) == len(set(dice)) > 20

    public = [seen for each in game.log if (seen := view_action(game.game, each, PUBLIC))]
    folded = Past(game.system.new_game(), tuple(public)).fold()
    table = view_game(game.system, game.game, PUBLIC)
    assert folded.world.system == table.world.system
    assert "ТАЙНА" not in written_out([a for a in public if not a.first(SecretRevealed)], table)
    assert HIDDEN.search(written_out(game.log)) and not HIDDEN.search(written_out(public, table))
