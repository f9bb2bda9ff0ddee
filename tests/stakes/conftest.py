import pytest

RICK = (
    "/char Рик\nкласс: плут 2\nнавыки: карманник 2, взлом 1\nумения: плавание\n"
    "перки: Меткий +10 (стрельба)\nмалусы: боится темноты -10"
)
BERTA = "/char Берта\nкласс: солдат 1\nнавыки: бой в строю 2\nумения: бег"


@pytest.fixture
async def game(table):
    """Аня plays Рик, who has a perk; Боря plays Берта, who has none. The next action is №4."""
    await table.gm.say("/newgame ставки")
    await table.anya.say(RICK)
    await table.borya.say(BERTA)
    return table
