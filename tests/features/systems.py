"""Each system that a command can be tried in, with the cast that its examples name."""

import pytest

from tests.own.station import Station, station_scene
from tests.support.scenes import prison_scene
from tgbot.systems import PRESENTERS, catalogue_of

CATALOGUE = catalogue_of(PRESENTERS)
# A game with its own rules also has a verb for each track.
PLAYED = (*PRESENTERS[:2], PRESENTERS[2].for_game(Station().world))
RICK = "/char Рик\nкласс: плут 2\nнавыки: карманник 2, взлом 1\nперки: Меткий +10 (стрельба)"

in_every_system = pytest.mark.parametrize("presenter", PLAYED, ids=lambda each: each.system.key)


async def set_scene(table, key):
    """The cast that the examples name, with Аня's character made in №2 and rolling in №6."""
    if key == "prison":
        await prison_scene(table)
        await table.vera.say("/char Щегол, пария")
        await table.anya.say("/roll сила", dice=[50])
        await table.gm.say("/npc Петренко, охранник")
    elif key == "own":
        await station_scene(table)
        await table.gm.say("/note начало пути")
        await table.borya.say("/roll сила", dice=[50])
    else:
        await table.gm.say("/newgame ставки")
        await table.anya.say(RICK)
        await table.borya.say("/char Берта, солдат 1")
        await table.gm.say("/npc Лом")
        await table.gm.say("/note начало пути")
        await table.borya.say("/stake малая", dice=[50])
