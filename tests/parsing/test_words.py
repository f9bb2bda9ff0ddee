from datetime import timedelta

import pytest

from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.words import Words


def number(words):
    return words.take_number(0, 30)


def read(take, text):
    words = Words(text)
    return take(words), words.rest()


@pytest.mark.parametrize(
    ("text", "value", "reason"),
    [
        ("2", (2, ""), ""),
        ("+ 10 разрулил", (10, "+"), "разрулил"),
        ("–1", (1, "-"), ""),
        ("минус один", (1, "-"), ""),
        ("= 2.", (2, "="), ""),
        ("две, заточкой", (2, ""), "заточкой"),
        ("на двадцать пять", (25, ""), ""),
        ("х2", (2, ""), ""),
        ("-2хп копьё", (2, "-"), "копьё"),
        ("2 раза", (2, ""), ""),
        ("(2)", (2, ""), ""),
        ("(2 удара)", None, "(2 удара)"),
        ("2-й удар", None, "2-й удар"),
        ("2d6", None, "2d6"),
        ("за 2 пайки", None, "за 2 пайки"),
        ("стоял", None, "стоял"),
    ],
)
def test_a_number_keeps_its_sign(text, value, reason):
    assert read(number, text) == (value, reason)


@pytest.mark.parametrize(
    ("take", "text", "value"),
    [
        *((Words.take_modifier, one, 10) for one in ("+10", "+ 10", "бонус 10", "с бонусом +10")),
        *((Words.take_modifier, one, -10) for one in ("–10", "— 10", "−10", "штраф 10")),
        *((Words.take_threshold, one, 60) for one in ("60", "сл60", "Сл. 60", "60+", "60%")),
        *((Words.take_threshold, one, 70) for one in ("сложность +70", "против 70", "на 70")),
        *((Words.take_reference, one, 12) for one in ("12", "№12", "№ 12", "N12", "#12")),
        *((Words.take_reference, one, -1) for one in ("С1", "c1", "№С1")),
        (lambda words: words.take_fraction(99), "=8/12", (8, 12)),
        (Words.take_sign, "–", "-"),
    ],
)
def test_each_kind_of_number_is_read_in_all_its_forms(take, text, value):
    assert read(take, text) == (value, "")


@pytest.mark.parametrize(
    ("take", "text", "explicit"),
    [
        (Words.take_modifier, "+70", False),
        (Words.take_modifier, "бонус +70", True),
        (Words.take_threshold, "20", False),
        (Words.take_threshold, "сл 20", True),
        (Words.take_threshold, "20+", True),
    ],
)
def test_a_labelled_number_is_explicit(take, text, explicit):
    words = Words(text)
    take(words)
    assert words.last.explicit is explicit


@pytest.mark.parametrize(
    ("text", "minutes"),
    [
        ("+20м", 20),
        ("+полчаса", 30),
        ("пол часа", 30),
        ("1,5ч", 90),
        ("полтора часа", 90),
        ("два с половиной часа", 150),
        ("четверть часа", 15),
        ("2 часа 10 минут", 130),
        ("2 ч. и 10 мин.", 130),
        ("час двадцать минут", 80),
        ("+1м30с", 1.5),
        ("1ч30", 90),
        ("час", 60),
        ("на сутки", 1440),
        ("через пару минут", 2),
        ("1h 5m", 65),
        ("3 дня", 4320),
    ],
)
def test_a_duration_is_read_in_figures_or_words(text, minutes):
    assert read(Words.take_duration, f"{text} обход") == (timedelta(minutes=minutes), "обход")


@pytest.mark.parametrize(
    ("text", "minutes", "reason"),
    [
        ("2 часа 10", 130, ""),
        ("час 2 с ножом", 60, "2 с ножом"),
        ("15м 2 вертухая", 15, "2 вертухая"),
    ],
)
def test_a_number_after_a_duration_joins_it_only_at_the_end(text, minutes, reason):
    assert read(Words.take_duration, text) == (timedelta(minutes=minutes), reason)


@pytest.mark.parametrize("text", ["часовой идёт", "с обходом", "Лом", "пол мыть"])
def test_words_that_begin_like_units_are_no_duration(text):
    assert read(Words.take_duration, text) == (None, text)


@pytest.mark.parametrize(
    ("text", "seconds"), [("+20 Лом", [1200, 72000]), ("1:30 Лом", [5400, 90])]
)
def test_a_duration_without_units_asks(text, seconds):
    with pytest.raises(Ambiguous) as doubt:
        Words(text).take_duration()
    answers = [read(Words.take_duration, one) for _, one in doubt.value.options]
    assert answers == [(timedelta(seconds=one), "Лом") for one in seconds]


@pytest.mark.parametrize(
    ("take", "text", "cause"),
    [
        (number, "31", "от 0 до 30"),
        (number, "1,5", "целое"),
        (Words.take_modifier, "+1001", "1000"),
        (Words.take_threshold, "сл -10", "отрицательной"),
        (Words.take_reference, "№0", "номером"),
        (Words.take_duration, "-20м", "вперёд"),
        (Words.take_duration, "–20", "вперёд"),
        (Words.take_duration, "0 мин", "секунда"),
        (Words.take_duration, "5 лет", "365"),
        (Words.take_duration, "400 дней", "365"),
        (Words.rest, "я" * 501, "500"),
        (Words.finish, ", лишнее слово", "«лишнее слово»"),
    ],
)
def test_a_refusal_names_its_cause(take, text, cause):
    with pytest.raises(Invalid, match=cause):
        take(Words(text))


@pytest.mark.parametrize(
    "take",
    [number, Words.take_modifier, Words.take_threshold, Words.take_reference, Words.take_duration],
)
def test_a_huge_number_is_refused_in_a_short_message(take):
    sign = "+" if take is Words.take_modifier else ""
    with pytest.raises(Invalid) as refusal:
        take(Words(sign + "9" * 5000))
    assert len(refusal.value.reason) < 100


@pytest.mark.parametrize(
    ("text", "taken"), [("всем", True), ("ВСЕХ", True), ("dct", True), ("вс", False)]
)
def test_a_keyword_declines_but_is_never_guessed(text, taken):
    assert Words(text).take_keyword("все") is taken


@pytest.mark.parametrize(
    ("text", "reason"),
    [(" , — Ломаю  ДВЕРЬ!", "Ломаю  ДВЕРЬ!"), ("...", ""), ("-пайка", "-пайка"), ("🔥", "🔥")],
)
def test_the_reason_is_as_typed_without_leading_separators(text, reason):
    assert Words(text).rest() == reason
