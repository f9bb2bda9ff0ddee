import pytest

from tests.prison.yard import Yard


@pytest.fixture
def yard():
    return Yard()


@pytest.fixture
async def prison(table):
    """A running game: Аня plays Лом, Боря Седой and Вера Щегол; Кабан is an NPC."""
    await table.gm.say("/newgame тюрячка")
    await table.anya.say("/char Лом, работяга, сил 20, прон -10")
    await table.borya.say("/char Седой, авторитет, блат 20")
    await table.vera.say("/char Лёха Щегол")
    await table.gm.say("/npc Кабан, работяга, сил 10")
    return table
