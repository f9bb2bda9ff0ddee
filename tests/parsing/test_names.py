import pytest

from tests.parsing import table
from tests.parsing.table import CAST
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.parsing.names import Cast, Named
from tgbot.parsing.words import Words


def cast_of(*names):
    return Cast(Named(id_, name) for id_, name in enumerate(names))


def read(text, cast=CAST):
    words = Words(text)
    return words.take_name(cast), words.rest()


def answers(text, cast=CAST):
    with pytest.raises(Ambiguous) as doubt:
        read(text, cast)
    return [read(rewritten, cast) for _, rewritten in doubt.value.options]


SPELLINGS = {
    table.LOM: "Лом|лому|ЛОМА|Ломом|у Лома|«Лом»|Kjv|Лoм|@big_lom|@Лом|#1|Лом.",
    table.SEDOY: "Седого|седому|Седым|сед|Ctljuj",
    table.SHCHEGOL: "лехе|Щеглу|Лёхе Щеглу|щегол леха|щег|Лёхой|Kt[f|k`[t|леха щег",
    table.GUARD_A: "Вертухай-А|вертухая а|вертухай-a|вертухайА|верт а",
    table.GUARD_B: "вертухаю б|Вертухаем–Б",
}


@pytest.mark.parametrize(
    ("who", "typed"), [(who, one) for who, all_ in SPELLINGS.items() for one in all_.split("|")]
)
def test_a_name_is_known_in_any_case_part_or_layout(who, typed):
    assert read(typed) == (who, "")
    assert read(f"{typed} упал") == (who, "упал")


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Шнырь", "Шныря"),
        ("Лев", "Льву"),
        ("Пёс", "псом"),
        ("Заяц", "Зайца"),
        ("Боец", "бойцу"),
        ("Уголёк", "Угольком"),
        ("Павел", "Павлу"),
        ("Мария", "Марией"),
        ("Любовь", "Любови"),
        ("Рыжая", "Рыжую"),
        ("Василий", "Василию"),
        ("Воробей", "Воробью"),
        ("Петров", "Петровым"),
        ("Мать", "матери"),
        ("Дочь", "дочерью"),
        ("Зек 228", "зеку 228"),
        ("Д'Артаньян", "д’артаньяну"),
        ("Шнырь <b>&_*", "Шнырь <b>&_*"),
        ("Шнырь <b>&_*", "Шнырю"),
        ("🐗", "🐗"),
        ("Max", "Мах"),
        ("Max", "ьфч"),
        ("Иван Иванович Петров", "Ивану Петрову"),
    ],
)
def test_names_of_every_shape_decline(name, typed):
    assert read(typed, cast_of("Кабан", name)) == (1, "")


@pytest.mark.parametrize("text", ["ломаю дверь", "дом рушится", "#99", "@nobody", "с ножом", "2"])
def test_other_words_name_nobody_and_stay(text):
    assert read(text) == (None, text)


def test_a_shared_prefix_asks():
    assert answers("Се 2") == [(table.SEDOY, "2"), (table.SERY, "2")]


def test_the_shared_part_of_several_names_asks():
    assert [who for who, _ in answers("вертухаю")] == [table.GUARD_A, table.GUARD_B, table.GUARD_V]


@pytest.mark.parametrize("typed", ["Кабн", "Кобану", "Каабн"])
def test_a_typo_asks_even_with_one_candidate(typed):
    assert answers(typed) == [(table.KABAN, "")]
    assert CAST.match(typed) == ()


def test_a_slip_between_two_names_offers_both():
    assert {who for who, _ in answers("Серой")} == {table.SEDOY, table.SERY}


def test_a_preposition_is_not_taken_for_a_letter_in_silence():
    with pytest.raises(Ambiguous):
        read("вертухаю в глаз")
    assert read("вертухаю в") == (table.GUARD_V, "")
    assert read("вертухаю В заточкой") == (table.GUARD_V, "заточкой")


def test_an_exact_name_beats_another_names_inflected_form():
    cast = cast_of("Александр", "Александра")
    assert read("Александра", cast) == (1, "")
    assert answers("Александру", cast) == [(0, ""), (1, "")]


def test_a_whole_name_beats_a_part_and_a_longer_name_beats_both():
    cast = cast_of("Лёха Щегол", "Лёха")
    assert [read(one, cast)[0] for one in ("лёха", "лехе", "лехе щеглу")] == [1, 1, 0]


def test_a_number_after_a_name_belongs_to_it_only_unsigned():
    cast = cast_of("Зек", "Зек 2")
    assert [read(one, cast) for one in ("Зек 2", "Зек -2")] == [(1, ""), (0, "-2")]


def test_a_cast_without_guesses_leaves_prefixes_and_typos_to_the_reason():
    cast = Cast(table.MEMBERS, guesses=False)
    assert [read(one, cast)[0] for one in ("каб", "кабак", "кабану")] == [None, None, table.KABAN]


@pytest.mark.parametrize(
    ("text", "ids", "reason"),
    [
        ("Лом, Кабан и Щегол драка", [table.LOM, table.KABAN, table.SHCHEGOL], "драка"),
        ("Лом,Кабан", [table.LOM, table.KABAN], ""),
        ("Лом против Кабана", [table.LOM, table.KABAN], ""),
        ("Лом с Кабаном и Лом", [table.LOM, table.KABAN], ""),
        ("Лому за Кабана", [table.LOM], "за Кабана"),
        ("Лом — Кабан ударил", [table.LOM], "Кабан ударил"),
    ],
)
def test_a_list_of_names_ends_where_the_reason_begins(text, ids, reason):
    words = Words(text)
    assert (words.take_names(CAST), words.rest()) == (ids, reason)


def test_a_name_can_be_taken_from_the_middle_but_not_from_the_reason():
    words = Words("2 Лому выстрел")
    assert words.take_name(CAST, anywhere=True) == table.LOM
    assert (words.take_number(1, 5).value, words.rest()) == (2, "выстрел")
    assert Words("2 — Лом выстрелил").take_name(CAST, anywhere=True) is None


def test_an_unknown_name_is_quoted_in_the_refusal():
    with pytest.raises(Invalid, match="«Петрович»"):
        Words("Петрович, 2").need_name(CAST)


def test_an_ending_is_not_the_letter_of_a_copy():
    guards = cast_of("Стражник-А", "Стражник-Б", "Стражник-И")
    assert Words("стражники").take_names(guards) == [0, 1, 2]
    assert [who for who, _ in answers("стражника", guards)] == [0, 1, 2]
    assert [read(typed, guards)[0] for typed in ("стражникБ", "стражник-и")] == [1, 2]
