"""Games with a cast in place, as the help's examples assume them."""


async def prison_scene(table):
    """Аня plays Лом and Боря Седой; Кабан is an NPC. Actions №1 to №4."""
    await table.gm.say("/newgame тюрячка")
    await table.anya.say("/char Лом, работяга, сил 20, прон -10")
    await table.borya.say("/char Седой, авторитет")
    await table.gm.say("/npc Кабан, работяга, сил 10")
    return table
