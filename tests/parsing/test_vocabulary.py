import pytest

from tests.parsing.table import LEVELS, STAKES, STATS
from tgbot.parsing.errors import Ambiguous
from tgbot.parsing.vocabulary import Vocabulary
from tgbot.parsing.words import Words

SPELLINGS = [
    (STATS, "might", "Силище|СИЛА|сил|силу|силищем|cbkf|cилa|сиал|силише|сила."),
    (STATS, "agility", "ловкость|ловкости|прон|пронырлевость|ghjy|kjdrjcnm"),
    (STATS, "wits", "башка|башку|,firf|<firf|бошка"),
    (STATS, "cunning", "хитр|хитро жопость|хитро-жопость|хитро жопасть|[bnh|[bnhj;jgjcnm"),
    (STATS, "status", "блат|приблатненность|преблатненость|приблатнённости|преблат|,kfn"),
    (LEVELS, 40, "легко|легкий|лёгкая"),
    (LEVELS, 70, "очень сложно|оч сложно|оч. сложный|оченьсложно|очень слжно|jxtym ckj;yj"),
    (STAKES, "small", "мал|малую|мало"),
    (STAKES, "big", "по-крупному|по крупному|покрупному|60+|большую"),
    (STAKES, "all", "ва-банк|ва банк|вабанк|ва–банк|оллин|олл ин|all-in|ALL IN|allin|фдд-шт"),
]


@pytest.mark.parametrize(
    ("vocabulary", "value", "typed"),
    [(words, value, typed) for words, value, all_ in SPELLINGS for typed in all_.split("|")],
)
def test_a_word_is_known_in_any_sloppy_spelling(vocabulary, value, typed):
    assert vocabulary.match(typed) == (value,)


@pytest.mark.parametrize("typed", ["", "с", "ломаю", "сила воли", "60", "дверь", "по"])
def test_other_text_matches_nothing(typed):
    assert STATS.match(typed) == ()


def test_a_shared_prefix_gives_every_candidate_in_order():
    assert STATS.match("пр") == ("agility", "status")


def test_a_whole_word_beats_the_prefix_of_a_longer_one():
    assert Vocabulary({1: ("взлом",), 2: ("взломщик",)}).match("взлом") == (1,)


def test_guesses_can_be_turned_off():
    careful = Vocabulary({1: ("конец",)}, prefixes=False, typos=False)
    assert [careful.match(one) for one in ("кон", "канец", "конца")] == [(), (), (1,)]


def test_an_irregular_form_is_found_in_the_dictionary():
    assert Vocabulary({1: ("знамя",)}, typos=False).match("знаменем") == (1,)


def test_a_title_beats_the_same_alias_of_another_value():
    assert Vocabulary({1: ("Вор", "плут"), 2: ("Плут",)}).match("плут") == (2,)


def test_a_doubt_is_rewritten_with_the_whole_text_kept():
    with pytest.raises(Ambiguous) as doubt:
        Words("на пр+10 лезу").take(STATS)
    assert doubt.value.options == (
        ("Пронырливость", "на Пронырливость +10 лезу"),
        ("Приблатнённость", "на Приблатнённость +10 лезу"),
    )
