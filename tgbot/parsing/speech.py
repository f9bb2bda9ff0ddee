"""What part a word plays in a sentence: enough to tell a story from a list of arguments."""

import re

from tgbot.parsing.declension import likeliest_grammemes

_WORD = re.compile(r"[а-я]+")
_NEXT_WORD = re.compile(r" +([а-я]+)")
# Only as they stand after a number: in «2 неделя в лазарете» the 2 counts no weeks.
_MEASURE = re.compile(
    r"(?:час|год|шаг|метр|километр|килограмм|литр|градус)(?:а|ов)|(?:секунд|минут)ы?|недел[иь]"
    r"|месяц(?:а|ев)|(?:дн|рубл)(?:я|ей)|ноч(?:и|ей)|этажа|попытки|суток|лет|сек|мин|кг|кило|км"
)
_VERBS = frozenset({"VERB", "INFN", "GRND", "PRTF", "PRTS"})


def is_verb(word: str) -> bool:
    return not _VERBS.isdisjoint(likeliest_grammemes(word))


def has_verb(folded: str) -> bool:
    return any(map(is_verb, _WORD.findall(folded)))


def is_a(word: str, *grammemes: str) -> bool:
    """By OpenCorpora's names: `is_a("ударил", "VERB", "sing")`."""
    return likeliest_grammemes(word).issuperset(grammemes)


def word_after(folded: str, end: int) -> str:
    """The word that follows with only spaces between, or ""."""
    found = _NEXT_WORD.match(folded, end)
    return found[1] if found else ""


def counts_something(folded: str, end: int) -> bool:
    """Whether the number that ends here is that of «3 мешка» or «30 градусов»."""
    word = word_after(folded, end)
    return word == "раз" or measures_something(folded, end) or is_a(word, "NOUN", "gent")


def measures_something(folded: str, end: int) -> bool:
    """Whether the number that ends here is that of «2 ночи» or «50 кг»."""
    return _MEASURE.fullmatch(word_after(folded, end)) is not None


def makes_a_phrase(quality: str, word: str) -> bool:
    """«легко отделался», «трудно дышать», «лёгкий шаг»; but not «сложно открыть замок»."""
    if not quality.endswith("о"):
        return is_a(word, "NOUN")
    return is_a(word, "VERB", "past") or is_a(word, "INFN", "impf", "intr") or word == "сказать"
