import pytest

from tgbot.parsing.text import clean, fold, stem


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("Л\x00о\x07м", "Лом"),
        ("а\r\nб\rв\u2028г", "а\nб\nв\nг"),
        ("а\xa0б\tв\u202fг", "а б в г"),
        ("\ufeff\u202eЛом\u2066\u200b", "Лом"),
        ("Лом\ud800\ufdd0\ufdef", "Лом"),
        ("Ле\u0308ха", "Лёха"),
        ("Шнырь <b>&_* 👨\u200d🌾", "Шнырь <b>&_* 👨\u200d🌾"),
    ],
)
def test_clean_text_is_safe_to_store_and_otherwise_as_typed(typed, stored):
    assert clean(typed) == stored


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("ЛЁХА", "леха"),
        ("cилa", "сила"),
        ("KAБAH", "кабан"),
        ("Лëха", "леха"),
        ("Каба\u0301н", "кабан"),
        ("ва–банк —10 −5", "ва-банк -10 -5"),
        ("Max и Лом", "max и лом"),
    ],
)
def test_folding_removes_differences_that_nobody_means(typed, folded):
    assert fold(typed) == folded


@pytest.mark.parametrize(
    ("word", "expected"),
    [("Заточкой", "заточк"), ("раны", "ран"), ("Лом", "лом"), ("Ломом", "лом"), ("Седого", "сед")],
)
def test_a_stem_has_no_case_ending(word, expected):
    assert stem(word) == expected
