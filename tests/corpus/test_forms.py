"""Pasted forms, all model-written: see README.md."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.corpus.forms import cases_in, judged, reading, warned_of
from tgbot.parsing.counted import one_of, split_count
from tgbot.parsing.errors import Ambiguous, Invalid

HERE = Path(__file__).parent
CASES = [*cases_in(HERE / "forms.jsonl"), *cases_in(HERE / "forum_forms.jsonl")]
RESAVED = {
    "as it is": lambda text: text,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n") + "\r\n",
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "padded": lambda text: re.sub("(?m)^|$", "  ", text),
    "titled": lambda text: f"📜 Анкета персонажа\n\n{text}",
}


@pytest.mark.parametrize("how", RESAVED)
def test_every_form_is_read_as_it_was_meant(how):
    verdicts = ((case, judged(case | {"typed": RESAVED[how](case["typed"])})) for case in CASES)
    assert [(case["typed"], why) for case, (verdict, why) in verdicts if verdict != "right"] == []


@pytest.mark.parametrize("name", [f"forms_{batch}.jsonl" for batch in range(2, 8)])
def test_the_later_batches_are_read_as_they_were_meant(name):
    verdicts = [judged(case)[0] for case in cases_in(HERE / name)]
    not_sure = {"forms_5.jsonl": ["named"], "forms_6.jsonl": ["asked"], "forms_7.jsonl": ["named"]}
    assert [verdict for verdict in verdicts if verdict != "right"] == not_sure.get(name, [])


@pytest.mark.parametrize(
    ("system", "line"),
    [
        ("prison", "Удача: 15"),
        ("prison", "Статус: работяга"),
        ("prison", "Сильные стороны: силище +20"),
        ("prison", "Силище: 10 → 15"),
        ("stakes", "Таланты: взлом 2"),
        ("stakes", "Навыки боя: кинжал"),
        ("stakes", "Минусы: трус"),
        ("stakes", "Верховая езда"),
    ],
)
def test_what_looks_like_a_fact_and_is_not_taken_is_warned_of(system, line):
    form = {"prison": "Имя: Лом\nБашка: 5", "stakes": "Имя: Рик\nУмения:\nплавание"}[system]
    typed = f"{form}\n{line}\nВозраст: 34\nБиография: в 16 лет ушёл в забой, жизнь была тяжёлой."
    assert reading(system, typed)[0] == reading(system, form)[0]
    assert warned_of(system, typed) == [line]


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("Сила: 20", "right"),
        ("Сила рук: 20", "named"),
        ("Рост: 20", "misread"),
        ("Сила: 2", "misread"),
    ],
)
def test_the_score_tells_a_value_warned_of_from_one_lost_or_wrong(line, verdict):
    means = {"name": "Лом", "stats": {"Силище": 20}}
    assert judged({"system": "prison", "typed": f"Имя: Лом\n{line}", "means": means})[0] == verdict


def test_an_arrow_that_is_no_part_of_a_number_is_an_ornament():
    typed = "Лом\nСтаты ⬇️\n🔻 Сила: 5 🔻 Прон: 5\nБашка: ⬇️ -10\nВес: ⬇️ 60"
    assert reading("prison", typed)[0] == reading("prison", "Лом, сил 5, прон 5, башка -10")[0]


@pytest.mark.parametrize(
    "motto", ["«Кто не рискует, тот не пьёт»", '"Никогда не сдавайся!"', "«Жизнь — игра» (с) дед"]
)
def test_a_quotation_in_a_list_is_kept_and_warned_of_and_the_list_goes_on(motto):
    for items in ((motto, "взлом 2", "«Удар в спину»"), ("взлом 2", motto, "«Удар в спину»")):
        typed = "\n• ".join(("Имя: Рик\nНавыки:", *items))
        sheet, kept = reading("stakes", typed)
        assert sheet["skills"] == {"взлом": 2, "Удар в спину": 1}
        assert kept == warned_of("stakes", typed) == [motto]


def test_a_caste_is_not_cut_out_of_a_remark():
    assert reading("prison", "Лом (бывший вор)")[0]["caste"] is None
    assert warned_of("prison", "Имя: Лом\nКаста: пария (раньше был авторитетом)") == []


def test_a_second_level_of_the_class_is_warned_of():
    assert warned_of("stakes", "Имя: Рик\nКласс: плут 2\nУровень: 3") == ["Уровень: 3"]


def test_json_is_read_like_any_other_form():
    typed = '{"имя": "Рик", "навыки": {"взлом": 2}, "малусы": ["трус"]}'
    assert reading("stakes", typed) == reading("stakes", "Рик, навыки: взлом 2, малусы: трус")


def test_a_form_of_a_thousand_lines_is_refused():
    with pytest.raises(Invalid, match="слишком много строк"):
        reading("prison", "Лом\n" * 1000)


@pytest.mark.parametrize("label", ["Отец", "Любимое слово", "Сила воли", "Каста отца", "Шрамы"])
@pytest.mark.parametrize("layout", ["{}: {}", "{} — {}", "{} | {}", "{}:\n{}", "**{}** {}"])
def test_a_line_under_an_unknown_label_sets_nothing_and_is_kept(label, layout):
    tempting = {
        "prison": ("Имя: Сом\nБашка: 5", "охранник", "20", "сила 20", "вор, сила 20"),
        "stakes": ("Имя: Сом\nКласс: вор\nНавыки: бег 2", "плут 2", "12", "жс 12", "навык взлом"),
    }
    for system, (form, *values) in tempting.items():
        for value in values:
            sheet, kept = reading(system, f"{form}\n{layout.format(label, value)}")
            assert sheet == reading(system, form)[0], value
            assert label in " ".join(kept) and value in " ".join(kept)


@pytest.mark.parametrize(
    ("system", "typed", "answer", "key", "value"),
    [
        ("prison", "Белый Лебедь\nЛом\nработяга", "Лом", "name", "Лом"),
        ("prison", "Осуждённый №44 «Лом»\nКаста: пария", "Лом", "name", "Лом"),
        ("prison", "Гроза морей\nКаста: пария", "Гроза морей", "name", "Гроза морей"),
        ("prison", "Лом\nпр: 10", "Пронырливость", "stats", {"Пронырливость": 10}),
        ("prison", "Лом\nСилище:\n- 10", "−10", "stats", {"Силище": -10}),
        ("prison", "Лом\nБашка: ⬇️ 10", "−10", "stats", {"Башковитость": -10}),
        ("prison", "Лом\n[b]Башка[/b] 🔻10", "+10", "stats", {"Башковитость": 10}),
        ("prison", "Лом\nБашка:\n↓ 10", "−10", "stats", {"Башковитость": -10}),
        ("prison", "Лом, сил 10, башка 10↓", "−10", "stats", {"Силище": 10, "Башковитость": -10}),
        ("stakes", "Рик\nНавыки и умения: бег 2", "Умение", "abilities", {"бег": 2}),
    ],
)
def test_a_doubt_is_asked_about_and_its_answer_settles_it(system, typed, answer, key, value):
    with pytest.raises(Ambiguous) as doubt:
        reading(system, typed)
    assert reading(system, dict(doubt.value.options)[answer])[0][key] == value


@pytest.mark.parametrize(
    ("typed", "name", "count"),
    [
        ("3 вертухая", "Вертухай", 3),
        ("5 охранников", "Охранник", 5),
        ("два пьяных матроса", "Пьяный матрос", 2),
        ("2 старые крысы", "Старая крыса", 2),
        ("трое заключённых", "Заключённый", 3),
        ("3 вертухаи", "Вертухай", 3),
        ("x3 Гоблин", "Гоблин", 3),
        ("Три Пальца", "Три Пальца", None),
        ("2-й пилот", "2-й пилот", None),
    ],
)
def test_a_count_may_stand_before_a_name(typed, name, count):
    assert split_count(typed) == (name, count)


def test_a_plural_before_its_count_names_each_in_the_singular():
    several = ("вертухаи", "пьяные матросы", "Крысы", "заключённые", "Стражи ворот")
    ones = ("Вертухай", "Пьяный матрос", "Крыса", "Заключённый", "Страж ворот")
    assert tuple(map(one_of, several)) == ones
    for name in (*ones, "вертухай", "Джонни", "Ножницы", "Зомби", "Шныря", "Сын крысы", "Урка"):
        assert one_of(name) == name


PARTS = sorted({part for case in CASES for part in re.findall(r"\w+|\W", case["typed"])[:25]})


@settings(max_examples=200, derandomize=True)
@given(st.lists(st.sampled_from(PARTS) | st.sampled_from("\n\n  ::,|—"), max_size=30))
def test_any_text_is_read_or_asked_about_or_refused(parts):
    for system in ("prison", "stakes"):
        with suppress(Ambiguous, Invalid):
            assert reading(system, "".join(parts))[0]["name"].strip()
