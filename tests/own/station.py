"""A game by the rules of `station.yaml`, in memory or at a table."""

from pathlib import Path

from domain.game.characters import Role
from domain.own.editions import AdoptRules
from domain.own.sheets import Entries, WriteSheet
from domain.own.system import OWN
from tests.support.story import Story
from tgbot.own.reading.book import read_rulebook

FILE = Path(__file__).with_name("station.yaml").read_text("utf-8")
NEW_GAME = f"/newgame\n{FILE}"
RICKS_SHEET = "/char Рик, внимательность 55, воля 60"

RICK, BERTA, GHOST = 1, 2, 3
RICKS_PLAYER, BERTAS_PLAYER = 2, 3


class Station(Story):
    """Рик and Берта have players, and Тень is a hidden NPC."""

    def __init__(self, file=FILE, seed=0):
        super().__init__(OWN, seed=seed, set_up=AdoptRules(read_rulebook(file)))

    def with_cast(self):
        self.do(WriteSheet(("Рик",), Entries({"Внимательность": 55, "Воля": 60})), RICKS_PLAYER)
        self.do(WriteSheet(("Берта",)), BERTAS_PLAYER)
        self.do(
            WriteSheet(
                ("Тень",),
                Entries({"Сила": 77, "Внимательность": 777, "Здоровье": 777}),
                Role.HIDDEN_NPC,
            )
        )
        return self

    def number(self, who, name):
        return self.state.sheet(who).numbers[name]


async def station_scene(table):
    """Аня plays Рик and Боря Берта; Лом is an NPC. Actions №1 to №4."""
    await table.gm.say(NEW_GAME)
    await table.anya.say(RICKS_SHEET)
    await table.borya.say("/char Берта")
    await table.gm.say("/npc Лом")
    return table
