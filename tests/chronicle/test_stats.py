import random
from collections import Counter

import pytest

from tests.chronicle.evenings import PRISON, STAKES, play
from tgbot.chronicle.history.stats import Sample, judgement


async def test_every_die_counts_once_whatever_became_of_its_roll(durable_table):
    story = """
        anya: /roll сила 🎲 10
        anya: /roll сила 🎲 31
        gm: /undo 5
        gm: /adjust 6 +10
        gm: /attack Кабан Седой 🎲 20
        gm: /adjust 9 +5
        vera: /roll 2d6 🎲 1 2
    """
    stats = await play(durable_table, PRISON, story, "borya: /stats")
    assert await durable_table.events("RollRepeated")
    assert "Лом · 2 кубика\nВ среднем 20,5 при ожидаемых 50,5\nСлишком мало" in stats
    assert "Кабан · 1 кубик\n" in stats
    assert "Свободные броски · к6 · 2 кубика\nВ среднем 1,5 при ожидаемых 3,5" in stats
    assert "Все к100 вместе · 3 кубика" in stats


async def test_statistics_narrow_to_a_character_and_a_session(table):
    story = """
        anya: /stake малая 🎲 10
        anya: [Карманник] 🎲 90
        borya: /stake малая 🎲 70
        gm: /session начало
        anya: /stake малая 🎲 80
    """
    await play(table, STAKES, story, "borya: /stats")
    own = await table.borya.tap("Берта")
    assert "Берта · 3 кубика" in own
    assert "Рик" not in own
    assert "Берта · 2 кубика" in await play(table, "borya: [Сессия]", "borya: [Сессия 1]")
    assert "Не знаю персонажа «Зевс»" in await table.borya.say("/stats Зевс")


async def test_a_log_of_many_pages_is_counted_whole(table):
    await play(table, PRISON)
    async with table.answering([15] * 100 + [95] * 5):
        for _ in range(105):
            table.anya.post("/roll сила")
    stats = await table.anya.say("/stats")
    assert "Лом · 105 кубиков" in stats
    assert "ожидается по 21" in stats
    assert " 1–20  ██████████ 100" in stats
    assert "Лом · 106 кубиков" in await play(table, "anya: /roll сила", "anya: /stats")


@pytest.mark.parametrize(
    ("faces", "words"),
    [
        ({100: 9}, "Слишком мало, чтобы судить"),
        ({55: 100}, "Обычный разброс: от 44,8 до 56,2"),
        ({58: 100}, "🍀 Выше обычного: так отклоняется примерно раз из 100"),
        ({30: 100}, "🌧 Ниже обычного: так отклоняется реже, чем раз из 1000"),
    ],
)
def test_luck_is_judged_by_the_size_of_the_sample(faces, words):
    assert judgement(Sample(100, Counter(faces))) == words


def test_about_one_fair_sample_in_twenty_is_called_unusual():
    dice = random.Random(1)
    samples = (Sample(100, Counter(dice.choices(range(1, 101), k=10))) for _ in range(2000))
    assert 70 < sum("обычного" in judgement(sample) for sample in samples) < 130
