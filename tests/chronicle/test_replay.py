from tests.chronicle.evenings import PRISON, STAKES, numbers, play

EVENING = """
    gm: /wound Лом упал
    gm: /wound Лом 2 выстрел
    gm: /undo 6
    anya aside: /secret note тайник под нарами
    gm: /session начало Побег
    gm: /kill Кабан завалило
"""


def table_of(frame):
    return frame.text.partition("Стол в тот момент\n")[2]


async def test_a_frame_shows_the_table_with_only_the_undos_made_by_then(durable_table):
    frame = await play(durable_table, PRISON, EVENING, "anya: /replay 6")
    assert "выстрел" in frame
    assert "здоровье −3" in table_of(frame)
    assert "смерть от ран" in table_of(frame)

    later = await durable_table.anya.tap("Вперёд")
    assert later.messages == frame.messages
    assert "здоровье −1" in table_of(later)
    assert "смерть" not in table_of(later)


async def test_steps_and_jumps_stop_at_the_ends_of_the_game(table):
    await play(table, PRISON, EVENING, "gm: /roll к6\n" * 5, "anya: /replay 7")
    route = {"Вперёд": 8, "Сессия 1": 1, "+10": 11, "−10": 1, "⏭": 14, "Назад": 13, "⏮": 1}
    for label, number in route.items():
        assert numbers(await table.anya.tap(label)) == [str(number)], label
    assert (await table.anya.tap("Назад")).popup == "Это самое начало игры."
    await table.anya.tap("⏭")
    assert (await table.anya.tap("+10")).popup == "Это последнее действие."


async def test_a_replay_begins_where_it_is_asked_to(table):
    await play(table, PRISON, EVENING)
    starts = {"": 9, "начало": 1, "№5": 5, "сессия 2": 8, "Кабан": 4, "выстрел": 6}
    for query, number in starts.items():
        assert numbers(await table.borya.say(f"/replay {query}")) == [str(number)], query
    assert "Действия №40 нет" in await table.borya.say("/replay 40")
    assert "такого нет" in await table.borya.say("/replay дракон")


async def test_in_private_a_replay_steps_through_the_readers_own_secrets(table):
    frame = await play(table, PRISON, EVENING, "anya aside: /replay 7", "anya aside: [Вперёд]")
    assert "тайник под нарами" in frame
    assert numbers(await play(table, "borya aside: /replay 7", "borya aside: [Вперёд]")) == ["8"]


async def test_a_chapter_is_replayed_from_its_first_action(table):
    await play(
        table,
        STAKES,
        "borya: /stake малая",
        "gm: /vitality Берта -4",
        "gm: /chapter Мост",
        "gm: /vitality Берта -1",
    )
    frame = await table.anya.say("/replay глава 2")
    assert "Глава 2 · Мост" in frame
    assert "ЖС 6/10" in table_of(frame)


async def test_a_crowded_table_fits_and_shows_whom_the_action_concerns(table):
    crowd = (f"gm: /npc {name} x20, охранник" for name in ("Вертухай", "Конвоир", "Стрелок"))
    frame = await play(table, PRISON, *crowd, "gm: /wound Стрелок-Б", "anya: /replay")
    assert len(frame.messages) == 1
    assert table_of(frame).startswith("Стрелок-Б")


async def test_reading_changes_nothing_even_in_an_ended_game(table):
    await play(table, PRISON, EVENING, "gm: /endgame", "gm: [Да]")
    before = await table.actions()
    for command in ("/replay 6", "/history", "/stats", "/session итоги 1"):
        assert "Игра завершена" not in await table.gm.say(command)
    await table.gm.tap("Вперёд")
    assert await table.actions() == before


async def test_the_command_line_retells_a_game(table, sqlite_url, host):
    def replay(*arguments):
        return host.run("replay", *arguments, DATABASE_URL=sqlite_url)

    await play(table, PRISON, EVENING)
    whole = await replay("барак")
    assert "№6 🩸 Лом · Здоровье: −1 → −3 · выстрел" in whole.out
    assert "тайник под нарами" in whole.out
    assert whole.out.rstrip().endswith("Кабан · ☠️ смерть")

    public = await replay("барак", "сессия", "1", "--public")
    assert "выстрел" in public.out
    assert "тайник" not in public.out
    assert "завалило" not in public.out

    assert await replay("барак", "40") == (1, "", "В истории этой игры такого нет: 40.\n")
