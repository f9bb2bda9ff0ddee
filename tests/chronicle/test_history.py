from unittest.mock import patch

from eventstore.codec import Codec
from eventstore.schema import wordings
from tests.chronicle.evenings import PRISON, STAKES, numbers, play, styled

EVENING = """
    anya: /roll сила 60 ломаю дверь 🎲 47
    gm: /wound Лом заточка в бок
    borya: /roll башка 🎲 100
    anya: /note Седой задолжал две пайки
    gm: /session начало Побег
    gm: /wound Седой
    gm: /weapon Кабан заточка
    gm: /attack Кабан Лом 🎲 20
"""


def notes(count, text="запись"):
    return "\n".join(f"anya: /note {text} {n}" for n in range(count))


async def test_filters_work_alone_and_together_in_any_order(durable_table):
    await play(durable_table, PRISON, EVENING)
    expected = {
        "Седого": "3 7 10",
        "@borya": "3 7 10",
        "раны": "6 10",
        "РАНА": "6 10",
        "броски": "5 7 12",
        "заметки": "8",
        "криты": "7",
        "провалы Кабан": "12",
        "сессия 2": "9 10 11 12",
        "сессия №2 раны": "10",
        "2 сессия, раны": "10",
        "раны Лома": "6",
        "Лом Седой раны заметки": "6 8 10",
        "заточкой": "6 11 12",
        "заточка сессия 1 Лом": "6",
        "ПАЙКА": "8",
        "две пайки": "8",
        "«Седой»": "3 8",
        "№10": "10 11 12",
        "бойлер": "",
        "%": "",
        "_": "",
        "[char:1]": "",
        "'; DROP TABLE events": "",
    }
    for query, wanted in expected.items():
        page = await durable_table.vera.say(f"/history {query}")
        assert numbers(page) == wanted.split(), query
        assert wanted or "Ничего не нашлось" in page, query


async def test_a_system_adds_its_own_kinds_and_periods(table):
    story = """
        borya: /stake малая лезу 🎲 5
        gm: /chapter Мост
        gm: /vitality Берта -4 копьё
    """
    await play(table, STAKES, story)
    assert numbers(await table.anya.say("/history глава 2")) == ["5", "6"]
    assert numbers(await table.anya.say("/history ставки глава 1")) == ["4"]
    assert "Жизненная сила: 10/10 → 6/10 · копьё" in await table.anya.say("/history раны")


async def test_a_query_that_cannot_be_answered_gets_its_cause(table):
    await play(table, PRISON)
    for query, cause in (
        ("сессия 7", "Последняя по счёту: 1"),
        ("99", "Действия №99 нет"),
        ("слово а б в г д е ж з и", "можно до 8"),
        ("я" * 300, "можно до 200"),
    ):
        assert cause in await table.anya.say(f"/history {query}")


async def test_filters_are_chosen_and_combined_by_buttons(table):
    page = await play(table, PRISON, EVENING, "vera: /history")
    for label in ("События", "Раны", "Персонаж", "Седой", "Сессия", "Сессия 2"):
        page = await table.vera.tap(label, on=page)
    assert page.text.startswith("📜 История · Седой · раны · сессия 2")
    assert numbers(page) == ["10"]

    await play(table, "vera: [Вся история]", "vera: [Слово]")
    assert numbers(await table.vera.answer("Седой")) == ["3", "8"]


async def test_pages_turn_on_one_message_and_leave_nothing_out(table):
    page = await play(table, PRISON, notes(21), "vera: /history")
    card, seen = page.card, numbers(page)
    assert "Позже ▶" not in page.labels
    while "◀ Раньше" in page.labels:
        page = await table.vera.tap("Раньше")
        seen = numbers(page) + seen
    assert page.messages == [card]
    assert seen == [str(number) for number in range(1, 26)]

    await table.restart()
    assert numbers(await table.vera.tap("Позже")) == seen[5:15]
    assert numbers(await table.vera.tap("В конец")) == seen[-10:]
    assert numbers(await table.vera.tap("В начало")) == seen[:10]


async def test_a_page_fits_one_message_however_long_its_actions_are(table):
    await play(table, PRISON, notes(3, "долго " * 150))
    await table.anya.say("/note " + "😀\n" * 1300)
    await play(table, "gm: /undo 8", "gm: /npc Вертухай x20, охранник, сил 10, авторитет 1")
    page, seen = await table.vera.say("/history заметки Лом"), []
    assert "Целиком — в летописи" in page
    page = await table.vera.say("/history")
    while True:
        assert len(page.messages) == 1
        seen = numbers(page) + seen
        if "◀ Раньше" not in page.labels:
            break
        page = await table.vera.tap("Раньше")
    assert seen == [str(number) for number in range(1, 11)]


async def test_an_undone_action_is_struck_out_until_it_is_brought_back(table):
    page = await play(table, PRISON, "gm: /wound Лом упал", "gm: /undo 5", "anya: /history")
    assert styled(page.card, "strikethrough")[0] == "№5 🩸 Лом · Здоровье: 0 → −1 · упал"
    page = await play(table, "gm: [Вернуть]", "anya: /history")
    assert styled(page.card, "strikethrough") == []


async def test_recorded_posts_stand_among_the_actions_until_they_are_erased(table):
    await play(table, PRISON, "gm: /record вкл")
    await table.anya.say("Иду к <b>окну</b> & курю", reply_to=table.chat.messages[-1])
    page = await play(table, "vera: /roll 2d6 🎲 1 2", "borya: /history")
    assert "💬 Лом: Иду к <b>окну</b> & курю\n\n№5 Вера · 2к6" in page
    assert "Иду к" in await table.borya.say("/history окно")

    await play(table, "anya: /forgetme", "anya: [Да]")
    assert "Ничего не нашлось" in await table.borya.say("/history заметки")


async def test_old_news_wakes_nobody(table):
    assert (await play(table, STAKES, "gm: /vitality Берта -10")).card.mentions
    for command in ("/history", "/replay", "/session итоги"):
        assert (await table.gm.say(command)).card.mentions == []


async def test_an_action_is_still_told_when_its_character_has_been_unmade(table):
    await play(table, PRISON, "gm: /wound Кабан", "gm: /undo 4", "gm: [Да, отменить]")
    assert "Кабан · Здоровье: 0 → −1" in await table.anya.say("/history")


async def test_a_term_that_adds_nothing_is_told_in_russian(table):
    await play(table, PRISON, "anya: /influence Седой 60 🎲 32")
    assert "🎲 32 +0 Приблатнённость = 32" in await table.anya.say("/history")


async def test_a_page_and_a_frame_read_no_more_events_in_a_longer_game(table):
    async def events_read():
        with patch.object(Codec, "load_event", autospec=True, side_effect=Codec.load_event) as load:
            await play(table, "vera: /history", "vera: /history Лом 5", "vera: /replay 10")
        return load.call_count

    await play(table, PRISON, notes(12))
    short = await events_read()
    await play(table, notes(60))
    assert await events_read() == short > 0


async def test_filters_hold_of_one_event_and_any_shown_word_is_found(durable_table):
    story = """
        gm: /attack Кабан Лом 🎲 60 60
        anya: /roll сила 🎲 35
        gm: /wound Седой 3
        gm: /doctor Седой
        vera: /roll 2d6
        gm: /adjust 6 +10 помогли
        gm: /versus Лом прон Кабан башка 🎲 50 40
    """
    await play(durable_table, PRISON, story)
    expected = {
        "Кабан раны": "",
        "Лом раны": "5",
        "я раны": "5",
        "мои броски": "6 10 11",
        "Силищем": "2 4 6 10",
        "Лом Силище": "2 6 10",
        "врача": "8",
        "Вера": "9",
        "помогли": "6 10",
        "Лом успехи": "6",
        "провалы": "",
    }
    for query, wanted in expected.items():
        assert numbers(await durable_table.anya.say(f"/history {query}")) == wanted.split(), query
    assert "Лом · 2 кубика" in await durable_table.anya.say("/stats я")
    assert "нет персонажа" in await durable_table.vera.say("/history я")


async def test_a_word_finds_only_what_its_seeker_would_see(table):
    story = """
        gm aside: /npc Призрак ¶ класс: некромант 2 ¶ перки: Зоркий +17
        gm aside: /stake Призрак малая +Зоркий 🎲 50
        anya aside: /secret stake большая подкоп 🎲 90
    """
    await play(table, STAKES, story)
    for word in ("некроманту", "Зоркого", "+17", "подкопом"):
        assert numbers(await table.gm.private.say(f"/history слово {word}")), word
        for seeker in (table.gm, table.borya.private):
            assert "Ничего не нашлось" in await seeker.say(f"/history слово {word}"), word
    assert numbers(await table.anya.private.say("/history большой выигрыш")) == ["С1"]


async def test_a_corrected_roll_is_told_as_it_stands(table):
    story = """
        anya: /stake большая 🎲 55
        anya: [Карманник] 🎲 90
        gm: [Вето]
        anya: [Принять]
        borya: /stake малая 🎲 35
        gm: /adjust 8 +10
    """
    page = await play(table, STAKES, story, "vera: /history")
    entries = {each.split()[0]: each for each in page.text.split("\n\n")}
    assert entries["№5"].endswith("Не в счёт: №6")
    assert entries["№8"].endswith("✅ Успех\nМалый выигрыш\n✏️ Исправлено поправкой №9")
    assert "2 броска · успехов: 1 из 2" in await table.vera.say("/session итоги")


async def test_a_search_words_only_the_entries_that_it_meets(table):
    async def worded():
        async with table.logs() as (log,):
            return len(await log.db.rows(wordings.select()))

    await play(table, PRISON, *["anya: /roll сила"] * 20, "vera: /history Силище")
    assert await worded() == 11
    assert numbers(await table.vera.say("/history НПС")) == ["4"]
    assert await worded() == 24
    await table.assert_projections_match_the_log()
