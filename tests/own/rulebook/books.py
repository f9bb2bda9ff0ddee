"""Rules files for tests, and short ways to read and roll them."""

from dataclasses import replace
from pathlib import Path

import pytest

from domain.own.rulebook import rolls
from domain.own.rulebook.sheets import sheet_of
from tgbot.own.reading.book import read_rulebook
from tgbot.own.reading.faults import Faulty

PRISON_FILE = Path(__file__).with_name("prison.yaml").read_text("utf-8")

SAMPLE = """\
название: Шахта
характеристики:
  Хватка: 40
  Сила воли: 60
  Груз: Хватка / 10    # вниз
шкалы:
  Здоровье: 8
  Свет: Сила воли / 20
состояния:
  Ушиб:
    если: Здоровье <= 4
    поправка: -10
  Завал:
    если: Здоровье = 0
    срок: 20 минут
    потом: смерть
броски:
  проверка:
    кубики: к100
    исходы:
      Отлично: итог <= (значение + поправка) / 4
      Успех: итог <= значение + поправка и кубик < 98
      Провал: кубик < 98
      Обвал: иначе
    удачи: Отлично, Успех
    переброс: Свет
  тьма:
    характеристика: Сила воли
    кубики: 2к6 + значение / 20
    сложность: 9
    исходы:
      Покой: итог >= сложность
      Дрожь: иначе
    последствия:
      Дрожь: Свет -к2
"""


def meaning(file):
    return replace(read_rulebook(file), source="")


def faults_of(file):
    with pytest.raises(Faulty) as raised:
        read_rulebook(file)
    return raised.value.faults


def one_roll(dice, *conditions, more=""):
    """Its outcomes are named by their places."""
    outcomes = "".join(f"      {n}: {each}\n" for n, each in enumerate([*conditions, "иначе"]))
    return read_rulebook(f"броски:\n  ход:\n    кубики: {dice}\n    исходы:\n{outcomes}{more}")


def plan_of(book, value=0, **asked):
    sheet = sheet_of(replace(book, free_stats=True), {"Навык": value}, {})
    return rolls.prepare(book.rolls[0], sheet, "Навык", **asked)


def fall(plan, *faces):
    left = list(faces)
    ruling = rolls.cast(plan, lambda sides: left.pop(0))
    assert not left
    return ruling
