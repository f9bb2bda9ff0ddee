"""A prison story with a standing cast. Лом, Седой and Щегол are played; Кабан is an NPC."""

from domain.game.characters import Role
from domain.game.lifecycle import ChangeHouseRule
from domain.game.rolls import rolls_of
from domain.game.state import Pace
from domain.prison.checks import Check
from domain.prison.fights import StartFight
from domain.prison.picks import PickMove
from domain.prison.rolling import Attempt
from domain.prison.sheets import EditSheet, Entries, WriteSheet
from domain.prison.state import Pick, Stat, Weapon
from domain.prison.system import PRISON
from domain.prison.weapons import GiveWeapon
from tests.support.story import GM, Story

LOM, SEDOY, SHCHEGOL, KABAN = 1, 2, 3, 4
PLAYER = {LOM: 11, SEDOY: 12, SHCHEGOL: 13}


class Yard(Story):
    def __init__(self, pace=Pace.LIVE, seed=0):
        super().__init__(PRISON, pace, seed)
        for name, member in zip(("Лом", "Седой", "Щегол"), PLAYER.values(), strict=True):
            self.do(WriteSheet((name,)), by=member)
        self.do(WriteSheet(("Кабан",), role=Role.NPC))

    def sheet(self, who):
        return self.state.sheet(who)

    def write(self, who, caste=None, authority=None, **stats):
        written = {Stat(name): value for name, value in stats.items()}
        self.attempt(EditSheet(who, Entries(written, caste, authority=authority)))

    def house(self, rule, value=1):
        self.attempt(ChangeHouseRule(rule, value))

    def check(self, who, face, **attempt):
        (roll,) = rolls_of(self.do(Check(who, Attempt(**attempt)), dice=[face]))
        return roll

    def arm(self, who, name="заточка", **weapon):
        self.do(GiveWeapon(who, Weapon(name, **weapon)))

    def brawl(self, *fighters, scene=0):
        return self.do(StartFight(fighters), scene=scene).number

    @property
    def fight(self):
        (fight,) = self.state.fights.values()
        return fight

    def move(self, who, move, target=None):
        return PickMove(self.fight.id, self.fight.round, who, Pick(move, target))

    def round(self, picks, dice=()):
        """Each pick is a move, or a move and its target. Gives the action that played them."""
        moves = [
            self.move(who, *(pick if isinstance(pick, tuple) else (pick,)))
            for who, pick in picks.items()
        ]
        for move in moves[:-1]:
            self.do(move, by=PLAYER.get(move.character, GM))
        action = self.do(moves[-1], by=PLAYER.get(moves[-1].character, GM), dice=dice)
        assert [roll.face for roll in rolls_of(action)] == list(dice)
        return action
