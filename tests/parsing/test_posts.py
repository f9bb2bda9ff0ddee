"""A message as the command lines that it holds."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tgbot.game.posts import PostReader
from tgbot.parsing.posts import spots_in
from tgbot.parsing.text import clean
from tgbot.systems import PRESENTERS, catalogue_of

READER = PostReader(catalogue_of(PRESENTERS), PRESENTERS[0])


def read(text, **how):
    return READER.read(text, spots_in(text, "SotkaBot"), **how)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Лом наваливается на дверь. /r сила 60", ["r сила 60"]),
        ("Лом шипит: «Тихо!» /r хитр", ["r хитр"]),
        ("Дверь.\n  /r сила 60\nИ снова тишина.", ["r сила 60"]),
        ("Бьёт [[сила 60]] и уходит [[ 2к6 ]].", ["roll сила 60", "roll 2к6"]),
        ("Жжёт [[3d6[огонь]+1d4[яд]]]", ["roll 3d6[огонь]+1d4[яд]"]),
        ("Раз [[/r прон]]", ["r прон"]),
        ("/r сила\n/r прон", ["r сила", "r прон"]),
        ("/r сила. /r прон", ["r сила.", "r прон"]),
        ("/r сила бью [[2к6]]", ["r сила бью", "roll 2к6"]),
        ("/r [[2к6]]", ["r 2к6"]),
        ("/wound Лом [[1d3]]", ["wound Лом 1d3"]),
        ("/бросок\nсила 60", ["бросок сила 60"]),
        ("/r сила\nломаю эту дверь", ["r сила — ломаю эту дверь"]),
        ("/wound Лом\nвыстрел\n/heal Кабан", ["wound Лом\nвыстрел", "heal Кабан"]),
        ("Выстрел.\n/wound Лом\nКабан падает.", ["wound Лом"]),
        ("/note план. /r сила\n[[2к6]]\n/wound Лом", ["note план. /r сила\n[[2к6]]\n/wound Лом"]),
        ("/secret note план\n/r сила", ["secret note план\n/r сила"]),
        ("/secret r сила\n/secret r прон", ["secret r сила", "secret r прон"]),
        ("/secret r хитр крадусь [[к6]]", ["secret r хитр крадусь", "secret roll к6"]),
        ("/secret table слухи\n[[к6]] крыс", ["secret table слухи\n[[к6]] крыс"]),
        ("/pause\n/char Лом\n/r сила", ["pause ", "char Лом\n/r сила"]),
        ("напиши /roll сила", []),
        ("Бросай, т.е. /roll сила", []),
        ("Всё. /wound Лом", []),
        ("Пиши «[[2к6]]» или `[[2к6]]`", []),
        ("> Ломаю. /r сила\n> /r прон", []),
        ("[quote=Лом]Бью [[сила]].\n/r прон[/quote]", []),
        ("```\n/r сила\n```", []),
        ("Ночь\n/ время шло", []),
        ("Ссылка: https://example.org/r и [[]]. /roll@OtherBot", []),
    ],
)
def test_commands_are_found_where_they_act_and_nowhere_else(text, lines):
    assert [each.line for each in read(text).commands] == lines


def test_a_post_under_an_opening_roll_stays_a_post_where_posts_are_kept():
    post = read("/r сила\nЛом ломает эту дверь.", keeps_prose=True)
    assert post.parts() == [["r сила"]] and post.has_prose
    assert read("/r сила\n" + "Долгий пост. " * 60).parts() == [["r сила"]]


PIECES = ("/r", "/wound", "/note", "/x", " ", "\n", ". ", "[[", "]]", "«", "»", "`", ">", "сила")


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join).map(clean))
def test_commands_come_in_order_and_never_overlap(text):
    edges = [edge for each in read(text).commands for edge in (each.start, each.end)]
    assert edges == sorted(edges) and all(0 <= edge <= len(text) for edge in edges)
