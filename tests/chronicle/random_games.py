"""Two hundred random moves on the pure rules, to be stored and read back."""

import random

from domain.game.undo import HasDependants, Undo
from tests.prison.random_play import RandomPlay
from tests.stakes.random_play import any_move, haunted_party


def random_prison(seed):
    play = RandomPlay(seed)
    for _ in range(200):
        play.step()
    return play.yard


def random_stakes(seed):
    party, pick = haunted_party(seed), random.Random(seed)
    for _ in range(200):
        outcome = party.attempt(move := any_move(party, pick))
        if isinstance(outcome, HasDependants):
            party.attempt(Undo(move.number, len(outcome.dependants)))
    return party
