"""Rules files as people write and save them, and what they are told of their faults."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from domain.own.rulebook.odds import odds
from tests.own.rulebook.books import SAMPLE, faults_of, meaning, one_roll, plan_of
from tgbot.cli import app
from tgbot.own.reading.book import read_rulebook
from tgbot.own.ready import READY, file_of, ready_made

ROOT = Path(__file__).parents[3]
GUIDE = (ROOT / "docs/own-rules.md").read_text("utf-8")

SAVED = {
    **{
        encoding: SAMPLE.replace("\n", "\r\n").encode(encoding)
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251")
    },
    "tabs": SAMPLE.replace("  ", "\t"),
    "tabs and spaces": SAMPLE.replace("    ", "\t"),
    "one stray tab": SAMPLE.replace("  Груз", "\tГруз"),
    "non-breaking spaces": SAMPLE.replace(" ", "\xa0"),
    "no space after a colon": SAMPLE.replace(": ", ":"),
    "a space before it": SAMPLE.replace(":", " :"),
    "guillemets": re.sub(r"(?m)^( *)([^:]+): ([^#\n]+)$", r"\1«\2»: «\3»", SAMPLE),
    "long dashes": SAMPLE.replace("-", "—"),
    "a loose minus": SAMPLE.replace("-", "- "),
    "signs": SAMPLE.replace("<=", "≤").replace(">=", "=>").replace(" = ", " == "),
    "capital keys": re.sub("броски|если|исходы|иначе|кубик", lambda key: key[0].upper(), SAMPLE),
    "a fence": f"```yaml\n{SAMPLE}```\n",
    "a tight fence": f"```{SAMPLE.strip()}```",
    "indented and trimmed by a chat": SAMPLE.replace("\n", "\n  ").strip(),
    "bullets": SAMPLE.replace("Отлично, Успех", "\n      • Отлично\n      – Успех"),
    "a list of outcomes": re.sub("(?m)^      (Покой|Дрожь: иначе)", r"      - \1", SAMPLE),
    "a nested consequence": SAMPLE.replace("Свет -к2", "\n        Свет: -d2"),
    "long forms": SAMPLE.replace("Хватка: 40", "Хватка: {значение: 40%}"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_is_saved(how):
    assert meaning(SAVED[how]) == meaning(SAMPLE)
    assert meaning(read_rulebook(SAVED[how]).source) == meaning(SAMPLE)


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        *((same, same) for same in ("нет", "010", "null", "<b>&_*", "«А» и «Б»", "в 12:30")),
        ("«Шахта: штрек #5»  # заметка", "Шахта: штрек #5"),
        ('"a\\ufdd0b\\0"', "ab"),
    ],
)
def test_words_stay_text(typed, title):
    assert read_rulebook(SAMPLE.replace("Шахта", typed)).title == title


def test_the_longest_name_wins_and_a_name_may_hold_a_keyword_or_a_comma():
    book = read_rulebook(
        "характеристики:\n  Сила: 1\n  Сила и честь: 2\n  Не пьёт: 3\nброски:\n  ход:\n"
        "    кубики: к6\n    исходы:\n      Да, и: итог > сила и честь и не пьет < Сила\n"
        "      Да: итог > 4\n      Да, но: итог > 2\n      Нет: иначе\n    удачи: Да, и, Да, но\n"
    )
    first, second = book.rolls[0].outcomes[0].when.all_of
    assert (first.right, second.left, second.right) == ("{Сила и честь}", "{Не пьёт}", "{Сила}")
    assert [each.success for each in book.rolls[0].outcomes] == [True, False, True, False]


FAULTS = [
    ("Шахта", "Шахта: начало", 1, "двоеточие внутри текста"),
    ("Шахта", '"Шахта', 1, "кавычки"),
    ("Шахта", "Шахта #5", 1, "пропадёт"),
    ("Шахта", "!!python/object/apply:os.getpid []", 1, "теги"),
    ("Шахта", "&якорь Шахта", 1, "ссылка"),
    ("Хватка: 40", "Хватка: *other", 3, "ссылки"),
    ("Хватка: 40", "Хватка 40", 3, "«Хватка: 40»"),
    ("Хватка: 40", "Хватка - 40", 3, "«Хватка: 40»"),
    ("Хватка: 40", "Хватка:", 3, "нужно число"),
    ("Хватка: 40", "Хватка: 3к6", 3, "кубики бросают только"),
    ("Хватка: 40", "Хватка: Груз", 3, "Хватка → Груз → Хватка"),
    ("Хватка: 40", "Хватка: {значение: 9, до: 5}", 3, "границы"),
    ("  Сила воли", " Сила воли", 4, "отступ не такой, как в строке 3"),
    ("  Сила воли", "   Сила воли", 4, "отступ больше"),
    ("Груз: Хватка / 10", "хватка: 1", 5, "уже есть в строке 3"),
    ("Груз: Хватка / 10", "Итог: 1", 5, "назовите иначе"),
    ("Хватка / 10", "Хватка / 0", 5, "на ноль"),
    ("Хватка / 10", "мин(Хватка * 1,5, 9)", 5, "дробей"),
    ("Хватка / 10", "(" * 11 + "1" + ")" * 11, 5, "не глубже"),
    ("Хватка / 10", "значение", 5, "бывает только"),
    ("Груз: Хватка / 10", "Свет: 1", 8, "занято в строке 5"),
    ("Здоровье: 8", "Здоровье:\n    значение: 8\n\tОписание: 1", 9, "двояко"),
    ("шкалы:", "шкалв:", 6, "может быть, «шкалы»?"),
    ("Здоровье <= 4", "Здоровя <= 4", 11, "нет шкалы «Здоровя»; может быть, «Здоровье»?"),
    ("Здоровье = 0", "Ушиб", 14, "состояние, а не число"),
    ("20 минут", "3 раунда", 15, "«30 минут»"),
    ("    срок: 20 минут\n", "", 15, "после срока"),
    ("к100", "значение к6", 19, "«(значение)к6»"),
    ("к100", "6к10 >= 8", 19, "успехи 8+"),
    ("к100", "4к6 k3", 19, "«4к6kh3» или «4к6+к3»"),
    ("к100", "(значение)к1", 19, "граней"),
    ("к100", "к100, к6", 19, "не понимаю"),
    ("Провал: кубик < 98", "Провал: >= 98", 23, "«итог >= 98»"),
    ("Провал: кубик < 98", "Провал: от 7 до 9", 23, "нужно сравнение"),
    ("Провал: кубик < 98", "Провал: 10+", 23, "«итог >= 10»"),
    ("Провал: кубик < 98", "Провал: 7–9", 23, "«7 <= итог <= 9»"),
    ("Провал: кубик < 98", "Провал: 6-", 23, "«итог <= 6»"),
    ("Провал: кубик < 98", "Провал: 20", 23, "«итог = 20»"),
    ("Обвал: иначе", "Обвал: 6-", 24, "«Обвал: иначе»"),
    ("Провал: кубик < 98", "Провал: иначе", 23, "последним"),
    ("Обвал: иначе", "Обвал: кубик > 97", 24, "«Обвал: иначе»"),
    ("Отлично, Успех", "Отлично, Успеъ", 25, "может быть, «Успех»?"),
    ("    удачи", "      удачи", 25, "вровень с «исходы:»"),
    ("переброс: Свет", "переброс: Свет +1", 26, "отнимает ровно 1"),
    ("переброс: Свет", "переброс: Свет-2", 26, "отнимает ровно 1"),
    ("переброс: Свет", "переброс: Свт -1", 26, "нет шкалы «Свт»; может быть, «Свет»?"),
    ("переброс: Свет", "переброс: Хватка", 26, "перенесите его в «шкалы»"),
    ("итог >= сложность", "итог >= 9", 30, "ни на что не влияет"),
    ("Дрожь: Свет", "Дрож: Свет", 35, "может быть, «Дрожь»?"),
    ("Свет -к2", "Свет -к2\n        - Здоровье -1", 35, "список"),
    ("Свет -к2", "Свет -к2\n---\nназвание: Другая", 37, "«---»"),
]


@pytest.mark.parametrize(("right", "wrong", "line", "told"), FAULTS)
def test_a_fault_is_told_once_with_its_line_and_its_mend(right, wrong, line, told):
    (fault,) = faults_of(SAMPLE.replace(right, wrong, 1))
    assert fault.line == line
    assert told in fault.text


def test_a_rerolls_price_may_be_spelled_out():
    spelled = SAMPLE.replace("переброс: Свет", "переброс: Свет −1")
    assert read_rulebook(spelled).rolls == read_rulebook(SAMPLE).rolls


def test_every_fault_is_told_at_once():
    file = SAMPLE.replace("Шахта", "Шахта: начало").replace("Хватка / 10", "Хватко + Сила вли")
    file = file.replace("срок", "строк").replace("Дрожь: иначе", "Дрожь: итог < 9")
    assert [fault.line for fault in faults_of(file)] == [1, 5, 5, 15, 33]


@pytest.mark.parametrize(
    ("file", "told"),
    [
        (b"", "нет раздела «броски:»"),
        (bytes(range(256)), "не простой текст"),
        (b"{\\rtf1 rules}", "не простой текст"),
        (SAMPLE.encode("koi8-r"), "UTF-8"),
        (SAMPLE.encode().replace(b"40", b"4\xff"), "строка 3: испорченный знак"),
        (SAMPLE + "#" * 65536, "64 КБ"),
        ("- " * 30000, "вложенность"),
        (re.sub("(?m)^ +", "", SAMPLE), "пропали отступы"),
        (SAMPLE.replace("шкалы:\n", "шкалы:\n" + "".join(f"  Ш{n}: 1\n" for n in range(19))), "20"),
        ("характеристики:\n" + "".join(f"  Ч{n}: {'1+' * 99}1\n" for n in range(99)), "5000"),
        ("".join(f"с{n}: 1\n" for n in range(5000)), "не весь файл"),
    ],
    ids=lambda each: each if len(each) < 25 and isinstance(each, str) else "",
)
def test_what_is_no_rules_file_or_is_past_a_limit_is_refused(file, told):
    assert told in "\n".join(map(str, faults_of(file)))


def test_every_example_in_the_guide_is_read():
    files = re.findall(r"```yaml\n(.*?)```", GUIDE, re.DOTALL)
    dice = re.findall(r"`кубики: (.*?)`", GUIDE)
    assert files and dice
    for book in (*map(read_rulebook, files), *(one_roll(each, "итог > 3") for each in dice)):
        assert sum(odds(plan_of(book, 3))) == 1


@pytest.mark.parametrize("key", READY)
def test_a_ready_made_file_takes_any_sheet_and_any_modifier(key):
    book = ready_made(key)
    assert book.free_stats and book.description and len(book.title) <= 25
    assert f"{key}.yaml" in GUIDE
    assert all(odds(plan_of(book, 50 if key == "d100-under" else 2, modifiers=(1,))))


def test_the_command_line_lists_checks_and_refuses(tmp_path):
    def run(*arguments):
        result = CliRunner().invoke(app, ["rules", *map(str, arguments)])
        return result.exit_code, result.output

    code, listing = run()
    assert code == 0 and all(str(file_of(key)) in listing for key in READY)
    assert "Успех 16,67% · Успех с ценой 41,67% · Провал 41,67%" in run("2d6")[1]
    assert "Критический успех 5% · Успех 40%" in run("d20", "--value", 3, "--difficulty", 15)[1]
    file = tmp_path / "шахта.txt"
    file.write_bytes(SAVED["cp1251"])
    code, review = run(file)
    assert code == 0 and "(Хватка): Отлично 10% · Успех 30% · Провал 57% · Обвал 3%" in review
    file.write_text(SAMPLE.replace("Свет -", "Свт -"), "utf-8")
    assert run(file) == (1, "строка 35: нет шкалы «Свт»; может быть, «Свет»?\n")
    assert run(tmp_path / "нет.txt")[0] == 1


def test_the_command_line_loads_no_store_and_no_bot_for_rules():
    command = (sys.executable, "-X", "importtime", "-m", "tgbot", "rules", "d20")
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, check=True)
    assert "ошибок нет" in done.stdout
    assert not re.search("sqlalchemy|aiogram", done.stderr)
