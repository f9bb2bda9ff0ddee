import pytest
from hypothesis import given
from hypothesis import strategies as st

from tgbot import markup
from tgbot.game.russian import plural
from tgbot.parsing.text import clean


def test_typed_text_stays_text_inside_any_style():
    text = markup.struck(markup.bold("Шнырь <b>&_*") + "\n" + markup.mention(7, "{0}"))
    assert markup.telegram_html(text) == (
        '<s><b>Шнырь &lt;b&gt;&amp;_*</b></s>\n<s><a href="tg://user?id=7">{0}</a></s>'
    )


@given(st.text(st.sampled_from("\ufdd0\ufdd1\ufdd2bm7<а")))
def test_nobody_can_type_a_style(typed):
    assert markup.plain(clean(typed)) == clean(typed)


@given(
    st.lists(
        st.tuples(st.sampled_from("я🎲"), st.integers(1, 5000), st.booleans()),
        min_size=1,
        max_size=6,
    )
)
def test_a_long_text_is_split_into_messages_that_fit_and_lose_nothing(lines):
    text = "\n".join((markup.bold if styled else str)(char * n) for char, n, styled in lines)
    parts = list(markup.split(text))
    assert all(markup.fits(part) for part in parts)
    assert markup.plain("".join(parts)).replace("\n", "") == markup.plain(text).replace("\n", "")


def test_plurals():
    counts = (0, 1, 2, 5, 11, 14, 21, 22, 111, -1)
    assert [plural(count, "рана", "раны", "ран").split()[1] for count in counts] == [
        *("ран", "рана", "раны", "ран", "ран", "ран", "рана", "раны", "ран", "рана")
    ]


def test_a_pop_up_is_cut_between_lines_and_a_long_heading_leaves_room_for_the_die():
    assert markup.brief("первая\nвторая\nтретья строка", 20) == "первая\nвторая\n…"
    assert markup.brief("Лом · долго ломаю дверь плечом\n🎲 47", 30) == "Лом · долго…\n🎲 47"


@given(st.text(st.sampled_from("я🎲 \n"), max_size=90))
def test_a_pop_up_never_outgrows_its_limit(text):
    assert markup.length(markup.brief(text, 30)) <= 30


def test_folded_lines_make_one_fold_at_the_end():
    text = "\n".join(("а", markup.folded("<1>"), "б", markup.folded("2\n3")))
    assert markup.telegram_html(markup.with_folded_last(text)) == (
        "а\nб\n<blockquote expandable>2\n3\n&lt;1&gt;</blockquote>"
    )


@pytest.mark.parametrize(("letter", "units"), [("я", 1), ("🎲", 2)])
def test_a_text_fits_up_to_its_last_unit(letter, units):
    full = letter * (markup.MESSAGE_LENGTH // units)
    assert markup.fits(full) and not markup.fits(full + "я")
    assert markup.clip(full, markup.MESSAGE_LENGTH) == full
    assert markup.clip(full + "я", markup.MESSAGE_LENGTH).endswith("…")
