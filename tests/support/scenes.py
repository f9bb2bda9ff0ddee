"""Games with a cast in place, as the help's examples assume them."""


async def prison_scene(table):
    """Аня plays Лом and Боря Седой; Кабан is an NPC. Actions №1 to №4."""
    async with table.answering():
        table.gm.post("/newgame тюрячка")
        table.anya.post("/char Лом, работяга, сил 20, прон -10")
        table.borya.post("/char Седой, авторитет")
        table.gm.post("/npc Кабан, работяга, сил 10")
    return table
