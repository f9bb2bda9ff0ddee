import pytest

from tgbot.parsing.sheets import parse_sheet, split_copies
from tgbot.parsing.vocabulary import Vocabulary


def facts(text, titles=()):
    return [(entry.label, entry.name, entry.number) for entry in parse_sheet(text, titles)]


@pytest.mark.parametrize(
    ("line", "number"),
    [
        *((f"Силище{typed}", 20) for typed in (": +20", "=20", " — 20", " - 20", "20", "—20")),
        *(
            (f"Силище{typed}", 20)
            for typed in ("\xa0+\xa020", " (20)", " (+20)", ": 20.", " 20 💪")
        ),
        *(
            (f"Силище{typed}", -10)
            for typed in (" -10", ": –10", "-10", " — -10", ": - 10", " −10")
        ),
        *(
            (f"{mark}Силище: 20", 20)
            for mark in ("• ", "- ", "—", "* ", "1. ", "2) ", "💪🏻", "1️⃣ ")
        ),
        ("**Силище:** 20", 20),
        ("+20 Силище", 20),
        ("-10 к Силище", -10),
        ("Силище 💪: 20", 20),
        ("Силище ..... 20", 20),
    ],
)
def test_a_stat_line_reads_the_same_in_any_style(line, number):
    assert facts(line) == [("", "Силище", number)]


@pytest.mark.parametrize(
    "text",
    [
        "Лом, работяга, сил 20, прон -10",
        "Лом; работяга; сил: 20; прон: -10.",
        "Лом, работяга, сил 20 прон -10",
        "Лом, работяга, сил=20,прон=-10",
        "📜 Лист персонажа «Тюрячка»\n\nЛом\n———\nработяга\nХарактеристики:\n• сил 20\n• прон -10",
        "=== АНКЕТА ===\r\nПерсонаж: Лом\r\nработяга\r\nсил 20 | прон -10",
    ],
)
def test_titles_and_layout_do_not_change_a_sheet(text):
    expected = [("", "Лом", None), ("", "работяга", None), ("", "сил", 20), ("", "прон", -10)]
    assert facts(text, ["Тюрячка"]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "навыки: карманник 2, взлом замков 1",
        "навыки — карманник 2, взлом замков — 1",
        "навыки: карманник ×2, взлом замков (1)",
        "навыки карманник 2, взлом замков 1",
        "навыки: карманник 2 ур., взлом замков ур. 1",
        "навыки: карманник 2,\nвзлом замков 1",
        "навыки:\n\n- карманник: 2\n- взлом замков x1",
        "🛠 навыки:\nкарманник 2\nвзлом замков 1",
        "навыки\n• карманник 2\n• взлом замков 1",
    ],
)
def test_a_list_stands_under_its_label(text):
    labels = Vocabulary({"skills": ("навыки",)})
    entries = [(one.label, one.name, one.number) for one in parse_sheet(text, labels=labels)]
    assert entries == [("навыки", "карманник", 2), ("навыки", "взлом замков", 1)]


def test_a_list_ends_at_a_blank_line_or_where_its_bullets_do():
    assert facts("умения:\nплавание\n\nРик")[-1] == ("", "Рик", None)
    assert facts("умения:\n- плавание\nСила: 6")[-1] == ("", "Сила", 6)


def test_a_label_written_for_an_earlier_entry_is_marked_inherited():
    caste, stat = parse_sheet("Каста: работяга, сил 20")
    assert (caste.inherited, stat.label, stat.inherited) == (False, "Каста", True)


def test_brackets_hold_a_note_with_its_commas():
    (perk,) = parse_sheet("перки: Меткий +10 (стрельба, метание: ножи)")
    assert (perk.name, perk.number, perk.signed) == ("Меткий", 10, True)
    assert perk.note == "стрельба, метание: ножи"


def test_words_after_a_signed_number_are_its_note():
    (perk,) = parse_sheet("перки: Меткий глаз +10 к стрельбе")
    assert (perk.name, perk.number, perk.note) == ("Меткий глаз", 10, "к стрельбе")


def test_a_list_said_to_be_empty_has_no_entries():
    assert facts("Рик\nумения: нет\nмалусы: —") == [("", "Рик", None)]


def test_a_track_has_a_maximum():
    (track,) = parse_sheet("Жизненная сила: 6/10")
    assert (track.name, track.number, track.maximum) == ("Жизненная сила", 6, 10)


@pytest.mark.parametrize("name", ["Шнырь <b>&_*", "Зек 228", "Вертухай-А", "Лёха «Щегол»", "Герой"])
def test_a_name_survives_as_typed(name):
    assert parse_sheet(f"{name}, работяга")[0].value == name


def test_an_entry_remembers_its_line_for_a_refusal():
    entry = parse_sheet("Лом\n • Удача: много, очень")[1]
    assert (entry.line, entry.text) == ("• Удача: много, очень", "Удача: много")


@pytest.mark.parametrize(
    ("typed", "copies"),
    [("Вертухай x3", 3), ("Вертухай Х 3", 3), ("Вертухай×3", 3), ("Вертухай 3 шт", 3)],
)
def test_a_name_may_ask_for_copies(typed, copies):
    assert split_copies(typed) == ("Вертухай", copies)


def test_a_name_that_ends_in_a_number_is_one_character():
    assert split_copies("Монах 3") == ("Монах 3", None)
