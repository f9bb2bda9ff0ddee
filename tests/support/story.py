"""Given, when, then on the pure rules: a game in memory, with scripted dice and clock."""

import random
from datetime import UTC, datetime, timedelta

from domain.game.alarms import SoundAlarm, first_alarm
from domain.game.decider import decide
from domain.game.dice import KeyedDice
from domain.game.fold import Past
from domain.game.lifecycle import StartGame
from domain.game.refusals import Refusal
from domain.game.state import Pace
from domain.game.turn import Actor

GM = 1
START = datetime(2026, 3, 6, 18, 0, tzinfo=UTC)


class DiceCup:
    """Gives the faces put in `faces`, then seeded ones. Call it with a game's seeds for `Dice`."""

    def __init__(self, seed=0):
        self.faces = []
        self.random = random.Random(seed)

    def __call__(self, seeds):
        return _ScriptedDice(seeds, self)


class _ScriptedDice(KeyedDice):
    def __init__(self, seeds, cup):
        super().__init__(seeds, lambda: cup.random.randbytes(32).hex())
        self.cup = cup

    def face(self, commitment, index, sides):
        return self.cup.faces.pop(0) if self.cup.faces else super().face(commitment, index, sides)


class Story:
    """Member 1 is the GM; any other number is a player."""

    def __init__(self, system, pace=Pace.LIVE, seed=0, set_up=None):
        self.system = system
        self.game = self._blank = system.new_game()
        self.log = []
        self.now = START
        self.cup = DiceCup(seed)
        self.seeds = {}
        self.do(StartGame(GM, pace=pace, set_up=set_up))

    @property
    def world(self):
        return self.game.world

    @property
    def state(self):
        return self.game.world.system

    @property
    def past(self):
        return Past(self._blank, tuple(self.log))

    def attempt(self, command, by=GM, dice=(), scene=0):
        """The action, or the refusal."""
        self.cup.faces = list(dice)
        cast = self.cup(self.seeds)
        outcome = decide(
            self.system, self.game, command, Actor(by, scene), cast, self.now, self.past
        )
        if isinstance(outcome, Refusal):
            return outcome
        self.game, self.seeds = outcome.game, cast.seeds
        self.log.append(outcome.action)
        return outcome.action

    def do(self, command, by=GM, dice=(), scene=0):
        """The action, which must use exactly the dice given, if any are."""
        action = self.attempt(command, by, dice, scene)
        assert not isinstance(action, Refusal), repr(action)
        assert not self.cup.faces, f"dice left over: {self.cup.faces}"
        return action

    def refused(self, command, by=GM):
        """The refusal, which must come before any die."""
        refusal = self.attempt(command, by, dice=[50])
        assert isinstance(refusal, Refusal), refusal
        assert self.cup.faces == [50], "a die was cast before the refusal"
        return refusal

    def wait(self, **duration):
        """Let real time pass with the bot up, and give the actions that the clock made."""
        until = self.now + timedelta(**duration)
        fired = []
        while (alarm := first_alarm(self.system, self.game)) and alarm <= until:
            self.now = max(self.now, alarm)
            fired.append(self.do(SoundAlarm(), by=None))
        self.now = until
        return fired
