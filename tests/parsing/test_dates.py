"""Dates as people write them."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tgbot.parsing.dates.reading import read_moment, trailing_moment

MOSCOW, BERLIN = ZoneInfo("Europe/Moscow"), ZoneInfo("Europe/Berlin")
NOW = datetime(2026, 12, 30, 15, tzinfo=MOSCOW)
ROWS = [
    line.split(" | ")
    for line in Path(__file__).with_name("dates.txt").read_text("utf-8").splitlines()
    if not line.startswith("#")
]


def shown(reading, now=NOW):
    if reading is None:
        return "-"
    return "?" if reading.doubt else f"{reading.moments[0].astimezone(now.tzinfo):%d.%m %H:%M}"


def test_an_ending_is_a_moment_a_question_or_a_reason():
    found = {typed: trailing_moment(f"Лом сила {typed}", NOW) for typed, _ in ROWS}
    assert {typed: shown(each and each.reading) for typed, each in found.items()} == dict(ROWS)


@pytest.mark.parametrize(
    ("typed", "rest"),
    [
        ("Лом сила 60 до пятницы 21:00", "Лом сила 60"),
        ("Лом сила 20 завтра", "Лом сила 20"),
        ("Берта держит мост до утра до пятницы", "Берта держит мост до утра"),
        ("Лом дверь, срок: суббота", "Лом дверь"),
        ("Лом «успеть до обеда» (до субботы)", "Лом «успеть до обеда»"),
    ],
)
def test_only_the_date_is_taken_from_the_line(typed, rest):
    assert trailing_moment(typed, NOW).rest == rest


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("суббота", "02.01 23:59"),
        ("2 дня", "01.01 15:00"),
        ("на 3 часа", "30.12 18:00"),
        ("в течение двух дней", "01.01 15:00"),
        ("до 2 дня", "?"),
        ("до утра", "?"),
        ("12", "-"),
        ("когда-нибудь", "-"),
    ],
)
def test_where_nothing_else_can_be_meant_more_is_a_date(typed, meant):
    assert shown(read_moment(typed, NOW)) == meant


@pytest.mark.parametrize(
    ("typed", "question", "offered"),
    [
        ("считает до 10", "Это срок или часть пояснения?", ["30 22:00", "31 10:00"]),
        ("к 8 часам", "До полудня или после?", ["30 20:00", "31 08:00"]),
        ("сегодня в 10", "До полудня этот час уже прошёл.", ["30 22:00"]),
    ],
)
def test_a_doubt_names_its_cause_and_offers_each_hour_at_its_nearest(typed, question, offered):
    moments, doubt = trailing_moment(typed, NOW).reading
    assert (doubt, [f"{each.astimezone(MOSCOW):%d %H:%M}" for each in moments]) == (
        question,
        offered,
    )


@pytest.mark.parametrize(
    ("today", "typed", "meant"),
    [
        ((3, 27), "через 2 дня", ["03-29 10:00"]),
        ((3, 27), "через 48 часов", ["03-29 11:00"]),
        ((3, 27), "до воскресенья 21:00", ["03-29 19:00"]),
        ((3, 27), "в воскресенье в 02:30", ["03-29 00:30", "03-29 01:30"]),
        ((10, 23), "в воскресенье в 02:30", ["10-25 00:30", "10-25 01:30"]),
        ((10, 23), "в воскресенье в 20 мск", ["10-25 17:00"]),
    ],
)
def test_summer_time(today, typed, meant):
    reading = read_moment(typed, datetime(2026, *today, 12, tzinfo=BERLIN))
    assert [f"{each:%m-%d %H:%M}" for each in reading.moments] == meant
    assert bool(reading.doubt) == (len(meant) > 1)


def test_tomorrow_is_the_games_and_the_year_turns():
    night = datetime(2027, 1, 1, 1, tzinfo=MOSCOW)  # Still December in UTC.
    assert shown(read_moment("до завтра", night)) == "02.01 23:59"
    assert read_moment("31.12 23:59", night).doubt
    assert "2027 год?" in read_moment("до 5 ноября", night).doubt
    assert read_moment("до 10 января", NOW).moments[0].year == 2027
    assert shown(read_moment("31.12 23:59", datetime(2026, 3, 6, tzinfo=MOSCOW))) == "31.12 23:59"


WORDS = sorted({word for typed, _ in ROWS for word in typed.split()})


@given(st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join))
def test_any_words_give_a_question_or_one_moment_to_come(typed):
    for has_reason in (True, False):
        if found := trailing_moment(typed, NOW, has_reason=has_reason):
            assert found.reading.doubt or len(found.reading.moments) == 1
            assert all(moment > NOW for moment in found.reading.moments)
