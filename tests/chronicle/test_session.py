from tests.chronicle.evenings import PRISON, STAKES, numbers, play

EVENING = """
    anya: /roll сила ломаю дверь 🎲 100
    borya: /roll башка 🎲 20
    borya: /roll сила 🎲 1
    gm: /undo 7
    gm: /wound Лом заточка
    gm: /item Лом +пайка
    anya: /note Седой задолжал две пайки
    gm: /zapadlo Седой +3 крысятничал
    gm: /kill Кабан завалило
    gm: /timers 15м обход
    gm: /check Лом башка
"""


async def test_the_end_of_a_session_stops_the_clocks_and_tells_what_it_came_to(table):
    await play(table, PRISON, EVENING)
    await table.wait(minutes=5)
    closing, recap, dice = (await table.gm.say("/session конец")).messages
    assert "Печать" in dice.text and "Печать" not in closing.text
    assert "Часы остановлены" in closing.text
    heading, moments, outcomes, loose_ends = recap.text.split("\n\n")
    assert heading.endswith("15 действий · 2 броска · успехов: 1 из 2")
    assert [line.split()[0] for line in moments.splitlines()[1:]] == ["№5", "№11", "№12", "№13"]
    assert "Седой задолжал две пайки" in moments
    assert "↳ Здоровье: 0 → −1, +пайка" in outcomes
    assert "Кабан · ☠️ смерть" in outcomes
    assert "«обход» — через 10 мин игрового времени" in loose_ends
    assert "Лом: бросок по проверке №15" in loose_ends
    assert not await table.wait(minutes=20)
    assert numbers(await table.vera.tap("Повтор")) == ["1"]


async def test_a_recap_counts_from_the_start_of_its_own_session(table):
    story = """
        borya: /stake малая 🎲 50
        gm: /vitality Берта -4
        gm: /session начало Мост
        gm: /chapter Переправа
        gm: /vitality Берта -1
        gm: /session начало
        gm: /vitality Берта -5
    """
    recap = await play(table, STAKES, story, "gm: /session итоги 2")
    assert recap.text.startswith("📖 Итоги сессии 2 · Мост")
    assert "Глава 2 · Переправа" in recap
    assert "↳ Жизненная сила: 6 → 5" in recap


async def test_a_recap_takes_an_adjusted_roll_as_it_ended(table):
    await play(table, PRISON, "anya: /roll сила 🎲 25", "gm: /adjust 5 +10")
    assert "1 бросок · успехов: 1 из 1" in await table.gm.say("/session итоги")


async def test_starting_the_next_session_sums_up_the_open_one(table):
    opening, recap, _ = (await play(table, PRISON, "gm: /сессия начать Побег")).messages
    assert "Сессия 2 открыта · Побег" in opening.text
    assert "Итоги сессии 1" in recap.text


async def test_a_session_in_which_nothing_happened_has_no_recap(table):
    assert "Итоги" not in await play(table, "gm: /newgame тюрячка", "gm: /session конец")
    assert "Сессия уже закрыта" in await table.gm.say("/session конец")


async def test_a_bare_command_runs_sessions_by_buttons(table):
    await play(table, PRISON, "gm: /session", "gm: [Закончить]", "gm: /session")
    await table.gm.tap("Начать с названием")
    opening = await table.gm.answer("Побег")
    assert opening.text.startswith("Сессия 2 открыта · Побег")
    assert "Часы снова идут" in opening


async def test_a_recap_asked_for_in_private_reaches_the_group_without_secrets(table):
    await play(table, PRISON, "gm aside: /secret note стукач", "gm aside: /session конец")
    assert "Итоги сессии 1" in table.transcript()
    assert "стукач" not in table.transcript()


async def test_a_refused_command_leaves_the_session_open(table):
    await play(table, PRISON)
    assert "только мастер" in await table.anya.say("/session конец")
    assert "нужно «начало», «конец» или «итоги»" in await table.gm.say("/session Побег")
    assert "Не понимаю «завтра»" in await table.gm.say("/session конец завтра")
    assert (await table.gm.say("/session начало " + "я" * 65)).text.endswith("64 символов.")
    assert await table.events("SessionEnded") == []


async def test_the_recap_of_a_closed_session_honours_later_undos(table):
    await play(table, PRISON, "gm: /wound Лом", "gm: /session начало", "gm: /undo 5")
    for session in (1, 2):
        assert "Здоровье" not in await table.anya.say(f"/session итоги {session}")
    await table.gm.tap("Вернуть")
    assert "↳ Здоровье: 0 → −1" in await table.anya.say("/session итоги 1")
