import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.stakes.sheets import Draft
from domain.stakes.state import Gauge, Kind, Track, Trait
from tests.support.scraps import SCRAPS
from tgbot.game.sheets import Pasted
from tgbot.parsing.errors import Ambiguous, Invalid
from tgbot.stakes.pasted import read_sheet

CLEAN = (
    "Рик Тихоня\nкласс: плут 2\nнавыки: карманник 2, взлом 1\nумения: плавание\n"
    "перки: Меткий +10 (стрельба)\nмалусы: боится темноты"
)
TRAITS = {
    Trait(Kind.SKILL, "карманник", 2),
    Trait(Kind.SKILL, "взлом", 1),
    Trait(Kind.ABILITY, "плавание", 1),
    Trait(Kind.PERK, "Меткий", 10, "стрельба"),
    Trait(Kind.MALUS, "боится темноты"),
}


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n").replace(" ", "\xa0"),
        CLEAN.replace("\n", ", "),
        CLEAN.replace("\n", " "),
        CLEAN.replace(":", ""),
        CLEAN.replace(": ", " — "),
        CLEAN.replace(": ", "\t"),
        CLEAN.replace(": ", "=").replace(",", ";"),
        CLEAN.replace("класс: ", ""),
        CLEAN.replace("плут 2", "плут\nУровень: 2"),
        CLEAN.replace("плут 2", "плут (2 уровень)"),
        CLEAN.replace("карманник 2", "карманник, ур. 2"),
        CLEAN.replace("Меткий +10 (стрельба)", "Меткий (стрельба) +10"),
        "\n".join(reversed(f"Имя: {CLEAN}".split("\n"))),
        "📜 Лист персонажа\n\nИмя: Рик Тихоня\n🗡 КЛАСС — плут, уровень 2\n\nНавыки:\n"
        "• карманник — 2\n• взлом: 1\n\nУмения\n1. плавание\nПерки:\n- Меткий: +10 стрельба\n"
        "Малусы:\n- боится темноты.",
    ],
)
def test_a_sheet_in_any_spelling_reads_as_the_clean_one(text):
    pasted = read_sheet(text)
    assert (pasted.name, pasted.draft.class_name, pasted.draft.level) == ("Рик Тихоня", "плут", 2)
    assert (set(pasted.draft.traits), pasted.unread) == (TRAITS, [])


@pytest.mark.parametrize(
    ("line", "trait"),
    [
        ("малусы: хромой 5", Trait(Kind.MALUS, "хромой", -5)),
        ("малусы: хромой –5 к бегу", Trait(Kind.MALUS, "хромой", -5, "к бегу")),
        ("малусы: должен 100 золотых", Trait(Kind.MALUS, "должен 100 золотых")),
        ("перки: Меткий (+10 к стрельбе)", Trait(Kind.PERK, "Меткий", 10, "к стрельбе")),
        ("перки: +5 к торгу", Trait(Kind.PERK, "бонус к торгу", 5)),
        ("перки:\nСилач — гнёт, ломает", Trait(Kind.PERK, "Силач", 0, "гнёт, ломает")),
        ("навыки: бой в строю x3", Trait(Kind.SKILL, "бой в строю", 3)),
        ("умения: психика 2", Trait(Kind.ABILITY, "психика", 2)),
    ],
)
def test_a_trait_keeps_its_name_number_and_note_apart(line, trait):
    assert read_sheet(f"Рик\n{line}") == Pasted("Рик", Draft(traits=(trait,)))


def test_a_track_is_a_pair_or_its_greatest_value():
    tracks = read_sheet("Рик, навык взлом, жс 8/12\nПсихическая стойкость: 7").draft.tracks
    assert tracks == {Gauge.VITALITY: Track(8, 12), Gauge.SANITY: Track(7, 7)}


@pytest.mark.parametrize("line", ["любит пиво", "Возраст: 25", "Возраст 19", "Рост: высокий"])
def test_a_line_under_no_known_label_is_description(line):
    assert read_sheet(f"Рик\n{line}") == Pasted("Рик", Draft(), description=[line])


@pytest.mark.parametrize(
    "line", ["навыки: взлом 1.5", "класс: плут 2 вроде", "жс: много", "Уровень: 2-3"]
)
def test_a_line_that_is_not_understood_is_named_and_changes_nothing(line):
    assert read_sheet(f"Рик\n{line}") == Pasted("Рик", Draft(), [line])


@pytest.mark.parametrize(
    "line", ["класс: плут 99", "навыки: взлом 0", "жс 12/10", "перк Бог +5000"]
)
def test_a_number_out_of_range_is_refused_with_its_line(line):
    with pytest.raises(Invalid, match=line.replace("+", r"\+")):
        read_sheet(f"Рик\n{line}")


PIECES = [*CLEAN.split(" "), *"\n\n,;:()—-+•/", " ", " ", "жс", "уровень", "имя", "7", "9" * 30]


@given(st.lists(st.sampled_from(PIECES) | SCRAPS, max_size=25))
def test_any_text_gives_named_traits_or_a_clear_error(pieces):
    try:
        traits = read_sheet("".join(pieces)).draft.traits
    except Ambiguous as doubt:
        assert len(doubt.options) > 1
    except Invalid as error:
        assert "«" in error.reason
    else:
        assert all(trait.name.strip() for trait in traits)


@pytest.mark.parametrize("perk", [" Меткий ⬇️ 10", "\n- Меткий 10↓", " Зоркий +5, Меткий 🔻10"])
def test_an_arrow_by_a_perks_number_is_asked_about(perk):
    with pytest.raises(Ambiguous) as doubt:
        read_sheet(f"Рик\nперки:{perk}")
    meant = [read_sheet(text).draft.traits[-1] for _, text in doubt.value.options]
    assert meant == [Trait(Kind.PERK, "Меткий", 10), Trait(Kind.PERK, "Меткий", -10)]


def test_a_trait_may_be_repeated_but_not_contradicted():
    assert len(read_sheet("Рик\nнавыки: бег 2, Бег 2").draft.traits) == 1
    with pytest.raises(Invalid, match="«бег» уже есть"):
        read_sheet("Рик\nнавыки: бег 1, бег 3")
