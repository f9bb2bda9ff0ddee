"""The cast of the rule tests, and a story that knows how to bet."""

from domain.game.lifecycle import ChangeHouseRule
from domain.stakes.betting import MakeStake
from domain.stakes.conflicts import ConflictEvent
from domain.stakes.odds import rerolls_left
from domain.stakes.rerolls import Reroll
from domain.stakes.sheets import Draft, WriteSheets
from domain.stakes.state import CLASS_REROLL, Kind, Stake, Trait
from domain.stakes.system import STAKES
from tests.support.story import Story

RICK, BERTA, GHOST = 1, 2, 3
RICKS_PLAYER, BERTAS_PLAYER = 2, 3

CLASS = CLASS_REROLL
PICKPOCKET = Trait(Kind.SKILL, "Карманник", 2)
LOCKS = Trait(Kind.SKILL, "Взлом", 1)
SWIMMING = Trait(Kind.ABILITY, "Плавание", 1)
RUNNING = Trait(Kind.ABILITY, "Бег", 2)
MARKSMAN = Trait(Kind.PERK, "Меткий", 10, "стрельба")
LUCKY = Trait(Kind.PERK, "Везучий", 5)
CHARMING = Trait(Kind.PERK, "Обаятельный")
DARK = Trait(Kind.MALUS, "Боится темноты", -10)
TRAITS = (PICKPOCKET, LOCKS, SWIMMING, RUNNING, MARKSMAN, LUCKY, CHARMING, DARK)


class Party(Story):
    """Рик is a thief with every kind of trait; Берта has nothing but a name."""

    def __init__(self, level=3, seed=0, **house_rules):
        super().__init__(STAKES, seed=seed)
        for rule, value in house_rules.items():
            self.do(ChangeHouseRule(rule, value))
        self.do(WriteSheets(("Рик",), Draft("Плут", level, TRAITS)), by=RICKS_PLAYER)
        self.do(WriteSheets(("Берта",)), by=BERTAS_PLAYER)

    def bet(self, face, stake=Stake.BIG, traits=()):
        """Рик's new conflict."""
        keys = tuple(trait.key for trait in traits)
        return self.step(MakeStake(RICK, stake, keys), by=RICKS_PLAYER, dice=[face])

    def reroll(self, conflict, source, face=1):
        return self.step(Reroll(conflict.id, source.key), by=RICKS_PLAYER, dice=[face])

    def step(self, command, **how):
        """The conflict as the command leaves it."""
        return self.do(command, **how).first(ConflictEvent).conflict

    def offers(self, conflict):
        return rerolls_left(self.state, conflict)

    @property
    def pool(self):
        return self.state.pool(RICK)

    @property
    def sheet(self):
        return self.state.sheet(RICK)
